"""A shortlist for several languages or uses at once: a system must qualify in each, and is judged in each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from voicerank.analytics.pairwise.leaderboard import Board
from voicerank.analytics.pricing.choice import Selection, shortfalls
from voicerank.analytics.pricing.quotes import dollars
from voicerank.wording import counted, listed

NEEDS = ("language", "accent", "domain", "input_type")
"""Several values of one of these fields in a filter are all required."""


@dataclass(frozen=True, eq=False)
class Need:
    """One of the languages or uses. `offers` follows the board's order of systems."""

    name: str
    board: Board
    offers: pl.DataFrame
    choice: Selection | None

    @property
    def tied(self) -> list[str]:
        return [self.board.systems[index] for index in self.choice.tied] if self.choice else []


def ruled_out_anywhere(offers: Mapping[str, pl.DataFrame], unheard: Sequence[str]) -> dict[str, str]:
    """From the offers for each need, and the needs that have no votes at all: why a system fails any of them."""
    reasons = {name: dict(table["system", "ruled_out"].iter_rows()) for name, table in offers.items()}
    found = {}
    for system in {system for listed_here in reasons.values() for system in listed_here}:
        failed = {name: why for name, of in reasons.items() if (why := of.get(system))}
        if lacking := [*unheard, *(name for name, of in reasons.items() if system not in of)]:
            found[system] = f"no votes in {listed(lacking, 3)}"
        elif failed:
            why = next(iter(failed.values()))
            places = [name for name in failed if failed[name] == why]
            found[system] = why if len(places) == len(offers) else f"{why} in {listed(places, 3)}"
    return found


def joint_advice(needs: Sequence[Need]) -> str:
    """What follows "In Hindi and Odia, "."""
    each = "both" if len(needs) == 2 else "each"
    qualifying = needs[0].offers.filter(pl.col("ruled_out").is_null())["system"]
    if qualifying.is_empty():
        reasons = pl.concat(need.offers["ruled_out"] for need in needs)
        untested = reasons.str.starts_with("no votes").all()
        return f"no system has votes in {each}." if untested else f"no system qualifies in {each}."
    behind = _behind(needs)
    if not behind:
        return f"no chain of votes compares the systems that qualify in {each}."
    thin = {need.board.systems[index] for need in needs for index in np.flatnonzero(need.board.provisional)}
    best = [system for system in behind if all(system in need.tied for need in needs)]
    pick = min(best or behind, key=lambda system: (system in thin, max(behind[system]), sum(behind[system])))
    prices = {system: _dearest(needs, system) for system in behind}
    named = pick if (price := prices[pick]) is None else f"{pick} ({dollars(price)} per million characters)"
    if len(qualifying) == 1:
        said = f"choose {named}: it is the only system that qualifies in {each}."
    elif all(need.tied == [pick] for need in needs):
        said = f"choose {named}: in {each}, listeners clearly prefer it to the others that qualify."
    elif len(best) == 1:
        said = f"{named} is the only system that may be the best in {each}: {_in_each(needs)}."
    elif best:
        said = f"{listed(best)} are too close to call in {each}: {named} {_trails(needs, behind[pick])}."
        priced = {system: price for system in best if (price := prices[system]) is not None and system not in thin}
        if priced and (cheapest := min(priced, key=priced.__getitem__)) != pick and priced[cheapest] != prices[pick]:
            said += f" {cheapest} costs least ({dollars(priced[cheapest])})."
    else:
        said = f"no one system is the best in {each}: {_in_each(needs)}. {named} {_trails(needs, behind[pick])}."
    said += " This is provisional." * (pick in thin)
    if apart := [system for system in qualifying if system not in behind]:
        said += f" No chain of votes compares it with {listed(apart, 3)} in {each}."
    return said + _forgone(needs)


def _behind(needs: Sequence[Need]) -> dict[str, list[float]]:
    """For the systems that compare with the pick of every need: their shortfall in each."""
    found = [
        shortfalls(need.board, need.choice, need.offers["ruled_out"].is_null().to_numpy())
        for need in needs
        if need.choice
    ]
    return {system: [each[system] for each in found] for system in sorted(set.intersection(*map(set, found)))}


def _dearest(needs: Sequence[Need], system: str) -> float | None:
    prices = [need.offers.filter(system=system)["price_per_million"].item() for need in needs]
    return None if None in prices else float(max(prices))


def _in_each(needs: Sequence[Need]) -> str:
    places: dict[str, list[str]] = {}
    for need in needs:
        state = "leads" if len(need.tied) == 1 else "are too close to call"
        places.setdefault(f"{listed(need.tied, 3)} {state}", []).append(need.name)
    clauses = [f"{who} in {listed(names, 3)}" for who, names in places.items()]
    among = "of those that qualify, " if any(need.offers["ruled_out"].count() for need in needs) else ""
    return among + "; ".join(clauses[:3] + ["others elsewhere"] * bool(clauses[3:]))


def _trails(needs: Sequence[Need], behind: Sequence[float]) -> str:
    if not (most := round(max(behind))):
        return "rates highest throughout"
    return f"falls least short, by about {counted(most, 'point')} in {needs[int(np.argmax(behind))].name}"


def _forgone(needs: Sequence[Need]) -> str:
    places: dict[tuple[str, str], list[str]] = {}
    for need in needs:
        choice = need.choice
        if choice and choice.forgone is not None and need.board.clearly_above[choice.forgone, choice.pick]:
            places.setdefault(need.offers["system", "ruled_out"].row(choice.forgone), []).append(need.name)
    better = [f"{system} in {listed(names, 3)} ({why})" for (system, why), names in places.items()]
    return f" Clearly better, but ruled out: {listed(better, 3)}." if better else ""
