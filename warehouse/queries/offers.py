"""Each system's price plans, and the texts and timings that convert them."""

import re
from dataclasses import replace
from datetime import date

import polars as pl

from voicerank.analytics.pricing.quotes import Locale, Plan
from voicerank.warehouse import labels
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import Slice
from voicerank.warehouse.storage.snapshot import Snapshot

PLANS = "select *\nfrom price_plans"
_EVERY_LANGUAGE = re.compile(r"\*|(all|any|default|multilingual|others?|all others?)( languages?)?")
_METERS = {
    "audio_seconds": "audio_seconds",
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "tokens": "coalesce(tokens, coalesce(input_tokens, 0) + coalesce(output_tokens, 0))",
    "inference_seconds": "inference_seconds",
    "seconds": "seconds",
}
"""What the timings measure, in SQL."""


def plans_by_system(snapshot: Snapshot) -> dict[str, list[Plan]]:
    offered: dict[str, list[Plan]] = {}
    for row in snapshot.query(PLANS).iter_rows(named=True):
        price, included = row["price"] or 0, row["included_characters"] or 0
        locales = _locales(row["language_tag"] or row["language"])
        plan = Plan(price, row["price_unit"], included, row["plan"], locales, row["import_id"])
        offered.setdefault(row["system"], []).append(plan)
    return offered


def locales_by_system(rows: Rows) -> dict[str | None, list[Locale]]:
    """The locales in which each system has rows. Under None are those of all the rows."""
    if "language" not in rows.fields:
        return {}
    sides = [name for name in ("system", "system_a", "system_b") if name in rows.fields]
    codes = [f"{side}_code" for side in sides]
    distinct = rows.query(
        "select distinct * from rows order by language, language_tag", [*codes, "language", "language_tag"]
    )
    found: dict[str | None, dict[Locale, None]] = {}
    for *systems, language, tag in distinct.iter_rows():
        listed = _locales(tag or language) if rows.kind == "systems" else (_locale(language, tag),)
        for system in (None, *(rows.snapshot.system_names[code] for code in systems)):
            found.setdefault(system, {}).update(dict.fromkeys(listed or [Locale()]))
    return {system: list(locales) for system, locales in found.items()}


def text_sizes(rows: Rows) -> pl.DataFrame:
    """For each language: the UTF-8 bytes per character of its distinct texts, and their number."""
    ratio = """
        select language, sum(strlen(text)) / sum(length(text)), count(*)
        from (select distinct * from rows where text is not null) group by language"""
    return rows.query(ratio, ["language", "text"]) if "text" in rows.fields else pl.DataFrame()


def metered_usage(timings: Rows) -> pl.DataFrame:
    """For each language, system and meter: the use per character, and the timings behind it.

    Rows without a system hold for any: other systems' speech is a fair guide, but their tokens are not.
    """
    readings = ", ".join(f"{sql} as {meter}" for meter, sql in _METERS.items())
    totals = f"""
        select language, system, meter, sum(reading) / sum(characters), count(*)
        from (select language, system, characters, {readings} from rows)
            unpivot (reading for meter in ({", ".join(_METERS)}))
        where reading > 0 group by language, meter, rollup (system)
        having system is not null or meter = 'audio_seconds'"""
    return timings.query(totals, ["language", "system", "characters", *_METERS])


def _locales(cell: str | None) -> tuple[Locale, ...]:
    """A price list's cell may name several languages, or say that the price holds for all."""
    names = [name.strip() for name in re.split(r"[,;/&]|\band\b", cell or "") if name.strip()]
    if any(_EVERY_LANGUAGE.fullmatch(labels.key(name)) for name in names):
        return ()
    return tuple(_locale(*labels.language(name)) for name in names)


def _locale(language: str | None, tag: str | None) -> Locale:
    return Locale(language, tag.lower() if tag and not tag.isalpha() else None)


def makers(snapshot: Snapshot) -> pl.DataFrame:
    return snapshot.query("select system, provider, open_weights from systems order by system")


def prices_imported(snapshot: Snapshot) -> date:
    day: date = snapshot.query("select max(imported_at)::date from price_plans join imports using (import_id)").item()
    return day


def timings_for(snapshot: Snapshot, chosen: Slice) -> Rows | None:
    """Select timings with the filters that apply to them. None if no timing is left."""
    columns, filled = snapshot.catalog.columns("speed"), snapshot.catalog.filled("speed")
    labelled = [name for name in filled if columns[name].field.type != "number"]
    shared = tuple((field, values) for field, values in chosen.where if field in labelled)
    rows = Rows(snapshot, "speed", replace(chosen, where=shared))
    return None if not filled or rows.is_empty else rows
