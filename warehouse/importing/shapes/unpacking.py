"""The steps that some tools' files need before their columns can be named. `tools` says which file needs which."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

import polars as pl

from voicerank.analytics.pairwise.votes import AXES
from voicerank.warehouse.importing.readers.nesting import flattened
from voicerank.warehouse.importing.readers.records import cell_of, decoded, whole_characters
from voicerank.warehouse.importing.shapes import folders, signs
from voicerank.warehouse.importing.shapes.draft import ANSWER, ROW, Draft, Part
from voicerank.warehouse.kinds.fields import AUDIO_SUFFIX, HEADER, certain
from voicerank.warehouse.labels import snake_case

_NOT_TRIALS = "instructions|preload|fullscreen|browser-check|call-function|pavlovia|external-html|initialize-.*"


def crowd_form(draft: Draft) -> Draft:
    """MTurk's forms give their answers as JSON in one cell, and a group of radio buttons as a flag for each."""
    if "answer_task_answers" in draft.columns:
        draft = _with_json_columns(draft, "answer_task_answers", "Answer.")
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for column in draft.columns:
        group, _, option = draft.header(column).rpartition(".")
        if group.startswith("Answer.") and signs.stated(draft.sample[column]).str.contains("(?i)^(true|false)$").all():
            groups[group][column] = option
    groups = {group: options for group, options in groups.items() if len(options) > 1}
    chosen = {
        snake_case(group): pl.coalesce(
            pl.when(pl.col(column).str.to_lowercase() == "true").then(pl.lit(option))
            for column, option in options.items()
        )
        for group, options in groups.items()
    }
    flags = [column for options in groups.values() for column in options]
    made = draft.rewritten(lambda frame: frame.with_columns(**chosen).drop(flags))
    return made.noting(headers={snake_case(group): group for group in groups})


def p808_task(draft: Draft) -> Draft:
    """Answer.Q1_URL is the clip of Answer.q1. In a comparison, the grade is already that of the processed clip."""
    checks = _like(draft, r"input_(tp|gold_clips|gold_url(_\d)?)")
    references = {column: f"{column[:-1]}r" for column in _like(draft, r"input_q\d+_p")}
    is_comparison = bool(references) and "answer_q1_order" in draft.columns
    parts: list[Part] = []
    failures = []
    for url in sorted(_like(draft, r"answer_q\d+_url"), key=lambda column: (len(column), column)):
        stem, clip = url.removesuffix("_url"), pl.col(url)
        answers = {ANSWER + c.removeprefix(stem): pl.col(c) for c in _like(draft, f"{stem}(_(?!url|order)[a-z]+)?")}
        is_check = pl.any_horizontal(False, *(clip == pl.col(check) for check in checks)).fill_null(False)
        heard = pl.when(~is_check).then(clip)
        part: dict[str, str | pl.Expr] = {HEADER: draft.header(url), "clip": heard, **answers}
        if is_comparison:
            reference = pl.coalesce(pl.when(clip == pl.col(own)).then(other) for own, other in references.items())
            first = pl.col(f"{stem}_order").replace_strict({"pr": "a", "rp": "b"}, default=None)
            part |= {
                "audio_a": part.pop("clip"),
                "audio_b": reference,
                "grade": part.pop(ANSWER),
                "first_played": first,
            }
        parts.append(part)
        if {"input_tp", "input_tp_ans"} <= set(draft.columns):
            said = answers.get(ANSWER, answers.get("answer_ovrl", pl.lit(None))).cast(pl.Float64, strict=False)
            failures.append(
                (clip == pl.col("input_tp")) & (said != pl.col("input_tp_ans").cast(pl.Float64, strict=False))
            )
    draft = draft.rejecting({"failed the trapping question": pl.any_horizontal(failures)} if failures else {})
    used = _like(draft, r"(input|answer)_(q|t|cmp|num)\d+(_.*)?|answer_audio_n_.*|input_(tp|gold|math).*")
    made = draft.stacked(parts, used)
    clips = made.hints["audio_a" if is_comparison else "clip"]
    made = made.rewritten(lambda frame: frame.filter(pl.col(clips).str.strip_chars() != ""))
    origins = {clips: "Answer.Q1_URL and the like"}
    return made.noting(headers=origins, constants={"positive": "a"} if is_comparison else {})


def without_quiz_marks(draft: Draft) -> Draft:
    """A form that is a quiz marks each response, as in "9 / 10"."""
    cells = {column: signs.stated(draft.sample[column]) for column in _like(draft, "(.*_)?score")}
    marks = [column for column, given in cells.items() if len(given) and given.str.contains(r"/ *[\d.]+$").all()]
    return draft.rewritten(lambda frame: frame.drop(marks))


def jspsych_trials(draft: Draft) -> Draft:
    """A clip may be played in one trial and asked about in the next. A survey's answers are JSON."""
    given = [column for column in ("response", "button_pressed", "responses") if column in draft.columns]
    said = pl.coalesce(pl.lit(None, pl.String), *(pl.col(c).replace(["", "null"], None) for c in given))
    stimulus = pl.col("stimulus") if "stimulus" in draft.columns else pl.lit(None, pl.String)
    clip = pl.when(stimulus.str.contains(rf"^[^<]*{AUDIO_SUFFIX}$")).then(stimulus)
    is_only_played = clip.is_not_null() & (said.is_null() | pl.col("trial_type").str.contains("keyboard"))
    is_asked = clip.is_null() & is_only_played.shift().fill_null(False)
    is_asked &= pl.col("trial_type").str.contains("survey|slider|button")

    def trials(frame: pl.DataFrame) -> pl.DataFrame:
        asked = frame.with_columns(stimulus=pl.when(is_asked).then(clip.shift()).otherwise(clip), response=said)
        is_trial = ~is_asked.shift(-1).fill_null(False) & ~pl.col("trial_type").str.contains(f"^({_NOT_TRIALS})$")
        return asked.filter(frame.select(is_trial).to_series()).drop(set(given) - {"response"})

    draft = _with_json_columns(draft.rewritten_whole(trials), "response", "response.")
    surveyed = [c for c in _like(draft, "responses?_.+") if signs.holds_scores(_of_clips(draft, c))]
    if surveyed and signs.stated(_of_clips(draft, "response")).is_empty():
        draft = draft.stacked_answers({c: {"axis": c.partition("_")[2]} if surveyed[1:] else {} for c in surveyed})
    return draft.noting(has_other_rows=True, counts_from_zero=True)


def label_studio_results(draft: Draft) -> Draft:
    """A row for each annotation, with a column for each of its questions, as the flat export has it."""
    values = _like(draft, "value_(selected|rating|choices|number|text)")
    of_results = _like(draft, "value_.*|from_name|to_name|type|origin")

    def pivoted(frame: pl.DataFrame) -> pl.DataFrame:
        answers = {
            f"Answer.{name}": pl.coalesce(values).filter(pl.col("from_name") == name).first()
            for name in frame["from_name"].drop_nulls().unique(maintain_order=True)
        }
        # Each result has an id of its own, which puts those of its annotation and task under "outer".
        annotation = [c for c in frame.columns if not c.startswith("#") and c not in of_results]
        annotation = [c for c in annotation if c != "id" or "outer_id" not in annotation]
        return frame.group_by(annotation, maintain_order=True).agg(pl.col("^#.*$").first(), **answers)

    return draft.rewritten_whole(pivoted) if values else draft


def label_studio_cells(draft: Draft) -> Draft:
    """Its answers are cells such as [{"rating": 4}]."""
    inner = r'^\[\{"(?:rating|selected|number)": "?([^"}]*)"?\}\]$'
    return draft.rewritten(lambda frame: frame.with_columns(pl.col(draft.columns).str.replace(inner, "$1")))


def webmushra_sessions(draft: Draft) -> Draft:
    """Each session is appended whole. The next begins where the questionnaire's answers change or a trial recurs."""
    questionnaire = draft.columns[: draft.columns.index("trial_id")]
    trial = _like(draft, "trial_id|stimuli|rating_stimulus|(rating|choice)_non_reference")

    def numbered(frame: pl.DataFrame) -> pl.DataFrame:
        number, listener, heard, raters = 0, None, set[tuple[str, ...]](), []
        for answers, played in zip(frame.select(questionnaire).rows(), frame.select(trial).rows(), strict=True):
            if answers != listener or played in heard:
                number, listener, heard = number + 1, answers, set()
            heard.add(played)
            raters.append(f"{draft.table.name}, session {number}")
        return frame.with_columns(rater=pl.Series(raters, dtype=pl.String))

    return draft.rewritten_whole(numbered).noting(hints={"rater": "rater"}, headers={"rater": ROW})


def likert_scales(draft: Draft) -> Draft:
    """webMUSHRA numbers the scales of a page that has several, and does not record their names."""
    scales = _like(draft, r"stimuli_rating\d+")
    return (
        draft.stacked_answers({c: {"axis": c.replace("stimuli_rating", "scale ")} for c in scales}) if scales else draft
    )


def both_stimuli(draft: Draft) -> Draft:
    """A trial of BS.1116 scores the hidden reference and one other stimulus."""
    names = ("rating_reference", "rating_non_reference")
    parts: list[Part] = [{"system": pl.col(n), ANSWER: pl.col(f"{n}_score"), HEADER: f"{n}_score"} for n in names]
    made = draft.stacked(parts, [*names, *(f"{name}_score" for name in names)])
    return made.noting(headers={"system": " and ".join(names)})


def paired_choices(draft: Draft) -> Draft:
    meanings = {"correct": certain("a"), "incorrect": certain("b"), "undecided": certain("tie"), "unknown": ""}
    made = draft.rewritten(
        lambda frame: frame.with_columns(pl.col("choice_answer").str.strip_chars().replace(meanings))
    )
    # It does not record which was on the left.
    made = made.with_fields({"first_played": pl.lit(None, pl.String)}, "")
    return made.noting(hints={"outcome": "choice_answer"})


def beaqle_ratings(draft: Draft) -> Draft:
    """Where a test's stimuli are only numbered, the folder of each is its system."""
    parts: list[Part] = []
    for column in _like(draft, "rating_.+"):
        name, file = draft.header(column).partition(".")[2], column.replace("rating", "filename", 1)
        clip = pl.col(file) if file in draft.columns else pl.lit(None, pl.String)
        folder = folders.parts_of(clip)[0].str.extract("([^/]+)$") if name.isdecimal() else pl.lit(None, pl.String)
        parts.append({"system": pl.coalesce(folder, pl.lit(name)), "clip": clip, ANSWER: pl.col(column), HEADER: name})
    made = draft.stacked(parts, _like(draft, "(rating|filename|user)_.+"))
    return made.rewritten(lambda frame: frame.drop_nulls(made.hints[ANSWER]))


def beaqle_preferences(draft: Draft) -> Draft:
    """The preference is a button, and "A=B, B=A" says which file each button played."""
    shown = draft.rewritten(lambda frame: frame.drop_nulls("presentation_order").drop(_like(draft, "user_.+")))
    sides = {f"system_{s}": pl.col("presentation_order").str.extract(f"{s.upper()}=(\\w+)") for s in "ab"}
    outcome = pl.col("preference").replace({"A": certain("a"), "B": certain("b")})
    return shown.with_fields(sides, "PresentationOrder").with_fields({"outcome": outcome}, "Preference")


def speech_arena_bench(draft: Draft) -> Draft:
    said = pl.col("preference_model")
    both = [pl.concat_str(f"model_{x}", pl.lit(", "), f"model_{y}") for x, y in ("ab", "ba")]
    outcome = (
        pl.when((said == both[0]) | (said == both[1]))
        .then(pl.lit("both_good"))
        .when(said == "Tie / No Preference")
        .then(pl.lit("both_bad"))
        .otherwise(said)
    )
    meanings = {"5 5": "both_good", "5 1": "a", "1 5": "b", "1 1": "both_bad"}
    known = {marks: certain(meaning) for marks, meaning in meanings.items()}
    sides = {axis: [f"fine_grained_eval_detailed_ratings_{side}_{axis}" for side in "ab"] for axis in AXES}
    sides = {axis: columns for axis, columns in sides.items() if set(columns) <= set(draft.columns)}
    axes = {axis: pl.concat_str(columns, separator=" ").replace(known) for axis, columns in sides.items()}
    used = [column for columns in sides.values() for column in columns]
    return draft.rewritten(lambda frame: frame.with_columns(preference_model=outcome, **axes).drop(used))


def _like(draft: Draft, pattern: str) -> list[str]:
    return [column for column in draft.columns if re.fullmatch(pattern, column)]


def _of_clips(draft: Draft, column: str) -> pl.Series:
    played = draft.sample.drop_nulls("stimulus")
    return (played if played.height else draft.sample)[column]


def _with_json_columns(draft: Draft, column: str, prefix: str) -> Draft:
    """With a column for each key of the objects that a column's cells hold, and those cells blank."""

    def objects(cells: Iterable[str | None]) -> Iterable[dict[str, str | None]]:
        for cell in cells:
            held: object = None
            with suppress(json.JSONDecodeError, RecursionError):
                held = decoded(whole_characters(cell)) if cell and cell[0] in "[{" else None
            held = held[0] if isinstance(held, list) and held else held
            yield {prefix + k: cell_of(v) for k, v in flattened(held).items()} if isinstance(held, dict) else {}

    def spread(frame: pl.DataFrame) -> pl.DataFrame:
        records = list(objects(frame[column]))
        keys = dict.fromkeys(key for record in records for key in record)
        plain = frame[column].set(pl.Series([bool(record) for record in records], dtype=pl.Boolean), None)
        return frame.with_columns(
            plain, *(pl.Series(k, [record.get(k) for record in records], pl.String) for k in keys)
        )

    return draft.rewritten_whole(spread)
