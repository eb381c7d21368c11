"""Speech as a wav2vec model hears it. This module needs the `embeddings` extra, which brings PyTorch."""

import numpy as np
import torch
import transformers

from voicerank.analytics.audio.decoding import Samples
from voicerank.analytics.audio.recording import RATE
from voicerank.errors import VoicerankError

_SHORTEST = RATE // 10


class Wav2Vec:
    def __init__(self, name: str, threads: int = 1) -> None:
        """`name` is a model on the Hugging Face hub, or a folder that holds one."""
        # A recogniser's checkpoint has a head that is not used here, about which Transformers would warn.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.set_num_threads(threads)
        try:
            self._prepare = transformers.AutoFeatureExtractor.from_pretrained(name, trust_remote_code=False)
            self._model = transformers.AutoModel.from_pretrained(name, trust_remote_code=False).eval()
        except (OSError, ValueError) as error:
            raise VoicerankError(
                f'The model "{name}" cannot be loaded: {str(error).splitlines()[0].partition(". ")[0].rstrip(".")}. '
                "Name a wav2vec model on the Hugging Face hub, or a folder that holds one."
            ) from None
        if self._model.main_input_name != "input_values":
            raise VoicerankError(f'"{name}" is not a wav2vec model: it does not take a waveform.')

    def __call__(self, speech: Samples) -> Samples:
        """A unit vector for each frame, from the middle layer: the last ones of a recogniser keep only the letters."""
        padded = np.pad(speech, (0, max(_SHORTEST - len(speech), 0)))
        with torch.inference_mode():
            given = self._prepare(padded, sampling_rate=RATE, return_tensors="pt")
            layers = self._model(given.input_values, output_hidden_states=True).hidden_states
            vectors: Samples = torch.nn.functional.normalize(layers[len(layers) // 2][0], dim=1).numpy()
        return vectors
