"""What the header and the cells of a column suggest that it holds."""

import re
from collections.abc import Iterable

import polars as pl

from voicerank.analytics.pairwise.votes import OUTCOMES
from voicerank.warehouse.importing import outcomes
from voicerank.warehouse.importing.shapes.draft import Draft
from voicerank.warehouse.kinds.scales import acr_scores, axis_in, without_wording
from voicerank.warehouse.labels import NOT_STATED, snake_case

HIGHEST_SCORE = 100
_MANY_CLIPS = 50
ABOUT_THE_RATER = re.compile(
    r"(^|_)(age|years?|gender|sex|country|education|experience|familiarity|proficiency|fluency|hearing|headphones?"
    r"|pool|native|device|browser)($|_)"
)
BOOKKEEPING = re.compile(
    r"(^|_)(id|idx|index|key|nr|row|unnamed|order|trial|page|block|batch|session|round|attempt|sheet|time|timestamp|rt|seconds"
    r"|minutes|duration|latency|length|words|characters|chars|syllables|count|clicks?|difficulty|confidence|progress"
    r"|finished|comments?|notes?|remarks?|mean|average|avg|median|total|sum|sd|std|var|ci|95|min|max|rank)($|_)"
    r"|^(n|num|number)_|^(n|no|nr|number|group|level|status)$"
)
_NUMBERED = re.compile(
    r"(q|qid|question|frage|item|trial|task|sent|sentence|utt|utterance|text|prompt|sample|stimulus|clip|audio|file|set"
    r"|page|column|v|var|field|answer|response|score|rating|vote|spk|speaker|rater|listener|subject)?(_?\d+)+"
    r"|\d+_q\d+(_\d+)*"
)
_PLACE_ON_A_PAGE = re.compile(r"(audio|sample|clip|option|recording|stimulus|version)_?[a-z]")


def stated(cells: pl.Series) -> pl.Series:
    plain = cells.str.strip_chars().drop_nulls()
    return plain.filter(~plain.str.to_lowercase().is_in(NOT_STATED))


def is_blank(cells: pl.Series) -> bool:
    return stated(cells).is_empty()


def as_numbers(cells: pl.Series) -> pl.Series:
    """Null where a cell is neither a number nor a worded score."""
    plain = pl.select(without_wording(pl.lit(acr_scores(cells).fill_null(cells)))).to_series()
    numbers = plain.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(True), None)


def numbers_in(cells: pl.Series) -> pl.Series:
    return as_numbers(cells).drop_nulls()


def holds_scores(cells: pl.Series) -> bool:
    """Mostly, so that a slip of the finger is refused by its line rather than hiding a column."""
    scores = numbers_in(given := stated(cells))
    is_a_flag = 0.0 in scores and scores.is_in([0.0, 1.0]).all()
    is_a_counter = len(scores) > 5 and (scores.diff()[1:] == 1).all()
    return 0 < len(given) <= 2 * (scores.abs() <= HIGHEST_SCORE).sum() and not (is_a_flag or is_a_counter)


def holds_outcomes(cells: pl.Series) -> bool:
    return 0 < len(given := stated(cells)) < 2 * outcomes.word_meanings(given).is_in(OUTCOMES).sum()


def may_hold_answers(draft: Draft, claimed: Iterable[str]) -> list[str]:
    """The columns that no field has claimed, and that neither their header nor their tool rules out."""
    taken = {*claimed, *draft.not_answers}
    unclaimed = (column for column in draft.open_columns if column not in taken)
    return [column for column in unclaimed if not (ABOUT_THE_RATER.search(column) or BOOKKEEPING.search(column))]


def describes(rows: pl.DataFrame, column: str, key: str | None) -> bool:
    """Whether a column says one thing of each rater, or whatever else `key` names, though each has several rows."""
    if not key or 2 * (size := rows[key].n_unique()) > rows.height:
        return False
    return rows.select(*{key, column}).n_unique() == size


def are_numbered(names: Iterable[str]) -> bool:
    """Whether most of these names number a question, a sentence or a place on a page, as no system's does."""
    # Qualtrics numbers the rounds of a loop in brackets.
    spelled = [snake_case(re.sub(r".+ \((\d+)\)$", r"\1", name)) for name in names]
    return 2 * sum(bool(_NUMBERED.fullmatch(name) or _PLACE_ON_A_PAGE.fullmatch(name)) for name in spelled) > len(
        spelled
    )


def are_crossed(names: Iterable[str]) -> bool:
    """Whether these pair a few names with a few sentences or axes, as aurora_s1 ... birch_s3 do."""
    headers = [snake_case(name) for name in names]
    for halves in ([header.partition("_") for header in headers], [header.rpartition("_") for header in headers]):
        firsts, lasts = ({half[end] for half in halves} for end in (0, 2))
        is_of_trials = any(all(re.search(r"\d$", n) or axis_in(n) for n in half) for half in (firsts, lasts))
        # In a large test, each system may speak only some of the sentences.
        is_large = len(headers) >= max(_MANY_CLIPS, 2 * len(firsts), 2 * len(lasts))
        is_full = 5 * len(headers) >= 4 * len(firsts) * len(lasts)
        if is_of_trials and min(len(firsts), len(lasts)) > 1 and (is_full or is_large):
            return True
    return False
