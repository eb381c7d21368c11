"""A folder of clips: `<system>/<sentence>.wav` (or other audio), with an optional `sentences.csv`."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from voicerank.errors import VoicerankError

AUDIO_SUFFIXES = (
    *(".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".aac", ".webm"),
    *(".wave", ".w64", ".oga", ".mp4", ".m4b", ".mka", ".aif", ".aiff", ".caf", ".au", ".sph", ".wma", ".amr"),
)
SENTENCES_FILE = "sentences.csv"
_LAYOUT = f"Clips are laid out as <system>/<sentence>.wav ({', '.join(AUDIO_SUFFIXES[1:8])} also work)."
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_ID_COLUMNS = ("id", "file", "filename", "file_name")
"""Too vague to mean a sentence in any import, but beside clips they can mean nothing else."""


@dataclass(frozen=True)
class Clip:
    system: str
    sentence: str
    path: Path


@dataclass(frozen=True)
class Sentence:
    id: str
    text: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Its other filled cells by field, such as language (the English name), language_tag and domain."""

    @property
    def language(self) -> str | None:
        return self.attributes.get("language")


@dataclass(frozen=True)
class Clips:
    folder: Path
    clips: tuple[Clip, ...]
    """In order of system, then sentence. Paths are absolute."""
    sentences: Mapping[str, Sentence]
    """Every sentence that has a clip, by id, whether or not sentences.csv describes it."""
    passed_over: tuple[str, ...] = ()
    """A sentence on each kind of file that is in the folder, and is not taken for a clip."""

    @property
    def systems(self) -> list[str]:
        return list(dict.fromkeys(clip.system for clip in self.clips))


def read_clips(folder: str | Path) -> Clips:
    """List a folder's clips. No audio is opened."""
    root = Path(folder).expanduser().resolve()
    if not root.is_dir():
        raise VoicerankError(f"There is no folder at {root}. {_LAYOUT}")
    try:
        clips = tuple(clip for system in _visible(root) if system.is_dir() for clip in clips_in(system))
        passed_over = _passed_over(root, clips)
    except OSError as error:
        raise VoicerankError(f"Cannot read {error.filename}: {error.strerror}.") from error
    if not clips:
        raise VoicerankError(" ".join([f"{root} holds no clips.", *(passed_over or [_LAYOUT])]))
    described = read_sentences(root / SENTENCES_FILE) if (root / SENTENCES_FILE).is_file() else {}
    ids = sorted({clip.sentence for clip in clips})
    if described and described.keys().isdisjoint(ids):
        raise VoicerankError(
            f"No row of {root / SENTENCES_FILE} names a clip. "
            f'Its column "sentence" must hold the names of the files, such as "{ids[0]}".'
        )
    return Clips(root, clips, {id_: described.get(id_) or Sentence(id_) for id_ in ids}, passed_over)


def read_sentences(path: Path) -> dict[str, Sentence]:
    """A table of sentences in any format that can be imported. A row without an id is known by its text."""
    from voicerank.warehouse.importing.interpret import read_whole
    from voicerank.warehouse.importing.options import Options
    from voicerank.warehouse.importing.readers.files import read_files
    from voicerank.warehouse.importing.recognising import recognise
    from voicerank.warehouse.kinds.fields import LINE

    options = Options(kind="sentences")
    table = read_files([path], options)[0][0]
    layout = recognise(table, options)
    id_column = next((column for column in _ID_COLUMNS if column in table.sample.columns), None)
    if id_column and not {"sentence", "text"} <= set(layout.columns):
        layout = recognise(table, Options(kind="sentences", columns={"sentence": id_column}))
    sentences = {}
    for row in read_whole(layout, options).iter_rows(named=True):
        line, id_, spoken = row.pop(LINE), row.pop("sentence"), row.pop("text", None)
        if id_ is None:
            continue
        if id_.lower().endswith(AUDIO_SUFFIXES):
            id_ = id_.rpartition(".")[0]
        if id_ in sentences:
            raise VoicerankError(f'{path}, {table.unit} {line}: the sentence "{id_[:80]}" is listed twice.')
        sentences[id_] = Sentence(id_, spoken, {name: str(cell) for name, cell in row.items() if cell is not None})
    return sentences


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", *_LITTER)))


def _passed_over(root: Path, clips: Sequence[Clip]) -> tuple[str, ...]:
    """All that could be a clip but is none. A file that is named after a clip, such as its transcript, is not."""
    taken = {(clip.path.parent, clip.path.stem) for clip in clips}
    entries = _visible(root)
    loose = [path for path in entries if path.suffix.lower() in AUDIO_SUFFIXES and not path.is_dir()]
    inside = [path for system in entries if system.is_dir() for path in _visible(system)]
    alike: dict[tuple[Path, str], list[Path]] = {}
    for path in (*loose, *inside):
        if (path.parent, path.stem) not in taken:
            alike.setdefault((path.parent, path.suffix.lower()), []).append(path)
    said = [f"Passed over {first}{f' and {len(rest):,} like it' if rest else ''}." for first, *rest in alike.values()]
    return (*said, _LAYOUT) if said else ()


def clips_in(system: Path) -> Iterator[Clip]:
    """The clips in one system's folder."""
    found: dict[str, Path] = {}
    for path in _visible(system):
        if path.suffix.lower() in AUDIO_SUFFIXES and path.is_file():
            # macOS spells file names in another Unicode form than tables do.
            sentence = normalize("NFC", path.stem)
            if found.setdefault(sentence, path) != path:
                raise VoicerankError(f"{found[sentence]} and {path.name} are clips of one sentence. Remove one.")
            yield Clip(normalize("NFC", system.name), sentence, path)


def digest_of(content: Path | str) -> str:
    """A short fingerprint of a file or a text."""
    if isinstance(content, str):
        return hashlib.sha256(content.encode()).hexdigest()[:16]
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def save_clip(path: Path, content: bytes) -> None:
    """Under a hidden name first, so that an interruption never leaves half a file."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise VoicerankError(f"Cannot save the audio: {error.strerror}. Check the disk and its permissions.") from error
