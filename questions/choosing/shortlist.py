"""Which system should we use, within a budget and other limits?"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Unpack

import polars as pl

from voicerank import charts, defaults
from voicerank.analytics.pairwise.leaderboard import Board
from voicerank.analytics.pricing.choice import choose, frontier
from voicerank.errors import NoData, unknown
from voicerank.questions.answer import Answer, stacked
from voicerank.questions.choosing.needs import NEEDS, Need, joint_advice, ruled_out_anywhere
from voicerank.questions.choosing.prices import NO_PRICES, one_per_system, price_notes, quoted_for
from voicerank.questions.choosing.speed import comparisons_of, lengths_text, speed_notes
from voicerank.questions.choosing.wording import Limits, recommendation
from voicerank.questions.context import By, Context, Filters, as_list
from voicerank.questions.parts import joint_headline, name_of, setting_of, without_tests
from voicerank.questions.preference.leaderboard import Standing, leaderboard
from voicerank.warehouse import labels
from voicerank.warehouse.queries.offers import locales_by_system, makers, timings_for
from voicerank.warehouse.queries.rows import Rows
from voicerank.wording import capitalised, counted, listed, spoken


@dataclass(frozen=True, eq=False, kw_only=True)
class Offering(Standing):
    """One board with its prices and speeds. `table` keeps the systems outside the limits, with `ruled_out`."""

    pick: str | None
    """The highest-rated system within the limits. Those in `tied` may be as good."""
    tied: tuple[str, ...]

    @property
    def qualifying(self) -> pl.DataFrame:
        return self.table.filter(pl.col("ruled_out").is_null()).drop("ruled_out")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Shortlist(Answer):
    parts: tuple[Offering, ...]
    limits: Limits

    def knows(self, column: str) -> bool:
        """Whether any system has a value in a column such as `price_per_million`."""
        return any(column in offering.table and offering.table[column].count() for offering in self.parts)

    def guide(self, measure: Literal["price", "speed"]) -> str:
        """How to read the chart of rating against price or speed."""
        return (
            f"Up and to the {'left' if measure == 'price' else 'right'} is better. The steps are the frontier: the "
            f"best rating to be had at each {measure}. Bars are 95% intervals."
            + (" Faint systems are ruled out." if self.knows("ruled_out") else "")
        )

    def chart(self) -> charts.Chart:
        """Rating against price, with the frontier; against speed where no system has a price."""
        if self.knows("chars_per_second") and not self.knows("price_per_million"):
            return self.speed_chart()
        return self._trade_offs(charts.frontier.PRICE, self.limits.max_price)

    def speed_chart(self) -> charts.Chart:
        """Rating against throughput, with the frontier."""
        return self._trade_offs(charts.frontier.SPEED, self.limits.min_speed)

    def _trade_offs(self, against: charts.frontier.TradeOff, limit: float | None) -> charts.Chart:
        plots = [
            (name, charts.frontier.trade_off(known, against, limit, self.palette, offering.pick))
            for offering in self.parts
            for name, table in offering.groups()
            if (known := table.drop_nulls(against.column)).height
        ]
        if not plots:
            raise NoData(f"No system on this board has a figure for {spoken(against.column)}.")
        return charts.style.panels(plots, self.simulated)


def shortlist(
    context: Context,
    *,
    max_price: float | None = None,
    min_speed: float | None = None,
    open_weights: bool = False,
    provider: str | Sequence[str] | None = None,
    by: By = None,
    interval: str = defaults.INTERVAL,
    min_votes: int = defaults.MIN_VOTES,
    seed: int = defaults.SEED,
    **filters: Unpack[Filters],
) -> Shortlist:
    """The board with each system's price and throughput, and a recommendation.

    `max_price` is in US dollars per million characters and `min_speed` in characters per second. These limits,
    `open_weights` and `provider` hide rows after the fit: they drop no vote and change no rating.

    Where the filters name several languages, accents, domains or input types, each gets its own board, and a
    system has to have votes and meet the limits in all of them.
    """
    limits = limits_of(context, max_price, min_speed, open_weights, provider)
    rows = context.rows("votes", **filters)
    apart = [context.field(rows, name) for name in as_list(by)]
    needed = {f: values for f, values in rows.slice.where if f in NEEDS and f not in apart and len(values) > 1}
    board = leaderboard(context, by=[*apart, *needed], interval=interval, min_votes=min_votes, seed=seed, **filters)
    if not (limits.phrases or context.has("systems", "price") or context.has("speed")):
        raise NoData(NO_PRICES)
    together: dict[tuple[tuple[str, str], ...], list[Standing]] = {}
    for standing in board.parts:
        shared = tuple(label for label in standing.labels.items() if label[0] not in _own_fields(standing, needed))
        together.setdefault(shared, []).append(standing)
    advice = [
        _advice(context, standings, rows.within(dict(shared)), needed, limits) for shared, standings in together.items()
    ]
    offerings = tuple(offering for own, _ in advice for offering in own)
    return Shortlist.of(
        context,
        offerings,
        rows,
        table=stacked((offering.labels, offering.qualifying) for offering in offerings),
        headline=joint_headline([said for _, said in advice]) if needed else None,
        summary=_summary(offerings, limits),
        limits=limits,
    )


def providers(context: Context) -> list[str]:
    """The values that a shortlist's `provider` takes."""
    if not context.has("systems", "provider") or "provider" not in context.fields("systems"):
        return []
    return sorted(makers(context.snapshot())["provider"].drop_nulls().unique(), key=str.lower)


def limits_of(
    context: Context,
    max_price: float | None,
    min_speed: float | None,
    is_open: bool,
    provider: str | Sequence[str] | None,
) -> Limits:
    asked = as_list(provider)
    for option, given, kind, field in (
        ("max_price", max_price is not None, "systems", "price"),
        ("min_speed", min_speed is not None, "speed", "seconds"),
        ("open_weights", is_open, "systems", "open_weights"),
        ("provider", asked, "systems", "provider"),
    ):
        if given and not context.has(kind, field):
            raise NoData(f"`{option}` cannot apply yet. Import a {kind} file with a {field} column.")
    known, chosen = providers(context) if asked else [], []
    for name in asked:
        if (found := labels.find(name, known)) is None:
            raise unknown("provider", name, known)
        chosen.append(found)
    return Limits(max_price, min_speed, is_open, tuple(dict.fromkeys(chosen)))


def _advice(
    context: Context, standings: Sequence[Standing], rows: Rows, needed: Mapping[str, Sequence[str]], limits: Limits
) -> tuple[list[Offering], str]:
    """The boards on all of which one system has to serve, and the recommendation for them together."""
    names = [name_of({f: standing.labels[f] for f in _own_fields(standing, needed)}) for standing in standings]
    found = [_offers(context, standing.board, rows.within(standing.labels), limits) for standing in standings]
    heard = {label for standing in standings for label in standing.labels.items()}
    unheard = [value for field, values in needed.items() for value in values if (field, value) not in heard]
    reasons = ruled_out_anywhere({name: offers for name, (offers, _) in zip(names, found, strict=True)}, unheard)
    needs, offerings = [], []
    for name, standing, (offers, notes) in zip(names, standings, found, strict=True):
        offers = offers.with_columns(
            ruled_out=pl.col("system").replace_strict(reasons, default=None, return_dtype=pl.String)
        )
        allowed, price = offers["ruled_out"].is_null().to_numpy(), offers["price_per_million"].to_numpy()
        needs.append(Need(name, standing.board, offers, choose(standing.board, allowed, price)))
        offerings.append(_offering(context, standing, needs[-1], rows.within(standing.labels), limits, notes))
    return offerings, capitalised(setting_of(rows) + limits.opening + joint_advice(needs)) if needed else ""


def _offers(context: Context, board: Board, rows: Rows, limits: Limits) -> tuple[pl.DataFrame, list[str]]:
    """Each system's price, speed and maker in the board's order, and why the limits rule it out. With notes."""
    offers, quoted = pl.DataFrame({"system": board.systems}), quoted_for(context, rows)
    prices = one_per_system(quoted)
    speeds, notes = _speeds(context, rows, board.systems)
    for facts in (prices.select("system", "price_per_million"), speeds, makers(rows.snapshot)):
        offers = offers.join(facts, "system", how="left", maintain_order="left")
    price, speed = (offers[column].to_numpy() for column in ("price_per_million", "chars_per_second"))
    offers = offers.with_columns(
        on_frontier=frontier(board, price), on_speed_frontier=frontier(board, -speed), ruled_out=limits.ruled_out
    ).select(pl.exclude("provider", "open_weights"), "provider", "open_weights")
    on_board = pl.col("system").is_in(board.systems)
    notes = [*price_notes(quoted.filter(on_board)), *notes]
    if untested := prices.filter(~on_board).drop_nulls("price_per_million")["system"].to_list():
        notes.append(f"Priced, but with no votes here: {listed(untested)}.")
    return offers, notes


def _offering(
    context: Context, standing: Standing, need: Need, rows: Rows, limits: Limits, notes: list[str]
) -> Offering:
    board, choice = standing.board, need.choice
    hidden = [] if not context.is_public or providers(context) else ["provider"]
    table = standing.table.join(need.offers.drop(hidden), "system", maintain_order="left")
    pick = board.systems[choice.pick] if choice else None
    return Offering(
        standing.labels,
        table,
        recommendation(board, need.offers, choice, limits) + _untested_in(rows, pick),
        (*_ruled_out_notes(table), *notes, *standing.notes),
        board=board,
        pick=pick,
        tied=tuple(need.tied),
    )


def _speeds(context: Context, votes: Rows, systems: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
    """These systems' throughput as it was at the end of the slice, on the texts on which most of them compare."""
    notes, chosen = [], replace(votes.slice, since=None)
    timings = timings_for(votes.snapshot, chosen)
    if timings is None and (timings := timings_for(votes.snapshot, replace(chosen, until=None))):
        notes.append("No timings match these dates, so throughput is from the newest that there are.")
    speeds = pl.DataFrame(schema={"system": pl.String, "chars_per_second": pl.Float64})
    if timings is None:
        return speeds, ["No timings match these filters, so there is no throughput."] * context.has("speed")
    timed = sorted(timings.distinct("system") & set(systems))
    if not timed:
        return speeds, notes
    comparison = max(comparisons_of(timings.narrowed("system", *timed)), key=lambda c: c.recent["system"].n_unique())
    now = comparison.current()
    notes += [f"Throughput is on texts of {lengths_text(comparison)}."] if comparison.lengths else []
    if unlike := sorted(set(timed) - set(now["system"])):
        notes.append(f"Timed only on other lengths of text or languages, so without a figure: {listed(unlike)}.")
    return now.select(speeds.columns), notes + speed_notes(comparison, now)


def _own_fields(standing: Standing, needed: Collection[str]) -> list[str]:
    """The fields that tell apart the boards on all of which one system must qualify. Tests can be among them."""
    return [*needed, *(set(standing.labels) - set(without_tests(standing.labels)))] if needed else []


def _untested_in(rows: Rows, pick: str | None) -> str:
    """A board of several languages says nothing of a system in those where it has no votes."""
    if pick is None or len(dict(rows.slice.where).get("language", ())) == 1:
        return ""
    locales = locales_by_system(rows)
    every, own = ({locale.language for locale in locales.get(system, []) if locale.language} for system in (None, pick))
    return f" {pick} has no votes in {listed(sorted(every - own), 4)}." if every - own else ""


def _ruled_out_notes(table: pl.DataFrame) -> list[str]:
    reasons = table.drop_nulls("ruled_out").group_by("ruled_out", maintain_order=True).agg("system")
    return [f"Ruled out ({why}): {listed(names)}." for why, names in reasons.iter_rows()]


def _summary(offerings: Sequence[Offering], limits: Limits) -> str:
    places: dict[str | None, list[str]] = {}
    for offering in offerings:
        places.setdefault(offering.pick, []).append(offering.name)
    empty = places.pop(None, [])
    picks = [f"{pick} for {listed(names, 4)}" for pick, names in sorted(places.items(), key=lambda x: -len(x[1]))]
    best = f"The highest rated{''.join(f' {phrase}' for phrase in limits.phrases)}: {'; '.join(picks[:4])}"
    said = [f"{best}{'; others elsewhere' if picks[4:] else ''}."] if picks else []
    if ties := sum(len(offering.tied) > 1 for offering in offerings):
        said.append(f"On {ties} of {counted(len(offerings), 'board')} another system may be as good.")
    return " ".join(said + ([f"No system qualifies for {listed(empty)}."] if empty else []))
