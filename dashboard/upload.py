"""The steps of importing on a page: drop a file, check how it is read, correct that, confirm."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from voicerank import Study
from voicerank.dashboard import ui
from voicerank.dashboard.navigation import script_of
from voicerank.errors import VoicerankError
from voicerank.questions.imports import ImportOptions
from voicerank.warehouse.importing.files import SUFFIXES
from voicerank.warehouse.importing.options import DATE_ORDERS
from voicerank.warehouse.importing.preview import Preview
from voicerank.warehouse.kinds import KINDS
from voicerank.wording import counted, listed, titled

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
_SHOWN_ROWS = 8
_CONTROLS = {
    r"Say which is which.*": "Choose the columns below, or another kind of data under Reading options.",
    r"Say what it means, as in --value.*?\)": "Choose its meaning under What the answers mean",
    r"Say which: --value.*?sides": "Choose its meaning under What the answers mean",
    r"Say which with --date-order.*": "Choose the date order under Reading options.",
    r"Name its encoding with --encoding": "Choose its encoding under Reading options",
    r"[Aa]dd --kind (\w+)": r"choose \1 as the kind under Reading options",
    r"say which column is which, as in --map.*": "choose another kind there.",
    r"--skip-invalid loads": "skipping loads",
}
"""Messages name command-line options; on the page, each is a control."""


def import_form(study: Study) -> None:
    key = f"upload_{st.session_state.get('uploads_done', 0)}"
    upload = st.file_uploader("Votes, ratings, or a table of systems, sentences or raters", list(SUFFIXES), key=key)
    if upload is None:
        return
    st.session_state.pop("last_change", None)
    path, key = _on_disk(upload), upload.file_id
    verdict, columns, meanings = st.container(), st.container(), st.container()
    options = _reading_options(key)
    try:
        # Each step is offered what the steps before it lead to, so a correction never hides its own control.
        with columns:
            options["map"] = _corrected_columns(study.preview(path, **options)[0], key)
        with meanings:
            options["value"] = _corrected_labels(study.preview(path, **options)[0], key)
        previews = study.preview(path, **options)
    except VoicerankError as error:
        with verdict:
            ui.notice(_for_the_page(error), problem=True)
        return
    with verdict:
        for preview in previews:
            _verdict(preview)
    for preview in previews:
        _first_rows(preview)
    options["skip_invalid"] = st.checkbox("Skip rows that cannot be read, and keep them for review", key=f"{key}_skip")
    if st.button("Import", type="primary", disabled=any(preview.error for preview in previews)):
        _load(study, path, options)


def _for_the_page(message: object) -> str:
    text = str(message)
    for option, control in _CONTROLS.items():
        text = re.sub(option, control, text)
    return text


def _on_disk(upload: UploadedFile) -> Path:
    """In a folder that goes when the session drops it."""
    if st.session_state.get("upload_on_disk", (None,))[0] != upload.file_id:
        folder = TemporaryDirectory(prefix="voicerank-")
        path = Path(folder.name) / Path(upload.name.replace("\\", "/")).name
        path.write_bytes(upload.getbuffer())
        st.session_state["upload_on_disk"] = (upload.file_id, path, folder)
    return Path(st.session_state["upload_on_disk"][1])


def _reading_options(key: str) -> ImportOptions:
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


def _corrected_columns(preview: Preview, key: str) -> dict[str, str]:
    st.subheader("Columns", anchor=False)
    main = [field for field in preview.fields if field in preview.needs or field in preview.columns]
    chosen = {}

    def pick(fields: list[str]) -> None:
        with st.container(horizontal=True):
            for field in fields:
                found = preview.columns.get(field)
                index = preview.headers.index(found) if found else None
                column = st.selectbox(
                    titled(field),
                    preview.headers,
                    index,
                    placeholder="Not in the file",
                    key=f"{key}_{preview.kind}_{field}",
                    width=200,
                )
                if column != found:
                    chosen[field] = column or ""

    pick(main)
    with st.expander("Other fields"):
        pick([field for field in preview.fields if field not in main])
    return chosen


def _corrected_labels(preview: Preview, key: str) -> dict[str, str]:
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


def _verdict(preview: Preview) -> None:
    if preview.error:
        ui.notice(_for_the_page(preview.error), problem=True)
        return
    if unexplained := [f'"{label}"' for label, meaning in preview.labels.items() if meaning is None]:
        ui.headline(f"{preview.name} holds {preview.kind}. Say below what is meant by {listed(unexplained)}.")
    elif preview.problems.height:
        ui.headline(
            f"{preview.name} holds {preview.kind}, but {counted(preview.problems.height, 'row')} cannot be read."
        )
    else:
        ui.headline(f"{preview.name} holds {preview.kind}, ready to import.")
    ui.caption(
        f"Also kept, as filters and for SQL: {listed(preview.kept, 12)}." if preview.kept else "",
        f"Not stored, for privacy: {listed(preview.private)}." if preview.private else "",
    )


def _first_rows(preview: Preview) -> None:
    if preview.rows.height:
        ui.subheading("The first rows" + ("" if preview.error else ", as they will be stored"))
        ui.table(preview.rows.head(_SHOWN_ROWS), {name: name for name in preview.rows.columns})
    if preview.problems.height:
        ui.subheading("Rows that cannot be read")
        shown = preview.problems.head(_SHOWN_ROWS)
        ui.table(shown.with_columns(problem=pl.Series(map(_for_the_page, shown["problem"]))))


def _load(study: Study, path: Path, options: ImportOptions) -> None:
    bar = st.progress(0.0, "Importing")

    def advance(name: str, done: float) -> None:
        bar.progress(done, "Importing")

    try:
        summary = study.load(path, progress=advance, **options)
    except VoicerankError as error:
        bar.empty()
        ui.notice(_for_the_page(error), problem=True)
        return
    st.session_state["last_change"] = [summary.headline, *summary.notes]
    st.session_state["uploads_done"] = st.session_state.get("uploads_done", 0) + 1
    del st.session_state["upload_on_disk"]
    # By its own address: after a first import the root is the leaderboard, and the summary would go unseen.
    st.switch_page(script_of("imports"))
