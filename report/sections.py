"""The sections of a report, each made from one of the study's answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from voicerank import charts
from voicerank.analytics.pricing.quotes import dollars
from voicerank.questions.answer import Answer, Part
from voicerank.questions.choosing.prices import Prices
from voicerank.questions.choosing.shortlist import Shortlist
from voicerank.questions.choosing.speed import Throughput, per_second
from voicerank.questions.preference.axes import Axes
from voicerank.questions.preference.board_wording import RANKS
from voicerank.questions.preference.leaderboard import Leaderboard
from voicerank.questions.ratings.mos import Mos
from voicerank.questions.ratings.pronunciation import Pronunciation
from voicerank.report import grid
from voicerank.wording import counted, day_text, interval_text, spoken, titled

MOST_CHARTED = 30
"""A picture cannot break across pages, so it takes the top of a long board and the table has the rest."""
_MOST_FIGURES = 4
_OVERLAP = "Ranks come from the gaps between systems, which can be clear even where two bars overlap."
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Figure:
    draw: Callable[[], charts.Chart]
    guide: str
    """How to read it."""


@dataclass(frozen=True)
class TextTable:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    words: frozenset[str]
    """The columns that are not numbers."""


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    answer: Answer
    figures: tuple[Figure, ...] = ()
    table: TextTable | None = None
    grid: str = ""
    """HTML, with its text escaped."""
    key: str = ""


def board_section(answer: Leaderboard) -> Section:
    [standing] = answer.parts
    top = answer.only(replace(standing, table=standing.table.head(MOST_CHARTED)))
    guide = f"{_OVERLAP} 100 points more means being preferred 64% of the time.{_cut_short(standing.table)}"
    numbers = {"Win rate": lambda row: f"{row['win_rate']:.1%}", "Votes": lambda row: f"{row['votes']:,}"}
    return Section("Overall board", answer, (Figure(top.chart, guide),), _board_table(standing.detailed, numbers))


def grid_section(answer: Leaderboard, field: str) -> Section:
    more = len(answer.systems) - grid.MOST_SYSTEMS
    key = grid.KEY + (f" The grid has no column for {counted(more, 'lower-rated system')}." if more > 0 else "")
    return Section(f"By {spoken(field)}", answer, grid=grid.grid_html(answer, titled(field)), key=key)


def axes_sections(answer: Axes) -> Iterator[Section]:
    """One, unless tests that agree overall disagree on an axis."""
    for profile in answer.parts:
        yield _axes_section(replace(answer.only(profile), rows=profile.rows))


def _axes_section(answer: Axes) -> Section:
    axes = list(answer.parts[0].boards)
    margin = pl.max_horizontal(
        pl.col("high") - pl.col("adjusted_win_rate"), pl.col("adjusted_win_rate") - pl.col("low")
    )
    cells = {
        (row["system"], row["axis"]): f"{row['adjusted_win_rate']:.1%}{_mark(row)} ±{100 * row['margin']:.1f}"
        for row in answer.table.with_columns(margin=margin).drop_nulls("margin").iter_rows(named=True)
    }
    rows = tuple((name, *(cells.get((name, axis), "not tested") for axis in axes)) for name in answer.systems)
    table = TextTable(("System", *map(titled, axes)), rows, frozenset(["System"]))
    figure = Figure(answer.chart, "The adjusted win rate of the leading systems on each axis. Higher is better.")
    key = "Each cell is an adjusted win rate, with the margin of its 95% interval in percentage points."
    return Section("Axes", answer, (figure,), table, key=key)


def shortlist_section(answer: Shortlist) -> Section:
    figures, columns = [], {}
    if answer.knows("price_per_million"):
        figures.append(Figure(answer.chart, answer.guide("price")))
        columns["Price"] = _price
    if answer.knows("chars_per_second"):
        figures.append(Figure(answer.speed_chart, answer.guide("speed")))
        columns["Chars a second"] = _speed
    if answer.knows("provider"):
        columns["Provider"] = lambda row: row["provider"] or ""
    shown = _of_parts([Part(offering.labels, offering.detailed) for offering in answer.parts])
    shown = shown.filter(pl.col("ruled_out").is_null())
    return Section("Shortlist", answer, tuple(figures), _board_table(shown, columns) if shown.height else None)


def mos_section(answer: Mos) -> Section:
    counts = {"Ratings": lambda row: f"{row['ratings']:,}", "Raters": lambda row: f"{row['raters']:,}"}
    return _scores_section("Mean opinion scores", answer, "mos", counts)


def pronunciation_section(answer: Pronunciation) -> Section:
    return _scores_section("Pronunciation", answer, "score", {"Coverage": lambda row: f"{row['coverage']:.0%}"})


def prices_section(answer: Prices) -> Section:
    columns = {"System": _system, "Price": _price, "Working": lambda row: row["working"]}
    return Section("Prices", answer, table=_table(_of_parts(answer.parts), columns))


def speed_section(answer: Throughput) -> Section:
    columns = {"System": _system, "Chars a second": _speed, "Timings": lambda row: f"{row['timings']:,}"}
    columns["Last timed"] = lambda row: day_text(row["last_measured"])
    return Section("Throughput", answer, table=_table(_of_parts(answer.parts), columns))


def _scores_section(
    title: str, answer: Mos | Pronunciation, score: str, further: Mapping[str, Callable[[Row], str]]
) -> Section:
    """A chart for each of the first few scales or axes, and one table of them all."""
    figures, tables = [], []
    for board in answer.parts:
        top = answer.only(replace(board, table=board.table.head(MOST_CHARTED)))
        named = "".join(f"{titled(field)}: {value}. " for field, value in board.labels.items())
        figures.append(Figure(top.chart, named + _OVERLAP + _cut_short(board.table)))
        tables.append(
            Part(board.labels, board.table.with_columns(format=pl.lit(board.format if score == "mos" else ".1%")))
        )
    columns: dict[str, Callable[[Row], str]] = {
        "Rank": lambda row: row["ranks"] or row["status"],
        "System": _system,
        "Score": lambda row: "" if row[score] is None else format(row[score], row["format"]),
        "95% interval": lambda row: interval_text(row["low"], row["high"], row["format"]),
        **further,
    }
    table = _table(_of_parts(tables).with_columns(ranks=RANKS), columns)
    return Section(title, answer, tuple(figures[:_MOST_FIGURES]), table)


def _cut_short(table: pl.DataFrame) -> str:
    return f" The chart shows the first {MOST_CHARTED} systems." if table.height > MOST_CHARTED else ""


def _board_table(detailed: pl.DataFrame, further: Mapping[str, Callable[[Row], str]]) -> TextTable:
    columns: dict[str, Callable[[Row], str]] = {
        "Rank": lambda row: row["ranks"],
        "System": _system,
        "Rating": lambda row: f"{row['rating']:.0f}",
        "95% interval": lambda row: interval_text(row["low"], row["high"]),
    }
    if (detailed["group"] > 1).any():
        columns = {"Group": lambda row: str(row["group"]), **columns}
    return _table(detailed, {**columns, **further})


def _of_parts(parts: Sequence[Part]) -> pl.DataFrame:
    """One table, in which `board` names each row's part if there are several."""
    named = (part.table.with_columns(board=pl.lit(part.name)) if parts[1:] else part.table for part in parts)
    return pl.concat(named, how="diagonal_relaxed")


def _table(frame: pl.DataFrame, columns: Mapping[str, Callable[[Row], str]]) -> TextTable:
    if "board" in frame.columns:
        columns = {"Board": lambda row: row["board"], **columns}
    rows = tuple(tuple(cell(row) for cell in columns.values()) for row in frame.iter_rows(named=True))
    return TextTable(tuple(columns), rows, frozenset(["System", "Provider", "Working", "Board"]))


def _mark(row: Row) -> str:
    return "*" if row.get("status") == "provisional" else ""


def _system(row: Row) -> str:
    return f"{row['system']}{_mark(row)}"


def _price(row: Row) -> str:
    return "no price" if row["price_per_million"] is None else dollars(row["price_per_million"])


def _speed(row: Row) -> str:
    return "not timed" if row["chars_per_second"] is None else per_second(row["chars_per_second"])
