"""How often the ranks of scores, verdicts and speeds hold the truth. Run: uv run python benchmarks/score_ranks.py"""

import sys
from pathlib import Path

from studies import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations.score_ranks import BOARDS, STUDIES, applies, outcomes

if __name__ == "__main__":
    header("Simulated study", *BOARDS)
    for name, study in STUDIES.items():
        found = (outcomes(study, board, 1_000) if applies(study, board) else None for board in BOARDS.values())
        row(name, *("{:.1%} / {:.1%}".format(*pair) if pair else "–" for pair in found))
