"""Tables that describe systems, sentences and raters."""

from dataclasses import replace

import polars as pl

from voicerank.analytics.pricing.quotes import MONTHS, NO_API, SAMPLE, UNITS
from voicerank.warehouse.kinds import currencies, fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind

_OTHER_WORDS = {
    "1m": "1m m million 1_million 1000000 1,000,000",
    "1k": "1k k thousand 1000 1,000",
    "characters": "characters character chars char",
    "character": "character char",
    "minute": "minute min audio_minute minute_of_audio",
    "hour": "hour hr audio_hour hour_of_audio",
    "audio_second": "audio_second second_of_audio",
    "inference_second": "inference_second second_of_inference gpu_second compute_second",
    "month": "month mo monthly",
    "year": "year yr yearly annual annually",
    NO_API: "no_api self_hosted",
}
_PER_MILLION = Field(
    "price_per_million",
    "number",
    "The price for a million characters, in place of price and price_unit.",
    "price_per_million_characters price_per_1m_characters price_per_1m_chars price_per_1m usd_per_1m_characters",
)
_PRICE, _UNIT, _INCLUDED = pl.col("price"), pl.col("price_unit"), pl.col("included_characters")


def unit_spellings(unit: str) -> str:
    """As price lists write a unit, such as "per 1M chars" or "$/min"."""
    parts = unit.split("_", 1) if unit[0].isdigit() else [unit]
    spelled = ["", "per_", "/", "$/", "usd/", "$_per_", "usd_per_"]
    for part, joint in zip(parts, ("", "_"), strict=False):
        spelled = [start + joint + word for start in spelled for word in _OTHER_WORDS.get(part, part).split()]
    return " ".join(spelled)


def _with_whole_prices(rows: pl.DataFrame) -> pl.DataFrame:
    """A priced row gets every column that the checks read, so that a missing column is refused like a blank cell."""
    if _PER_MILLION.name in rows.columns and "price" not in rows.columns:
        rows = rows.rename({_PER_MILLION.name: "price"}).with_columns(price_unit=pl.lit("1m_characters"))
    if "price" in rows.columns:
        read = ("price_unit", "included_characters", "currency", "currency_rate")
        rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in read if name not in rows.columns)
        currency = pl.coalesce(currencies.beside_number(_PRICE), currencies.code(pl.col("currency")), pl.lit("USD"))
        rows = rows.with_columns(currency=currency, price=currencies.without_currency(_PRICE))
    return rows.drop(_PER_MILLION.name, strict=False)


def _in_dollars(rows: pl.DataFrame) -> pl.DataFrame:
    rate = pl.when(pl.col("currency") == "USD").then(1).otherwise("currency_rate")
    return rows.with_columns(price=_PRICE * rate) if "price" in rows.columns else rows


SYSTEMS = Kind(
    "systems",
    "system",
    fields=(
        fields.SYSTEM,
        Field("provider", "label", "Who makes or serves it.", "vendor organization organisation company"),
        Field("version", "id", "Its version. Versions with different system names stay apart."),
        Field("open_weights", "flag", "Whether its weights are published.", "open_source"),
        Field("aliases", "id", "Its other names, separated by commas or semicolons.", "alias other_names"),
        Field("languages", "id", "The languages that it supports, separated by commas or semicolons."),
        Field("plan", "label", "The name of the plan that the price belongs to.", "plan_name"),
        replace(fields.LANGUAGE[0], about="The language that the price is for. Blank: any that has no other price."),
        fields.LANGUAGE[1],
        Field("price", "number", "The price of one price_unit. It is stored in US dollars.", "price_usd cost"),
        Field("price_unit", "choice", "What the price buys.", "unit", choices={u: unit_spellings(u) for u in UNITS}),
        Field("included_characters", "number", "The characters in one month, year or sample.", "included_chars"),
        Field("currency", "label", "The price's currency, if it is not US dollars.", stored=False),
        Field("currency_rate", "number", "US dollars for one unit of that currency.", stored=False),
        fields.SIMULATED,
    ),
    forms=(Form(("system",), _with_whole_prices, (_PER_MILLION,), _in_dollars),),
    describes="system",
    checks=(
        ("price", _PRICE < 0, "a price cannot be negative"),
        (
            "currency",
            _PRICE.is_not_null() & (pl.col("currency") != "USD") & (pl.col("currency_rate").fill_null(0) <= 0),
            "prices are compared in US dollars, and this currency has no rate",
        ),
        (
            "price_unit",
            _PRICE.is_not_null() & _UNIT.is_null(),
            f"a price needs a unit. Units: {', '.join(UNITS)}",
        ),
        (
            "included_characters",
            _PRICE.is_not_null() & _UNIT.is_in([*MONTHS, SAMPLE]) & (_INCLUDED.fill_null(0) <= 0),
            "a price for a month, a year or a sample needs the number of characters that it buys",
        ),
    ),
)

SENTENCES = Kind(
    "sentences",
    "sentence",
    fields=(
        fields.SENTENCE,
        fields.TEST,
        fields.TEXT,
        *fields.LANGUAGE,
        fields.DOMAIN,
        fields.INPUT_TYPE,
        fields.SIMULATED,
    ),
    forms=(Form(("sentence",)), Form(("text",))),
    describes="sentence",
)

RATERS = Kind(
    "raters",
    "rater",
    fields=(fields.RATER, fields.TEST, fields.SIMULATED),
    forms=(Form(("rater",)),),
    describes="rater",
)
