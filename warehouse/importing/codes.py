"""Giving names their codes, and labels the one spelling that the workspace knows them by."""

from collections.abc import Callable

import polars as pl
from duckdb import DuckDBPyConnection

from voicerank.errors import VoicerankError
from voicerank.sql import identifier
from voicerank.warehouse import labels
from voicerank.warehouse.catalog import Catalog
from voicerank.warehouse.importing.distinct import by_distinct, commonest_first, plain
from voicerank.warehouse.importing.layout import Layout
from voicerank.warehouse.importing.options import MOST_SYSTEMS
from voicerank.warehouse.kinds import KINDS

_MOST_LABELS = 1_000
"""A kept column with more values than this holds ids or free text, whose case matters."""
_WITHIN_TEST = ("rater", "sentence")
_JOINER = "\x1f"


class Coder:
    def __init__(self, connection: DuckDBPyConnection, layout: Layout) -> None:
        self._connection, self._layout, self._catalog = connection, layout, Catalog(connection)
        self._spellings: dict[str, dict[str, str]] = {}
        self._dictionaries: dict[str, pl.DataFrame] = {}

    def encode(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows with the columns of the kind's table in place of names."""
        fields = [self._layout.fields[name] for name in rows.columns if name in self._layout.fields]
        for field in fields:
            if field.type in ("label", "language", "kept"):
                rows = rows.with_columns(self._respelled(rows[field.name], field.type == "kept"))
        if systems := [field.name for field in fields if field.type == "system"]:
            names = commonest_first(*rows[systems])
            codes = self._system_codes(names).cast(pl.Int16)
            for name in systems:
                given = by_distinct(rows[name], lambda found: found.replace_strict(names, codes, return_dtype=pl.Int16))
                rows = rows.with_columns(given.alias(f"{name}_given"), self._merged(given).alias(f"{name}_code"))
        for field in fields:
            if field.dictionary and field.type != "system":
                rows = rows.with_columns(self._codes(field.dictionary, rows, field.name).alias(field.column))
        if {"sentence_code", "language"} <= set(rows.columns):
            rows = self._within_language(rows)
        rows = rows.drop(field.name for field in fields if field.dictionary)
        # Each batch has Enums of its own, which would not join up with the next one's.
        return plain(rows, pl.Categorical)

    def _within_language(self, rows: pl.DataFrame) -> pl.DataFrame:
        """An id that holds within its language has a code for each, which `sentence_ids` gave it."""
        own = self._connection.sql("""
            select any_language.code as sentence_code, own.language as "#language", own.code as "#code"
            from store.sentence_names as own join store.sentence_names as any_language
                on any_language.name = own.name and any_language.test is not distinct from own.test
            where own.language is not null and any_language.language is null""").pl()
        if own.is_empty():
            return rows
        keyed = rows.with_columns(pl.col("language").cast(pl.String).alias("#language"))
        found = keyed.join(own, ["sentence_code", "#language"], how="left", maintain_order="left")
        return found.with_columns(sentence_code=pl.coalesce("#code", "sentence_code")).drop("#language", "#code")

    def _respelled(self, cells: pl.Series, only_if_few: bool) -> pl.Series:
        found = commonest_first(cells)
        if only_if_few and len(found) > _MOST_LABELS:
            return cells
        known = self._known_spellings(cells.name)
        spelled = [known.setdefault(key, label) for key, label in zip(labels.keys(found), found, strict=True)]
        return by_distinct(cells, lambda distinct: distinct.replace(found, spelled), stays_compact=True)

    def _known_spellings(self, name: str) -> dict[str, str]:
        if name not in self._spellings:
            self._spellings[name] = {}
            for kind in (kind for kind in KINDS if name in self._catalog.filled(kind)):
                field = self._catalog.stored(kind).get(name)
                if field and field.type in ("label", "language", "kept") and self._catalog.has_column(kind, field):
                    held = f"select distinct {identifier(name)} from store.{kind} limit {100 * _MOST_LABELS}"
                    stored = self._connection.sql(held).pl().to_series().drop_nulls()
                    self._spellings[name] |= dict(zip(labels.keys(stored), stored, strict=True))
        return self._spellings[name]

    def _system_codes(self, names: pl.Series) -> pl.Series:
        keys = labels.keys(names)
        if (total := pl.concat([keys, self._dictionary("system")["key"]]).n_unique()) > MOST_SYSTEMS:
            columns = [c for name, c in self._layout.columns.items() if self._layout.fields[name].type == "system"]
            raise VoicerankError(
                f"{self._layout.table.name} would make {total:,} systems, and the limit is {MOST_SYSTEMS:,}. "
                f"Do the columns {' and '.join(columns)} really name systems?"
            )
        spelled = pl.DataFrame({"key": keys, "test": None, "name": names}).unique(
            "key", keep="first", maintain_order=True
        )
        return self._look_up("system", keys, lambda new: spelled.filter(pl.col("key").is_in(new.implode())))

    def _merged(self, given: pl.Series) -> pl.Series:
        merged = dict(self._connection.execute("select code, system_code from store.merged_systems").fetchall())
        return given.replace(merged) if merged else given

    def _codes(self, dictionary: str, rows: pl.DataFrame, name: str) -> pl.Series:
        scoped = dictionary in _WITHIN_TEST and "test" in rows.columns
        keys = plain(rows["test", name]).select(_key("test", name)).to_series() if scoped else rows[name]

        def entries(new: pl.Series) -> pl.DataFrame:
            if not scoped:
                return pl.DataFrame({"key": new, "test": None, "name": new})
            test, name = new.str.splitn(_JOINER, 2).struct.unnest().get_columns()
            return pl.DataFrame({"key": new, "test": test.set(name.is_null(), None), "name": name.fill_null(test)})

        if isinstance(keys.dtype, pl.Enum):
            return by_distinct(keys, lambda distinct: self._look_up(dictionary, distinct, entries))
        return self._look_up(dictionary, keys, entries)

    def _dictionary(self, dictionary: str) -> pl.DataFrame:
        if dictionary not in self._dictionaries:
            in_any_language = "where language is null" if dictionary == "sentence" else ""
            held = self._connection.sql(f"select code, test, name from store.{dictionary}_names {in_any_language}").pl()
            key = labels.keys(held["name"]) if dictionary == "system" else _key("test", "name")
            self._dictionaries[dictionary] = held.select("code", key=key)
        return self._dictionaries[dictionary]

    def _look_up(self, dictionary: str, keys: pl.Series, entries: Callable[[pl.Series], pl.DataFrame]) -> pl.Series:
        """The code of each key. `entries` gives the `key`, `test` and `name` of the new ones, which are stored."""
        known = self._dictionary(dictionary)
        codes = _coded(keys, known)
        if (unknown := (codes.is_null() & keys.is_not_null()).arg_true()).is_empty():
            return codes
        [(first,)] = self._connection.execute(
            f"select coalesce(max(code), 0) + 1 from store.{dictionary}_names"
        ).fetchall()
        new = keys.gather(unknown)
        added = entries(new.unique(maintain_order=True))
        added = added.with_columns(code=pl.int_range(first, first + added.height, dtype=pl.Int32))
        stored = added.select("code", pl.col("test").cast(pl.String), "name")
        self._connection.register("new_names", stored.to_arrow())
        self._connection.execute(f"insert into store.{dictionary}_names by name from new_names")
        self._dictionaries[dictionary] = pl.concat([known, added.select("code", "key")])
        return codes.scatter(unknown, _coded(new, added))


def _coded(keys: pl.Series, known: pl.DataFrame) -> pl.Series:
    return keys.to_frame("key").join(known.select("key", "code"), "key", how="left", maintain_order="left")["code"]


def _key(test: str, name: str) -> pl.Expr:
    return pl.coalesce(pl.col(test) + _JOINER + pl.col(name), name)
