"""The controls with which people correct how a file is read: one for each option of an import."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from voicerank import Study
from voicerank.analytics.pricing.quotes import UNITS
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.import_state import WIDTH, Choices
from voicerank.warehouse.importing.advice.preview import Preview
from voicerank.warehouse.importing.options import DATE_ORDERS, MATRICES
from voicerank.warehouse.importing.readers.files import SUFFIXES
from voicerank.warehouse.importing.shapes.patterns import HEADERS
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.labels import snake_case
from voicerank.wording import spoken, titled

TITLES = {
    "map": "Columns",
    "value": "What the answers mean",
    "currency_rate": "Exchange rates",
    "kind": "Kind of data",
    "encoding": "Encoding",
    "sheet": "Sheet",
    "date_order": "Date order",
    "scale": "Scale",
    "positive": "A positive grade favours",
    "no_header": "The first row is data, not headers",
    "matrix": "Matrix of wins",
    "pattern": "Fields inside a column",
    "key": "Key to a form's questions",
    "query": "SQL that reshapes the file",
    "set": "A value for every row",
    "replace": "Imports that it corrects",
    "merge": "Add only the rows that a similar import lacks",
    "keep_duplicates": "Count every row, also one that is already there",
    "skip_invalid": "Skip rows that cannot be read, and keep them for review",
}
"""Each option's control."""
_ALWAYS_SHOWN = ("map", "value", "currency_rate", "skip_invalid")
_ENCODINGS = ("cp1252", "utf-16", "cp1250", "cp1251", "cp1256", "shift_jis", "gb18030")
_MEANINGS = {
    "outcome": {
        "a": "A is better",
        "b": "B is better",
        "both_good": "Both good",
        "both_bad": "Both bad",
        "tie": "A tie",
        "name": "The system of that name",
    },
    "verdict": {"yes": "Right", "no": "Wrong", "unclear": "Unclear"},
    "grade": {str(grade): f"{grade:+}" if grade else "0" for grade in range(-3, 4)},
    "score": {str(score): str(score) for score in range(1, 6)},
}


def place_of(option: str) -> str:
    return f'"{TITLES[option]}"' + ("" if option in _ALWAYS_SHOWN else " under Reading options")


def columns(preview: Preview, choices: Choices) -> None:
    st.subheader(TITLES["map"], anchor=False)
    wanted = (*preview.needs, *preview.columns, "rater", "sentence", *choices.options.get("map", ()))
    fields = list(dict.fromkeys([*preview.fields, *choices.options.get("map", ())]))

    def pick(names: Sequence[str]) -> None:
        with st.container(horizontal=True):
            for name in names:
                found = preview.columns.get(name)
                cleared = "" if found and choices.get("map", name) is None else None
                choices.select(
                    "map",
                    name,
                    titled(snake_case(name)),
                    preview.headers,
                    "Not in the file",
                    shown=found,
                    cleared=cleared,
                )

    pick([name for name in fields if name in wanted])
    with st.expander("Other fields"):
        pick([name for name in fields if name not in wanted])
        if preview.kind == "votes":
            _adder(choices, "Read as a further axis", preview.kept, lambda c: choices.put("map", f"axis_{c}", c))
    currencies = dict.fromkeys([*preview.currencies, *choices.options.get("currency_rate", ())])
    if preview.kind == "systems" and "price" in preview.columns and "price_unit" not in preview.columns:
        shown = preview.rows["price_unit"].first() if "price_unit" in preview.rows.columns else None
        choices.select("set", "price_unit", "What each price buys", UNITS, "Choose", shown=shown, format_func=spoken)
    if currencies:
        st.subheader(TITLES["currency_rate"], anchor=False)
        with st.container(horizontal=True):
            for currency in currencies:
                with _under(f"US dollars for 1 {currency}"):
                    choices.text("currency_rate", currency, "Rate", "Such as 0.012", label_visibility="collapsed")


def meanings(previews: Sequence[Preview], choices: Choices) -> None:
    """Those that lacked one keep their place once they have it."""
    labels = {label: (meant, p.answer or "") for p in previews for label, meant in p.labels.items()}
    answer = choices.last_preview.answer if choices.last_preview else None
    labels = dict.fromkeys(choices.options.get("value", ()), (None, answer or "")) | labels
    if labels:
        st.subheader(TITLES["value"], anchor=False)
    with st.container(horizontal=True):
        for label, (meant, answer) in sorted(labels.items()):
            known = _MEANINGS.get(answer, {}) | {"blank": "No answer"}
            with _under(label[:60]):
                choices.select(
                    "value",
                    label,
                    "Meaning",
                    list(known),
                    "Choose",
                    shown=meant,
                    format_func=lambda meaning, known=known: known.get(meaning, meaning),
                    accept_new_options=answer not in ("outcome", "verdict"),
                    label_visibility="collapsed",
                )


def reading_options(study: Study, choices: Choices) -> None:
    preview = choices.last_preview
    with st.expander("Reading options", icon=":material/tune:"):
        with st.container(horizontal=True):
            choices.select("kind", None, TITLES["kind"], list(KINDS), "From the columns")
            choices.select("encoding", None, TITLES["encoding"], _ENCODINGS, "UTF-8", accept_new_options=True)
            choices.text("sheet", None, TITLES["sheet"], "All that fit")
            choices.select("date_order", None, TITLES["date_order"], DATE_ORDERS, "From the dates")
            choices.text("scale", None, TITLES["scale"], "For ratings: 1-5")
            choices.select("positive", None, TITLES["positive"], "ab", "For grades", format_func=str.upper)
            choices.select("matrix", None, TITLES["matrix"], MATRICES, "It is none")
        choices.checkbox("no_header", TITLES["no_header"])
        ui.subheading(TITLES["set"])
        fields = [name for name in preview.fields if name not in preview.columns] if preview else []
        _entries(choices, "set", ["language", "test"], fields, "Another field", "For every row", titled)
        ui.subheading(TITLES["pattern"])
        headers = [*(preview.headers if preview else ()), HEADERS]
        _entries(choices, "pattern", [], headers, "Column", "{system}_{sentence}.wav", str)
        _key(choices)
        hint = "select Model as system, Stars as score from file"
        choices.control(st.text_area, "query", label=TITLES["query"], placeholder=hint, shown="")
        imports = study.imports().table
        live = dict(imports.filter(imports["undone_at"].is_null()).select("id", "source").iter_rows())
        if live:
            live = dict.fromkeys(choices.get("replace") or (), "undone") | live
            named: dict[str, Any] = {"options": list(live), "format_func": lambda number: f"{number}: {live[number]}"}
            choices.control(st.multiselect, "replace", label=TITLES["replace"], shown=[], placeholder="None", **named)
        choices.checkbox("merge", TITLES["merge"])
        choices.checkbox("keep_duplicates", TITLES["keep_duplicates"])


def _entries(
    choices: Choices,
    option: str,
    usual: list[str],
    others: list[str],
    title: str,
    hint: str,
    name: Callable[[str], str],
) -> None:
    """A box for each entry of an option, and a way to add one."""
    opened = st.session_state.setdefault(choices.key(option, "opened"), [])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for entry in dict.fromkeys([*usual, *choices.options.get(option, ()), *opened]):
            if entry != "price_unit":
                with _under(name(entry)):
                    choices.text(option, entry, TITLES[option], hint, label_visibility="collapsed")
        _adder(choices, title, others, opened.append)


def _adder(choices: Choices, title: str, names: Sequence[str], add: Callable[[str], None]) -> None:
    def changed() -> None:
        if chosen := st.session_state[key]:
            add(chosen)
        st.session_state[key] = None

    key = choices.key(title)
    st.selectbox(title, names, None, key=key, on_change=changed, accept_new_options=True, width=WIDTH)


def _key(choices: Choices) -> None:
    def changed() -> None:
        upload = st.session_state[key]
        choices.put("key", None, upload and choices.on_disk(upload))

    key = choices.key("key")
    about = "A row for each column of answers: `column` (its header or place), and fields such as `system_a`."
    st.file_uploader(TITLES["key"], list(SUFFIXES), key=key, on_change=changed, help=about)


def _under(text: str) -> DeltaGenerator:
    """A place for a control whose label is the user's text, which a real label would read as Markdown."""
    box = st.container(width=WIDTH, gap="xxsmall")
    with box:
        ui.label(text)
    return box
