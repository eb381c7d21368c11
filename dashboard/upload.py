"""The steps of importing on a page: drop a file, check how it is read, correct that, confirm."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from voicerank import Study
from voicerank.dashboard import ui
from voicerank.dashboard.context import ask
from voicerank.dashboard.import_choices import corrected_columns, corrected_labels, reading_options
from voicerank.dashboard.navigation import script_of
from voicerank.errors import VoicerankError
from voicerank.questions.imports import ImportOptions
from voicerank.warehouse.importing.files import SUFFIXES
from voicerank.warehouse.importing.preview import Preview
from voicerank.wording import counted, listed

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


def import_form(study: Study) -> bool:
    """Returns whether a file has been dropped."""
    key = f"upload_{st.session_state.get('uploads_done', 0)}"
    upload = st.file_uploader(
        "Votes, ratings, prices, or a table of systems, sentences or raters", list(SUFFIXES), key=key
    )
    if upload is not None:
        _check_and_confirm(study, upload)
    return upload is not None


def _check_and_confirm(study: Study, upload: UploadedFile) -> None:
    st.session_state.pop("last_change", None)
    path, key = _on_disk(upload), upload.file_id
    verdict, columns, meanings = st.container(), st.container(), st.container()
    options = reading_options(key)
    try:
        # Each step is offered what the steps before it lead to, so a correction never hides its own control.
        with columns:
            options["map"] = corrected_columns(ask(study.preview, path, **options)[0], key)
        with meanings:
            options["value"] = corrected_labels(ask(study.preview, path, **options)[0], key)
        previews = ask(study.preview, path, **options)
    except VoicerankError as error:
        with verdict:
            ui.notice(_for_the_page(error), problem=True)
        return
    with verdict:
        for preview in previews:
            _verdict(preview)
    for preview in previews:
        _first_rows(preview)
    has_bad_rows = any(preview.problems.height for preview in previews)
    options["skip_invalid"] = st.checkbox("Skip rows that cannot be read, and keep them for review", key=f"{key}_skip")
    stuck = any(preview.error for preview in previews) or (has_bad_rows and not options["skip_invalid"])
    if st.button("Import", type="primary", disabled=stuck):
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
    if preview.problems.height > preview.rows.height and None in preview.labels.values():
        return  # Until the answers are explained, the few rows that can be read would mislead.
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
