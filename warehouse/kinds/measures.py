"""Scores that a program gave to clips. They never enter a human leaderboard."""

from dataclasses import replace

import polars as pl

from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import Field, Form, Kind, time_field
from voicerank.warehouse.refusals import Blank, Refusal, Remedy

REMOVED = "removed"
"""The fingerprint of the row that takes the place of a clip's scores when its audio is gone."""
CLIP = Field(
    "clip",
    "id",
    "The path of the audio that was scored.",
    "filepath_deg deg file_path path wav_path audio_path file file_name wav wav_name audio",
)
_FOLDER_AND_FILE = rf"(?:(?<system>[^/]+)/)?(?<sentence>[^/]+?){fields.AUDIO_SUFFIX}?$"
_VOICEMOS_NAME = r"^(?:.*/)?(sys[0-9a-f]+)-(utt[0-9a-f]+)"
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


def _from_path(frame: pl.DataFrame) -> pl.DataFrame:
    """The system and sentence of `<system>/<sentence>.wav`, where no column or option gives them."""
    path = pl.col("clip").str.strip_chars().str.replace_all("\\", "/", literal=True).str.strip_prefix("./")
    parts = path.str.replace(_VOICEMOS_NAME, "$1/$2").str.extract_groups(_FOLDER_AND_FILE).struct
    named = frame.with_columns(parts.field(name) for name in ("system", "sentence") if name not in frame.columns)
    if "system" not in frame.columns and frame["clip"].count() and not named["system"].count():
        raise Refusal(
            f'A path such as "{frame["clip"].drop_nulls()[0][:80]}" has no folder to name the system.',
            Remedy("the table is of one system", {"set": {"system": Blank("NAME")}}),
        )
    return named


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
        CLIP,
        Field("fingerprint", "id", "The audio and settings that `voicerank measure` scored, to skip them next time."),
        *fields.LANGUAGE,
        fields.TEST,
        time_field("measured_at", "When it was scored, in UTC."),
        replace(
            fields.RATER,
            name="listener",
            about="A score with a listener beside it is a rating.",
            dictionary=None,
            stored=False,
            words=fields.named_after(fields.RATER_NOUNS),
            spellings=f"rater {fields.RATER.spellings}",
        ),
        fields.SIMULATED,
    ),
    forms=(
        Form(("system", "sentence", "measure", "value")),
        Form(("clip", "measure", "value"), _from_path),
    ),
    exclusions={"the clip was removed": f"fingerprint = '{REMOVED}'", "replaced by a newer score": _REPLACED},
    checks=(
        ("listener", pl.col("listener").is_not_null(), "machine scores have no listener"),
        ("segment_start", pl.col("segment_start") < 0, "expected seconds from the start of the recording, 0 or more"),
    ),
)
