"""The settings of a listening test or an arena, from a TOML file. A folder of clips needs none."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError, ValidationInfo, model_validator

from voicerank.arena.tasks import TASKS
from voicerank.arena.tasks.preference import Preference
from voicerank.arena.tasks.task import Task
from voicerank.arena.voices import Count, Limit, SettingsTable, Voice, Words
from voicerank.errors import VoicerankError, require_choice
from voicerank.warehouse import labels
from voicerank.warehouse.kinds import KINDS
from voicerank.warehouse.listening.trials import Item

DEFAULT_QUOTA = 150
_TASK_SETTINGS = {name for task in TASKS.values() for name in task.model_fields}
_RESERVED_QUESTIONS = (*KINDS["raters"].by_name, "languages", "hearing_screen")


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / path.expanduser()


def is_file_name(name: str) -> bool:
    """Whether it names a visible file inside a folder, on every operating system."""
    plain = name.isprintable() and not set(name) & set('/\\:*?"<>|') and name == name.strip(" .")
    return plain and 0 < len(name.encode()) <= 200


class RateLimits(SettingsTable):
    characters: Annotated[int, Field(ge=1, le=4096)] = 300
    visitor_per_minute: Limit = 4
    all_per_minute: Limit = 30
    all_per_day: Limit = 1000


class Crowd(SettingsTable):
    parameter: Words
    """The URL parameter in which the platform sends the participant's id."""
    completion_code: Words | None = None
    completion_url: Annotated[str, Field(pattern=r"^https?://.")] | None = None


class Config(SettingsTable):
    name: Words
    is_named: bool = False
    """Whether the name was set by hand, rather than taken from the file or the folder."""
    folder: Path
    """Where the file's relative paths start."""
    title: Words = "Listening test"
    instructions: str = ""
    clips: Annotated[Path, AfterValidator(_beside_the_file)] | None = None
    task: Task
    arena: Words | None = None
    match_loudness: bool = True
    listen_seconds: Annotated[float, Field(ge=0)] | None = None
    """How much of each clip must be heard. By default all of it."""
    quota: Limit | None = None
    consent: Words | None = None
    ask_languages: bool | None = None
    """By default, where the clips are in several."""
    background: dict[str, tuple[Words, ...]] = Field(default_factory=dict)
    """Each question with its choices; none for free text."""
    hearing_screen: bool = False
    training: Count = 0
    attention_checks: Count = 0
    invitations: bool = False
    crowd: Crowd | None = None
    limits: RateLimits = RateLimits()
    systems: dict[str, Voice] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _with_its_task(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A task's settings stand among the others in the file."""
        require_choice("task", name := str(given.get("task", "preference")), TASKS)
        own = {key: value for key, value in given.items() if key in _TASK_SETTINGS}
        if foreign := [key for key in own if key not in TASKS[name].model_fields]:
            raise ValueError(f'{foreign[0]} does not apply to task = "{name}"')
        others = {key: value for key, value in given.items() if key not in own}
        return others | {"task": TASKS[name].model_validate(own)}

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.invitations and self.crowd:
            raise ValueError("listeners come by invitation or from a crowd platform: set one of the two")
        if unfit := [name for name in self.systems if not is_file_name(name)]:
            raise ValueError(f'"{unfit[0]}" cannot be the name of a folder of clips. Put it under system instead')
        if taken := [name for name in self.background if labels.snake_case(name) in ("", *_RESERVED_QUESTIONS)]:
            raise ValueError(f'the background question "{taken[0]}" needs another name')
        self._refuse(self.clips is None, "a file without clips", "training", "attention_checks", "ask_languages")
        self._refuse(self.clips is not None, "a test of clips", "limits")
        if self.clips is None and not isinstance(self.task, Preference):
            raise ValueError(f'task = "{self.task_name}" needs clips = "FOLDER"')
        return self

    @property
    def task_name(self) -> str:
        return next(name for name, task in TASKS.items() if type(self.task) is task)

    def must_hear(self, item: Item) -> tuple[float, ...]:
        """The seconds of each clip."""
        most = float("inf") if self.listen_seconds is None else self.listen_seconds
        return tuple(min(side.seconds, most) for side in item.sides)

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
        near = get_close_matches(
            place[-1], sections[place[0]].model_fields if place[1:] else {*Config.model_fields, *_TASK_SETTINGS}, 1
        )
        return f'there is no setting "{".".join(place)}".' + (f" Did you mean {near[0]}?" if near else "")
    problem = first["msg"].removeprefix("Value error, ").rstrip(".")
    if place[-1:] == ["command"]:
        problem = 'give a list of arguments, such as ["espeak-ng", "--stdout"]. No shell is used'
    return f"{'.'.join(place)}: {problem}." if place else f"{problem}."
