from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
from listening_support import Room, pitch, settings_file
from simulations.listening_load import audit, run, write_clips
from support import open_page, text_of

from voicerank.arena.steps import Background, Consent, Finished, ScreenedOut
from voicerank.errors import VoicerankError

CLIPS = 'clips = "clips"\n'
PITCH = {"aurora": 300, "birch": 400, "cedar": 500}


@pytest.fixture(autouse=True)
def clips(tmp_path):
    return write_clips(tmp_path / "clips", PITCH, 4)


def prefer_higher(room):
    def choose(question):
        a, b = (pitch(*clip) or 0 for clip in room.heard(question))
        return "a" if a > b else "b"

    return choose


def test_votes_are_credited_to_the_systems_that_were_heard(study):
    room = Room(study, CLIPS)
    listener = room.test.join("x")
    asked = room.answer_all(listener, prefer_higher(room))
    votes = room.rows("select system_a, system_b, outcome, sentence from votes")
    assert all((outcome == "a") == (PITCH[a] > PITCH[b]) for a, b, outcome, _ in votes)
    assert {outcome for _, _, outcome, _ in votes} == {"a", "b"}
    assert len({(frozenset([a, b]), sentence) for a, b, _, sentence in votes}) == len(votes) == 12
    assert (asked[0].heading, asked[-1].heading) == ("Comparison 1 of 12", "Comparison 12 of 12")
    assert room.test.step(listener) == Finished(12, None, None, None)
    assert not any(name in repr(asked) for name in PITCH)
    assert study.listeners().table.select("answers", "finished").rows() == [(12, True)]
    assert "1 listener gave 12 answers, and 1 finished" in text_of(open_page(study, "listeners"))


def test_stage_one_is_locked_and_survives_a_restart(study):
    room = Room(study, CLIPS)
    listener = room.test.join("x")
    question = room.test.step(listener)
    assert room.test.step(room.test.join("x")) == question and not question.axes
    assert not room.test.judge_axes(listener, question.trial, {"noise": "a"})
    with pytest.raises(VoicerankError, match="listen to the end"):
        room.test.answer(listener, question.trial, "a")
    room.clock.now += 3
    assert not room.test.answer(room.test.join("someone else"), question.trial, "a")
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda _: room.test.answer(listener, question.trial, "b", "b"), range(8))) == 1
    assert room.rows("select outcome, first_played, seconds_taken, audio_seconds from votes") == [("b", "b", 3, 1)]

    room = Room(study, CLIPS)
    resumed = room.test.step(room.test.join("x"))
    assert (resumed.trial, resumed.answer, len(resumed.axes)) == (question.trial, "b", 6)
    assert not room.test.answer(listener, question.trial, "a")
    assert room.test.judge_axes(listener, question.trial, {"noise": "both_bad"})
    assert not room.test.judge_axes(listener, question.trial, {"noise": "a"})
    assert room.rows("select outcome, noise, liveliness from votes") == [("b", "both_bad", None)]


def test_stage_two_can_be_switched_off(study):
    room = Room(study, CLIPS + "axes = false\nlisten_seconds = 0")
    listener = room.test.join("x")
    with pytest.raises(VoicerankError, match="Unknown answer"):
        room.test.answer(listener, room.test.step(listener).trial, "aurora")
    room.test.answer(listener, room.test.step(listener).trial, "a")
    assert room.test.step(listener).heading == "Comparison 2 of 12"


@pytest.mark.parametrize(("setting", "ratio"), [("", 1), ("match_loudness = false", 10)])
def test_audio_is_equally_loud_and_has_no_tags(study, tmp_path, setting, ratio):
    tone = np.sin(2 * np.pi * 997 * np.arange(4_800) / 24_000)
    for name, gain in (("aurora", 0.05), ("birch", 0.5)):
        (tmp_path / "tagged" / name).mkdir(parents=True)
        with soundfile.SoundFile(tmp_path / "tagged" / name / "1.flac", "w", 24_000, 1) as file:
            file.artist = name
            file.write(gain * tone)
    room = Room(study, f'clips = "tagged"\n{setting}')
    question = room.test.step(room.test.join("x"))
    quiet, loud = sorted(samples.max() for samples, _ in room.heard(question))
    assert loud / quiet == pytest.approx(ratio, rel=0.01)
    # BS.1770: a 997 Hz tone on both channels reads as many LUFS as its peak is below full scale.
    assert setting or 20 * np.log10(loud) == pytest.approx(-23, abs=0.2)
    served = room.test.audio(question.trial, 0) + room.test.audio(question.trial, 1)
    assert b"aurora" not in served and b"birch" not in served


def test_consent_and_background_come_first_and_choose_the_language(study, clips):
    (clips / "sentences.csv").write_text("sentence,language,topic\n0,ta,news\n1,ta,sport\n2,ur,news\n3,ur,news\n")
    room = Room(study, CLIPS + 'consent = "May we?"\n[background]\nAge = ["young", "old"]\nCity = []')
    listener = room.test.join("x", {"participant": "007"})
    room.test.describe(listener, ["Urdu"])
    assert room.test.step(listener) == Consent("May we?")
    room.test.consent(listener)
    assert room.test.step(listener) == Background(("Tamil", "Urdu"), {"Age": ("young", "old"), "City": ()})
    with pytest.raises(VoicerankError, match="at least one language"):
        room.test.describe(listener, [])
    room.test.describe(listener, ["Tamil"], {"Age": "old", "City": "Madurai"})
    room.answer_all(listener)
    assert room.rows("select language, count(*) from votes group by all") == [("Tamil", 6)]
    assert room.rows("select rater, age, city, languages from raters") == [("007", "old", "Madurai", "Tamil")]
    assert study.leaderboard(where={"rater_age": "old", "topic": "news"}).table["votes"].sum() == 6


@pytest.mark.parametrize("attentive", [True, False])
def test_training_and_checks_never_reach_the_board(study, attentive):
    room = Room(study, CLIPS + "quota = 5\ntraining = 2\nattention_checks = 2")
    asked = room.answer_all(room.test.join("x"), prefer_higher(room) if attentive else lambda _: "both_good")
    assert [q.heading for q in asked] == ["Practice 1 of 2", "Practice 2 of 2"] + [
        f"Comparison {number} of 7" for number in range(1, 8)
    ]
    assert room.rows("select count(*) from votes") == [(5,)]
    assert (
        room.rows("select reason from excluded_votes") == [(f"attention check {('failed', 'passed')[attentive]}",)] * 2
    )
    assert set(study.system_names()) == set(PITCH)


@pytest.mark.parametrize("hears", [True, False])
def test_the_hearing_screen_admits_those_who_count_the_beeps(study, hears):
    def count_beeps(question):
        [(samples, rate)] = room.heard(question)
        sounding = np.abs(samples).reshape(-1, rate // 20).max(axis=1) > 0.002
        return str(int((np.diff(sounding.astype(int)) == 1).sum()) if hears else 0)

    room = Room(study, CLIPS + "hearing_screen = true")
    listener = room.test.join("x")
    for _ in range(4):
        room.answer(listener, count_beeps)
    assert (room.test.step(listener) != ScreenedOut()) == hears
    assert room.rows("select hearing_screen from raters") == [("passed" if hears else "failed",)]


def test_invitations_name_the_rater_on_any_device(study, tmp_path):
    room = Room(study, CLIPS + "invitations = true")
    links = study.invite(tmp_path / "trial.toml", ["asha", "ben", "asha"]).table["link"]
    assert links[0] == links[2] != links[1]
    link = {"invitation": links[0].partition("=")[2]}
    assert room.test.join("phone", link) == room.test.join("laptop", link)
    room.answer(room.test.join("phone", link))
    assert room.rows("select rater from votes") == [("asha",)]
    for wrong in ({}, {"invitation": "asha"}, {"participant": "asha"}):
        with pytest.raises(VoicerankError, match="by invitation"):
            room.test.join("x", wrong)


def test_a_crowd_worker_gets_the_code_at_the_end(study):
    room = Room(study, CLIPS + 'quota = 2\n[crowd]\nparameter = "PID"\ncompletion_code = "C0DE"')
    for wrong in ({}, {"PID": "{{%PID%}}"}):
        with pytest.raises(VoicerankError, match="participant id"):
            room.test.join("x", wrong)
    listener = room.test.join("x", {"PID": "5f1"})
    assert "C0DE" not in repr(room.answer_all(listener))
    assert room.test.step(listener).completion_code == "C0DE"
    assert room.rows("select rater from votes") == [("5f1",)] * 2


def test_ratings_are_spread_over_the_clips_and_make_a_mos(study):
    room = Room(study, CLIPS + 'task = "mos"\nquota = 4\naxis = "naturalness"\nattention_checks = 1')
    for number in range(6):
        room.answer_all(room.test.join(str(number)), lambda q: str((pitch(*room.heard(q)[0]) or 100) // 100))
    assert set(room.rows("select count(*), count(distinct rater) from ratings group by clip")) == {(2, 2)}
    assert dict(room.rows("select system, avg(score) from ratings group by 1")) == {"aurora": 3, "birch": 4, "cedar": 5}
    assert room.rows("select distinct axis, scale from ratings") == [("naturalness", "1-5")]
    assert room.rows("select reason from store.ratings where reason is not null") == [("attention check passed",)] * 6


def test_pronunciation_asks_about_each_span(study, clips):
    (clips / "sentences.csv").write_text("sentence,text,span,category\n0,Dr Lee read it,Dr | read,short | homograph\n")
    room = Room(study, CLIPS + 'task = "pronunciation"')
    room.answer_all(room.test.join("x"), lambda question: "yes" if question.span == "Dr" else "no")
    verdicts = Counter(room.rows("select span, category, verdict from pronunciation"))
    assert verdicts == {("Dr", "short", "yes"): 3, ("read", "homograph", "no"): 3}


def test_a_clip_that_vanishes_costs_a_trial_and_no_vote(study, clips):
    room = Room(study, CLIPS)
    for path in (clips / "cedar").iterdir():
        path.unlink()
    listener = room.test.join("x")
    while hasattr(question := room.test.step(listener), "trial"):
        if room.test.audio(question.trial, 0):
            room.answer(listener)
    assert room.rows("select count(*), count(*) filter ('cedar' in (system_a, system_b)) from votes") == [(4, 0)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (CLIPS + "qouta = 3", "Did you mean quota"),
        (CLIPS + "quota = 0", "quota: .* greater"),
        (CLIPS + 'axes = ["warmth"]', 'Unknown axis "warmth"'),
        (CLIPS + "scale = [1, 7]", "scale does not apply"),
        (CLIPS + 'task = "pronunciation"', 'column "span"'),
        (CLIPS + "[systems.aurra]", "Did you mean aurora"),
        (CLIPS + "[background]\nrater = []", "needs another name"),
        ("clips = clips", "as TOML"),
        ("", "names no engines"),
        ('[systems."../x"]', "cannot be the name of a folder"),
        ('[systems.x]\ncommand = "say hello"', "list of arguments"),
        ('[systems.x]\ncommand = ["sh", "-c", "say {text}"]', "argument by itself"),
        ('[systems.x]\ncommand = ["no-such-program"]', "no program"),
        ('[systems.x]\napi_key = "sk-secret"', "Did you mean api_key_env"),
    ],
)
def test_mistakes_in_the_settings_are_named_before_anything_is_written(study, tmp_path, settings, message):
    with pytest.raises(VoicerankError, match=message) as caught:
        study.listening_test(settings_file(tmp_path, settings))
    assert "sk-secret" not in str(caught.value)
    assert not study.folder.exists()


def test_every_broken_clip_is_named_at_the_start(study, clips):
    for name in ("birch/2.wav", "cedar/0.wav"):
        (clips / name).write_text("not audio")
    with pytest.raises(VoicerankError, match=r"(?s)2\.wav holds no audio.*0\.wav holds no audio"):
        study.listening_test(clips)


def test_what_nobody_will_hear_is_named_at_the_start(study, clips, caplog):
    (clips / "dune").mkdir()
    (clips / "cedar" / "0.wav").rename(clips / "dune" / "dune_0.wav")
    (clips / "cedar" / "1.wav").rename(clips / "cedar" / "1.pcm")
    study.listening_test(clips)
    assert 'Nobody will hear "dune"' in caplog.text and "1.pcm" in caplog.text


def test_kills_during_an_import_neither_lose_nor_double_a_vote(tmp_path):
    lines = run(tmp_path / "load", lives=(0.4, 1.7), pause=0.1, imported_votes=2_000)
    counts = audit(tmp_path / "load" / "workspace", lines)
    assert counts.pop("acknowledged") > 10
    assert counts == {"lost or changed": 0, "doubled": 0}
