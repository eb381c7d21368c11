"""How do listeners score each system?"""

import streamlit as st

from voicerank.charts.matrix import MOST_SYSTEMS
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.boards import RANK
from voicerank.dashboard.components.context import ask, current
from voicerank.dashboard.components.score_tables import charts, parts_table, score_column
from voicerank.wording import titled

METHODS = {
    "auto": "Allow for raters and sentences",
    "corrected": "Also correct for rater bias",
    "t": "Textbook t interval",
}

study, where = current()
top = st.container()
offered = [name for name in METHODS if name != "corrected" or study.has("ratings", "rater")]
method = ui.choice("Method", offered, "method", format_func=METHODS.get, width=280)
corrected, interval = method == "corrected", "t" if method == "t" else "auto"
board = ask(study.mos, where=where, interval=interval, corrected=corrected)
columns = {
    "ranks": RANK,
    "system": "System",
    "mos": score_column("Mean score", board),
    "interval": "95% interval",
    "ratings": ui.number("Ratings", "localized"),
    "raters": ui.number("Raters", "localized"),
    "status": "Status",
}
apart = (*study.unpooled_fields("ratings"), "speaker", "speaker_heard")
pools = [field for field in study.slicing_fields("ratings") if field not in apart]
pools.sort(key=lambda field: [word not in field for word in ("pool", "native", "rater")])


def scores() -> None:
    ui.chart(board.chart(), "Each system's mean score with its 95% interval")
    ui.caption("Ranks come from the differences between systems, which can be clear even where two bars overlap.")
    parts_table(board, columns)
    ui.footer(board, "mos")


def differences() -> None:
    systems = board.table["system"].unique(maintain_order=True).to_list()
    system = ui.choice("System", systems, "system", index=None, placeholder="All pairs")
    answer = ask(study.mos_differences, system, where=where, interval=interval, corrected=corrected)
    ui.subheading(answer.headline)
    ui.chart(answer.chart(), "Differences between mean scores")
    if system is None:
        ui.caption(
            "Each cell is the row's mean minus the column's: blue is higher, orange lower, grey undecided.",
            f"The grid shows the first {MOST_SYSTEMS} systems; the table has all." if systems[MOST_SYSTEMS:] else "",
        )
    shown = {"system": "System", "opponent": "Against", "gap": score_column("Difference", answer, "+")}
    parts_table(answer, {**shown, "interval": "95% interval", "verdict": "Verdict"})
    ui.footer(answer, "mos-differences")


def spread() -> None:
    answer = ask(study.mos_distribution, where=where)
    ui.subheading(answer.headline)
    ui.chart(answer.chart(), "The share of each score in each system's ratings")
    ui.footer(answer, "mos-distribution")


def side_by_side() -> None:
    field = ui.choice("Compare across", pools, "by", format_func=titled)
    answer = ask(study.mos, where=where, by=field, interval=interval, corrected=corrected)
    ui.subheading(answer.headline)
    charts(answer, "Each system's mean score in each pool")
    parts_table(answer, columns)
    ui.footer(answer, f"mos-by-{field}")


def raters() -> None:
    answer = ask(study.mos_raters, where=where)
    ui.subheading(answer.headline)
    if answer.table["bias"].is_not_null().any():
        ui.chart(answer.chart(), "Each rater's bias against their inconsistency")
    shown = {
        "rater": "Rater",
        **({"test": "Test"} if "test" in answer.table.columns else {}),
        "flags": st.column_config.TextColumn("Flags", width=200),
        "ratings": ui.number("Ratings", "localized"),
        "mean": score_column("Mean", answer),
        "bias": score_column("Bias", answer, "+", "Points above what others give the same systems."),
        "inconsistency": score_column("Inconsistency", answer, help="The spread left after system and bias."),
        "agreement": ui.number("Agreement", "%.2f", "Correlation with the other raters' means."),
    }
    parts_table(answer, shown)
    ui.footer(answer, "mos-raters")


def against_votes() -> None:
    answer = ask(study.mos_agreement, where=where, corrected=corrected)
    ui.subheading(answer.headline)
    ui.chart(answer.chart(), "Each system's mean score against its rating from the votes")
    shown = {"system": "System", "mos": columns["mos"], "rating": ui.number("Rating from the votes")}
    parts_table(answer, {**shown, "contradicts": "In opposite order with"})
    ui.footer(answer, "mos-agreement")


with top:
    ui.lead(board)
views = {
    "Scores": scores,
    "Differences": differences,
    "Distribution": spread,
    "Pools and slices": side_by_side if pools else None,
    "Raters": raters if study.has("ratings", "rater") and not study.is_public else None,
    "Against the votes": against_votes if study.has("votes") else None,
}
ui.tabs(views)
