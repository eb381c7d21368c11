import pytest
from speech import write
from support import open_page, text_of, votes_of


@pytest.mark.parametrize(
    ("name", "query", "says"),
    [
        ("axes", {"rate": "Good rate"}, "Good rate with its 95% interval"),
        ("axes", {"view": "Leaderboard on one axis"}, "leads"),
        ("drivers", {}, "Expressiveness goes most with being preferred."),
        ("drivers", {"view": "How well it predicts", "holdout": "Tamil"}, "without Tamil"),
        ("drivers", {"view": "For one system", "system": "Grove"}, "Grove loses"),
        ("reliability", {"systems": "3"}, "3 random systems"),
        ("reliability", {"view": "Plan more votes", "margin": "15", "per_vote": "0.5"}, "at a cost of"),
        ("weak_spots", {"system": "Dune", "in": "language: Tamil"}, "In Tamil, Dune does worst on the sentence"),
    ],
)
def test_the_address_restores_the_view(small_demo, name, query, says):
    assert says in text_of(open_page(small_demo, name, **query))


def test_both_players_appear_once_the_folder_is_registered(study, tmp_path):
    study.load(votes_of(("A", "B", "a", 3), ("A", "B", "b", 2), sentence=["s1"] * 3 + ["s2"] * 2))
    for system in "AB":
        write(tmp_path / "clips" / system / "s2.wav", [0.1] * 100)
    assert not open_page(study, "weak_spots").get("audio")
    study.register_audio(tmp_path / "clips")
    assert len(open_page(study, "weak_spots").get("audio")) == 2
    (tmp_path / "clips" / "B" / "s2.wav").write_text("not audio")
    app = open_page(study, "weak_spots")
    assert len(app.get("audio")) == 1 and "s2.wav: it holds no audio" in text_of(app)


def test_a_folder_of_clips_is_named_on_the_page_only_where_nobody_else_can(study, tmp_path, monkeypatch):
    study.load(votes_of(("A", "B", "a", 3), ("A", "B", "b", 2), sentence="s1"))
    for system in "AB":
        write(tmp_path / "clips" / system / "s1.wav", [0.1] * 100)
    with monkeypatch.context() as shared:
        shared.setattr("voicerank.dashboard.access.admit", lambda sharing: True)
        shared.setenv("VOICERANK_PASSWORD", "a shared one")
        app = open_page(study, "weak_spots")
        assert not app.text_input and "voicerank register-audio" in text_of(app)
    app = open_page(study, "weak_spots")
    for typed, players in ((tmp_path / "nowhere", 0), (tmp_path / "clips", 2)):
        app.text_input[0].set_value(str(typed))
        next(button for button in app.button if button.label == "Play from here").click().run()
        assert len(app.get("audio")) == players and ("is not a folder" in text_of(app)) == (not players)
