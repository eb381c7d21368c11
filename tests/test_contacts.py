"""The product contacts only what its user names."""

import os
import subprocess
import sys

# Stands in for the library, so that nothing is sent if the product fails to stop it.
_AS_ONNX_RUNTIME_LOADS = """
import os, sys

class Watch:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            sys.exit(f"ORT_DISABLE_TELEMETRY={os.environ.get('ORT_DISABLE_TELEMETRY')}")

sys.meta_path.insert(0, Watch())
import voicerank.analytics.audio.reference
"""


def test_telemetry_is_off_before_onnx_runtime_loads():
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", _AS_ONNX_RUNTIME_LOADS], env=environment, capture_output=True)
    assert done.stderr.decode().strip() == "ORT_DISABLE_TELEMETRY=1"
