"""Which system should we use, within a budget and other limits?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics import throughput
from voicerank.analytics.arrays import DEFAULT_SEED
from voicerank.analytics.choice import choose, frontier
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData, unknown
from voicerank.questions.base import By, Filters
from voicerank.questions.leaderboard import LeaderboardQuestions, Standing
from voicerank.questions.parts import joint_notes, setting_of
from voicerank.questions.prices import NO_PRICES, PriceQuestions, one_per_system, price_notes
from voicerank.questions.shortlist_wording import Limits, recommendation
from voicerank.questions.speed import speed_notes, timings_of
from voicerank.warehouse import labels
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import Slice
from voicerank.wording import counted, listed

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
        """
        limits = self._limits(max_price, min_speed, open_weights, provider)
        board = self.leaderboard(by=by, interval=interval, min_votes=min_votes, seed=seed, **filters)
        if not (limits.phrases or self.has("systems", "price") or self.has("speed")):
            raise NoData(NO_PRICES)
        rows = self._rows("votes", **filters)
        offerings = tuple(self._offering(standing, rows, limits) for standing in board.standings)
        return Shortlist(
            table=stacked((offering.labels, offering.qualifying) for offering in offerings),
            headline=_headline(offerings, limits),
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

    def _offering(self, standing: Standing, rows: Rows, limits: Limits) -> Offering:
        rows, board = rows.within(standing.labels), standing.board
        offers = pl.DataFrame({"system": board.systems})
        quoted = self._quoted(rows)
        prices = one_per_system(quoted)
        speeds, notes = self._speeds(rows.slice, board.systems)
        makers = rows.snapshot.query("select system, provider, open_weights from systems")
        for facts in (prices.select("system", "price_per_million"), speeds, makers):
            offers = offers.join(facts, "system", how="left", maintain_order="left")
        price, speed = (offers[column].to_numpy() for column in ("price_per_million", "chars_per_second"))
        offers = offers.with_columns(
            on_frontier=frontier(board, price), on_speed_frontier=frontier(board, -speed), ruled_out=limits.ruled_out
        ).select(pl.exclude("provider", "open_weights"), "provider", "open_weights")
        choice = choose(board, offers["ruled_out"].is_null().to_numpy(), price)
        hidden = [] if not self.is_public or self.providers() else ["provider"]
        table = standing.table.join(offers.drop(hidden), "system", maintain_order="left")
        on_board = pl.col("system").is_in(board.systems)
        notes = [*_ruled_out_notes(table), *price_notes(quoted.filter(on_board)), *notes]
        if untested := prices.filter(~on_board).drop_nulls("price_per_million")["system"].to_list():
            notes.append(f"Priced, but with no votes here: {listed(untested)}.")
        return Offering(
            standing.labels,
            board,
            table,
            recommendation(board, offers, choice, limits, setting_of(rows)),
            (*notes, *standing.notes),
            pick=board.systems[choice.pick] if choice else None,
            tied=tuple(board.systems[index] for index in choice.tied) if choice else (),
        )

    def _speeds(self, chosen: Slice, systems: Sequence[str]) -> tuple[pl.DataFrame, list[str]]:
        """From the timings that come closest to a slice of the votes, with notes that say which those are."""
        notes, undated = [], replace(chosen, since=None, until=None)
        matching = self._timings_for(chosen)
        timings = matching or self._timings_for(undated) or self._timings_for(Slice())
        if timings is None:
            return pl.DataFrame(schema={"system": pl.String, "chars_per_second": pl.Float64}), []
        if matching is None:
            notes.append("No timings match these filters, so throughput is from the newest that there are.")
        now = throughput.current(timings_of(timings))
        if (ranked := now.filter(pl.col("system").is_in(systems))).height:
            notes += speed_notes(ranked.with_columns(last_measured=now["last_measured"].max()))
        return now.select("system", "chars_per_second"), notes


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
