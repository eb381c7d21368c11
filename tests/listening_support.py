"""Listening tests without a browser, on a clock that the test moves."""

import io

import numpy as np
import soundfile

from voicerank.arena.config import read_config
from voicerank.arena.service import ListeningTest
from voicerank.arena.steps import Question
from voicerank.warehouse.storage import folding
from voicerank.warehouse.storage.workspace import Workspace


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


class Room:
    """A test served from these settings, which are written beside the workspace."""

    def __init__(self, study, settings, seed=0):
        self.clock, self.workspace = Clock(), Workspace(study.folder)
        path = settings_file(study.folder.parent, settings)
        self.test = ListeningTest(self.workspace, read_config(path), seed, self.clock)

    def answer(self, listener, choose=lambda question: question.choices[0].value):
        """Listens to the listener's trial and answers it, without the axes."""
        question = self.test.step(listener)
        self.clock.now += sum(question.must_hear)
        assert self.test.answer(listener, question.trial, choose(question))
        self.test.judge_axes(listener, question.trial, {})
        return question

    def answer_all(self, listener, *choose):
        asked = []
        while isinstance(self.test.step(listener), Question):
            asked.append(self.answer(listener, *choose))
        return asked

    def heard(self, question):
        """The samples and the rate of each clip, as a browser gets them."""
        clips = [self.test.audio(question.trial, place) for place in range(len(question.must_hear))]
        return [soundfile.read(io.BytesIO(clip)) for clip in clips]

    def rows(self, query):
        folding.fold(self.workspace)
        return self.workspace.snapshot().query(query).rows()


def settings_file(folder, settings):
    (folder / "trial.toml").write_text(settings, encoding="utf-8")
    return folder / "trial.toml"


def pitch(samples, rate):
    """The frequency of a tone, or None for noise."""
    power = np.abs(np.fft.rfft(samples)) ** 2
    return round(power.argmax() * rate / len(samples)) if power.max() > power.sum() / 10 else None
