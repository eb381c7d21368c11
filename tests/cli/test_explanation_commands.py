import json

import pytest

COLUMNS = {
    "axes": "system axis adjusted_win_rate low high win_rate good_rate",
    "drivers --accuracy --holdout language=Tamil --holdout language=Urdu": "language accuracy baseline votes",
    "reliability --unit sentence --systems 3 --draws 10": "size rho rho_low rho_high interval_width",
    "plan --gap 20 --system Birch --system Dune --cost-per-vote 0.1": "add raters sentences votes cost",
    "weaknesses Dune --top 0": "sentence text votes excess_losses",
}


@pytest.mark.parametrize("arguments", COLUMNS)
def test_a_command_leads_with_its_columns(cli, small_demo, arguments):
    rows = json.loads(cli(*arguments.split(), "--workspace", small_demo.folder, "--format", "json").stdout)
    assert len(rows) > 1
    assert " ".join(rows[0]).startswith(COLUMNS[arguments])
