import polars as pl
import pytest
from support import votes_of

import voicerank
from voicerank.errors import NoData, VoicerankError


def on(sentence, *tallies, **columns):
    return votes_of(*tallies, sentence=sentence, text=f"Text of {sentence}", **{"noise": "both_good", **columns})


@pytest.fixture
def spotted(study):
    level = [("New", "Peer", "a", 10), ("Peer", "New", "a", 10), ("New", "Giant", "a", 1), ("New", "Giant", "b", 9)]
    frames = [on(f"s{index}", *level) for index in range(20)]
    frames += [on("broken", ("New", "Peer", "b", 9), ("Peer", "New", "b", 1), noise="b")]
    frames += [on("outclassed", ("Giant", "New", "a", 12)), on("unlucky", ("New", "Peer", "b", 1))]
    study.load(pl.concat(frames))
    return study


def test_losses_to_a_strong_opponent_or_in_one_vote_count_for_little(spotted):
    table = spotted.weaknesses("new").table
    assert table.select("sentence", "text", "votes", "losses", "axes_lost").row(0) == (
        *("broken", "Text of broken", 10, 9),
        ["noise"],
    )
    excess = dict(table.select("sentence", "excess_losses").rows())
    assert 0 < 10 * excess["unlucky"] < excess["broken"] < 4
    assert 0 < excess["outclassed"] < excess["broken"] / 2


def test_the_regression_set_imports_as_sentences(spotted, tmp_path):
    (path := tmp_path / "sentences.csv").write_bytes(spotted.regression_set("New").export())
    (other := voicerank.open(tmp_path / "other")).load(path)
    assert sorted(other.values("sentence", "sentences")) == ["broken", "outclassed", "unlucky"]


def test_the_planted_weak_slice_is_the_clear_one(small_demo):
    table = small_demo.weak_slices("Dune").table
    assert ("input_type", "symbolic") in table.filter("clear").select("field", "value").rows()
    assert table["clear"].sum() <= 2


def test_votes_without_sentences_or_slices_say_so(study):
    study.load(votes_of(("A", "B", "a", 5)))
    with pytest.raises(NoData, match="name no sentence"):
        study.weaknesses("A")
    with pytest.raises(NoData, match="do not differ"):
        study.weak_slices("A")


def test_the_public_view_shows_no_text_and_registers_nothing(spotted, tmp_path):
    public = spotted.public()
    for question, arguments in {
        public.weaknesses: ["New"],
        public.sentence_votes: ["New", "broken"],
        public.register_audio: [tmp_path],
        public.audio_folders: [],
    }.items():
        with pytest.raises(VoicerankError, match="boards only"):
            question(*arguments)


@pytest.fixture
def clips(tmp_path):
    for name in ("clips/New/s1.wav", "clips/peer/s1.flac", "clips/notes.txt", "clips-private/other.wav"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"RIFF")
    return (tmp_path / "clips").resolve()


def test_a_clips_folder_plays_only_while_it_is_registered(spotted, clips):
    def heard():
        votes = spotted.sentence_votes("New", "s1").table.filter(opponent="Peer")
        return set(votes.select("audio", "opponent_audio").rows())

    assert heard() == {(None, None)}
    spotted.register_audio(clips)
    spotted.register_audio(clips / "New" / "..")
    assert spotted.audio_folders().table.rows() == [(str(clips), True)]
    assert heard() == {(str(clips / "New/s1.wav"), str(clips / "peer/s1.flac"))}
    spotted.unregister_audio(clips)
    assert heard() == {(None, None)}


def test_a_named_path_plays_only_if_it_leads_to_audio_in_a_registered_folder(study, clips):
    outside, real = clips.with_name("clips-private"), str(clips / "New/s1.wav")
    links = {
        "out.wav": outside / "other.wav",
        "door": outside,
        "text.wav": "notes.txt",
        "in.wav": real,
        "loop.wav": "loop.wav",
    }
    for name, target in links.items():
        (clips / name).symlink_to(target)
    played = ["New/s1.wav", real, "peer/../New/s1.wav", "in.wav"]
    refused = ["../clips-private/other.wav", str(outside / "other.wav"), "out.wav", "door/other.wav", "text.wav"]
    refused += ["notes.txt", "loop.wav", "New", "gone.wav", "x" * 5_000 + ".wav"]
    study.load(on("s1", ("Peer", "New", "a", len(played + refused)), audio_b=played + refused))
    study.register_audio(clips)
    assert study.sentence_votes("New", "s1").table["audio"].to_list() == [real] * len(played) + [None] * len(refused)


def test_only_a_folder_can_be_registered(study, clips):
    with pytest.raises(VoicerankError, match="not a folder"):
        study.register_audio(clips / "notes.txt")
    with pytest.raises(VoicerankError, match="not registered"):
        study.unregister_audio(clips)
