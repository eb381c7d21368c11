"""Mel spectra, as the speaker model and the alignment take them."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from voicerank.analytics.audio.decoding import Samples
from voicerank.analytics.audio.recording import RATE

BANDS = 40


def frames_of(speech: Samples, size: int, hop: int) -> Samples:
    """A row for each frame. Frame n is centred on sample n × hop."""
    return sliding_window_view(np.pad(speech, size // 2), size)[::hop]


def mel_power(frames: Samples) -> Samples:
    window, filters = _filters(frames.shape[1])
    return np.abs(np.fft.rfft(frames * window)) ** 2 @ filters


@cache
def _filters(size: int) -> tuple[Samples, Samples]:
    """A Hann window, and triangles of equal area on Slaney's mel scale: linear to 1 kHz, logarithmic above.

    They equal librosa's, whose first import spends a quarter of a minute compiling.
    """
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, BANDS + 2)
    edges = np.where(mels < 15, 1000 * mels / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    triangles = [np.interp(hertz, band, [0, 2 / np.ptp(band), 0]) for band in sliding_window_view(edges, 3)]
    return np.hanning(size + 1)[:-1].astype(np.float32), np.array(triangles, dtype=np.float32).T
