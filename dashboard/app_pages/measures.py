"""What do programs make of the audio, and how far do listeners bear them out?"""

import polars as pl
import streamlit as st

from voicerank.analytics.measures.definitions import DESCRIPTIVE, describe
from voicerank.charts.measures import MOST_RECORDINGS
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.errors import NoData

study, where = current()


def title_of(measure: str) -> str:
    return describe(measure).title


def with_titles(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col("measure").replace({name: title_of(name) for name in table["measure"].unique()}))


def risks() -> None:
    try:
        answer = ask(study.at_risk, where=where)
    except NoData as reason:
        ui.caption(str(reason))
        return
    ui.lead(answer)
    if answer.table.height:
        columns = {"system": "System", "problem": "What the machine finds", "liked_by": "What listeners gave it"}
        ui.table(answer.table, columns)
    with st.expander("What counts as at risk"):
        ui.footer(answer, "machine-at-risk")


def by_system() -> None:
    everything = ask(study.measures, where=where)
    names = everything.table["measure"].unique(maintain_order=True).to_list()
    measure = ui.choice("Measure", names, "measure", format_func=title_of)
    answer = ask(study.measures, measure, where=where)
    ui.lead(answer)
    ui.chart(answer.chart(), "Each system's mean machine score with its 95% interval")
    ui.caption(describe(measure).about)
    ui.subheading("Every measure's mean")
    # By place, since another tool's measure can have any name, even "system".
    places = {name: str(place) for place, name in enumerate(names)}
    means = everything.table.with_columns(pl.col("measure").replace(places)).pivot(
        "measure", index="system", values="mean"
    )
    columns = {
        place: ui.number(title_of(name), "percent" if describe(name).format[-1] == "%" else f"%{describe(name).format}")
        for name, place in places.items()
        if name not in DESCRIPTIVE
    }
    if "group" in answer.table:
        means = means.join(answer.table["system", "group"], "system", how="left", maintain_order="left")
        columns = {"group": ui.number("Group", help=f"On {title_of(measure)}. Means compare within one."), **columns}
    ui.table(means, {"system": st.column_config.TextColumn("System", pinned=True), **columns})
    ui.footer(everything, "machine-measures")


def agreement() -> None:
    answer = ask(study.measure_agreement, where=where)
    ui.lead(answer)
    comparisons = {f"{panel}, by {level}": (panel, level) for panel, level in answer.table["against", "level"].rows()}
    chosen = ui.choice("Against the listeners'", list(comparisons), "against", width=320)
    ui.chart(answer.chart(*comparisons[chosen]), "Each measure's agreement with the listeners, with its 95% interval")
    ui.caption("The dashed line is chance. A bar that crosses it shows no agreement.")
    figures = {name: ui.number(name.capitalize(), "%.2f") for name in ("agreement", "low", "high")}
    texts = {"measure": "Measure", "against": "Against", "level": "By", "statistic": "Statistic"}
    counts = {"n": ui.number("Compared", "localized")}
    if answer.table["equal_scores"].sum():
        counts["equal_scores"] = ui.number("Equal scores", "localized", "Votes between clips that it scores alike.")
    ui.table(with_titles(answer.table), {**texts, **figures, **counts})
    ui.footer(answer, "machine-agreement")


def segments() -> None:
    names = ask(study.measure_names, segments=True, where=where)
    names = sorted(names, key=lambda name: name != "speaker_similarity")
    with st.container(horizontal=True):
        measure = ui.choice("Measure", names, "along", format_func=title_of)
        answer = ask(study.measure_segments, measure, where=where)
        systems = answer.table["system"].unique(maintain_order=True).to_list()
        if system := ui.choice("System", systems, "of", index=None, placeholder="All"):
            answer = ask(study.measure_segments, measure, where=where.narrowed("system", system))
    ui.lead(answer)
    ui.chart(answer.chart(), "A machine measure along each long recording")
    ui.caption(
        describe(measure).about,
        f"A line for each recording, up to the {MOST_RECORDINGS} with the worst segments."
        + (" Beyond a dashed line is a fault." if describe(measure).sound else ""),
    )
    ui.footer(answer, "machine-segments")


st.badge("Machine scores: given by programs, not by listeners", color="violet", icon=":material/memory:")
risks()
has_segments = bool(ask(study.measure_names, segments=True, where=where))
ui.tabs(
    {
        "By system": by_system,
        "Agreement with listeners": agreement,
        "Along long recordings": segments if has_segments else None,
    }
)
