"""A second file is never half dropped, or doubled, in silence."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from support import stored

from voicerank import VoicerankError

START = datetime(2026, 3, 1, 10, 0, 7)


def session(seed, size=300, systems=4, columns=("rater", "sentence")):
    """The same trials for every seed, with answers drawn afresh."""
    design, draws = np.random.default_rng(0), np.random.default_rng(seed)
    a = design.integers(systems, size=size)
    b = (a + design.integers(1, systems, size=size)) % systems
    number = np.arange(size)
    votes = {
        "system_a": [f"S{code}" for code in a],
        "system_b": [f"S{code}" for code in b],
        "outcome": np.where(draws.random(size) < 1 / (1 + np.exp((b - a) / 2)), "a", "b"),
        "rater": [f"r{n // 30}" for n in number],
        "sentence": [f"s{n % 30}" for n in number],
        "time": [START + timedelta(seconds=41 * int(n)) for n in number],
    }
    return pl.DataFrame(votes).select("system_a", "system_b", "outcome", *columns)


def corrected(votes, row=100):
    flipped = "a" if votes["outcome"][row] == "b" else "b"
    return votes.with_columns(votes["outcome"].clone().scatter(row, flipped))


def count(study, view="votes"):
    return stored(study, f"select count(*) from {view}")[0][0]


SHAPES = [(), ("rater",), ("rater", "sentence"), ("sentence",)]


@pytest.mark.parametrize("systems", [2, 5])
@pytest.mark.parametrize("columns", SHAPES)
def test_two_sessions_of_one_design_both_count_whole(study, columns, systems):
    for seed in (1, 2):
        assert study.load(session(seed, systems=systems, columns=columns)).added == 300
    both = pl.concat([session(seed, systems=systems, columns=columns) for seed in (1, 2, 3)])
    assert (study.load(both).added, count(study)) == (300, 900)


@pytest.mark.parametrize("systems", [2, 5])
@pytest.mark.parametrize("columns", [*SHAPES, ("rater", "time")])
def test_a_corrected_file_stops_and_can_replace_the_first(study, columns, systems):
    study.load(votes := session(1, 200, systems, columns))
    with pytest.raises(VoicerankError, match=r"(?s)199 of the 200 .* import 1 .*replace=\[1\].*keep_duplicates=True"):
        study.load(corrected(votes))
    assert count(study) == 200
    study.load(corrected(votes).with_columns(note=pl.lit("checked")), replace=1)
    wins = "select count(*), count(*) filter (outcome = 'a') from votes"
    assert stored(study, wins) == [(200, corrected(votes)["outcome"].eq("a").sum())]


def test_a_failed_replacement_keeps_the_first_import(study):
    study.load(votes := session(1))
    with pytest.raises(VoicerankError, match="maybe"):
        study.load(votes.with_columns(outcome=pl.lit("maybe")), replace=1)
    with pytest.raises(VoicerankError, match="holds votes, and this holds ratings"):
        study.load(pl.DataFrame({"system": ["A"], "score": [3]}), replace=1)
    assert count(study) == 300


@pytest.mark.parametrize("columns", SHAPES)
def test_a_sorted_file_adds_nothing(study, columns):
    study.load(votes := session(1, 200, 5, columns))
    assert study.load(votes.sort("outcome", "system_a")).added == 0


def test_a_sorted_file_that_chance_could_explain_stops(study):
    study.load(votes := session(1, 200, 2, ()))
    with pytest.raises(VoicerankError, match="import 1"):
        study.load(votes.sort("outcome"))
    assert study.load(votes.sort("outcome"), merge=True).added == 0


@pytest.mark.parametrize("columns", [*SHAPES, ("time",), ("rater", "time")])
def test_exports_of_the_latest_weeks_join_up(study, columns):
    votes = session(1, 400, 5, columns)
    added = [study.load(votes[start:end]).added for start, end in ((0, 200), (130, 330), (250, 400))]
    assert added == [200, 130, 70]


def test_a_longer_tally_stops(study):
    tally = pl.DataFrame({"system_a": ["X"], "system_b": ["Y"], "wins": [30], "losses": [20]})
    study.load(tally)
    with pytest.raises(VoicerankError, match="replace"):
        study.load(tally.with_columns(wins=45, losses=31))


def test_times_that_a_spreadsheet_cut_to_the_minute_still_match(study):
    study.load(votes := session(1, 60, columns=("rater", "time")))
    assert study.load(votes.with_columns(pl.col("time").dt.truncate("1m"))).added == 0


@pytest.mark.parametrize("columns", [(), ("rater", "sentence")])
def test_a_workbook_again_with_a_tab_added_or_renamed(study, tmp_path, columns):
    def load(**tabs):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            for name, seed in tabs.items():
                votes, sheet = session(seed, 90, columns=columns), book.add_worksheet(name)
                for place, row in enumerate([votes.columns, *votes.rows()]):
                    sheet.write_row(place, 0, row)
        return study.load(tmp_path / "book.xlsx").added

    assert [load(March=1), load(March=1, April=2), load(May=3, Week1=1, Week2=2)] == [90, 90, 90]
    with pytest.raises(VoicerankError, match=r"\[Copy\] equal rows of book.xlsx \[June\]"):
        load(June=4, Copy=4)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_file_that_differs_only_in_its_middle_is_another_file(study, tmp_path, suffix):
    filler = pl.Series([f"{n:x}" * 10_000 for n in np.random.default_rng(0).integers(2**40, 2**41, 30)])
    for name, middle in (("one", "s1"), ("two", "s2")):
        votes = session(1, 30).with_columns(note=filler, vote_id=pl.int_range(30).cast(pl.String).replace("15", middle))
        getattr(votes, f"write_{suffix}")(tmp_path / f"{name}.{suffix}")
        study.load(tmp_path / f"{name}.{suffix}")
    assert count(study) == 31
    assert stored(study, "select count(distinct digest) from store.imports") == [(2,)]


def clicks(*rows, columns=("rater", "sentence")):
    """From (rater, sentence, outcome, seconds after the start)."""
    frame = pl.DataFrame(rows, ["rater", "sentence", "outcome", "seconds"], orient="row")
    time = START + pl.duration(seconds="seconds")
    return frame.select(*columns, "outcome", system_a=pl.lit("X"), system_b=pl.lit("Y"), time=time)


@pytest.mark.parametrize(
    ("votes", "counted"),
    [
        (clicks(*(("r1", "s1", "a", second) for second in range(6))), 1),
        (clicks(("r1", "s1", "a", 0), ("r1", "s1", "b", 2), ("r1", "s1", "a", 300), ("r2", "s1", "a", 1)), 3),
        (clicks(*[("r1", "s1", "a", 0), ("r1", "s2", "b", 0)] * 2), 2),
        (clicks(("r1", "s1", "a", 0), ("r1", "s2", "b", 0), ("r1", "s1", "a", 0)), 3),
        (clicks(*[("r1", "s1", "a", 0)] * 2, ("r1", "s1", "a", 2), columns=("rater",)), 2),
        (clicks(*[("r1", "s1", "a", 0)] * 2, ("r1", "s1", "a", 2), columns=("sentence",)), 2),
        (clicks(*[("r1", "s1", "a", 0)] * 2).with_columns(pl.col("time").dt.date()), 2),
        (clicks(("r1", "s1", "a", 0)).with_columns(count=4), 4),
    ],
)
def test_a_repeated_click_is_excluded_and_stays_so(study, votes, counted):
    summary = study.load(votes)
    assert (summary.added, summary.excluded) == (counted, summary.read - counted)
    assert set(stored(study, "select reason from excluded_votes")) <= {("a repeated click",)}
    assert (study.load(votes).added, count(study)) == (0, counted)


def test_a_file_with_clicks_and_one_with_a_new_column_import_together(study):
    first = clicks(("r1", "s1", "a", 0), ("r1", "s1", "a", 1))
    assert study.load(first, clicks(("r2", "s1", "b", 90)).with_columns(accent=pl.lit("north"))).added == 2


@pytest.mark.parametrize("texts", ["with the votes", "before", "after"])
def test_sentence_ids_that_start_again_in_each_language(study, texts):
    sentences = pl.DataFrame(
        [(f"s{n}", lang) for lang in ("hi", "ta", "or") for n in range(20)], ["sentence", "lang"], orient="row"
    )
    sentences = sentences.with_columns(text=pl.format("{} in {}", "sentence", "lang"))
    loses = (pl.col("sentence") == "s7") & (pl.col("lang") == "ta")
    votes = sentences.join(pl.DataFrame({"rater": list("pqrstuvw")}), how="cross").with_columns(
        system_a=pl.lit("X"), system_b=pl.lit("Y"), outcome=pl.when(loses).then(pl.lit("b")).otherwise(pl.lit("a"))
    )
    votes = votes if texts == "with the votes" else votes.drop("text")
    for frame in {"with the votes": [votes], "before": [sentences, votes], "after": [votes, sentences]}[texts]:
        study.load(frame)
    assert study.counts().table["sentences"].item() == count(study, "sentences") == 60
    assert study.load(votes).added == 0
    assert stored(study, "select distinct text from votes where outcome = 'b'") == [("s7 in ta",)]
    assert study.weaknesses("X").table.row(0, named=True)["text"] == "s7 in ta"


def test_one_text_under_two_languages_is_one_sentence(study):
    study.load(session(1, 60).with_columns(text="sentence", language=pl.Series(["hi"] * 30 + ["ta"] * 30)))
    assert study.counts().table["sentences"].item() == 30
