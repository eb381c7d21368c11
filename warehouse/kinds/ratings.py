"""Scores that listeners gave to single clips: MOS, MUSHRA and the like."""

from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field

RATINGS = Kind(
    "ratings",
    "rating",
    fields=(
        fields.SYSTEM,
        Field("score", "number", "The score.", "rating mos opinion_score"),
        Field("scale", "label", "The lowest and highest score, such as 1-5. Scales are never pooled.", default="1-5"),
        Field("axis", "label", "What was rated, such as naturalness. Axes are never pooled."),
        fields.RATER,
        fields.SENTENCE,
        fields.TEXT,
        Field("clip", "id", "The clip or recording.", "clip_id file audio"),
        Field("speaker", "label", "Who speaks in the segment."),
        Field("segment_start", "number", "Seconds from the start of the recording to the segment."),
        *fields.SLICES,
        time_field("rated_at", "When the score was given, in UTC."),
        fields.VOTE_ID,
        fields.SIMULATED,
        *fields.COUNTING,
    ),
    forms=(Form(("system", "score")),),
    exclusions={"no answer": "score is null"},
)
