"""How often the drift test raises an alarm. Run: uv run python benchmarks/drift_detection.py"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.drift_detection import DESIGNS, alarm_rate

if __name__ == "__main__":
    print("| Simulated study | Flat | Five flat systems | Falls 0.05 a minute | Falls 0.1 a minute |")
    print("|---|---|---|---|---|")
    for name, shape in DESIGNS.items():
        cases = ((0, 1), (0, 5), (-0.05, 1), (-0.1, 1))
        rates = (alarm_rate(shape, per_minute, 500, systems) for per_minute, systems in cases)
        print(f"| {name} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)
