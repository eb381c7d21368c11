"""How price lists write a currency, in a cell or in a header."""

import polars as pl

_SIGNS = {
    "US$": "USD",
    "CA$": "CAD",
    "C$": "CAD",
    "AU$": "AUD",
    "A$": "AUD",
    "S$": "SGD",
    "HK$": "HKD",
    "NZ$": "NZD",
    "R$": "BRL",
    "$": "USD",
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "元": "CNY",
}
_WORDS = {"DOLLARS": "USD", "DOLLAR": "USD", "EUROS": "EUR", "EURO": "EUR", "RUPEES": "INR", "RS": "INR"}
_WORDS |= {"POUNDS": "GBP", "YEN": "JPY", "YUAN": "CNY", "RMB": "CNY", "CENTS": "CENTS"}
_CODES = (
    "USD EUR GBP INR JPY CNY KRW CAD AUD NZD SGD HKD TWD CHF SEK NOK DKK PLN CZK HUF RON RUB UAH TRY ILS AED SAR EGP "
    "BRL MXN ARS CLP COP ZAR NGN KES IDR MYR THB VND PHP PKR BDT LKR NPR"
)
_LETTERED = "|".join([*_WORDS, *_CODES.split()])
# A sign that several currencies share, such as ¥, stands for itself until the user gives it a rate.
_SIGN = "|".join([*(sign.replace("$", r"\$") for sign in _SIGNS), r"\p{Sc}"])
_CURRENCY = rf"(?i)(?:^|[^\p{{L}}])({_LETTERED})(?:$|[^\p{{L}}])"


def code(written: pl.Expr) -> pl.Expr:
    """The code of a currency that is given by its code, sign or name."""
    return written.str.strip_chars(" .").str.to_uppercase().replace({"": None, **_SIGNS, **_WORDS})


def beside_number(text: pl.Expr) -> pl.Expr:
    """The code of the currency that a price or a header names, if it names one."""
    return code(pl.coalesce(text.str.extract(_CURRENCY), text.str.extract(f"({_SIGN})")))


def without_currency(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(rf"(?i)(^|[^\p{{L}}])(?:{_LETTERED})\.?($|[^\p{{L}}])", "$1$2").str.replace_all(
        _SIGN, ""
    )
