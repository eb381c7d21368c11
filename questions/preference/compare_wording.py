"""What a comparison says in words."""

from voicerank.analytics.pairwise.comparison import BETTER, EQUIVALENT, WORSE, Gap
from voicerank.analytics.planning.power import FurtherVotes
from voicerank.questions.preference import board_wording
from voicerank.wording import counted, listed


def names(gap: Gap) -> tuple[str, str]:
    return gap.board.systems[gap.first], gap.board.systems[gap.second]


def verdict(gap: Gap, direct: Gap | None, margin: float) -> str:
    """`direct` is the gap from the votes between the two alone."""
    (first, second), (low, high), found = names(gap), gap.interval, gap.verdict(margin)
    span = f"the gap is {signed_span(gap.points, low, high)}"
    if found in (BETTER, WORSE):
        near, far = sorted([abs(low), abs(high)])
        said = (
            f"{first} is {found} than {second}, by {_points(abs(gap.points))} points "
            f"(95% interval {_points(near)} to {_points(far)})."
        )
    elif found == EQUIVALENT:
        said = f"{first} and {second} are equivalent, within {margin:g} points: {span}."
    elif gap.board.provisional[[gap.first, gap.second]].any():
        said = f"{first} and {second} are too close to call on so few votes: {span}."
    else:
        said = f"{first} and {second} are too close to call: {span}."
    if direct is None:
        return f"{said} They never met: this comes from their votes against others."
    # The ratings draw on all the votes, and a circle of preferences can turn one pair round.
    if direct.verdict(margin) in {BETTER, WORSE} - {found} and (direct.interval[0] > high or direct.interval[1] < low):
        wins, losses, _ = direct.record
        return f"{said} Yet when the two meet, {first} is {direct.verdict(margin)}: {wins:,} wins to {losses:,} losses."
    return said


def need(found: FurtherVotes | None, gap: Gap, target: float | None) -> str:
    if found is None:
        return "the two are level, so there is no observed gap to detect. Name the smallest that matters with `gap`."
    aim = f"an 80% chance of detecting a gap of {_points(abs(gap.points if target is None else target))} points"
    if not found.votes:
        return f"the votes so far are enough for {aim}."
    spread = listed(counted(count, f"new {unit}") for unit, count in found.newcomers.items())
    said = f"for {aim}, collect about {counted(found.votes, 'more vote')} between the two"
    said += f", spread over {spread}." if spread else "."
    if found.limiting:
        units = listed(f"{unit}s" for unit in found.limiting)
        said += f" No number of votes with the present {units} is enough: only new {units} will help."
    return said


def notes(gap: Gap) -> list[str]:
    board, (first, second) = gap.board, names(gap)
    said = [board_wording.allowance(board.uncertainty)]
    if not sum(gap.record):
        said.append(f"{first} and {second} never met, so the gap holds only if their opponents were heard alike.")
    elif sum(gap.record) < board.votes[[gap.first, gap.second]].min():
        said.append("The gap also draws on the two systems' votes against others; wins, losses and ties are direct.")
    if board.fit.block[gap.first] != board.fit.block[gap.second]:
        said.append("One side never lost, so the size of the gap is a guess and its interval is wide.")
    elif thin := [board.systems[index] for index in (gap.first, gap.second) if board.provisional[index]]:
        said.append(f"Provisional, with few votes: {listed(thin)}.")
    return said


def signed_span(points: float, low: float, high: float) -> str:
    return f"{signed(points)} points (95% interval {signed(low)} to {signed(high)})"


def signed(points: float) -> str:
    return _points(points, "+") if points else "0"


def _points(value: float, sign: str = "") -> str:
    return f"{value:{sign}.{1 if abs(value) < 9.95 else 0}f}".replace("-", "−")
