"""The commands on prices, the shortlist and the report."""

import json


def test_the_tables(cli, small_demo):
    def rows(*arguments):
        return json.loads(cli(*arguments, "--format", "json", "--workspace", small_demo.folder).stdout)

    short = rows("shortlist", "--max-price", 30, "--min-speed", 100, "--where", "language=ta")
    assert {row["system"] for row in short} == {"Birch", "Dune", "Fjord"}
    assert {"rating", "low", "high", "rank", "price_per_million", "chars_per_second", "on_frontier"} <= set(short[0])
    assert [row["used"] for row in rows("prices", "--plans") if row["system"] == "Aurora"] == [False, False, True]
    assert {"system", "date", "chars_per_second"} <= set(rows("throughput", "--history")[0])


def test_the_report(cli, small_demo, tmp_path):
    out = tmp_path / "tamil.html"
    done = cli("report", "--out", out, "--where", "language=ta", "--open-weights", "--workspace", small_demo.folder)
    assert "In Tamil, with open weights, choose Fjord" in done.stderr
    assert "Filters: language: Tamil" in out.read_text("utf-8")
