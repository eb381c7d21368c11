"""What a label in an outcome column means. Nothing is guessed: an unknown label is never a tie."""

from collections.abc import Mapping

import polars as pl

from voicerank.analytics.pairwise.votes import OUTCOMES
from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.importing.distinct import by_distinct, distinct_of
from voicerank.warehouse.kinds.fields import certain

BLANK, BY_NAME = "blank", "name"
MEANINGS = (*OUTCOMES, BLANK, BY_NAME)
_MEANING = pl.Enum(MEANINGS)
CONTESTED = "it could mean the side or the system called"
ACCEPTED = "a, b, both_good, both_bad, tie or the name of one of the two systems"


def _side_words(letter: str, *others: str) -> list[str]:
    nouns = ("model", "system", "sample", "option", "audio", "clip", "voice", "side", "track", "recording", "version")
    names = [letter, *others, *(f"{noun} {letter}" for noun in nouns)]
    forms = ("{}", "{} is better", "{} better", "{} wins", "prefer {}", "{}vote", "{} preferred")
    return [form.format(name) for name in names for form in forms]


_WORDS = {
    "a": _side_words("a", "left", "first"),
    "b": _side_words("b", "right", "second"),
    "both_good": ["both good", "both are good", "tie bothgood", "both equally good", "equally good"],
    "both_bad": ["both bad", "both are bad", "tie bothbad", "bothbad vote", "equally bad", "neither"],
    "tie": [
        "tie",
        "tied",
        "draw",
        "equal",
        "same",
        "no preference",
        "no difference",
        "about the same",
        "tievote",
        "undecided",
        "both are the same",
        "they sound the same",
    ],
}
_NUMBERED = {
    form.format(noun, mark): side
    for side, marks in (("a", ("1", "one")), ("b", ("2", "two")))
    for mark in marks
    for noun in ("audio", "sample", "clip", "option", "recording", "voice", "version", "stimulus")
    for form in ("{}{}", "{}{}isbetter")
}
"""A system may as well be called Voice 1, so these are sides only where no system is."""
_MEANING_OF_WORD = {word.replace(" ", ""): meaning for meaning, words in _WORDS.items() for word in words}
_MEANING_OF_WORD |= {certain(meaning).replace("_", ""): meaning for meaning in OUTCOMES}


def label_keys(cells: pl.Series) -> pl.Series:
    """Like a label's key, with 1, 1.0 and 1,0 alike."""
    return labels.keys(cells).str.replace(r"^(-?\d+),(\d+)$", "$1.$2").str.replace(r"^(-?\d+)\.0+$", "$1")


def word_meanings(cells: pl.Series, numbered: bool = True) -> pl.Series:
    """The meaning of each side word, tie word and way of writing "no answer"; null for anything else."""
    keys, known = labels.keys(cells), _MEANING_OF_WORD | (_NUMBERED if numbered else {})
    words = keys.str.replace_all(r"[\s_\-().!]", "").replace_strict(known, default=None)
    return words.cast(pl.String).set(keys.is_in(labels.NOT_AVAILABLE).fill_null(False), BLANK)


def could_be_outcomes(cells: pl.Series) -> bool:
    """Whether a column that has an axis's name holds judgements, unlike a `noise` of "street" or "quiet"."""
    return bool(word_meanings(cells).is_in(OUTCOMES).any() or cells.str.contains(r"^-?[0-2]([.,][05])?$").all())


def is_axis(column: str, cells: pl.Series) -> bool:
    """Whether an unknown column is an axis: so named, or filled with both sides and a kind of tie."""
    found = set(word_meanings(cells.unique())) - {BLANK}
    return column.startswith("axis_") or (None not in found and {"a", "b"} < found)


class OutcomeReader:
    def __init__(self, explained: Mapping[str, str]) -> None:
        keys = label_keys(pl.Series(list(explained), dtype=pl.String))
        self._explained = {key: _meaning(given) for key, given in zip(keys, explained.values(), strict=True)}

    def read(self, cells: pl.Series, system_a: pl.Series, system_b: pl.Series) -> pl.Series:
        """One of `OUTCOMES` or `BLANK` for each cell; `BY_NAME` if it could be a side or a name; else null."""
        systems = labels.keys(pl.concat([distinct_of(system_a), distinct_of(system_b)]))
        if not labels.keys(distinct_of(cells)).is_in(systems.implode()).any():
            return by_distinct(cells, self._without_names).set(cells.is_null(), BLANK)
        said = by_distinct(cells, labels.keys)
        frame = pl.DataFrame(
            {
                "word": by_distinct(cells, lambda distinct: word_meanings(distinct, numbered=False)),
                "stated": by_distinct(cells, self._stated),
                "is_a": said == by_distinct(system_a, labels.keys),
                "is_b": said == by_distinct(system_b, labels.keys),
                "is_a_system": said.is_in(systems.implode()),
            }
        ).with_columns(named=pl.when("is_a").then(pl.lit("a")).when("is_b").then(pl.lit("b")))
        word, named, stated = pl.col("word"), pl.col("named"), pl.col("stated")
        # With systems called A and B, the other rows may show whether this column holds sides or names.
        holds_names, holds_sides = frame.select(
            names=(named.is_not_null() & word.is_null()).any(),
            sides=(word.is_in(["a", "b"]) & named.is_null()).any(),
        ).row(0)
        contested = pl.lit(BY_NAME) if holds_names == holds_sides else named if holds_names else word
        meaning = (
            pl.when(stated == BY_NAME)
            .then(named)
            .otherwise(pl.coalesce(stated, pl.when(word != named).then(contested), named, word))
        )
        return frame.select(meaning).to_series().cast(_MEANING).set(cells.is_null(), BLANK)

    def _without_names(self, cells: pl.Series) -> pl.Series:
        return self._stated(cells).fill_null(word_meanings(cells)).replace(BY_NAME, None).cast(_MEANING)

    def _stated(self, cells: pl.Series) -> pl.Series:
        return pl.Series([self._explained.get(key) for key in label_keys(cells)], dtype=pl.String)


def problem_with(label: str, contested: bool) -> str:
    if contested:
        return f"{CONTESTED} {label}"
    number = label.replace(",", "").replace(".", "").removeprefix("-").isdigit()
    return "number codes mean different things in different tools" if number else f"expected {ACCEPTED}"


def _meaning(given: str) -> str:
    meaning = given if given in MEANINGS else word_meanings(pl.Series([given])).item()
    if meaning is None:
        raise VoicerankError(f'An answer cannot mean "{given}". It means one of: {", ".join(MEANINGS)}.')
    return str(meaning)
