"""Can the raters be trusted, and what would change without some of them?"""

import polars as pl
import streamlit as st

from voicerank.charts.raters import MOST_DOTS
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.dashboard.components.excluding import exclusion_form, exclusion_record
from voicerank.dashboard.components.two_sets import two_sets
from voicerank.wording import titled

MOST_LISTED = 5_000

study, where = current()
attributes = [field for field in study.slicing_fields() if field.startswith("rater_")]


def flags() -> None:
    answer = ask(study.raters, where=where)
    ui.lead(answer)
    who = {name: titled(name) for name in ("rater", "test", "votes") if name in answer.table.columns}
    if answer.flagged.height:
        each = answer.flagged.head(MOST_LISTED).explode("flags", "evidence")
        ui.table(each, who | {"flags": "Flag", "evidence": st.column_config.TextColumn("Evidence", width="large")})
    ui.chart(answer.chart(), "Each rater's agreement with the others against their number of votes")
    ui.caption(
        "Agreement is how often a rater's choice went the way of the others. The dashed line is chance.",
        f"{MOST_DOTS:,} raters are drawn: the flagged, and those with most votes."
        if answer.table.height > MOST_DOTS
        else "",
    )
    with st.expander("Every rater"):
        shares = {"agreement": "Agreement", "side_a_share": "Side A", "tie_share": "Ties", "fast_share": "Too fast"}
        columns = who | {name: ui.Percent(title) for name, title in shares.items()}
        columns |= {"median_seconds": ui.number("Seconds", "%.1f"), "checks_failed": "Failed checks"}
        table = answer.table.head(MOST_LISTED).with_columns(pl.col("flags").list.join(", "))
        ui.table(table, columns | {"flags": "Flags"})
        ui.caption(f"The first {MOST_LISTED:,}; the download has all." if answer.table.height > MOST_LISTED else "")
    ui.footer(answer, "raters")


def exclude() -> None:
    exclusion_form(MOST_LISTED)
    exclusion_record()


def played_first() -> None:
    advantage = ask(study.first_played, where=where)
    ui.lead(advantage)
    ui.chart(advantage.chart(), "The advantage of being played first, with its 95% interval")
    ui.footer(advantage, "first-played")


def listener_groups() -> None:
    two_sets(sorted(attributes, key=lambda field: "native" not in field), "Split the raters by")


ui.tabs(
    {
        "Flags": flags,
        "Exclude": exclude,
        "Played first": played_first if study.has("votes", "first_played") else None,
        "Listener groups": listener_groups if attributes else None,
    }
)
