"""Who beats whom, and do the ratings account for it?"""

import polars as pl

from voicerank.charts.matrix import MOST_SYSTEMS
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current

SHOWN = {"observed": "Observed", "predicted": "Predicted by the ratings", "difference": "Observed minus predicted"}

study, where = current()
answer = ask(study.head_to_head, where=where)
ui.lead(answer)
show = ui.choice("Win rate", list(SHOWN), "show", format_func=SHOWN.get)
ui.chart(answer.chart(show), "The win rate of each system against each opponent")
systems = answer.table["system"].unique(maintain_order=True).to_list()
ui.caption(
    "Each cell is the row's win rate against the column. Blue favours the row, and orange the column.",
    "" if show == "predicted" else "An empty cell is a pair that never met.",
    f"The {MOST_SYSTEMS} highest-rated systems are shown." if len(systems) > MOST_SYSTEMS else "",
)
system = ui.choice("Opponents of", systems, "system")
columns = {
    "opponent": "Opponent",
    **{name: ui.number(name.capitalize(), "localized") for name in ("wins", "losses", "ties")},
    "observed": ui.Percent("Observed"),
    "predicted": ui.Percent("Predicted"),
    "surprising": "Beyond chance",
}
said = pl.when("tested").then(pl.col("surprising").replace_strict([True, False], ["Yes", "No"]))
ui.table(answer.table.filter(system=system).with_columns(surprising=said.fill_null("Not tested")), columns)
ui.footer(answer, "head-to-head")
