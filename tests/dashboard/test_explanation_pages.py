import pytest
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
        (tmp_path / "clips" / system).mkdir(parents=True)
        (tmp_path / "clips" / system / "s2.wav").write_bytes(system.encode())
    assert not open_page(study, "weak_spots").get("audio")
    study.register_audio(tmp_path / "clips")
    assert len(open_page(study, "weak_spots").get("audio")) == 2
