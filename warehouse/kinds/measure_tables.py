"""How other programs write their scores: a column for each measure, and a path for system and sentence."""

import re
from collections.abc import Mapping
from functools import partial

import polars as pl

from voicerank.analytics.measures import MEASURES
from voicerank.errors import VoicerankError
from voicerank.warehouse.kinds import fields
from voicerank.warehouse.kinds.fields import LINE, Field, Source
from voicerank.warehouse.labels import NOT_STATED

CLIP = Field(
    "clip",
    "id",
    "The path of the audio that was scored.",
    "filepath_deg deg file_path path wav_path audio_path file file_name wav wav_name audio",
)
_OF_A_PROGRAM = re.compile(
    r"(\w+_)?(utmos|nisqa|dnsmos|mosnet|wv_?mos|scoreq|squim|plcmos|distill_?mos)\w*"
    r"|(pred|predicted|machine|auto)_(mos|score)\w*|(mos|score)_(pred|predicted|prediction)"
    r"|(\w+_)?(wer|cer|mcd|pesq|e?stoi)|f0_?(rmse|corr)|(spk|speaker)_(sim|similarity)"
    r"|pitch_correlation|mel_distortion|wav2vec_similarity"
)
_FROM_A_PERSON = {"score", "rating", "outcome", "winner", "verdict"}
_NISQA = {
    "mos_pred": "nisqa_mos",
    "noi_pred": "nisqa_noisiness",
    "dis_pred": "nisqa_discontinuity",
    "col_pred": "nisqa_coloration",
    "loud_pred": "nisqa_loudness",
}
_DNSMOS = {"ovrl": "dnsmos_overall", "sig": "dnsmos_signal", "bak": "dnsmos_background", "p808_mos": "dnsmos_p808"}
_FOLDER_AND_FILE = r"(?:(?<system>[^/]+)/)?(?<sentence>[^/]+?)(?i:\.(?:wav|flac|mp3|ogg|opus|m4a))?$"
_VOICEMOS_NAME = r"^(?:.*/)?(sys[0-9a-f]+)-(utt[0-9a-f]+)"


def from_path(frame: pl.DataFrame) -> pl.DataFrame:
    """The system and sentence of `<system>/<sentence>.wav`, where no column or option gives them."""
    path = pl.col("clip").str.strip_chars().str.replace_all("\\", "/", literal=True).str.strip_prefix("./")
    parts = path.str.replace(_VOICEMOS_NAME, "$1/$2").str.extract_groups(_FOLDER_AND_FILE).struct
    named = frame.with_columns(parts.field(name) for name in ("system", "sentence") if name not in frame.columns)
    if "system" not in frame.columns and frame["clip"].count() and not named["system"].count():
        raise VoicerankError(
            f'A path such as "{frame["clip"].drop_nulls()[0][:80]}" has no folder to name the system. '
            "Import each system's table with --set system=NAME."
        )
    return named


def _has(field: Field, headers: set[str]) -> bool:
    return any(header.replace("_", "") in field.headers for header in headers)


def _has_clips_and_no_listener(headers: set[str]) -> bool:
    return (_has(CLIP, headers) or _has(fields.SENTENCE, headers)) and not _has(fields.RATER, headers)


def _is_long(headers: set[str]) -> bool:
    return "metric" in headers and bool(headers & {"value", "score"}) and _has_clips_and_no_listener(headers)


def _is_wide(headers: set[str]) -> bool:
    """A listener's answers stay what they are, also with a program's score beside them."""
    has_scores = any(map(_OF_A_PROGRAM.fullmatch, headers))
    return has_scores and not headers & _FROM_A_PERSON and _has_clips_and_no_listener(headers)


def _stacked(renamed: Mapping[str, str], frame: pl.DataFrame) -> pl.DataFrame:
    """A row for each score. An empty cell is a measure that was not taken."""
    if "measure" in frame.columns:
        return frame
    scores = [name for name in frame.columns if name in renamed or name in MEASURES or _OF_A_PROGRAM.fullmatch(name)]
    others = [name for name in frame.columns if name not in (*scores, "value")]
    stacked = frame.unpivot(scores, index=others, variable_name="measure", value_name="value")
    taken = ~pl.col("value").str.strip_chars().str.to_lowercase().is_in(NOT_STATED)
    return stacked.filter(taken).with_columns(pl.col("measure").replace(renamed)).sort(LINE, maintain_order=True)


def _from_nisqa(frame: pl.DataFrame) -> pl.DataFrame:
    """Its column `model` names its own checkpoint, not the system."""
    return _stacked(_NISQA, frame.rename({"model": "scored_by"}, strict=False))


SOURCES = (
    Source(
        "NISQA",
        lambda headers: "mos_pred" in headers and bool(headers & {"deg", "filepath_deg", "noi_pred"}),
        rewrite=_from_nisqa,
    ),
    Source(
        "UTMOSv2",
        lambda headers: headers - {LINE, "column_1"} == {"file_path", "predicted_mos"},
        rewrite=partial(_stacked, {"predicted_mos": "utmos"}),
    ),
    Source(
        "DNSMOS's own script",
        lambda headers: {"filename", "ovrl", "sig", "bak"} <= headers,
        rewrite=partial(_stacked, _DNSMOS),
    ),
    Source("a table with a row for each metric", _is_long, {"measure": "metric"}),
    Source("a table with a column for each measure", _is_wide, rewrite=partial(_stacked, {})),
)
