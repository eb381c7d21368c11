"""`Study`: the one way in for pages, commands and notebooks, and the list of all that they can ask."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from voicerank.questions.choosing import prices, shortlist, speed
from voicerank.questions.context import Context
from voicerank.questions.data import audio, console, imports, listening, overview
from voicerank.questions.measures import clips, summary, trust
from voicerank.questions.preference import (
    agreement,
    axes,
    compare,
    compare_parts,
    drivers,
    head_to_head,
    leaderboard,
    plan,
    reliability,
    sensitivity,
    timeline,
    weak_spots,
)
from voicerank.questions.raters import exclusion, first_played, flags
from voicerank.questions.ratings import checks, long_recordings, mos, pronunciation
from voicerank.report import making

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _method(
    question: Callable[Concatenate[Context, _Arguments], _Result],
) -> Callable[Concatenate["Study", _Arguments], _Result]:
    @wraps(question)
    def method(study: "Study", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return question(study._context, *args, **kwargs)

    return method


class Study:
    """A workspace, with one method for each question. Open one with `voicerank.open`.

    Questions take `where`, `since` and `until` to select rows, and return an `Answer`.
    """

    def __init__(self, workspace: str | Path | None = None) -> None:
        self._context = Context(workspace)

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    @property
    def folder(self) -> Path:
        """The workspace."""
        return self._context.folder

    @property
    def version(self) -> str:
        """Changes whenever the data does, so it serves as a cache key."""
        return self._context.snapshot().generation

    @property
    def simulated(self) -> bool:
        """Whether any of the study's data is simulated."""
        return self._context.simulated

    @property
    def is_public(self) -> bool:
        """Whether this is the view that `public` gives."""
        return self._context.is_public

    def public(self, fields: Iterable[str] = ()) -> Self:
        """The study as the public sees it: read-only, and with no field beyond the usual slices and these."""
        study = copy(self)
        study._context = self._context.public(fields)
        return study

    # What does the study hold?
    has = _method(Context.has)
    fields = _method(Context.fields)
    values = _method(Context.values)
    slicing_fields = _method(Context.slicing_fields)
    unpooled_fields = _method(Context.unpooled_fields)
    axis_names = _method(Context.axis_names)
    system_names = _method(Context.system_names)

    # Which system do listeners prefer, why, and how surely?
    leaderboard = _method(leaderboard.leaderboard)
    agreement = _method(agreement.agreement)
    axes = _method(axes.axes)
    compare = _method(compare.compare)
    compare_axes = _method(compare_parts.compare_axes)
    compare_slices = _method(compare_parts.compare_slices)
    drivers = _method(drivers.drivers)
    head_to_head = _method(head_to_head.head_to_head)
    plan = _method(plan.plan)
    reliability = _method(reliability.reliability)
    sensitivity = _method(sensitivity.sensitivity)
    timeline = _method(timeline.timeline)
    weaknesses = _method(weak_spots.weaknesses)
    regression_set = _method(weak_spots.regression_set)
    weak_slices = _method(weak_spots.weak_slices)

    # Can the raters be trusted?
    exclusion_preview = _method(exclusion.exclusion_preview)
    exclude_raters = _method(exclusion.exclude_raters)
    restore_raters = _method(exclusion.restore_raters)
    excluded_raters = _method(exclusion.excluded_raters)
    first_played = _method(first_played.first_played)
    raters = _method(flags.raters)

    # Scores and pronunciation
    mos_raters = _method(checks.mos_raters)
    mos_agreement = _method(checks.mos_agreement)
    segments = _method(long_recordings.segments)
    drift = _method(long_recordings.drift)
    mos_differences = _method(mos.mos_differences)
    mos_distribution = _method(mos.mos_distribution)
    mos = _method(mos.mos)
    failed_spans = _method(pronunciation.failed_spans)
    pronunciation = _method(pronunciation.pronunciation)

    # Machine measures
    measure = _method(clips.measure)
    measure_names = _method(summary.measure_names)
    measures = _method(summary.measures)
    measure_segments = _method(summary.measure_segments)
    measure_agreement = _method(trust.measure_agreement)
    at_risk = _method(trust.at_risk)

    # Which system should we use?
    prices = _method(prices.prices)
    providers = _method(shortlist.providers)
    shortlist = _method(shortlist.shortlist)
    throughput = _method(speed.throughput)
    report = _method(making.report)

    # The data itself
    sentence_votes = _method(audio.sentence_votes)
    register_audio = _method(audio.register_audio)
    unregister_audio = _method(audio.unregister_audio)
    audio_folders = _method(audio.audio_folders)
    sql = _method(console.sql)
    schema = _method(console.schema)
    starter_queries = _method(console.starter_queries)
    saved_queries = _method(console.saved_queries)
    save_query = _method(console.save_query)
    delete_query = _method(console.delete_query)
    export = _method(console.export)
    backup = _method(console.backup)
    repair = _method(console.repair)
    load = _method(imports.load)
    preview = _method(imports.preview)
    rejects = _method(imports.rejects)
    undo = _method(imports.undo)
    alias = _method(imports.alias)
    unalias = _method(imports.unalias)
    aliases = _method(imports.aliases)
    imports = _method(imports.imports)
    listening_test = _method(listening.listening_test)
    invite = _method(listening.invite)
    has_listeners = _method(listening.has_listeners)
    listeners = _method(listening.listeners)
    generate = _method(listening.generate)
    counts = _method(overview.counts)
    pairs = _method(overview.pairs)
    demographics = _method(overview.demographics)
    exclusions = _method(overview.exclusions)
