"""Other tools' scores, in the shapes in which those tools write them."""

import pytest
from support import stored

from voicerank import VoicerankError

SCORES = "select system, sentence, measure, value from measures order by all"


@pytest.fixture
def load(study, tmp_path):
    def from_text(text, **options):
        path = tmp_path / f"table{len(list(tmp_path.glob('*.csv')))}.csv"
        path.write_text(text)
        return study.load(path, **options)

    return from_text


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            "deg,mos_pred,noi_pred,model\n007.wav,4.5,3.9,NISQAv2\n",
            {"set": {"system": "A"}},
            [("A", "007", "nisqa_mos", 4.5), ("A", "007", "nisqa_noisiness", 3.9)],
        ),
        ("filepath_deg,mos,mos_pred,model\nout/A/s1.wav,2,4.5,NISQAv2\n", {}, [("A", "s1", "nisqa_mos", 4.5)]),
        ("file_path,predicted_mos\nC:\\runs\\A\\s.1.WAV,3.5\n", {}, [("A", "s.1", "utmos", 3.5)]),
        ("file,utmos\nwav/sys64e2f-utt491a7.wav,3.5\n", {}, [("sys64e2f", "utt491a7", "utmos", 3.5)]),
        (
            ",filename,len_in_sec,OVRL_raw,SIG,BAK,OVRL\n0,./A/s1.wav,4,3.3,3.4,4.0,3.1\n",
            {},
            [("A", "s1", f"dnsmos_{n}", v) for n, v in (("background", 4.0), ("overall", 3.1), ("signal", 3.4))],
        ),
        (
            "model,utterance,UTMOS,WER\nA,s1,3.5,0.1\nB,s1,,0.2\n",
            {},
            [("A", "s1", "utmos", 3.5), ("A", "s1", "wer", 0.1), ("B", "s1", "wer", 0.2)],
        ),
        ("sentence,utmos\ns1,3.5\n", {"set": {"system": "A"}}, [("A", "s1", "utmos", 3.5)]),
        ("system,sentence,predicted_mos\nA,s1,3.5\n", {}, [("A", "s1", "predicted_mos", 3.5)]),
        ("system,sentence,measure,value\nA,s1,utmos,3.5\n", {}, [("A", "s1", "utmos", 3.5)]),
        ("system,sentence,metric,score\nA,s1,utmos,3.5\n", {}, [("A", "s1", "utmos", 3.5)]),
        ("system,sentence,score\nA,s1,3.5\n", {"set": {"measure": "mine"}}, [("A", "s1", "mine", 3.5)]),
        ("path,x\nA/s1.wav,9\n", {"set": {"measure": "x"}, "map": {"value": "x"}}, [("A", "s1", "x", 9)]),
    ],
)
def test_a_tools_table_is_read_and_never_taken_for_ratings(study, load, text, options, expected):
    load(text, **options)
    assert stored(study, SCORES) == expected
    assert not study.has("ratings")
    assert load(text, **options).added == 0
    assert stored(study, SCORES) == expected


@pytest.mark.parametrize(
    "text",
    [
        "system,sentence,rater,mos,utmos\nA,s1,r1,4,3.5\n",
        "system,sentence,evaluator_id,measure,score\nA,s1,r1,naturalness,4\n",
        "system,sentence,IDListener,metric,value\nA,s1,r1,naturalness,4\n",
        "filename,listener_name,sig,bak,ovrl\nA/s1.wav,r1,4,3,4\nB/s1.wav,r1,2,3,2\n",
    ],
)
def test_a_score_with_a_rater_beside_it_is_a_listeners(study, load, text):
    load(text)
    assert (study.has("ratings"), study.has("measures")) == (True, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("deg,mos_pred,model\ns1.wav,4.5,NISQAv2\n", "set={'system': 'NAME'}"),
        ("sentence,utmos,nisqa\ns1,3.5,4\n", "no column for system, which a table of measures"),
        ("system,sentence,utmos\nA,s1,3\nA,s2,failed\n", "line 3.*expected a number"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_next_step(study, load, text, message):
    with pytest.raises(VoicerankError, match=message):
        load(text)
    assert not study.has("measures")


def test_a_newer_score_replaces_the_older_with_its_segments_and_leaves_other_measures(study, load):
    load("system,sentence,segment_start,utmos,wer\nA,s1,0,3,0.1\nA,s1,10,2,0.3\nA,s2,0,1,\n")
    assert study.measures("utmos").table["mean"].to_list() == [1.75]
    load("system,sentence,utmos\nA,s1,5\nA,s1,4\n")
    kept = [("A", "s1", "utmos", 4), ("A", "s1", "wer", 0.1), ("A", "s1", "wer", 0.3), ("A", "s2", "utmos", 1)]
    assert stored(study, SCORES) == kept
