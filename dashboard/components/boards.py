"""A board as the pages show it."""

import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.questions.preference.leaderboard import Leaderboard, Standing

RANK = st.column_config.TextColumn("Rank", help="The best and worst place that the data allows.")


def show_board(answer: Leaderboard) -> None:
    """Its sentence, its chart, and a table for each of its standings."""
    ui.lead(answer)
    ui.chart(answer.chart(), "Each system's rating with its 95% interval")
    board_tables(answer)


def board_tables(answer: Leaderboard) -> None:
    for standing in answer.parts:
        if standing.name:
            ui.subheading(standing.name)
        board_table(standing)


def board_table(standing: Standing) -> None:
    board = ui.with_interval(standing.detailed)
    columns = {
        "ranks": RANK,
        "system": "System",
        "tier": ui.number("Tier", help="No system is clearly behind the first of its tier."),
        "rating": ui.number("Rating", help="100 points more means being preferred 64% of the time."),
        "interval": "95% interval",
        "win_rate": ui.Percent("Win rate", "Against the opponents that it met. A tie is half a win.", decimals=1),
        "votes": ui.number("Votes", "localized"),
    }
    if board["group"].n_unique() > 1:
        columns = {"group": "Group", **columns}
    if "provisional" in board["status"]:
        columns["status"] = "Status"
    ui.table(board, columns)
