"""Columns that are known by their values, where their names say nothing or mislead."""

import json

import numpy as np
import pandas as pd
import pytest
from reading import dataset_of, ledger_of, only
from season import (
    AS,
    AWAY,
    BEST,
    BRIER,
    DAY,
    FIXTURE,
    HOME,
    HS,
    MARGIN,
    PICK,
    RIGHT,
    RMSE,
    SCORES,
    WINNER,
    WON,
    G,
    P,
    score,
    scores_within_two_commands,
    words,
)
from suggested import pasted

NOISE = pd.Series(np.random.default_rng(0).uniform(0.2, 0.8, 150)).round(3)
WIDE = {f"note_{letter}": "x" for letter in "abcdefghij"}
SCALE = words(G.index < 60, 1, 100)
IS_LATE = G.index % 10 == 0
LOOKED_AT = (pd.to_datetime(DAY) + pd.to_timedelta(words(IS_LATE, 3, -1), "D")).dt.strftime("%F 09:14:27")

CHANCES = {
    "chance that favours the picks": FIXTURE | WIDE | {"zz": NOISE, "hp": P * 100, "pick": PICK} | SCORES,
    "no known word at all": {"gün": DAY, "ev sahibi": HOME, "konuk": AWAY, "olasılık": P, "kazanan": WINNER},
    "winner that the marks bear out": FIXTURE | WIDE | {"p_home": P, "tahmin": PICK, "kazanan": WINNER},
    "pick with no name, and its W or L": FIXTURE
    | {"p_home": P, "tahmin": PICK, "RESULT": words(RIGHT, "W", "L")},
    "scale changed midway": FIXTURE | SCORES | {"p_home": P * SCALE, "p_away": (1 - P) * SCALE},
    "pick's scale changed midway": FIXTURE | {"pick": PICK, "confidence": BEST * SCALE, "winner": WINNER},
    "two columns of teams with no names": FIXTURE | {"zz": P * 100, "tahmin": PICK, "kazanan": WINNER},
    "pick called a winner": FIXTURE | {"winner_zz": PICK, "confidence": BEST, "actual_winner": WINNER},
    "home side's result alone": FIXTURE | {"expected_home": P, "actual_home": WON * 1},
    "sides in words of their own": {
        "high_seed": HOME,
        "low_seed": AWAY,
        "low_seed_prob": 1 - P,
        "winner": WINNER,
    },
    "nested names": {"fixture.home": HOME, "fixture.away": AWAY, "p_home": P}
    | {"score.fullTime.home": HS, "score.fullTime.away": AS},
    "season's goal difference": FIXTURE | {"p_home": P, "goal_diff": MARGIN.round(), "winner": WINNER},
    "night of fights is no matchup": {
        "event": "Gala 1: Ash vs Elm",
        "date": DAY,
        "p_home": P,
        "home_win": WON,
    },
    "fair odds": FIXTURE | {"model_home_odds": 1 / P, "model_away_odds": 1 / (1 - P)} | SCORES,
    "winners in two columns": FIXTURE | {"p_home": P, "actual": WINNER[:20], "winner": WINNER[10:]},
    "winner kept only of late": FIXTURE | {"p_home": P, "correct": RIGHT, "actual_winner": WINNER[140:]},
    "side with a remark": FIXTURE | {"p_home": P, "winner": words(WON, "HOME(1)", "AWAY(0)")},
    "visitor's score first": {"Game": AWAY + " @ " + HOME, "p_home": P, "result_zz": score(AS, HS)},
    "pick by another method": FIXTURE | {"p_home": P, "p_away": 1 - P, "prediction": HOME} | SCORES,
    "chance of something else": FIXTURE | {"rain_prob": NOISE, "elo_prob": P, "spread": -MARGIN} | SCORES,
}
MARGINS = {
    "scores with no names": FIXTURE | WIDE | {"pred_margin": MARGIN, "winner": WINNER, "qa": AS, "qh": HS},
    "bare scores are the forecast": FIXTURE
    | {"homeScore": 70 + MARGIN, "awayScore": 70, "actualHomeScore": HS, "actualAwayScore": AS},
    "gap from the market beside the line": FIXTURE
    | {"predicted_diff": NOISE - 0.5, "spread_pred": -MARGIN}
    | SCORES,
    "market's line under a forecast's name": FIXTURE
    | {
        "vegas_line": 3 - MARGIN,
        "market_spread": 3 - MARGIN,
        "expected_margin": MARGIN - 3,
        "fair_margin": MARGIN,
    }
    | SCORES,
    "tip that is a scoreline": FIXTURE | SCORES | {"top_tip": (70 + MARGIN).round(1).astype(str) + ":70"},
    "predicted score beside a pick's confidence": FIXTURE
    | {"pick": PICK.mask(G.index == 0, "X"), "confidence": BEST, "correct": RIGHT}
    | {"score_pred": (70 + MARGIN).round(1).astype(str) + "-70"}
    | SCORES,
}


@pytest.mark.parametrize("layout", CHANCES)
def test_chances_are_found_by_their_values(project, layout):
    (row,) = scores_within_two_commands(project, CHANCES[layout])
    assert (row["n"], row["brier"]) == (150, pytest.approx(BRIER))


@pytest.mark.parametrize("layout", MARGINS)
def test_margins_are_found_by_their_values(project, layout):
    (row,) = scores_within_two_commands(project, MARGINS[layout])
    assert (row["n"], row["rmse"]) == (150, pytest.approx(RMSE))


@pytest.mark.parametrize(
    "table",
    [
        {"Bet_Pct": NOISE / 50, "home_win": WON},
        {"pick": PICK, "confidence": (2 * P - 1).abs() / 2, "bet_type": "spread", "correct": RIGHT},
        {"p_home": P, "home_bet": 5, "Won": (NOISE > 0.5).astype(int).mask(G.index < 4, -1)},
        {"p_home": P, "stake_bet": 5, "won": NOISE > 0.5},
        {"p_home": P, "result": (G.index % 5 > 0) * 1},
        {"pred_ht_tip": score(HS // 2 + 3, AS // 2), "top_score_prob": NOISE} | SCORES,
        {"p_home": P, "actual_zz": HS + AS},
        {"pred_margin": MARGIN, "winner": WINNER, "form_diff": (NOISE * 20).round() - 10},
    ],
    ids=range(8),
)
def test_column_that_the_values_do_not_vouch_for_stops_with_no_line(project, table):
    assert not pasted(project.error("report", project.write("l.csv", pd.DataFrame(FIXTURE | table))))


def test_other_models_winner_is_not_offered_as_the_result(project):
    table = pd.DataFrame(FIXTURE | {"p_home": P, "elo_winner": HOME.where(P > 0.45, AWAY)})
    assert "150 not settled" in project.ok("report", project.write("l.csv", table)).err


def test_margins_with_only_winners_stop_unless_that_is_accepted(project):
    project.write("l.csv", pd.DataFrame(FIXTURE | {"pred_margin": MARGIN, "winner": WINNER}))
    assert "gives only who won" in project.error("report", "l.csv")
    assert "150 no margin to score" in project.ok("report", "l.csv", "--map", "actual_margin=").err


def test_useless_forecast_is_offered_and_the_market_is_not_scored_in_its_place(project):
    odds = {"home_odds": 0.95 / P.clip(upper=0.9), "away_odds": 0.95 / (1 - P).clip(upper=0.9)}
    scores = scores_within_two_commands(project, FIXTURE | SCORES | odds | {"model_prob": NOISE})
    assert only(scores, model="model")["brier"] == pytest.approx(((NOISE - WON) ** 2).mean())


def test_sigma_far_from_the_errors_is_not_offered(project):
    table = pd.DataFrame(FIXTURE | {"pred_margin": MARGIN, "rating_sd": 60} | SCORES)
    assert not pasted(project.ok("report", project.write("l.csv", table)).err)


@pytest.mark.parametrize(
    ("sigma", "share", "is_offered"), [("std_total", 1, True), ("std_total", 0.5, False), ("zz", 1, False)]
)
def test_mean_total_is_offered_beside_its_sigma_if_it_fits_the_totals(project, sigma, share, is_offered):
    totals = {"avg_total": share * (HS + AS).mean() + NOISE, sigma: 17}
    run = project.ok(
        "report", project.write("l.csv", pd.DataFrame(FIXTURE | SCORES | totals | {"p_home": P}))
    )
    assert ("pred_total=avg_total" in run.err) == is_offered


def test_other_models_are_pointed_out_but_not_the_markets_chance(project):
    odds = {"home_odds": 0.95 / P**0.9, "away_odds": 0.95 / (1 - P**0.9), "zz_home_prob": P**0.9}
    table = FIXTURE | SCORES | {"p_home": P, "elo_home_prob": (P + NOISE) / 2, "rain_home_prob": NOISE}
    run = project.ok("report", project.write("l.csv", pd.DataFrame(table | odds)))
    assert pasted(run.err) == ["--map", "elo.p_home=elo_home_prob"]


def test_every_list_of_three_chances_is_a_model(project):
    chances = np.column_stack([P * 0.8, 0.2 + 0 * P, 0.8 - P * 0.8])
    table = FIXTURE | {"outcome": np.where(IS_LATE, "draw", words(WON, "home", "away"))}
    for model, values in (("old", np.full((150, 3), [0.5, 0.2, 0.3])), ("new", chances)):
        table |= {f"{model}.probs.{place}": values[:, at] for at, place in enumerate(("i", "ii", "iii"))}
    observed = np.eye(3)[np.where(IS_LATE, 1, words(WON, 0, 2))]
    scores = scores_within_two_commands(project, table)
    assert [row["model"] for row in scores if row["model"] == "old"] == ["old"]
    assert only(scores, model="new")["brier"] == pytest.approx(((chances - observed) ** 2).sum(axis=1).mean())


def test_each_models_confidence_goes_with_its_own_pick(project):
    table = FIXTURE | {"lr_pick": HOME, "lr_conf": 0.6, "xgb_pick": PICK, "xgb_conf": BEST, "winner": WINNER}
    assert only(scores_within_two_commands(project, table), model="xgb")["brier"] == pytest.approx(BRIER)


def test_chances_keyed_by_team(project):
    games = [("Ash", "St. Elm", 0.7, "Ash"), ("St. Elm", "Fir", 0.4, "Fir"), ("Fir", "Ash", 0.5, "Ash")]
    records = [{"home": a, "away": b, "probs": {a: p, b: 1 - p}, "winner": won} for a, b, p, won in games]
    (row,) = project.tables(project.write("l.json", json.dumps(records)))["scores"]
    assert row["brier"] == pytest.approx((0.09 + 0.16 + 0.25) / 3)


def test_column_that_tells_apart_each_games_forecasts_is_offered_as_the_model(project):
    rows = [
        pd.DataFrame(FIXTURE | SCORES | {"p_home": p, "algo": name})
        for name, p in (("elo", P), ("coin", 0.5))
    ]
    scores = scores_within_two_commands(project, pd.concat(rows))
    assert {row["model"]: row["brier"] for row in scores} == pytest.approx({"elo": BRIER, "coin": 0.25})


@pytest.mark.parametrize("chances", [{}, {"p_home": P}])
def test_bare_scores_beside_a_file_of_results_are_the_forecast(project, chances):
    project.write("l.csv", pd.DataFrame(FIXTURE | chances | {"home_score": 70 + MARGIN, "away_score": 70}))
    arguments = ("l.csv", "--results", project.write("r.csv", pd.DataFrame(FIXTURE | SCORES)))
    line = pasted(project.run("report", *arguments).err)
    assert project.tables(*arguments, *line)["scores"][0]["rmse"] == pytest.approx(RMSE)


def test_bad_cell_of_one_model_costs_the_other_nothing(project):
    table = FIXTURE | SCORES | {"elo_home_prob": P, "xgb_home_prob": P.mask(G.index == 0, 7)}
    scores = scores_within_two_commands(project, table)
    assert {row["model"]: row["n"] for row in scores} == {"elo": 150, "xgb": 149}


def test_totals_with_bare_names_are_offered_as_totals(project):
    table = pd.DataFrame(FIXTURE | {"Week": G.index // 10, "Predicted": 140 + MARGIN / 3, "Actual": HS + AS})
    line = pasted(project.error("report", project.write("l.csv", table)))
    assert line == ["--map", "pred_total=Predicted", "--map", "actual_total=Actual"]


@pytest.mark.parametrize(("name", "games"), [("frozen_at", 135), ("generated", 135), ("captured_at", 135)])
def test_stamp_that_precedes_most_games_is_the_time_of_issue(project, name, games):
    (row,) = scores_within_two_commands(project, FIXTURE | SCORES | {"p_home": P, name: LOOKED_AT})
    assert (row["n"], row["brier"]) == (games, pytest.approx(((P - WON)[~IS_LATE] ** 2).mean()))


def test_stamp_that_follows_the_games_is_not(project):
    checked = (pd.to_datetime(DAY) + pd.Timedelta(days=3)).dt.strftime("%F 09:14:27")
    (row,) = scores_within_two_commands(project, FIXTURE | SCORES | {"p_home": P, "checked_at": checked})
    assert row["n"] == 150


def test_another_column_of_days_fills_the_kickoffs_gaps(project):
    table = {
        "start_time": (DAY + "T19:00Z")[20:],
        "target_date": DAY,
        "home": HOME,
        "away": AWAY,
        "p_home": P,
    }
    ledger = dataset_of(project.write("l.csv", pd.DataFrame(table))).ledger
    assert sorted(ledger["kickoff"].dt.strftime("%F")) == sorted(DAY)


def test_date_on_which_every_fixture_to_come_is_logged_is_the_day_of_issue(project):
    games = [("Ash", "Elm"), ("Elm", "Fir"), ("Fir", "Ash")]
    rows = [f"2026-06-0{day},{home},{away},.{day}\n" for day in (1, 2, 3) for home, away in games]
    project.write("l.csv", "date,home,away,p_home\n" + "".join(rows))
    results = [f"2026-06-1{day},{home},{away},1-0\n" for day, (home, away) in enumerate(games)]
    project.write("r.csv", "date,home,away,score\n" + "".join(results))
    (row,) = project.tables("l.csv", "--results", "r.csv")["scores"]
    assert (row["n"], row["brier"]) == (3, pytest.approx(0.49))


def test_bare_date_under_which_games_are_logged_again_is_the_day_of_issue(project):
    runs = [
        pd.DataFrame({"date": pd.to_datetime(DAY) - pd.Timedelta(days=days), "target_date": DAY, "p_home": p})
        for days, p in ((1, P), (5, 0.5))
    ]
    (row,) = scores_within_two_commands(project, pd.concat(runs).assign(home=HOME, away=AWAY, **SCORES))
    assert (row["n"], row["brier"]) == (150, pytest.approx(BRIER))


def test_few_scores_beside_a_status_of_scheduled_are_left_out(project):
    status = words(G.index == 0, "Scheduled", "Final")
    (row,) = scores_within_two_commands(project, FIXTURE | SCORES | {"p_home": P, "status": status})
    assert (row["n"], row["brier"]) == (149, pytest.approx(((P - WON)[1:] ** 2).mean()))


def test_word_that_turns_up_among_the_winners_of_unrelated_games_is_no_result(project):
    (row,) = scores_within_two_commands(
        project, FIXTURE | {"p_home": P, "winner": WINNER.mask(IS_LATE, "Rained")}
    )
    assert (row["n"], row["brier"]) == (135, pytest.approx(((P - WON)[~IS_LATE] ** 2).mean()))


def test_zeros_for_a_forecast_are_no_forecast(project):
    text = "p_home,p_away,pred_home_score,pred_away_score\n0,0,101,99\n.6,.4,0,2\n0,1,90,110\n"
    ledger = ledger_of(project, text)
    assert ledger[["p_home", "pred_margin"]].fillna(-1).to_numpy().tolist() == [[-1, 2], [0.6, -1], [0, -20]]


@pytest.mark.parametrize(
    ("sides", "competitions"), [("player_1,player_2,p1_prob", 1), ("home,away,p_home", 2)]
)
def test_tournament_is_a_competition_only_where_a_side_is_at_home(project, sides, competitions):
    ledger = ledger_of(project, f"tournament,{sides}\nAyr Open,Ash,Elm,.6\nBath Open,Ash,Fir,.6\n")
    assert ledger["competition"].nunique() == competitions


def test_assumed_encoding_is_shown(project):
    project.write("l.csv", "home,away,p_home\nPlzeň,Ayr,0.6\n".encode("cp1250"))
    assert "Plzeò" in project.ok("report", "l.csv").err
