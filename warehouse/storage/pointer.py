"""`workspace.json`, which says which file of the warehouse is current."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from voicerank.errors import Damaged, VoicerankError
from voicerank.warehouse.storage import disk, migrations

POINTER = "workspace.json"
GENERATIONS = "generations"


@dataclass(frozen=True)
class Pointer:
    generation: str | None
    """None until the first write has ended."""
    previous: str | None = None
    """The file that is kept to fall back on."""
    changes: Sequence[str] | None = None
    """What `generation` holds and `previous` does not, in words; None if that was not recorded."""


def read(folder: Path) -> Pointer:
    path = folder / POINTER
    # The first writer leaves a pointer before it leaves a warehouse, so the order of these looks matters.
    if not path.exists() and any((folder / GENERATIONS).glob("warehouse_*")) and not path.exists():
        raise Damaged(f"it holds data, but {POINTER} is missing")
    try:
        held = json.loads(disk.patiently(path.read_bytes))
        migrations.require_known(held["format"])
        name = held["generation"]
        return Pointer(name and Path(name).name, held.get("previous"), held.get("changes"))
    except FileNotFoundError:
        return Pointer(None)
    except NotADirectoryError:
        raise VoicerankError(f"{folder} is a file. A workspace is a folder.") from None
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        raise Damaged(f"{POINTER} is corrupt") from None


def write(folder: Path, pointer: Pointer) -> None:
    with disk.replacing(folder / POINTER) as draft:
        draft.write_text(json.dumps({"format": migrations.FORMAT, **asdict(pointer)}), encoding="utf-8")
