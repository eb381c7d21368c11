"""Scores that a program gave to clips. They never enter a human leaderboard."""

from dataclasses import replace

import polars as pl

from voicerank.warehouse.kinds import fields, measure_tables
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field

REMOVED = "removed"
"""The fingerprint of the row that takes the place of a clip's scores when its audio is gone."""
_CLIP = "system_given, sentence_code"
_REPLACED = f"""row_id in (
    select row_id from store.measures
    qualify last_import_id < max(last_import_id) over (partition by {_CLIP}, measure)
        or row_number() over (
            partition by {_CLIP}, measure, segment_start, last_import_id order by measured_at desc, row_id desc
        ) > 1
        or fingerprint is not null
            and last_import_id < max(last_import_id) filter (fingerprint is not null) over (partition by {_CLIP})
)"""
"""A later import of a clip's measure replaces the earlier one with all its segments; within an import, the
later row does. A new run of `voicerank measure` on a clip replaces all that its earlier runs found."""

MEASURES = Kind(
    "measures",
    "machine score",
    fields=(
        fields.SYSTEM,
        fields.SENTENCE,
        Field("measure", "label", "What was measured, such as predicted_mos."),
        # The tools' own headers are among its spellings so that their header row is known for one.
        Field("value", "number", "The score.", "score predicted_mos mos_pred utmos ovrl"),
        Field("segment_start", "number", "Seconds from the start of the recording; empty for the whole clip."),
        measure_tables.CLIP,
        Field("fingerprint", "id", "The audio and settings that `voicerank measure` scored, to skip them next time."),
        *fields.LANGUAGE,
        fields.TEST,
        time_field("measured_at", "When it was scored, in UTC."),
        replace(
            fields.RATER,
            name="listener",
            about="Refused: see ratings.",
            dictionary=None,
            stored=False,
            spellings=f"rater {fields.RATER.spellings}",
        ),
        fields.SIMULATED,
    ),
    forms=(
        Form(("system", "sentence", "measure", "value")),
        Form(("clip", "measure", "value"), measure_tables.from_path),
    ),
    sources=measure_tables.SOURCES,
    exclusions={"the clip was removed": f"fingerprint = '{REMOVED}'", "replaced by a newer score": _REPLACED},
    checks=(
        (
            "listener",
            pl.col("listener").is_not_null(),
            "machine scores have no listener. If people gave these scores, add --kind ratings; if not, --map listener=",
        ),
        ("segment_start", pl.col("segment_start") < 0, "expected seconds from the start of the recording, 0 or more"),
    ),
)
