"""Writing a file so that a kill or a full disk leaves either the old one or the whole new one."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from voicerank.errors import CannotWrite

Result = TypeVar("Result")
_SECONDS_TO_LET_GO = 10 if os.name == "nt" else 0


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Where to write a file or a folder, which takes the place of `path` if the block ends without an error."""
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=".voicerank-", ignore_cleanup_errors=True) as folder:
            yield (draft := Path(folder) / f"draft{path.suffix}")
            for written in (*draft.rglob("*"), draft):
                sync(written)
            if target.exists():
                shutil.copymode(target, draft)
                if draft.is_dir():
                    target.rmdir()
            patiently(lambda: draft.replace(target))
    except OSError as error:
        raise CannotWrite(path, error) from error
    # The new file is in place, so it is too late to report a failure.
    with suppress(OSError):
        sync(target.parent)


def patiently(use: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file while it is open, and to open it while it is being replaced."""
    deadline = time.monotonic() + _SECONDS_TO_LET_GO
    while True:
        try:
            return use()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.01)


def sync(path: Path) -> None:
    if path.is_dir() and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove(path: Path) -> None:
    """A file that Windows holds open stays until the next time."""
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
