"""The schema, the views and the starter queries, as `.sql` files."""

from pathlib import Path

_FOLDER = Path(__file__).parent


def folder(name: str) -> dict[str, str]:
    """The text of each file in a folder, by its name without the suffix, in alphabetical order."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted((_FOLDER / name).glob("*.sql"))}


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
