"""The sidebar's filters, shared by all pages and kept in the URL.

Streamlit can bind a widget to the URL, but it drops a value that it does not know, which would silently
widen a shared slice. Here such a value stays selected, and the page says what is wrong with it.
"""

from datetime import date

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from voicerank import Study
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.kinds.fields import SLICES, UNPOOLED
from voicerank.warehouse.labels import snake_case
from voicerank.warehouse.queries.slices import Slice
from voicerank.wording import titled

_DATES = ("since", "until")
_PLAIN = (*(field.name for field in SLICES), *_DATES)
_OTHER = "where."
"""Other fields get this prefix in the URL, so that no user's column can clash with a page's own option."""
_ALWAYS_SHOWN = 4

Chosen = dict[str, list[str]]


def sidebar(study: Study, kind: str | None) -> Slice:
    chosen = _chosen()
    applied = dict(chosen)
    if kind is not None and study.has(kind):
        with st.sidebar:
            applied = _widgets(study, kind, chosen)
    _write_to_url(chosen)
    if kind is None:
        return Slice()
    since, until = (next(iter(applied.pop(name, [])), None) for name in _DATES)
    return Slice.of(applied, since, until)


def _chosen() -> Chosen:
    """From the URL if the visitor brought it or went back to it.

    Otherwise it may be out of date: a change of page empties it, and a quick second click still sends the one before.
    """
    in_url = {
        key.removeprefix(_OTHER): st.query_params.get_all(key)
        for key in st.query_params
        if key in _PLAIN or key.startswith(_OTHER)
    }
    run = get_script_run_ctx()
    if in_url not in st.session_state.get("written_to_url", []) or (run and run.is_history_navigation):
        st.session_state["filters"] = in_url
    chosen: Chosen = st.session_state["filters"]
    return chosen


def _write_to_url(chosen: Chosen) -> None:
    wanted = {field if field in _PLAIN else _OTHER + field: values for field, values in chosen.items()}
    for key in list(st.query_params):
        if key not in wanted and (key in _PLAIN or key.startswith(_OTHER)):
            del st.query_params[key]
    for key, values in wanted.items():
        if st.query_params.get_all(key) != values:
            st.query_params[key] = values
    if chosen not in (written := st.session_state.setdefault("written_to_url", [{}])):
        written.append(dict(chosen))


def _widgets(study: Study, kind: str, chosen: Chosen) -> Chosen:
    known, unpooled = study.fields(kind), study.unpooled_fields(kind)
    # One kind's scale or arena says nothing about a kind that has none.
    applied = {field: values for field, values in chosen.items() if field in known or field not in UNPOOLED}
    fields = [f for f in dict.fromkeys([*study.slicing_fields(kind), *applied]) if f not in (*unpooled, *_DATES)]
    has_dates = study.has(kind, KINDS[kind].time or "") or any(name in chosen for name in _DATES)
    if fields or unpooled or has_dates:
        st.subheader("Filters", anchor=False)
    for field, values in unpooled.items():
        applied[field] = chosen.get(field, values)[:1]
        st.session_state[_key(field)] = applied[field][0]
        options = list(dict.fromkeys([*values, *applied[field]]))
        help = "These are never pooled, so one shows at a time."
        st.selectbox(_label(field), options, key=_key(field), on_change=_changed, args=(field,), help=help)
    for field in fields[:_ALWAYS_SHOWN]:
        _multiselect(study, kind, field, chosen)
    if fields[_ALWAYS_SHOWN:] or has_dates:
        in_use = any(name in chosen for name in (*fields[_ALWAYS_SHOWN:], *_DATES))
        with st.expander("More filters", expanded=in_use) if fields else st.container():
            for field in fields[_ALWAYS_SHOWN:]:
                _multiselect(study, kind, field, chosen)
            for name in _DATES if has_dates else ():
                st.session_state[_key(name)] = _day(chosen.get(name, [""])[0])
                st.date_input(
                    titled(name),
                    None,
                    key=_key(name),
                    on_change=_changed,
                    args=(name,),
                    min_value=date(1990, 1, 1),
                    max_value=date(2200, 1, 1),
                )
    if chosen:
        st.button("Clear filters", icon=":material/filter_alt_off:", on_click=chosen.clear, type="tertiary")
    return applied


def _multiselect(study: Study, kind: str, field: str, chosen: Chosen) -> None:
    values = study.values(field, kind) if field in study.slicing_fields(kind) else []
    st.session_state[_key(field)] = list(dict.fromkeys(chosen.get(field, [])))
    options = list(dict.fromkeys([*values, *chosen.get(field, [])]))
    st.multiselect(
        _label(field),
        options,
        key=_key(field),
        on_change=_changed,
        args=(field,),
        placeholder="All",
        select_all=False,
    )


def _changed(field: str) -> None:
    value = st.session_state[_key(field)]
    if value:
        st.session_state["filters"][field] = value if isinstance(value, list) else [str(value)]
    else:
        st.session_state["filters"].pop(field, None)


def _key(field: str) -> str:
    return f"filter_{field}"


def _label(field: str) -> str:
    """A label is Markdown, and a field from the URL can be any text."""
    return titled(snake_case(field))


def _day(text: str) -> date | None:
    try:
        day = date.fromisoformat(text[:10])
    except ValueError:
        return None
    return day if 1990 <= day.year < 2200 else None
