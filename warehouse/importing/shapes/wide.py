"""Tables whose headers are values: a column for each system, axis or rater, or several clips in a row."""

import re
from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from voicerank.warehouse.importing.headers import field_named
from voicerank.warehouse.importing.shapes import signs
from voicerank.warehouse.importing.shapes.draft import ANSWER, Draft, Part
from voicerank.warehouse.importing.shapes.patterns import HEADERS
from voicerank.warehouse.kinds.fields import ANSWERS, HEADER, RATER_NOUNS, SENTENCE_NOUNS, holds_clips
from voicerank.warehouse.kinds.scales import axis_in
from voicerank.warehouse.labels import first_few
from voicerank.warehouse.refusals import Remedy

Found = Mapping[str, str]
"""The column of each field that the headers have shown so far."""

_NUMBERED = {
    "rater": re.compile(
        rf"((score|rating|mos)_)?({RATER_NOUNS.replace(' ', '|')}|subj|sub|[rplj])_?\d+(_score|_rating)?"
    ),
    "sentence": re.compile(rf"({SENTENCE_NOUNS.replace(' ', '|')})_?\d+"),
    "": re.compile(r"(vote|score|rating)_?\d+"),
}
_HEARD = {"system", "clip", "system_a", "audio_a"}
_RATER = re.compile(rf"(^|_)({RATER_NOUNS.replace(' ', '|')})($|_)")
_MARK = re.compile(r"\d+|(?<=_)[a-h]$")
_SCORE_WORD = re.compile(r"(?i)^(answer|score|rating|mos)s?[\W_]+|[\W_]+(score|rating|mos)\W*$")
_AROUND_AN_AXIS = re.compile(r"^((answer|q)_)+|_(score|rating|mos|label)$")
_PLAINLY_A_SYSTEM = re.compile(
    r"(system|sys|model|tts|voice|condition)_?([a-z]|\d+)|[a-z]"
    r"|ground_truth|gt|(hidden_)?reference|baseline|proposed|ours|anchor_?\d*"
)
_RECORDED_SPEECH = ("natural", "nat", "human")
_SIDE_OF_A_VOTE = re.compile(r"((system|model)_?)?[ab]|(system|model)_?[12]|left|right")
_SUMMARY = r"(?i)^\s*(mean|average|avg|median|mos|overall|total|sum|sd|std|stdev)\W*$"


def numbered_columns(draft: Draft, found: Found) -> Draft | None:
    """Scores under headers such as subject_1 and subject_2. A mean beside them is no answer."""
    if found.keys() & {"outcome", "system_a"}:
        return None
    if "rater" not in found and "score" not in found and (named := several_in_a_row(draft, found)):
        return named
    for name, header in _NUMBERED.items():
        columns = [column for column in draft.open_columns if header.fullmatch(column)]
        if len(columns) < 2 or name in found or not any(draft.holds(c, signs.holds_scores) for c in columns):
            continue
        if (name and "score" not in found) or (found.keys() & {"system", "clip"} and "rater" not in found):
            fields: dict[str, Part] = {column: {name: draft.header(column)} if name else {} for column in columns}
            return draft.stacked_answers(fields).noting(f"a column for each {name or 'score of a clip'}")
    return None


def lists_in_cells(draft: Draft, found: Found) -> Draft | None:
    """A clip's scores as one cell such as [4, 5, 3], perhaps beside a list of their raters."""
    columns = [column for column in draft.open_columns if draft.holds(column, _holds_lists)]
    if found.get("score") not in columns:
        return None
    items = {column: pl.col(column).str.extract_all(r"""[^\[\]'",\s]+""") for column in columns}
    is_as_long = draft.sample.select(
        **{c: (i.list.len() == items[found["score"]].list.len()).all() for c, i in items.items()}
    )
    lists = {column: items[column] for column in columns if is_as_long[column].item()}

    def spread(frame: pl.DataFrame) -> pl.DataFrame:
        # Should a list of raters be short further down, its scores stay, unnamed.
        places = pl.int_ranges(lists[found["score"]].list.len().clip(1))
        alike = {column: held.list.gather(places, null_on_oob=True) for column, held in lists.items()}
        return frame.with_columns(**alike).explode(list(lists))

    return draft.rewritten(spread).noting("a list of scores in each row")


def several_in_a_row(draft: Draft, found: Found) -> Draft | None:
    """Groups of columns that differ by a number, such as audio_1, score_1, audio_2, score_2."""
    marked: dict[str, dict[str, str]] = defaultdict(dict)
    for column in draft.open_columns:
        if mark := _MARK.search(column):
            stem = re.sub("_+", "_", column[: mark.start()] + column[mark.end() :]).strip("_")
            marked[stem][mark[0]] = column
    for marks in dict.fromkeys(frozenset(columns) for columns in marked.values() if len(columns) > 1):
        group = {stem: columns for stem, columns in marked.items() if columns.keys() == marks and stem}
        cells = {stem: pl.concat(draft.sample[list(columns.values())]) for stem, columns in group.items()}
        named = {stem: field_named(re.sub("^(input|data)_", "", stem)) for stem in group}
        subjects = [s for s in group if named[s] in ("system", "system_a") or holds_clips(signs.stated(cells[s]))]
        raters = [stem for stem in group if _RATER.search(stem) and len(group) > 1][:1]
        answers = [
            stem
            for stem, columns in group.items()
            if stem not in (*subjects, *raters) and not draft.not_answers.intersection(columns.values())
            if named[stem] in (None, *ANSWERS) and not signs.BOOKKEEPING.search(stem)
            if signs.holds_scores(cells[stem]) or signs.holds_outcomes(cells[stem])
        ]
        if (subjects or raters) and answers:
            parts: list[Part] = [
                {HEADER: draft.header(group[answers[0]][mark])} | {s: pl.col(c[mark]) for s, c in group.items()}
                for mark in group[answers[0]]
            ]
            made = draft.stacked(parts, [column for columns in group.values() for column in columns.values()])
            headers = {made.hints[s]: f"{draft.header(next(iter(c.values())))} and the like" for s, c in group.items()}
            # The stems are headers like any other, and no hints.
            hints = {name: column for name, column in made.hints.items() if name not in group or name in draft.hints}
            hints |= {ANSWER: made.hints[answers[0]]} if len(answers) == 1 else {}
            hints |= {"rater": made.hints[raters[0]]} if raters else {}
            return made.noting("several answers in a row", headers=headers, has_other_rows=True).hinting(hints)
    return None


def only_answer(draft: Draft, found: Found) -> Draft | None:
    """Where the tool marks the columns that listeners filled in, and just one of them holds scores or sides."""
    if not draft.not_answers or found.keys() & {"score", "outcome"} or not found.keys() & _HEARD:
        return None
    holds = signs.holds_outcomes if found.keys() & {"system_a", "audio_a"} else signs.holds_scores
    columns = [c for c in signs.may_hold_answers(draft, found.values()) if draft.holds(c, holds)]
    return draft.noting(hints={ANSWER: columns[0]}) if len(columns) == 1 else None


def column_for_each_axis(draft: Draft, found: Found) -> Draft | None:
    scored = _scored(draft, found)
    axes = [column for column in scored if axis_in(column)]
    if not axes or found.keys() & {"score", "axis"} or not found.keys() & {"rater", "sentence", "clip"}:
        return None
    if not found.keys() & {"system", "clip"} and not _are_mostly_axes(scored):
        return None
    axes = [column for column in scored if column in axes or _is_scored_like(draft, found, column, axes[0])]
    names = {column: _AROUND_AN_AXIS.sub("", column).replace("_", " ") for column in axes}
    made = draft.stacked_answers({column: {"axis": name} for column, name in names.items()})
    return made.noting(f"a column for each axis ({first_few(list(names.values()))})")


def column_for_each_system(draft: Draft, found: Found) -> Draft | None:
    if "score" in found or ("system" in found and not found.keys() & {"rater", "sentence", "clip", "text"}):
        return None
    open_columns = signs.may_hold_answers(draft, found.values())
    blank = [c for c in open_columns if draft.holds(c, signs.is_blank) and not signs.are_numbered([c])]
    scored = _scored(draft, found)
    systems = [column for column in scored if not _is_an_axis(column)]
    words = [c for c in open_columns if c not in (*blank, *scored) and not signs.are_numbered([c])]
    if len(systems) < 2 or any(map(_SIDE_OF_A_VOTE.fullmatch, words)):
        return None
    if "system" in found:
        varied = [column for column in systems if not signs.describes(draft.sample, column, found.get("rater"))]
        if len(varied) < 2 or not _share_a_scale(draft, varied):
            return None
        others = [name for name in ("rater", "sentence", "axis") if name not in found]
        tried = (Remedy(f"each column of scores is one {n}'s", {"pattern": {HEADERS: f"{{{n}}}"}}) for n in others)
        return draft.noting(doubts=tuple(tried))
    if signs.are_numbered(map(draft.header, systems)):
        return None
    plain = [column for column in systems if _PLAINLY_A_SYSTEM.fullmatch(column)]
    # Votes and ratings under unknown headers hold numbers too, but beside columns of names.
    is_doubtful = len(systems) <= 2 * len(words) or not (plain or found.keys() & {"rater", "sentence", "text"})
    is_doubtful |= len(plain) == 2 == len(systems) - 1 and all(map(_SIDE_OF_A_VOTE.fullmatch, plain))
    is_doubtful |= not plain and ("clip" in found or signs.are_crossed(systems) or not _share_a_scale(draft, systems))
    names_others = (
        c for c in (*words, "key") if c in draft.columns and 1 < draft.sample[c].n_unique() <= draft.sample.height / 2
    )
    is_doubtful |= not plain and any(not _is_attribute(draft, found, column) for column in names_others)
    # A system may get its first score below the rows that were sampled.
    names = {column: draft.header(column) for column in open_columns if column in (*systems, *blank)}
    if all(_SCORE_WORD.search(names[column]) for column in systems):
        names = {column: _SCORE_WORD.sub("", name) for column, name in names.items() if _SCORE_WORD.search(name)}
    is_summary = pl.col(draft.columns[0]).str.contains(_SUMMARY)
    made = draft.rejecting({"a row of averages": is_summary})
    made = made.stacked_answers({column: {"system": name} for column, name in names.items()})
    made = made.noting(f"a column for each system ({first_few([names[column] for column in systems])})")
    made = made.noting(may_describe=not plain and not {"rater", "sentence"} <= found.keys())
    return made.noting(doubts=(Remedy("each column of scores is a system", {"kind": "ratings"}),) * is_doubtful)


def _holds_lists(cells: pl.Series) -> bool:
    return len(given := signs.stated(cells)) > 0 and bool(given.str.contains(r"^\[[^\[{]*\]$").all())


def _scored(draft: Draft, found: Found) -> list[str]:
    return [c for c in signs.may_hold_answers(draft, found.values()) if draft.holds(c, signs.holds_scores)]


def _is_attribute(draft: Draft, found: Found, column: str) -> bool:
    return any(
        signs.describes(draft.sample, column, found.get(name)) for name in ("system", "sentence", "clip", "rater")
    )


def _is_scored_like(draft: Draft, found: Found, column: str, axis: str) -> bool:
    """Whether a column has an axis's range of scores, and is no attribute of the system, sentence or rater."""
    own, other = (signs.numbers_in(draft.sample[name]).to_numpy() for name in (column, axis))
    varies = not _is_attribute(draft, found, column)
    return varies and not signs.are_numbered([column]) and bool(2 * other.max() > own.max() > other.max() / 2)


def _are_mostly_axes(columns: list[str]) -> bool:
    return 2 * len({axis_in(column) for column in columns} - {None, *_RECORDED_SPEECH}) > len(columns)


def _is_an_axis(column: str) -> bool:
    return axis_in(column) == _AROUND_AN_AXIS.sub("", column) and column not in _RECORDED_SPEECH


def _share_a_scale(draft: Draft, columns: list[str]) -> bool:
    """Whether the columns' scores are all on a scale of a few points, or none are."""
    return len({float(signs.numbers_in(draft.sample[c]).quantile(0.75, "lower") or 0) <= 10 for c in columns}) == 1
