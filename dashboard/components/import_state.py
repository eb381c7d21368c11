"""The dropped files of one visitor, and the options that their controls have set so far."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from voicerank.warehouse.importing.advice.preview import Preview
from voicerank.warehouse.refusals import Refusal

_STATE = "import_choices"
WIDTH = 200


@dataclass
class Choices:
    """`options` is the one truth. A control is drawn from it, and writes to it when it changes."""

    uploads: list[str]
    paths: list[Path] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    """As `Study.load` takes them."""
    refusal: Refusal | None = None
    """Of the last press of Import, until an option changes."""
    last_preview: Preview | None = None
    """It keeps the columns' controls on the page when one of them has led to an error."""
    folder: TemporaryDirectory[str] = field(default_factory=lambda: TemporaryDirectory(prefix="voicerank-"))
    """It goes when the session drops it."""

    @classmethod
    def of(cls, uploads: Sequence[UploadedFile]) -> "Choices":
        held: Choices | None = st.session_state.get(_STATE)
        if held is None or held.uploads != [upload.file_id for upload in uploads]:
            held = st.session_state[_STATE] = cls([upload.file_id for upload in uploads])
            held.paths = [held.on_disk(upload) for upload in uploads]
        return held

    def forget(self) -> None:
        del st.session_state[_STATE]

    def on_disk(self, upload: UploadedFile) -> Path:
        path = Path(self.folder.name) / upload.file_id / Path(upload.name.replace("\\", "/")).name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(upload.getbuffer())
        return path

    def key(self, *parts: object) -> str:
        return repr((self.uploads[0], len(self.uploads), *parts))

    def adopt(self, options: Mapping[str, Any]) -> None:
        self.options, self.refusal = dict(options), None

    def get(self, option: str, entry: str | None = None) -> Any:
        """An option, or one entry of an option that is a mapping."""
        return self.options.get(option) if entry is None else self.options.get(option, {}).get(entry)

    def put(self, option: str, entry: str | None, value: Any) -> None:
        """None takes it away."""
        if entry is not None:
            value = {
                name: held for name, held in (self.options.get(option, {}) | {entry: value}).items() if held is not None
            }
        self.adopt({name: held for name, held in (self.options | {option: value}).items() if held})

    def control(
        self,
        draw: Callable[..., Any],
        option: str,
        entry: str | None = None,
        *,
        shown: Any = None,
        cleared: Any = None,
        **settings: Any,
    ) -> None:
        """A widget for an option. It has `shown` while the option is unset, and emptying it gives `cleared`."""
        key, held = self.key(option, entry), self.get(option, entry)
        st.session_state[key] = shown if held is None else held or None

        def changed() -> None:
            value = st.session_state[key]
            self.put(option, entry, (value.strip() if isinstance(value, str) else value) or cleared)

        draw(key=key, on_change=changed, **settings)

    def select(
        self, option: str, entry: str | None, label: str, choices: Sequence[Any], hint: str, **more: Any
    ) -> None:
        listed = list(dict.fromkeys(filter(None, [*choices, self.get(option, entry), more.get("shown")])))
        settings = {"label": label, "options": listed, "index": None, "placeholder": hint, "width": WIDTH}
        self.control(st.selectbox, option, entry, **settings | more)

    def text(self, option: str, entry: str | None, label: str, hint: str, **more: Any) -> None:
        self.control(
            st.text_input, option, entry, **{"label": label, "placeholder": hint, "width": WIDTH, "shown": ""} | more
        )

    def checkbox(self, option: str, label: str) -> None:
        self.control(st.checkbox, option, label=label, shown=False)
