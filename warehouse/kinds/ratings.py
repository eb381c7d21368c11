"""Scores that listeners gave to single clips: MOS, MUSHRA and the like."""

import polars as pl

from voicerank.warehouse.kinds import fields, scales
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field

_LOW, _HIGH = scales.ends(pl.col("scale"))


def _in_standard_spelling(frame: pl.DataFrame) -> pl.DataFrame:
    written = pl.col("scale") if "scale" in frame.columns else pl.lit(None, pl.String)
    frame = frame.with_columns(scale=scales.standard_scale(written))
    if "segment_start" in frame.columns:
        return frame.with_columns(segment_start=scales.as_seconds(pl.col("segment_start")))
    return frame


def _is_yes_or_no(cells: pl.Series) -> bool:
    answers = cells.str.contains(r"(?i)^([01](\.0)?|y|n|yes|no|t|f|true|false|x)$").sum()
    return 2 * answers > len(cells) and not cells.str.contains(r"^([2-9]|\d\d+)$").any()


RATINGS = Kind(
    "ratings",
    "rating",
    fields=(
        fields.SYSTEM,
        Field(
            "score",
            "number",
            "The score.",
            "rating mos opinion_score mos_score mushra mushra_score scores ratings "
            "rating_score score_value rating_value",
            vague_words=(fields.ANY_HEADER,),
            evidence=scales.holds_acr_words,
        ),
        Field(
            "scale",
            "label",
            "The lowest and highest score, such as 1-5. Scales are never pooled.",
            default=scales.DEFAULT_SCALE,
        ),
        Field(
            "axis",
            "label",
            "What was rated, such as naturalness. Axes are never pooled.",
            "dimension criterion aspect measure metric",
            vague_words=("attribute|question(type)?|(rating|score|test|eval|evaluation)?type|category|task",),
            evidence=scales.holds_axes,
        ),
        fields.RATER,
        fields.SENTENCE,
        fields.TEXT,
        Field(
            "clip",
            "id",
            "The clip or recording.",
            "clip_id recording recording_id file filename audio audio_file",
            vague_words=(fields.ANY_HEADER,),
            evidence=fields.holds_clips,
        ),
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
    exclusions={"no answer": "score is null"},
    checks=(
        ("scale", ~(_LOW < _HIGH).fill_null(False), "expected the lowest and highest score, such as 1-5 or 0-100"),
        ("score", ~pl.col("score").is_between(_LOW, _HIGH), scales.OUTSIDE),
        ("segment_start", pl.col("segment_start") < 0, "expected seconds from the start of the recording, 0 or more"),
    ),
)
