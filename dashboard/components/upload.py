"""The steps of importing on a page: drop files, check how they are read, correct that, confirm."""

from collections.abc import Sequence

import streamlit as st

from voicerank import Study
from voicerank.dashboard.components import import_choices, ui
from voicerank.dashboard.components.context import ask
from voicerank.dashboard.components.import_state import Choices
from voicerank.dashboard.navigation import script_of
from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.advice.preview import Preview
from voicerank.warehouse.importing.readers.files import SUFFIXES
from voicerank.warehouse.refusals import Refusal, Remedy
from voicerank.wording import counted, listed

_SHOWN_ROWS = 8


def import_form(study: Study) -> bool:
    """Returns whether a file has been dropped."""
    uploads = st.file_uploader(
        "Votes, ratings, prices, or a table of systems, sentences or raters",
        list(SUFFIXES),
        accept_multiple_files=True,
        key=f"upload_{st.session_state.get('uploads_done', 0)}",
    )
    if uploads:
        st.session_state.pop("last_change", None)
        _check_and_confirm(study, Choices.of(uploads))
    return bool(uploads)


def _check_and_confirm(study: Study, choices: Choices) -> None:
    # With a fixed place for each step, the options below stay open while the steps above them change.
    with st.container():
        previews = _checked(study, choices)
    if previews:
        # The table that needs attention, if one does.
        choices.last_preview = next((each for each in previews if each.error or each.bad_rows), previews[0])
    with st.container():
        if preview := choices.last_preview:
            import_choices.columns(preview, choices)
            import_choices.meanings(previews, choices)
    import_choices.reading_options(study, choices)
    if previews:
        _first_rows(choices.last_preview or previews[0], len(previews))
    has_bad_rows = any(each.bad_rows for each in previews) and not choices.options.get("skip_invalid")
    choices.checkbox("skip_invalid", import_choices.TITLES["skip_invalid"])
    is_stuck = not previews or has_bad_rows or any(each.error for each in previews) or choices.refusal is not None
    if st.button("Import", type="primary", disabled=is_stuck):
        _load(study, choices)


def _checked(study: Study, choices: Choices) -> list[Preview]:
    """Says how the files read. There are no previews where they cannot be read at all."""
    try:
        previews = ask(study.preview, *choices.paths, **choices.options)
    except VoicerankError as error:
        _stopped(error, choices)
        return []
    if choices.refusal:
        _stopped(choices.refusal, choices)
    else:
        _verdict(previews, choices)
    return previews


def _verdict(previews: Sequence[Preview], choices: Choices) -> None:
    name = previews[0].name if len(previews) == 1 else f"These {len(previews)} tables"
    holds = f"{name} {'holds' if len(previews) == 1 else 'hold'} {listed(dict.fromkeys(p.kind for p in previews))}"
    unexplained = dict.fromkeys(
        f'"{label}"' for p in previews for label, meaning in p.labels.items() if meaning is None
    )
    bad_rows = sum(preview.bad_rows for preview in previews)
    if error := next((preview.error for preview in previews if preview.error), None):
        ui.notice(error, problem=True)
    elif bad_rows and choices.options.get("skip_invalid"):
        ui.headline(f"{holds}, ready to import without {counted(bad_rows, 'row')} that cannot be read.")
    elif unexplained:
        ui.headline(f"{holds}. Say below what is meant by {listed(unexplained)}.")
    elif bad_rows:
        problem = next(preview.problems["problem"][0] for preview in previews if preview.bad_rows)
        ui.headline(f"{holds}, but {counted(bad_rows, 'row')} cannot be read: {problem.partition('. ')[0]}.")
    else:
        ui.headline(f"{holds}, ready to import.")
    remedies = [remedy for preview in previews for remedy in preview.remedies]
    if not (error or remedies):
        kept, private = (dict.fromkeys(c for p in previews for c in getattr(p, part)) for part in ("kept", "private"))
        ui.caption(
            *previews[0].description,
            f"Also kept, as filters and for SQL: {listed(kept, 12)}." if kept else "",
            f"Not stored, for privacy: {listed(private)}." if private else "",
        )
    _remedies(remedies, choices)


def _stopped(error: VoicerankError, choices: Choices) -> None:
    ui.notice(error.cause if isinstance(error, Refusal) else str(error), problem=True)
    _remedies(error.remedies if isinstance(error, Refusal) else (), choices)


def _remedies(remedies: Sequence[Remedy], choices: Choices) -> None:
    """One that needs nothing more of the user is a button. Any other names its control."""
    for place, remedy in enumerate(remedies):
        changed = [name for name, value in remedy.options.items() if value != choices.options.get(name)]
        if remedy.has_blanks:
            # The headline has asked for the answers' meanings already.
            places = listed(import_choices.place_of(name) for name in changed if changed != ["value"])
            ui.caption(f"If {remedy.when}, use {places}." if places else "")
            continue
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                ui.strong(f"If {remedy.when}")
                ui.caption(f"This gives {remedy.gives}" if remedy.gives else "")
            st.button(
                "Read it this way", key=choices.key("remedy", place), on_click=choices.adopt, args=[remedy.options]
            )


def _first_rows(preview: Preview, tables: int) -> None:
    # Until the answers are explained, the few rows that can be read would mislead.
    if preview.bad_rows > preview.rows.height and None in preview.labels.values():
        return
    of_table = f" of {preview.name}" if tables > 1 else ""
    if preview.rows.height:
        ui.subheading(f"The first rows{of_table}" + ("" if preview.error else ", as they will be stored"))
        ui.table(preview.rows.head(_SHOWN_ROWS), {name: name for name in preview.rows.columns})
    if preview.problems.height:
        ui.subheading(f"Rows{of_table} that cannot be read")
        ui.table(preview.problems.head(_SHOWN_ROWS))


def _load(study: Study, choices: Choices) -> None:
    bar = st.progress(0.0, "Importing")

    def advance(name: str, done: float) -> None:
        bar.progress(done, "Importing")

    try:
        summary = study.load(*choices.paths, progress=advance, **choices.options)
    except Refusal as refusal:
        # Only the import itself meets the earlier ones.
        choices.refusal = refusal
        st.rerun()
    except VoicerankError as error:
        bar.empty()
        ui.notice(str(error), problem=True)
        return
    st.session_state["last_change"] = [summary.headline, *summary.notes]
    st.session_state["uploads_done"] = st.session_state.get("uploads_done", 0) + 1
    choices.forget()
    # By its own address: after a first import the root is the leaderboard, and the summary would go unseen.
    st.switch_page(script_of("imports"))
