"""Dates and times as people and programs write them, as UTC."""

import re
import warnings
from datetime import UTC, datetime

import polars as pl

from voicerank.warehouse.refusals import Refusal, Remedy

_DAY_AND_MONTH = r"^(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{2})\b,?"
_ISO = (
    "%Y-%m-%d %H:%M:%S",  # polars reads this one several times faster than the next
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%d",
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %I:%M:%S %p",
)
_MOMENT = pl.Datetime("us")
_ZONE_HOURS = {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "EST": -5, "EDT": -4, "CET": 1, "CEST": 2}
_MOST_UNREADABLE = 1_000
_YEARS = range(1900, 2200)
_NAMED_OFFSET = r"\b(?:GMT|UTC)\s*(?=[-+]\d)"
"""Google Forms writes GMT+5:30, whose sign dateutil would turn round."""


class DateReader:
    """Reads one column, and remembers whether its days or its months come first."""

    def __init__(self, where: str, order: str | None) -> None:
        self._where, self._order = where, order

    def read(self, cells: pl.Series) -> pl.Series:
        """Null where a cell is not a date."""
        moments = _strptime(cells, _likeliest(cells)[0])
        if moments.null_count() > cells.null_count():
            cells = cells.str.strip_chars().replace("", None)
        for parse in (_first_iso, _numbers, self._reordered, _in_words):
            if not (pending := (moments.is_null() & cells.is_not_null()).arg_true()).len():
                break
            moments = moments.scatter(pending, parse(cells.gather(pending)))
        return moments

    def _reordered(self, cells: pl.Series) -> pl.Series:
        parts = cells.str.extract_groups(_DAY_AND_MONTH).struct.unnest().cast(pl.Int32)
        first, second, _ = parts.get_columns()
        if self._order is None and (first != second).any():
            day_first, month_first = (first > 12).any(), (second > 12).any()
            if day_first == month_first:
                why = "mixes day-first and month-first dates" if day_first else "could be day-first or month-first"
                raise Refusal(
                    f'{self._where} {why}, as in "{cells.filter(first != second)[0]}".',
                    Remedy("the day comes first", {"date_order": "day-first"}),
                    Remedy("the month comes first", {"date_order": "month-first"}),
                )
            self._order = "day-first" if day_first else "month-first"
        month_day = "${2}-${1}" if self._order == "day-first" else "${1}-${2}"
        iso = cells.str.replace(_DAY_AND_MONTH, f"${{3}}-{month_day}")
        iso = iso.zip_with(parts[:, 2].fill_null(100) >= 100, "20" + iso)
        iso = iso.str.replace(r"^(\d{4})[./](\d\d?)[./](\d\d?)", "$1-$2-$3")
        moments = _iso(iso)
        return moments.fill_null(_in_words(iso.set(moments.is_not_null() | first.is_null(), None)))


def _none(cells: pl.Series) -> pl.Series:
    return pl.repeat(None, len(cells), dtype=_MOMENT, eager=True)


def _first_iso(cells: pl.Series) -> pl.Series:
    return _iso(cells.set(~cells.str.contains(r"^\d{4}-"), None))


def _iso(cells: pl.Series) -> pl.Series:
    spaced, moments = cells.str.replace("T", " ", literal=True), _none(cells)
    for pattern in _likeliest(spaced):
        if moments.null_count() > spaced.null_count():
            moments = moments.fill_null(_strptime(spaced, pattern))
    return moments


def _likeliest(cells: pl.Series) -> list[str]:
    """Each format costs a pass, so the one that reads the first cell goes first."""
    best = next((pattern for pattern in _ISO if _strptime(cells.head(1), pattern).count()), None)
    return sorted(_ISO, key=lambda pattern: pattern != best)


def _strptime(cells: pl.Series, pattern: str) -> pl.Series:
    moments = cells.str.to_datetime(pattern, time_unit="us", strict=False, cache=False).dt.replace_time_zone(None)
    implausible = ~moments.is_between(datetime(_YEARS.start, 1, 1), datetime(_YEARS.stop, 1, 1)).fill_null(True)
    return moments.set(implausible, None) if implausible.any() else moments


def _numbers(cells: pl.Series) -> pl.Series:
    """Seconds to nanoseconds since 1970, a spreadsheet's days since 1900, or 20260131: their ranges differ."""
    number = pl.first().str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    readings = [
        pl.when(number.is_between(10**8 * scale, 5 * 10**9 * scale)).then(number * (1e6 / scale))
        for scale in (1, 10**3, 10**6, 10**9)
    ]
    readings.append(pl.when(number.is_between(25_569, 80_000)).then(((number - 25_569) * 86_400).round() * 1e6))
    moments = cells.to_frame().select(pl.coalesce(readings).round().cast(pl.Int64).cast(_MOMENT)).to_series()
    return moments.fill_null(_strptime(cells.set(cells.str.len_bytes() != 8, None), "%Y%m%d"))


def _in_words(cells: pl.Series) -> pl.Series:
    """Whatever else dateutil reads, such as "3 March 2026", provided that it names year, month and day."""
    from dateutil import parser

    zones = {name: hours * 3600 for name, hours in _ZONE_HOURS.items()}
    moments: dict[str, datetime] = {}
    # A date in digits that no order could read must not be rescued by dateutil's own guess.
    candidates = cells.filter(~cells.str.contains(rf"{_DAY_AND_MONTH}|^\d{{4}}[./-](1[3-9]|[2-9]\d)\b|^[\d.,]+$"))
    with warnings.catch_warnings():
        warnings.simplefilter("error", parser.UnknownTimezoneWarning)
        for tried, text in enumerate(candidates.unique(maintain_order=True)):
            if tried - len(moments) > _MOST_UNREADABLE:
                break
            try:
                one, other = (
                    parser.parse(re.sub(_NAMED_OFFSET, "", text), default=datetime(year, day, day), tzinfos=zones)
                    for year, day in ((2000, 1), (2004, 3))
                )
            except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
                continue
            if one.year in _YEARS and one == other:
                moments[text] = one.astimezone(UTC).replace(tzinfo=None) if one.tzinfo else one
    return pl.Series([moments.get(text) for text in cells] if moments else [None] * len(cells), dtype=_MOMENT)
