"""Files as people save or type them give the same votes as clean ones, or a message that names the cause."""

import json
import unicodedata
from datetime import datetime

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from support import stored, votes_of

import voicerank
from voicerank import VoicerankError
from voicerank.warehouse import labels
from voicerank.warehouse.importing import cells, load, staging
from voicerank.warehouse.importing.dates import DateReader
from voicerank.warehouse.importing.readers import delimited, files

HEADER = "system_a,system_b,outcome"
CLEAN = f"{HEADER}\nAmélie,Birch,a\nBirch,Amélie,tie\n"
VOTES = [("Amélie", "Birch", "a"), ("Birch", "Amélie", "tie")]


@pytest.fixture
def file(tmp_path):
    def write(content, name="votes.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def previewed(study, path, *columns, **options):
    [preview] = study.preview(path, **options)
    assert preview.error is None and preview.problems.is_empty()
    return preview.rows.select(columns or HEADER.split(",")).rows()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.rstrip(),
        f"```csv\n{CLEAN}```\n",
        "\ufeffsep=,\n" + CLEAN,
        'Results, "week 12\n\nExported by,me,on,Monday,at,noon\n' + CLEAN,
        CLEAN.replace("a\nBirch", f"a\n{HEADER}\nBirch"),
        CLEAN.replace(HEADER, " System A ,SYSTEM-B,Winner"),
        CLEAN.replace(HEADER, "modelA,modelB,Preference"),
        CLEAN.replace(HEADER, "Input.model_a,Input.model_b,Answer.choice"),
        CLEAN.replace(HEADER, f'{HEADER}\nFirst,Second,Which?\n"{{""ImportId"":1}}","{{}}","{{}}"'),
        CLEAN.replace(HEADER, f"{HEADER},comment").replace(",a\n", ',a,a 5" disk\n'),
        unicodedata.normalize("NFD", CLEAN).replace("Birch", "Birch\u00a0"),
        CLEAN.replace(",a\n", ",A is better\n").replace("tie", "No preference"),
    ],
)
def test_a_messy_file_reads_as_the_clean_one(study, file, text):
    assert previewed(study, file(text)) == VOTES


def test_a_markdown_fence_is_no_system(study, file):
    path = file("```csv\nsystem,provider\nAria,Acme\n```\n", "systems.csv")
    assert previewed(study, path, "system", "provider") == [("Aria", "Acme")]


def test_another_encoding_needs_naming(study, file):
    path = file(CLEAN.replace(",", "\t").encode("utf-16"))
    assert previewed(study, path, encoding="utf-16") == VOTES
    with pytest.raises(VoicerankError, match="encoding='utf-16'"):
        study.load(path)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "is empty"),
        (f"{HEADER}\n", "no rows"),
        ("one,two,three\nX,Y,X\n", "map={'system_a': 'COLUMN'"),
        ("rater,one,other,pick\nr1,A,B,a\nr1,A,C,b\n", "no column for"),
        (f"{HEADER},outcome\nA1,B1,a,b\n", 'two columns called "outcome"'),
        (f"Title\n\n{CLEAN}\n,Birch,a\n", 'line 7, column "system_a".*blank'),
        (f'{HEADER},text\nX,Y,a,"two\nlines"\nX,Y\nX,Y,c,\n', 'line 5, column "outcome", value "c"'),
        (f"{CLEAN}X,Y,a,more\n", "line 4.*more cells than the header"),
        (f'{HEADER},text\nX,Y,a,"open\nX,Y,b,swallowed\n', "line 2.*quotation mark"),
        (f"{HEADER}\nX,Y,Z\nZ,X,a\n", 'line 2, column "outcome", value "Z"'),
        (f"{HEADER},date\nX,Y,a,03/04/2026\n", "date_order='day-first'"),
        (f"{HEADER},date\nX,Y,a,2026-01-01\nX,Y,a,soon\n", 'line 3, column "date", value "soon"'),
        (f"{HEADER},count\nX,Y,a,1.5\n", "whole number"),
        (f"{HEADER},count\nX,Y,a,1e12\n", "limit of 100,000,000"),
        pytest.param(CLEAN.encode() + b"X,Y,a\n" * 50_000 + b"\xe9,Y,a\n", "encoding='cp1252'", id="late byte"),
        pytest.param(f"{HEADER},text\nX,Y,a,{'x' * 1_100_000}\n", "limit of 1,000,000 bytes", id="long cell"),
        pytest.param(f"{HEADER},text\nX,Y,a,{'x' * 20_000_000}\n", "limit of 1,000,000 bytes", id="huge cell"),
        pytest.param(HEADER + ",x" * 1_000 + "\nX,Y,a\n", "limit is 1,000", id="columns"),
        pytest.param(
            HEADER + "".join(f"\ns{n},t,a" for n in range(100_000)), "systems, and the limit is 2,000", id="systems"
        ),
    ],
)
def test_a_bad_file_is_refused_by_cause_and_stores_nothing(study, file, content, said):
    with pytest.raises(VoicerankError, match=said):
        study.load(file(CLEAN, "good.csv"), file(content))
    assert study.version == ""


@pytest.mark.parametrize("name", ["votes.xlsx", "votes.parquet", "votes.json"])
def test_a_file_that_is_not_what_its_name_says_is_refused(study, file, name):
    with pytest.raises(VoicerankError, match=name):
        study.load(file(CLEAN, name))


def test_a_file_past_the_size_limit_is_refused(study, file, monkeypatch):
    monkeypatch.setattr(files, "MOST_TEXT_BYTES", 10)
    with pytest.raises(VoicerankError, match="limit for its format"):
        study.load(file(CLEAN))


def test_batches_lose_no_row_and_keep_line_numbers(study, file, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 2_000)
    monkeypatch.setattr(load, "BATCH_ROWS", 600)
    monkeypatch.setattr(staging, "ROW_GROUP", 70)
    lines = [f"X,Y,{'?' if n % 500 == 7 else 'a'},r{n}{'' if n % 3 else ',note'}" for n in range(2_000)]
    summary = study.load(file("\n".join(["Title", f"{HEADER},rater,comment", *lines])), skip_invalid=True)
    assert (summary.read, summary.added, summary.rejected) == (2_000, 1_996, 4)
    assert study.counts().table["raters"].item() == 1_996
    rejects = study.rejects(1).table
    assert rejects["line"].to_list() == [10, 510, 1_010, 1_510]
    assert json.loads(rejects["cells"][0])["rater"] == "r7"


@pytest.mark.parametrize("earlier", [0, 1])
def test_many_batches_store_what_one_does(study, tmp_path, monkeypatch, earlier):
    """Names, spellings and columns that first appear in a late batch, after earlier ones were stored."""
    number = pl.int_range(3_000, eager=True)
    votes = pl.DataFrame({"n": number}).select(
        system_a="S" + (pl.col("n") // 400).cast(pl.String),
        system_b=pl.when(pl.col("n") % 97 == 0).then(pl.lit(" s0")).otherwise(pl.lit("Base")),
        outcome=pl.Series(["a", "B", "", "draw"]).gather(number % 4),
        rater="r" + (pl.col("n") % 1_700).cast(pl.String),
        domain=pl.when(pl.col("n") > 2_500).then(pl.Series(["News", "news ", "News"]).gather(number % 3)),
        batch=pl.when(pl.col("n") > 2_900).then(pl.lit("late")),
    )
    whole = voicerank.open(tmp_path / "whole")
    for each in (whole, study) * earlier:
        each.load(votes_of(("X", "Y", "a", 1)))
    expected = whole.load(votes)
    monkeypatch.setattr(load, "BATCH_ROWS", 300)
    monkeypatch.setattr(staging, "ROW_GROUP", 70)
    assert study.load(votes).table.equals(expected.table)
    assert (expected.added, expected.excluded) == (2_246, 754)
    for view in ("votes", "excluded_votes"):
        assert stored(study, f"from {view} order by all") == stored(whole, f"from {view} order by all")
    assert study.values("domain") == ["News", "(none)"]


@pytest.mark.parametrize(
    "written",
    [
        *("2026-03-14 09:30", "2026-03-14T09:30:00Z", "2026-03-14T15:00:00+05:30", "2026/03/14 9:30"),
        *("14/03/2026 09:30", "14.03.26 09:30:00", "3/14/2026 9:30:00 AM", "14 March 2026 9:30", "14-Mar-26 09:30"),
        *("Sat Mar 14 02:30:00 PDT 2026", "1773480600", "1773480600000", "46095.3958333333"),
    ],
)
def test_date_spellings(written):
    assert DateReader("", None).read(pl.Series([written])).item() == datetime(2026, 3, 14, 9, 30)


@pytest.mark.parametrize(("order", "day"), [("day-first", (4, 3)), ("month-first", (3, 4))])
def test_the_order_of_day_and_month_comes_from_the_option_or_from_other_rows(order, day):
    telling = "25/04/2026" if order == "day-first" else "04/25/2026"
    assert DateReader("", order).read(pl.Series(["03/04/2026"]))[0] == datetime(2026, *day)
    assert DateReader("", None).read(pl.Series(["03/04/2026", telling]))[0] == datetime(2026, *day)
    assert DateReader("", order).read(pl.Series(["/".join([telling[3:5], telling[:2], "2026"]) + " 9:30"]))[0] is None


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["4,5", "1.234,5", "1,250"], [4.5, 1234.5, 1.25]),
        (["$1,234.50", "1,250", "-3", "1e3"], [1234.5, 1250, -3, 1000]),
        (["1,250", "0,015", "four"], [1.25, 0.015, None]),
        (["1,250", "3", "inf"], [None, 3, None]),
    ],
)
def test_number_spellings(written, numbers):
    assert cells.numbers(pl.Series(written)).to_list() == numbers


@pytest.mark.parametrize(
    ("written", "name"),
    [
        *((tag, "Hindi") for tag in ("hi", "HINDI", "hi_IN", "hin", "हिन्दी", "Hindi (India)")),
        *(("bn", "Bengali"), ("Bangla", "Bengali"), ("or", "Odia"), ("Oriya", "Odia"), ("Lao", "Lao")),
        *((same, same) for same in ("Hindi-English", "Hinglish", "all", "Tamil (code-mixed)")),
    ],
)
def test_language_spellings(written, name):
    assert labels.language(written)[0] == name


def test_one_label_is_one_slice_across_imports_and_ids_stay_apart(study):
    study.load(
        votes_of(("Aurora", "Birch", "a", 3), domain=["customer  support", "Customer Support", "Customer Support"])
    )
    study.load(
        votes_of(
            ("AURORA", "birch", "b", 2),
            ("Aurora v2", "Birch", "a", 1),
            domain="CUSTOMER SUPPORT",
            rater=["a", "A", "a"],
        )
    )
    assert study.values("domain") == ["Customer Support"]
    assert sorted(study.system_names()) == ["Aurora", "Aurora v2", "Birch"]
    assert study.counts().table["raters"].item() == 2


@pytest.mark.parametrize(
    ("rows", "options", "outcomes"),
    [
        ("A,B,A\nA,B,B", {}, "ab"),
        ("B,A,A\nC,A,C", {}, "ba"),
        ("B,A,a\nB,C,a", {}, "aa"),
        ("B,A,A\nA,B,A", {"value": {"A": "name"}}, "ba"),
        ("B,A,A\nA,B,A", {"value": {"A": "a"}}, "aa"),
        ("1,2,2\n2,3,2", {}, "ba"),
    ],
)
def test_systems_called_a_and_b_are_read_rightly(study, file, rows, options, outcomes):
    assert previewed(study, file(f"{HEADER}\n{rows}"), "outcome", **options) == [(letter,) for letter in outcomes]


def test_systems_called_a_and_b_get_a_message_when_nothing_tells(study, file):
    with pytest.raises(VoicerankError, match="side or the system called A"):
        study.load(file(f"{HEADER}\nB,A,A\nA,B,A"))


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER},count\nX,Y,a,3\nX,Y,b,2\nX,Y,tie,1\nX,Y,both_bad,0",
        "model_a,model_b,wins_a,wins_b,ties\nX,Y,3,2,1",
        "System,Opponent,Wins,Losses,Draws\nX,Y,3,2,1",
    ],
)
def test_tallies(study, file, text):
    assert study.load(file(text)).added == 6
    assert stored(study, "select outcome, count(*) from votes group by 1 order by 1") == [
        ("a", 3),
        ("b", 2),
        ("tie", 1),
    ]
    assert stored(study, "select count(first_played) from votes") == [(0,)]


def test_a_study_s_own_axes_and_columns(study):
    frame = votes_of(
        ("X", "Y", "a", 3), warmth=["a", "b", "Both good"], pace=["X", "Y", "X"], noise="street", reason="why"
    )
    study.load(frame, map={"axis:pace": "pace"})
    assert sorted(study.axis_names()) == ["pace", "warmth"]
    assert stored(study, "select pace, noise, noise_2, reason_2 from votes limit 1") == [("a", None, "street", "why")]


def test_the_newer_tts_arena_shape_without_its_addresses(study, file):
    record = {"chosen_model_id": "X", "rejected_model_id": "Y", "counts_for_public": True, "created_at": "2026-05-01"}
    private = {"ip_address": "192.0.2.1", "request": {"User-Agent": "Mozilla"}, "log": [{"ip": "192.0.2.1"}]}
    lines = [record | private | more for more in ({"flagged": False}, {"flagged": True}, {"rejected_model_id": None})]
    summary = study.load(file("\n".join(map(json.dumps, lines)), "votes.jsonl"), skip_invalid=True)
    assert (summary.added, summary.excluded, summary.rejected) == (1, 1, 1)
    assert "ip_address and request_user_agent" in " ".join(summary.notes)
    kept = repr([stored(study, f"from {view}") for view in ("votes", "excluded_votes", "rejects")])
    assert "flagged by its source" in kept and "192.0.2" not in kept and "Mozilla" not in kept


def test_a_folder_with_a_json_file_for_each_vote(study, file, tmp_path):
    for number in range(3):
        vote = {
            "session_id": number,
            "text": "نص",
            "model_a": "X",
            "model_b": "Y",
            "winner": "model_b",
            "timestamp": "2026-04-01",
        }
        file(json.dumps(vote, indent=1), f"{number}.json")
    assert study.load(tmp_path).table["source", "added"].rows() == [(f"3 JSON files in {tmp_path.name}", 3)]
    assert study.load(tmp_path / "*.json").already_there == 3


def test_json_that_wraps_its_records_and_mixes_types(study, file):
    records = [{"left": "X", "right": "Y", "winner": winner, "worker": 10**20} for winner in (1.0, "tie")]
    path = file(json.dumps({"version": 2, "votes": records}), "votes.json")
    assert previewed(study, path, "outcome", "rater", value={1: "b"}) == [("b", str(10**20)), ("tie", str(10**20))]


def test_every_sheet_of_votes_in_a_workbook_is_imported(study, tmp_path):
    sheets = {
        "Notes": [["Read me"]],
        "Hindi": [[], ["Week 1"], [*HEADER.split(","), "rater", "date"], ["X", "Y", "a", 7, datetime(2026, 3, 4)]],
        "Tamil": [[*HEADER.split(","), "rater"], ["X", "Y", "a", 7], ["X", "Y", "what", 7]],
        "Totals": [["system", "wins"], ["X", 2]],
    }
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 1, row)
    with pytest.raises(VoicerankError, match=r"\[Tamil\], row 3"):
        study.load(tmp_path / "book.xlsx")
    assert "Totals" in " ".join(study.load(tmp_path / "book.xlsx", skip_invalid=True).notes)
    expected = [("Hindi", "7", datetime(2026, 3, 4)), ("Tamil", "7", None)]
    assert stored(study, "select sheet, rater, voted_at from votes order by 1") == expected


@pytest.mark.parametrize(
    "convert", [pl.from_pandas, lambda frame: frame, lambda frame: pl.from_pandas(frame).to_arrow()]
)
def test_frames(study, convert):
    frame = pd.DataFrame(VOTES, columns=["left", "right", "winner"]).assign(
        worker=[7, None], date=pd.Timestamp("2026-03-04 05:30", tz="Asia/Kolkata")
    )
    assert previewed(study, convert(frame), "rater", "voted_at") == [
        (rater, datetime(2026, 3, 4)) for rater in ("7", None)
    ]


@pytest.mark.parametrize(
    ("header", "missing"),
    [
        ("listener,text,date,one,other,pick", "system_a and system_b and outcome, which a table of votes"),
        ("listener,text,date,one,other,winner", "system_a and system_b, which a table of votes"),
        ("listener,text,date,system,other,stars", "score, which a table of ratings"),
        ("listener,text,date,system,characters,took", "seconds, which a table of speed"),
    ],
)
def test_an_unknown_table_is_taken_for_the_kind_that_it_shows_signs_of(study, file, header, missing):
    rows = "r1,Hello,2026-03-01,X,Y,good\nr1,Hello,2026-03-02,X,Z,poor"
    with pytest.raises(VoicerankError, match=f"no column for {missing}"):
        study.load(file(f"{header}\n{rows}\n"))


def test_voices_are_the_systems_only_where_nothing_else_is(study, file):
    study.load(file("Voice 1,Voice 2,Which was better?\nX,Y,first\n"))
    study.load(file("voice_a,voice_b,model_a,model_b,winner\nAnn,Bo,X,Y,b\n"))
    found = stored(study, "select system_a, system_b, outcome, voice_a from votes order by outcome")
    assert found == [("X", "Y", "a", None), ("X", "Y", "b", "Ann")]
