"""Which qualities go with being preferred?"""

import streamlit as st

from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import ask, current
from voicerank.wording import titled

study, where = current()
drivers = ask(study.drivers, where=where)
ui.lead(drivers)


def what_matters() -> None:
    weight, effect = st.columns(2, gap="large")
    with weight:
        ui.subheading("How far each axis moves the prediction")
        ui.chart(drivers.chart(), "The mean absolute SHAP value of each axis with its 95% interval")
    with effect:
        ui.subheading("When a clip turns from bad to good on it")
        ui.chart(drivers.effect_chart(), "The change in the chance of being liked for each axis")
    ui.caption(ask(study.drivers, where=where, accuracy=True).headline)
    ui.footer(drivers, "drivers")


def predictions() -> None:
    top = st.container()
    held: list[str] = []
    if len(languages := ask(study.drivers, where=where, accuracy=True).table["language"].unique().sort()) > 1:
        held = top.multiselect(
            "Train without", languages, key="holdout", bind="query-params", placeholder="Each language in turn"
        )
    tested = ask(study.drivers, where=where, accuracy=True, holdout={"language": held} if held else None)
    ui.headline(tested.headline)
    ui.chart(tested.chart(), "Held-out accuracy of XGBoost, a logistic model and the commoner answer")
    shares = {
        "accuracy": "XGBoost",
        "logistic": "Logistic model",
        "baseline": "Commoner answer",
        "decisive_accuracy": "XGBoost, decisive votes",
    }
    ui.table(
        tested.table,
        {
            "language": "Held out",
            **{name: ui.Percent(title, decimals=1) for name, title in shares.items()},
            "votes": ui.number("Votes", "localized"),
        },
    )
    ui.footer(tested, "drivers-accuracy")


def by_slice() -> None:
    field = ui.choice("Compare across", study.slicing_fields(), "by", format_func=titled)
    sliced = ask(study.drivers, where=where.without(field) if field in study.unpooled_fields() else where, by=field)
    ui.headline(sliced.headline)
    ui.chart(sliced.chart(), "The mean absolute SHAP value of each axis in each slice")
    ui.caption("Mean absolute SHAP values, from a model of each slice. Point at one for its interval.")
    ui.footer(sliced, f"drivers-by-{field}")


def for_system() -> None:
    system = ui.choice("System", ask(study.leaderboard, where=where).systems, "system")
    gains = ask(study.drivers, where=where, system=system)
    ui.headline(gains.headline)
    ui.chart(gains.chart(), "What the system gains or loses on each axis, with its 95% interval")
    ui.footer(gains, "drivers-of-system")


ui.tabs(
    {
        "What matters": what_matters,
        "How well it predicts": predictions,
        "By language or slice": by_slice if study.slicing_fields() else None,
        "For one system": for_system,
    }
)
