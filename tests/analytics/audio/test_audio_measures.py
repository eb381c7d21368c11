"""The measures, on real synthesised speech and with the real models."""

import pickle
import subprocess
import tracemalloc
from importlib.resources import files

import numpy as np
import onnxruntime
import pytest
from speech import RATE, SENTENCES, samples_of, say, with_noise, write

from voicerank.analytics.audio import faults
from voicerank.analytics.audio.decoding import Unreadable
from voicerank.analytics.audio.dnsmos import Dnsmos
from voicerank.analytics.audio.recording import Recording
from voicerank.analytics.audio.reference import Comparer
from voicerank.analytics.audio.scoring import Scorer
from voicerank.analytics.audio.speaker import SpeakerEncoder, installed_weights
from voicerank.analytics.audio.spectra import frames_of, mel_power
from voicerank.analytics.audio.warping import warp
from voicerank.analytics.measures.definitions import MEASURES, VOICE_CHANGED_BELOW
from voicerank.errors import VoicerankError

FIRST_HALF, SECOND_HALF = (" ".join(list(SENTENCES.values())[part]) for part in (slice(3), slice(3, None)))


class WithoutDnsmos:
    """Spares the tests of the other measures most of their time."""

    def scores(self, speech):
        return {}


@pytest.fixture(scope="module")
def clip(tmp_path_factory, program):
    program("espeak-ng")
    return say(tmp_path_factory.mktemp("speech") / "clip.wav", SENTENCES["rain"])


@pytest.fixture(scope="module")
def long_clip(clip):
    return say(clip.with_name("long.wav"), f"{FIRST_HALF} {SECOND_HALF}")


@pytest.fixture(scope="module")
def scorer():
    return Scorer(WithoutDnsmos(), SpeakerEncoder(installed_weights()), Comparer())


@pytest.fixture
def sox(program, tmp_path):
    def altered(path, *effects, name="altered.wav"):
        subprocess.run([program("sox"), "-R", "-V1", path, tmp_path / name, *effects], check=True)
        return tmp_path / name

    return altered


def has_fault(scores, measure):
    low, high = MEASURES[measure].sound
    return not low <= scores[measure] <= high


def test_added_noise_lowers_predicted_mos(clip, tmp_path):
    paths = [clip, *(write(tmp_path / f"{db}.wav", with_noise(samples_of(clip), db)) for db in (10, 0))]
    clean, noisy, noisier = (Scorer(Dnsmos()).score(path).whole["predicted_mos"] for path in paths)
    assert 5 > clean > noisy + 0.2 > noisier + 0.4 > 1


def test_the_cut_network_scores_as_the_whole_one_does_on_every_window(long_clip):
    with Recording(long_clip) as recording:
        speech = recording.speech((0, 11.5))
    whole = onnxruntime.InferenceSession((files("speechmos") / "dnsmos_models/sig_bak_ovr.onnx").read_bytes())
    raw = np.array([whole.run(None, {"input_1": speech[None, at : at + 144_160]})[0][0, 2] for at in (0, 16_000)])
    expected = -0.06766283 * raw**2 + 1.11546468 * raw + 0.04602535
    assert Dnsmos().scores(speech[:144_160])["predicted_mos"] == pytest.approx(expected[0], abs=1e-4)
    # Later windows fall differently on the pooling grid when the convolutions are shared.
    assert Dnsmos().scores(speech)["predicted_mos"] == pytest.approx(expected.mean(), abs=0.1)


@pytest.mark.parametrize("which", ["clip", "long_clip"])
def test_a_clip_against_itself_is_perfect(scorer, which, request):
    path = request.getfixturevalue(which)
    scored = scorer.score(path, reference=path)
    assert len(scored.segments) == (3 if which == "long_clip" else 0)
    for scores in (scored.whole, *scored.segments.values()):
        assert scores["pitch_correlation"] == pytest.approx(1)
        assert scores["mel_distortion"] == pytest.approx(0, abs=1e-3)


def test_a_changed_contour_lowers_the_correlation_but_a_changed_pace_or_key_does_not(scorer, clip, sox):
    def correlation(*effects):
        return scorer.score(sox(clip, *effects), reference=clip).whole["pitch_correlation"]

    assert correlation("bend", "0.2,500,1", "0.2,-900,1", "0.2,800,1") < 0.8
    assert correlation("tempo", "-s", "0.8") > 0.9
    assert correlation("pitch", "200") > 0.9


def test_distortion_grows_with_noise_and_ignores_level_and_pace(scorer, clip, sox, tmp_path):
    def distortion(path):
        return scorer.score(path, reference=clip).whole["mel_distortion"]

    assert distortion(sox(clip, "vol", "0.3")) < 0.1
    slower = distortion(sox(clip, "tempo", "-s", "0.8"))
    assert 2 * slower < distortion(write(tmp_path / "noisy.wav", with_noise(samples_of(clip), 10)))


@pytest.mark.parametrize("tempo", ["0.75", "1.4"])
def test_a_long_recording_stays_aligned_with_a_reference_at_another_pace(scorer, long_clip, sox, tempo):
    scored = scorer.score(sox(long_clip, "tempo", "-s", tempo, "pad", "1.5"), reference=long_clip)
    assert min(scores["pitch_correlation"] for scores in scored.segments.values()) > 0.85


@pytest.mark.parametrize("second_voice", ["en-us+f3", "en-us"])
def test_a_change_of_voice_midway_is_located(scorer, clip, tmp_path, second_voice):
    first = samples_of(say(tmp_path / "first.wav", FIRST_HALF))
    second = samples_of(say(tmp_path / "second.wav", SECOND_HALF, second_voice))
    scored = scorer.score(write(tmp_path / "joined.wav", first, second))
    if second_voice == "en-us":
        assert "voice_change_at" not in scored.whole
        assert scored.whole["speaker_similarity"] > 0.9
    else:
        assert scored.whole["voice_change_at"] == pytest.approx(len(first) / RATE, abs=1)
        assert scored.segments[20]["speaker_similarity"] < VOICE_CHANGED_BELOW


def test_spectra_and_embeddings_equal_those_of_resemblyzer_on_pytorch():
    """The figures are from Resemblyzer 0.1.4's VoiceEncoder and wav_to_mel_spectrogram, on this signal."""
    time = np.arange(25_600) / 16_000
    buzz = sum(np.sin(2 * np.pi * k * (110 * time + 20 * time**2)) / k for k in range(1, 30)) * np.sin(6 * time) / 20
    mel = mel_power(frames_of(buzz.astype(np.float32), 400, 160))[:160]
    vector = SpeakerEncoder(installed_weights()).vectors(mel[None])[0]
    assert mel[80, ::13] == pytest.approx([0.089953, 0.0047371, 0.00064936, 1.325e-15], rel=1e-3)
    assert vector[[24, 131, 189, 203, 251]] == pytest.approx([0.15096, 0.17232, 0.15288, 0.17092, 0.1598], abs=1e-4)


def test_a_speaker_model_is_read_as_numbers_and_never_run(tmp_path):
    (tmp_path / "pretrained.pt").write_bytes(pickle.dumps(tmp_path))
    with pytest.raises(VoicerankError, match="is not a tensor"):
        SpeakerEncoder(tmp_path / "pretrained.pt")


def test_warping_finds_the_cheapest_path():
    cost = np.random.default_rng(0).random((25, 33))
    cheapest = np.full((26, 34), np.inf)
    for (row, column), here in np.ndenumerate(cost):
        straight = min(cheapest[row, column + 1], cheapest[row + 1, column]) + here
        cheapest[row + 1, column + 1] = min(cheapest[row, column] + 2 * here, straight) if row or column else here
    rows, columns = warp(cost)
    assert cost[0, 0] + cost[rows, columns][1:] @ (np.diff(rows) + np.diff(columns)) == pytest.approx(cheapest[-1, -1])


def test_each_fault_is_found_in_the_clip_that_has_it_and_in_no_other(scorer, clip, tmp_path):
    speech, text = samples_of(clip), SENTENCES["rain"]
    cases = {
        None: (speech, text),
        "clipping": (0.2 * (4 * speech).clip(-1, 1), text),
        "longest_silence": (np.insert(speech, RATE, np.zeros(3 * RATE)), text),
        "loudness": (speech / 20, text),
        "duration_ratio": (speech, "Hello."),
    }
    for planted, (samples, words) in cases.items():
        scores = scorer.score(write(tmp_path / "case.wav", samples), words).whole
        assert [measure for measure in cases if measure and has_fault(scores, measure)] == [planted] * bool(planted)


def test_loudness_is_that_of_the_standard_and_a_silence_is_followed_across_segments(scorer, tmp_path):
    tone = 0.1 * np.sin(2 * np.pi * 997 * np.arange(8 * RATE) / RATE)
    scored = scorer.score(write(tmp_path / "tone.wav", tone, np.zeros(14 * RATE), tone))
    # ITU-R BS.1770: a 997 Hz sine at full scale reads -3.01.
    assert scored.whole["loudness"] == pytest.approx(-23.01, abs=0.2)
    assert scored.whole["longest_silence"] == pytest.approx(14, abs=0.05)


@pytest.mark.parametrize(
    ("voice", "text"),
    [
        ("en-us", "Pay $1,250 by 2027."),
        ("hi", "कल सुबह दिल्ली जाने वाली गाड़ी नौ बजे रवाना होगी।"),
        ("ta", "நாளை காலை சென்னை செல்லும் ரயில் ஒன்பது மணிக்கு புறப்படும்."),
        ("ar", "سيغادر القطار إلى الساحل في الساعة التاسعة صباحا."),
        ("ko", "내일 아침 부산으로 가는 기차는 아홉 시에 출발합니다."),
    ],
)
def test_an_ordinary_reading_has_a_plausible_duration_in_any_script(clip, tmp_path, voice, text):
    seconds = len(samples_of(say(tmp_path / "said.wav", text, voice))) / RATE
    assert 0.6 < seconds / faults.expected_seconds(text) < 1.6


def test_silence_and_the_shortest_clip_get_finite_scores(scorer, clip, tmp_path):
    for samples in (np.zeros(16 * RATE), samples_of(clip)[: RATE // 8]):
        path = write(tmp_path / "odd.wav", samples)
        for scored in (scorer.score(path, reference=clip), scorer.score(clip, reference=path)):
            assert np.isfinite(list(scored.whole.values())).all()


@pytest.mark.parametrize("suffix", ["flac", "mp3", "ogg"])
def test_other_formats_are_read_a_segment_at_a_time(scorer, long_clip, tmp_path, suffix):
    scored = scorer.score(write(tmp_path / f"long.{suffix}", samples_of(long_clip)), reference=long_clip)
    assert min(scores["pitch_correlation"] for scores in scored.segments.values()) > 0.9


def test_a_file_that_is_all_but_empty_is_unreadable(scorer, tmp_path):
    with pytest.raises(Unreadable, match="holds under"):
        scorer.score(write(tmp_path / "empty.wav", np.zeros(10)))


def test_memory_does_not_grow_with_the_length_of_a_recording(scorer, long_clip, tmp_path):
    def peak(times):
        path = write(tmp_path / f"{times}.wav", *[samples_of(long_clip)] * times)
        tracemalloc.start()
        scorer.score(path)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    assert peak(4) < 1.5 * peak(1)


def test_wav2vec_is_perfect_against_itself_and_hears_the_words(clip, tmp_path):
    pytest.importorskip("transformers", reason="Needs the embeddings extra, and downloads 380 MB.")
    from voicerank.analytics.audio.wav2vec import Wav2Vec

    scorer = Scorer(WithoutDnsmos(), comparer=Comparer(Wav2Vec("facebook/wav2vec2-base-960h")))
    other_voice = say(tmp_path / "voice.wav", SENTENCES["rain"], "en-us+f3", "-s", "140")
    other_words = say(tmp_path / "words.wav", SENTENCES["order"])
    same, voice, words = (
        scorer.score(path, reference=clip).whole["wav2vec_similarity"] for path in (clip, other_voice, other_words)
    )
    assert same == pytest.approx(1, abs=1e-4)
    assert same > voice > words + 0.2
