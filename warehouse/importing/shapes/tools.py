"""The result files of other tools. Each is a declaration: the headers that show it, and what its columns mean."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from voicerank.errors import VoicerankError
from voicerank.warehouse.importing.headers import field_named
from voicerank.warehouse.importing.shapes import machine_scores, unpacking
from voicerank.warehouse.importing.shapes.draft import SOURCE_FILE, Draft
from voicerank.warehouse.kinds.scales import MUSHRA_SCALE


@dataclass(frozen=True)
class Tool:
    name: str
    signs: str
    """Patterns, separated by spaces, each of which some column must fit."""
    kind: str | None = None
    """None for a platform, on which any test can run."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Each field with the columns that may hold it, the likeliest first. With none, the tool has no such field."""
    constants: Mapping[str, str] = field(default_factory=dict)
    rejects: Mapping[str, pl.Expr] = field(default_factory=dict)
    """Each reason for which a row does not count, with its condition. One whose column is absent never holds."""
    answers: str = ""
    """A pattern for the columns that listeners fill in, if the tool marks them."""
    unpack: Callable[[Draft], Draft] | None = None
    shows: Callable[[Draft], bool] | None = None
    """What else must be true, where the headers are not sign enough."""
    refusal: str = ""
    """For a file that holds nothing to import: why."""

    def matches(self, draft: Draft) -> bool:
        has_signs = all(any(re.fullmatch(sign, column) for column in draft.columns) for sign in self.signs.split())
        return has_signs and (self.shows is None or self.shows(draft))

    def read(self, draft: Draft) -> Draft:
        if self.refusal:
            raise VoicerankError(f"{draft.table.name} is {self.name}, which {self.refusal}.")
        draft = draft.with_origin(SOURCE_FILE) if SOURCE_FILE in self.columns.values() else draft
        hinted = draft.hints
        draft = draft.rejecting(self.rejects)
        draft = self.unpack(draft) if self.unpack else draft
        found = {n: [c for c in names.split() if c in draft.columns] for n, names in self.columns.items()}
        hints = {name: "".join(held[:1]) for name, held in found.items() if held or not self.columns[name]}
        hints |= {name: column for name, column in draft.hints.items() if hinted.get(name) != column}
        others = frozenset(c for c in draft.columns if self.answers and not re.fullmatch(self.answers, c))
        constants = dict(self.constants)
        return draft.noting(
            self.name, kind=self.kind or draft.kind, hints=hints, constants=constants, not_answers=others
        )


def as_its_tool_wrote_it(draft: Draft, kind: str | None) -> Draft:
    """A platform's reading first, then that of the test which ran on it."""
    for tool in TOOLS:
        if draft.kind is None and (None in (kind, tool.kind) or kind == tool.kind) and tool.matches(draft):
            draft = tool.read(draft)
    return draft


def _is(column: str, pattern: str) -> pl.Expr:
    return pl.col(column).str.contains(rf"(?i)^\s*({pattern})\s*$")


def _has_questions(draft: Draft) -> bool:
    return draft.columns[0] == "timestamp" and any(re.search(r"\?|\]$", draft.header(c)) for c in draft.columns)


_WEBMUSHRA = {"sentence": "trial_id", "test": "session_test_id", "rater": "session_uuid email name"}
_PYMUSHRA = {
    "sentence": "wm_id",
    "test": "wm_test_id",
    "rater": "questionaire_uuid",
    "rated_at": "wm_date",
    "axis": "wm_type",
}
_OF_QUALTRICS = "status|progress|finished|.*_(first_click|last_click|page_submit|click_count|do|text)|location_.*"

TOOLS = (
    Tool(
        "an MTurk batch",
        "hit_?id worker_?id assignment_?status answer_.*",
        rejects={
            "rejected on MTurk": _is("assignment_status", "rejected"),
            "marked for rejection": _is("reject", r"\S.*"),
        },
        answers="answer_.*",
        unpack=unpacking.crowd_form,
    ),
    Tool(
        "P.808's task, without its trapping and gold clips",
        "answer_q1_url answer_q1(_ovrl)?",
        answers="answer(_[a-z]+)?",
        unpack=unpacking.p808_task,
    ),
    Tool(
        "P.808's votes",
        "hit_?id workerid file vote question_type",
        "ratings",
        {"score": "vote", "clip": "file", "axis": "question_type"},
        {},
        {"rejected on MTurk": _is("assignmentstatus", "rejected")},
    ),
    Tool("P.808's votes for each clip", "file_url short_file_name vote_1", columns={"clip": "file_url"}),
    Tool(
        "P.808's table of conditions",
        "condition_name n 95_ci.*",
        refusal="holds only means. Import its votes_per_worker file",
    ),
    Tool(
        "P.808's cleaning report",
        "worker_id all_audio_played correct_tps",
        refusal="holds no scores. Import its votes_per_worker file",
    ),
    Tool(
        "a Qualtrics export",
        "response_?(id|set) finished|progress",
        rejects={
            "a preview in Qualtrics": _is("status", "1|2|9|17|.*preview.*|survey test"),
            "a preview or test in Qualtrics": _is("distribution_channel", "preview|test"),
            "spam in Qualtrics": _is("status", "8|12|40|256|.*spam|synthetic"),
        },
        answers=f"(?!({_OF_QUALTRICS})$).*",
    ),
    Tool(
        "a Google Forms export",
        "timestamp",
        answers="(?!(timestamp|total_score|.*_feedback)$).*",
        unpack=unpacking.without_quiz_marks,
        shows=_has_questions,
    ),
    Tool(
        "jsPsych's data, without the trials that ask about no clip",
        "trial_type trial_index time_elapsed",
        columns={"answer": "score rating mos choice preference response"},
        # Its sliders'. For buttons, which count from 0, the import then stops and asks.
        constants={"scale": MUSHRA_SCALE},
        unpack=unpacking.jspsych_trials,
    ),
    Tool(
        "a Label Studio export",
        "completed_by(_.+)? from_name type",
        columns={"rater": "completed_by completed_by_email completed_by_id", "seconds_taken": "lead_time"},
        rejects={"skipped in Label Studio": _is("was_cancelled", "true")},
        answers="answer_.*",
        unpack=unpacking.label_studio_results,
    ),
    Tool(
        "a flat Label Studio export",
        "annotator annotation_id lead_time",
        columns={"seconds_taken": "lead_time"},
        answers="(?!(annotator|annotation_id|lead_time|agreement)$).*",
        unpack=unpacking.label_studio_cells,
    ),
    Tool(
        "a run of rows for each listener",
        "session_test_id trial_id",
        unpack=unpacking.webmushra_sessions,
        shows=lambda draft: (
            not any(field_named(column) == "rater" or column in ("name", "email") for column in draft.columns)
        ),
    ),
    Tool(
        "webMUSHRA's results",
        "trial_id rating_stimulus rating_score",
        "ratings",
        {"system": "rating_stimulus", "score": "rating_score", **_WEBMUSHRA},
        {"scale": MUSHRA_SCALE},
    ),
    Tool(
        "webMUSHRA's Likert results",
        r"trial_id stimuli stimuli_rating\d*",
        "ratings",
        {"system": "stimuli", "score": "stimuli_rating", **_WEBMUSHRA},
        unpack=unpacking.likert_scales,
    ),
    Tool(
        "webMUSHRA's BS.1116 results",
        "trial_id rating_non_reference rating_reference_score rating_non_reference_score",
        "ratings",
        _WEBMUSHRA,
        unpack=unpacking.both_stimuli,
    ),
    Tool(
        'webMUSHRA\'s paired comparisons, in which "correct" is a vote for the reference',
        "trial_id choice_reference choice_non_reference choice_answer",
        "votes",
        {"system_a": "choice_reference", "system_b": "choice_non_reference", **_WEBMUSHRA},
        unpack=unpacking.paired_choices,
    ),
    Tool(
        "one of webMUSHRA's spatial results",
        "session_test_id trial_id stimulus position_.*x",
        refusal="holds positions rather than scores",
    ),
    Tool(
        "pymushra's results",
        "wm_id responses_stimulus responses_score",
        "ratings",
        {"system": "responses_stimulus", "score": "responses_score", **_PYMUSHRA},
        {"scale": MUSHRA_SCALE},
    ),
    Tool(
        "BeaqleJS's results",
        "test_id rating_.+ filename_.+",
        "ratings",
        {"sentence": "test_id", "test": "", "rater": SOURCE_FILE},
        {"scale": MUSHRA_SCALE},
        unpack=unpacking.beaqle_ratings,
    ),
    Tool(
        "BeaqleJS's preferences",
        "test_id presentation_order preference",
        "votes",
        {"sentence": "test_id", "test": "", "rater": SOURCE_FILE},
        unpack=unpacking.beaqle_preferences,
    ),
    Tool(
        "SpeechArenaBench",
        "model_a model_b preference_model",
        "votes",
        {"outcome": "preference_model", "sentence": "academic_prompt_id", "text": "sentence", "voice_gender": "gender"},
        unpack=unpacking.speech_arena_bench,
    ),
    Tool(
        "LMArena's battles",
        "model_a model_b anony",
        "votes",
        rejects={"the names showed": _is("anony", r"false|0(\.0)?")},
    ),
    Tool("Arabic TTS Arena", "session_id text model_a model_b winner timestamp", "votes", {"vote_id": "session_id"}),
    Tool(
        "NISQA's scores",
        "mos_pred deg|filepath_deg|noi_pred",
        "measures",
        unpack=machine_scores.nisqa,
        shows=machine_scores.has_no_listener,
    ),
    Tool(
        "UTMOSv2's scores",
        "file_path predicted_mos",
        "measures",
        unpack=machine_scores.utmos,
        shows=lambda draft: len(set(draft.columns) - {"column_1"}) == 2,
    ),
    Tool(
        "DNSMOS's scores",
        "filename ovrl sig bak",
        "measures",
        unpack=machine_scores.dnsmos,
        shows=machine_scores.has_no_listener,
    ),
    Tool(
        "a row for each metric",
        "metric value|score",
        "measures",
        {"measure": "metric"},
        shows=machine_scores.has_clips_and_no_listener,
    ),
    Tool(
        "a column for each measure",
        machine_scores.OF_A_PROGRAM.pattern,
        "measures",
        unpack=machine_scores.any_program,
        shows=machine_scores.has_only_machine_scores,
    ),
    Tool(
        "listeners' scores with a row for each axis",
        "measure|metric value",
        "ratings",
        {"score": "value"},
        shows=lambda draft: not machine_scores.has_no_listener(draft),
    ),
)
