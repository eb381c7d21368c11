"""What does a million characters cost from each system?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

import polars as pl

from voicerank.analytics.prices import Plan, Quote, Rate, dollars, quotes
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData
from voicerank.questions.base import By, Filters, nothing_in
from voicerank.questions.parts import opened
from voicerank.questions.speed import SpeedQuestions
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import Slice
from voicerank.wording import capitalised, counted, day_text, listed

if TYPE_CHECKING:
    from voicerank.answer import Chart

NO_PRICES = "This workspace holds no prices. Import a file with the columns system, price and price_unit."
_PLANS = "select *\nfrom price_plans"
_IMPORTED = "select max(imported_at)::date from price_plans join imports using (import_id)"
_COLUMNS = {
    "system": pl.String,
    "price_per_million": pl.Float64,
    "plan": pl.String,
    "price_unit": pl.String,
    "assumed": pl.Boolean,
    "working": pl.String,
    "used": pl.Boolean,
}
_METERS = {
    "audio_seconds": "audio_seconds",
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "tokens": "coalesce(tokens, coalesce(input_tokens, 0) + coalesce(output_tokens, 0))",
    "inference_seconds": "inference_seconds",
    "seconds": "seconds",
}
"""What the timings measure, in SQL."""


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Prices(Answer):
    parts: tuple[tuple[dict[str, str], pl.DataFrame], ...]
    """The labels of each value of `by`, and a table with a row for each system."""
    palette: tuple[str, ...]
    imported: date
    """When the newest of the prices was."""

    @cached_property
    def caption(self) -> str:
        priced = max(table["price_per_million"].count() for _, table in self.parts)
        parts = [f"{counted(priced, 'system')} with a price", f"imported {day_text(self.imported)}"]
        return " · ".join([*parts, "simulated data"] if self.simulated else parts)

    @property
    def sql(self) -> str:
        return _PLANS

    def chart(self) -> Chart:
        """Each system's price per million characters."""
        from voicerank.charts.offers import price_charts

        return price_charts(self)


class PriceQuestions(SpeedQuestions):
    def prices(self, *, by: By = None, plans: bool = False, **filters: Unpack[Filters]) -> Prices:
        """Each system's price in US dollars per million input characters, with the working.

        The filters choose the texts and timings on which bytes, speaking rate and tokens are measured.
        With `plans`, the table has every plan, and `used` marks the one that gives a system's price.
        """
        if not self.has("systems", "price"):
            raise NoData(NO_PRICES)
        kind = next((kind for kind in ("votes", "ratings", "speed", "sentences") if self.has(kind)), "votes")
        rows = self._rows(kind, **filters) if by or str(Slice.of(**filters)) or self.has(kind) else None
        if rows and str(rows.slice) and rows.is_empty:
            raise nothing_in(rows)
        # A price is the same in every arena, so only `by` splits the answer.
        parts: list[tuple[dict[str, str], Rows | None]] = [*self._parts(rows, by)] if rows and by else [({}, rows)]
        quoted = [(labels, self._quoted(part)) for labels, part in parts]
        tables = [(labels, one_per_system(table)) for labels, table in quoted]
        together = pl.concat(table for _, table in tables)
        said = _headline(together)
        return Prices(
            table=stacked(quoted if plans else tables),
            headline=opened(rows, said) if rows else capitalised(said),
            notes=tuple(price_notes(together)),
            is_simulated=self.simulated,
            parts=tuple(tables),
            imported=self._snapshot().query(_IMPORTED).item(),
            palette=tuple(self.system_names()),
        )

    def _quoted(self, rows: Rows | None) -> pl.DataFrame:
        """A row for each plan, converted on these rows' texts, and one for each system without a plan."""
        snapshot = self._snapshot()
        offered: dict[str, list[Plan]] = {}
        for row in snapshot.query(_PLANS).iter_rows(named=True):
            plan = Plan(row["price"] or 0, row["price_unit"], row["included_characters"] or 0, row["plan"])
            offered.setdefault(row["system"], []).append(plan)
        by_bytes = any(plan.unit.endswith("bytes") for plans in offered.values() for plan in plans)
        of_text = _text_rates(rows) if rows and by_bytes else {}
        measured = _usage_rates(self._timings_for(Slice(rows.slice.where if rows else ())))
        table = []
        for system, is_open in snapshot.query("select system, open_weights from systems order by system").iter_rows():
            rates = of_text | measured.get(None, {}) | measured.get(system, {})
            table += [_row(system, quote) for quote in quotes(offered.get(system, []), rates)]
            if system not in offered:
                why = "Open weights, with no price listed: hosting has its own cost." if is_open else "No price listed."
                table.append((system, None, None, None, False, why, False))
        return pl.DataFrame(table, _COLUMNS, orient="row")


def one_per_system(quoted: pl.DataFrame) -> pl.DataFrame:
    """The plan that gives each system's price, or else one that says why it has none. The cheapest first."""
    chosen = quoted.sort("used", descending=True, maintain_order=True).unique("system", keep="first")
    priced = chosen.with_columns(pl.when("used").then("price_per_million").alias("price_per_million"))
    return priced.drop("used").sort("price_per_million", "system", nulls_last=True)


def price_notes(prices: pl.DataFrame) -> list[str]:
    notes = ["Prices are in US dollars per million input characters."] if prices["price_per_million"].count() else []
    price, assumed, unit = pl.col("price_per_million"), pl.col("assumed"), pl.col("price_unit")
    for chosen, said in (
        (price.is_not_null() & unit.is_in(["month", "year"]), "By subscription, with 80% of its characters used"),
        (
            assumed & unit.is_in(["minute", "hour", "audio_second"]),
            "Converted at an English rate of 825 characters a minute, as no timing here has audio_seconds",
        ),
        (
            assumed & unit.str.ends_with("bytes"),
            "Converted at one byte per character, as there is no text to measure; an Indic letter takes three",
        ),
        (assumed & (unit == "inference_second"), "Converted as if the whole of each request were inference"),
        (price.is_null(), "Without a price, which is not a price of zero"),
    ):
        if names := prices.filter(chosen)["system"].unique(maintain_order=True).to_list():
            notes.append(f"{said}: {listed(names)}.")
    return notes


def _row(system: str, quote: Quote) -> tuple[object, ...]:
    unit = " + ".join(plan.unit for plan in quote.plans)
    return system, quote.per_million, quote.plans[0].name, unit, quote.assumed, quote.working, quote.used


def _text_rates(rows: Rows) -> dict[str, Rate]:
    if "text" not in rows.fields:
        return {}
    ratio = "select sum(strlen(text)) / sum(length(text)), count(text) from (select distinct text from rows)"
    per_character, texts = rows.query(ratio, ["text"]).row(0)
    return {"bytes": Rate(per_character, f"measured on {counted(texts, 'text')}")} if texts else {}


def _usage_rates(timings: Rows | None) -> dict[str | None, dict[str, Rate]]:
    """Each system's rates. Those under None hold for any system: others' speech is a fair guide, their tokens not."""
    if timings is None:
        return {}
    readings = ", ".join(f"{sql} as {meter}" for meter, sql in _METERS.items())
    totals = f"""
        select system, meter, sum(reading) / sum(characters), count(*)
        from (select system, characters, {readings} from rows) unpivot (reading for meter in ({", ".join(_METERS)}))
        where reading > 0 group by meter, rollup (system) having system is not null or meter = 'audio_seconds'"""
    rates: dict[str | None, dict[str, Rate]] = {}
    for system, meter, per_character, count in timings.query(totals, ["system", "characters", *_METERS]).iter_rows():
        source = f"measured on {counted(count, 'timing')}{'' if system else ' of other systems'}"
        rates.setdefault(system, {})[meter] = Rate(per_character, source)
    for own in rates.values():
        if whole := own.pop("seconds", None):
            own.setdefault("inference_seconds", replace(whole, source=f"whole requests, {whole.source}", assumed=True))
    return rates


def _headline(prices: pl.DataFrame) -> str:
    priced = prices.drop_nulls("price_per_million")
    if priced.is_empty():
        return "no price can be converted yet; the working says what each needs."
    ends = []
    for end in (pl.col("price_per_million").min(), pl.col("price_per_million").max()):
        at_end = priced.filter(pl.col("price_per_million") == end)
        names = listed(at_end["system"].unique(maintain_order=True), 3)
        ends.append(f"{dollars(at_end['price_per_million'][0])} with {names}")
    span = ends[0] if ends[0] == ends[1] else f"from {ends[0]} to {ends[1]}"
    return f"a million characters cost {span}."
