"""Reading audio whole, with FFmpeg. No length that a header states is trusted, since engines stream theirs."""

import io
import re
import struct
from collections.abc import Generator, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

from voicerank.errors import VoicerankError

Samples = NDArray[np.float32]
Source = Path | bytes

_OPTIONS = {
    # FFmpeg also reads playlists, which would have it open other files and hosts.
    "format_whitelist": "wav,w64,flac,mp3,ogg,mov,aac,matroska,aiff,caf,au,nistsphere,asf,amr",
    "protocol_whitelist": "none",
    "max_probe_packets": "1",  # Or most of a WAV's time goes on a search for surround sound inside it.
}
_MOST_CHANNELS = 8
_LONGEST_GAP_SECONDS = 0.05
_TAGS = (b"ID3", b"TAG", b"APET")


class Unreadable(VoicerankError):
    """One file cannot be used. The others can."""

    def __init__(self, source: Source, cause: str) -> None:
        unnamed = isinstance(source, bytes) and f"its {len(source):,} bytes hold no audio that can be read whole"
        super().__init__(unnamed or f"{source!s}: it {cause}")
        self.cause = cause


class _Gap(Exception):
    pass


def blocks(source: Source) -> Generator[tuple[Samples, int], None, None]:
    """The samples, a block at a time with a column for each channel, and their rate. Surround sound becomes stereo."""
    frames = _frames(source)
    first = next(frames)
    if first.layout.nb_channels > _MOST_CHANNELS:
        raise Unreadable(source, f"has more than {_MOST_CHANNELS} channels")
    channels = min(first.layout.nb_channels, 2)
    # Chunks that were joined need not be of one kind, and a resampler takes only one.
    for _, alike in groupby(chain([first], frames), lambda frame: (frame.rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("flt", "mono" if channels == 1 else "stereo", first.rate)
        for block in chain.from_iterable(map(resampler.resample, chain(alike, [None]))):
            samples = np.asarray(block.to_ndarray(), np.float32).reshape(-1, channels)
            if not np.isfinite(samples).all():
                raise Unreadable(source, "holds samples that are not numbers")
            yield samples, first.rate


def seconds_of(source: Source) -> float:
    """The length of all that can be decoded."""
    return sum(frame.samples / frame.rate for frame in _frames(source))


def _frames(source: Source) -> Iterator[av.AudioFrame]:
    """At least one, or `Unreadable`."""
    frame = None
    try:
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            for options in _parts(file):
                file.seek(0)
                with av.open(file, "r", container_options=_OPTIONS | options) as container:
                    for frame in _decoded(container):
                        yield frame
    except (av.FFmpegError, _Gap) as error:
        if frame is not None:
            raise Unreadable(source, "is damaged or cut short") from error
    except OSError as error:
        raise Unreadable(source, f"cannot be opened ({error.strerror})") from error
    if frame is None:
        raise Unreadable(source, "holds no audio that can be read")


def _decoded(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    """The frames of the first sound track. FFmpeg would play on past damage, and leave that stretch out."""
    kind, has_skipped, end = container.format.name, False, np.inf
    for track in container.streams.audio[:1]:
        for packet in container.demux(track):
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                if kind != "mp3":
                    raise
                # An MP3 may end in padding, and each of several that were joined may bring its tag along.
                has_skipped |= not bytes(packet).startswith(_TAGS)
                continue
            for frame in frames:
                start = frame.time or 0
                if has_skipped or (kind in ("flac", "ogg") and start > end + _LONGEST_GAP_SECONDS):
                    raise _Gap
                end = start + frame.samples / frame.rate
                yield frame


def _parts(file: BinaryIO) -> list[dict[str, str]]:
    """FFmpeg's options for each of several joined WAV files, or for the one file of any other kind.

    In a WAV alone it stops where the header says, although another file or more samples may follow.
    """
    parts, place, previous, end = [], 0, b"", file.seek(0, io.SEEK_END)
    while place + 8 <= end:
        file.seek(place)
        name, size = struct.unpack("<4sI", file.read(8))
        if name == b"RIFF":
            parts.append({"skip_initial_bytes": str(place)})
            place += 12
        elif parts and re.fullmatch(rb"[ -~]{4}", name) and place + 8 + size <= end:
            place += 8 + size + size % 2
        else:
            if previous == b"data" and not name.startswith((*_TAGS, b"LIST")):
                parts[-1]["ignore_length"] = "1"
            break
        previous = name
    return parts or [{}]
