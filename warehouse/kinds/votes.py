"""Votes: their fields, the forms in which files hold them, and other arenas' exports."""

import polars as pl

from voicerank.analytics.pairwise.votes import AXES, OUTCOMES
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, certain, system_field, time_field

SELF_MATCH = "a system against itself"
_SIDE_NAMES = "system model voice_model tts condition option candidate player stimulus sample"
_SIDE_WORDS = {"a": "left model_a system_a", "b": "right model_b system_b"}
_AXIS_ABOUT = {
    "intelligibility": "is easier to understand",
    "expressiveness": "has the more fitting tone and emotion",
    "voice_quality": "sounds more like a real voice",
    "liveliness": "has the better energy and pace",
    "hallucinations": "keeps better to the text",
    "noise": "is freer of noise and artefacts",
}


def _side(letter: str, number: int, words: str, last: str) -> Field:
    names = _SIDE_NAMES.split()
    spellings = [f"{name}_{mark}" for mark in (letter, number) for name in names]
    spellings += [f"{word}{suffix}" for word in words.split() for suffix in ("_system", "_model", "")]
    spellings += [f"{name}_{words.split()[0]}" for name in names]
    spellings += [f"model_{letter}_id", f"model_{letter}_name", letter, f"model_{last}", f"system_{last}"]
    # A sheet with no other column for the systems calls them voices.
    spellings += [f"{name}_{mark}" for name in ("version", "engine", "voice") for mark in (letter, number)]
    return system_field(f"system_{letter}", f"The system on side {letter.upper()}.", " ".join(spellings))


def _is_a_tally(cells: pl.Series) -> bool:
    """Whole numbers that do not simply number the rows."""
    numbers = cells.str.replace_all(r"[, ]", "").cast(pl.Float64, strict=False)
    return numbers.null_count() < len(numbers) and not (len(cells) > 3 and (numbers.diff()[1:] == 1).all())


COUNT = Field(
    "count",
    "number",
    "How many votes the row stands for.",
    "n_votes num_votes vote_count number_of_votes votes frequency tally n",
    stored=False,
    looks_right=_is_a_tally,
)


def _with_order_of_play(frame: pl.DataFrame) -> pl.DataFrame:
    """Side A played first, unless a column gives the side or the system that did."""
    if "first_played" not in frame.columns:
        return frame if "count" in frame.columns else frame.with_columns(first_played=pl.lit("a"))
    sides = [word for side, words in _SIDE_WORDS.items() for word in (side, *words.split())]
    said = labels.keys(frame["first_played"].drop_nulls().unique()).str.replace_all(r"[\s-]", "_")
    if said.is_in([*sides, *labels.NOT_STATED]).all():
        return frame
    first, a, b = (labels.keys(frame[name]) for name in ("first_played", "system_a", "system_b"))
    side = pl.when(first == a).then(pl.lit("a")).when(first == b).then(pl.lit("b")).otherwise("first_played")
    return frame.with_columns(first_played=side)


def _from_grades(rows: pl.DataFrame) -> pl.DataFrame:
    """Stored, a positive grade favours A, and its sign gives the outcome."""
    grade = pl.when(pl.col("positive") == "b").then(0 - pl.col("grade")).otherwise("grade")
    outcome = grade.sign().replace_strict({1.0: "a", -1.0: "b", 0.0: "tie"}, return_dtype=pl.Enum(OUTCOMES))
    return rows.with_columns(grade=grade, outcome=outcome)


def _holds_grades(cells: pl.Series) -> bool:
    return bool(cells.str.contains(r"^[-+−]?[0-3]([.,]\d+)?$").all())


def _clip_of(letter: str, number: int, words: str) -> Field:
    mark, about = f"({letter}|{number}|{words})", f"The path of system {letter.upper()}'s clip."
    spellings = f"audio_{letter}_path audio_path_{letter} clip_{letter} file_{letter}"
    patterns = (f".*{mark}(url|path|file|filename|name)?", f"(input|data)?({words}).*")
    return Field(f"audio_{letter}", "id", about, spellings, vague_words=patterns, evidence=fields.holds_clips)


def _from_chosen(frame: pl.DataFrame) -> pl.DataFrame:
    named = frame.rename({"chosen": "system_a", "rejected": "system_b"})
    return named.with_columns(outcome=pl.lit(certain("a")))


def _from_wins_and_losses(frame: pl.DataFrame) -> pl.DataFrame:
    meanings = {"wins": "a", "losses": "b", "ties": "tie", "both_good": "both_good", "both_bad": "both_bad"}
    tallies = [name for name in meanings if name in frame.columns]
    # People leave a column of ties blank where there were none. A blank among the wins is a number that was lost.
    frame = frame.with_columns(pl.col(tallies[2:]).fill_null("").str.strip_chars().replace("", "0"))
    rows = (
        frame.with_columns(pl.lit(name).alias(fields.HEADER), count=name, outcome=pl.lit(certain(meanings[name])))
        for name in tallies
    )
    return pl.concat(rows).drop(tallies).sort(fields.LINE, maintain_order=True)


_SIDES = (_side("a", 1, "left first", "x"), _side("b", 2, "right second", "y"))
_OUTCOME = Field(
    "outcome",
    "outcome",
    "Which was preferred: a, b, both_good, both_bad or tie.",
    "winner preference preferred choice vote result winner_model preferred_system preferred_model overall "
    "answer response chosen better selected selection is_a_selected judgment judgement decision label "
    "which_is_better which_was_better which_sounds_better which_sounded_better which_do_you_prefer "
    "which_did_you_prefer preferred_voice",
)
_POSITIVE = Field(
    "positive", "choice", "The side that a positive grade favours: a or b.", stored=False, choices=_SIDE_WORDS
)
_TALLIES = (
    Field("wins", "number", "Votes for A.", "wins_a a_wins votes_a a_votes wins_1 left_wins win"),
    Field("losses", "number", "Votes for B.", "wins_b b_wins votes_b b_votes wins_2 right_wins loss"),
    Field("ties", "number", "Ties.", "draws tie no_preference"),
    Field("both_good", "number", "Votes for both."),
    Field("both_bad", "number", "Votes for neither."),
)

VOTES = Kind(
    "votes",
    "vote",
    fields=(
        *_SIDES,
        _OUTCOME,
        Field(
            "grade",
            "number",
            "A graded comparison (CMOS) from -3 to 3. Stored, a positive grade favours A.",
            "cmos ccr cmos_score comparison_score",
            looks_right=_holds_grades,
        ),
        fields.RATER,
        fields.SENTENCE,
        fields.TEXT,
        *fields.SLICES,
        Field("voice_a", "label", "The voice that system A used."),
        Field("voice_b", "label", "The voice that system B used."),
        time_field("voted_at", "When the vote was cast, in UTC."),
        Field(
            "first_played",
            "choice",
            "The side that was played first: a or b. Empty where the source does not say.",
            "played_first presented_first first_presented heard_first first_heard",
            choices=_SIDE_WORDS,
        ),
        *(Field(axis, "outcome", f"Which side {_AXIS_ABOUT[axis]}; like outcome.") for axis in AXES),
        _clip_of("a", 1, "left|first"),
        _clip_of("b", 2, "right|second"),
        Field("seconds_taken", "number", "Seconds from seeing the pair to answering.", "work_time_in_seconds"),
        Field("audio_seconds", "number", "The length of both clips together, in seconds."),
        fields.VOTE_ID,
        COUNT,
        fields.SIMULATED,
        *fields.COUNTING,
    ),
    forms=(
        Form(("system_a", "system_b", "outcome"), _with_order_of_play),
        Form(("system_a", "system_b", "grade"), _with_order_of_play, (_POSITIVE,), _from_grades),
        Form(
            ("chosen", "rejected"),
            _from_chosen,
            helpers=(
                system_field(
                    "chosen",
                    "The system that was preferred.",
                    "model_chosen chosen_model chosen_model_id chosen_system winner winner_model preferred",
                ),
                system_field(
                    "rejected",
                    "The other system.",
                    "model_rejected rejected_model rejected_model_id rejected_system loser loser_model",
                ),
            ),
        ),
        Form(("system_a", "system_b", "wins", "losses"), _from_wins_and_losses, helpers=_TALLIES),
        Form(
            ("system", "opponent", "wins", "losses"),
            lambda frame: _from_wins_and_losses(frame.rename({"system": "system_a", "opponent": "system_b"})),
            helpers=(fields.SYSTEM, system_field("opponent", "The system that it met.", "versus against"), *_TALLIES),
        ),
    ),
    exclusions={"no answer": "outcome is null", SELF_MATCH: "system_a_code = system_b_code"},
    checks=(("grade", ~pl.col("grade").is_between(-3, 3), "expected a grade from -3 to 3"),),
)
