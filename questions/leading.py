"""Who leads, in the same words for votes, scores and speeds."""

from collections.abc import Collection, Sequence

from voicerank.wording import capitalised, counted, listed

UNCONNECTED = ""
"""In place of a leader, where no chain of votes connects all the systems."""
_MOST_NAMED, _MOST_LEADERS = 5, 4


def who_leads(
    first: Sequence[str],
    has_others: bool,
    verb: str = "leads",
    score: str = "",
    second: Sequence[str] = (),
    noun: str = "score",
) -> str:
    """On one board. `first` and `second` are the systems that may hold those places, the highest first."""
    if len(first) == 1:
        said = f"{first[0]} {verb}{f', with {score}' if score else ''}"
        if len(second) > 1:
            return f"{said}; {listed(second)} are too close to call for second."
        return f"{said}, ahead of {second[0]}." if second else f"{said}."
    if len(first) > _MOST_NAMED and not score:
        return f"{first[0]} rates highest, but first place is too close to call among {len(first):,} systems."
    top = f"; the top {noun} is {score}" if score else ""
    return f"{listed(first)} are too close to call{' for first place' if has_others else ''}{top}."


def who_leads_where(
    leaders: Sequence[tuple[str, str | None]],
    noun: str,
    verb: str = "leads",
    *,
    preposition: str = "in",
    most_named: int = 3,
    opens: bool = True,
) -> str:
    """On several boards, each given as its name and its sole leader. Unless it `opens`, it can follow a setting."""
    led: dict[str | None, list[str]] = {}
    for name, leader in leaders:
        led.setdefault(leader, []).append(name)

    def places(names: list[str]) -> str:
        if len(names) == len(leaders) > 1:
            return f"{preposition} every {noun}"
        many = f"{len(names)} of {counted(len(leaders), noun)}"
        return f"{preposition} {listed(names, most_named) if len(names) <= most_named else many}"

    most_first = sorted(filter(None, led), key=lambda leader: -len(led[leader]))
    clauses = [f"{leader} {verb} {places(led[leader])}" for leader in most_first[:_MOST_LEADERS]]
    clauses += ["others lead elsewhere"] if most_first[_MOST_LEADERS:] else []
    doubts = {None: "first place is too close to call", UNCONNECTED: "the votes do not connect all the systems"}
    said = "; ".join([*clauses, *(f"{doubt} {places(led[key])}" for key, doubt in doubts.items() if key in led)])
    return f"{capitalised(said) if opens and not clauses else said}."


def provisional_among(first: Sequence[str], provisional: Collection[str]) -> str:
    """What follows a sentence that names these leaders, if any of them is provisional."""
    if not (thin := [name for name in first if name in provisional]):
        return ""
    return " This is provisional." if len(thin) == len(first) else f" Provisional: {listed(thin)}."
