"""Votes: their fields, the forms in which files hold them, and other arenas' exports."""

import polars as pl

from voicerank.analytics.votes import AXES
from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, Source, certain, system_field, time_field

SELF_MATCH = "a system against itself"
_SIDE_NAMES = "system model voice_model tts condition option candidate player stimulus sample"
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


def _order_as_listed(frame: pl.DataFrame) -> pl.DataFrame:
    if "first_played" in frame.columns or "count" in frame.columns:
        return frame
    return frame.with_columns(first_played=pl.lit("a"))


def _from_chosen(frame: pl.DataFrame) -> pl.DataFrame:
    named = frame.rename({"chosen": "system_a", "rejected": "system_b"})
    return named.with_columns(outcome=pl.lit(certain("a")))


def _from_wins_and_losses(frame: pl.DataFrame) -> pl.DataFrame:
    meanings = {"wins": "a", "losses": "b", "ties": "tie", "both_good": "both_good", "both_bad": "both_bad"}
    tallies = [name for name in meanings if name in frame.columns]
    rows = (
        frame.with_columns(count=pl.col(name).fill_null("0"), outcome=pl.lit(certain(meanings[name])))
        for name in tallies
    )
    return pl.concat(rows).drop(tallies).sort(fields.LINE, maintain_order=True)


def _from_speech_arena_bench(frame: pl.DataFrame) -> pl.DataFrame:
    said = pl.col("preference_model")
    both = [pl.concat_str(f"model_{x}", pl.lit(", "), f"model_{y}") for x, y in ("ab", "ba")]
    outcome = (
        pl.when((said == both[0]) | (said == both[1]))
        .then(pl.lit("both_good"))
        .when(said == "Tie / No Preference")
        .then(pl.lit("both_bad"))
        .otherwise(said)
    )
    frame = frame.with_columns(preference_model=outcome)
    for axis in AXES:
        sides = [f"fine_grained_eval_detailed_ratings_{side}_{axis}" for side in "ab"]
        if set(sides) <= set(frame.columns):
            meanings = {"5 5": "both_good", "5 1": "a", "1 5": "b", "1 1": "both_bad"}
            known = {marks: certain(meaning) for marks, meaning in meanings.items()}
            frame = frame.with_columns(pl.concat_str(sides, separator=" ").replace(known).alias(axis)).drop(sides)
    return frame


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
            "played_first",
            choices={"a": "left model_a system_a", "b": "right model_b system_b"},
        ),
        *(Field(axis, "outcome", f"Which side {_AXIS_ABOUT[axis]}; like outcome.") for axis in AXES),
        Field("audio_a", "id", "The path of system A's clip.", "audio_a_path audio_path_a clip_a file_a"),
        Field("audio_b", "id", "The path of system B's clip.", "audio_b_path audio_path_b clip_b file_b"),
        Field("seconds_taken", "number", "Seconds from seeing the pair to answering.", "work_time_in_seconds"),
        Field("audio_seconds", "number", "The length of both clips together, in seconds."),
        fields.VOTE_ID,
        COUNT,
        fields.SIMULATED,
        *fields.COUNTING,
    ),
    forms=(
        Form(("system_a", "system_b", "outcome"), _order_as_listed),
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
    sources=(
        Source(
            "SpeechArenaBench",
            lambda headers: {"model_a", "model_b", "preference_model"} <= headers,
            {
                "outcome": "preference_model",
                "sentence": "academic_prompt_id",
                "text": "sentence",
                "voice_gender": "gender",
            },
            _from_speech_arena_bench,
        ),
        Source(
            "Arabic TTS Arena",
            lambda headers: {"session_id", "text", "model_a", "model_b", "winner", "timestamp"} <= headers,
            {"vote_id": "session_id"},
        ),
    ),
    exclusions={"no answer": "outcome is null", SELF_MATCH: "system_a_code = system_b_code"},
)
