"""A price's header, which may give its currency and its unit: "Price per 1M chars (₹)"."""

import re
from functools import cache

import polars as pl

from voicerank.analytics.pricing.quotes import UNITS
from voicerank.warehouse.importing.shapes.draft import Draft
from voicerank.warehouse.kinds import currencies
from voicerank.warehouse.kinds.attributes import unit_spellings
from voicerank.warehouse.labels import snake_case

_AROUND_THE_UNIT = re.compile(r"^(list_|api_)?(price|cost)s?(_in)?(_|$)|(^|_)in$|^in_")


def with_price(draft: Draft, mapped: str | None) -> Draft:
    """Of several columns of prices, one in dollars is preferred."""
    columns = [mapped] if mapped in draft.columns else draft.columns
    headers = pl.DataFrame({"header": [draft.header(str(column)) for column in columns]}, {"header": pl.String})
    read = headers.select(code=currencies.beside_number(pl.first()), rest=currencies.without_currency(pl.first()))
    prices = []
    for column, (currency, rest) in zip(columns, read.iter_rows(), strict=True):
        unit = _AROUND_THE_UNIT.sub("", words := snake_case(rest))
        if mapped or ((currency or unit != words) and (not unit or unit in _units())):
            implied = {"currency": currency, "price_unit": _units().get(unit)}
            prices.append((currency not in (None, "USD"), column, {n: v for n, v in implied.items() if v}))
    if not prices:
        return draft
    _, column, constants = min(prices, key=lambda price: price[0])
    return draft.noting(hints={"price": column}, constants=constants)


@cache
def _units() -> dict[str, str]:
    spelled = {snake_case(text): unit for unit in UNITS for text in (unit, *unit_spellings(unit).split())}
    return spelled | dict.fromkeys(("per_million", "per_1m", "1m"), "1m_characters")
