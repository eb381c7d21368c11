"""Printing: tables to standard output; notes and progress to standard error."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

import typer

from voicerank.wording import with_options

if TYPE_CHECKING:
    import polars as pl

    from voicerank.questions.answer import Answer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def note(text: str) -> None:
    print(_harmless(text), file=sys.stderr)


def show(context: typer.Context, answer: Answer, format: str) -> None:
    if format == "table":
        if answer.headline:
            print(_harmless(answer.headline), end="\n\n")
        if answer.table.width:
            print_table(answer.table)
        if answer.simulated:
            print("\nSimulated data.")
        sys.stdout.flush()
    else:
        sys.stdout.buffer.write(answer.export(format))
        sys.stdout.buffer.flush()
    for text in filter(None, [answer.headline if format != "table" else "", *answer.notes, answer.caption]):
        note(with_flags(context, text))


def with_flags(context: typer.Context, text: str) -> str:
    """The keywords in a message as this command's flags. A flag that may be repeated is in the singular."""
    flags = {flag for parameter in context.command.params for flag in parameter.opts}

    def spelled(keyword: str, value: str | None) -> str | None:
        flag = f"--{keyword.replace('_', '-')}"
        return next((f"{each} {value or ''}".strip() for each in (flag, flag.removesuffix("s")) if each in flags), None)

    return with_options(text, spelled)


def print_table(table: pl.DataFrame) -> None:
    """Aligned columns that are never wrapped or cut, so that a pipe gets what the screen does."""
    columns = []
    for column in table:
        cells = [column.name, *_cells(column)]
        padded = _padded(list(dict.fromkeys(cells)), right=column.dtype.is_numeric())
        columns.append(map(padded.__getitem__, cells))
    sys.stdout.writelines("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _padded(cells: list[str], right: bool) -> dict[str, str]:
    from rich.cells import cell_len

    shown = [cell if cell.isprintable() else _harmless(cell).replace("\n", " ") for cell in cells]
    widths = [len(text) if text.isascii() else cell_len(text) for text in shown]
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    return {cell: gap + text if right else text + gap for cell, text, gap in zip(cells, shown, gaps, strict=True)}


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """A callback that takes a label and the share done. In a log, it writes a line for each large step."""
    if not sys.stderr.isatty():
        shown: dict[str, float] = {}

        def log(label: str, done: float) -> None:
            if shown.get(label, 0) + 0.25 <= done < 0.9:
                shown[label] = done
                note(f"{label}: {done:.0%}")

        yield log
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True, emoji=False), transient=True) as bar:
        task = bar.add_task("Working", total=1)
        yield lambda label, done: bar.update(task, description=escape(_harmless(label)), completed=done)


def _cells(column: pl.Series) -> list[str]:
    from voicerank.warehouse.exports import as_text

    if column.dtype.is_float():
        largest = cast(float, column.filter(column.is_finite()).abs().max() or 0)
        digits = 1 if largest >= 100 else 2 if largest >= 10 else 3
        fixed, smallest = f".{digits}f", 10**-digits
        return ["" if v is None else format(v, ".2g" if 0 < abs(v) < smallest else fixed) for v in column.to_list()]
    if column.dtype.is_temporal():
        return ["" if value is None else str(value).partition(".")[0] for value in column]
    return ["" if value is None else str(value) for value in as_text(column).to_list()]


def _harmless(text: str) -> str:
    """Users' text must not carry escape sequences to the terminal."""
    return _CONTROL.sub("\ufffd", text)
