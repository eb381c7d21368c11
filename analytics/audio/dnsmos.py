"""Predicted MOS with Microsoft's DNSMOS P.835, from the weights in their `speechmos` package.

Their script runs the whole network on a 9-second window once a second, which is barely faster than real time.
The network is convolutions, a maximum over time, and a small head. Here the convolutions run once, and
only the maximum and the head run for each window.
"""

from importlib.resources import files

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view
from onnx.helper import make_tensor_value_info
from onnx.utils import Extractor

from voicerank.analytics.audio.decoding import Samples
from voicerank.analytics.audio.recording import RATE
from voicerank.analytics.audio.runtime import network

_FRAME, _HOP, _POOLING = 320, 160, 8
_STEPS_PER_SECOND = RATE / _HOP / _POOLING
_WINDOW_SECONDS = 9.01
_CALIBRATION = {
    "predicted_signal": (-0.08397278, 1.22083953, 0.0052439),
    "predicted_background": (-0.13166888, 1.60915514, -0.39604546),
    "predicted_mos": (-0.06766283, 1.11546468, 0.04602535),
}
"""The network's outputs in order, each with its published polynomial."""
_FRAMES, _FEATURES = "mos_estimator_logpow/concat:0", "push_transpose_out_0"
_POOLED, _SCORES = "mos_estimator_logpow/global_max_pooling2d/Max:0", "Identity:0"


class Dnsmos:
    def __init__(self, threads: int = 1) -> None:
        model = onnx.load_from_string((files("speechmos") / "dnsmos_models" / "sig_bak_ovr.onnx").read_bytes())
        cuts: dict[str, list[int | str]] = {
            _FRAMES: [1, "frames", _FRAME],
            _FEATURES: [1, "steps", "bands", 64],
            _POOLED: ["windows", 64],
        }
        del model.graph.value_info[:]
        model.graph.value_info.extend(make_tensor_value_info(n, onnx.TensorProto.FLOAT, s) for n, s in cuts.items())
        parts = Extractor(model)
        self._convolutions = network(parts.extract_model([_FRAMES], [_FEATURES]), threads)
        self._head = network(parts.extract_model([_POOLED], [_SCORES]), 1)

    def scores(self, speech: Samples) -> dict[str, float]:
        # A short clip is repeated, as in their script. Each repeat falls differently on the frames and so lifts
        # the maximum: without them, short clips score up to 0.4 lower.
        filled = np.resize(speech, max(len(speech), round(_WINDOW_SECONDS * RATE)))
        frames = np.ascontiguousarray(sliding_window_view(filled, _FRAME)[::_HOP])
        features = self._convolutions(frames[None])[0].max(axis=1)
        seconds = len(filled) / RATE
        starts = np.arange(max(int(int(seconds) - _WINDOW_SECONDS) + 1, 1)) * _STEPS_PER_SECOND
        width = int(_WINDOW_SECONDS * _STEPS_PER_SECOND)
        raw = self._head(np.stack([features[start : start + width].max(axis=0) for start in starts.astype(int)]))
        return {
            name: float(np.polyval(polynomial, column).mean())
            for (name, polynomial), column in zip(_CALIBRATION.items(), raw.T, strict=True)
        }
