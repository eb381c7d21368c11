"""How fast does each system generate speech?"""

from voicerank.charts.boards import MOST_LINES
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.wording import titled

study, where = current()
speed = ask(study.throughput, where=where)
ui.lead(speed)


def latest() -> None:
    ui.chart(speed.chart(), "Each system's median characters per second")
    ui.caption("A mark is the median, and its bar spans the middle half of the timings.")
    labels = dict.fromkeys(field for part in speed.parts for field in part.labels)
    columns = {
        **{field: titled(field) for field in labels},
        "system": "System",
        "chars_per_second": ui.number("Chars a second", "%.1f"),
        "lower_quartile": ui.number("Lower quartile", "%.1f"),
        "upper_quartile": ui.number("Upper quartile", "%.1f"),
        "timings": ui.number("Timings", "localized", "In its last three days."),
        "characters": ui.number("Characters", "localized", "The median length of its texts."),
        "last_measured": ui.moment("Last timed (UTC)"),
    }
    ui.table(speed.table, columns)
    ui.footer(speed, "throughput")


def past() -> None:
    history = ask(study.throughput, where=where, history=True)
    ui.chart(history.chart(), "Each system's three-day median on each day")
    ui.caption(
        "Each mark is the three-day median as it stood on that day, for up to a year.",
        f"The {MOST_LINES} fastest systems are shown; the download has all." * (speed.table.height > MOST_LINES),
    )
    ui.footer(history, "throughput-history")


ui.tabs({"Latest": latest, "History": past})
