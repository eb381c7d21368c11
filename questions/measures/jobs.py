"""One run over a folder of clips: what needs scoring, the threads that score it, and the rows that come of it."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from queue import SimpleQueue
from threading import Event

import polars as pl

from voicerank.analytics.audio.decoding import Unreadable
from voicerank.analytics.audio.dnsmos import Dnsmos
from voicerank.analytics.audio.recording import Recording
from voicerank.analytics.audio.reference import Comparer
from voicerank.analytics.audio.scoring import Scored, Scorer
from voicerank.analytics.audio.speaker import WEIGHTS_FILE, SpeakerEncoder, installed_weights
from voicerank.arena.clips import Clip, Clips, Sentence, clips_in, digest_of
from voicerank.errors import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS, fields

METHOD = "v2"
"""Raise it when a measure's values change, and every clip is scored afresh."""
_CARRIED = {field.name for field in (*fields.LANGUAGE, fields.TEST)}


@dataclass(frozen=True)
class ScoringSettings:
    segment_seconds: float
    speaker_weights: Path | None
    wav2vec: str | None

    def scorer(self, threads: int) -> Scorer:
        embed = None
        if self.wav2vec:
            from voicerank.analytics.audio.wav2vec import Wav2Vec

            embed = Wav2Vec(self.wav2vec, threads)
        speaker = SpeakerEncoder(self.speaker_weights, threads) if self.speaker_weights else None
        return Scorer(Dnsmos(threads), speaker, Comparer(embed, threads), self.segment_seconds)


@dataclass(frozen=True)
class Job:
    clip: Clip
    sentence: Sentence
    reference: Path | None
    seconds: float
    is_long: bool
    fingerprint: tuple[str, ...]
    """All that its scores depend on. Scores with these words and more are as good."""


class _Stopped(Exception):
    pass


def speaker_weights(named: str | Path | None) -> Path | None:
    if named is None:
        return installed_weights()
    path = Path(named).expanduser()
    path = path / WEIGHTS_FILE if path.is_dir() else path
    if not path.is_file():
        raise VoicerankError(f"There is no {path}. `speaker_model` takes Resemblyzer's {WEIGHTS_FILE}, or its folder.")
    return path


def references_for(clips: Clips, named: str | Path) -> dict[str, Path]:
    """By sentence, from one of the folder's systems or from a folder of `<sentence>.wav`."""
    system = labels.find(named, clips.systems) if isinstance(named, str) else None
    folder = clips.folder / system if system else Path(named).expanduser().resolve()
    if not folder.is_dir():
        raise VoicerankError(
            f'`reference` takes a folder of <sentence>.wav or one of the systems, and "{named}" is neither.'
        )
    found = {clip.sentence: clip.path for clip in clips_in(folder) if clip.sentence in clips.sentences}
    if not found:
        example = clips.clips[0].path.name
        raise VoicerankError(f"No recording in {folder} is named after a clip's sentence, such as {example}.")
    return found


def plan(clips: Clips, references: dict[str, Path], settings: ScoringSettings) -> tuple[list[Job], list[str]]:
    """A job for each clip that opens, and the problem with each file that does not."""
    paths = list(dict.fromkeys([*(clip.path for clip in clips.clips), *references.values()]))
    with ThreadPoolExecutor() as pool:
        looked = dict(zip(paths, pool.map(lambda path: _look(path, settings), paths), strict=True))
    opened = {path: found for path, found in looked.items() if not isinstance(found, str)}
    speaker = digest_of(settings.speaker_weights) if settings.speaker_weights else None
    jobs = []
    for clip in clips.clips:
        if clip.path in opened:
            sentence, (audio, seconds, is_long) = clips.sentences[clip.sentence], opened[clip.path]
            told = repr((sentence.text, sorted(sentence.attributes.items())))
            words = [METHOD, f"audio={audio}", f"sentence={digest_of(told)}"]
            words += [f"segment={settings.segment_seconds:g}"] if is_long else ["whole"]
            words += [f"speaker={speaker}"] if speaker and is_long else []
            reference = references.get(clip.sentence)
            if reference in opened:
                words += [f"reference={opened[reference][0]}"]
                words += [f"wav2vec={digest_of(settings.wav2vec)}"] if settings.wav2vec else []
            jobs.append(Job(clip, sentence, reference if reference in opened else None, seconds, is_long, (*words,)))
    return jobs, [found for found in looked.values() if isinstance(found, str)]


def score_all(
    jobs: Sequence[Job], settings: ScoringSettings, workers: int, report: Callable[[float], object]
) -> Generator[tuple[Job, Scored | Unreadable], None, None]:
    """Yield each job's scores as it finishes. Closing the iterator stops the threads after their segments."""
    scorer, stop = settings.scorer(threads=max(workers // len(jobs), 1)), Event()
    events = SimpleQueue[float | tuple[Job, Scored | Exception]]()

    def work(job: Job) -> None:
        def advance(share: float) -> None:
            if stop.is_set():
                raise _Stopped
            events.put(share * job.seconds)

        try:
            events.put((job, scorer.score(job.clip.path, job.sentence.text, job.reference, advance)))
        except Exception as error:
            events.put((job, error))

    pool, left, done, total = ThreadPoolExecutor(workers), len(jobs), 0.0, sum(job.seconds for job in jobs)
    try:
        # The longest first, so that no thread is left alone with one at the end.
        for job in sorted(jobs, key=lambda job: -job.seconds * job.is_long):
            pool.submit(work, job)
        while left:
            event = events.get()
            if isinstance(event, tuple):
                job, result = event
                if not isinstance(result, Scored | Unreadable):
                    raise result
                left -= 1
                yield job, result
            else:
                done += event
                report(min(done / total, 1))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def as_rows(results: Sequence[tuple[Job, Scored]]) -> pl.DataFrame:
    """As the importer takes them, with each sentence's attributes so that they serve as filters."""
    now, reserved = datetime.now(UTC).replace(tzinfo=None), set(KINDS["measures"].by_name) - _CARRIED
    rows = [
        {name: cell for name, cell in job.sentence.attributes.items() if name not in reserved}
        | {"system": job.clip.system, "sentence": job.clip.sentence, "clip": str(job.clip.path)}
        | {"measure": measure, "value": value, "segment_start": start}
        | {"fingerprint": " ".join(job.fingerprint), "measured_at": now}
        for job, scored in results
        for start, scores in [(None, scored.whole), *scored.segments.items()]
        for measure, value in scores.items()
    ]
    return pl.DataFrame(rows, infer_schema_length=None)


def _look(path: Path, settings: ScoringSettings) -> tuple[str, float, bool] | str:
    """A file's digest, its length and whether it has several segments; or what is wrong with it."""
    try:
        digest = digest_of(path)
        with Recording(path) as recording:
            return digest, recording.seconds, len(recording.segments(settings.segment_seconds)) > 1
    except OSError as error:
        return f"{path}: {error.strerror}"
    except Unreadable as error:
        return str(error)
