"""Whether a recording keeps its voice, by the speaker encoder of Resemble AI's Resemblyzer.

The encoder is three LSTM layers that turn 1.6 seconds of speech into a unit vector. Its weights are
read from the makers' file and run on ONNX Runtime.
"""

import pickle
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from voicerank.analytics.arrays import Floats
from voicerank.analytics.audio.checkpoint import read_weights
from voicerank.analytics.audio.decoding import Samples
from voicerank.analytics.audio.recording import RATE
from voicerank.analytics.audio.runtime import network
from voicerank.analytics.audio.spectra import BANDS, frames_of, mel_power
from voicerank.analytics.measures.definitions import VOICE_CHANGED_BELOW
from voicerank.errors import VoicerankError

WEIGHTS_FILE = "pretrained.pt"
_FRAME, _HOP = 400, 160
_WINDOW_FRAMES, _STEP_FRAMES = 160, 60
_FEWEST_WINDOWS = 4
_TRAINED_AT_POWER = 1e-3
_LAYERS, _UNITS = 3, 256


@dataclass(frozen=True, eq=False)
class VoiceTrack:
    """A stretch of speech as the encoder hears it: a vector for each window, and the time of the window's middle."""

    vectors: Samples
    times: Floats

    @property
    def mean(self) -> Samples:
        return _unit(self.vectors.mean(axis=0))


def installed_weights() -> Path | None:
    """The package is found and not imported, which would need PyTorch."""
    package = find_spec("resemblyzer")
    return Path(package.origin).with_name(WEIGHTS_FILE) if package and package.origin else None


class SpeakerEncoder:
    def __init__(self, path: Path, threads: int = 1) -> None:
        try:
            weights = read_weights(path, "model_state")
            self._lstm = network(_lstm(weights), threads)
            self._weight, self._bias = weights["linear.weight"], weights["linear.bias"]
        except (OSError, pickle.UnpicklingError, EOFError, KeyError, ValueError, TypeError) as error:
            raise VoicerankError(f"{path} cannot be read as Resemblyzer's {WEIGHTS_FILE}: {error}") from None

    def vectors(self, windows: Samples) -> Samples:
        """From mel power by window, frame and band."""
        last_state = self._lstm(np.ascontiguousarray(windows.transpose(1, 0, 2)))[0]
        return _unit(np.maximum(last_state @ self._weight.T + self._bias, 0))

    def voice(self, speech: Samples, silent_below: float, start: float = 0) -> VoiceTrack | None:
        """None where there is too little speech to tell a voice by."""
        frames = frames_of(speech, _FRAME, _HOP)
        power = frames.var(axis=1)
        spoken = np.flatnonzero(power > silent_below)
        firsts = np.arange(0, len(spoken) - _WINDOW_FRAMES + 1, _STEP_FRAMES)
        if len(firsts) < _FEWEST_WINDOWS:
            return None
        mel = mel_power(frames[spoken]) * np.float32(_TRAINED_AT_POWER / power[spoken].mean())
        vectors = self.vectors(mel[firsts[:, None] + np.arange(_WINDOW_FRAMES)])
        return VoiceTrack(vectors, start + spoken[firsts + _WINDOW_FRAMES // 2] * _HOP / RATE)


class VoiceTracker:
    """Follows one recording, segment by segment. It keeps the opening and the latest segment, no more."""

    def __init__(self) -> None:
        self._opening: Samples | None = None
        self._previous: VoiceTrack | None = None
        self._similarities: list[float] = []
        self._changed_at: float | None = None

    def follow(self, voice: VoiceTrack | None) -> dict[str, float]:
        if voice is None:
            return {}
        if self._opening is None:
            self._opening = voice.mean
        similarity = float(voice.mean @ self._opening)
        if similarity < VOICE_CHANGED_BELOW and self._changed_at is None and self._previous is not None:
            self._changed_at = _turning_point(self._previous, voice)
        self._previous = voice
        self._similarities.append(similarity)
        return {"speaker_similarity": similarity}

    def whole(self) -> dict[str, float]:
        """The least like the opening that the voice gets, and when it first changes."""
        if len(self._similarities) < 2:
            return {}
        change = {} if self._changed_at is None else {"voice_change_at": self._changed_at}
        return {"speaker_similarity": min(self._similarities), **change}


def _turning_point(before: VoiceTrack, after: VoiceTrack) -> float:
    """The moment that best splits the windows of two segments into two voices, by least squares."""
    vectors, times = np.concatenate([before.vectors, after.vectors]), np.concatenate([before.times, after.times])
    sums = np.cumsum(vectors - vectors.mean(axis=0), axis=0)[:-1]
    earlier = np.arange(1, len(vectors))
    last = int(np.argmax((sums**2).sum(axis=1) / (earlier * (len(vectors) - earlier))))
    return float(times[last : last + 2].mean())


def _lstm(weights: dict[str, Samples]) -> onnx.ModelProto:
    def gates(name: str) -> Samples:
        """PyTorch stacks them as input, forget, cell, output; ONNX as input, output, forget, cell."""
        return np.concatenate([np.split(weights[f"lstm.{name}"], 4)[index] for index in (0, 3, 1, 2)])[None]

    nodes, constants = [], {"direction_axis": np.array([1])}
    for n in range(_LAYERS):
        bias = np.hstack([gates(f"bias_ih_l{n}"), gates(f"bias_hh_l{n}")])
        layer = {f"w{n}": gates(f"weight_ih_l{n}"), f"r{n}": gates(f"weight_hh_l{n}"), f"b{n}": bias}
        constants |= layer
        nodes.append(helper.make_node("LSTM", [f"x{n}", *layer], [f"y{n}", f"last{n}"], hidden_size=_UNITS))
        nodes.append(helper.make_node("Squeeze", [f"y{n}", "direction_axis"], [f"x{n + 1}"]))
    graph = helper.make_graph(
        nodes[:-1],
        "speaker",
        [helper.make_tensor_value_info("x0", onnx.TensorProto.FLOAT, ["frames", "windows", BANDS])],
        [helper.make_tensor_value_info(f"last{_LAYERS - 1}", onnx.TensorProto.FLOAT, [1, "windows", _UNITS])],
        [numpy_helper.from_array(values, name) for name, values in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=8)


def _unit(vectors: Samples) -> Samples:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
