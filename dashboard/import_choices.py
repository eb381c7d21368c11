"""The controls with which people correct how a file is read."""

from collections.abc import Sequence

import streamlit as st

from voicerank.questions.imports import ImportOptions
from voicerank.warehouse.importing.options import DATE_ORDERS
from voicerank.warehouse.importing.preview import Preview
from voicerank.warehouse.kinds import KINDS
from voicerank.wording import titled

_ENCODINGS = ("cp1252", "utf-16", "cp1250", "cp1251", "cp1256", "shift_jis", "gb18030")
_MEANINGS = {
    "a": "A is better",
    "b": "B is better",
    "both_good": "Both good",
    "both_bad": "Both bad",
    "tie": "A tie",
    "blank": "No answer",
    "name": "The system of that name",
}


def reading_options(key: str) -> ImportOptions:
    with st.expander("Reading options", icon=":material/tune:"), st.container(horizontal=True):

        def choose(label: str, options: Sequence[str], default: str) -> str | None:
            return st.selectbox(label, options, None, placeholder=default, key=f"{key}_{label}", width=200)

        options = ImportOptions(
            kind=choose("Kind of data", list(KINDS), "From the columns"),
            encoding=choose("Encoding", _ENCODINGS, "UTF-8"),
            date_order=choose("Date order", DATE_ORDERS, "From the dates"),
        )
        typed = {
            name: st.text_input(titled(name), placeholder=hint, key=f"{key}_{name}", width=200).strip()
            for name, hint in (
                ("sheet", "All that fit"),
                ("scale", "For ratings: 1-5"),
                ("language", "For every row"),
                ("test", "For every row"),
            )
        }
    options["sheet"], options["scale"] = typed.pop("sheet") or None, typed.pop("scale") or None
    options["set"] = {name: value for name, value in typed.items() if value}
    return options


def corrected_columns(preview: Preview, key: str) -> dict[str, str]:
    st.subheader("Columns", anchor=False)
    main = [field for field in preview.fields if field in preview.needs or field in preview.columns]
    chosen = {}

    def pick(fields: list[str]) -> None:
        with st.container(horizontal=True):
            for field in fields:
                found = preview.columns.get(field)
                # Set here rather than as the box's default, which could not be cleared.
                st.session_state.setdefault(own := f"{key}_{preview.kind}_{field}_{found}", found)
                column = st.selectbox(
                    titled(field),
                    preview.headers,
                    None,
                    placeholder="Not in the file",
                    key=own,
                    width=200,
                )
                if column != found:
                    chosen[field] = column or ""

    pick(main)
    with st.expander("Other fields"):
        pick([field for field in preview.fields if field not in main])
    return chosen


def corrected_labels(preview: Preview, key: str) -> dict[str, str]:
    if preview.labels:
        st.subheader("What the answers mean", anchor=False)
    chosen = {}
    with st.container(horizontal=True):
        for label, meaning in preview.labels.items():
            with st.container(width=200, gap="xxsmall"):
                st.text(label[:60])
                index = list(_MEANINGS).index(meaning) if meaning else None
                picked = st.selectbox(
                    "Meaning",
                    _MEANINGS,
                    index,
                    _MEANINGS.__getitem__,
                    key=f"{key}_label_{label}",
                    placeholder="Choose",
                    label_visibility="collapsed",
                )
            if picked and picked != meaning:
                chosen[label] = picked
    return chosen
