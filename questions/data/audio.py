"""What did listeners hear, and where may clips be played from?"""

from pathlib import Path
from typing import Unpack

import polars as pl

from voicerank.errors import NoData
from voicerank.questions.answer import Answer
from voicerank.questions.context import Context, Filters
from voicerank.warehouse.queries import judgements
from voicerank.warehouse.queries.selecting import stored_value
from voicerank.warehouse.storage.audio_folders import register, registered, unregister
from voicerank.wording import counted

_FIELDS = ("system_a", "system_b", "outcome", "rater", "text", "audio_a", "audio_b")
_WORST_FIRST = ("lost", "both_bad", "tie", "both_good", "won")


def sentence_votes(context: Context, system: str, sentence: str, **filters: Unpack[Filters]) -> Answer:
    """A system's votes on one sentence, the losses first, with the axes lost and both clips.

    `audio` and `opponent_audio` are empty unless the clip is an audio file in a registered folder.
    """
    from voicerank.arena.playable import Library

    context.require_owner()
    rows, name = context.rows("votes", **filters), context.system(system)
    if "sentence" not in rows.fields:
        raise NoData("These votes name no sentence. Import votes with a sentence or a text column.")
    sentence = stored_value(rows.snapshot, "votes", "sentence", sentence)
    rows, apart = rows.narrowed("sentence", sentence), [*rows.unpooled(), *{"test"} & set(rows.fields)]
    votes = judgements.of_system(rows, name, context.axis_names(), [*_FIELDS, *apart])
    if votes.is_empty():
        raise NoData(f"{name} has no votes on that sentence in this slice.")
    table = _as_seen_by_system(votes, apart)
    folders = registered(context.folder)
    library = Library(folders, rows.snapshot.merged)

    def clips(column: str, systems: list[str]) -> pl.Series:
        wanted = list(zip(table[column], systems, strict=True))
        found = {pair: library.find(*pair, sentence) for pair in set(wanted)}
        return pl.Series(column, [found[pair] and str(found[pair]) for pair in wanted], pl.String)

    table = table.with_columns(
        clips("audio", [name] * table.height), clips("opponent_audio", table["opponent"].to_list())
    )
    notes = []
    if table["audio"].has_nulls() or table["opponent_audio"].has_nulls():
        lacking = "Some clips are not audio files in a registered folder" if folders else "No audio is registered"
        notes = [f"{lacking}. To play clips, run: voicerank register-audio DIR", *library.problems]
    lost, won = (table.filter(result=result).height for result in ("lost", "won"))
    headline = f"On this sentence, {name} lost {lost:,}, won {won:,} and tied {table.height - lost - won:,}."
    return Answer(table=table, headline=headline, notes=tuple(notes), rows=rows)


def register_audio(context: Context, folder: str | Path) -> Path:
    """Let the dashboard play the clips in this folder, and return its real path. Doing it twice changes nothing.

    Votes name their clips in `audio_a` and `audio_b`, or the folder holds `<system>/<sentence>.wav`.
    """
    context.require_owner()
    return register(context.folder, Path(folder))


def unregister_audio(context: Context, folder: str | Path) -> None:
    """Stop playing clips from this folder. No file is touched."""
    context.require_owner()
    unregister(context.folder, Path(folder))


def audio_folders(context: Context) -> Answer:
    """The folders from which clips are played, and whether each still exists."""
    context.require_owner()
    folders = registered(context.folder)
    table = pl.DataFrame(
        [(str(folder), folder.is_dir()) for folder in folders],
        schema={"folder": pl.String, "exists": pl.Boolean},
        orient="row",
    )
    if not folders:
        return Answer(table=table, headline="No audio is played. Add a folder with: voicerank register-audio DIR")
    return Answer(table=table, headline=f"Audio is played from {counted(len(folders), 'folder')}.")


def _as_seen_by_system(votes: pl.DataFrame, apart: list[str]) -> pl.DataFrame:
    votes = votes.with_columns(pl.lit(None, pl.String).alias(field) for field in _FIELDS if field not in votes.columns)

    def side(if_a: str | pl.Expr, if_b: str | pl.Expr) -> pl.Expr:
        return pl.when("is_a").then(if_a).otherwise(if_b)

    outcome = pl.col("outcome")
    return votes.select(
        *apart,
        side("system_b", "system_a").alias("opponent"),
        side(outcome.replace({"a": "won", "b": "lost"}), outcome.replace({"a": "lost", "b": "won"})).alias("result"),
        "axes_lost",
        "axes_won",
        "rater",
        "text",
        audio=side("audio_a", "audio_b"),
        opponent_audio=side("audio_b", "audio_a"),
    ).sort(pl.col("result").cast(pl.Enum(_WORST_FIRST)), maintain_order=True)
