"""Logs that hold more than one model's forecasts of games, or less, and what is said of them."""

import json

import numpy as np
import pandas as pd
import pytest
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
    scores_within_two_commands,
    words,
)
from suggested import pasted

IS_TOTAL = G.index % 3 == 0
BETS = FIXTURE | {"pick": PICK.mask(IS_TOTAL, "Over"), "prob": BEST, "result": words(RIGHT, "W", "L")}
THREE = {"p_home": P * 0.8, "p_draw": 0.2, "p_away": (1 - P) * 0.8}


def scores_after_the_line(project, *arguments):
    line = pasted(project.error("report", *arguments))
    return json.loads(project.ok("report", *arguments, *line).out)["tables"]["scores"]


def test_time_of_saving_that_precedes_only_the_last_games_is_doubted(project):
    saved = f"{DAY.sort_values().iloc[-15]}T00:00:07Z"
    (row,) = scores_within_two_commands(project, FIXTURE | SCORES | {"p_home": P, "generated_at": saved})
    assert (row["n"], row["brier"]) == (150, pytest.approx(BRIER))


@pytest.mark.parametrize(("name", "kinds"), [("market", ("Goals", "Side")), ("zz", ("O/U", "ML"))])
def test_each_market_of_a_log_of_bets_is_scored_apart(project, name, kinds):
    rows = scores_within_two_commands(project, BETS | {name: words(IS_TOTAL, *kinds)})
    errors = (BEST - RIGHT) ** 2
    assert {row["competition"]: row["brier"] for row in rows} == pytest.approx(
        {kinds[0]: errors[IS_TOTAL].mean(), kinds[1]: errors[~IS_TOTAL].mean()}
    )


def test_markets_that_are_scored_as_one_are_pointed_out(project):
    log = pd.DataFrame(BETS | {"league": "North", "market": words(IS_TOTAL, "O/U", "ML")})
    run = project.ok("report", project.write("l.csv", log), "--map", "p_yes=prob", "--map", "outcome=result")
    assert "--group-by market" in run.err


def test_games_are_read_and_not_the_bets_on_players_beside_them(project):
    games = pd.DataFrame({"home": HOME, "away": AWAY, "pick_abbr": PICK, "conf": BEST} | SCORES)
    bet = {"player": "Ng", "market": "shots", "pick": "Over", "line": 2.5, "odds": 1.9, "result": "W"}
    days = {
        day: {"picks": rows.to_dict("records")}
        | {"props": [game | bet for game in rows[["home", "away", "conf"]].to_dict("records")] * 3}
        for day, rows in games.groupby(DAY)
    }
    (row,) = scores_after_the_line(project, project.write("l.json", json.dumps(days)))
    assert (row["n"], row["brier"]) == (150, pytest.approx(BRIER))


def test_one_phrase_for_the_many_games_to_come_is_no_result(project):
    is_draw, is_played = G.index % 5 == 0, G.index < 80
    result = words(is_played, words(is_draw, "Draw", words(WON, "Home win", "Away win")), "Not known yet")
    (row,) = scores_within_two_commands(project, FIXTURE | THREE | {"actual_result": result})
    happened = (WON & ~is_draw, is_draw, ~WON & ~is_draw)
    errors = sum((chance - flag) ** 2 for chance, flag in zip(THREE.values(), happened, strict=True))
    assert (row["n"], row["brier"]) == (80, pytest.approx(errors[is_played].mean()))


def test_results_in_words_that_we_do_not_know_stop_the_build(project):
    log = pd.DataFrame(FIXTURE | {"p_home": P, "actual_result": words(WON, "Koti", "Vieras")})
    assert '"actual_result": ' in project.error("report", project.write("l.csv", log))


def test_forecasts_that_name_no_match_get_one_whole_line(project):
    log = pd.DataFrame({"date": DAY, "Team": HOME, "Foe": AWAY, "Win_Prob": P, "Pred_Winner": PICK})
    results = project.write("r.csv", pd.DataFrame(FIXTURE | SCORES))
    path = project.write("l.csv", log.assign(pred_margin=MARGIN))
    (row,) = scores_after_the_line(project, path, "--results", results)
    assert (row["brier"], row["rmse"]) == pytest.approx((BRIER, RMSE))


@pytest.mark.parametrize("name", ["l.csv", "l.json"])
def test_merge_conflict_is_named(project, name):
    text = "home,away,p_home\nAsh,Elm,.6\n<<<<<<< HEAD\nFir,Oak,.6\n=======\nFir,Oak,.7\n>>>>>>> main\n"
    assert "line 3: a git merge conflict" in project.error("report", project.write(name, text))


@pytest.mark.parametrize("sign", [1, -1])
def test_margin_that_follows_the_market_is_offered_where_the_chance_has_no_side(project, sign):
    line = (np.random.default_rng(0).normal(0, 2, 150) - MARGIN).round()
    model = {"modelError": HS - AS - MARGIN, "modelEdge": MARGIN + line, "modelSp": MARGIN, "winProb": BEST}
    results = {"vegasLine": sign * line, "winner": WINNER, "actualMargin": HS - AS}
    (row,) = scores_within_two_commands(project, FIXTURE | model | results)
    assert row["rmse"] == pytest.approx(RMSE)


def test_three_chances_that_sum_loosely_are_no_scores(project):
    loose = {f"pred_zz_{field[2:]}": 100 * chance + 4 * IS_TOTAL for field, chance in THREE.items()}
    log = pd.DataFrame(FIXTURE | {"p_home": P} | loose | SCORES)
    run = project.ok("report", project.write("l.csv", log))
    assert "do not sum to within 0.02" in run.err
    assert not pasted(run.err)
