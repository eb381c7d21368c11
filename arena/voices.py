"""A voice under [systems] in a test's file, and what all the tables of that file share."""

import json
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from voicerank.warehouse import labels
from voicerank.warehouse.listening.trials import Side

Words = Annotated[str, Field(pattern=r"\S")]
Count = Annotated[int, Field(ge=0)]
Limit = Annotated[int, Field(ge=1)]


class SettingsTable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Voice(SettingsTable):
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

    def side(self, name: str, path: str, seconds: float) -> Side:
        return Side(seconds, name, self.system or name, self.voice, self.voice_gender, path)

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
