"""Several boards as one HTML table, a row each, for the page and for the report."""

from html import escape
from typing import Any

from voicerank.questions.preference.board_wording import outsiders
from voicerank.questions.preference.leaderboard import Leaderboard, Standing
from voicerank.wording import listed

MOST_SYSTEMS = 12
_CELL = "padding:.4rem .6rem;border-bottom:1px solid rgba(128,132,143,.25);"
_CENTRED = _CELL + "text-align:center;white-space:nowrap;"
_LEADS = "background:rgba(0,114,178,.36);font-weight:700"
_SHARES = "background:rgba(0,114,178,.15);font-weight:600"
_UNTESTED = "opacity:.55;font-style:italic;font-size:.8em"
KEY = (
    "Each cell gives a system's place, then its rating. A range such as 2–3 means that the votes cannot separate "
    "those places. Strong blue leads; faint blue may be first; * is provisional. Ratings compare within a row only."
)


def grid_html(answer: Leaderboard, corner: str) -> str:
    """The first `MOST_SYSTEMS` systems by mean rating get a column; each row names its leaders regardless."""
    systems = answer.systems[:MOST_SYSTEMS]
    head = "".join(f'<th scope="col" style="{_CELL}text-align:left">{escape(t)}</th>' for t in (corner, "Best"))
    head += "".join(f'<th scope="col" style="{_CELL}text-align:center">{escape(name)}</th>' for name in systems)
    body = "".join(_row(standing, systems) for standing in answer.parts)
    rows = f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    table = f'<table style="border-collapse:collapse;width:100%">{rows}</table>'
    return f'<div style="overflow-x:auto">{table}</div>'


def _row(standing: Standing, systems: list[str]) -> str:
    leaders, rows = standing.leaders, {row["system"]: row for row in standing.detailed.iter_rows(named=True)}
    best = f"<b>{escape(listed(leaders, 4))}</b>"
    if standing.board.group.max() > 1:
        best += "<br><small>in the largest group</small>"
    elif len(leaders) > 1:
        best += "<br><small>too close to call</small>"
    elif waiting := outsiders(standing.board):
        best += f"<br><small>or {escape(listed(waiting, 2))}, with few votes</small>"
    cells = "".join(_cell(rows.get(name), leaders) for name in systems)
    name = f'<th scope="row" style="{_CELL}text-align:left">{escape(standing.name)}</th>'
    return f'<tr>{name}<td style="{_CELL}min-width:9em">{best}</td>{cells}</tr>'


def _cell(row: dict[str, Any] | None, leaders: list[str]) -> str:
    if row is None:
        return f'<td style="{_CENTRED}"><span style="{_UNTESTED}">not tested</span></td>'
    first = row["group"] == 1 and row["rank"] == 1
    look = "" if not first else _LEADS if leaders == [row["system"]] else _SHARES
    mark = "*" if row["status"] == "provisional" else ""
    detail = f"{row['rating']:.0f}" if row["group"] == 1 else f"in group {row['group']}"
    small = f'<small style="opacity:.75;font-weight:400">· {detail}</small>'
    return f'<td style="{_CENTRED}{look}">{row["ranks"]}{mark} {small}</td>'
