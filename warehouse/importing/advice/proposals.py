"""Readings of a table that its headers do not explain, from what its cells hold. None is shown before it is tried."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np
import polars as pl

from voicerank.analytics.grouping import grouping_evidence
from voicerank.warehouse.importing.advice.bad_rows import graded
from voicerank.warehouse.importing.advice.templates import templates_for
from voicerank.warehouse.importing.shapes import matrix, patterns, questions, signs
from voicerank.warehouse.importing.shapes.draft import SHEET, SOURCE_FILE, Draft
from voicerank.warehouse.importing.table import BATCH_ROWS
from voicerank.warehouse.kinds.fields import holds_clips
from voicerank.warehouse.kinds.scales import axis_in, holds_axes
from voicerank.warehouse.refusals import Remedy

_MOST_ROWS, _MOST_COLUMNS, _MOST_SYSTEMS = 20_000, 60, 300
_SCORE_WORDS = re.compile(r"score|rat(e|ing)|mos|vote|answer|resp|value|grade|result|opinion|judg|eval|note|stars|qoe")
_CHOICE_WORDS = re.compile(r"choice|chos|pref|win|select|pick|vote|answer|resp|better|best|result")
_SYSTEM_WORDS = re.compile(r"sys|model|cond|method|algo|tts|synth|vocoder|codec|engine|variant|version|type|approach")
_RATER_WORDS = re.compile(r"name|user|person|code|id$|ident|login|nick")
_FLAG = r"(?i)^(true|false|yes|no|pass|fail|[mf]|(fe)?male|train|test|dev|valid\w*)$"
_TIME = r"^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|^\d\d?:\d\d|^1\d{9,12}"


def proposals(draft: Draft, found: Mapping[str, str], tables: int) -> Iterator[Remedy]:
    """The likeliest first. `found` holds the fields that are not in doubt, and `tables` counts those of the import."""
    if _lacks_a_header(draft):
        yield Remedy("its first row is data", {"no_header": True})
        return
    if not found.keys() & {"score", "outcome"} and not draft.rewrites and matrix.systems_of(draft):
        yield Remedy("each cell counts the wins of its row over its column", {"matrix": "row-wins"})
        yield Remedy("each cell counts the wins of its column over its row", {"matrix": "column-wins"})
        return
    table = _Cells(draft, found)
    yield from table.as_form()
    if table.is_a_form:
        return
    yield from table.as_votes()
    if "system_a" not in found:
        yield from table.as_ratings(tables > 1)


def _lacks_a_header(draft: Draft) -> bool:
    """Whether the headers are like the cells under them: numbers over numbers, and names that come again."""
    if draft.table.unit not in ("line", "row") or draft.rewrites or not draft.table.path or not draft.sample.height:
        return False
    alike = 0
    for column in draft.columns:
        header, cells = pl.Series([draft.table.headers.get(column, "")]), signs.stated(draft.sample[column])
        is_number, holds_numbers = len(signs.numbers_in(header)) > 0, 2 * len(signs.numbers_in(cells)) > len(cells)
        if holds_numbers and not is_number and header.item().strip():
            return False
        alike += is_number or header.item().strip() in cells or (holds_clips(header) and holds_clips(cells))
    return alike > 1


@dataclass(frozen=True, eq=False)
class _Cells:
    draft: Draft
    found: Mapping[str, str]

    @cached_property
    def rows(self) -> pl.DataFrame:
        """From all over the table, since it may be sorted by system."""
        rows = self.draft.rewrite(next(self.draft.table.batches(BATCH_ROWS))[0]).select(self.draft.open_columns)
        rows = rows.gather_every(1 + rows.height // _MOST_ROWS)
        return rows.with_columns(pl.all().str.strip_chars().replace("", None))

    @cached_property
    def free(self) -> list[str]:
        columns = [column for column in self.rows.columns if column not in self.found.values()]
        varied = (column for column in columns if self.rows[column].drop_nulls().n_unique() > 1)
        return list(islice((c for c in varied if not self.rows[c].str.contains(_TIME).all()), _MOST_COLUMNS))

    @cached_property
    def is_a_form(self) -> bool:
        """Whether most columns hold answers, so that no one of them is the answer."""
        answered = len(questions.answer_columns(self.draft, self.found))
        return not self.found.keys() & {"score", "outcome", "system", "system_a"} and answered > max(
            6, self.rows.width / 2
        )

    def as_form(self) -> Iterator[Remedy]:
        """Headers such as aurora_s1 may hold both the system and the sentence."""
        columns = questions.answer_columns(self.draft, self.found)
        if len(columns) < 4 or self.found.keys() & {"score", "outcome", "system", "clip"}:
            return
        scores = [signs.as_numbers(self.rows[column]) for column in columns]
        headers = pl.concat(pl.repeat(self.draft.question(c), self.rows.height, eager=True) for c in columns)
        for _, template in sorted(_patterns(headers, pl.concat(scores)), reverse=True)[:2]:
            yield Remedy(f"its headers are {template}", {"pattern": {patterns.HEADERS: template}})

    def as_votes(self) -> Iterator[Remedy]:
        for said, sides, options in islice(self._sides(), 2):
            if self.found.keys() & {"outcome", "grade"}:
                yield Remedy(said, options)
            for column in self._answers(sides)[: 0 if self.found.keys() & {"outcome", "grade"} else 2]:
                mapped = options.get("map", {}) | self._clusters([*sides, column], sides[0])
                answer = " and ".join(filter(None, [said, f'"{self.draft.header(column)}" is the answer']))
                grades = list(graded(column, signs.stated(self.rows[column])))
                for grade in grades:
                    more = dict(grade.options) | {"map": mapped | grade.options["map"]}
                    yield Remedy(f"{answer}; {grade.when}", options | more)
                if not grades:
                    yield Remedy(answer, options | {"map": mapped | {"outcome": column}})

    def as_ratings(self, is_one_of_several: bool) -> Iterator[Remedy]:
        for score in self._scores()[:2]:
            mapped = {} if score == self.found.get("score") else {"score": score}
            answer = f'"{self.draft.header(score)}" is the score' if mapped else ""
            readings = [] if "system" in self.found else sorted(self._systems(score), key=lambda found: -found[0])
            ways = [(said, options, column) for _, said, options, column in readings[:3]]
            has_one_rater = self.found.get("rater") and self.rows[self.found["rater"]].n_unique() == 1
            if is_one_of_several and "system" not in self.found and not has_one_rater:
                origin = SHEET if self.draft.table.sheet else SOURCE_FILE
                way = (f"each {origin.rpartition('_')[2]} is of one system", {"map": {"system": origin}}, score)
                ways.insert(int(bool(readings) and readings[0][0] > 10), way)
            for said, options, column in [("", {}, self.found["system"])] if "system" in self.found else ways:
                clusters = self._clusters([score, column], column, "pattern" in options)
                options = options | {"kind": "ratings", "map": options.get("map", {}) | mapped | clusters}
                yield Remedy(" and ".join(filter(None, [said, answer])), options)

    def _scores(self) -> list[str]:
        if self.found.get("score"):
            return [self.found["score"]]

        def likelihood(column: str) -> tuple[bool, bool, bool]:
            numbers = signs.numbers_in(signs.stated(self.rows[column]))
            is_named = bool(_SCORE_WORDS.search(column) or axis_in(column))
            return is_named, bool(numbers.is_in([1.0, 2.0, 3.0, 4.0, 5.0]).all()), (numbers % 1 == 0).all()

        # In German and French, a note is a score.
        columns = [c for c in (*signs.may_hold_answers(self.draft, self.found.values()), "note") if c in self.free]
        scores = [c for c in columns if signs.holds_scores(self.rows[c]) and not self._describes_raters(c)]
        # In a sheet with a column for each system, none of them is the score.
        is_wide = len(scores) > 1 and not any(_SCORE_WORDS.search(c) or c.startswith("column_") for c in scores)
        is_wide &= len(scores) > 2 or ("system" in self.found and len(set(map(likelihood, scores))) == 1)
        return [] if is_wide else sorted(scores, key=likelihood)[::-1]

    def _systems(self, score: str) -> Iterator[tuple[float, str, dict[str, Any], str]]:
        """Columns and parts of names, each with how well it accounts for the scores."""
        scores = signs.as_numbers(self.rows[score])
        heard = [self.found[name] for name in ("clip", "sentence") if self.found.get(name)]
        for column in dict.fromkeys([*heard, *(c for c in self.free if c != score)]):
            cells, header = self.rows[column], self.draft.header(column)
            is_a_list = cells.str.contains(", ", literal=True).all()
            if signs.ABOUT_THE_RATER.search(column) or is_a_list or self._describes_raters(column):
                continue
            is_named, is_text = (
                bool(_SYSTEM_WORDS.search(column)) or column == "key",
                cells.str.contains(r"\p{L}").any(),
            )
            is_open = is_named or (is_text and not signs.BOOKKEEPING.search(column))
            if is_open and column not in heard and _could_be_systems(cells) and not holds_clips(cells.drop_nulls()):
                # A column of its own is plainer than a part of a name that groups the rows as well.
                evidence = (_evidence(cells, scores) + 3) * (1.5 if is_named else 1.1) + 3 * is_named
                yield evidence, f'"{header}" is the system', {"map": {"system": column}}, column
            if is_text and cells.n_unique() > 2 and (is_open or column in heard or column.endswith("_id")):
                name = header if column in self.draft.table.columns and header.isprintable() else column
                for evidence, template in _patterns(cells, scores):
                    yield evidence, f'"{header}" is {template}', {"pattern": {name: template}}, column

    def _describes_raters(self, column: str) -> bool:
        return signs.describes(self.rows, column, self.found.get("rater"))

    def _sides(self) -> Iterator[tuple[str, Sequence[str], dict[str, Any]]]:
        """Pairs of columns that hold the same names or clips."""
        if {"system_a", "system_b"} <= self.found.keys():
            yield "", [self.found["system_a"], self.found["system_b"]], {}
            return
        known = [self.found[name] for name in ("audio_a", "audio_b", "clip") if self.found.get(name)]
        texts = [
            c for c in self.rows.columns if c in (*known, *self.free) and self.rows[c].str.contains(r"\p{L}").any()
        ]
        for one, other in combinations(texts, 2):
            a, b = self.rows[one], self.rows[other]
            names = [set(cells.drop_nulls()) for cells in (a, b)]
            if 10 * (a == b).sum() > len(a) or (signs.holds_outcomes(a) and not names[0] <= {"A", "B"}):
                continue
            said = f'"{self.draft.header(one)}" and "{self.draft.header(other)}"'
            if (holds_clips(a.drop_nulls()) and holds_clips(b.drop_nulls())) or _are_compound(a, b):
                for template in _shared_patterns(a, b)[:2]:
                    sides = {one: template, other: template.replace("{sentence}", "*")}
                    sides = {
                        c: t.replace("{system}", f"{{system_{s}}}")
                        for (c, t), s in zip(sides.items(), "ab", strict=True)
                    }
                    yield f"{said} are {template}", [one, other], {"pattern": sides}
            elif 4 * len(names[0] & names[1]) >= len(names[0] | names[1]) and all(map(_could_be_systems, (a, b))):
                yield f"{said} are the systems", [one, other], {"map": {"system_a": one, "system_b": other}}

    def _answers(self, sides: Sequence[str]) -> list[str]:
        def likelihood(column: str) -> tuple[bool, bool]:
            cells = self.rows[column]
            names_a_side = 2 * ((cells == self.rows[sides[0]]) | (cells == self.rows[sides[1]])).sum() > cells.count()
            return names_a_side or signs.holds_outcomes(cells), bool(
                _CHOICE_WORDS.search(column) or _SCORE_WORDS.search(column)
            )

        open_columns = [*signs.may_hold_answers(self.draft, [*self.found.values(), *sides]), self.found.get("score")]
        columns = [c for c in self.rows.columns if c in open_columns and self.rows[c].count()]
        columns = [c for c in columns if likelihood(c)[0] or self.rows[c].drop_nulls().n_unique() <= 7]
        columns = [c for c in columns if any(likelihood(c)) or signs.holds_scores(self.rows[c]) or c in self.free]
        return sorted(columns, key=likelihood)[::-1]

    def _clusters(self, used: Sequence[str], system: str, has_sentence: bool = False) -> dict[str, str]:
        """The rater and the clip, where no header shows them. Without them the intervals would be too narrow."""
        rows, mapped = self.rows, dict[str, str]()
        clip = self.found.get("clip") or self.found.get("sentence") or (system if has_sentence else None)
        raters = []
        for column in (c for c in self.free if c not in used and not signs.ABOUT_THE_RATER.search(c)):
            size, is_named = rows[column].n_unique(), bool(_RATER_WORDS.search(column))
            repeated = [c for c in (system, clip) if c and rows[c].n_unique() < rows.height]
            crosses = all(rows.select(column, c).n_unique() > max(size, rows[c].n_unique()) for c in repeated)
            is_label = is_named or column.startswith("column_") or rows[column].str.contains(r"\p{L}").any()
            if crosses and is_label and 2 * size <= rows.height and (is_named or not signs.BOOKKEEPING.search(column)):
                # A listener's rows usually stand together, and hold each clip once.
                is_together = 2 * rows[column].rle().len() <= 3 * size
                is_once = clip is not None and 10 * rows.select(column, *{clip, system}).n_unique() > 9 * rows.height
                if is_named + is_together + is_once + column.startswith("column_") > 1 or (is_once and size > 2):
                    raters.append((is_named + is_together + is_once, size, column))
        if raters and "rater" not in self.found:
            mapped["rater"] = max(raters)[2]
        return mapped


def _could_be_systems(cells: pl.Series) -> bool:
    names = cells.drop_nulls().unique()
    is_full = 2 * cells.count() > len(cells) and int(names.str.len_chars().max() or 0) <= 80  # type: ignore[arg-type]
    is_a_flag = 2 * names.str.contains(_FLAG).sum() > len(names)
    is_few = 1 < len(names) <= min(_MOST_SYSTEMS, max(2, len(cells) // 2))
    is_spread = is_few and 10 * cells.drop_nulls().unique_counts().to_numpy().max() <= 9 * cells.count()
    return is_full and is_spread and not is_a_flag and not holds_axes(names)


def _evidence(groups: pl.Series, scores: pl.Series) -> float:
    known = groups.is_not_null() & scores.is_not_null()
    codes = groups.filter(known).rank("dense").to_numpy().astype(np.intp) - 1
    return grouping_evidence(codes, scores.filter(known).to_numpy())


def _split(cells: pl.Series) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each template that fits every cell and finds what could be systems, with the fields that it gives."""
    names, filled = signs.stated(cells).unique(maintain_order=True), len(signs.stated(cells))
    for template in dict.fromkeys(templates_for(names.to_list())) if len(names) > 1 else ():
        parts = cells.to_frame().select(**patterns.taken_from(pl.first(), template))
        if parts.width == 2 and parts["system"].count() >= filled and _could_be_systems(parts["system"]):
            is_axis = holds_axes(parts["sentence"].drop_nulls())
            yield (template.replace("{sentence}", "{axis}") if is_axis else template), parts


def _patterns(cells: pl.Series, scores: pl.Series) -> Iterator[tuple[float, str]]:
    """Where a split has every system speak every sentence, those that do not are wrong."""
    splits = [(template, parts.drop_nulls(), parts["system"]) for template, parts in _split(cells)]
    splits = [split for split in splits if not _are_sentences(split[1]["system"].unique())] or splits
    whole = [s for s in splits if 10 * s[1].n_unique() >= 9 * s[1]["system"].n_unique() * s[1]["sentence"].n_unique()]
    for template, parts, systems in whole or splits:
        evidence = _evidence(systems, scores) + 2
        yield min(evidence, 0) if _are_sentences(parts["system"].unique()) else evidence, template


def _are_sentences(names: pl.Series) -> bool:
    return signs.are_numbered(names) or bool(names.str.contains(r"(?i)^(([su]|lj|p)?\d|[mfw]\d\d\d)[\d_-]*$").all())


def _are_compound(a: pl.Series, b: pl.Series) -> bool:
    """Whether two columns of many names agree in a part, row by row, as aurora_s1 and birch_s1 do."""
    ends = [[cells.str.extract(end) for cells in (a, b)] for end in (r"[_/-]([^_/-]*\d)$", r"^([^_/-]*\d)[_/-]")]
    return any(one.n_unique() > 2 and (one == other).sum() == len(one) for one, other in ends)


def _shared_patterns(a: pl.Series, b: pl.Series) -> list[str]:
    """In a pair, the sentence is the same on both sides and the system is not."""
    fitting = []
    for template, parts in _split(pl.concat([a, b])):
        one, other = parts.head(len(a)), parts.tail(len(b))
        same = (one["sentence"] == other["sentence"]).sum()
        if 10 * (differing := (one["system"] != other["system"]).sum()) >= 7 * len(a):
            fitting.append((int(same) + int(differing), -parts["system"].n_unique(), template))
    return [template for *_, template in sorted(fitting, reverse=True)]
