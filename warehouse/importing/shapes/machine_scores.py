"""How programs write their scores of clips: a column for each measure, and no listener."""

import re
from collections.abc import Mapping

import polars as pl

from voicerank.analytics.measures.definitions import MEASURES
from voicerank.warehouse.importing.headers import columns_for, columns_like
from voicerank.warehouse.importing.shapes.draft import ANSWER, Draft
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.labels import NOT_STATED

OF_A_PROGRAM = re.compile(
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


def has_no_listener(draft: Draft) -> bool:
    return not _has(draft, "listener") or draft.hints.get("listener") == ""


def has_clips_and_no_listener(draft: Draft) -> bool:
    return (_has(draft, "clip") or _has(draft, "sentence")) and has_no_listener(draft)


def has_only_machine_scores(draft: Draft) -> bool:
    """A listener's answers stay what they are, also with a program's score beside them."""
    return has_clips_and_no_listener(draft) and not _FROM_A_PERSON.intersection(draft.columns)


def nisqa(draft: Draft) -> Draft:
    """Its column `model` names its own checkpoint, not the system."""
    return _stacked(draft.rewritten(lambda frame: frame.rename({"model": "scored_by"}, strict=False)), _NISQA)


def utmos(draft: Draft) -> Draft:
    return _stacked(draft, {"predicted_mos": "utmos"})


def dnsmos(draft: Draft) -> Draft:
    return _stacked(draft, _DNSMOS)


def any_program(draft: Draft) -> Draft:
    return draft if "measure" in draft.columns else _stacked(draft, {})


def _has(draft: Draft, name: str) -> bool:
    field = KINDS["measures"].by_name[name]
    return bool(columns_for(field, draft.columns)) or any(columns_like(words, draft.columns) for words in field.words)


def _stacked(draft: Draft, renamed: Mapping[str, str]) -> Draft:
    """A row for each score. An empty cell is a measure that was not taken."""
    scores = [name for name in draft.columns if name in renamed or name in MEASURES or OF_A_PROGRAM.fullmatch(name)]
    made = draft.stacked_answers({column: {"measure": renamed.get(column, column)} for column in scores})
    taken = ~pl.col(made.hints[ANSWER]).str.strip_chars().str.to_lowercase().is_in(NOT_STATED)
    return made.rewritten(lambda frame: frame.filter(taken))
