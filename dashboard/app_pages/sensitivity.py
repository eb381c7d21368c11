"""Does the ranking survive other methods, and do other votes agree with it?"""

import polars as pl

from voicerank.charts.boards import MOST_LINES
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.dashboard.components.two_sets import two_sets

study, where = current()


def other_methods() -> None:
    answer = ask(study.sensitivity, where=where)
    ui.lead(answer)
    table = answer.table.with_columns(
        survives=pl.when("survives").then(pl.lit("Yes")).otherwise(pl.lit("No")),
    )
    columns = {
        "variant": "Method",
        "survives": "Survives",
        "first": "Highest rated",
        "spearman": ui.number("Rank correlation", "%.3f", "Spearman's ρ against the usual board."),
        "swapped": ui.number("Swaps", help="Pairs of systems that change places."),
        "overturned": ui.number("Overturned", help="Pairs that change places although their order was clear."),
        "unsettled": ui.number("Unsettled", help="Pairs that keep their order but are no longer clearly apart."),
        "largest_change": ui.number("Largest move", "%.1f", "In rating points."),
    }
    ui.table(table, columns)
    ui.chart(answer.chart(), "Each system's place under each method")
    many = answer.boards["system"].n_unique() > MOST_LINES
    ui.caption(f"The first {MOST_LINES} systems are shown." if many else "")
    ui.footer(answer, "sensitivity")


def other_votes() -> None:
    two_sets(sorted(study.slicing_fields(), key=lambda field: field != "judge_kind"), "Split the votes by")


ui.tabs({"Other methods": other_methods, "Other votes": other_votes if study.slicing_fields() else None})
