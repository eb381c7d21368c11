"""One system's votes on a sentence, with both clips of each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl
import streamlit as st

from voicerank.arena.sound import decode
from voicerank.dashboard.components import ui
from voicerank.dashboard.components.context import current
from voicerank.dashboard.sharing import Sharing
from voicerank.questions.answer import Answer
from voicerank.wording import listed, spoken

_RESULTS = {"lost": "Lost to", "won": "Beat", "tie": "Tied with", "both_good": "Both good:", "both_bad": "Both bad:"}


def sentence_votes(votes: Answer, system: str) -> None:
    ui.caption(votes.headline)
    playable = [vote for vote in votes.table.iter_rows(named=True) if vote["audio"] or vote["opponent_audio"]]
    if playable:
        place = ui.choice(
            "Vote",
            range(1, len(playable) + 1),
            "vote",
            format_func=lambda place: f"{place}. {_summary(playable[place - 1])}",
            width="stretch",
        )
        vote = playable[place - 1]
        sides = ((system, vote["audio"]), (vote["opponent"], vote["opponent_audio"]))
        for column, (name, path) in zip(st.columns(2), sides, strict=True):
            with column:
                _player(name, path)
    else:
        _ask_for_folder(votes)
    shown = [column.name for column in votes.table if column.drop_nulls().explode().drop_nulls().len()]
    table = votes.table.with_columns(
        pl.col("result").str.replace("_", " "), in_words("axes_lost"), in_words("axes_won")
    )
    ui.table(table.select(name for name in shown if name not in ("text", "audio", "opponent_audio")), None, 250)
    if playable:
        ui.caption(*votes.notes)


def _ask_for_folder(votes: Answer) -> None:
    """On a shared server only its operator may name a folder, since every visitor could then play from it."""
    study = current()[0]
    if study.simulated:
        ui.caption("Simulated votes have no audio. With your own clips, both sides of each vote play here.")
    elif Sharing.from_environment().is_guarded:
        ui.caption(*votes.notes)
    else:
        with st.form("clips"), ui.problems_shown():
            ui.caption(
                "To listen, name the folder on this machine that holds the clips: as <system>/<sentence>.wav, or "
                "as the votes' audio_a and audio_b say.",
                *(f"None was found in {folder}." for folder in study.audio_folders().table["folder"]),
            )
            with st.container(horizontal=True, vertical_alignment="bottom"):
                folder = st.text_input("Folder of clips", placeholder="~/project/clips").strip()
                is_named = st.form_submit_button("Play from here", type="primary") and folder
            if is_named:
                study.register_audio(folder)
                st.rerun()


def in_words(axes: str, most: int | None = None) -> pl.Expr:
    return pl.col(axes).list.slice(0, most).list.join(", ").str.replace_all("_", " ")


def _summary(vote: Mapping[str, Any]) -> str:
    axes = f"; worse on {listed(map(spoken, vote['axes_lost']), 6)}" if vote["axes_lost"] else ""
    return f"{_RESULTS[vote['result']]} {vote['opponent']}{axes}"


def _player(system: str, path: str | None) -> None:
    ui.caption(system)
    if path is None:
        ui.notice("This clip is not in a registered folder.")
        return
    # Decoded here as in a listening test, since a browser trusts a header and knows fewer formats.
    with ui.problems_shown():
        st.audio(decode(Path(path)).encode("WAV"), format="audio/wav")
