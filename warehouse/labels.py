"""When two pieces of text are the same label, header or language."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

import polars as pl

_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff\x00"
_EDGES = " \t\r\n\u00a0\u2002\u2003\u2009\u202f\u3000" + _INVISIBLE
NOT_AVAILABLE = ("", "na", "n/a", "#n/a", "null", "nan")
NOT_STATED = (*NOT_AVAILABLE, "-")
"""In lower case. Among answers a dash may mean a tie, so there it has to be explained."""
FORMULA = r"'*(?:\s*[=+@-]|[\t\r])"
"""How text starts that a spreadsheet would run. Exports put an apostrophe before it, and imports take one away."""
_NOT_LANGUAGES = {"all", "any", "mix", "mul", "und", "unk", "new", "old", "one", "two", "dev", "val"}


def tidy(cells: pl.Series) -> pl.Series:
    """Trimmed and in one Unicode form, with blanks as null."""
    trimmed = cells.str.strip_chars(_EDGES).str.replace_all("\r\n", "\n", literal=True)
    return trimmed.str.normalize("NFC").replace("", None)


def are_plainly_tidy(cells: pl.Series) -> bool:
    """True of most ids, and several times quicker to see than tidying them."""
    return not cells.str.contains(r"[^!-~]").any() and cells.str.len_bytes().min() != 0


def keys(labels: pl.Series) -> pl.Series:
    """Equal for labels that differ only in case, spacing or Unicode form."""
    plain = labels.str.normalize("NFKC").str.replace_all(f"[{_INVISIBLE}]", "")
    return plain.str.to_uppercase().str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()


def key(label: str) -> str:
    return str(keys(pl.Series([label])).item())


def find(label: str, known: Iterable[str]) -> str | None:
    """The known label that `label` spells."""
    choices = pl.Series(list(known), dtype=pl.String)
    if label in choices:
        return label
    return next(iter(choices.filter(keys(choices) == key(label))), None)


def shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """How many characters or parts all of them start with."""
    return sum(1 for _ in takewhile(lambda parts: len(set(parts)) == 1, zip(*sequences, strict=False)))


def first_few(names: Sequence[str], most: int = 12) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name[:60] for name in names[:most]) + rest


def snake_case(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    # By category rather than \w, which would split Indic words at their vowel signs.
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in spaced)
    return "_".join(words.lower().split())


@lru_cache(maxsize=4096)
def language(label: str) -> tuple[str, str | None]:
    """The English name and the tag of a language given by either. Other labels stay as they are."""
    import langcodes

    tag = label.replace("_", "-")
    if re.fullmatch(r"[A-Za-z]{2,3}(-\w+)*", tag) and tag.lower() not in _NOT_LANGUAGES:
        # A name such as Lao, or a mixture such as hi-en, only looks like a tag.
        by_name = _language_named(label) if len(label) == 3 and label.istitle() else None
        if by_name is None and langcodes.tag_is_valid(tag):
            return _english_name(tag), tag
    name, _, region = label.partition("(")
    found = _language_named(name.strip())
    if found is None or (region and not _is_region(region.rstrip(") "))):
        return label, None
    return _english_name(found), label if region else found


def _english_name(tag: str) -> str:
    import langcodes

    # The library follows Unicode in saying Bangla; speech research and ISO 639 say Bengali.
    return langcodes.get(tag).language_name().replace("Bangla", "Bengali")


def _language_named(name: str) -> str | None:
    """The code of the language that has this name in English or in itself."""
    import langcodes
    from language_data.names import name_to_code

    code = name_to_code("language", name)
    found = langcodes.get(code or "und")
    # A name such as Hinglish stands for another script, which a study will want to keep apart.
    if found.language is None or found.script == "Latn":
        return None
    if find(name, [_english_name(found.language), langcodes.get(found.language).autonym()]):
        return found.language
    # The library also accepts a name followed by anything, which would turn Hindi-English into Hindi.
    whole, cut = (name_to_code("language", text, "en") for text in (name, name[:-1]))
    return found.language if whole == code != cut else None


def _is_region(name: str) -> bool:
    import langcodes

    try:
        return len(name) == 2 or bool(langcodes.Language.find_name("territory", name))
    except LookupError:
        return False
