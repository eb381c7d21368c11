"""Returning a damaged workspace to its newest good state. Nothing is deleted: bad files are set aside."""

import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from voicerank.errors import Damaged, NoData, VoicerankError
from voicerank.warehouse.storage import disk, entries, generations, journal, pointer, salvage
from voicerank.warehouse.storage.journal import JOURNAL, Entry
from voicerank.warehouse.storage.pointer import POINTER, Pointer
from voicerank.warehouse.storage.workspace import Workspace


@dataclass
class Repair:
    aside: Path
    """Where the bad files went."""
    damage: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)

    def set_aside(self, *paths: Path) -> None:
        for path in filter(Path.exists, paths):
            self.aside.mkdir(parents=True, exist_ok=True)
            path.rename(self.aside / path.name)


def repair_workspace(workspace: Workspace) -> Repair:
    folder = workspace.folder
    if not any((folder / name).exists() for name in (POINTER, pointer.GENERATIONS, JOURNAL, journal.WITNESS)):
        raise NoData(f"There is no workspace at {folder}, so there is nothing to repair.")
    done = Repair(folder / "damaged" / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}")
    with workspace.explaining_failure(), workspace.lock(), workspace.fold_lock():
        bad = {path: why for path in workspace.generations.glob("*.duckdb") if (why := generations.damage_in(path))}
        base, moved = _newest_good(workspace, bad, done)
        done.damage += bad.values()
        tails = [path for path in workspace.generations.glob("tail_*") if path not in bad]
        spare = [entry for tail in tails for entry in entries.in_tail(tail).entries]
        _repair_journal(folder, spare, generations.mark_in(base) if base else 0, done)
        if moved:
            pointer.write(folder, Pointer(base.name if base else None))
        done.set_aside(*bad)
    if done.damage:
        # A write takes in the live answers again, and leaves a second copy.
        with workspace.writing():
            pass
    return done


def _newest_good(workspace: Workspace, bad: dict[Path, str], done: Repair) -> tuple[Path | None, bool]:
    """The base to go on from, and whether the pointer must change for it."""
    bases = generations.bases_in(workspace.generations)
    good = [path for path in bases if path not in bad]
    try:
        held = pointer.read(workspace.folder)
    except Damaged as error:
        done.damage.append(error.damage)
        held = Pointer(bases[0].name if bases else "")
    else:
        if held.generation is None:
            return None, False
    current = workspace.generations / str(held.generation)
    if current in good:
        return current, bool(done.damage)
    if held.generation and current not in bad:
        done.damage.append(str(generations.damage_in(current)))
    previous = workspace.generations / held.previous if held.previous else None
    # Before the first write there was nothing, which is a good state too.
    if held.changes is not None and (previous is None or previous in good):
        done.missing += [change[0].upper() + change[1:] for change in held.changes]
        return previous, True
    if not good:
        raise VoicerankError(
            f"No good copy of the warehouse is left: {'; '.join([*done.damage, *bad.values()])}. Nothing was changed. "
            "Restore a backup, or import your files into a new workspace."
        )
    done.missing.append("The last import or other change. Compare `voicerank imports` with your files")
    return good[0], True


def _repair_journal(folder: Path, spare: list[Entry], mark: int, done: Repair) -> None:
    try:
        journal.check(folder, at_least=max([mark, *(entry.number for entry in spare)]))
    except Damaged as error:
        done.damage.append(error.damage)
        files = [folder / name for name in (JOURNAL, journal.LOG, f"{JOURNAL}-shm")]
        with disk.replacing(journal.path_in(folder)) as draft, TemporaryDirectory(dir=draft.parent) as new:
            done.missing += salvage.rebuild(Path(new), files[0], spare, mark)
            journal.path_in(Path(new)).rename(draft)
            done.set_aside(*files)
