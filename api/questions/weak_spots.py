"""Where does one system lose more than it should?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from voicerank.analytics.losses import Losses, losses_of
from voicerank.analytics.student import ALPHA, joint_level
from voicerank.analytics.weak_spots import Excess, by_sentence, by_slice
from voicerank.answer import Answer, stacked
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.base import By, Filters, StudyBase
from voicerank.questions.parts import joint_headline, opened, pooling_notes, setting_of, without_tests
from voicerank.questions.vote_fields import coded
from voicerank.warehouse import judgements
from voicerank.warehouse.rows import Rows
from voicerank.warehouse.slices import MISSING
from voicerank.wording import counted, listed, shortened, spoken

if TYPE_CHECKING:
    from voicerank.answer import Chart

USUAL_TOP = 50
DESCRIBING = ("test", "language", "domain", "input_type")
_EXCESS = (
    "Excess losses are those beyond what the ratings of the system and its opponents predict, with ties as halves, "
    "shrunk toward zero where votes are few."
)
_CLEAR = "A {0} is clear when its excess stays above zero after allowing for the number of {0}s."

Found = tuple[dict[str, str], Rows, Losses]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Weaknesses(Answer):
    def chart(self) -> Chart:
        """The excess losses of the worst sentences."""
        from voicerank.charts.weak_spots import worst_sentences

        return worst_sentences(self)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class WeakSlices(Answer):
    parts: tuple[tuple[dict[str, str], pl.DataFrame], ...]

    def chart(self) -> Chart:
        """The worst slices, with their intervals."""
        from voicerank.charts.weak_spots import worst_slices

        return worst_slices(self)


class WeakSpotQuestions(StudyBase):
    def weaknesses(
        self, system: str, *, top: int | None = USUAL_TOP, by: By = None, **filters: Unpack[Filters]
    ) -> Weaknesses:
        """The `top` sentences (None for all) on which a system loses most beyond what its opponents predict.

        `excess_losses` counts ties as halves, is shrunk toward zero where votes are few, and is `clear` if it is
        beyond luck. `axes_lost` lists the axes on which it lost more of that sentence's votes than it won, worst first.
        """
        self._require_owner()
        if top is not None and top < 1:
            raise VoicerankError(f"--top takes 1 or more, not {top}.")
        rows, name = self._rows("votes", **filters), self._system(system)
        found = [entry for entry in self._losses(rows, name, by) if entry[2].votes.sentence.any()]
        if not found:
            raise NoData(f"The votes on {name} name no sentence. Import votes with a sentence or a text column.")
        tables, headlines, total = [], [], 0
        for labels, part, losses in found:
            ranked = _ranked_sentences(losses)
            table = judgements.describe_sentences(part, ranked[:top], name, self.axis_names(), DESCRIBING)
            shown = without_tests(labels)
            tables.append((shown, table.drop(shown.keys() & set(DESCRIBING))))
            headlines.append(_sentence_headline(table, ranked.height, name, part))
            total += ranked.height
        table = stacked(tables)
        notes = [*pooling_notes(labels for labels, *_ in found), _EXCESS, _CLEAR.format("sentence")]
        notes += [f"These are the worst {table.height:,} of {total:,} sentences."] if table.height < total else []
        return Weaknesses(table=table, headline=joint_headline(headlines), notes=tuple(notes), rows=rows)

    def regression_set(self, system: str, *, top: int | None = USUAL_TOP, **filters: Unpack[Filters]) -> Answer:
        """A system's weak sentences as a table of sentences, to speak and test again with its next version."""
        weak = self.weaknesses(system, top=top, **filters)
        kept = [name for name in ("sentence", "text", *DESCRIBING) if name in weak.table.columns]
        table = weak.table.filter(pl.col("excess_losses") > 1e-9).select(kept).unique(maintain_order=True)
        headline = f"{counted(table.height, 'sentence')} on which {self._system(system)} loses more than predicted."
        return Answer(table=table, headline=headline, rows=weak.rows)

    def weak_slices(self, system: str, *, by: By = None, **filters: Unpack[Filters]) -> WeakSlices:
        """The languages, domains and other slices in which a system loses most beyond what its opponents predict.

        `excess_rate` is the shrunk excess per vote; `observed`, between `low` and `high`, is not shrunk. A slice is
        `clear` when its excess is above zero after allowing for the number of slices.
        """
        self._require_owner()
        rows, name, fields = self._rows("votes", **filters), self._system(system), self.slicing_fields()
        found = [
            (labels, part, table)
            for labels, part, losses in self._losses(rows, name, by)
            if (table := _slices(part, losses, fields)) is not None
        ]
        if not found:
            raise NoData(f"The votes on {name} do not differ in language, domain or any other field to slice by.")
        parts = tuple((labels, table) for labels, _, table in found)
        clear = f"{_CLEAR.format('slice')} The intervals allow for raters and sentences, where the votes name them."
        return WeakSlices(
            table=stacked(parts),
            headline=joint_headline([_slice_headline(table, name, part) for _, part, table in found]),
            notes=(*pooling_notes(labels for labels, _ in parts), _EXCESS, clear),
            rows=rows,
            parts=parts,
        )

    def _losses(self, rows: Rows, system: str, by: By) -> list[Found]:
        found = []
        for labels, part in self._vote_parts(rows, by):
            if len(votes := part.votes()) and system in votes.without_absent_systems().systems:
                found.append((labels, part, losses_of(votes, system)))
        if not found:
            raise NoData(f"{system} has no votes in this slice. Widen the filters.")
        return found


def _columns(excess: Excess) -> pl.DataFrame:
    columns = {"votes": excess.votes, "excess_losses": excess.shrunk, "losses": excess.losses - excess.ties / 2}
    table = pl.DataFrame({**columns, "ties": excess.ties, "expected_losses": excess.expected})
    return table.with_columns(pl.col("votes", "losses", "ties").cast(pl.Int64))


def _ranked_sentences(losses: Losses) -> pl.DataFrame:
    excess = by_sentence(losses)
    clear = (excess.shrunk > 0) & (excess.p_value * np.count_nonzero(excess.votes[1:]) < ALPHA)
    table = _columns(excess).with_columns(clear=clear).with_row_index("sentence_code")[1:].filter(pl.col("votes") > 0)
    return table.sort("excess_losses", descending=True, maintain_order=True)


def _slices(rows: Rows, losses: Losses, fields: list[str]) -> pl.DataFrame | None:
    columns = map(coded, rows.select(*fields)[losses.rows]) if fields else ()
    found = [(f, names, *by_slice(losses, code)) for f, (names, code) in zip(fields, columns, strict=True) if names[1:]]
    tables, level = [], joint_level(sum(len(names) for _, names, _, _ in found))
    for field, names, excess, uncertainty in found:
        observed, spread = (excess.losses - excess.expected) / excess.votes, uncertainty.of_parameters()
        rates = {
            "excess_rate": excess.shrunk / excess.votes,
            "observed": observed,
            "low": np.maximum(observed - spread.margin(), -1),
            "high": np.minimum(observed + spread.margin(), 1),
            "clear": observed > spread.margin(level),
        }
        tables.append(pl.DataFrame({"field": field, "value": names, **_columns(excess).to_dict(), **rates}))
    return pl.concat(tables).sort("excess_rate", descending=True, maintain_order=True) if tables else None


def _sentence_headline(table: pl.DataFrame, sentences: int, system: str, rows: Rows) -> str:
    worst = table.row(0, named=True)
    if worst["excess_losses"] < 1e-9:
        return opened(rows, f"no sentence costs {system} more losses than its opponents predict.")
    name = shortened(worst["text"] or worst["sentence"], 60)
    # Isolated, so that a right-to-left text does not turn the numbers after it round.
    name = name if name.isascii() else f"\u2068{name}\u2069"
    losses, ties, votes = worst["losses"], worst["ties"], counted(worst["votes"], "vote")
    record = f"it lost {losses:,} of {votes}"
    if ties:
        record = (
            f"it lost {losses:,} and tied {ties:,} of {votes}. With ties as halves that makes {losses + ties / 2:g}"
        )
    luck = "" if worst["clear"] else f" Among {counted(sentences, 'sentence')}, that could be luck."
    return (
        f"{setting_of(rows)}{system} does worst on the sentence “{name}”: {record}, "
        f"where {worst['expected_losses']:.1f} losses were expected.{luck}"
    )


def _slice_headline(table: pl.DataFrame, system: str, rows: Rows) -> str:
    clear = table.filter("clear").select("field", "value", "observed").rows()
    if not clear:
        return f"{setting_of(rows)}{system} has no slice in which it clearly loses more than its opponents predict."
    named = [
        f"votes with no {spoken(field)}"
        if value == MISSING
        else value
        if field == "language"
        else f"{spoken(field)} {value}"
        for field, value, _ in clear
    ]
    excess = f"{100 * clear[0][2]:.1f} more losses in 100 votes than predicted (a tie is half a loss)"
    said = f"{system} is weakest on {named[0]}, with {excess}."
    return setting_of(rows) + said + (f" It is also clearly weak on {listed(named[1:], 3)}." if named[1:] else "")
