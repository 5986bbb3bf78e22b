"""The Python API for notebooks."""

import math

import pandas as pd
import pytest

from site_builder.api import InputError, report

pytestmark = pytest.mark.usefixtures("project")


def test_dataframe_gives_the_tables_of_the_command_line(project, league):
    expected = pd.DataFrame(project.tables(project.write("l.csv", league))["cumulative"])
    typed = league.astype({"home": "category", "home_score": "Int64"}).set_index("match_id")
    for given in (typed, "l.csv", [league[:300], league[300:]]):
        pd.testing.assert_frame_equal(report(given)["cumulative"], expected)


def test_results_odds_and_settings_are_arguments():
    kickoff = pd.Timestamp("2024-05-01 21:00", tz="America/New_York")
    found = report(
        pd.DataFrame({"match_id": [7], "kickoff": [kickoff], "guess": [4.0], "week": [pd.Period("2024-05")]}),
        results=pd.DataFrame({"match_id": [7.0], "actual_margin": [1]}),
        odds=pd.DataFrame(
            {
                "match_id": ["7", "7"],
                "quoted_at": ["2024-05-02T00:30Z", "2024-05-02T01:30Z"],
                "spread_line": [-3, -9],
            }
        ),
        map={"pred_margin": "guess"},
    )
    assert found["versus_market"].loc[0, ["model_score", "market_score"]].tolist() == [3, 2]


def test_infinity_is_a_number():
    assert report(pd.DataFrame({"p_home": [1.0], "outcome": ["away"]}))["scores"]["log_loss"].tolist() == [
        math.inf
    ]


def test_chart_and_site(project, league):
    found = report(league.head(60))
    assert found.chart("reliability").to_dict()["layer"]
    assert found.build(project.folder / "out").is_file()


def test_mistakes_say_what_to_do(project):
    ledger = pd.DataFrame({"p_home": [0.5, -1], "outcome": "home"})
    with pytest.raises(InputError, match='row 2, column "p_home"'):
        report(ledger)
    with pytest.raises(InputError, match='"min_games"'):
        report(ledger[:1], min_gams=1)
    with pytest.raises(KeyError, match='"scores"'):
        report(ledger[:1])["score"]
    with pytest.raises(InputError, match="no chart"):
        report(ledger[:1]).chart("pie")
    with pytest.raises(InputError, match="nothing to read"):
        report([])


def test_snapshot_is_read_as_it_was_sealed(project):
    project.ok(
        "snapshot", project.write("l.csv", "pred_margin,actual_margin\n1,3\n"), "--as-of", "2024-05-01"
    )
    assert report("2024-05-01")["summary"]["rmse"].tolist() == [2]
    with pytest.raises(InputError, match="sealed snapshot"):
        report("2024-05-01", as_of="2024-01-01")
