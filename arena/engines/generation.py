"""Rendering a list of sentences with every engine into a folder of clips."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import polars as pl

from voicerank.arena.clips import SENTENCES_FILE, Sentence, digest_of, read_sentences, save_clip
from voicerank.arena.config import Config, is_file_name
from voicerank.arena.engines.kinds import EngineFailed
from voicerank.arena.engines.provenance import Provenance, another_text
from voicerank.arena.engines.running import RunningEngine, Speech, engines_of
from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.importing.options import Options
from voicerank.warehouse.importing.readers.text import open_text
from voicerank.warehouse.storage import folding, journal
from voicerank.warehouse.storage.workspace import Workspace

_ATTEMPTS = 3
_FAILURES_IN_A_ROW = 5
"""After these an engine is taken to be down, and the rest of its sentences are left for the next run."""


@dataclass
class Generated:
    system: str
    generated: int = 0
    already_there: int = 0
    unsupported: int = 0
    failed: int = 0
    problem: str | None = None
    is_of_unknown_origin: bool = False


def generate_clips(
    workspace: Workspace, config: Config, listed: Path, out: Path, progress: Callable[[str, float], None]
) -> list[Generated]:
    """One request at a time, so that no engine's timing suffers from another's work."""
    folding.fold(workspace)  # A damaged journal is named before any engine is paid.
    engines, sentences = engines_of(config), _sentences_in(listed)
    texts = {sentence.id: sentence.text or "" for sentence in sentences}
    origins = [Provenance(out / engine.name, engine.voice, config.folder, texts) for engine in engines]
    _describe(sentences, out / SENTENCES_FILE, listed)
    results, steps = [], count()

    def advance() -> None:
        progress("Generating", next(steps) / len(sentences) / len(engines))

    with ExitStack() as records:
        for engine, origin in zip(engines, origins, strict=True):
            records.enter_context(origin.recording())
            result = _speak_all(workspace, engine, sentences, out / engine.name, advance)
            results.append(replace(result, is_of_unknown_origin=origin.is_unknown))
    folding.fold(workspace)
    return results


def _speak_all(
    workspace: Workspace, engine: RunningEngine, sentences: list[Sentence], folder: Path, advance: Callable[[], None]
) -> Generated:
    result, in_a_row = Generated(engine.name), 0
    for sentence in sentences:
        advance()
        path = folder / f"{sentence.id}.wav"
        if path.exists():
            result.already_there += 1
        elif not engine.voice.speaks(sentence.language):
            result.unsupported += 1
        elif in_a_row >= _FAILURES_IN_A_ROW:
            result.failed += 1
        else:
            try:
                _keep(workspace, _patiently(engine, sentence), path)
                result.generated, in_a_row = result.generated + 1, 0
            except EngineFailed as error:
                result.failed, result.problem, in_a_row = result.failed + 1, str(error), in_a_row + 1
    return result


def _patiently(engine: RunningEngine, sentence: Sentence) -> Speech:
    for _ in range(_ATTEMPTS - 1):
        try:
            return engine.speak(sentence.text or "", sentence.language)
        except EngineFailed as error:
            if error.retry_after is None:
                raise
            time.sleep(error.retry_after)
    return engine.speak(sentence.text or "", sentence.language)


def _keep(workspace: Workspace, speech: Speech, path: Path) -> None:
    with journal.transaction(workspace.folder) as connection:
        journal.append(connection, "generated speech", "speed", speech.timing)
    save_clip(path, speech.sound.encode("WAV"))


def _sentences_in(path: Path) -> list[Sentence]:
    if not path.is_file():
        raise VoicerankError(f"There is no file at {path}. Name a table of sentences, or a .txt with one to a line.")
    if path.suffix.lower() == ".txt":
        with open_text(path, Options()) as lines:
            texts = labels.tidy(pl.Series(list(lines), dtype=pl.String)).drop_nulls().unique(maintain_order=True)
        sentences = [Sentence(text, text) for text in texts]
    else:
        sentences = list(read_sentences(path).values())
        if not any(s.text for s in sentences) and any(" " in s.id or not s.id.isascii() for s in sentences):
            # The column called "sentence" holds texts rather than ids.
            sentences = [replace(sentence, text=sentence.id) for sentence in sentences]
    if not sentences:
        raise VoicerankError(f"{path} holds no sentences.")
    # Named by its words, a sentence keeps its clips when the list is reordered or extended.
    named = [replace(s, id=digest_of(s.id)[:12]) if s.id == s.text else s for s in sentences]
    for sentence in named:
        if not sentence.text:
            raise VoicerankError(f'{path}: the sentence "{sentence.id}" has no text.')
        if not is_file_name(sentence.id):
            raise VoicerankError(f'{path}: the id "{sentence.id[:80]}" cannot be the name of a file. Change it.')
    return named


def _describe(sentences: list[Sentence], table: Path, listed: Path) -> None:
    """Add the sentences to the folder's table, unless that is where they came from."""
    earlier = read_sentences(table) if table.exists() else {}
    if table.exists() and table.samefile(listed):
        if any(sentence.id not in earlier for sentence in sentences):
            raise VoicerankError(f'{table} needs the columns "sentence" and "text": an id, and what to say.')
        return
    for sentence in sentences:
        changed = earlier.get(sentence.id, sentence).text != sentence.text
        if changed and any((folder / f"{sentence.id}.wav").exists() for folder in table.parent.iterdir()):
            raise another_text(table.parent, sentence.id)
    known = earlier | {sentence.id: sentence for sentence in sentences}
    rows = [{"sentence": sentence.id, "text": sentence.text, **sentence.attributes} for sentence in known.values()]
    save_clip(table, pl.DataFrame(rows, infer_schema_length=None).write_csv().encode())
