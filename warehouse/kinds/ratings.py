"""Scores that listeners gave to single clips: MOS, MUSHRA and the like."""

import polars as pl

from voicerank.warehouse.kinds import fields, scales
from voicerank.warehouse.kinds.fields import Field, Form, Kind, Source, time_field
from voicerank.warehouse.kinds.wide_sheets import wide_sheet

_LOW, _HIGH = scales.ends(pl.col("scale"))


def _in_standard_spelling(frame: pl.DataFrame) -> pl.DataFrame:
    written = pl.col("scale") if "scale" in frame.columns else pl.lit(None, pl.String)
    frame = frame.with_columns(scale=scales.standard_scale(written), score=scales.without_wording(pl.col("score")))
    if "segment_start" in frame.columns:
        return frame.with_columns(segment_start=scales.as_seconds(pl.col("segment_start")))
    return frame


def _is_yes_or_no(cells: pl.Series) -> bool:
    answers = cells.str.contains(r"(?i)^([01](\.0)?|y|n|yes|no|t|f|true|false|x)$").sum()
    return 2 * answers > len(cells) and not cells.str.contains(r"^([2-9]|\d\d+)$").any()


def _from_webmushra(system: str, score: str, rater: str, constants: dict[str, str]) -> Source:
    """Early versions write no session_uuid, so there the questionnaire has to name the listener."""
    mapping = {"system": system, "score": score, "sentence": "trial_id", "test": "session_test_id", "rater": rater}
    needed = {system, score, "trial_id", rater or system}
    return Source("webMUSHRA's results", lambda headers: needed <= headers, mapping, constants=constants)


RATINGS = Kind(
    "ratings",
    "rating",
    fields=(
        fields.SYSTEM,
        Field("score", "number", "The score.", "rating mos opinion_score mos_score mushra mushra_score"),
        Field(
            "scale",
            "label",
            "The lowest and highest score, such as 1-5. Scales are never pooled.",
            default=scales.DEFAULT_SCALE,
        ),
        Field(
            "axis", "label", "What was rated, such as naturalness. Axes are never pooled.", "dimension criterion aspect"
        ),
        fields.RATER,
        fields.SENTENCE,
        fields.TEXT,
        Field("clip", "id", "The clip or recording.", "clip_id recording recording_id file filename audio audio_file"),
        Field("speaker", "label", "Who speaks in the segment.", "speaker_id"),
        Field(
            "segment_start",
            "number",
            "Seconds from the start of the recording to the segment.",
            "segment_start_seconds segment_start_s start_seconds",
        ),
        Field(
            "artefact",
            "flag",
            "Whether the listener heard an artefact.",
            "artifact artefacts artifacts has_artefact has_artifact has_artefacts has_artifacts",
            looks_right=_is_yes_or_no,
        ),
        Field(
            "speaker_correct",
            "flag",
            "Whether the listener identified the speaker rightly.",
            "speaker_identified speaker_id_correct correct_speaker",
            looks_right=_is_yes_or_no,
        ),
        Field(
            "speaker_heard",
            "label",
            "Who the listener took the speaker for; stands in for speaker_correct.",
            "heard_speaker identified_speaker speaker_identified perceived_speaker speaker_guess",
        ),
        *fields.SLICES,
        time_field("rated_at", "When the score was given, in UTC."),
        fields.VOTE_ID,
        fields.SIMULATED,
        *fields.COUNTING,
    ),
    forms=(Form(("system", "score"), _in_standard_spelling),),
    sources=tuple(
        _from_webmushra(system, score, rater, constants)
        for system, score, constants in (
            ("rating_stimulus", "rating_score", {"scale": scales.MUSHRA_SCALE}),
            ("stimuli", "stimuli_rating", {}),
        )
        for rater in ("session_uuid", "email", "name", "")
    ),
    exclusions={"no answer": "score is null"},
    checks=(
        ("scale", ~(_LOW < _HIGH).fill_null(False), "expected the lowest and highest score, such as 1-5 or 0-100"),
        (
            "score",
            ~pl.col("score").is_between(_LOW, _HIGH),
            "it is outside the scale. The scale is 1-5 unless the file or an option such as --scale 0-100 sets another",
        ),
        ("segment_start", pl.col("segment_start") < 0, "expected seconds from the start of the recording, 0 or more"),
    ),
    wide=wide_sheet,
)
