"""How long `voicerank report` takes on the demo study, start-up included. Run: python benchmarks/report_time.py"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import voicerank
from voicerank.demo.files import simulated_tables

CASES = {
    "Whole study": [],
    "Tamil, up to $30": ["--where", "language=Tamil", "--max-price", "30"],
}
RUNS = 3


def seconds_for(command: list[str | Path]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace, out = Path(folder) / "study", Path(folder) / "report.html"
        voicerank.open(workspace).load(simulated_tables())
        print(f"| Report | Seconds, median of {RUNS} | Size |\n|---|---:|---:|")
        for name, options in CASES.items():
            command = [sys.executable, "-m", "voicerank.cli", "report", "--workspace", workspace, "--out", out]
            seconds = statistics.median(seconds_for([*command, *options]) for _ in range(RUNS))
            print(f"| {name} | {seconds:.1f} | {out.stat().st_size / 1000:.0f} kB |")


if __name__ == "__main__":
    main()
