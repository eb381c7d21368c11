"""What does the study hold?"""

import polars as pl
import streamlit as st

from voicerank.charts.matrix import MOST_SYSTEMS
from voicerank.dashboard import ui
from voicerank.dashboard.context import ask, current
from voicerank.wording import titled

study, where = current()
ui.lead(ask(study.counts, where=where))
slices, pairs, raters, excluded = st.tabs(
    ["Slices", "Pairs", "Raters", "Exclusions"], key="part", on_change="rerun", bind="query-params"
)

if slices.open:
    with slices:
        fields = study.slicing_fields()
        field = ui.choice("Count by", fields, "by", format_func=titled) if fields else None
        counts = ask(study.counts, where=where, by=field)
        columns = {name: titled(name) for name in counts.table.columns}
        columns |= {name: ui.number(titled(name), "localized") for name in ("votes", "raters", "sentences")}
        ui.table(
            counts.table.with_columns(pl.col("tie_share") * 100),
            columns | {"tie_share": ui.number("Ties", "%.0f%%")},
        )
        ui.footer(counts, "counts")
elif pairs.open:
    with pairs:
        met = ask(study.pairs, where=where)
        ui.subheading(met.headline)
        ui.chart(met.chart(), "The number of votes on each pair of systems")
        many = len(study.system_names()) > MOST_SYSTEMS
        ui.caption(
            "An empty cell is a pair that never met.",
            f"The {MOST_SYSTEMS} systems with the most votes are shown." if many else "",
        )
        ui.footer(met, "pairs")
elif raters.open:
    with raters:
        demographics = ask(study.demographics, where=where)
        ui.chart(demographics.chart(), "The number of raters with each attribute")
        ui.footer(demographics, "demographics")
else:
    with excluded:
        exclusions = ask(study.exclusions, where=where)
        ui.subheading(exclusions.headline)
        if exclusions.table.height:
            ui.table(
                exclusions.table,
                {"reason": "Reason", "date": st.column_config.DateColumn("Date"), "votes": "Votes"},
            )
            ui.footer(exclusions, "exclusions")
