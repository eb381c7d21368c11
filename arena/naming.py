"""Which test a folder of clips or a file of settings is. Folders of one name are common, and need not be one test."""

import logging
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from voicerank.arena.clips import Clips, digest_of
from voicerank.arena.config import Config
from voicerank.warehouse import labels
from voicerank.warehouse.listening.ledger import Ledger
from voicerank.warehouse.listening.register import Content, Register, open_register
from voicerank.warehouse.storage.workspace import Workspace


def named(workspace: Path, config: Config, clips: Clips | None) -> Config:
    """The settings under their test's name, which is recorded. A name that was set by hand is kept as it is.

    A test goes on when clips are added, removed or repaired, or when its folder is moved. Another folder, or a
    system that has come to sound different, begins a new one.
    """
    source, content = str((config.clips or config.folder).resolve()), _content_of(config, clips)
    with open_register(workspace) as register:
        name = config.name if config.is_named else _name_of(register, config, source, content)
        register.record(name, source, config.name, content)
    return config.model_copy(update={"name": name})


def ledger_of(workspace: Workspace, config: Config) -> Ledger:
    source = f"{'listening test' if config.clips else 'arena'} {config.name}"
    return Ledger(workspace.folder, config.name, config.task_name, source)


def _content_of(config: Config, clips: Clips | None) -> Content:
    if config.clips is None:
        return {name: {"": digest_of(voice.engine_settings)} for name, voice in config.systems.items()}
    content: dict[str, dict[str, str]] = {}
    for clip in clips.clips if clips else ():
        content.setdefault(clip.system, {})[clip.sentence] = digest_of(clip.path)
    return content


def _name_of(register: Register, config: Config, source: str, content: Content) -> str:
    earlier = register.namesakes(config.name)
    here = [test for test in earlier if test.source == source]
    for test in here:
        if not (test.has_listeners and _is_replaced(test.content, content)):
            return test.name
    for test in earlier:
        if not (test.source and Path(test.source).exists()) and _is_within(test.content, content):
            register.forget(test)
            return test.name
    taken = register.names()
    name = next(name for name in _names(config, is_replaced=bool(here)) if not labels.find(name, taken))
    for test in here:
        register.move_invitations(test, name)
    if name != config.name:
        logging.getLogger("voicerank").warning(
            'The test "%s" played other audio, so this is a new one, "%s". To continue that one, give its name.',
            here[0].name if here else config.name,
            name,
        )
    return name


def _is_replaced(old: Content, new: Content) -> bool:
    """Whether none of the clips is left, or most of one system's have changed."""
    kept = [
        [new[system][sentence] == digest for sentence, digest in clips.items() if sentence in new.get(system, ())]
        for system, clips in old.items()
    ]
    return bool(old and new) and (not any(map(any, kept)) or any(2 * sum(same) < len(same) for same in kept))


def _is_within(old: Content, new: Content) -> bool:
    return all(clips.items() <= new.get(system, {}).items() for system, clips in old.items())


def _names(config: Config, is_replaced: bool) -> Iterator[str]:
    yield config.name
    if not is_replaced:
        yield f"{config.folder.name}/{config.name}"
    yield from (f"{config.name} {number}" for number in count(2))
