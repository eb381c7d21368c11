"""What does the study hold?"""

import streamlit as st

from voicerank.charts.matrix import MOST_SYSTEMS
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.wording import titled

study, where = current()
fields = study.slicing_fields()
knows_raters = any(field.startswith("rater_") for field in study.fields())
ui.lead(ask(study.counts, where=where))


def slices() -> None:
    counts = ask(study.counts, where=where, by=ui.choice("Count by", fields, "by", format_func=titled))
    columns = {name: titled(name) for name in counts.table.columns}
    columns |= {name: ui.number(titled(name), "localized") for name in ("votes", "systems", "raters", "sentences")}
    ui.table(counts.table, columns | {"tie_share": ui.Percent("Ties")})
    ui.footer(counts, "counts")


def pairs() -> None:
    met = ask(study.pairs, where=where)
    ui.subheading(met.headline)
    ui.chart(met.chart(), "The number of votes on each pair of systems")
    many = len(study.system_names()) > MOST_SYSTEMS
    ui.caption(
        "An empty cell is a pair that never met.",
        f"The {MOST_SYSTEMS} systems with the most votes are shown." if many else "",
    )
    ui.footer(met, "pairs")


def raters() -> None:
    demographics = ask(study.demographics, where=where)
    ui.chart(demographics.chart(), "The number of raters with each attribute")
    ui.footer(demographics, "demographics")


def excluded() -> None:
    exclusions = ask(study.exclusions, where=where)
    ui.subheading(exclusions.headline)
    if exclusions.table.height:
        ui.table(
            exclusions.table,
            {"reason": "Reason", "date": st.column_config.DateColumn("Date"), "votes": ui.number("Votes", "localized")},
        )
        ui.footer(exclusions, "exclusions")


ui.tabs(
    {
        "Slices": slices if fields else None,
        "Pairs": pairs,
        "Raters": raters if knows_raters else None,
        "Exclusions": excluded,
    },
    key="part",
)
