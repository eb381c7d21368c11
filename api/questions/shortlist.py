"""Which system should we use, within a budget and other limits?"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Unpack

import polars as pl

from voicerank.analytics.arrays import DEFAULT_SEED
from voicerank.analytics.choice import choose, frontier
from voicerank.analytics.leaderboard import Board
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData, unknown
from voicerank.questions.base import By, Filters, fields_of
from voicerank.questions.leaderboard import LeaderboardQuestions, Standing
from voicerank.questions.parts import joint_headline, joint_notes, name_of, setting_of, without_tests
from voicerank.questions.prices import NO_PRICES, PriceQuestions, one_per_system, price_notes
from voicerank.questions.shortlist_needs import NEEDS, Need, joint_advice, ruled_out_anywhere
from voicerank.questions.shortlist_wording import Limits, recommendation
from voicerank.questions.speed import comparisons_of, lengths_text, speed_notes
from voicerank.warehouse import labels
from voicerank.warehouse.price_lists import locales_by_system
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.selecting import stored_field
from voicerank.wording import capitalised, counted, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

_MOST_SPELLED_OUT = 3


@dataclass(frozen=True, eq=False)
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
    offerings: tuple[Offering, ...]
    limits: Limits
    palette: tuple[str, ...]

    def knows(self, column: str) -> bool:
        """Whether any system has a value in a column such as `price_per_million`."""
        return any(column in offering.table and offering.table[column].count() for offering in self.offerings)

    def guide(self, measure: Literal["price", "speed"]) -> str:
        """How to read the chart of rating against price or speed."""
        return (
            f"Up and to the {'left' if measure == 'price' else 'right'} is better. The steps are the frontier: the "
            f"best rating to be had at each {measure}. Bars are 95% intervals."
            + (" Faint systems are ruled out." if self.knows("ruled_out") else "")
        )

    def chart(self) -> Chart:
        """Rating against price, with the frontier; against speed where no system has a price."""
        from voicerank.charts.frontier import PRICE, SPEED, trade_off_charts

        return trade_off_charts(self, SPEED if self.knows(SPEED.column) and not self.knows(PRICE.column) else PRICE)

    def speed_chart(self) -> Chart:
        """Rating against throughput, with the frontier."""
        from voicerank.charts.frontier import SPEED, trade_off_charts

        return trade_off_charts(self, SPEED)


class ShortlistQuestions(PriceQuestions, LeaderboardQuestions):
    def shortlist(
        self,
        *,
        max_price: float | None = None,
        min_speed: float | None = None,
        open_weights: bool = False,
        provider: str | Sequence[str] | None = None,
        by: By = None,
        interval: str = "auto",
        min_votes: int = 30,
        seed: int = DEFAULT_SEED,
        **filters: Unpack[Filters],
    ) -> Shortlist:
        """The board with each system's price and throughput, and a recommendation.

        `max_price` is in US dollars per million characters and `min_speed` in characters per second. These limits,
        `open_weights` and `provider` hide rows after the fit: they drop no vote and change no rating.

        Where the filters name several languages, accents, domains or input types, each gets its own board, and a
        system has to have votes and meet the limits in all of them.
        """
        limits = self._limits(max_price, min_speed, open_weights, provider)
        rows = self._rows("votes", **filters)
        apart = [stored_field(rows.snapshot, "votes", name, self._visible) for name in fields_of(by)]
        needed = {f: values for f, values in rows.slice.where if f in NEEDS and f not in apart and len(values) > 1}
        board = self.leaderboard(by=[*apart, *needed], interval=interval, min_votes=min_votes, seed=seed, **filters)
        if not (limits.phrases or self.has("systems", "price") or self.has("speed")):
            raise NoData(NO_PRICES)
        together: dict[tuple[tuple[str, str], ...], list[Standing]] = {}
        for standing in board.standings:
            shared = tuple(label for label in standing.labels.items() if label[0] not in _own_fields(standing, needed))
            together.setdefault(shared, []).append(standing)
        advice = [
            self._advice(standings, rows.within(dict(shared)), needed, limits) for shared, standings in together.items()
        ]
        offerings = tuple(offering for own, _ in advice for offering in own)
        return Shortlist(
            table=stacked((offering.labels, offering.qualifying) for offering in offerings),
            headline=joint_headline([said for _, said in advice]) if needed else _headline(offerings, limits),
            notes=joint_notes([(offering.labels, offering.notes) for offering in offerings]),
            rows=rows,
            offerings=offerings,
            limits=limits,
            palette=board.palette,
        )

    def providers(self) -> list[str]:
        """The values that a shortlist's `provider` takes."""
        if not self.has("systems", "provider") or "provider" not in self.fields("systems"):
            return []
        named = "select distinct provider from systems where provider is not null order by lower(provider)"
        return self._snapshot().query(named).to_series().to_list()

    def _limits(
        self, max_price: float | None, min_speed: float | None, is_open: bool, provider: str | Sequence[str] | None
    ) -> Limits:
        asked = [provider] if isinstance(provider, str) else provider or []
        for option, given, kind, field in (
            ("--max-price", max_price is not None, "systems", "price"),
            ("--min-speed", min_speed is not None, "speed", "seconds"),
            ("--open-weights", is_open, "systems", "open_weights"),
            ("--provider", asked, "systems", "provider"),
        ):
            if given and not self.has(kind, field):
                raise NoData(f"{option} cannot apply yet. Import a {kind} file with a {field} column.")
        known, providers = self.providers() if asked else [], []
        for name in asked:
            if (found := labels.find(name, known)) is None:
                raise unknown("provider", name, known)
            providers.append(found)
        return Limits(max_price, min_speed, is_open, tuple(dict.fromkeys(providers)))

    def _advice(
        self, standings: Sequence[Standing], rows: Rows, needed: Mapping[str, Sequence[str]], limits: Limits
    ) -> tuple[list[Offering], str]:
        """The boards on all of which one system has to serve, and the recommendation for them together."""
        names = [name_of({f: standing.labels[f] for f in _own_fields(standing, needed)}) for standing in standings]
        found = [self._offers(standing.board, rows.within(standing.labels), limits) for standing in standings]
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
            offerings.append(self._offering(standing, needs[-1], rows.within(standing.labels), limits, notes))
        return offerings, capitalised(setting_of(rows) + limits.opening + joint_advice(needs)) if needed else ""

    def _offers(self, board: Board, rows: Rows, limits: Limits) -> tuple[pl.DataFrame, list[str]]:
        """Each system's price, speed and maker in the board's order, and why the limits rule it out. With notes."""
        offers, quoted = pl.DataFrame({"system": board.systems}), self._quoted(rows)
        prices = one_per_system(quoted)
        speeds, notes = self._speeds(rows, board.systems)
        makers = rows.snapshot.query("select system, provider, open_weights from systems")
        for facts in (prices.select("system", "price_per_million"), speeds, makers):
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

    def _offering(self, standing: Standing, need: Need, rows: Rows, limits: Limits, notes: list[str]) -> Offering:
        board, choice = standing.board, need.choice
        hidden = [] if not self.is_public or self.providers() else ["provider"]
        table = standing.table.join(need.offers.drop(hidden), "system", maintain_order="left")
        pick = board.systems[choice.pick] if choice else None
        return Offering(
            standing.labels,
            board,
            table,
            recommendation(board, need.offers, choice, limits, setting_of(rows)) + _untested_in(rows, pick),
            (*_ruled_out_notes(table), *notes, *standing.notes),
            pick=pick,
            tied=tuple(need.tied),
        )

    def _speeds(self, votes: Rows, systems: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
        """From the newest timings up to the end of a slice of the votes, on which the most of these systems compare."""
        notes, chosen = [], replace(votes.slice, since=None)
        timings = self._timings_for(chosen)
        if timings is None and (timings := self._timings_for(replace(chosen, until=None))):
            notes.append("No timings match these dates, so throughput is from the newest that there are.")
        speeds = pl.DataFrame(schema={"system": pl.String, "chars_per_second": pl.Float64})
        if timings is None:
            return speeds, ["No timings match these filters, so there is no throughput."] * self.has("speed")
        timed = [
            name for name in timings.query("select distinct system from rows", ["system"])["system"] if name in systems
        ]
        if not timed:
            return speeds, notes
        comparison = max(
            comparisons_of(timings.narrowed("system", *timed)), key=lambda c: c.recent["system"].n_unique()
        )
        now = comparison.current()
        notes += [f"Throughput is on texts of {lengths_text(comparison)}."] if comparison.lengths else []
        if unlike := sorted(set(timed) - set(now["system"])):
            notes.append(f"Timed only on other lengths of text or languages, so without a figure: {listed(unlike)}.")
        return now.select(speeds.columns), notes + speed_notes(comparison, now)


def _own_fields(standing: Standing, needed: Collection[str]) -> list[str]:
    """What tells a board from the others on which one system has to serve. Tests may disagree in one language alone."""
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


def _headline(offerings: Sequence[Offering], limits: Limits) -> str:
    if len(offerings) <= _MOST_SPELLED_OUT:
        return " ".join(offering.headline for offering in offerings)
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
