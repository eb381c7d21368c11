"""A board's table as the pages show it."""

import polars as pl
import streamlit as st

from voicerank.dashboard import ui
from voicerank.questions.leaderboard import Standing


def board_table(standing: Standing) -> None:
    board = standing.detailed.with_columns(
        interval=pl.format("{} to {}", *(pl.col(end).round().cast(pl.Int64) for end in ("low", "high"))),
        win_rate=100 * pl.col("win_rate"),
    )
    columns = {
        "ranks": st.column_config.TextColumn("Rank", help="The best and worst place that the intervals allow."),
        "system": "System",
        "tier": ui.number("Tier", help="No system is clearly behind the first of its tier."),
        "rating": ui.number("Rating", help="100 points more means being preferred 64% of the time."),
        "interval": "95% interval",
        "win_rate": ui.number("Win rate", "%.1f%%", "Against the opponents that it met. A tie is half a win."),
        "votes": ui.number("Votes", "localized"),
    }
    if board["group"].n_unique() > 1:
        columns = {"group": "Group", **columns}
    if "provisional" in board["status"]:
        columns["status"] = "Status"
    ui.table(board, columns)
