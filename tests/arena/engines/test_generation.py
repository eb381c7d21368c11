"""`generate` never takes the clips of another engine or text for its own."""

import shutil
import sys

import pytest
from listening_support import settings_file
from speech import write

from voicerank.errors import VoicerankError

PLAYER = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"


@pytest.fixture
def generate(study, tmp_path):
    """Runs an engine whose model is a file, which it plays back."""
    for name in ("one", "two"):
        write(tmp_path / f"{name}.wav", [0.1] * 100 * (1 + (name == "two")))
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips" / "sentences.csv").write_text("sentence,text\n1,Hello\n")

    def run(model="one.wav", more=""):
        command = [sys.executable, "-S", "-c", PLAYER, model]
        settings = settings_file(tmp_path, f"[systems.aurora]\ncommand = {command}\n{more}")
        return study.generate(settings, tmp_path / "clips" / "sentences.csv", out=tmp_path / "clips")

    run()
    return run


def test_another_command_is_refused_until_its_clips_are_deleted(generate, tmp_path):
    assert generate(more="timeout = 9\nvoice = 'Asha'").table["already_there"].item() == 1
    with pytest.raises(VoicerankError, match=r'"aurora" has changed .* see its settings'):
        generate("two.wav")
    (tmp_path / "clips" / "aurora" / "1.wav").unlink()
    assert generate("two.wav").table["generated"].item() == 1


def test_a_model_that_is_replaced_under_its_name_is_refused(generate, tmp_path):
    (tmp_path / "one.wav").touch()
    assert not generate().notes
    shutil.copy(tmp_path / "two.wav", tmp_path / "one.wav")
    with pytest.raises(VoicerankError, match=r"has changed .* see .*one\.wav"):
        generate()
    (tmp_path / "clips" / "aurora" / ".made-by.json").unlink()
    assert "Nothing records what made the earlier clips of aurora" in generate().notes[0]
    assert not generate().notes


def test_a_text_that_is_edited_beside_its_clips_is_refused(generate, tmp_path):
    (tmp_path / "clips" / "sentences.csv").write_text("sentence,text\n1,Goodbye\n")
    with pytest.raises(VoicerankError, match='clips of another text as "1"'):
        generate()


def test_a_model_in_a_folder_counts_too(study, tmp_path):
    model = write(tmp_path / "model" / "weights.wav", [0.1] * 100)
    command = [sys.executable, "-S", "-c", PLAYER.replace("[1]", "[1] + '/weights.wav'"), "model", "."]
    settings = settings_file(tmp_path, f"[systems.aurora]\ncommand = {command}")
    (texts := tmp_path / "texts.txt").write_text("Hello")
    study.generate(settings, texts, out=tmp_path / "clips")
    texts.write_text("Hello\nAgain")
    assert study.generate(settings, texts, out=tmp_path / "clips").table["generated"].item() == 1
    write(model, [0.2] * 100)
    with pytest.raises(VoicerankError, match=r"see .*weights\.wav"):
        study.generate(settings, texts, out=tmp_path / "clips")
