"""Spreadsheets as their owners keep them: what is recognised, and what stops with a line to paste."""

import math

import numpy as np
import pandas as pd
import pytest
from reading import as_text, ledger_of, only, versus
from suggested import pasted


@pytest.fixture
def games(league):
    games = as_text(league).dropna(subset="home_score").head(120)
    return games.assign(margin=games["home_score"] - games["away_score"])


def sheet(games, **columns):
    return pd.DataFrame(
        {name: games[source] if isinstance(source, str) else source for name, source in columns.items()}
    )


def rmse(games):
    return pytest.approx(math.sqrt(((games["pred_margin"] - games["margin"]) ** 2).mean()))


def score_of(project, *arguments):
    return project.tables(*arguments)["scores"][0]


@pytest.mark.parametrize(
    "columns",
    [
        {
            "When": "kickoff",
            "Hosts": "home",
            "Guests": "away",
            "My Guess": "pred_margin",
            "Uncertainty (pts)": "margin_sigma",
            "Hosts' Pts": "home_score",
            "Guests' Pts": "away_score",
        },
        {"kalmanMOV": "pred_margin", "kalmanStdDev": "margin_sigma", "realMOV": "margin"},
        {"Margin": "pred_margin", "Sigma": "margin_sigma", "Actual": "margin"},
        {"Vorhersage": "pred_margin", "sd": "margin_sigma", "Ergebnis": "margin"},
    ],
)
def test_printed_map_line_can_be_pasted(project, games, columns):
    message = project.error("report", project.write("l.csv", sheet(games, **columns)))
    assert all(name in message for name in (*columns, "pred_margin"))
    row = score_of(project, "l.csv", *pasted(message))
    assert row["rmse"] == rmse(games)
    assert row["crps"] > 0


def test_missed_result_column_stops_unless_it_is_waived(project, games):
    project.write("l.csv", sheet(games, pred_margin="pred_margin", what_happened="margin"))
    assert pasted(project.error("report", "l.csv")) == ["--map", "actual_margin=what_happened"]
    assert project.tables("l.csv", "--map", "actual_margin=")["summary"][0]["n_settled"] == 0


def test_missed_forecast_column_does_not_leave_the_market_scored_in_its_place(project, games):
    project.write(
        "l.csv",
        sheet(
            games, model_says="pred_margin", spread_line=-games["pred_margin"].round(), actual_margin="margin"
        ),
    )
    assert score_of(project, "l.csv", *pasted(project.error("report", "l.csv")))["rmse"] == rmse(games)
    assert score_of(project, "l.csv", "--map", "pred_margin=")["model"] == "market"


def test_missed_draw_column_does_not_make_the_forecast_two_way(project):
    project.write("l.csv", "p_home,Rough chance of a draw,outcome\n.5,.3,away\n")
    assert score_of(project, "l.csv", *pasted(project.error("report", "l.csv")))["log_loss"] == pytest.approx(
        -math.log(0.2)
    )


def test_missed_sigma_is_pointed_out(project, games):
    project.write(
        "l.csv", sheet(games, pred_margin="pred_margin", posterior_sd="margin_sigma", actual_margin="margin")
    )
    assert pasted(project.ok("report", "l.csv").err) == ["--map", "margin_sigma=posterior_sd"]


def test_sheet_of_picks_against_the_spread_holds_no_forecast(project):
    text = (
        "Date,Home,Away,Pick,Spread,Result\n2024-01-13,Ayr,Bath,Bath,3.5,W\n2024-01-14,Cork,Deal,Cork,-7,L\n"
    )
    message = project.error("report", project.write("l.csv", text))
    assert not pasted(message)
    assert "no column was recognised as a forecast" in message


def test_result_of_a_pick_is_not_read_as_a_home_win(project):
    project.write("l.csv", "home,away,p_home,Pick,Result\nAyr,Bath,.2,Bath,1\n")
    line = pasted(project.error("report", "l.csv"))
    assert line == ["--map", "pick_won=Result"]
    assert score_of(project, "l.csv", *line)["brier"] == pytest.approx(0.2**2)


def test_chance_beside_a_pick_is_not_taken_for_the_home_sides(project):
    project.write("l.csv", "Home,Away,Pick,Win %,Winner\nAyr,Bath,Bath,80,Bath\nCork,Deal,Cork,60,Deal\n")
    assert "--map 'p_pick=Win %'" in project.error("report", "l.csv")
    assert score_of(project, "l.csv", "--map", "p_pick=Win %")["brier"] == pytest.approx(
        (0.2**2 + 0.6**2) / 2
    )


def test_margins_with_no_sign_take_it_from_the_pick_and_the_winner(project, games):
    def leader(margin):
        return np.where(games[margin] > 0, games["home"], games["away"])

    columns = {"Predicted winner": leader("pred_margin"), "Predicted margin": games["pred_margin"].abs()}
    project.write(
        "l.csv",
        sheet(
            games, Home="home", Away="away", Winner=leader("margin"), Margin=games["margin"].abs(), **columns
        ),
    )
    assert "never negative" in project.error("report", "l.csv")
    assert score_of(project, "l.csv", "--map", "pick_margin=Predicted margin")["rmse"] == rmse(games)


def test_margin_with_no_sign_and_no_winner_is_refused(project, games):
    project.write("l.csv", sheet(games, pred_margin="pred_margin", Margin=games["margin"].abs()))
    assert '"Margin", the away side wins 0' in project.error("report", "l.csv")


def test_a_models_spread_is_not_read_backwards_however_few_the_games(project):
    project.write("l.csv", "My Spread,actual_margin\n-7,10\n3,-4\n")
    assert "--margin-sign away_minus_home" in project.error("report", "l.csv")
    assert score_of(project, "l.csv", "--margin-sign", "away_minus_home")["rmse"] == pytest.approx(5**0.5)


def test_favourites_line_is_not_taken_for_the_home_sides(project, games):
    lines = -games["pred_margin"].abs() - 0.5
    project.write("l.csv", sheet(games, pred_margin="pred_margin", Spread=lines, actual_margin="margin"))
    assert project.tables("l.csv")["versus_market"] == []
    assert versus(project.tables("l.csv", "--map", "spread_line=Spread"), "spread")["n"] == 120


@pytest.mark.parametrize(
    ("cells", "field", "meant"),
    [("3-1\n0:2", "home_score", [3, 0]), ("7\n-3", "actual_margin", [7, -3]), ("H\nA", "outcome", [0, 2])],
)
def test_column_named_result_is_read_by_what_it_holds(project, cells, field, meant):
    text = "p_home,Result\n" + "".join(f".5,{cell}\n" for cell in cells.split())
    assert ledger_of(project, text)[field].tolist() == meant


def test_predicted_scores_give_a_margin_and_a_total(project):
    ledger = ledger_of(project, "pred_home_score,pred_away_score\n71.5,68\n")
    assert ledger[["pred_margin", "pred_total"]].to_numpy().tolist() == [[3.5, 139.5]]


def test_chances_are_not_taken_for_predicted_scores(project):
    ledger = ledger_of(project, "pred_home,pred_away\n.6,.4\n")
    assert (ledger["p_home"].tolist(), ledger["pred_margin"].count()) == ([0.6], 0)


def test_row_numbers_named_id_do_not_split_a_match(project):
    text = "id,date,home,away,model,p_home,outcome\n"
    text += "1,2024-01-13,Ayr,Bath,a,.6,home\n2,2024-01-13,Ayr,Bath,b,.7,home\n"
    assert (
        only(project.tables(project.write("l.csv", text))["versus_models"], model="a", metric="log_loss")["n"]
        == 1
    )


def test_two_columns_that_could_be_one_field_are_not_chosen_between(project):
    project.write("l.csv", "proj_margin,model_margin,actual_margin\n1,2,3\n")
    assert "could both be pred_margin" in project.error("report", "l.csv")
    assert score_of(project, "l.csv", "--map", "pred_margin=model_margin")["rmse"] == 1


def test_mistyped_map_suggests_the_nearest_field_and_column(project):
    project.write("l.csv", "Guess,actual_margin\n1,3\n")
    message = project.error("report", "l.csv", "--map", "pred_margn=Guess", "--map", "margin_sigma=Gess")
    assert 'Did you mean "pred_margin"' in message
    assert 'Did you mean "Guess"' in message


def test_what_was_understood_is_printed(project):
    notes = project.ok("report", project.write("l.csv", "Home Win Prob,stake,outcome\n.6,50,home\n")).err
    assert "Home Win Prob → p_home" in notes
    assert "ignored: stake" in notes


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.csv", "date,home,away,home_score,away_score\n2024-01-13,Ayr,Bath,2,1\n"),
        (
            "r.json",
            '{"name": "Cup", "matches": [{"date": "2024-01-13", "team1": "Ayr", "team2": "Bath", '
            '"score": {"ft": [2, 1], "ht": [0, 1]}}]}',
        ),
    ],
)
def test_bare_results_hold_no_forecasts_but_can_settle_some(project, name, text):
    assert "holds no forecasts" in project.error("report", project.write(name, text))
    project.write("l.csv", "date,home,away,pred_margin\n2024-01-13,Ayr,Bath,4\n")
    assert score_of(project, "l.csv", "--results", name)["rmse"] == 3


@pytest.mark.parametrize(
    ("text", "log_loss"),
    [
        ("y_pred,y_true\n0.8,1\n0.2,0\n", -math.log(0.8)),
        ("Heim;Gast;1;X;2;Ergebnis\nA;B;0,5;0,3;0,2;0:1\n", -math.log(0.2)),
        ("Home,Away,Pick,Confidence,Winner\nAyr,Bath,Bath,70%,Bath\n", -math.log(0.7)),
    ],
    ids=range(3),
)
def test_guesses_for_probabilities_can_be_pasted(project, text, log_loss):
    message = project.error("report", project.write("l.csv", text))
    assert score_of(project, "l.csv", *pasted(message))["log_loss"] == pytest.approx(log_loss)


def test_second_predicted_score_is_asked_for(project):
    project.write("l.csv", "Proj Visitor (adj),Proj Home,Visitor Pts,Home Pts\n20.5,24.5,17,23\n")
    assert score_of(project, "l.csv", *pasted(project.error("report", "l.csv")))["rmse"] == 2
