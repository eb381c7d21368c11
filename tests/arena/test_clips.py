import pytest

from voicerank.arena.clips import read_clips
from voicerank.errors import VoicerankError


def folder_with(root, *names, sentences=None):
    for name in names:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).touch()
    if sentences:
        (root / "sentences.csv").write_text(sentences, encoding="utf-8")
    return root


def test_lists_audio_and_names_the_rest(tmp_path):
    others = ("a/._2.ogg", "a/2.txt", "a/Thumbs.db", "x.wav", "c/1.pcm", "c/2.pcm")
    clips = read_clips(folder_with(tmp_path, "b/007.WAV", "a/007.m4a", "a/2.opus", *others))
    said = [f"Passed over {tmp_path / 'x.wav'}.", f"Passed over {tmp_path / 'c' / '1.pcm'} and 1 like it."]
    assert list(clips.passed_over[:-1]) == said
    assert [(clip.system, clip.sentence) for clip in clips.clips] == [("a", "007"), ("a", "2"), ("b", "007")]
    assert clips.systems == ["a", "b"]
    assert clips.sentences["007"].text is None


@pytest.mark.parametrize(
    "table",
    [
        "sentence,text,lang,Topic\n007,வணக்கம்,ta,news\nunused,x,ta,news\n",
        "id;sentence;language;topic\n007;வணக்கம்;Tamil;news\n",
        "File,Text,Language,Topic\n007.wav,வணக்கம்,ta-IN,news\n",
    ],
)
def test_sentences_are_read_as_an_import_would(tmp_path, table):
    [sentence] = read_clips(folder_with(tmp_path, "a/007.wav", sentences=table)).sentences.values()
    assert (sentence.text, sentence.language, sentence.attributes["topic"]) == ("வணக்கம்", "Tamil", "news")


@pytest.mark.parametrize(
    ("names", "table", "message"),
    [
        (["x.wav"], None, "holds no clips"),
        (["a/1.pcm"], None, r"holds no clips\. Passed over .*1\.pcm"),
        (["a/1.wav", "a/1.mp3"], None, "clips of one sentence"),
        (["a/1.wav"], "sentence,text\n2,Hello\n", "names a clip"),
        (["a/1.wav"], "sentence,text\n1,Hello\n1,Again\n", "listed twice"),
    ],
)
def test_mistakes_are_named(tmp_path, names, table, message):
    with pytest.raises(VoicerankError, match=message):
        read_clips(folder_with(tmp_path, *names, sentences=table))
