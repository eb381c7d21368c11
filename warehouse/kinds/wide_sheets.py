"""Sheets of scores with a column for each system, or for each axis."""

import re
from collections.abc import Mapping
from functools import partial

import polars as pl

from voicerank.analytics.votes import AXES
from voicerank.warehouse.kinds.fields import LINE, Source, WideSheet
from voicerank.warehouse.kinds.scales import without_wording
from voicerank.warehouse.labels import NOT_STATED

_AXIS = re.compile(
    rf"(\w+_)?({'|'.join(AXES)}|naturalness|quality|similarity|prosody|clarity|pleasantness|listening_effort|[nsq]mos)"
    r"(_(score|rating|mos))?"
)
_NOT_A_SYSTEM = re.compile(
    r"(^|_)(id|index|row|column|unnamed|order|trial|page|block|batch|session|round|attempt|sheet|time|seconds|minutes"
    r"|duration|latency|length|words|characters|chars|syllables|count|difficulty|age|years?|gender|sex|country"
    r"|education|experience|familiarity|proficiency|fluency|hearing|headphones|pool|confidence|progress|finished"
    r"|comments?|notes?|remarks?|mean|average|avg|median|total|sum|sd|std)($|_)"
    r"|^(n|num|number)_|^(no|nr|number|group|level|native|status)$"
)
_PLAINLY_A_SYSTEM = re.compile(
    r"(system|sys|model|tts|voice|condition)_?([a-z]|\d+)|[a-z]"
    r"|ground_truth|gt|(hidden_)?reference|baseline|proposed|ours|anchor_?\d*"
)
_SIDE_OF_A_VOTE = re.compile(r"((system|model)_?)?[ab]|(system|model)_?[12]|left|right")
_SUMMARY = r"(?i)^\s*(mean|average|avg|median|mos|overall|total|sum|sd|std|stdev)\W*$"
_HIGHEST_SCORE = 100


def wide_sheet(unclaimed: pl.DataFrame, headers: Mapping[str, str], found: set[str]) -> WideSheet | None:
    """The columns of scores are axes if the table names its systems, and otherwise systems."""
    if "score" in found:
        return None
    open_columns = [name for name in unclaimed.columns if not _NOT_A_SYSTEM.search(name)]
    blank = [name for name in open_columns if _stated(unclaimed[name]).is_empty()]
    scored = [name for name in open_columns if name not in blank and _holds_scores(unclaimed[name])]
    if "system" in found:
        axes = [name for name in scored if _AXIS.fullmatch(name)]
        if not axes or "axis" in found or not found & {"rater", "sentence", "clip"}:
            return None
        names = {name: re.sub(r"_(score|rating|mos)$", "", name).replace("_", " ") for name in axes}
        return WideSheet(_source("axis", names, list(names.values())), is_named_plainly=True)
    systems = [name for name in scored if not _AXIS.fullmatch(name)]
    words = [name for name in open_columns if name not in (*blank, *scored)]
    if len(systems) < 2 or any(map(_SIDE_OF_A_VOTE.fullmatch, words)):
        return None
    plain = [name for name in systems if _PLAINLY_A_SYSTEM.fullmatch(name)]
    # Votes and ratings under unknown headers hold numbers too, but beside columns of names.
    is_doubtful = len(systems) <= 2 * len(words) or not (plain or found & {"rater", "sentence", "text", "clip"})
    is_doubtful |= len(plain) == 2 == len(systems) - 1 and all(map(_SIDE_OF_A_VOTE.fullmatch, plain))
    # A system may get its first score below the rows that were sampled.
    names = {name: headers.get(name, name).strip() for name in open_columns if name in (*systems, *blank)}
    return WideSheet(
        _source("system", names, [names[name] for name in systems]),
        "If not, say which column is which, as in --map system=COLUMN --map score=COLUMN." if is_doubtful else None,
        is_named_plainly=bool(plain) or {"rater", "sentence"} <= found,
    )


def _source(field: str, names: Mapping[str, str], shown: list[str]) -> Source:
    listing = ", ".join(shown[:12]) + (f" and {len(shown) - 12} more" if shown[12:] else "")
    name = f"a sheet of scores with a column for each {field} ({listing})"
    return Source(name, lambda _: True, rewrite=partial(_stacked, field, names))


def _stacked(field: str, names: Mapping[str, str], frame: pl.DataFrame) -> pl.DataFrame:
    filled = [name for name in names if not _stated(frame[name]).is_empty()] or list(names)[:1]
    if "exclusion_reason" not in frame.columns:
        is_summary = pl.col(frame.drop(LINE).columns[0]).str.contains(_SUMMARY)
        frame = frame.with_columns(exclusion_reason=pl.when(is_summary).then(pl.lit("a row of averages")))
    others = [name for name in frame.columns if name not in names]
    stacked = frame.unpivot(filled, index=others, variable_name=field, value_name="score")
    return stacked.with_columns(pl.col(field).replace(names)).sort(LINE, maintain_order=True)


def _stated(cells: pl.Series) -> pl.Series:
    plain = cells.str.strip_chars().drop_nulls()
    return plain.filter(~plain.str.to_lowercase().is_in(NOT_STATED))


def _holds_scores(cells: pl.Series) -> bool:
    """Mostly, so that a slip of the finger is refused by its line rather than hiding a system."""
    stated = _stated(cells)
    numbers = pl.select(without_wording(pl.lit(stated)).str.replace(",", ".").cast(pl.Float64, strict=False))
    scores = numbers.to_series().drop_nulls()
    is_a_flag = 0.0 in scores and scores.is_in([0.0, 1.0]).all()
    return 2 * (scores.abs() <= _HIGHEST_SCORE).sum() >= len(stated) and not is_a_flag
