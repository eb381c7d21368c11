"""Turning a column of text into a field's values. A cell that cannot be read becomes null."""

import polars as pl

from voicerank.warehouse import labels
from voicerank.warehouse.kinds.fields import Field

_FLAGS = dict.fromkeys(("1", "1.0", "true", "t", "yes", "y", "x", "wahr", "vrai"), True)
_FLAGS |= dict.fromkeys(("0", "0.0", "false", "f", "no", "n", "falsch", "faux"), False)
_FLAGS |= {"valid": True, "accepted": True, "approved": True, "invalid": False, "rejected": False}
_ONE_GROUP = r"^[-+]?[1-9]\d{0,2},\d{3}$"


def flags(cells: pl.Series) -> pl.Series:
    return labels.keys(cells).replace_strict(_FLAGS, default=None, return_dtype=pl.Boolean)


def numbers(cells: pl.Series, whole: bool = False) -> pl.Series:
    """With a decimal point or comma, thousands separators, or a currency sign.

    1,234 alone could be either. It is read as the rest of the column suggests, and as 1234 if `whole`.
    """
    plain = labels.keys(cells).str.replace_all(r"[\s'’$€£₹]|^usd|usd$", "").str.replace("−", "-", literal=True)
    either = plain.str.contains(_ONE_GROUP)
    if whole:
        plain = plain.zip_with(~plain.str.contains(r"^[1-9]\d{0,2}\.\d{3}$"), plain.str.replace(r"\.", ""))
    decimal_comma = plain.str.contains(r"^[-+]?(\d*|\d{1,3}(\.\d{3})+),\d+(e[-+]?\d+)?$") & ~either
    decimal_comma |= plain.str.contains(r"^\d{1,3}(\.\d{3}){2,}$")
    grouped = plain.str.contains(r"^[-+]?\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?$") & ~decimal_comma
    points = (grouped & ~either).any() or plain.str.contains(r"^[-+]?\d*\.\d+$").any()
    if decimal_comma.any() and not points and not whole:
        decimal_comma |= either
    elif not whole and (decimal_comma.any() or not points):
        plain = plain.set(either.fill_null(False), None)
    plain = plain.zip_with(~decimal_comma, plain.str.replace_all(".", "", literal=True).str.replace(",", "."))
    plain = plain.zip_with(~grouped, plain.str.replace_all(",", "", literal=True))
    values = plain.cast(pl.Float64, strict=False)
    return values.set(~values.is_finite().fill_null(True), None)


def choices(field: Field, cells: pl.Series) -> pl.Series:
    """The stored value for each known spelling. A label that is not among them stays as it is."""
    spellings = {s: value for value, others in field.choices.items() for s in (value, *others.split())}
    keys = labels.keys(cells).str.replace_all(r"[\s-]", "_")
    known = keys.replace_strict(spellings, default=None, return_dtype=pl.String)
    return known if field.type == "choice" else known.fill_null(cells)


def languages(cells: pl.Series, part: int) -> pl.Series:
    """Each language's name (part 0) or tag (part 1)."""
    return pl.Series([cell and labels.language(cell)[part] for cell in cells], dtype=pl.String)


def expected(field: Field, cell: str) -> str:
    if field.type == "number" and pl.Series([cell]).str.contains(_ONE_GROUP).item():
        return f"it could mean {cell.replace(',', '')} or {cell.replace(',', '.')}. Write it as one of those"
    accepted = {
        "number": "a number",
        "flag": "true or false (yes, no, 1 and 0 also do)",
        "time": "a date such as 2026-03-31 or 2026-03-31 14:05",
        "choice": " or ".join(field.choices),
    }
    return f"expected {accepted[field.type]}"
