"""What a kind of data is declared with, and the fields that several kinds share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import polars as pl

FieldType = Literal["system", "id", "text", "label", "language", "choice", "outcome", "time", "number", "flag", "kept"]
Rewrite = Callable[[pl.DataFrame], pl.DataFrame]

LINE = "#line"
"""The column in which a row carries its line number through an import. No header can spell it."""
HEADER = "#header"
"""Where several columns were stacked into one: the column that each answer came from."""
ANSWERS = ("outcome", "grade", "score", "verdict", "value")
ANY_HEADER = r"(?!.*(ref|prompt|source|target|gold|trap|anchor)).*"
"""For a field that its cells show, unless they are those of something that was played beside the clip."""
AUDIO_SUFFIX = r"(?i:\.(?:wav|flac|mp3|ogg|opus|m4a|aac|aiff?|webm|mp4))"
RATER_NOUNS = (
    "rater listener worker judge annotator participant observer subject respondent reviewer evaluator assessor "
    "tester voter turker labell?er user"
)
SENTENCE_NOUNS = "sentence sent utterance utt prompt item phrase passage"
_QUALIFIER = (
    "(ids?|uu?id|name|no|nr|num|number|code|key|hash|idx|index|anon|anonymous|anonymi[sz]ed|unique|mturk|crowd"
    "|prolific|e?mail|hashed|token|label|initials|nick|nickname|alias|first|full)"
)


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    about: str
    spellings: str = ""
    """Other headers that mean this field, the likeliest first, separated by spaces."""
    dictionary: str | None = None
    """The dictionary that turns its values into codes."""
    stored: bool = True
    """False for a field that only guides the import."""
    default: str | None = None
    choices: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Each stored value with its other spellings. A `choice` allows no others; a `label` does."""
    looks_right: Callable[[pl.Series], bool] | None = None
    """For a header that often means something else: whether the first cells fit this field."""
    words: tuple[str, ...] = ()
    """Patterns for the headers that no list could hold, without underscores, the likeliest first."""
    vague_words: tuple[str, ...] = ()
    """Patterns for headers that mean this field only where the cells give `evidence`."""
    evidence: Callable[[pl.Series], bool] | None = None

    @property
    def column(self) -> str:
        return f"{self.name}_code" if self.dictionary else self.name

    @cached_property
    def headers(self) -> list[str]:
        """Every header that means this field, without underscores, the likeliest first."""
        others = self.spellings.split()
        ordered = others if self.name in others and self.type != "time" else [self.name, *others]
        return [spelling.replace("_", "") for spelling in ordered]


@dataclass(frozen=True)
class Form:
    """One set of columns that is enough for a kind, and how to turn it into the standard one."""

    needs: tuple[str, ...]
    rewrite: Rewrite | None = None
    """Takes and gives text columns named by field, with `LINE`."""
    helpers: tuple[Field, ...] = ()
    """Fields that exist in this form alone."""
    finish: Rewrite | None = None
    """Takes and gives the typed rows."""

    @property
    def answer(self) -> str | None:
        """The field that holds what was said of the systems."""
        return next((name for name in self.needs if name in ANSWERS), None)


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    noun: str
    """What one row is called."""
    fields: tuple[Field, ...]
    forms: tuple[Form, ...]
    describes: str | None = None
    """For a table of attributes: the field whose values it describes."""
    exclusions: Mapping[str, str] = field(default_factory=dict)
    """Each reason for which a stored row does not count, with its condition in SQL."""
    checks: tuple[tuple[str, pl.Expr, str], ...] = ()
    """Rules over the parsed row: the field to blame, the expression that marks a bad row, and the problem."""

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {declared.name: declared for declared in self.fields}

    @property
    def time(self) -> str | None:
        return next((declared.name for declared in self.fields if declared.type == "time"), None)


def certain(outcome: str) -> str:
    """An outcome that a rewrite has worked out, spelled so that no system's name or explained label can claim it."""
    return f"\x02{outcome}"


def holds_clips(cells: pl.Series) -> bool:
    """Whether most cells are the names, paths or addresses of audio files."""
    return 2 * cells.str.contains(rf"^[^<>\[{{]*{AUDIO_SUFFIX}(\?.*)?$").sum() > len(cells)


def named_after(nouns: str) -> tuple[str, ...]:
    """Patterns for a noun with any of the words that ids go by, as in IDListener or evaluator_name."""
    return tuple(f"{_QUALIFIER}*{noun}s?{_QUALIFIER}*" for noun in nouns.split())


def system_field(name: str, about: str, spellings: str, words: tuple[str, ...] = ()) -> Field:
    return Field(name, "system", about, spellings, "system", looks_right=_holds_no_clips, words=words)


def _holds_no_clips(cells: pl.Series) -> bool:
    return not holds_clips(cells)


def time_field(name: str, about: str) -> Field:
    def holds_dates(cells: pl.Series) -> bool:
        return not cells.str.contains(r"^(\d{1,4}([.,]\d+)?|\d+:\d\d(:\d\d)?( ?[apAP][mM])?)$").all()

    spellings = "voted_at vote_date vote_time rated_at timestamp tstamp created_at submitted_at submit_time"
    return Field(name, "time", about, f"{spellings} recorded_date date_time date time", looks_right=holds_dates)


SYSTEM = system_field(
    "system",
    "The system.",
    "system_name model model_name system_id model_id condition engine",
    named_after("(tts)?system sys (tts)?model condition cond engine method algorithm"),
)
RATER = Field(
    "rater",
    "id",
    "The listener's id within the test.",
    "rater_id listener listener_id worker worker_id user_id judge judge_id annotator annotator_id participant "
    "participant_id prolific_pid observer subject subject_id respondent respondent_id response_id reviewer "
    "evaluator voter user",
    dictionary="rater",
    vague_words=("e?mail", "pid"),
    evidence=lambda cells: cells.n_unique() > 2,
    words=(*named_after(RATER_NOUNS), "prolificid|e?mailaddress", ".*(session|assignment|submission)(id|uuid)"),
)
SENTENCE = Field(
    "sentence",
    "id",
    "The sentence's id within the test, or its text where it has no id.",
    "sentence_id prompt_id text_id utterance_id question_id item_id sentence prompt utterance item scene",
    dictionary="sentence",
    words=(*named_after(SENTENCE_NOUNS), "(text|file|sample|excerpt|track|song)(id|no|nr|num|number|idx|index)"),
    vague_words=("(trial|page|excerpt|track|song|sample|signal)(id|name)?",),
    evidence=lambda cells: cells.str.contains(r"\p{L}").all() and not holds_clips(cells),
)
TEXT = Field(
    "text",
    "text",
    "What was spoken.",
    "sentence_text prompt_text input_text transcript sentence prompt utterance",
    dictionary="text",
)
VOTE_ID = Field("vote_id", "id", "The answer's own id within the test.", "battle_id judgment_id rating_id")
TEST = Field("test", "label", "The listening test; ids of raters, sentences and votes hold within it.", "test_id")
LANGUAGE = (
    Field("language", "language", "The language's English name.", "lang language_code lang_code locale"),
    Field("language_tag", "id", "The language's tag as it was given, such as hi-IN."),
)
DOMAIN = Field("domain", "label", "The subject or use of the text.")
INPUT_TYPE = Field("input_type", "label", "How the text is written, such as normalized or code-mixed.")
SLICES = (
    *LANGUAGE,
    DOMAIN,
    Field("accent", "label", "The voice's accent.", "dialect"),
    INPUT_TYPE,
    Field("arena", "label", "Which arena, such as controlled or provider voices. Arenas are never pooled."),
    TEST,
    Field(
        "judge_kind",
        "label",
        "human, or the kind of automatic judge. Kinds are never pooled.",
        "judge_type",
        default="human",
        choices={"human": "humans person people"},
    ),
    Field("voice_gender", "label", "The voice's gender."),
)
SIMULATED = Field("simulated", "flag", "Whether the data is simulated.", stored=False)
COUNTING = (
    Field(
        "counts",
        "flag",
        "False for a row that its source says does not count.",
        "counts_for_public_leaderboard counts_for_public",
        stored=False,
        looks_right=lambda cells: not cells.str.contains(r"^(\d\d+|[2-9])$").any(),
        vague_words=(".*(state|status|validity)",),
        evidence=lambda cells: cells.str.contains("(?i)^((in)?valid|accepted|approved|rejected)$").all(),
    ),
    Field("flagged", "flag", "True for a row that its source flagged.", stored=False),
    Field("exclusion_reason", "id", "Why the row does not count, if it does not.", stored=False),
)
UNPOOLED = ("arena", "judge_kind", "scale", "axis")
"""Rows that differ in one of these fields are never answered together."""
