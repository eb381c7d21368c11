"""What made the clips in an engine's folder, so that those of another model or text are never taken for its own."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from voicerank.arena.clips import digest_of, save_clip
from voicerank.arena.voices import Voice
from voicerank.errors import VoicerankError

_RECORD = ".made-by.json"
_WRITTEN = "written by the engine"


class Provenance:
    """It holds digests alone, since the folder may be shared and a command may hold a key."""

    def __init__(self, folder: Path, voice: Voice, beside: Path, texts: Mapping[str, str]) -> None:
        """`texts` are by sentence, and the paths in the engine's settings start at `beside`."""
        self._path = folder / _RECORD
        self._files = dict(_files_named(voice, beside))
        self._stamps = {key: _stamp(path) for key, path in self._files.items()}
        spoken = {path.stem for path in folder.glob("*.wav")}
        earlier = self._read() if spoken else {}
        self.is_unknown = bool(spoken and not earlier)
        """Whether there are clips with no record, which are taken to be this engine's."""
        written = {key: digest for key, digest in earlier.get("files", {}).items() if digest == _WRITTEN}
        read = {key: digest_of(path) for key, path in self._files.items() if self._stamps[key] and key not in written}
        self._record: dict[str, Any] = {
            "settings": digest_of(voice.engine_settings),
            "files": read | written,
            "texts": earlier.get("texts", {}) | {id_: digest_of(text) for id_, text in texts.items()},
        }
        if earlier:
            self._require_same(earlier, spoken)

    @contextmanager
    def recording(self) -> Iterator[None]:
        """A file that changes while the engine speaks is its log or cache, and no part of its model."""
        self._write()
        try:
            yield
        finally:
            if changed := [key for key, path in self._files.items() if _stamp(path) != self._stamps[key]]:
                self._record["files"] |= dict.fromkeys(changed, _WRITTEN)
                self._write()

    def _require_same(self, earlier: Mapping[str, Any], spoken: set[str]) -> None:
        folder, now = self._path.parent, self._record
        for id_ in spoken:
            if earlier["texts"].get(id_) not in (None, now["texts"].get(id_)):
                raise another_text(folder, id_)
        files = [self._files[key] for key, held in earlier["files"].items() if now["files"].get(key, held) != held]
        if earlier["settings"] != now["settings"] or files:
            raise VoicerankError(
                f'The engine "{folder.name}" has changed since it made the clips in {folder}: see '
                f"{files[0] if files else 'its settings'}. Give it a new name, or delete that folder to make them "
                f"again. If it still speaks the same, delete {self._path} to keep them."
            )

    def _read(self) -> dict[str, Any]:
        try:
            record = json.loads(self._path.read_bytes())
            return {part: record[part] for part in ("settings", "files", "texts")}
        except FileNotFoundError:
            return {}
        except (ValueError, KeyError, TypeError) as error:
            raise VoicerankError(f"{self._path} is damaged. Delete it to keep the clips beside it.") from error

    def _write(self) -> None:
        save_clip(self._path, json.dumps(self._record).encode())


def another_text(folder: Path, sentence: str) -> VoicerankError:
    return VoicerankError(
        f'{folder} holds clips of another text as "{sentence}". Give the new text a new id, or delete those clips.'
    )


def _files_named(voice: Voice, beside: Path) -> Iterator[tuple[str, Path]]:
    """All that could be its script or its model, by a key: each argument as a path, and the files in a folder."""
    names = [part for argument in voice.command or () for part in (argument, argument.rpartition("=")[2])]
    if voice.python:
        names += [voice.python.rpartition(":")[0], *(text for text in voice.options.values() if isinstance(text, str))]
    for name in names:
        yield digest_of(name), beside / name
        with suppress(OSError, ValueError):
            if not beside.is_relative_to((beside / name).resolve()):
                yield from ((digest_of(f"{name}/{path.name}"), path) for path in (beside / name).iterdir())


def _stamp(path: Path) -> tuple[int, int] | None:
    """None for anything but a file."""
    with suppress(OSError, ValueError):  # An argument may be too long for a path, or hold a null.
        if path.is_file():
            return path.stat().st_size, path.stat().st_mtime_ns
    return None
