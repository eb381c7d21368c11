"""What keeps charts legible."""

import numpy as np
import polars as pl

from voicerank.charts.intervals import interval_plot
from voicerank.charts.labelling import SIDES, place_labels
from voicerank.charts.style import system_colour


def test_no_two_systems_in_a_legend_share_a_colour():
    palette, shown = [f"S{number}" for number in range(30)], ["S0", "S10", "S20", "S1"]
    own, in_legend = (system_colour(palette, shown, legend).to_dict()["scale"]["range"] for legend in (False, True))
    assert len(set(own)) == 2 and len(set(in_legend)) == 4
    assert (in_legend[0], in_legend[3]) == (own[0], own[3])


def test_a_name_keeps_clear_of_the_budget_line():
    arguments = ["Cedar"], np.array([[0.5, 0.5]]), (300, 300), {0: "left"}
    assert place_labels(*arguments) == ["left"]
    assert SIDES[place_labels(*arguments, line=0.45)[0]][0] > 0


def test_one_vast_interval_does_not_squash_the_others():
    def scale(margins):
        table = pl.DataFrame({"system": list("XYZ"), "rating": [1020, 980, 900], "margin": margins})
        ends = table.with_columns(low=pl.col("rating") - pl.col("margin"), high=pl.col("rating") + pl.col("margin"))
        return interval_plot(ends, "rating", "").to_dict()["layer"][0]["encoding"]["x"]["scale"]

    assert "domain" not in scale([20, 20, 60])
    assert scale([20, 20, 2_000])["domain"] == [840, 1080]
