"""From a table to its layout: its tool, then the user's options, then whichever shapes lead to a kind's needs."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from voicerank.errors import VoicerankError, unknown
from voicerank.warehouse import labels
from voicerank.warehouse.importing.assigning import Assigner
from voicerank.warehouse.importing.layout import Layout, lay_out
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.shapes import folders, matrix, patterns, prices, questions, signs, tools, wide
from voicerank.warehouse.importing.shapes.draft import SHEET, SOURCE_FILE, Draft
from voicerank.warehouse.importing.table import Table
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import Form, Kind
from voicerank.warehouse.refusals import Blank, Refusal, Remedy

AS_A_FORM = Remedy("it has a column for each question, whose systems a key lists", {"key": Blank("FILE")})
_SHAPES = (
    wide.several_in_a_row,
    questions.column_for_each_clip,
    questions.grids,
    wide.only_answer,
    wide.column_for_each_axis,
    folders.systems_in_folders,
    wide.column_for_each_system,
)
"""Each is tried once, in this order, for as long as no kind of answers fits."""
_SIGNS_OF_ANSWERS = {"system_a", "system_b", "outcome", "score"}
_FEWEST_QUESTIONS = 3
_MOST_NUMBERS = 8
"""A table of raters or sentences seldom has so many columns of small numbers, whatever their headers."""


@dataclass(frozen=True)
class Attempt:
    """The columns that were found for one form."""

    kind: Kind
    form: Form
    found: dict[str, str]
    missing: list[str]


class NotRecognised(Refusal):
    """The table's columns are not enough for any kind. It comes closest in `closest`."""

    draft: Draft
    closest: Attempt
    found: dict[str, str]
    """The columns that were found for votes or ratings."""


def recognise(table: Table, options: Options) -> Layout:
    mapped = {name: labels.snake_case(column) for name, column in options.columns.items()}
    draft = _as_the_user_says(Draft.of(table, options.constants), options, mapped)
    attempts = _attempts(draft, options, mapped)
    unshaped, rival = draft, _fitting(attempts, draft, options)
    is_confirmed = options.kind is not None or "scale" in options.constants
    if rival is None or not (rival.kind.describes and (options.kind or _is_named_after(table, rival.kind))):
        for shape in (wide.lists_in_cells, wide.numbered_columns, *_SHAPES):
            fit = _fitting(attempts, draft, options)
            if (
                fit
                and not fit.kind.describes
                and (shape in _SHAPES or ("score" in mapped and shape is wide.numbered_columns))
            ):
                break
            if reshaped := shape(draft, _found(draft, attempts, options)):
                if reshaped.doubts and not (is_confirmed and reshaped.rewrites != draft.rewrites):
                    raise _not_recognised(draft, attempts, options, reshaped.doubts, rival)
                draft = _with_patterns(reshaped, options)
                attempts = _attempts(draft, options, mapped)
    split = [column for column, _ in draft.templates]
    for column in (*mapped.values(), *(c for c in map(labels.snake_case, options.patterns) if c not in split)):
        if column and column not in (*draft.columns, patterns.HEADERS) and table.sample.height:
            raise unknown(f"column of {table.name}", column, draft.columns)
    fit = _fitting(attempts, draft, options)
    if rival and rival.kind.describes and not is_confirmed and not _is_named_after(table, rival.kind):
        _refuse_if_either(unshaped, rival, draft, fit)
    if fit is None:
        raise _not_recognised(draft, attempts, options)
    return lay_out(draft, fit.kind, fit.form, fit.found, options)


def _as_the_user_says(draft: Draft, options: Options, mapped: Mapping[str, str]) -> Draft:
    for column in {SOURCE_FILE, SHEET} & {*mapped.values(), *map(labels.snake_case, options.patterns)}:
        draft = draft.with_origin(column)
    if options.matrix:
        return matrix.as_tallies(draft, options.matrix)
    absent = {name: "" for name, column in mapped.items() if not column}
    draft = tools.as_its_tool_wrote_it(draft.noting(hints=absent), options.kind)
    draft = _with_patterns(prices.with_price(draft, mapped.get("price")), options)
    headers = options.patterns.get(patterns.HEADERS) if patterns.HEADERS not in draft.columns else None
    if options.key is None and not headers:
        return draft
    # In a form, a question may well be headed like the answer of a longer table.
    found = _found(draft, _attempts(draft, options, mapped), options)
    found = {name: column for name, column in found.items() if name not in ("outcome", "score", "grade")}
    draft = questions.by_pattern(draft, headers, found) if headers else questions.by_key(draft, options.key, found)
    return _with_patterns(draft, options)


def _with_patterns(draft: Draft, options: Options) -> Draft:
    """A pattern may be for a column that a shape makes."""
    for written, template in options.patterns.items():
        column = labels.snake_case(written)
        if column in draft.columns and column not in dict(draft.templates):
            draft = patterns.split(draft, column, template)
    return draft


def _attempts(draft: Draft, options: Options, mapped: Mapping[str, str]) -> list[Attempt]:
    assigner, name = Assigner(draft, mapped), options.kind or draft.kind
    attempts = []
    for kind in [KINDS[name]] if name else KINDS.values():
        for form in kind.forms:
            found = assigner.assign(kind, form)
            missing = [need for need in form.needs if need not in found and need not in options.constants]
            attempts.append(Attempt(kind, form, found, missing))
    return attempts


def _found(draft: Draft, attempts: list[Attempt], options: Options) -> dict[str, str]:
    """What a shape goes by: the fields of plain votes and ratings. One that the user set has no column."""
    found: dict[str, str] = {}
    for attempt in attempts:
        if attempt.kind.name in ("votes", "ratings") and attempt.form is attempt.kind.forms[0]:
            found |= attempt.found
    if "system_a" in found and "outcome" not in found and draft.holds(found["system_a"], signs.holds_scores):
        # In a sheet of scores, System A is the name of a system.
        found = {name: column for name, column in found.items() if name not in ("system_a", "system_b")}
    if not found.keys() & {"system_a", "audio_a"}:
        found = {name: c for name, c in found.items() if name not in ("count", "outcome", "grade")}
        found = {n: c for n, c in found.items() if n not in KINDS["votes"].by_name or n in KINDS["ratings"].by_name}
    return dict.fromkeys(options.constants, "") | found


def _fitting(attempts: list[Attempt], draft: Draft, options: Options) -> Attempt | None:
    """The first attempt that has its needs, of those that use most of what the user named."""
    # A form's helpers claim plain headers such as "system", which are no sign of answers.
    has_answers = any(_SIGNS_OF_ANSWERS & a.found.keys() for a in attempts if not a.form.helpers) or bool(draft.said)
    named = {*options.columns, *options.constants, *draft.stated, *draft.constants}
    fitting = [
        attempt
        for attempt in attempts
        if not attempt.missing and (options.kind or "listener" not in attempt.found)
        if options.kind or not attempt.kind.describes or (not has_answers and _names_each_once(attempt, draft))
    ]
    graded = [attempt for attempt in fitting if attempt.form.answer == "grade" and named & {"grade", "positive"}]
    return next(iter(graded or fitting), None)


def _names_each_once(attempt: Attempt, draft: Draft) -> bool:
    """Votes under unknown headers also have a rater column; a table of raters names each rater once."""
    found, described = attempt.found, attempt.form.needs[0]
    if described not in found:
        return False
    keys = draft.sample.select(found[name] for name in (described, "test", "language") if name in found)
    return "price" in found or not keys.filter(pl.first().str.strip_chars() != "").is_duplicated().any()


def _is_named_after(table: Table, kind: Kind) -> bool:
    return kind.name == labels.key(table.sheet or table.name.partition(".")[0])


def _refuse_if_either(unshaped: Draft, rival: Attempt, draft: Draft, fit: Attempt | None) -> None:
    """Between a table of attributes and one of answers, nothing is guessed."""
    kind, name = rival.kind.name, unshaped.table.name
    others = _form_or_attributes(unshaped, rival)
    if fit and not fit.kind.describes:
        if draft.may_describe:
            as_answers = Remedy("each column of scores is a system", {"kind": fit.kind.name})
            raise Refusal(f"{name} may hold {fit.kind.name}, or describe {kind}.", as_answers, *others)
    elif fit and kind != "systems" and AS_A_FORM in others:
        raise Refusal(f"{name} may hold the answers to a form, or describe {kind}.", *others)


def _form_or_attributes(draft: Draft, rival: Attempt) -> tuple[Remedy, ...]:
    """A table with many answers in each row is likelier to be a form."""
    as_attributes = Remedy(f"its columns describe the {rival.kind.name}", {"kind": rival.kind.name})
    filled = [c for c in questions.answer_columns(draft, rival.found) if not draft.holds(c, signs.is_blank)]
    scored = [column for column in draft.open_columns if draft.holds(column, signs.holds_scores)]
    is_a_form = len(filled) >= _FEWEST_QUESTIONS or len(scored) >= _MOST_NUMBERS
    return (AS_A_FORM, as_attributes) if is_a_form else (as_attributes,)


def _not_recognised(
    draft: Draft,
    attempts: list[Attempt],
    options: Options,
    doubts: tuple[Remedy, ...] = (),
    rival: Attempt | None = None,
) -> VoicerankError:
    if draft.table.sample.is_empty():
        return VoicerankError(f"{draft.table.name} has a header but no rows.")

    def closeness(attempt: Attempt) -> tuple[int, bool, int]:
        """Any kind may have a time, a rater or a text, so those are no sign of one. With no sign, it is votes."""
        common = {attempt.kind.time, "rater", "sentence", "text", "clip"}
        signs = set(attempt.form.needs) - set(attempt.missing) - common
        is_unlikely = attempt.kind.name == "measures" and "measure" not in signs
        return len(signs) - is_unlikely, not attempt.form.helpers, -len(attempt.missing) if signs else 0

    closest = max((a for a in attempts if options.kind or not a.kind.describes), key=closeness)
    if rival and rival.kind.describes:
        doubts += _form_or_attributes(draft, rival)
    error = NotRecognised(
        f"{draft.table.name} has no column for {' and '.join(closest.missing)}, which a table of {closest.kind.name} "
        f"needs. Its columns are: {', '.join(draft.open_columns[:40])}.",
        *doubts,
    )
    error.draft, error.closest, error.found = draft, closest, _found(draft, attempts, options)
    return error
