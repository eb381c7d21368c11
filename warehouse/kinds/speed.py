"""Timings of speech generation, with the usage that each request was billed for."""

import polars as pl

from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field

_USAGE = (
    Field("audio_seconds", "number", "The length of the audio.", "audio_duration audio_length"),
    Field("input_tokens", "number", "The tokens that the text was billed as.", "text_tokens prompt_tokens"),
    Field("output_tokens", "number", "The tokens that the audio was billed as.", "audio_tokens completion_tokens"),
    Field("tokens", "number", "All the tokens that were billed.", "total_tokens"),
    Field("inference_seconds", "number", "The computing time that was billed.", "gpu_seconds compute_seconds"),
)
_TEXT = Field("text", "text", "What was spoken, in place of its length.", "input_text")


def _with_characters(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(characters=pl.col("text").str.len_chars().cast(pl.String)).drop("text")


SPEED = Kind(
    "speed",
    "timing",
    fields=(
        fields.SYSTEM,
        time_field("measured_at", "When the request was made, in UTC."),
        Field("characters", "number", "The length of the text.", "chars num_chars character_count text_length"),
        Field(
            "seconds",
            "number",
            "From the request to the last byte of audio.",
            "total_seconds elapsed_seconds generation_seconds elapsed_s",
        ),
        *_USAGE,
        *fields.LANGUAGE,
        fields.SIMULATED,
    ),
    forms=(
        Form(("system", "measured_at", "characters", "seconds")),
        Form(("system", "measured_at", "text", "seconds"), _with_characters, (_TEXT,)),
    ),
    checks=(
        *((name, pl.col(name) <= 0, "expected a number above zero") for name in ("characters", "seconds")),
        *((field.name, pl.col(field.name) < 0, "it cannot be negative") for field in _USAGE),
    ),
)
