"""How scales, scores, axes and times within a recording are written."""

import re

import polars as pl

from voicerank.analytics.pairwise.votes import AXES
from voicerank.warehouse.labels import snake_case

DEFAULT_SCALE = "1-5"
MUSHRA_SCALE = "0-100"
OUTSIDE = "it is outside the scale, which is 1-5 unless the file, its tool or an option gives another"
ACR_WORDS = {"bad": "1", "poor": "2", "fair": "3", "good": "4", "excellent": "5"}
"""The absolute category rating scale of ITU-T P.800."""
_ACR = rf"(?i)^\s*({'|'.join(ACR_WORDS)})\s*(?:$|[-–—:(,.]\D*$)"
_AXIS = re.compile(
    rf"(?:^|_)({'|'.join(AXES)}|(?:speaker_|spk_)?sim(?:ilar|ilarity)?|nat(?:ural|uralness)?|intelligible|quality|prosody"
    r"|clarity|pleasant(?:ness)?|(?:listening_)?effort|fluency|pronunciation|intonation|rhythm|emotion|expressive"
    r"|expressivity|timbre|likeability|likability|human(?:_?likeness|ness)|relevance|fidelity|musicality|coherence"
    r"|consistency|richness|enjoyment|usefulness"
    r"|[nsqdepi]_?mos|sig|bak|ovrl?|signal|background|overall|noisiness|colou?ration|discontinuity|loudness|reverb)(?:$|_)"
)
_NUMBER = r"[-+]?\d+(?:\.\d+)?"
_SCALE = rf"^({_NUMBER})\s*(?:-|–|—|to|\.\.+|:)\s*({_NUMBER})$"


def ends(scale: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """The lowest and highest score; null where the text is no scale."""
    low, high = (scale.str.extract(_SCALE, group).cast(pl.Float64) for group in (1, 2))
    return low, high


def ends_of(scale: str) -> tuple[float, float]:
    low, high = ends(pl.lit(scale))
    return pl.select(low).item(), pl.select(high).item()


def scale_for(low: float, high: float) -> str:
    """The usual scale that holds these scores most tightly."""
    usual = ((1, 5), (0, 4), (0, 5), (1, 7), (0, 6), (-3, 3), (1, 10), (0, 10), (0, 100))
    ends = next((ends for ends in usual if ends[0] <= low and high <= ends[1]), (low // 1, -(-high // 1)))
    return f"{ends[0]:g}-{ends[1]:g}"


def standard_scale(written: pl.Expr) -> pl.Expr:
    """One spelling, so that "1 to 5" and "1–5" are one scale. Text that is no scale stays as it is."""
    named = {"": DEFAULT_SCALE, "mos": DEFAULT_SCALE, "acr": DEFAULT_SCALE, "mushra": MUSHRA_SCALE}
    plain = written.fill_null("").str.strip_chars().str.to_lowercase().str.replace_all("−", "-").replace(named)
    low, high = (end.cast(pl.String).str.strip_suffix(".0") for end in ends(plain))
    return pl.coalesce(pl.concat_str(low, high, separator="-"), written)


def without_wording(score: pl.Expr) -> pl.Expr:
    """The number of a form's answer such as "4 - Good", "4 (Good)" or "Good (4)"."""
    before = score.str.extract(rf"^\s*({_NUMBER})\s*[-–:=(.]\s*\p{{L}}[^\d]*$")
    after = score.str.extract(rf"^\s*\p{{L}}[^\d]*(?:\(|:\s*|\s[-–=]\s+)({_NUMBER})\)?\s*$")
    return pl.coalesce(before, after, score)


def acr_scores(cells: pl.Series) -> pl.Series:
    """The score of each of the five words, which a description may follow; null for anything else."""
    return cells.str.extract(_ACR).str.to_lowercase().replace_strict(ACR_WORDS, default=None, return_dtype=pl.String)


def holds_acr_words(cells: pl.Series) -> bool:
    scores = acr_scores(cells)
    return 2 * scores.count() > len(cells) and scores.drop_nulls().n_unique() > 2


def axis_in(header: str) -> str | None:
    """The usual name of an axis that a header or a question holds."""
    found = _AXIS.search(snake_case(header))
    return found[1] if found else None


def holds_axes(cells: pl.Series) -> bool:
    names = cells.unique()
    return 1 < len(names) < 20 and sum(map(bool, map(axis_in, names))) >= max(2, len(names) / 2)


def as_seconds(start: pl.Expr) -> pl.Expr:
    """From 1:30 or 0:01:30. Anything else stays as it is."""
    clock = r"^\s*(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)\s*$"
    hours, minutes, seconds = (start.str.extract(clock, group).cast(pl.Float64) for group in (1, 2, 3))
    return pl.coalesce((3600 * hours.fill_null(0) + 60 * minutes + seconds).cast(pl.String), start)
