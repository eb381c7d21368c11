"""Other tools' result files, in the layouts that their sources write. The rows are made up."""

import json

import pytest
import xlsxwriter
from support import stored

from voicerank import VoicerankError

RATINGS = "select system, rater, score from ratings order by all"
VOTES = "select system_a, system_b, outcome, rater from votes order by all"
MTURK = "HITId,WorkerId,AssignmentStatus,SubmitTime"
WORKER = "H,{},Submitted,Thu Nov 07 16:45:50 PST 2019".format
JSPSYCH = "subject,trial_type,trial_index,time_elapsed,stimulus"
TWO = [("aur", "p", 5), ("bir", "p", 2)]


@pytest.fixture
def load(study, tmp_path):
    def run(content, name="file.csv", **options):
        text = content.replace(" | ", "\n") + "\n" if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return study.load(tmp_path / name, **options)

    return run


def quoted(value):
    return '"' + json.dumps(value).replace('"', '""') + '"'


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (
            f"{MTURK},Input.audio_url_0,Input.audio_url_1,Answer.0-mos.2,Answer.0-mos.5,Answer.1-mos.2,Answer.1-mos.5"
            f" | {WORKER('p')},aur/1.wav,bir/1.wav,false,true,true,false",
            {},
        ),
        (
            f"{MTURK},Input.clip,Answer.taskAnswers"
            f" | {WORKER('p')},aur/1.wav,{quoted([{'q': {'2': False, '5': True}, 'age': '31'}])}"
            f" | {WORKER('p')},bir/1.wav,{quoted([{'q': {'2': True, '5': False}}])}",
            {},
        ),
        (
            f"{MTURK},Input.Q0,Input.Q1,Input.TP,Input.TP_ANS,Input.gold_clips,Answer.t1,Answer.T1_URL,"
            "Answer.Q1_URL,Answer.Q2_URL,Answer.Q3_URL,Answer.Q4_URL,Answer.q1,Answer.q2,Answer.q3,Answer.q4"
            + "".join(
                f" | {WORKER(worker)},x/aur/1.wav,x/bir/1.wav,tp/1.wav,3,gold/1.wav,1,train/1.wav,"
                f"x/bir/1.wav,tp/1.wav,x/aur/1.wav,gold/1.wav,2,{trap},5,5"
                for worker, trap in (("p", 3), ("careless", 1))
            ),
            {},
        ),
        (
            f"{JSPSYCH},response | p,html-button-response,0,1,<p>Ready?</p>,0"
            " | p,audio-keyboard-response,1,2,aur/1.wav,null | p,html-slider-response,2,3,<p>How good?</p>,5"
            " | p,audio-keyboard-response,3,4,bir/1.wav,null | p,html-slider-response,4,5,<p>How good?</p>,2",
            {"scale": "1-5"},
        ),
        (
            f"{JSPSYCH},responses | p,audio-keyboard-response,0,1,aur/1.wav, | p,survey-likert,1,2,,{quoted({'Q0': 5})}"
            f" | p,audio-keyboard-response,2,3,bir/1.wav, | p,survey-likert,3,4,,{quoted({'Q0': 2})}",
            {"scale": "0-6"},
        ),
        (
            f"{JSPSYCH},button_pressed | p,audio-button-response,0,1,aur/1.wav,5"
            f" | p,audio-button-response,1,2,bir/1.wav,2",
            {"scale": "0-6"},
        ),
        (
            "id,audio,annotator,annotation_id,lead_time,how"
            f" | 1,aur/1.wav,p,7,3.5,{quoted([{'rating': 5}])} | 2,bir/1.wav,p,8,4.5,{quoted([{'rating': 2}])}",
            {},
        ),
        (
            "session_test_id,name,trial_id,rating_reference,rating_non_reference,rating_reference_score,"
            "rating_non_reference_score,rating_time,choice_comment | t,p,trial1,aur,bir,5,2,2115,",
            {},
        ),
        (
            'session_test_id,email,trial_id,stimuli_rating,stimuli,rating_time | t,p,1," 5 ",aur,9'
            ' | t,p,1," 2 ",bir,9 | t,p,2," NA ",bir,9',
            {},
        ),
        ("wm_id;responses_score;questionaire_uuid;responses_stimulus | t1;5;p;aur | t1;2;p;bir", {"scale": "1-5"}),
        (
            "V1,V2,V3,V4,V5,V6,Q1_1,Q1_2"
            " | ResponseID,ResponseSet,IPAddress,Status,StartDate,Finished,Clip - aur,Clip - bir"
            " | p,Default,192.0.2.1,0,2026-03-01,1,5,2 | q,Default,192.0.2.1,1,2026-03-01,1,1,1",
            {},
        ),
        (
            "Timestamp,Username,Total score,Rate [aur],Rate [bir]"
            " | 2026/03/01 9:00:00 AM EST,p,0 / 0,5 - Excellent,Poor",
            {},
        ),
    ],
    ids=lambda given: str(given)[:70],
)
def test_ratings(study, load, content, options):
    load(content, **options)
    assert stored(study, RATINGS) == TWO
    assert "192.0.2" not in str(stored(study, "from store.ratings"))


def test_jspsych_buttons_count_from_zero_even_where_nobody_pressed_the_first(load):
    with pytest.raises(VoicerankError, match="scale='0-4'"):
        load(f"{JSPSYCH},response | p,audio-button-response,0,1,aur/1.wav,4 | p,audio-button-response,1,2,bir/1.wav,1")


def test_p808_with_the_three_scales_of_p835(study, load):
    answers = [f"Answer.Q{n}_URL,Answer.q{n}_sig,Answer.q{n}_bak,Answer.q{n}_ovrl" for n in (1, 2)]
    load(f"{MTURK},{','.join(answers)},Answer.p835_order | {WORKER('p')},aur/1.wav,5,4,3,bir/1.wav,3,2,1,sig_bak")
    found = stored(study, "select axis, list(score order by system) from ratings group by 1 order by 1")
    assert found == [("bak", [4, 2]), ("ovrl", [3, 1]), ("sig", [5, 3])]


def test_p808_comparisons_are_graded_for_the_processed_clip(study, load):
    load(
        f"{MTURK},Input.Q0_P,Input.Q0_R,Input.Q1_P,Input.Q1_R,Answer.Q1_URL,Answer.Q1_order,Answer.q1,"
        f"Answer.Q2_URL,Answer.Q2_order,Answer.q2"
        f" | {WORKER('p')},aur/1.wav,src/1.wav,bir/2.wav,src/2.wav,bir/2.wav,rp,-2,aur/1.wav,pr,1"
    )
    found = stored(study, "select system_a, system_b, grade, outcome, first_played from votes order by 1")
    assert found == [("aur", "src", 1, "a", "a"), ("bir", "src", -2, "b", "b")]


def test_webmushra_without_names_has_a_rater_for_each_session(study, load):
    rows = (f"t,{age},s1,{system},50" for age in (30, 30, 41) for system in ("aur", "bir"))
    load(" | ".join(["session_test_id,age,trial_id,rating_stimulus,rating_score", *rows]))
    assert stored(study, "select count(*) from ratings group by rater") == [(2,)] * 3


def test_webmushra_paired_comparisons_record_no_order(study, load):
    header = "session_test_id,email,trial_id,choice_reference,choice_non_reference,choice_answer,choice_time"
    rows = (f"t,p,{answer},reference,C1,{answer},9" for answer in ("correct", "incorrect", "undecided", "unknown"))
    assert load(" | ".join([header, *rows])).excluded == 1
    found = stored(study, "select sentence, outcome, first_played from votes order by 1")
    assert found == [("correct", "a", None), ("incorrect", "b", None), ("undecided", "tie", None)]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("session_test_id,trial_id,name,stimulus,position_x,position_y,position_z | t,1,a,C1,1,2,3", "positions"),
        ("condition_name,n,MOS,std,95%CI | c1,30,4.1,0.5,0.2", "votes_per_worker"),
    ],
)
def test_a_file_without_answers_says_so(load, content, said):
    with pytest.raises(VoicerankError, match=said):
        load(content)


def test_beaqlejs_with_numbered_stimuli_and_with_preferences(study, load):
    user = {"UserName": "", "UserEmail": "", "UserComment": ""}
    trial = {"TestID": "t1", "rating": {"1": 80, "2": 30}, "filename": {"1": "x/aur/1.wav", "2": "x/bir/1.wav"}}
    load([trial, {"TestID": "not shown"}, user, user], "p.txt")
    assert stored(study, RATINGS) == [("aur", "p", 80), ("bir", "p", 30)]
    load([{"TestID": "t1", "PresentationOrder": "A=B, B=A", "Preference": "A"}, user], "q.txt")
    assert stored(study, VOTES) == [("B", "A", "a", "q")]


def test_label_studio_counts_annotations_by_people_on_each_of_their_questions(study, load):
    def result(name, score):
        return {
            "id": f"{name}{score}",
            "from_name": name,
            "to_name": "audio",
            "type": "rating",
            "value": {"rating": score},
        }

    tasks = [
        {
            "id": score,
            "data": {"audio": f"/data/{system}/1.wav"},
            "annotations": [
                {
                    "id": 1,
                    "completed_by": {"email": "p"},
                    "result": [result("naturalness", score), result("similarity", 3)],
                },
                {"id": 2, "completed_by": {"email": "q"}, "was_cancelled": True, "result": []},
            ],
            "predictions": [{"result": [result("naturalness", 1)] * 3}] * 3,
        }
        for system, _, score in TWO
    ]
    load(tasks, "export.json")
    assert stored(study, RATINGS.replace("ratings", "ratings where axis = 'naturalness'")) == TWO
    assert stored(study, "select count(*) from ratings") == [(4,)]


def test_qualtrics_as_a_workbook_has_two_header_rows(study, tmp_path):
    rows = [
        ["StartDate", "Status", "Finished", "ResponseId", "Q1_1", "Q1_2", "Q2_1", "Q2_2"],
        [
            "Beginn",
            "Antworttyp",
            "Beendet",
            "Antwort-ID",
            *(f"{q} - {s}" for q in ("Naturalness", "Similarity") for s in ("aur", "bir")),
        ],
        ["2026-03-01", "IP Address", "True", "R_1", 5, 2, 4, 3],
        ["2026-03-01", "Survey Preview", "True", "R_2", 1, 1, 1, 1],
    ]
    with xlsxwriter.Workbook(path := tmp_path / "survey.xlsx") as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
    assert study.load(path).excluded == 4
    found = stored(study, "select axis, list(score order by system) from ratings group by 1 order by 1")
    assert found == [("naturalness", [5, 2]), ("similarity", [4, 3])]
