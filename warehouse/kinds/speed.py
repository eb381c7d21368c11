"""Timings of speech generation."""

from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field

SPEED = Kind(
    "speed",
    "timing",
    fields=(
        fields.SYSTEM,
        time_field("measured_at", "When the request was made, in UTC."),
        Field("characters", "number", "The length of the text.", "chars"),
        Field("seconds", "number", "From the request to the last byte of audio."),
        Field("audio_seconds", "number", "The length of the audio."),
        *fields.LANGUAGE,
        fields.SIMULATED,
    ),
    forms=(Form(("system", "measured_at", "characters", "seconds")),),
)
