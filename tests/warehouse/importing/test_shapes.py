"""Answers in any shape reach the same rows, and a doubtful reading stops with options that were tried."""

import json
import zipfile

import polars as pl
import pytest
import xlsxwriter
from support import stored

from voicerank import VoicerankError

MEANS = "select system, count(*), avg(score) from ratings group by 1 order by 1"
TWO_EACH = [("aur", 2, 4.5), ("bir", 2, 2.5)]
WINNERS = "select case outcome when 'a' then system_a when 'b' then system_b else 'tie' end from votes order by 1"
SCORES = {"aur": {"s1": 5, "s2": 4}, "bir": {"s1": 2, "s2": 3}}
LONG = [{"system": s, "sentence": u, "score": n} for s, scores in SCORES.items() for u, n in scores.items()]


@pytest.fixture
def file(tmp_path):
    def write(content, name=None):
        path = tmp_path / (name or ("file.csv" if isinstance(content, str) else "file.json"))
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            content.replace(" | ", "\n") + "\n" if isinstance(content, str) else json.dumps(content), "utf-8"
        )
        return path

    return write


def refusal(study, *data, **options):
    with pytest.raises(VoicerankError) as caught:
        study.load(*data, **options)
    assert study.imports().table.is_empty()
    return caught.value


def follow_first_advice(study, *data):
    first = refusal(study, *data).remedies[0]
    summary = study.load(*data, **first.options)
    assert first.gives.startswith(summary.notes[0])


@pytest.mark.parametrize(
    "rater", ["evaluator_id", "IDListener", "listener_name", "session_id", "Subject No.", "user_email_hash", "name"]
)
def test_rater_and_sentence_headers_are_found_by_their_words(study, file, rater):
    summary = study.load(file(f"{rater},system,UttID,score | p,aur,s1,5 | p,bir,s2,2 | q,aur,s2,4 | q,bir,s1,3"))
    assert stored(study, "select count(distinct rater), count(distinct sentence) from ratings") == [(2, 2)]
    assert summary.notes[:2] == (
        "4 ratings of 2 systems: aur (4.50), bir (2.50).",
        f"System: system; rater: {rater}; sentence: UttID; answer: score.",
    )


@pytest.mark.parametrize(
    "content",
    [
        "wav,mos | C:\\x\\aur\\o\\1.wav,5 | C:\\x\\aur\\o\\2.wav,4 | C:/x/bir/o/1.wav,2 | C:/x/bir/o/2.wav,3",
        "item,rating | http://x/aur/1.mp3?k=1,5 | http://x/aur/2.mp3,4 | http://x/bir/1.mp3,2 | http://x/bir/2.mp3,3",
        "system,Naturalness? | aur,Excellent | aur,good | bir,Poor (2) | bir,Fair - somewhat natural",
        "worker,audio_1,score_1,audio_2,score_2 | p,aur/1.wav,5,bir/1.wav,2 | q,bir/2.wav,3,aur/2.wav,4",
        "system,rating_0,subject_0,rating_1,subject_1 | aur,5,p,4,q | bir,2,q,3,p",
        "system,score,state | aur,5,Valid | aur,4,Valid | aur,1,Invalid | bir,2,Valid | bir,3,Valid",
        {"name": "p", "data": json.dumps({"pages": LONG})},
        """system,ratings,participant_ids | aur,"[5.0, 4.0]","['p', 'q']" | bir,"[2, 3]","['p', 'q']\"""",
        "system,R1,R2,MOS | aur,5,4,4.5 | bir,2,3,2.5",
        "Participant,aur/1.wav,bir/1.wav | p,5,2 | q,4,3",
        "Timestamp,Clip 1 [aur],Clip 1 [bir],Clip 2 [aur],Clip 2 [bir] | 2026/03/01 9:00:00 PM GMT+5:30,5,2,4,3",
        "rater,sentence,aur score,bir score | p,s1,5,2 | p,s2,4,3",
        {"status": "ok", "count": 4, "data": {"rows": LONG}},
        {"user": "p", "pages": [{"sentence": u, "rating": {s: SCORES[s][u] for s in SCORES}} for u in ("s1", "s2")]},
        [{"system": system, "scores": list(scores.values())} for system, scores in SCORES.items()],
        {
            "systems": {
                system: {"ratings": [{"score": n} for n in scores.values()]} for system, scores in SCORES.items()
            }
        },
        {key: [row[key] for row in LONG] for key in LONG[0]},
        {key: {str(place): row[key] for place, row in enumerate(LONG)} for key in LONG[0]},
        {"columns": list(LONG[0]), "data": [list(row.values()) for row in LONG]},
        {
            "listeners": {
                "p": {"scores": {"aur/1.wav": 5, "bir/1.wav": 2}},
                "q": {"scores": {"aur/1.wav": 4, "bir/1.wav": 3}},
            }
        },
    ],
    ids=lambda content: str(content)[:50],
)
def test_a_shape_that_shows_itself_needs_no_option(study, file, content):
    study.load(path := file(content))
    assert stored(study, MEANS) == TWO_EACH
    assert study.load(path).added == 0


@pytest.mark.parametrize(
    "content",
    [
        "file,mos | aur_s1.wav,5 | aur_s2.wav,4 | bir_s1.wav,2 | bir_s2.wav,3",
        "model,score | s1-aur.wav,5 | s2-aur.wav,4 | s1-bir.wav,2 | s2-bir.wav,3",
        "model,score | aur_s1,5 | aur_s2,4 | bir_s1,2 | bir_s2,3",
        "path,score | s1/aur.wav,5 | s2/aur.wav,4 | s1/bir.wav,2 | s2/bir.wav,3",
        "path,score | song-1/aur.wav,5 | song-2/aur.wav,4 | song-1/bir.wav,2 | song-2/bir.wav,3",
        "rater,aur_s1,aur_s2,bir_s1,bir_s2 | p,5,4,2,3",
        "Hörer,Stimme,Note | p,aur,5 | p,bir,2 | q,aur,4 | q,bir,3",
        "aur-1.wav 5 | aur-2.wav 4 | bir-1.wav 2 | bir-2.wav 3",
        "Timestamp,aur [Naturalness],aur [Clarity],bir [Naturalness],bir [Clarity] | 2026-03-01,5,4,2,3",
        "system,Ann,Bob,sentence | aur,5,4,s1 | bir,2,3,s1",
        {system: list(scores.values()) for system, scores in SCORES.items()},
    ],
    ids=lambda content: str(content)[:50],
)
def test_the_first_advice_leads_to_the_right_board(study, file, content):
    follow_first_advice(study, file(content))
    assert stored(study, MEANS) == TWO_EACH


def test_two_questions_about_each_clip_are_not_averaged(study, file):
    rows = (f"p,{row['system']},{row['sentence']},{task},{row['score']}" for row in LONG for task in ("one", "two"))
    follow_first_advice(study, file(" | ".join(["rater,system,sentence,task,score", *rows])))
    assert study.values("axis", "ratings") == ["one", "two"]


def test_a_file_for_each_system_or_listener(study, file, tmp_path):
    for system, scores in SCORES.items():
        file("sentence,score | " + " | ".join(f"{u},{n}" for u, n in scores.items()), f"systems/{system}.csv")
    follow_first_advice(study, tmp_path / "systems")
    assert stored(study, MEANS) == TWO_EACH
    study.undo(1), study.undo(2)
    for listener in "pqr":
        file(LONG, f"listeners/{listener}.json")
    with pytest.raises(VoicerankError, match="copy of another"):
        study.load(tmp_path / "listeners")
    assert study.load(tmp_path / "listeners", keep_duplicates=True).added == 12
    assert study.values("rater", "ratings") == ["p", "q", "r"]


@pytest.mark.parametrize(
    "content",
    [
        "listener,sentence,Q1,Q2,Q3 | p,s1,4,2,3 | p,s2,5,3,3",
        "subject," + ",".join(f"trial_{n}_id_1" for n in range(8)) + " | p" + ",4" * 8,
        "Participant,Q1,Q2,Q3 | p,4,2,3 | q,5,3,3",
        "listener,sentence,sig,bak,ovrl | p,s1,4,2,3 | p,s2,5,3,3",
        "listener,condition,score | p,naturalness,4 | p,similarity,3",
        "file,score,rater | wavs/a1.wav,4,p | wavs/a2.wav,3,p",
        "system,score,scale | aur,4,0-100 | bir,2,0-100",
        "Timestamp,Rate these [Sample 1],Rate these [Sample 2] | 2026-03-01 10:00:00,4,2",
    ],
)
def test_ids_axes_and_question_numbers_are_never_systems(study, file, content):
    assert refusal(study, file(content)).remedies


@pytest.mark.parametrize(
    ("content", "winners"),
    [
        ("audio_1,audio_2,choice | aur/1.wav,bir/1.wav,Audio 2 | bir/2.wav,aur/2.wav,bir/2.wav", ["bir", "bir"]),
        ("system_a,system_b,cmos,winner | aur,bir,-2,b | aur,bir,0,tie", ["bir", "tie"]),
    ],
)
def test_votes_in_other_shapes(study, file, content, winners):
    study.load(file(content))
    assert stored(study, WINNERS) == [(winner,) for winner in winners]


def test_number_codes_are_offered_both_ways_with_what_each_gives(study, file):
    path = file("left,right,is_a_selected | aur,bir,1 | bir,aur,0 | aur,bir,1")
    first, second = refusal(study, path).remedies[:2]
    assert first.options == {"value": {"0": "b", "1": "a"}} and "aur (100% won)" in first.gives
    assert second.options == {"value": {"0": "a", "1": "b"}} and "bir (100% won)" in second.gives


def test_grades_on_seven_points_and_their_export(study, file, tmp_path):
    path = file("model_a,model_b,rating | aur,bir,1 | bir,aur,7 | aur,bir,4 | aur,bir,5")
    follow_first_advice(study, path)
    grades = "select outcome, grade from votes order by 2"
    assert stored(study, grades) == (expected := [("b", -3), ("b", -1), ("tie", 0), ("a", 3)])
    (exported := tmp_path / "exported.csv").write_bytes(study.sql("from votes").export("csv"))
    study.load(exported, replace=1)
    assert stored(study, grades) == expected


@pytest.mark.parametrize(
    ("content", "matrix"),
    [(",aur,bir | aur,-,3 | bir,1,-", "row-wins"), ("system,aur,bir | bir,3, | aur,,1 | Total,3,1", "column-wins")],
)
def test_a_matrix_with_named_rows(study, file, content, matrix):
    study.load(file(content), matrix=matrix)
    assert stored(study, WINNERS) == [("aur",)] * 3 + [("bir",)]


def test_a_key_names_its_mistakes_and_gives_each_row_a_rater(study, file):
    form = file("When,How good?,How good?,Age | Monday,5,2,31 | Monday,4,3,44")
    for column, said in (("How good?", "columns 2, 3 are all called"), ("9", 'Unknown column of file.csv "9"')):
        assert said in str(refusal(study, form, key=pl.DataFrame({"column": [column], "system": ["aur"]})))
    study.load(form, key=file("column,Model,sentence | 2,aur,s1 | 3,bir,s1", "key.csv"))
    assert stored(study, MEANS) == TWO_EACH
    assert len(study.values("rater", "ratings")) == 2


def test_a_cell_that_does_not_fit_its_pattern_is_refused_by_line(study, file):
    path = file("file,score | aur_s1.wav,5 | bir.wav,2")
    said = str(refusal(study, path, pattern={"file": "{system}_{sentence}.wav"}))
    assert 'line 3, column "file", value "bir.wav": it does not fit the pattern' in said


def test_a_query_reshapes_the_file_and_reaches_nothing_else(study, file):
    path = file("Who,My TTS,Their TTS | p,5,2 | q,4,3")
    assert "cannot change data or settings, or use other files" in str(refusal(study, path, query=f"from '{path}'"))
    study.load(path, query='unpivot file on "My TTS" as aur, "Their TTS" as bir into name system value score')
    assert stored(study, MEANS) == TWO_EACH


def test_a_columns_own_header_selects_and_splits(study, file):
    study.load(file("left,right,winner,scene,Observer | X,Y,a,Car,p | X,Y,b,Car,q | X,Y,a,Park,p"))
    assert study.counts(where={"scene": "Car"}).table["votes"].item() == 2
    assert study.counts(by="Observer").table["votes"].to_list() == [2, 1]
    with pytest.raises(VoicerankError, match="Unknown field"):
        study.public().counts(where={"Observer": "p"})


@pytest.mark.parametrize(
    ("content", "options", "price"),
    [
        ("System,Price (₹),Unit | A,1700,per 1M chars", {"currency_rate": {"INR": 0.012}}, 20.4),
        ("System,Cost in EUR per 1k characters | A,2", {"currency_rate": {"€": "1,1"}}, 2.2),
        ("System,Price,Unit | A,Rs. 100,minute", {"currency_rate": {"inr": 0.012}}, 1.2),
        ("System,Price,Currency,Unit | A,10,gbp,minute", {"currency_rate": {"GBP": 1.25}}, 12.5),
        ("System,Price (₹),Price per 1M chars (USD) | A,1700,$20", {}, 20),
    ],
)
def test_prices_in_any_currency_are_stored_in_dollars(study, file, content, options, price):
    if options:
        assert "currency_rate" in str(refusal(study, file(content)))
    study.load(file(content), **options)
    assert stored(study, "select price from systems") == [(pytest.approx(price),)]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("system_a,system_b,outcome,count | X,Y,a,3 | X,Y,b,NaN", 'line 3, column "count"'),
        ("system_a,system_b,wins,losses | X,Y,3,nan", 'line 2, column "losses"'),
        ("system_a,system_b,outcome,date | X,Y,a,9999-12-31", "expected a date"),
        ("system_a,system_b,outcome,date | X,Y,a,31 Dec 9999 23:00 PST", "expected a date"),
        ("system,score | A,Very good | A,Good", '"Very good"'),
    ],
)
def test_a_cell_that_is_no_value_is_refused(study, file, content, said):
    assert said in str(refusal(study, file(content)))


def test_good_is_not_assumed_to_be_4_beside_very_good(study, file):
    path = file("system,score | A,Very good | A,Good")
    assert '"Good"' in str(refusal(study, path, value={"Very good": 4}))
    study.load(path, value={"Very good": 4, "Good": 3})


def test_google_forms_times_keep_their_zone(study, file):
    study.load(file("Timestamp,system,score | 2026/03/01 9:00:00 PM GMT+5:30,A,4"))
    assert stored(study, "select rated_at::varchar from ratings") == [("2026-03-01 15:30:00",)]


def test_half_an_emoji_is_replaced(study, tmp_path):
    (path := tmp_path / "votes.json").write_text(
        r'[{"left": "X", "right": "Y", "winner": "a", "text": "\ud83d\ude00 \ud83d"}]'
    )
    study.load(path)
    assert stored(study, "select text from votes") == [("😀 \ufffd",)]


def test_text_that_an_export_guarded_comes_back_as_it_was(study, tmp_path):
    texts = ["=1+1", "-ish", "'=quoted", "'tis", "@home"]
    study.load(pl.DataFrame({"system_a": "+X", "system_b": "Y", "outcome": "a", "text": texts}))
    (path := tmp_path / "out.csv").write_bytes(
        study.sql("select system_a, system_b, outcome, text from votes").export()
    )
    study.load(path, replace=1)
    assert sorted(stored(study, "select system_a, text from votes")) == sorted(("+X", text) for text in texts)


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("B3", 'row 3, column "score", value "#DIV/0!"'),
        ("XFD1048576", "cell at XFD1048576"),
        ("ZZ1048576", "cell at ZZ1048576"),
    ],
)
def test_a_workbooks_errors_and_stray_cells_are_named(study, tmp_path, cell, said):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([["system", "score"], ["A", 4], ["A"]]):
            sheet.write_row(place, 0, row)
        sheet.write_formula(cell, "=1/0", None, "#DIV/0!")
    assert said in str(refusal(study, path))


def test_a_spreadsheet_with_a_cell_repeated_to_its_edge_is_refused(study, tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    far = f'<table:table-row><table:table-cell table:number-columns-repeated="16383"/>{cell}</table:table-row>'
    gap = '<table:table-row table:number-rows-repeated="1048570"><table:table-cell/></table:table-row>'
    sheet = f'<table:table table:name="S"><table:table-row>{cell}</table:table-row>{gap}{far}</table:table>'
    with zipfile.ZipFile(path := tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content><office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body></office:document-content>",
        )
    assert "book.ods" in str(refusal(study, path))


def test_the_preview_sees_every_row_and_sheet(study, file):
    rows = " | ".join(["X,Y,a"] * 600)
    [preview] = study.preview(file(f"left,right,winner | {rows} | X,Y,perhaps"))
    assert (preview.labels, preview.bad_rows) == ({"perhaps": None, "a": "a"}, 1)
    assert "no rows" in study.preview(file("left,right,winner"))[0].error


def test_braces_in_a_cell_do_not_stop_the_advice(study, file):
    rows = [
        f"{system},{system}-{sentence}.wav,{score},{{}}_30_{rater}_ok"
        for rater in ("ann", "bob", "cy")
        for system, scores in SCORES.items()
        for sentence, score in scores.items()
    ]
    follow_first_advice(study, file(" | ".join(rows)))
    assert stored(study, MEANS) == [("aur", 6, 4.5), ("bir", 6, 2.5)]


def test_conditions_that_each_have_some_of_the_talkers_are_not_ranked_by_clip(study, file):
    rows = [
        f"{rater},{1 + condition % 5},c{condition:02}_f{(condition + talker) % 8}"
        for rater in range(3)
        for condition in range(20)
        for talker in range(3)
    ]
    follow_first_advice(study, file("PID,QOE,Condition | " + " | ".join(rows)))
    assert stored(study, "select count(distinct system), count(distinct rater) from ratings") == [(20, 3)]


def test_many_columns_of_scores_are_not_first_taken_to_describe_raters(study, file):
    headers = [f"{system}_Say_{'it_' * words}now" for system in SCORES for words in range(5)]
    rows = [f"p{rater}," + ",".join(["4.5"] * 10) + ",-2" for rater in range(4)]
    error = refusal(study, file(f"participant,{','.join(headers)},transfer | " + " | ".join(rows)))
    assert [list(remedy.options) for remedy in error.remedies][:2] == [["key"], ["kind"]]
