"""The schema, the views and the starter queries, as `.sql` files."""

from itertools import takewhile
from pathlib import Path

NOW = "now() at time zone 'UTC'"
_FOLDER = Path(__file__).parent


def folder(name: str) -> dict[str, str]:
    """The text of each file in a folder, by its name without the suffix, in alphabetical order."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted((_FOLDER / name).glob("*.sql"))}


def comment(text: str) -> str:
    """The comment that a file opens with."""
    lines = takewhile(lambda line: line.startswith("--"), text.splitlines())
    return " ".join(line.removeprefix("--").strip() for line in lines)


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
