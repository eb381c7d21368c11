"""The settings of a listening test or an arena, from a TOML file. A folder of clips needs none."""

import json
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, model_validator

from voicerank.analytics.pairwise.votes import AXES
from voicerank.errors import VoicerankError, require_choice
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS

DEFAULT_QUOTA = 150
_RESERVED_QUESTIONS = (*KINDS["raters"].by_name, "languages", "hearing_screen")


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / path.expanduser()


def is_file_name(name: str) -> bool:
    """Whether it names a visible file inside a folder, on every operating system."""
    plain = name.isprintable() and not set(name) & set('/\\:*?"<>|') and name == name.strip(" .")
    return plain and 0 < len(name.encode()) <= 200


Words = Annotated[str, Field(pattern=r"\S")]
Count = Annotated[int, Field(ge=0)]
Limit = Annotated[int, Field(ge=1)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Voice(_Section):
    """One table under [systems]: a folder of clips, or an engine."""

    system: Words | None = None
    """The system that its votes count for, where several voices share one. By default the table's name."""
    voice: Words | None = None
    voice_gender: Annotated[Words, AfterValidator(str.lower)] | None = None
    languages: tuple[Words, ...] = ()
    """Names or tags. An empty list means every language."""
    command: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    python: Annotated[str, Field(pattern=r"^.+:\w+$")] | None = None
    url: Annotated[str, Field(pattern=r"^https?://.")] | None = None
    model: Words | None = None
    api_key_env: Words | None = None
    options: dict[str, Any] = {}
    timeout: Annotated[float, Field(gt=0)] = 30
    concurrency: Limit | None = None

    @property
    def engine_settings(self) -> str:
        """Those that decide how it sounds, as one text."""
        said = [self.command, self.python, self.url, self.model, self.url and self.voice, self.options]
        return json.dumps(said, sort_keys=True, default=str)

    def speaks(self, language: str | None) -> bool:
        known = {labels.language(name)[0].casefold() for name in self.languages}
        return language is None or not known or language.casefold() in known

    @model_validator(mode="after")
    def _has_one_engine(self) -> Self:
        if sum(map(bool, (self.command, self.python, self.url))) > 1:
            raise ValueError("give one of command, python and url")
        if self.url and not (self.model and self.voice):
            raise ValueError("a url needs a model and a voice")
        if not self.url and (self.model or self.api_key_env):
            raise ValueError("model and api_key_env apply to a url alone")
        if self.options and not (self.url or self.python):
            raise ValueError("options apply to python and url alone")
        if any("{text}" in argument and argument != "{text}" for argument in self.command or ()):
            raise ValueError("{text} must be an argument by itself, so that a visitor's words stay data")
        return self


class RateLimits(_Section):
    characters: Annotated[int, Field(ge=1, le=4096)] = 300
    visitor_per_minute: Limit = 4
    all_per_minute: Limit = 30
    all_per_day: Limit = 1000


class Crowd(_Section):
    parameter: Words
    """The URL parameter in which the platform sends the participant's id."""
    completion_code: Words | None = None
    completion_url: Annotated[str, Field(pattern=r"^https?://.")] | None = None


class Config(_Section):
    name: Words
    is_named: bool = False
    """Whether the name was set by hand, rather than taken from the file or the folder."""
    folder: Path
    """Where the file's relative paths start."""
    title: Words = "Listening test"
    instructions: str = ""
    clips: Annotated[Path, AfterValidator(_beside_the_file)] | None = None
    task: Literal["preference", "mos", "pronunciation"] = "preference"
    question: Words | None = None
    axes: bool | tuple[str, ...] = True
    scale: tuple[Count, Count] = (1, 5)
    axis: Words | None = None
    arena: Words | None = None
    match_loudness: bool = True
    listen_seconds: Annotated[float, Field(ge=0)] | None = None
    """How much of each clip must be heard. By default all of it."""
    quota: Limit | None = None
    opponent_cap: Annotated[float, Field(gt=0, le=1)] = 0.25
    consent: Words | None = None
    ask_languages: bool | None = None
    """By default, where the clips are in several."""
    background: dict[str, tuple[Words, ...]] = {}
    """Each question with its choices; none for free text."""
    hearing_screen: bool = False
    training: Count = 0
    attention_checks: Count = 0
    invitations: bool = False
    crowd: Crowd | None = None
    limits: RateLimits = RateLimits()
    systems: dict[str, Voice] = {}

    @property
    def asked_axes(self) -> tuple[str, ...]:
        chosen = self.axes if isinstance(self.axes, tuple) else AXES * self.axes
        return chosen if self.task == "preference" else ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for axis in self.asked_axes:
            require_choice("axis", axis, AXES)
        if not self.scale[0] < self.scale[1] <= 100:
            raise ValueError("scale takes the lowest and highest score, such as [1, 5] or [0, 100]")
        if self.invitations and self.crowd:
            raise ValueError("listeners come by invitation or from a crowd platform: set one of the two")
        if unfit := [name for name in self.systems if not is_file_name(name)]:
            raise ValueError(f'"{unfit[0]}" cannot be the name of a folder of clips. Put it under system instead')
        if taken := [name for name in self.background if labels.snake_case(name) in ("", *_RESERVED_QUESTIONS)]:
            raise ValueError(f'the background question "{taken[0]}" needs another name')
        self._refuse(self.task != "preference", f'task = "{self.task}"', "axes", "opponent_cap")
        self._refuse(self.task != "mos", f'task = "{self.task}"', "scale", "axis")
        self._refuse(self.clips is None, "a file without clips", "training", "attention_checks", "ask_languages")
        self._refuse(self.clips is not None, "a test of clips", "limits")
        if self.clips is None and self.task != "preference":
            raise ValueError(f'task = "{self.task}" needs clips = "FOLDER"')
        return self

    def _refuse(self, applies: bool, where: str, *names: str) -> None:
        if applies and (given := [name for name in names if name in self.model_fields_set]):
            raise ValueError(f"{given[0]} does not apply to {where}")


def read_config(source: str | Path, name: str | None = None) -> Config:
    """From a TOML file, or the defaults for a folder of clips."""
    path = Path(source).expanduser().resolve()
    if path.is_dir():
        given: dict[str, Any] = {"clips": path}
    elif not path.exists():
        raise VoicerankError(f"There is nothing at {path}. Name a folder of clips or a TOML file.")
    else:
        try:
            given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise VoicerankError(f"Cannot read {path} as TOML in UTF-8: {error}.") from error
    given |= {"name": name} if name else {}
    if "folder" in given:
        raise VoicerankError(f'{path}: there is no setting "folder". The clips go under clips.')
    found = {"name": path.name if path.is_dir() else path.stem, **given, "is_named": "name" in given}
    try:
        return Config.model_validate(found | {"folder": path.parent}, context={"folder": path.parent})
    except ValidationError as error:
        # Never the value itself, which may be a key that someone pasted in.
        raise VoicerankError(f"{path}: {_explained(error)}") from None


def _explained(error: ValidationError) -> str:
    first = error.errors()[0]
    place = [str(part) for part in first["loc"]]
    if first["type"] == "extra_forbidden":
        sections: dict[str, type[BaseModel]] = {"systems": Voice, "limits": RateLimits, "crowd": Crowd}
        near = get_close_matches(place[-1], sections.get(place[0], Config).model_fields, 1)
        return f'there is no setting "{".".join(place)}".' + (f" Did you mean {near[0]}?" if near else "")
    problem = first["msg"].removeprefix("Value error, ").rstrip(".")
    if place[-1:] == ["command"]:
        problem = 'give a list of arguments, such as ["espeak-ng", "--stdout"]. No shell is used'
    return f"{'.'.join(place)}: {problem}." if place else f"{problem}."
