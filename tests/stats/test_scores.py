"""Worked examples of each score, and the ledgers that break scoring libraries."""

import math

import pytest
from scipy.stats import norm


def scores(project, text, *options):
    (row,) = project.tables(project.write("l.csv", text), *options)["scores"]
    return row


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p_home,outcome\n1.0,home\n0.8,home\n", {"log_loss": 0.111572}),
        ("p_home,outcome\n.8,home\n.9,home\n.7,home\n.75,home\n", {"brier": 0.050625, "log_loss": 0.243215}),
        ("p_home,home_score,away_score\n0.8,20,20\n", {"brier": 0.09, "log_loss": 0.916291}),
        (
            "p_home,p_draw,p_away,outcome\n.5,.3,.2,home\n",
            {"rps": 0.145, "brier": 0.38, "brier_realized": 0.25},
        ),
        (
            "outcome,p_away,p_home,p_draw\nhome,.2,.5,.3\n",
            {"rps": 0.145, "brier": 0.38, "brier_realized": 0.25},
        ),
        ("p_home,p_draw,p_away,outcome\n.33,.33,.33,draw\n", {"log_loss": 1.098612}),
        ("p_home,p_draw,outcome\n.5,.3,away\n", {"log_loss": -math.log(0.2)}),
        ("pred_margin,margin_sigma,actual_margin\n3,10,-4\n", {"log_loss": -norm.logcdf(-0.3)}),
    ],
)
def test_worked_examples(project, text, expected):
    row = scores(project, text)
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_certain_miss_has_infinite_log_loss_and_the_page_names_the_match(project):
    row = scores(project, "match_id,home,away,p_home,outcome\nM1,Ayr,Bath,1,away\nM2,Cork,Deal,.5,home\n")
    assert (row["log_loss"], row["brier"]) == ("inf", pytest.approx(0.625))
    assert "Infinity" not in project.ok("report", "l.csv").out
    project.ok("build", "l.csv")
    assert "Ayr" in project.read("site/ledger.html")


@pytest.mark.parametrize("chances", [".5,.3,.3", ".5,.2,.2"])
def test_probabilities_that_do_not_sum_to_one_are_an_error_with_the_line(project, chances):
    text = f"p_home,p_draw,p_away,outcome\n.5,.3,.2,home\n{chances},home\n"
    assert "l.csv, line 3" in project.error("report", project.write("l.csv", text))


def test_probability_on_an_edge_is_in_the_bin_that_starts_there(project):
    bins = project.tables(project.write("l.csv", "p_home,outcome\n.3,home\n.6,away\n.7,home\n"))[
        "reliability"
    ]
    assert [row["low"] for row in bins if row["n"]] == pytest.approx([0.3, 0.6, 0.7])


def test_constant_sigma_gives_one_band(project, league):
    (band,) = project.tables(project.write("l.csv", league.assign(margin_sigma=11)))["sigma_bands"]
    assert band["mean_sigma"] == 11


@pytest.mark.parametrize("sigma", ["0", "-2", "inf"])
def test_impossible_sigma_is_an_error_with_the_line(project, sigma):
    message = project.error(
        "report", project.write("l.csv", f"pred_margin,sigma,actual_margin\n1,9,2\n1,{sigma},3\n")
    )
    assert f'l.csv, line 3, column "sigma": "{sigma}"' in message


def test_game_with_no_sigma_counts_for_rmse_but_not_for_sd_z(project):
    text = "pred_margin,sigma,actual_margin\n1,1,0\n-1,1,0\n5,,0\n"
    (summary,) = project.tables(project.write("l.csv", text))["summary"]
    assert (summary["rmse"], summary["sd_z"]) == pytest.approx((3, math.sqrt(2)))


def test_no_probability_is_derived_where_games_often_end_level(project):
    rows = "".join(f"0.{i + 1},1.5,{i % 3 - 1}\n" for i in range(9))
    row = scores(project, "pred_margin,margin_sigma,actual_margin\n" + rows)
    assert row["log_loss"] is None
    assert row["crps"] > 0


def test_site_builds_with_one_game_and_a_slice_with_none_settled(project):
    project.write("l.csv", "model,pred_margin,sigma,actual_margin\na,1,9,2\nb,1,9,\n")
    assert [row["n_settled"] for row in project.tables("l.csv")["summary"]] == [1, 0]
    project.ok("build", "l.csv")


def test_site_builds_with_no_settled_game(project):
    project.ok("build", project.write("l.csv", "home,away,p_home\nAyr,Bath,.6\n"))
    assert project.tables("l.csv")["left_out"][0]["reason"] == "not_settled"
