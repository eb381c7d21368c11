"""Running a network on ONNX Runtime."""

from collections.abc import Callable

import onnx
import onnxruntime

from voicerank.analytics.audio.decoding import Samples

Network = Callable[[Samples], Samples]

# For a program that loaded ONNX Runtime before voicerank, and for Windows, whose tracing ignores the environment.
onnxruntime.disable_telemetry_events()


def network(model: onnx.ModelProto, threads: int) -> Network:
    """A model with one input and one output, as a function that threads can share."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Every clip has its own length, and a plan of the memory for each would only ever grow.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    name = session.get_inputs()[0].name
    return lambda values: session.run(None, {name: values})[0]
