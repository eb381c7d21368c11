"""Would other raters or sentences give the same ranking, and how many more are needed?"""

import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.questions.preference.reliability import UNITS

GOALS = {"margin": "Ratings within ±", "gap": "Detect a gap of"}

study, where = current()
ranked = ask(study.leaderboard, where=where).systems


def curves() -> None:
    top = st.container()
    with st.container(horizontal=True):
        units = [unit for unit in UNITS if unit == "vote" or study.has("votes", unit)]
        unit = ui.choice("Draw", units, "unit", format_func=lambda unit: f"{unit.capitalize()}s", width=160)
        sizes = [size for size in (3, 5, 10, 20) if size < len(ranked)]
        size = ui.choice("Systems", sizes, "systems", index=None, placeholder=f"All {len(ranked)}", width=160)
    settled = ask(study.reliability, unit, where=where, systems=size)
    with top:
        ui.lead(settled)
    order, width = st.columns(2, gap="large")
    with order:
        ui.subheading("Does the order hold?")
        ui.chart(settled.chart(), f"Spearman's rank correlation against the number of {unit}s")
    with width:
        ui.subheading("How wide are the intervals?")
        ui.chart(settled.width_chart(), f"The mean width of the intervals against the number of {unit}s")
    columns = {
        "size": ui.number(f"{unit.capitalize()}s", "localized"),
        "rho": ui.number("ρ against the full board", "%.3f", "1 is the same order, and 0 is no relation."),
        "halves_rho": ui.number("ρ between separate halves", "%.3f"),
        "interval_width": ui.number("Interval width", "%.1f", "In points, from the low end to the high end."),
    }
    columns |= {} if unit == "vote" else {"votes": ui.number("Votes", "localized")}
    ui.table(settled.table, columns)
    ui.footer(settled, f"reliability-by-{unit}")


def planner() -> None:
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        goal = ui.choice("Goal", list(GOALS), "goal", format_func=GOALS.get, width=190)
        points = st.number_input(
            "Points",
            0.1,
            value=None if goal == "margin" else 20.0,
            step=1.0,
            format="%g",
            key=goal,
            bind="query-params",
            placeholder="Suggest",
            width=150,
        )
        systems = st.multiselect("For", ranked, key="for", bind="query-params", placeholder="All systems")
    with st.container(horizontal=True):
        vote, rater, sentence = (
            st.number_input(
                f"Cost per {unit}", 0.0, value=None, format="%g", key=f"per_{unit}", bind="query-params", width=170
            )
            for unit in ("vote", "rater", "sentence")
        )
    plan = ask(
        study.plan,
        where=where,
        margin=points if goal == "margin" else None,
        gap=points if goal == "gap" else None,
        systems=systems,
        cost_per_vote=vote,
        cost_per_rater=rater,
        cost_per_sentence=sentence,
    )
    with top:
        ui.lead(plan)
    columns = {name: ui.number(f"New {name}", "localized") for name in ("raters", "sentences", "votes")}
    columns |= {} if plan.table["cost"].is_null().all() else {"cost": ui.number("Cost", "accounting")}
    limit = ui.number("Limit, in points", "%.1f", "The best that adding only these could ever reach.")
    ui.table(plan.table, {"add": "Add", **columns, "limit": limit})
    ui.caption("A row with no numbers cannot reach the goal." if plan.table["votes"].has_nulls() else "")
    ui.footer(plan, "plan")


ui.tabs({"Has it settled?": curves, "Plan more votes": planner})
