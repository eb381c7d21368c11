"""Scores that a program gave to clips. They never enter a human leaderboard."""

from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field

MEASURES = Kind(
    "measures",
    "machine score",
    fields=(
        fields.SYSTEM,
        fields.SENTENCE,
        Field("measure", "label", "What was measured, such as predicted_mos."),
        Field("value", "number", "The score."),
        Field("segment_start", "number", "Seconds from the start of the recording; empty for the whole clip."),
        time_field("measured_at", "When it was scored, in UTC."),
        fields.SIMULATED,
    ),
    forms=(Form(("system", "sentence", "measure", "value")),),
)
