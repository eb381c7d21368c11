"""A shortlist's limits as widgets, for the Shortlist and Report pages."""

from typing import TypedDict

import streamlit as st

from voicerank import Study


class ChosenLimits(TypedDict, total=False):
    max_price: float | None
    min_speed: float | None
    open_weights: bool
    provider: list[str]


def limit_widgets(study: Study) -> ChosenLimits:
    """Only the limits that the study has data for. They stay in the URL and follow the visitor between pages."""
    limits: ChosenLimits = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if study.has("systems", "price"):
            limits["max_price"] = _amount("Budget, $ per million characters", "max_price", step=5.0)
        if study.has("speed"):
            limits["min_speed"] = _amount("Minimum characters a second", "min_speed", step=10.0)
        if providers := study.providers():
            limits["provider"] = st.multiselect(
                "Provider",
                providers,
                placeholder="Any",
                select_all=False,
                accept_new_options=True,  # or a mistaken provider in a shared link would be dropped in silence
                width=200,
                key="provider",
                bind="query-params",
                persist_state="session",
            )
        if study.has("systems", "open_weights"):
            limits["open_weights"] = st.toggle(
                "Open weights only", key="open_weights", bind="query-params", persist_state="session"
            )
    return limits


def _amount(label: str, key: str, step: float) -> float | None:
    return st.number_input(
        label,
        min_value=0.0,
        value=None,
        step=step,
        format="%g",
        placeholder="Any",
        width=200,
        key=key,
        bind="query-params",
        persist_state="session",
    )
