from collections import Counter

import numpy as np
from listening_support import Room
from simulations.listening_load import write_clips
from simulations.matchmaking import simulate
from support import votes_of

from voicerank.arena.matchmaking import Matchmaker


def expected_wins(strength, games):
    return games / (1 + np.exp(strength - strength[:, None])) * (1 - np.eye(len(strength)))


def drawn(scored, draws, cap):
    matchmaker = Matchmaker(scored, np.random.default_rng(0), cap)
    games = np.zeros_like(scored)
    for _ in range(draws):
        a, b = matchmaker.draw(~np.eye(len(scored), dtype=bool))
        matchmaker.serve(a, b)
        games[a, b] += 1
    return games


def test_a_newcomer_is_rated_in_a_third_of_the_votes():
    matched, uniform = simulate(True, 6), simulate(False, 2)
    assert 3 * np.mean([run.votes for run in matched]) <= np.mean([run.votes for run in uniform])
    assert np.mean([run.held for run in matched]) > 0.88


def test_close_pairs_are_favoured_and_sides_are_even():
    games = drawn(expected_wins(np.linspace(-2, 2, 10), games=200), 2_000, cap=1)
    assert 930 < np.triu(games).sum() < 1_070
    apart = np.abs(np.arange(10) - np.arange(10)[:, None])
    assert games[apart == 1].mean() > 2 * games[apart >= 7].mean() > 0


def test_a_newcomer_does_not_only_meet_its_one_equal():
    scored = expected_wins(np.array([3, 3] + [0] * 10), games=1_000)
    scored[0] /= 500
    scored[:, 0] /= 500

    def share(cap):
        games = drawn(scored, 400, cap)
        return (games + games.T)[0, 1] / (games + games.T)[0].sum()

    assert share(0.25) <= 0.27 < 0.5 < share(1)


def test_a_test_starts_from_the_votes_that_the_study_holds(study, tmp_path):
    old = ["a", "b", "c", "d", "e", "f", "g"]
    write_clips(tmp_path / "clips", [*old, "New"], 10, seconds=0.05)
    study.load(votes_of(*((x.upper(), y, outcome, 20) for x in old for y in old if x < y for outcome in "ab")))
    room = Room(study, 'clips = "clips"\nquota = 30')
    room.answer_all(room.test.join("x"), lambda _: "both_good")
    [(with_newcomer,)] = room.rows("select count(*) from votes where 'New' in (system_a, system_b)")
    assert with_newcomer >= 22  # of 30; uniform pairing gives 7.5


def test_language_and_gender_are_respected_and_sentences_spread(study, tmp_path):
    clips = write_clips(tmp_path / "clips", ["f1", "f2", "m1", "m2", "m3"], 20, seconds=0.05)
    (clips / "sentences.csv").write_text(
        "sentence,language\n" + "".join(f"{n},{('hi', 'ta')[n % 2]}\n" for n in range(20))
    )
    room = Room(
        study,
        """clips = "clips"
        ask_languages = false
        quota = 10
        systems.f1 = {voice_gender = "female", system = "one", voice = "Asha"}
        systems.f2 = {voice_gender = "Female"}
        systems.m1 = {voice_gender = "male", system = "one", voice = "Arun"}
        systems.m2 = {voice_gender = "male"}
        systems.m3 = {voice_gender = "male", languages = ["hi-IN"]}""",
    )
    for number in range(8):
        room.answer_all(room.test.join(str(number)))
    met = room.rows("select least(system_a, system_b), greatest(system_a, system_b), voice_gender, language from votes")
    both = {
        (*pair, language)
        for pair in [("f2", "one", "female"), ("m2", "one", "male")]
        for language in ("Hindi", "Tamil")
    }
    assert set(met) == both | {("m2", "m3", "male", "Hindi"), ("m3", "one", "male", "Hindi")}
    assert room.rows("select distinct count(distinct sentence) from votes group by rater") == [(10,)]
    plays = Counter(room.rows("select sentence from votes"))
    assert len(plays) == 20 and max(plays.values()) <= 6
