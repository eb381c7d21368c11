"""How scales, scores and times within a recording are written."""

import polars as pl

DEFAULT_SCALE = "1-5"
MUSHRA_SCALE = "0-100"
_NUMBER = r"[-+]?\d+(?:\.\d+)?"
_SCALE = rf"^({_NUMBER})\s*(?:-|–|—|to|\.\.+|:)\s*({_NUMBER})$"


def ends(scale: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """The lowest and highest score; null where the text is no scale."""
    low, high = (scale.str.extract(_SCALE, group).cast(pl.Float64) for group in (1, 2))
    return low, high


def ends_of(scale: str) -> tuple[float, float]:
    low, high = ends(pl.lit(scale))
    return pl.select(low).item(), pl.select(high).item()


def standard_scale(written: pl.Expr) -> pl.Expr:
    """One spelling, so that "1 to 5" and "1–5" are one scale. Text that is no scale stays as it is."""
    named = {"": DEFAULT_SCALE, "mos": DEFAULT_SCALE, "acr": DEFAULT_SCALE, "mushra": MUSHRA_SCALE}
    plain = written.fill_null("").str.strip_chars().str.to_lowercase().str.replace_all("−", "-").replace(named)
    low, high = (end.cast(pl.String).str.strip_suffix(".0") for end in ends(plain))
    return pl.coalesce(pl.concat_str(low, high, separator="-"), written)


def without_wording(score: pl.Expr) -> pl.Expr:
    """The number of a form's answer such as "4 - Good" or "4 (Good)"."""
    return pl.coalesce(score.str.extract(rf"^\s*({_NUMBER})\s*[-–:=(]\s*\p{{L}}[^\d]*$"), score)


def as_seconds(start: pl.Expr) -> pl.Expr:
    """From 1:30 or 0:01:30. Anything else stays as it is."""
    clock = r"^\s*(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)\s*$"
    hours, minutes, seconds = (start.str.extract(clock, group).cast(pl.Float64) for group in (1, 2, 3))
    return pl.coalesce((3600 * hours.fill_null(0) + 60 * minutes + seconds).cast(pl.String), start)
