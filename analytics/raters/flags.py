"""From what is known of each rater to flags, each with its evidence in words. A flag excludes nobody."""

import polars as pl

from voicerank.analytics.raters.habits import at_least

SLIPS = 0.02
"""The share of attention checks that an attentive rater is allowed to fail."""
_FEWEST_FAST = 3
IS_FLAGGED = pl.col("flags").list.len() > 0
"""Of a table of raters."""


def with_flags(known: pl.DataFrame) -> pl.DataFrame:
    """Add the lists `flags` and `evidence` to `habits` with `timed`, `fast`, `checks` and `checks_failed`."""
    failed, checks = (known[name].cast(pl.Float64).to_numpy() for name in ("checks_failed", "checks"))
    known = known.with_columns(inattentive=at_least(failed, checks, SLIPS) < 0.025)
    found = [
        known.filter(raised).select("rater_code", flags=pl.lit(flag), evidence=evidence)
        for flag, (raised, evidence) in _rules().items()
    ]
    lists = pl.concat(found).group_by("rater_code").agg("flags", "evidence")
    return known.join(lists, on="rater_code", how="left").with_columns(pl.col("flags", "evidence").fill_null([]))


def _rules() -> dict[str, tuple[pl.Expr, pl.Expr]]:
    col = pl.col
    # Someone who always takes one side or one answer cannot follow the others, so that needs no second flag.
    listens = ~(col("side_habit") | col("first_habit") | col("ties_habit"))
    agreement = pl.format(
        "Sided with the others in {} of {} decisive votes; {} is usual",
        _percent(col("agreement")),
        "judged",
        _percent(col("usual_agreement")),
    )
    return {
        "same side": (
            col("side_habit") | col("first_habit"),
            pl.when("side_habit")
            .then(_one_sided("side", "side A", "side B"))
            .otherwise(_one_sided("first", "the clip played first", "the clip played second")),
        ),
        "always ties": (
            col("ties_habit"),
            pl.format("Called {} of {} votes a tie", _percent(col("tie_share")), "votes"),
        ),
        "backwards": (col("backwards") & listens, agreement),
        "at chance": (
            col("at_chance") & listens & col("favourite").is_null(),
            agreement.fill_null("Never sided with the other raters"),
        ),
        "favours a system": (
            col("favourite").is_not_null() & listens & ~col("backwards"),
            pl.format(
                "Gave {} a win rate of {} in {} votes; the others, {}",
                "favourite",
                _percent(col("favourite_rate")),
                "favourite_votes",
                _percent(col("favourite_expected")),
            ),
        ),
        "too fast": (
            (col("fast") >= _FEWEST_FAST) & (2 * col("fast") > col("timed")),
            pl.format("Answered before the audio could have ended in {} of {} timed votes", "fast", "timed"),
        ),
        "failed checks": (col("inattentive"), pl.format("Failed {} of {} attention checks", "checks_failed", "checks")),
    }


def _one_sided(kind: str, one: str, other: str) -> pl.Expr:
    share = pl.col(f"{kind}_share")
    return pl.format(
        "Chose {} in {} of {} decisive votes",
        pl.when(share > 0.5).then(pl.lit(one)).otherwise(pl.lit(other)),
        _percent(pl.max_horizontal(share, 1 - share)),
        pl.col(f"{kind}_votes").cast(pl.Int64),
    )


def _percent(share: pl.Expr) -> pl.Expr:
    return pl.format("{}%", (100 * share).round().cast(pl.Int64))
