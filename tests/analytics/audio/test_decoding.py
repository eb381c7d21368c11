"""Audio as engines really write it: streamed, joined, and with headers that say too little."""

import io

import av
import numpy as np
import pytest
import soundfile

from voicerank.analytics.audio import faults
from voicerank.analytics.audio.decoding import Unreadable
from voicerank.analytics.audio.recording import Recording
from voicerank.arena import sound

RATE, SECONDS = 48_000, 2
TIME = np.arange(RATE * SECONDS) / RATE
# Loud and then quiet, so that a guess at the length from the first frames of an MP3 is far off.
SIGNAL = 0.2 * np.sin(2 * np.pi * 440 * TIME) + np.random.default_rng(0).normal(0, 0.1, len(TIME)) * (TIME < 0.3)


def written(samples=SIGNAL, format="WAV", rate=RATE, **options):
    soundfile.write(file := io.BytesIO(), samples, rate, format=format, **options)
    return file.getvalue()


def frame_of(samples):
    layout = "mono" if samples.ndim == 1 else "stereo"
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32).reshape(1, -1), "flt", layout)
    frame.rate, frame.pts = RATE, 0
    return frame


def encoded(format, codec):
    with av.open(file := io.BytesIO(), "w", format) as container:
        track = container.add_stream(codec, RATE, layout="mono")
        container.mux([*track.encode(frame_of(SIGNAL)), *track.encode(None)])
    return file.getvalue()


WAV, MP3, FLAC = written(), written(format="MP3", bitrate_mode="VARIABLE"), written(format="FLAC")
TAGGED_MP3 = encoded("mp3", "libmp3lame")
WHOLE = {
    "MP3 with no length header": (MP3[MP3.index(b"\xff\xfb", 4) :], 1),
    "joined MP3s": (MP3 * 3, 3),
    "joined MP3s with tags": (TAGGED_MP3 * 3, 3),
    "joined MP3s of two rates": (MP3 + written(SIGNAL[::2], "MP3", RATE // 2), 2),
    "padded MP3": (MP3 + bytes(3_000), 1),
    "WAV that says 0 bytes": (WAV[:4] + bytes(4) + WAV[8:40] + bytes(4) + WAV[44:], 1),
    "WAV that says too many": (WAV[:40] + b"\xff" * 4 + WAV[44:], 1),
    "WAV that says too few": (WAV[:40] + (2_000).to_bytes(4, "little") + WAV[44:], 1),
    "WAV that ends in a long tag": (WAV + b"LIST" + (10**5).to_bytes(4, "little") + bytes(10**5), 1),
    "joined WAVs": (WAV * 3, 3),
    "Opus": (encoded("ogg", "libopus"), 1),
    "M4A": (encoded("ipod", "aac"), 1),
    "WebM": (encoded("webm", "libopus"), 1),
    "surround sound with speech in the centre": (written(np.outer(SIGNAL, [0, 0, 1, 0, 0, 0])), 1),
}


@pytest.mark.parametrize("case", WHOLE)
def test_audio_is_read_to_its_end(case, tmp_path):
    content, parts = WHOLE[case]
    (path := tmp_path / "clip").write_bytes(content)
    heard = sound.decode(content)
    # An MP3 encoder pads each part.
    assert heard.seconds == pytest.approx(parts * SECONDS, abs=0.06 * parts)
    with Recording(path) as recording:
        assert recording.seconds == pytest.approx(heard.seconds, abs=0.001)
        ending = recording.speech((recording.seconds - 1.1, recording.seconds - 0.1))
    assert np.abs(np.fft.rfft(ending)).argmax() == 440


def test_any_stretch_in_any_order_equals_what_libsndfile_reads(tmp_path):
    (path := tmp_path / "clip.flac").write_bytes(written(np.column_stack([SIGNAL, -SIGNAL[::-1]]), "FLAC"))
    expected = soundfile.read(path, dtype="float32")[0]
    with Recording(path) as recording:
        for first, last in np.sort(np.random.default_rng(0).integers(len(TIME), size=(30, 2))):
            assert np.array_equal(recording.channels((first / RATE, last / RATE)), expected[first:last])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no audio"),
        (WAV[:44], "holds no audio"),
        (b"ffconcat version 1.0\nfile other.wav\n", "holds no audio"),
        (FLAC[: len(FLAC) // 2], "is damaged"),
        (FLAC[:30_000] + bytes(3_000) + FLAC[33_000:], "is damaged"),
        (TAGGED_MP3[:5_000] + b"\x01" * 3_000 + TAGGED_MP3[8_000:], "is damaged"),
        (written(np.append(SIGNAL, np.nan), subtype="FLOAT"), "holds samples that are not numbers"),
    ],
    ids=["empty", "header alone", "playlist", "half a FLAC", "hole in a FLAC", "hole in an MP3", "NaN"],
)
def test_what_cannot_be_read_whole_is_named(tmp_path, content, cause):
    (tmp_path / "other.wav").write_bytes(WAV)
    (path := tmp_path / "clip.wav").write_bytes(content)
    with pytest.raises(Unreadable, match=f"clip.wav: it {cause}"):
        sound.decode(path)


def by_ffmpeg(samples):
    """The integrated loudness from FFmpeg's own EBU R 128 meter."""
    graph, frame = av.filter.Graph(), frame_of(samples)
    source = graph.add_abuffer(format="flt", sample_rate=RATE, layout=frame.layout.name)
    graph.link_nodes(source, graph.add("ebur128", "metadata=1"), graph.add("abuffersink")).configure()
    graph.push(frame)
    return float([graph.pull() for _ in range(len(samples) * 10 // RATE)][-1].metadata["lavfi.r128.I"])


def measured(samples, folder):
    (folder / "clip.wav").write_bytes(written(samples))
    with Recording(folder / "clip.wav") as recording:
        return faults.levels(recording, recording.segments(10)).whole["loudness"]


@pytest.mark.parametrize("gains", [(1,), (1, 1), (1, 0), (1, -1), (1, 0.3)])
def test_loudness_equals_that_of_another_meter(tmp_path, gains):
    samples = np.outer(SIGNAL, gains).squeeze()
    assert measured(samples, tmp_path) == pytest.approx(by_ffmpeg(samples), abs=0.1)


def test_the_stereo_test_tone_of_ebu_tech_3341_reads_minus_23(tmp_path):
    tone = 10 ** (-23 / 20) * np.sin(2 * np.pi * 1_000 * TIME)
    assert measured(np.column_stack([tone, tone]), tmp_path) == pytest.approx(-23, abs=0.1)
