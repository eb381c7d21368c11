"""The weights in a PyTorch checkpoint of the older, unzipped format, read without PyTorch and without running it."""

import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np

from voicerank.analytics.audio.decoding import Samples


class _Reader(pickle.Unpickler):
    """Builds dictionaries and the places of tensors, and nothing else that a pickle may ask for."""

    def find_class(self, module: str, name: str) -> Any:
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "torch", "FloatStorage":
                return None
            case "torch._utils", "_rebuild_tensor_v2":
                return lambda storage, offset, shape, *_: (storage, offset, shape)
        raise pickle.UnpicklingError(f"{module}.{name} is not a tensor")

    def persistent_load(self, storage: tuple[Any, ...]) -> Any:
        return storage[2]


def read_weights(path: Path, part: str) -> dict[str, Samples]:
    """Five pickles (three of them a header, then the contents and the order of the storages), then the numbers."""
    with path.open("rb") as file:
        *_, contents, order = (_Reader(file).load() for _ in range(5))
        storages = {key: np.frombuffer(file.read(4 * int.from_bytes(file.read(8), "little")), "<f4") for key in order}
    return {
        name: storages[key][offset : offset + int(np.prod(shape))].reshape(shape)
        for name, (key, offset, shape) in contents[part].items()
    }
