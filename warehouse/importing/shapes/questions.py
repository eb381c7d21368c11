"""Forms: a row for each listener and a column for each question, which a key, a pattern or its header explains."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from os import PathLike
from typing import Any

import polars as pl

from voicerank.errors import VoicerankError, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.importing.headers import field_named
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.readers.files import read_files
from voicerank.warehouse.importing.shapes import patterns, signs
from voicerank.warehouse.importing.shapes.draft import ROW, Draft, Part
from voicerank.warehouse.importing.table import BATCH_ROWS, from_any_frame
from voicerank.warehouse.kinds.fields import LINE, holds_clips
from voicerank.warehouse.kinds.scales import axis_in
from voicerank.warehouse.refusals import Remedy

_IN_BRACKETS = re.compile(r"(.*?)\s*\[([^\[\]]+)\]", re.DOTALL)
_AFTER_A_DASH = re.compile(r"(.*\S) [-–—] (.+)", re.DOTALL)
_LONGEST_NAME = 40


def by_key(draft: Draft, key: Any, found: Mapping[str, str]) -> Draft:
    is_path = isinstance(key, str | PathLike)
    table = (
        read_files([key], Options(columns={"column": "column"}))[0][0] if is_path else from_any_frame(key, "The key")
    )
    if "column" not in table.columns or len(table.columns) < 2:
        raise VoicerankError(
            f'{table.name} needs a column called "column", with the header or place of each question, and a column '
            f"for each of the question's fields, such as system_a, system_b and sentence. It has: "
            f"{', '.join(table.columns)}."
        )
    names = {column: field_named(column) or column for column in table.columns if column != "column"}
    fields: dict[str, Part] = {}
    for row in pl.concat(batch for batch, _ in table.batches(BATCH_ROWS)).iter_rows(named=True):
        column = _column_called(draft, (row["column"] or "").strip(), f"{table.name}, {table.unit} {row[LINE]}")
        if column in fields:
            raise VoicerankError(f'{table.name}, {table.unit} {row[LINE]}: "{row["column"]}" is listed twice.')
        fields[column] = {name: row[held] for held, name in names.items()}
    if not fields:
        raise VoicerankError(f"{table.name} has a header but no rows.")
    made = _by_listener(draft, fields, found, "a column for each question")
    origins = {made.hints[name]: "the key" for name in names.values()}
    return made.noting(stated=frozenset(names.values()), headers=origins)


def by_pattern(draft: Draft, template: str, found: Mapping[str, str]) -> Draft:
    columns = [column for column in draft.open_columns if column not in (*found.values(), *draft.not_answers)]
    headers = pl.DataFrame({"header": [draft.question(column) for column in columns]}, {"header": pl.String})
    parts = headers.select(**patterns.taken_from(pl.col("header"), template))
    # A template that is one field fits any header, so there the cells have to show the answers.
    fitting = answer_columns(draft, found) if re.fullmatch(r"\{\w+\}", template) else columns
    rows = zip(columns, parts.iter_rows(named=True), strict=True)
    if not (fields := {column: part for column, part in rows if all(part.values()) and column in fitting}):
        raise VoicerankError(f'No column of answers in {draft.table.name} has a header that fits "{template}".')
    is_a_form = len(parts.columns) > 1
    made = _by_listener(draft, fields, found, "") if is_a_form else draft.stacked_answers(fields)
    return made.noting(f"a column for each {' and '.join(parts.columns)}", stated=frozenset(parts.columns))


def grids(draft: Draft, found: Mapping[str, str]) -> Draft | None:
    """A grid for each sentence with a row for each system: "Sentence 1 [Aurora]", or "Sentence 1 - Aurora"."""
    if "score" in found:
        return None
    cells = {column: cell for column in answer_columns(draft, found) if (cell := _grid_cell(draft, column))}
    if not (questions := _split_into_questions(cells)):
        return None
    asked = Counter(row for _, rows in questions for row in rows.values())
    if len(questions) > 1 and max(asked.values()) > 1:
        # A grid whose rows come nowhere else asks about something else.
        questions = [(text, rows) for text, rows in questions if any(asked[row] > 1 for row in rows.values())]
    names = [row for _, rows in questions for row in rows.values()]
    if 2 * sum(map(bool, map(axis_in, names))) > len(names):
        by_clip = {c: {"axis": row, "question": text} for text, rows in questions for c, row in rows.items()}
        return _by_listener(draft, by_clip, found, "a grid for each clip, with a row for each axis")
    if max(map(len, names)) > _LONGEST_NAME or found.keys() & {"system", "clip"}:
        return None
    axes = {text: axis_in(text) for text, _ in questions}
    by_axis = all(axes.values()) and len(set(axes.values())) > 1
    seen, fields = Counter[str](), dict[str, Part]()
    for text, rows in questions:
        seen[text] += 1
        sentence = (text or "question") + (f" ({seen[text]})" if seen[text] > 1 else "")
        extra = {"axis": axes[text]} if by_axis else {}
        fields |= {column: {"system": row, "sentence": sentence, **extra} for column, row in rows.items()}
    made = _by_listener(draft, fields, found, "a grid for each question, with a row for each system")
    is_one_question = len({re.sub(r"[\W\d]+", "", text) for text in axes}) == 1 or all(axes.values())
    if is_one_question and not signs.are_numbered(names):
        return made
    as_axes = Remedy(
        "each grid asks about another quality", {"kind": "ratings", "map": {"axis": made.hints["sentence"]}}
    )
    as_sentences = Remedy(
        "each row of the grids is one system throughout, and each grid a sentence", {"kind": "ratings"}
    )
    return made.noting(doubts=(as_sentences,) if is_one_question else (as_sentences, as_axes))


def column_for_each_clip(draft: Draft, found: Mapping[str, str]) -> Draft | None:
    columns = [column for column in draft.open_columns if holds_clips(pl.Series([draft.question(column)]))]
    if len(columns) < 2 or "score" in found:
        return None
    return _by_listener(draft, {c: {"clip": draft.question(c)} for c in columns}, found, "a column for each clip")


def answer_columns(draft: Draft, found: Mapping[str, str]) -> list[str]:
    """Those of scores or sides, and those that are blank so far, since a question may be put to few."""
    columns = [c for c in draft.open_columns if c not in (*found.values(), *draft.not_answers)]
    open_columns = signs.may_hold_answers(draft, found.values())
    columns = [column for column in columns if column in open_columns or _grid_cell(draft, column)]
    tests = (signs.holds_scores, signs.holds_outcomes, signs.is_blank)
    return [column for column in columns if any(draft.holds(column, test) for test in tests)]


def _by_listener(draft: Draft, fields: Mapping[str, Part], found: Mapping[str, str], shape: str) -> Draft:
    """One row is one listener's, and intervals must allow for that even where nobody is named."""
    if not ({"rater", "sentence", "clip"} & {n for n, c in found.items() if c not in fields}) and not any(
        "rater" in part for part in fields.values()
    ):
        row = pl.format("{}, {} {}", pl.lit(draft.table.name), pl.lit(draft.table.unit), LINE)
        draft = draft.with_fields({"rater": row}, ROW)
    return draft.stacked_answers(fields).noting(shape)


def _column_called(draft: Draft, name: str, where: str) -> str:
    columns = draft.table.columns
    for text_of in (draft.table.header, draft.question):
        called = [column for column in columns if labels.key(text_of(column)) == labels.key(name)]
        if len(called) > 1:
            places = ", ".join(str(columns.index(column) + 1) for column in called)
            raise VoicerankError(f'{where}: the columns {places} are all called "{name}". Give its place instead.')
        if called:
            return called[0]
    if name.isdecimal() and 0 < int(name) <= len(columns):
        return columns[int(name) - 1]
    if labels.snake_case(name) in draft.columns:
        return labels.snake_case(name)
    raise VoicerankError(f"{where}: {unknown(f'column of {draft.table.name}', name, map(draft.header, columns))}")


def _grid_cell(draft: Draft, column: str) -> tuple[str, str, str] | None:
    """The id of the question where its tool gives one, its text, and the row of the grid."""
    text = draft.question(column)
    if not (found := _IN_BRACKETS.fullmatch(text) or _AFTER_A_DASH.fullmatch(text)):
        return None
    id_ = draft.header(column).rpartition("_")[0] if draft.table.questions else ""
    return id_, " ".join(found[1].split()), found[2].strip()


def _split_into_questions(cells: Mapping[str, tuple[str, str, str]]) -> list[tuple[str, dict[str, str]]]:
    """Each grid's text with the row of each of its columns. Grids of one text end where a row comes again."""
    questions: list[tuple[str, dict[str, str]]] = []
    for (_, text), columns in groupby(cells, key=lambda column: cells[column][:2]):
        questions.append((text, {}))
        for column in columns:
            if (row := cells[column][2]) in questions[-1][1].values():
                questions.append((text, {}))
            questions[-1][1][column] = row
    return [(text, rows) for text, rows in questions if len(rows) > 1]
