"""Price lists from the file to the price per million characters."""

import polars as pl
import pytest
from support import stored, votes_of

from voicerank import NoData, VoicerankError


@pytest.fixture
def load(study, tmp_path):
    def load_text(text, **options):
        path = tmp_path / "prices.csv"
        path.write_text(text, "utf-8")
        return study.load(path, **options)

    return load_text


def prices(study, **options):
    return dict(study.prices(**options).table.select("system", "price_per_million").iter_rows())


def test_a_price_list_as_people_write_it(study, load):
    load(
        "Model,Vendor,Price,Unit,Included characters,Open weights\n"
        "A,One,$0.015,per minute,,no\n"
        'B,Two,$330,Monthly,"2,000,000",no\n'
        "C,Two,0.03,$/1K chars,,no\n"
        "D,Three,,,,yes\n"
    )
    assert prices(study) == {"A": pytest.approx(18.1818, abs=1e-4), "B": 206.25, "C": 30, "D": None}
    assert any("English rate" in note and note.endswith(": A.") for note in study.prices().notes)


def test_a_column_of_prices_per_million_needs_no_unit(study, load):
    load("system,price_per_1m_chars\nA,15\nB,\n")
    assert prices(study) == {"A": 15, "B": None}


@pytest.mark.parametrize(
    ("row", "column", "said"),
    [
        ("B,3,fortnight,", "price_unit", "1m_characters or 1k_characters"),
        ("B,3,,", "price_unit", "needs a unit"),
        ("B,-3,minute,", "price", "negative"),
        ("B,₹300,1m_characters,", "price", "US dollars"),
        ("B,330,month,", "included_characters", "number of characters"),
        ("B,330,month,0", "included_characters", "number of characters"),
    ],
)
def test_a_bad_price_is_refused_by_line(study, load, row, column, said):
    with pytest.raises(VoicerankError, match=f'line 3, column "{column}".*{said}'):
        load(f"system,price,price_unit,included_characters\nA,1,minute,\n{row}\n")
    assert not study.has("systems")


def test_a_missing_column_is_refused_like_a_blank_cell(load):
    with pytest.raises(VoicerankError, match="--set price_unit"):
        load("system,price\nA,15\n")
    with pytest.raises(VoicerankError, match="included_characters"):
        load("system,price,price_unit\nA,15,month\n")


def test_the_latest_import_that_prices_a_system_replaces_all_its_plans(study, load):
    first = (
        "system,price,price_unit,included_characters\nA,10,1m_characters,\nA,330,month,2000000\nB,5,1m_characters,\n"
    )
    load(first)
    assert stored(study, "select price, price_unit from systems where system = 'A'") == [(330, "month")]
    load("system,price,price_unit\nA,400,1m_characters\n")
    load("system,provider\nA,Acme\nB,Acme\n")
    assert prices(study) == {"A": 400, "B": 5}
    assert stored(study, "select included_characters from systems where system = 'A'") == [(None,)]
    study.undo(2)
    assert prices(study) == {"A": 10, "B": 5}
    load("system,price,price_unit\nB,,no API\n")
    assert prices(study) == {"A": 10, "B": None}
    load(first)
    assert prices(study) == {"A": 10, "B": 5}
    assert study.prices(plans=True).table["used"].to_list() == [True, False, True]


def test_bytes_are_counted_on_the_slices_own_text(study, load):
    texts = {"text": ["hello", "hello", "தமிழ்"], "language": ["English", "English", "Tamil"]}
    study.load(votes_of(("A", "B", "a", 3), **texts))
    load("system,price,price_unit\nA,15,1m_bytes\n")
    assert prices(study, where={"language": "ta"})["A"] == 45
    assert prices(study)["A"] == 30
    assert study.prices(by="language").table.filter(system="A")["price_per_million"].to_list() == [15, 45]


def test_speech_and_tokens_are_measured_on_the_slices_timings(study, load):
    study.load(votes_of(("A", "B", "a", 2), language=["English", "Tamil"]))
    timings = {
        "system": ["A", "T"],
        "measured_at": "2026-03-01",
        "characters": 600,
        "seconds": 3,
        "language": "Tamil",
        "audio_seconds": [60, 180],
        "output_tokens": [None, 1_200],
    }
    study.load(pl.DataFrame(timings))
    load("system,price,price_unit\nA,0.015,minute\nB,0.015,minute\nT,10,1m_output_tokens\nU,10,1m_output_tokens\n")
    assert prices(study, where={"language": "Tamil"}) == {"A": 25, "B": 50, "T": 20, "U": None}
    english = prices(study, where={"language": "English"})
    assert (english["A"], english["T"]) == (pytest.approx(18.18, abs=0.005), None)


def test_without_prices_it_says_what_to_import(study):
    with pytest.raises(NoData, match="price_unit"):
        study.prices()
