"""With no column for the system, a clip's folder is its system, less the part that all rows share."""

from collections.abc import Iterable, Mapping

import polars as pl

from voicerank.warehouse.importing.shapes import signs
from voicerank.warehouse.importing.shapes.draft import ANSWER, Draft
from voicerank.warehouse.kinds.fields import AUDIO_SUFFIX, certain, holds_clips
from voicerank.warehouse.labels import shared_start

ORIGIN = "the folder in "
_PATH = rf"^(?:(?<folder>.*)/)?(?<stem>[^/]*?){AUDIO_SUFFIX}?(?:\?.*)?$"


def parts_of(path: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """A clip's folder, and its name without the suffix."""
    parts = path.str.strip_chars().str.replace_all(r"[\\/]+", "/").str.extract_groups(_PATH).struct
    return parts.field("folder"), parts.field("stem")


def systems_in_folders(draft: Draft, found: Mapping[str, str]) -> Draft | None:
    if found.keys() & {"system", "system_a", "system_b"}:
        return None
    is_pair = {"audio_a", "audio_b"} <= found.keys() and "score" not in found
    sentences = draft.sample[found["sentence"]] if "sentence" in found else pl.Series(dtype=pl.String)
    is_a_clip = holds_clips(signs.stated(sentences))
    clips = {"system_a": found["audio_a"], "system_b": found["audio_b"]} if is_pair else {"system": found.get("clip")}
    clips = {name: column or found.get("sentence", "") * is_a_clip for name, column in clips.items()}
    for name, column in clips.items():
        if not column or not holds_clips(signs.stated(draft.sample[column])):
            return None
        folder, stem = parts_of(pl.col(column))
        if draft.sample.select(folder).to_series().is_null().all():
            return None
        draft = draft.with_fields({name: folder}, ORIGIN + draft.header(column))
    if not is_pair:
        draft = draft.noting(hints={"clip": column})
    elif "outcome" in found:
        draft = _with_chosen_clip(draft, found)
    if ("sentence" in found and not is_a_clip) or "text" in found or "sentence" in draft.stated_constants:
        return draft
    return draft.with_fields({"sentence": stem}, f"the name in {draft.header(column)}")


def without_shared_part(folders: Iterable[str]) -> dict[str, str]:
    """Each folder's name as a system. A single folder goes by its last part."""
    parts = {folder: folder.split("/") for folder in folders}
    shortest = min(map(len, parts.values()), default=1)
    start = min(shared_start(list(parts.values())), shortest - 1)
    end = min(shared_start([path[::-1] for path in parts.values()]), shortest - start - 1)
    return {folder: "/".join(path[start : len(path) - end]) for folder, path in parts.items()}


def _with_chosen_clip(draft: Draft, found: Mapping[str, str]) -> Draft:
    """An answer may be the path of the clip that was preferred."""
    said, (a, b) = pl.col(found["outcome"]), (pl.col(found[name]) for name in ("audio_a", "audio_b"))
    side = pl.when(said == a).then(pl.lit(certain("a"))).when(said == b).then(pl.lit(certain("b"))).otherwise(said)
    made = draft.rewritten(lambda frame: frame.with_columns(side.alias(found["outcome"])))
    return made.noting(hints={ANSWER: found["outcome"]})
