"""Reviewers' verdicts on whether a marked span was spoken rightly."""

from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field

PRONUNCIATION = Kind(
    "pronunciation",
    "verdict",
    fields=(
        fields.SYSTEM,
        Field("span", "id", "The marked words.", "span_text marked_span target_span target_word span_id word term"),
        Field(
            "verdict",
            "choice",
            "yes, no or unclear.",
            "judgment judgement pronounced_correctly is_correct correct answer",
            choices={
                "yes": "y true correct right pass",
                "no": "n false incorrect wrong fail",
                "unclear": "unsure not_sure uncertain cannot_tell",
            },
        ),
        Field("category", "label", "The kind of difficulty.", "span_category span_type"),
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
