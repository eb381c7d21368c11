"""Reviewers' verdicts on whether a marked span was spoken rightly."""

from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field

PRONUNCIATION = Kind(
    "pronunciation",
    "verdict",
    fields=(
        fields.SYSTEM,
        Field("span", "id", "The marked words."),
        Field(
            "verdict",
            "choice",
            "yes, no or unclear.",
            choices={"yes": "y true correct", "no": "n false incorrect", "unclear": "unsure"},
        ),
        Field("category", "label", "The kind of difficulty."),
        fields.RATER,
        fields.SENTENCE,
        fields.TEXT,
        *fields.SLICES,
        time_field("rated_at", "When the verdict was given, in UTC."),
        fields.VOTE_ID,
        fields.SIMULATED,
        *fields.COUNTING,
    ),
    forms=(Form(("system", "span", "rater", "verdict")),),
    exclusions={"no answer": "verdict is null"},
)
