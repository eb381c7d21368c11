"""`Study.measure`, from a folder of speech to the warehouse."""

import json
import shutil

import pytest
from speech import SENTENCES, samples_of, say, with_noise, write
from support import stored

from voicerank import NoData, VoicerankError
from voicerank.analytics.audio.dnsmos import Dnsmos
from voicerank.questions.measures import clips as measure_clips
from voicerank.questions.measures import jobs as measuring


@pytest.fixture
def clips(tmp_path, program):
    program("espeak-ng")
    folder = tmp_path / "clips"
    for sentence in ("train", "rain"):
        clean = say(folder / "Clean" / f"{sentence}.wav", SENTENCES[sentence])
        write(folder / "Noisy" / f"{sentence}.flac", with_noise(samples_of(clean), 5))
    rows = [f'{name},"{SENTENCES[name]}",en,{domain}' for name, domain in (("train", "Travel"), ("rain", "Weather"))]
    (folder / "sentences.csv").write_text("\n".join(["sentence,text,language,domain", *rows]))
    return folder


@pytest.fixture
def heard(monkeypatch):
    """The length of each stretch that reached DNSMOS, for which a cheap stand-in scores here."""
    lengths = []
    monkeypatch.setattr(Dnsmos, "scores", lambda _, x: lengths.append(len(x)) or {"predicted_mos": float(x.std())})
    return lengths


def test_the_command_scores_stores_and_goes_on_past_an_unreadable_file(cli, clips, study):
    (clips / "Noisy" / "broken.wav").write_text("not audio")
    (clips / "Noisy" / "raw.pcm").touch()
    done = cli("measure", clips, "--reference", "clean", "--format", "json")
    rows = {(row["system"], row["sentence"]): row for row in json.loads(done.stdout)}
    assert list(rows["Clean", "rain"])[:3] == ["system", "sentence", "predicted_mos"]
    assert len(rows) == 4
    assert rows["Clean", "rain"]["predicted_mos"] > rows["Noisy", "rain"]["predicted_mos"]
    assert rows["Clean", "rain"]["mel_distortion"] == 0 < rows["Noisy", "rain"]["mel_distortion"]
    for said in ("Scored 4 clips; 1 unreadable.", "broken.wav: it holds no audio", "raw.pcm", "machine scores", "%"):
        assert said in done.stderr
    assert study.measures("duration_ratio", where={"domain": "Travel", "language": "en"}).table["clips"].sum() == 2
    for question in (study.leaderboard, study.mos):
        with pytest.raises(NoData):
            question()


def test_only_a_changed_clip_is_scored_again_and_its_older_scores_go(study, clips, heard):
    path = clips / "Clean" / "train.wav"
    short = path.read_bytes()
    say(path, " ".join(SENTENCES.values()))
    first = study.measure(clips)
    assert study.measure_segments().table["segment_start"].to_list() == [0, 10, 20]
    version, _ = study.version, heard.clear()
    again = study.measure(shutil.copytree(clips, clips.with_name("moved")))
    assert (again.scored, again.unchanged, heard, study.version) == (0, 4, [], version)
    assert again.table.equals(first.table)

    path.write_bytes(short)
    changed = study.measure(clips)
    assert (changed.scored, len(heard)) == (1, 1)
    assert "speaker_similarity" not in changed.table.columns
    lengths = "select value from measures where system = 'Clean' and sentence = 'train' and measure = 'seconds'"
    assert stored(study, lengths) == [(pytest.approx(3, abs=1),)]
    assert stored(study, "select count(segment_start) from measures") == [(0,)]
    study.undo(2)
    assert stored(study, lengths) == [(pytest.approx(28, abs=4),)]


@pytest.mark.parametrize("moved", [False, True])
def test_a_deleted_clip_stops_counting_until_it_is_back(study, clips, heard, moved):
    study.measure(clips)
    clips = clips.rename(clips.with_name("moved")) if moved else clips
    away = (clips / "Noisy" / "rain.flac").rename(clips.parent / "rain.flac")
    assert study.measure(clips).headline == "Scored 0 clips; 3 unchanged; 1 withdrawn."
    counted = "select count(distinct (system, sentence)) from measures"
    assert stored(study, counted) == [(3,)]
    assert study.measure(clips).headline == "Scored 0 clips; 3 unchanged."
    away.rename(clips / "Noisy" / "rain.flac")
    assert study.measure(clips).scored == 1
    study.undo(3)
    study.undo(2)
    assert stored(study, counted) == [(4,)]


def test_another_folder_withdraws_nothing(study, clips, heard):
    study.measure(clips)
    shutil.copytree(clips / "Clean", clips.with_name("other") / "Clean")
    study.measure(clips.with_name("other"))
    assert stored(study, "select count(distinct (system, sentence)) from measures") == [(4,)]


def test_asking_for_more_scores_again_and_asking_for_less_does_not(study, clips, heard):
    runs = [{}, {"reference": clips / "Clean"}, {}, {"force": True}]
    assert [study.measure(clips, **options).scored for options in runs] == [4, 4, 0, 4]
    assert stored(study, "select count(*) from measures where measure = 'seconds'") == [(4,)]


@pytest.mark.parametrize("seconds_between_saves", [0, 1000])
def test_an_interrupted_run_resumes(study, clips, heard, monkeypatch, seconds_between_saves):
    monkeypatch.setattr(measure_clips, "SECONDS_BETWEEN_SAVES", seconds_between_saves)
    reports = []

    def interrupt(label, done):
        reports.append(done)
        if len(reports) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study.measure(clips, workers=1, progress=interrupt)
    assert study.imports().table.height == 1
    resumed = study.measure(clips)
    assert (resumed.unchanged, resumed.scored, resumed.table.height) == (2, 2, 4)


def test_a_merged_system_is_still_known_to_be_unchanged(study, clips, heard):
    study.measure(clips)
    study.alias("Noisy", "Clean")
    assert study.measure(clips).scored == 0


def test_a_missing_speaker_model_is_said_and_a_named_one_is_used(study, clips, heard, monkeypatch):
    say(clips / "Clean" / "train.wav", " ".join(SENTENCES.values()))
    folder = measuring.installed_weights().parent
    monkeypatch.setattr(measuring, "installed_weights", lambda: None)
    assert "not checked for a change of voice" in " ".join(study.measure(clips).notes)
    named = study.measure(clips, speaker_model=folder)
    assert (named.scored, named.table["speaker_similarity"].count()) == (1, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "Nobody"}, "is neither"),
        ({"wav2vec": "some/model"}, "add `reference`"),
        ({"speaker_model": "nowhere"}, "There is no nowhere"),
        ({"segment_seconds": 1}, "takes 5 to 20"),
        ({"workers": 0}, "1 or more"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_stored(study, clips, options, message):
    with pytest.raises(VoicerankError, match=message):
        study.measure(clips, **options)
    assert not study.has("measures")


def test_without_the_extra_it_says_how_to_get_it(study, clips, monkeypatch):
    monkeypatch.setattr(measure_clips, "find_spec", lambda module: None)
    with pytest.raises(VoicerankError, match=r'pip install "\.\[audio\]"'):
        study.measure(clips)
