"""The conditions of a test that are shown beside the systems but are no contestants: references and anchors."""

from collections.abc import Sequence

import polars as pl

from voicerank.analytics.arrays import Bools, Floats
from voicerank.analytics.inference.ranks import clearly_above

REFERENCE, ANCHOR = "reference", "anchor"
MUSHRA_SCALE = (0, 100)
HIDDEN_REFERENCE = r"^((hidden|open|hid)?ref(erence)?(hidden|audio|signal)?)$"
_RECORDED = r"^(groundtruth|gt|(human|real|recorded)speech|(natural|human)?recordings?)$"
_RECORDED_IN_MUSHRA = r"^(hr|orig|original|natural|naturalspeech|nat|human)$"
"""Elsewhere these may well name a system."""
_CUT_OFF = r"(35|70|7|3500|7000)k?(hz)?"
_FILTER = r"(lpf?|lowpass(ed)?)"
_LEVEL = r"(hidden|low|lower|mid|middle|high|upper)(range|quality)?"
_ANCHOR = rf"^({_LEVEL}|{_FILTER}|{_CUT_OFF})*anchor({_LEVEL}|{_FILTER}|{_CUT_OFF}|\d+)*$"
_FILTERED = rf"^({_FILTER}{_CUT_OFF}|{_CUT_OFF}{_FILTER}|(35|7)khz|(3500|7000)hz)$"


def plain_names(systems: Sequence[str]) -> pl.Series:
    """In lower case, without spaces, punctuation or an audio file's ending."""
    names = pl.Series(systems, dtype=pl.String).str.to_lowercase()
    return names.str.replace(r"\.(wav|flac|mp3|ogg)$", "").str.replace_all(r"[\W_]", "")


def roles(systems: Sequence[str], scale: tuple[float, float] | None = None) -> pl.Series:
    """ "reference", "anchor" or null for each system, by the names that listening tests give them."""
    references = [HIDDEN_REFERENCE, _RECORDED, *[_RECORDED_IN_MUSHRA] * (scale == MUSHRA_SCALE)]
    name = pl.lit(plain_names(systems))
    role = pl.when(name.str.contains("|".join(references))).then(pl.lit(REFERENCE))
    return pl.select(role=role.when(name.str.contains(f"{_ANCHOR}|{_FILTERED}")).then(pl.lit(ANCHOR))).to_series()


def above_among(value: Floats, p_value: Floats, role: pl.Series) -> Bools:
    """`clearly_above`, where the contestants are tested among themselves as if there were no controls."""
    competes = role.is_null().to_numpy()
    both = competes[:, None] & competes[None, :]
    above = clearly_above(value, p_value, both)
    return above if competes.all() else above | (clearly_above(value, p_value) & ~both)
