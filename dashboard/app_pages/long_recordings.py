"""Does quality hold up over a long recording?"""

from voicerank.charts.boards import MOST_LINES
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.dashboard.components.score_tables import charts, parts_table, score_column
from voicerank.questions.ratings.long_recordings import FLAGS

study, where = current()
drift = ask(study.drift, where=where)
flags = [flag for flag in FLAGS if drift.table[f"{flag}_share"].is_not_null().any()]
ui.lead(drift)
COLUMNS = {
    "system": "System",
    "verdict": "Verdict",
    "per_minute": ui.number("Change per minute", "%+.3f"),
    "interval": "Interval",
    "mos": score_column("Mean score", drift),
    "recordings": ui.number("Recordings"),
    "ratings": ui.number("Ratings", "localized"),
}


def along(by: str | None = None) -> None:
    systems = drift.table["system"].unique(maintain_order=True).to_list()
    can_narrow = "system" in study.fields("ratings")
    system = ui.choice("System", systems, "system", index=None, placeholder="All systems") if can_narrow else None
    chosen = where.narrowed("system", system) if system else where
    answer = ask(study.segments, where=chosen, by=by)
    ui.subheading(answer.headline)
    charts(answer, "Each system's mean score along the recording")
    crowded = system is None and len(systems) > MOST_LINES
    ui.caption("A band is a 95% interval.", f"The {MOST_LINES} highest-scoring systems are shown." if crowded else "")
    if by:
        parts_table(ask(study.drift, where=chosen, by=by), COLUMNS, "+.3f")
    ui.footer(answer, "segments")


def slopes() -> None:
    if drift.table["low"].is_not_null().any():
        ui.chart(drift.chart(), "Each system's change in score per minute")
        ui.caption("A bar wholly left of the dashed line is a score that falls as the recording goes on.")
    parts_table(drift, COLUMNS, "+.3f")
    ui.footer(drift, "drift")


def faults() -> None:
    for flag in flags:
        ui.subheading(FLAGS[flag])
        ui.chart(drift.share_chart(flag), FLAGS[flag])
    parts_table(drift, {"system": "System", **{f"{flag}_share": ui.Percent(FLAGS[flag]) for flag in flags}})
    ui.footer(drift, "drift", ["Each rater's answer on a segment counts once. The bars are 95% intervals."])


views = {
    "Along the recording": along,
    "Drift test": slopes,
    "By speaker": (lambda: along("speaker")) if "speaker" in study.slicing_fields("ratings") else None,
    "Artefacts and speakers": faults if flags else None,
}
ui.tabs(views)
