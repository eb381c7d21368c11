"""The audio of a trial, as it is sent to a browser."""

from functools import lru_cache
from pathlib import Path

from voicerank.arena import sound
from voicerank.warehouse.listening.trials import Side


@lru_cache(maxsize=64)
def render(trial: str, sides: tuple[Side, ...], match_loudness: bool) -> list[bytes]:
    """FLAC for each side. Kept by trial, so that a clip which is replaced on disk is read again for the next."""
    if sides[0].tones:
        return [sound.tones(sides[0].tones, sides[0].hertz).encode("FLAC")]
    clear = [sound.decode(Path(side.path)) for side in sides]
    sounds = [sound.garbled(clip) if side.garbled else clip for side, clip in zip(sides, clear, strict=True)]
    return [clip.encode("FLAC") for clip in (sound.matched(sounds) if match_loudness else sounds)]
