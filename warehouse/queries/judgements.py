"""Votes together with further columns of the same rows, as arrays."""

from collections.abc import Sequence

import polars as pl

from voicerank.analytics.arrays import Ints
from voicerank.analytics.pairwise.votes import TIE, Votes
from voicerank.sql import identifier, literal
from voicerank.warehouse.queries.rows import Rows

_MOST_LISTED = 1_000


def verdicts(rows: Rows, axes: Sequence[str]) -> tuple[Votes, dict[str, Ints]]:
    """The votes, and each axis's outcome in the same order, with a plain tie where it was not judged."""
    frame = rows.fetch({axis: f"enum_code(t.{identifier(axis)})" for axis in axes})
    return rows.votes(), {axis: frame[axis].fill_null(TIE).to_numpy() for axis in axes}


def of_system(rows: Rows, system: str, axes: Sequence[str], fields: Sequence[str], only: str = "true") -> pl.DataFrame:
    """A system's votes that meet `only`, with the `fields` that the study holds, and whether the system was side A.

    `axes_lost` and `axes_won` list the axes on which its opponent, or it, was better.
    """
    code = rows.snapshot.system_names.index(system)

    def axes_where(sides: str) -> str:
        winner = f"if(system_a_code = {code}, '{sides[0]}', '{sides[1]}')"
        named = ", ".join(f"if({identifier(axis)} = {winner}, {literal(axis)}, null)" for axis in axes)
        return f"list_filter([{named}]::varchar[], lambda axis: axis is not null)"

    held = [field for field in fields if field in rows.fields]
    return rows.query(
        f"""
        select sentence_code, system_a_code = {code} as is_a, {"".join(f"{identifier(f)}, " for f in held)}
            {axes_where("ba")} as axes_lost, {axes_where("ab")} as axes_won
        from rows where {code} in (system_a_code, system_b_code) and {only} order by row_id""",
        [*held, *axes, "sentence_code", "system_a_code", "system_b_code", "row_id"],
    )


def describe_sentences(
    rows: Rows, ranked: pl.DataFrame, system: str, axes: Sequence[str], fields: Sequence[str]
) -> pl.DataFrame:
    """`ranked` with each sentence's id, text and `fields` in place of its `sentence_code`, and the axes lost on it."""
    codes = ranked["sentence_code"]
    only = f"sentence_code in ({', '.join(map(str, codes))})" if len(codes) <= _MOST_LISTED else "true"
    votes = of_system(rows, system, axes, ["sentence", "text", *fields], only)
    signed = [
        votes.select("sentence_code", axis=name, net=sign).explode("axis").drop_nulls()
        for name, sign in (("axes_lost", 1), ("axes_won", -1))
    ]
    net = pl.concat(signed).group_by("sentence_code", "axis").sum().filter(pl.col("net") > 0)
    lost = net.sort(-pl.col("net"), "axis").group_by("sentence_code").agg(axes_lost="axis")
    told = votes.drop("is_a", "axes_lost", "axes_won").group_by("sentence_code").agg(pl.all().drop_nulls().first())
    table = ranked.cast({"sentence_code": told["sentence_code"].dtype})
    for more in (lost, told) if axes else (told,):
        table = table.join(more, "sentence_code", "left", maintain_order="left")
    text = pl.col("text") if "text" in table.columns else pl.lit(None, pl.String).alias("text")
    table = table.select("sentence", text, pl.exclude("sentence", "text", "sentence_code"))
    return table.with_columns(pl.col("axes_lost").fill_null([])) if axes else table
