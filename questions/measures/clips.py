"""Scoring a folder of clips with programs, and storing the scores."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from voicerank import defaults
from voicerank.analytics.measures.definitions import in_order
from voicerank.errors import VoicerankError
from voicerank.questions.answer import Answer
from voicerank.questions.context import Context
from voicerank.questions.measures.wording import MACHINE, fault_notes
from voicerank.warehouse import labels
from voicerank.warehouse.kinds.measures import REMOVED
from voicerank.warehouse.queries.measures import measured_clips, measured_scores
from voicerank.wording import counted, listed

if TYPE_CHECKING:
    from voicerank.analytics.audio.scoring import Scored
    from voicerank.questions.measures.jobs import Job, ScoringSettings

SECONDS_BETWEEN_SAVES = 10
_MOST_WORKERS = 8
_EXTRAS = {"audio": ("onnx", "onnxruntime", "soxr", "speechmos", "swift_f0"), "embeddings": ("torch", "transformers")}
_NO_SPEAKER_MODEL = (
    "Long recordings were not checked for a change of voice, because the speaker model is not installed. Get it "
    "with `pip install --no-deps resemblyzer` (16 MB, no PyTorch), or name its folder with `speaker_model`."
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Measured(Answer):
    """A row for each clip of the folder that has scores, and a column for each measure."""

    scored: int
    unchanged: int
    unreadable: tuple[str, ...]
    """Each file that could not be read, with the cause."""


def measure(
    context: Context,
    clips: str | Path,
    *,
    reference: str | Path | None = None,
    wav2vec: str | Path | None = None,
    speaker_model: str | Path | None = None,
    segment_seconds: float = defaults.SEGMENT_SECONDS,
    workers: int | None = None,
    force: bool = False,
    progress: Callable[[str, float], None] | None = None,
) -> Measured:
    """Score a folder of `<system>/<sentence>.wav` with programs, and store the scores. Needs the `audio` extra.

    Every clip gets DNSMOS's predicted MOS and is checked for simple faults. `reference`, a folder of
    `<sentence>.wav` or one of the systems, adds pitch correlation and mel distortion; `wav2vec`, a model on
    the Hugging Face hub or in a folder, adds embedding similarity to it. Long recordings are scored in
    segments, with the voice's similarity to the opening. Unchanged clips are skipped unless `force`,
    and the scores of clips that have left the folder are withdrawn.
    """
    context.require_owner()
    if not 5 <= segment_seconds <= 20:
        raise VoicerankError(f"`segment_seconds` takes 5 to 20, not {segment_seconds:g}.")
    if workers is not None and workers < 1:
        raise VoicerankError(f"`workers` takes 1 or more, not {workers}.")
    if wav2vec and reference is None:
        raise VoicerankError("`wav2vec` measures similarity to a reference recording: add `reference`.")
    _require_extra("embeddings" if wav2vec else "audio")
    from voicerank.arena.clips import read_clips
    from voicerank.questions.measures import jobs as measuring

    folder = read_clips(clips)
    references = {} if reference is None else measuring.references_for(folder, reference)
    weights = measuring.speaker_weights(speaker_model)
    settings = measuring.ScoringSettings(float(segment_seconds), weights, str(wav2vec) if wav2vec else None)
    jobs, problems = measuring.plan(folder, references, settings)
    stored = {(place, words) for place, words in _scores_of(context, jobs).select("job", "fingerprint").iter_rows()}
    fresh = {place for place, words in stored if not force and set(jobs[place].fingerprint) <= set(words.split())}
    due = [job for place, job in enumerate(jobs) if place not in fresh]
    # The writes of one run are one import, which `undo` takes back whole.
    source = f"voicerank measure {folder.folder.name}, {datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"
    failed = _score(context, due, settings, source, workers, progress) if due else {}
    problems += dict.fromkeys(failed.values())
    jobs = [job for job in jobs if job.clip.path not in failed]
    if not jobs:
        raise VoicerankError(f"No clip in {folder.folder} can be read. {problems[0]}.")
    removed = _withdraw_scores(context, folder.folder, jobs, source)
    scores, scored = _scores_of(context, jobs), len(due) - len(failed)
    table = scores.pivot("measure", index=["job", "system", "sentence"], values="value", aggregate_function="last")
    lacking = sorted({job.clip.sentence for job in jobs if references and job.reference is None})
    notes = [f"Not read: {problem}." for problem in problems] + [*folder.passed_over, *fault_notes(scores)]
    notes += [f"No reference for {counted(len(lacking), 'sentence')}: {listed(lacking)}."] if lacking else []
    notes += [_NO_SPEAKER_MODEL] if weights is None and any(job.is_long for job in jobs) else []
    notes += [f"Gone or unreadable, so their earlier scores stop counting: {listed(removed)}."] if removed else []
    counts = {"unchanged": len(fresh), "unreadable": len(problems), "withdrawn": len(removed)}
    others = [f"{count:,} {word}" for word, count in counts.items() if count]
    return Measured(
        table=table.sort("job").select("system", "sentence", *in_order(set(scores["measure"]))),
        headline=f"Scored {'; '.join([counted(scored, 'clip'), *others])}.",
        notes=(*notes, MACHINE),
        scored=scored,
        unchanged=len(fresh),
        unreadable=tuple(problems),
    )


def _score(
    context: Context,
    jobs: Sequence[Job],
    settings: ScoringSettings,
    source: str,
    workers: int | None,
    progress: Callable[[str, float], None] | None,
) -> dict[Path, str]:
    """Saves as it goes, and when it is interrupted. Returns the clips that failed, each with the cause."""
    from voicerank.questions.measures.jobs import score_all

    label, workers = f"Scoring {counted(len(jobs), 'clip')}", workers or min(os.cpu_count() or 1, _MOST_WORKERS)
    batch: list[tuple[Job, Scored]] = []
    failed, saved_at = {}, time.monotonic()
    with closing(score_all(jobs, settings, workers, lambda done: progress and progress(label, done))) as results:
        try:
            for job, result in results:
                if isinstance(result, Exception):
                    failed[job.clip.path] = str(result)
                else:
                    batch.append((job, result))
                if time.monotonic() - saved_at >= SECONDS_BETWEEN_SAVES:
                    _store_scores(context, batch, source)
                    batch, saved_at = [], time.monotonic()
        finally:
            _store_scores(context, batch, source)
    return failed


def _store_scores(context: Context, batch: Sequence[tuple[Job, Scored]], source: str) -> None:
    from voicerank.questions.measures.jobs import as_rows

    if batch:
        _append_scores(context, as_rows(batch), source)


def _withdraw_scores(context: Context, folder: Path, jobs: Sequence[Job], source: str) -> list[str]:
    """Replaces the scores of the clips that were in this folder and are not among `jobs`. Returns their names."""
    if not context.has("measures", "fingerprint"):
        return []
    stored = measured_clips(context.rows("measures"))
    present = {job.clip.path.relative_to(folder).with_suffix("") for job in jobs}
    paths = [Path(clip).with_suffix("") for clip in stored["clip"]]
    is_present = pl.Series([Path(*path.parts[-2:]) in present for path in paths], dtype=pl.Boolean)
    homes = [path.parent.parent for path in paths]
    # A folder that is gone, and most of whose clips are here, has moved here.
    here = Counter(home for home, found in zip(homes, is_present, strict=True) if found)
    own = {folder} | {home for home, held in Counter(homes).items() if here[home] > held / 2 and not home.exists()}
    gone = stored.filter(~is_present & pl.Series([home in own for home in homes], dtype=pl.Boolean))
    if gone.height:
        marks = gone.with_columns(measure=pl.lit("seconds"), value=0, fingerprint=pl.lit(REMOVED))
        _append_scores(context, marks, source)
    return [f"{system}/{sentence}" for system, sentence in gone["system", "sentence"].rows()]


def _append_scores(context: Context, scores: pl.DataFrame, source: str) -> None:
    from voicerank.warehouse.importing.load import append
    from voicerank.warehouse.importing.options import Options
    from voicerank.warehouse.importing.table import from_frame

    options = Options(kind="measures", columns={"listener": ""}, keep_duplicates=True)
    with context.workspace.writing() as connection:
        append(connection, from_frame(scores, source), options)


def _scores_of(context: Context, jobs: Sequence[Job]) -> pl.DataFrame:
    """What earlier runs found for these clips as wholes. `job` is the clip's place in `jobs`."""
    texts = dict.fromkeys(("system", "sentence", "test"), pl.String)
    clips = [(job.clip.system, job.clip.sentence, job.sentence.attributes.get("test")) for job in jobs]
    wanted = pl.DataFrame(clips, schema=texts, orient="row").with_row_index("job")
    stored = pl.DataFrame(schema={**texts, "measure": pl.String, "value": pl.Float64, "fingerprint": pl.String})
    if context.has("measures", "fingerprint"):
        stored = measured_scores(context.rows("measures"))

    def keyed(frame: pl.DataFrame) -> pl.DataFrame:
        keys = labels.keys(frame["system"]), labels.tidy(frame["sentence"]), labels.keys(frame["test"])
        return frame.with_columns(key=pl.struct(*keys))

    return keyed(wanted).join(keyed(stored).drop(*texts), "key").drop("key", "test")


def _require_extra(extra: str) -> None:
    if not all(find_spec(module) for module in {*_EXTRAS["audio"], *_EXTRAS[extra]}):
        need = "Measuring audio" if extra == "audio" else "`wav2vec` runs on PyTorch, so it"
        raise VoicerankError(
            f'{need} needs the {extra} extra. In voicerank\'s folder, run: pip install ".[{extra}]" '
            f"(or: uv sync --extra {extra})."
        )
