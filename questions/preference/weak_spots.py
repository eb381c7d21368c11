"""Where does one system lose more than it should?"""

from typing import Unpack

import polars as pl

from voicerank import charts, defaults
from voicerank.analytics.pairwise.losses import Losses, losses_of
from voicerank.analytics.pairwise.weak_spots import ranked_sentences, ranked_slices
from voicerank.errors import NoData, VoicerankError
from voicerank.questions.answer import Answer, Part
from voicerank.questions.context import By, Context, Filters
from voicerank.questions.parts import without_tests
from voicerank.warehouse.queries import judgements
from voicerank.warehouse.queries.rows import Rows
from voicerank.warehouse.queries.slices import MISSING
from voicerank.warehouse.queries.votes import coded
from voicerank.wording import counted, listed, shortened, spoken

DESCRIBING = ("test", "language", "domain", "input_type")
_EXCESS = (
    "Excess losses are those beyond what the ratings of the system and its opponents predict, with ties as halves, "
    "shrunk toward zero where votes are few."
)
_CLEAR = "A {0} is clear when its excess stays above zero after allowing for the number of {0}s."

Found = tuple[dict[str, str], Rows, Losses]


class Weaknesses(Answer):
    def chart(self) -> charts.Chart:
        """The excess losses of the worst sentences."""
        return self._labelled(charts.weak_spots.worst_sentences(self.table))


class WeakSlices(Answer):
    def chart(self) -> charts.Chart:
        """The worst slices, with their intervals."""
        return self._panels(lambda part: charts.weak_spots.worst_slices(part.table))


def weaknesses(
    context: Context,
    system: str,
    *,
    top: int | None = defaults.WEAK_SENTENCES,
    by: By = None,
    **filters: Unpack[Filters],
) -> Weaknesses:
    """The `top` sentences (None for all) on which a system loses most beyond what its opponents predict.

    `excess_losses` counts ties as halves, is shrunk toward zero where votes are few, and is `clear` if it is
    beyond chance. `axes_lost` lists the axes on which it lost more of that sentence's votes than it won, worst first.
    """
    context.require_owner()
    if top is not None and top < 1:
        raise VoicerankError(f"`top` takes 1 or more, not {top}.")
    rows, name = context.rows("votes", **filters), context.system(system)
    found = [entry for entry in _losses(context, rows, name, by) if entry[2].votes.sentence.any()]
    if not found:
        raise NoData(f"The votes on {name} name no sentence. Import votes with a sentence or a text column.")
    parts, total = [], 0
    for labels, part, losses in found:
        ranked = ranked_sentences(losses)
        table = judgements.describe_sentences(part, ranked[:top], name, context.axis_names(), DESCRIBING)
        said = _sentence_headline(table, ranked.height, name)
        parts.append(Part(labels, table.drop(without_tests(labels).keys() & set(DESCRIBING)), said))
        total += ranked.height
    notes, shown = [_EXCESS, _CLEAR.format("sentence")], sum(part.table.height for part in parts)
    notes += [f"These are the worst {shown:,} of {total:,} sentences."] if shown < total else []
    return Weaknesses.of(context, parts, rows, after=notes)


def regression_set(
    context: Context, system: str, *, top: int | None = defaults.WEAK_SENTENCES, **filters: Unpack[Filters]
) -> Answer:
    """A system's weak sentences as a table of sentences, to speak and test again with its next version."""
    weak = weaknesses(context, system, top=top, **filters)
    kept = [name for name in ("sentence", "text", *DESCRIBING) if name in weak.table.columns]
    table = weak.table.filter(pl.col("excess_losses") > 1e-9).select(kept).unique(maintain_order=True)
    headline = f"{counted(table.height, 'sentence')} on which {context.system(system)} loses more than predicted."
    return Answer(table=table, headline=headline, rows=weak.rows)


def weak_slices(context: Context, system: str, *, by: By = None, **filters: Unpack[Filters]) -> WeakSlices:
    """The languages, domains and other slices in which a system loses most beyond what its opponents predict.

    `excess_rate` is the shrunk excess per vote; `observed`, between `low` and `high`, is not shrunk. A slice is
    `clear` when its excess is above zero after allowing for the number of slices.
    """
    context.require_owner()
    rows, name, fields = context.rows("votes", **filters), context.system(system), context.slicing_fields()
    parts = []
    for labels, part, losses in _losses(context, rows, name, by):
        columns = part.select(*fields)[losses.rows] if fields else ()
        if (table := ranked_slices(losses, {column.name: coded(column) for column in columns})) is not None:
            parts.append(Part(labels, table, _slice_headline(table, name)))
    if not parts:
        raise NoData(f"The votes on {name} do not differ in language, domain or any other field to slice by.")
    clear = f"{_CLEAR.format('slice')} The intervals allow for raters and sentences, where the votes name them."
    return WeakSlices.of(context, parts, rows, after=[_EXCESS, clear])


def _losses(context: Context, rows: Rows, system: str, by: By) -> list[Found]:
    found = []
    for labels, part in context.split(rows, by):
        if len(votes := part.votes()) and system in votes.without_absent_systems().systems:
            found.append((labels, part, losses_of(votes, system)))
    if not found:
        raise NoData(f"{system} has no votes in this slice. Widen the filters.")
    return found


def _sentence_headline(table: pl.DataFrame, sentences: int, system: str) -> str:
    worst = table.row(0, named=True)
    if worst["excess_losses"] < 1e-9:
        return f"no sentence costs {system} more losses than its opponents predict."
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
        f"{system} does worst on the sentence “{name}”: {record}, "
        f"where {worst['expected_losses']:.1f} losses were expected.{luck}"
    )


def _slice_headline(table: pl.DataFrame, system: str) -> str:
    clear = table.filter("clear").select("field", "value", "observed").rows()
    if not clear:
        return f"{system} has no slice in which it clearly loses more than its opponents predict."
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
    return said + (f" It is also clearly weak on {listed(named[1:], 3)}." if named[1:] else "")
