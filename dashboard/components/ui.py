"""The parts that pages are built from.

Streamlit reads most text as Markdown, which would turn a system's name into a link or fetch an image. Any
text that may hold users' words goes through here, or into a data frame, a select box or a chart.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from html import escape
from inspect import getmembers, isfunction, signature
from typing import Any, TypeVar

import polars as pl
import streamlit as st

from voicerank import charts
from voicerank.dashboard.components import context
from voicerank.dashboard.navigation import script_of
from voicerank.errors import NoData, VoicerankError, explained
from voicerank.questions.answer import Answer
from voicerank.study import Study
from voicerank.warehouse.exports import FORMATS
from voicerank.wording import interval_text, titled, with_options

Option = TypeVar("Option")
_ROW_PIXELS = 35
_KEYWORDS = {name for _, method in getmembers(Study, isfunction) for name in signature(method).parameters}


def headline(text: str) -> None:
    st.html(f'<p role="status" style="font-size:1.3rem;font-weight:600;line-height:1.35;margin:0">{escape(text)}</p>')


def subheading(text: str) -> None:
    st.html(f'<h3 dir="auto" style="font-size:1.15rem;font-weight:600;margin:.5rem 0 0">{escape(text)}</h3>')


def strong(text: str) -> None:
    st.html(f'<p style="font-weight:600;margin:0;overflow-wrap:anywhere">{escape(text)}</p>')


def label(text: str) -> None:
    st.html(f'<p style="font-size:.875rem;margin:0;overflow-wrap:anywhere">{escape(text)}</p>')


def caption(*texts: str) -> None:
    lines = "<br>".join(escape(_with_controls(text)) for text in texts if text)
    if lines:
        st.html(f'<p style="font-size:.9rem;opacity:.72;margin:0">{lines}</p>')


def notice(text: str, problem: bool = False) -> None:
    """Why there is nothing to show, or what went wrong."""
    tint = "213,94,0" if problem else "0,114,178"
    style = f"background:rgba({tint},.12);border-left:3px solid rgb({tint});border-radius:6px;padding:.8rem 1rem"
    role = "alert" if problem else "note"
    said = escape(_with_controls(text))
    st.html(f'<div role="{role}" style="{style};white-space:pre-wrap;overflow-wrap:anywhere">{said}</div>')


@contextmanager
def problems_shown() -> Iterator[None]:
    """Show a user's mistake, or a lack of data, in place, and let the rest of the page go on."""
    try:
        yield
    except VoicerankError as error:
        notice(str(error), problem=not isinstance(error, NoData))
    except OSError as error:
        notice(explained(error), problem=True)


def definitions(terms: Iterable[tuple[str, str]]) -> None:
    entries = "".join(
        f'<dt><b>{escape(term)}</b></dt><dd style="opacity:.72;margin:0 0 .5rem">{escape(meaning)}</dd>'
        for term, meaning in terms
    )
    st.html(f'<dl style="font-size:.87rem;margin:0;padding:0;overflow-wrap:anywhere">{entries}</dl>')


def lead(answer: Answer) -> None:
    """The answer in a sentence, over the filters and the amount of data."""
    with st.container(gap="xsmall"):
        if answer.headline:
            headline(answer.headline)
        caption(answer.caption)


def chart(drawn: Any, description: str) -> None:
    """An Altair chart, with a description for screen readers."""

    # Streamlit fits a single plot to its column, but lets stacked ones overflow it.
    for title, plot in charts.style.taken_apart(drawn):
        if title:
            subheading(title)
        st.altair_chart(plot, width="stretch", alt=description)


@dataclass(frozen=True)
class Percent:
    """A column of shares from 0 to 1, which `table` shows in percent."""

    title: str
    help: str | None = None
    decimals: int = 0


def table(frame: pl.DataFrame, columns: Mapping[str, Any] | None = None, tallest: int = 740, **options: Any) -> Any:
    """`columns` lists those to show, each with a title, a `Percent` or a `st.column_config`; by default all."""
    shown = dict(columns or {name: titled(name) for name in frame.columns})
    # Any answer may come in parts, when its listening tests disagree.
    if "test" in frame.columns and "test" not in shown and frame["test"].n_unique() > 1:
        shown = {"test": "Test"} | shown
    shares = {name: column for name, column in shown.items() if isinstance(column, Percent)}
    shown |= {name: number(share.title, f"%.{share.decimals}f%%", share.help) for name, share in shares.items()}
    plain = [name for name, title in shown.items() if isinstance(title, str) and frame[name].dtype.is_numeric()]
    shown |= {name: number(shown[name], None) for name in plain}
    data = frame.select(*shown).with_columns(pl.col(name) * 100 for name in shares)
    height: Any = "content" if _ROW_PIXELS * (frame.height + 1) <= tallest else min(tallest, 560)
    return st.dataframe(data, column_config=shown, hide_index=True, height=height, placeholder="", **options)


def with_interval(frame: pl.DataFrame, format: str = "z.0f") -> pl.DataFrame:
    """With `low` and `high` as one column of text, `interval`."""
    texts = [interval_text(low, high, format) for low, high in frame.select("low", "high").iter_rows()]
    return frame.with_columns(interval=pl.Series(texts, dtype=pl.String))


def number(title: str, format: str | None = "%.0f", help: str | None = None) -> Any:
    """Aligned left like its header: at the right of a wide column it would seem to belong to the next one."""
    return st.column_config.NumberColumn(title, format=format, help=help, alignment="left")


def moment(title: str) -> Any:
    return st.column_config.DatetimeColumn(title, format="D MMM YYYY, HH:mm")


def choice(label: str, options: Sequence[Option], key: str, **more: Any) -> Option:
    """A select box that the URL restores. Its options may be users' text."""
    chosen: Option = st.selectbox(label, options, key=key, bind="query-params", **{"width": 240, **more})
    return chosen


def tabs(views: Mapping[str, Callable[[], None] | None], key: str = "view") -> None:
    """A tab for each view that is not None. Only the open one computes, and the URL restores it."""
    if len(shown := {label: view for label, view in views.items() if view}) < 2:
        for view in shown.values():
            with problems_shown():
                view()
        return
    drawn = st.tabs(list(shown), key=key, on_change="rerun", bind="query-params")
    for tab, view in zip(drawn, shown.values(), strict=True):
        if tab.open:
            with tab, problems_shown():
                view()


def downloads(answer: Callable[[], Answer], name: str, formats: Sequence[str] = ("csv", "json")) -> None:
    """A button for each format. `answer` is called only on a click."""
    label = "-simulated" if context.current()[0].simulated else ""
    for format in formats:
        st.download_button(
            "Parquet" if format == "parquet" else format.upper(),
            partial(lambda format: answer().export(format), format),
            f"{name}{label}.{format}",
            FORMATS[format],
            key=f"download_{name}_{format}",
            icon=":material/download:",
            on_click="ignore",
        )


def footer(answer: Answer, name: str, notes: Iterable[str] | None = None) -> None:
    """The notes on an answer, its downloads, and the way to its SQL."""
    caption(*(answer.notes if notes is None else notes))
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads(lambda: answer, name)
        if answer.sql and not context.current()[0].is_public:
            st.page_link(
                script_of("sql"),
                label="Open the SQL behind this",
                icon=":material/terminal:",
                query_params={"q": answer.sql},
            )


def _with_controls(text: str) -> str:
    """Name each keyword of a question in a message as its control is named."""

    def spelled(keyword: str, value: str | None) -> str | None:
        return f"“{titled(keyword)}{f': {value}' if value else ''}”" if keyword in _KEYWORDS else None

    return with_options(text, spelled)
