"""What does a million characters cost from each system?"""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Unpack

import polars as pl

from voicerank import charts
from voicerank.analytics.pricing.lists import Usage, quotes_for
from voicerank.analytics.pricing.quotes import METERED, Locale, Plan, Quote, Rate, dollars
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.answer import Answer, Part, stacked
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.parts import opened
from voicerank.warehouse.queries.offers import (
    PLANS,
    locales_by_system,
    makers,
    metered_usage,
    plans_by_system,
    prices_imported,
    text_sizes,
    timings_for,
)
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import MISSING, Slice
from voicerank.wording import counted, day_text, listed

NO_PRICES = "This workspace holds no prices. Import a file with the columns system, price and price_unit."
_COLUMNS = {
    "system": pl.String,
    "price_per_million": pl.Float64,
    "plan": pl.String,
    "priced_for": pl.String,
    "price_unit": pl.String,
    "assumed": pl.Boolean,
    "working": pl.String,
    "used": pl.Boolean,
}
_Rates = dict[str | None, dict[str, Rate]]
"""Each system's rate for each meter. Those under None hold for any system."""


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Prices(Answer):
    imported: date
    """When the newest of the prices was."""

    @cached_property
    def caption(self) -> str:
        priced = max(part.table["price_per_million"].count() for part in self.parts)
        parts = [f"{counted(priced, 'system')} with a price", f"imported {day_text(self.imported)}"]
        return " · ".join([*parts, "simulated data"] if self.simulated else parts)

    @property
    def sql(self) -> str:
        return PLANS

    def chart(self) -> charts.Chart:
        """Each system's price per million characters."""
        return self._panels(lambda part: charts.offers.price_bars(part.table, self.palette))


def prices(context: Context, *, by: By = None, plans: bool = False, **filters: Unpack[Filters]) -> Prices:
    """Each system's price in US dollars per million input characters, with the working.

    The filters choose the language whose price holds, and the texts and timings on which bytes, speaking rate
    and tokens are measured.
    With `plans`, the table has every plan, and `used` marks the one that gives a system's price.
    """
    if not context.has("systems", "price"):
        raise NoData(NO_PRICES)
    rows = _priced_rows(context, by, **filters)
    if not by and len(dict(rows.slice.where).get("language", ())) > 1:
        by = "language"
    # A price is the same in every arena, so only languages and `by` split the answer.
    parts = context.split(rows, by, outcomes=()) if by else [({}, rows)]
    quoted = [(labels, quoted_for(context, part)) for labels, part in parts]
    priced = [Part(labels, one_per_system(table), notes=price_notes(table)) for labels, table in quoted]
    headline = opened(rows, _headline(pl.concat(part.table for part in priced)))
    answer = Prices.of(context, priced, None, headline=headline, imported=prices_imported(rows.snapshot))
    return replace(answer, table=stacked(quoted)) if plans else answer


def _priced_rows(context: Context, by: By, **filters: Unpack[Filters]) -> Rows:
    """The rows that say which languages to price: those of the first kind that has any under the filters."""
    refusals = []
    for kind in filter(context.has, ("votes", "ratings", "speed", "sentences", "systems")):
        try:
            rows = context.rows(kind, **filters)
            context.split(rows, by, outcomes=())
        except VoicerankError as refusal:
            refusals.append(refusal)
        else:
            return rows
    raise refusals[0]


def quoted_for(context: Context, rows: Rows) -> pl.DataFrame:
    """A row for each plan that holds for these rows, converted on them, and one for each system without."""
    offered = plans_by_system(rows.snapshot)
    plans = [plan for own in offered.values() for plan in own]
    meters = {METERED[plan.unit][0] for plan in plans if plan.unit in METERED} - {"characters"}
    locales = locales_by_system(rows) if meters or any(plan.locales for plan in plans) else {}
    everywhere = locales.get(None, [Locale()])
    measured = _measured(context, rows, {locale.language for locale in everywhere}, meters) if meters else {}
    table = []
    described = makers(rows.snapshot)
    for system, _, is_open in described.iter_rows():
        usage = Usage({name: rates.get(None, {}) | rates.get(system, {}) for name, rates in measured.items()})
        found = quotes_for(offered.get(system, []), locales.get(system, everywhere), usage)
        table += [_row(system, quote) for quote in found]
        if not found:
            table.append((system, None, None, None, None, False, _unpriced(offered.get(system), is_open), False))
    return pl.DataFrame(table, _COLUMNS, orient="row")


def _measured(context: Context, rows: Rows, languages: set[str | None], meters: set[str]) -> dict[str | None, _Rates]:
    """The rates in each language. Timings that name none serve only a slice that leaves no language out."""
    timings = timings_for(rows.snapshot, Slice(rows.slice.without("language").without("language_tag").where))
    timed = _usage_rates(timings) if timings else {}
    held = rows.snapshot.values(rows.kind, "language") if "language" in rows.fields else []
    unnamed = timed.get(None, {}) if set(held) - {MISSING} <= languages else {}
    if len(timed) == 1 and languages == {None}:
        [unnamed] = timed.values()
    measured: dict[str | None, _Rates] = {}
    for language in languages:
        own = timed.get(language, {})
        measured[language] = {name: unnamed.get(name, {}) | own.get(name, {}) for name in {None, *unnamed, *own}}
    if "bytes" in meters or None in languages:
        for language, per_character, texts in text_sizes(rows).iter_rows():
            measured[language][None]["bytes"] = Rate(per_character, f"measured on {counted(texts, 'text')}")
    return measured


def one_per_system(quoted: pl.DataFrame) -> pl.DataFrame:
    """The plan that gives each system's price, or else one that says why it has none. The cheapest first."""
    chosen = quoted.sort("used", descending=True, maintain_order=True).unique("system", keep="first")
    priced = chosen.with_columns(pl.when("used").then("price_per_million").alias("price_per_million"))
    return priced.drop("used").sort("price_per_million", "system", nulls_last=True)


def price_notes(quoted: pl.DataFrame) -> list[str]:
    varying = quoted.filter(pl.col("priced_for").n_unique().over("system") > 1)["system"].unique().implode()
    prices = one_per_system(quoted)
    notes = ["Prices are in US dollars per million input characters."] if prices["price_per_million"].count() else []
    price, assumed, unit = pl.col("price_per_million"), pl.col("assumed"), pl.col("price_unit")
    for chosen, said in (
        (price.is_not_null() & pl.col("system").is_in(varying), "Priced by language, and shown at the dearest here"),
        (price.is_not_null() & unit.is_in(["month", "year"]), "By subscription, with 80% of its characters used"),
        (
            assumed & unit.is_in(["minute", "hour", "audio_second"]),
            "Converted at an English rate of 825 characters a minute, as no timing here has audio_seconds",
        ),
        (
            assumed & unit.str.ends_with("bytes"),
            "Converted at one byte per character, as for English, since there is no text to measure",
        ),
        (assumed & (unit == "inference_second"), "Converted as if the whole of each request were inference"),
        (price.is_null(), "Without a price, which is not a price of zero"),
    ):
        if names := prices.filter(chosen)["system"].unique(maintain_order=True).to_list():
            notes.append(f"{said}: {listed(names)}.")
    return notes


def _row(system: str, quote: Quote) -> tuple[object, ...]:
    plan, unit = quote.plans[0], " + ".join(plan.unit for plan in quote.plans)
    priced_for = ", ".join(map(str, plan.locales)) or None
    working = f"For {priced_for}: {quote.working}" if priced_for else quote.working
    return system, quote.per_million, plan.name, priced_for, unit, quote.assumed, working, quote.used


def _unpriced(plans: list[Plan] | None, is_open: bool) -> str:
    if plans:
        return f"Priced only for {listed(dict.fromkeys(str(locale) for plan in plans for locale in plan.locales))}."
    return "Open weights, with no price listed: hosting has its own cost." if is_open else "No price listed."


def _usage_rates(timings: Rows) -> dict[str | None, _Rates]:
    rates: dict[str | None, _Rates] = {}
    for language, system, meter, per_character, count in metered_usage(timings).iter_rows():
        source = f"measured on {counted(count, 'timing')}{'' if system else ' of other systems'}"
        rates.setdefault(language, {}).setdefault(system, {})[meter] = Rate(per_character, source)
    for own in (own for by_system in rates.values() for own in by_system.values()):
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
