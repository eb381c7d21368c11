"""Price lists from the file to the price per million characters."""

import json
import shutil

import duckdb
import polars as pl
import pytest
from support import ROOT, stored, votes_of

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
    with pytest.raises(VoicerankError, match=r"set=.*price_unit"):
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


@pytest.mark.parametrize("timed_in", [None, "English"])
def test_no_other_language_is_converted_at_an_english_rate(study, load, timed_in):
    study.load(votes_of(("A", "B", "a", 2), language=["English", "zh"]))
    timing = {"system": "A", "measured_at": "2026-03-01", "characters": 900, "seconds": 3, "audio_seconds": 60}
    study.load(pl.DataFrame(timing | ({"language": timed_in} if timed_in else {})))
    load("system,price,price_unit\nA,0.015,minute\nB,15,1m_bytes\n")
    chinese = study.prices(where={"language": "Chinese"}).table
    assert chinese["price_per_million"].to_list() == [None, None]
    assert "in Chinese: import timings with audio_seconds" in chinese["working"][0]
    study.load(pl.DataFrame(timing | {"characters": 250, "language": "Chinese"}))
    assert prices(study, where={"language": "Chinese"})["A"] == 60


@pytest.mark.parametrize("columns", [{"language": "Chinese"}, {"text": "你好"}])
def test_a_study_that_is_all_chinese_needs_no_filter_to_refuse_the_english_rate(study, load, columns):
    study.load(votes_of(("A", "B", "a", 2), **columns))
    load("system,price,price_unit\nA,0.015,minute\n")
    assert prices(study)["A"] is None


BY_LANGUAGE = (
    "system,Language,price,price_unit\nA,Hindi,4,1m_characters\nA,ta,16,1m_characters\n"
    'B,All,10,1m_characters\nB,"Tamil, Odia",12,1m_characters\nC,Hindi,1,1m_characters\n'
)


def test_a_price_holds_for_its_own_language(study, load):
    load(BY_LANGUAGE)
    assert prices(study, where={"language": "Hindi"}) == {"A": 4, "B": 10, "C": 1}
    study.load(votes_of(("A", "B", "a", 3), language=["Hindi", "Tamil", "Odia"]))
    assert prices(study, where={"language": "Tamil"}) == {"A": 16, "B": 12, "C": None}
    assert prices(study, where={"language": "Odia"}) == {"A": None, "B": 12, "C": None}
    assert prices(study) == {"A": 16, "B": 12, "C": 1}
    assert "Priced by language, and shown at the dearest here: B and A." in study.prices().notes
    both = study.prices(where={"language": ["Hindi", "Tamil"]}).table.filter(system="A")
    assert both.select("language", "price_per_million").rows() == [("Hindi", 4), ("Tamil", 16)]
    assert study.shortlist(where={"language": "Tamil"}, max_price=15).table["system"].to_list() == ["B"]


def test_a_later_price_replaces_those_for_its_language_or_for_all(study, load):
    load(BY_LANGUAGE)
    study.load(votes_of(("A", "B", "a", 3), language=["Hindi", "Tamil", "Odia"]))
    load("system,language,price,price_unit\nA,Tamil,20,1m_characters\nB,Tamil,30,1m_characters\n")
    assert study.prices(by="language").table.filter(pl.col("system") != "C")["price_per_million"].to_list() == [
        *(4, 10),
        *(12, None),
        *(20, 30),
    ]
    load("system,price,price_unit\nA,50,1m_characters\n")
    assert prices(study, where={"language": "Hindi"})["A"] == 50


@pytest.mark.parametrize("header", ["language", "lang"])
def test_format_1_kept_a_prices_language_as_an_added_column(study, header):
    shutil.unpack_archive(ROOT / "tests" / "workspaces" / "format-1.tar.xz", study.folder, filter="data")
    current = json.loads((study.folder / "workspace.json").read_text())["generation"]
    with duckdb.connect(next((study.folder / "generations").glob(f"{current}*"))) as old:
        old.execute(f"""
            alter table store.systems add column {header} varchar;
            insert into store.added_fields values ('systems', '{header}', 'kept');
            insert into store.systems (row_id, last_import_id, system_code, system_given, price, price_unit, {header})
            select -price, (select max(import_id) from store.imports), 1, 1, price, '1m_characters', language
            from (values (4, 'Hindi'), (16, 'ta')) as listed (price, language)""")
    assert prices(study, where={"language": "Tamil"})[study.system_names()[0]] == 16
    study.load(pl.DataFrame({"system": study.system_names()[0], "language": "Tamil", "price_per_million": 20}))
    assert prices(study, where={"language": "Tamil"})[study.system_names()[0]] == 20


def test_plans_that_list_different_languages_hold_for_those(study, load):
    study.load(votes_of(("A", "B", "a", 2), language=["Hindi", "Tamil"]))
    load("system,languages,price,unit\nA,Hindi; Urdu,4,1m_chars\nA,Tamil; Odia,16,1m_chars\nB,Hindi,9,1m_chars\n")
    assert prices(study, where={"language": "Tamil"}) == {"A": 16, "B": 9}


def test_regions_of_one_language_keep_their_prices(study, load):
    load("system,locale,price,price_unit\nA,en-US,4,1m_characters\nA,en-IN,16,1m_characters\n")
    assert prices(study) == {"A": 16}
    study.load(votes_of(("A", "B", "a", 2), language="en-US"))
    assert prices(study, where={"language": "English"})["A"] == 4


def test_without_prices_it_says_what_to_import(study):
    with pytest.raises(NoData, match="price_unit"):
        study.prices()
