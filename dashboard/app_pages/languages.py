"""Which system is best in each language, or in each value of any other field?"""

import streamlit as st

from voicerank.charts.boards import MOST_LINES
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.boards import show_board
from voicerank.dashboard.components.context import ask, current
from voicerank.report.grid import KEY, MOST_SYSTEMS, grid_html
from voicerank.wording import spoken, titled

study, where = current()
field = ui.choice("Compare across", study.slicing_fields(), "by", format_func=titled)
# An arena is shown one at a time, except when the arenas themselves are compared.
where = where.without(field) if field in study.unpooled_fields() else where
boards = ask(study.leaderboard, where=where, by=field)
ui.lead(boards)
st.html(grid_html(boards, titled(field)))
more = len(boards.systems) - MOST_SYSTEMS
ui.caption(KEY, f"{more} further systems are in the boards below and in the download." if more > 0 else "")


def own_board() -> None:
    value = ui.choice(titled(field), list(dict.fromkeys(each.labels[field] for each in boards.parts)), "board")
    board = ask(study.leaderboard, where=where.narrowed(field, value))
    show_board(board)


def shifts() -> None:
    ui.chart(boards.shift_chart(), "Each system's place on each board")
    ui.caption(
        "A hollow mark is a place that the votes do not settle. A system also moves up where a rival was not tested.",
        f"The {MOST_LINES} systems with the highest mean rating are shown." if len(boards.systems) > MOST_LINES else "",
    )


ui.tabs({f"Each {spoken(field)}'s board": own_board, "How ranks shift": shifts})
ui.footer(boards, f"leaderboard-by-{field}")
