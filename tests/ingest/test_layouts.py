"""One simulated season, written down in many ways. Each must give the figure that pandas gives."""

import json

import numpy as np
import pandas as pd
import pytest
from reading import dataset_of, ledger_of, left_out, only
from season import (
    AS,
    AWAY,
    BEST,
    BET,
    BRIER,
    DAY,
    FIXTURE,
    HOME,
    HS,
    LEAN,
    LOSER,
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

from site_builder.ingest.columns.names import question_named


def both_teams(**more):
    """Each column is given as the home team's values and the visitor's."""
    columns = {"date": (DAY, DAY), "team": (HOME, AWAY), "win_prob": (P, (1 - P).round(3))} | more
    return pd.concat([pd.DataFrame({name: pair[side] for name, pair in columns.items()}) for side in (0, 1)])


CHANCES = {
    "glued words": {"gamedate": DAY, "hometeam": HOME, "awayteam": AWAY, "homewinprob": P, "homewon": WON},
    "pick and confidence": FIXTURE | {"predicted_winner": PICK, "confidence": BEST * 100, "correct": RIGHT},
    "pick and its result": FIXTURE | {"Pick": PICK, "Model prob": BEST, "Result": words(RIGHT, "W", "L")},
    "pick as a side": FIXTURE | {"pick": words(P >= 0.5, "HOME", "AWAY"), "prob": BEST} | SCORES,
    "home chance beside a pick": FIXTURE | {"prediction": PICK, "probability": P, "winner": WINNER},
    "pick's chance misnamed": FIXTURE | {"predicted_winner": PICK, "home_win_prob": BEST} | SCORES,
    "no teams": {"date": DAY, "confidence": BEST, "correct": RIGHT.astype(int)},
    "players": {"player_1": HOME, "player_2": AWAY, "p1_win_prob": P, "winner": words(WON, 1, 2)},
    "corners": {
        "r_fighter": HOME,
        "b_fighter": AWAY,
        "b_win_prob": 1 - P,
        "winner": words(WON, "Red", "Blue"),
    },
    "A is the first side": {"team_a": HOME, "team_b": AWAY, "prob_a": P, "result": words(WON, "A", "B")},
    "a and b beside home and away": FIXTURE
    | {"a_win_prob": P, "b_win_prob": 1 - P, "score_a": HS, "score_b": AS},
    "a is away": FIXTURE | {"prob_h": P, "prob_a": 1 - P, "score_h": HS, "score_a": AS},
    "winner and loser": {"date": DAY, "winner": WINNER, "loser": LOSER, "winner_prob": P.where(WON, 1 - P)},
    "player 1 is the winner": {"p1": WINNER, "p2": LOSER, "p1_prob": P.where(WON, 1 - P), "p1_won": 1},
    "visitor won": FIXTURE | {"away_win_prob": 1 - P, "away_win": (~WON).astype(int)},
    "result as a sign": FIXTURE | {"p_home": P, "result": words(WON, 1, -1)},
    "winner by code": FIXTURE
    | {"home_code": "h" + HOME, "away_code": "h" + AWAY, "p_home": P, "winner": "h" + WINNER},
    "winner by part of a name": {"home": HOME + " FC", "away": AWAY + " FC", "p_home": P, "winner": WINNER},
    "winner by initials": FIXTURE | {"p_home": P, "winner": WINNER.str.replace(" ", "").str.upper()},
    "percentages with no sign": FIXTURE | {"home_win": P * 100, "away_win": 100 - P * 100} | SCORES,
    "odds that sum to 1": FIXTURE | {"home_odds_x": P, "away_odds_x": 1 - P} | SCORES,
    "predictions that sum to 100": FIXTURE | {"pred_h": P * 100, "pred_a": 100 - P * 100} | SCORES,
    "a result for each side": FIXTURE | {"p_home": P, "result_home": HS, "result_away": AS},
    "first side's result": {
        "team1": HOME,
        "team2": AWAY,
        "prob1": P,
        "score1": HS,
        "score2": AS,
        "result1": WON * 1,
    },
    "winning side": FIXTURE | {"p_home": P, "winning_side": words(WON, "home", "away")},
    "outcome in a code beside scores": FIXTURE | {"p_home": P, "outcome": words(WON, 0, 2)} | SCORES,
    "home chance beside a bet": FIXTURE | {"model_prob": P, "market_prob": 0.7001, "bet": BET} | SCORES,
    "bet's chance, won as 1": FIXTURE
    | {"side": BET, "prob": P.where(BET == HOME, 1 - P), "outcome": (BET == WINNER) * 1},
    "a team and its chance": FIXTURE | {"team": PICK, "win_prob": BEST, "winner": WINNER},
    "winner and its chance": FIXTURE | {"winner": PICK, "prob": BEST, "actual": WINNER},
    "two scores": FIXTURE | {"p_home": P, "score": "70-68", "result": score(HS, AS)},
    "running totals": FIXTURE | {"p_home": P, "total_home_score": HS, "total_away_score": AS},
    "teams with a suffix": {"home_en": HOME, "away_en": AWAY, "p_home": P, "actual_winner": WINNER},
    "classes": FIXTURE | {"p_home": P, "y_pred": words(P >= 0.5, 0, 1), "y_true": words(WON, 0, 1)},
    "teams in the score": FIXTURE | {"p_home": P, "result": AWAY + " " + score(AS, HS) + " " + HOME},
    "chance in the pick": FIXTURE | {"pick": PICK + (BEST * 100).map(" ({:.1f}%)".format), "winner": WINNER},
    "ticks and words": FIXTURE
    | {"p_home": P, "pick": PICK, "result": words(RIGHT, "✅ Correct", "❌ Wrong")},
    "result of a value bet": FIXTURE
    | {"p_home": P, "market_home_prob": 0.7, "bet_side": BET, "result": words(BET == WINNER, "win", "loss")},
    "value bet won as 1": FIXTURE
    | {"p_home": P, "home_ml": 1.4, "pick": BET, "outcome": (BET == WINNER) * 1},
    "winner is a lean": FIXTURE | {"p_home": P, "winner": LEAN, "correct": LEAN == WINNER},
    "predicted scores misnamed": FIXTURE
    | {"p_home": P, "home_score": 70 + MARGIN.round(), "away_score": 70, "actual_winner": WINNER},
    "dates with no year": FIXTURE | {"date": DAY.str[5:].str.replace("-", "/"), "p_home": P} | SCORES,
    "compact time of issue": FIXTURE | {"p_home": P, "run_ts": "20000101T093000Z"} | SCORES,
    "no draw in other columns": FIXTURE | {"p_home": P, "x_gp": HS // 3, "draw": 9.5 + P * 5} | SCORES,
    "a flag about the pick": FIXTURE | {"p_home": P, "pick_is_favorite": 1} | SCORES,
    "chance of covering": FIXTURE | {"spread": G.index % 7 - 3.5, "prob": P, "covered": WON, "score": "1-0"},
    "visitor v host": {"Game": AWAY + " vs " + HOME, "Home win %": P * 100, "Winner": WINNER},
    "matchup and score": {"Game": AWAY + " at " + HOME, "p_home": P, "Final": score(AS, HS)},
    "score in the winner's order": FIXTURE | {"p_home": P, "Winner": WINNER, "Score": score(AS, HS)},
    "winner is the pick": FIXTURE | {"p_home": P, "Winner": PICK} | SCORES,
    "winner is the pick, with a mark": FIXTURE | {"p_home": P, "Winner": PICK, "Correct": RIGHT},
    "score is the forecast": FIXTURE
    | {"p_home": P, "home_score": 70, "away_score": 68, "actual_home_score": HS, "actual_away_score": AS},
    "market's chance": FIXTURE
    | {"implied_home_prob": 0.5, "xgb_home_prob": P, "home_cover_prob": 0.4}
    | SCORES,
    "team statistics": FIXTURE | {"home_efg_pct": 0.53, "away_efg_pct": 0.55, "pred_prob": P} | SCORES,
    "column renamed midway": FIXTURE | {"home_prob": P[:70], "home_win_prob": P[70:]} | SCORES,
    "ids that restart": FIXTURE | {"game_id": G.index % 10, "p_home": P} | SCORES,
    "row a team": both_teams(
        opponent=(AWAY, HOME), is_home=(1, 0), result=(words(WON, "W", "L"), words(WON, "L", "W"))
    ),
    "row a team, no venue": both_teams(opp=(AWAY, HOME), pts=(HS, AS), opp_pts=(AS, HS)),
    "row a team, no opponent": both_teams(game_id=(G.index, G.index), points=(HS, AS)),
    "bets on spreads": FIXTURE
    | {"pick": PICK + " -3.5", "prob": BEST, "result": words(RIGHT, "win", "loss")},
}
MARGINS = {
    "handicap": FIXTURE | {"model_spread": -MARGIN} | SCORES,
    "handicap beside its margin": FIXTURE | {"pred_spread": -MARGIN, "proj_margin": MARGIN} | SCORES,
    "handicap beside a chance": FIXTURE | {"pred_spread": -MARGIN, "home_prob": P} | SCORES,
    "favourite's line": FIXTURE | {"favorite": PICK, "model_line": -MARGIN.abs()} | SCORES,
    "favourite's margin": FIXTURE | {"home_prob": P, "predicted_margin": MARGIN.abs()} | SCORES,
    "winner's margin": FIXTURE | {"pred_margin": MARGIN, "winner": WINNER, "margin": (HS - AS).abs()},
    "unsigned margin beside scores": FIXTURE
    | {"pred_margin": MARGIN, "actual_margin": (HS - AS).abs()}
    | SCORES,
    "team and its line": FIXTURE | {"model_line": PICK + " -" + MARGIN.abs().astype(str)} | SCORES,
    "tip and margin": FIXTURE | {"tip": PICK, "margin": MARGIN.abs()} | SCORES,
    "predicted score": FIXTURE | {"projected_score": (70 + MARGIN).round(1).astype(str) + "-70"} | SCORES,
    "rating gap": FIXTURE | {"elo_diff": MARGIN * 25, "xgb_pred": MARGIN, "vegas_line": 3.5} | SCORES,
    "quantiles beside the mean": FIXTURE
    | {"q05": MARGIN - 18, "pred_margin": MARGIN, "q95": MARGIN + 18}
    | SCORES,
}


@pytest.mark.parametrize("layout", CHANCES)
def test_chances_are_read_rightly(project, layout):
    (row,) = scores_within_two_commands(project, CHANCES[layout])
    assert (row["n"], row["brier"]) == (150, pytest.approx(BRIER))


@pytest.mark.parametrize("layout", MARGINS)
def test_margins_are_read_rightly(project, layout):
    (row,) = scores_within_two_commands(project, MARGINS[layout])
    assert (row["n"], row["rmse"]) == (150, pytest.approx(RMSE))


def test_each_model_gets_all_its_columns(project):
    columns = {"elo_home_prob": P, "elo_margin": MARGIN, "v2_home_prob": 0.5, "v2_margin": MARGIN / 2}
    scores = scores_within_two_commands(project, FIXTURE | columns | SCORES)
    elo = only(scores, model="elo")
    assert (elo["brier"], elo["rmse"], only(scores, model="v2")["brier"]) == pytest.approx(
        (BRIER, RMSE, 0.25)
    )


def test_each_models_winner_is_its_pick_where_it_has_a_mark(project):
    table = dict(FIXTURE)
    for model, chance in (("tf", P), ("knn", 0.7), ("player", 0.6)):
        pick = PICK if model == "tf" else HOME
        table |= {f"home_win_{model}": chance, f"winner_{model}": pick, f"correct_{model}": pick == WINNER}
    scores = {row["model"]: row["brier"] for row in scores_within_two_commands(project, table)}
    assert (scores["tf"], scores["player"]) == pytest.approx((BRIER, ((0.6 - WON) ** 2).mean()))


@pytest.mark.parametrize("more", [{"spread_std": 0.4}, {"ens_spread": 1.5, "ens_spread_std": 9}])
def test_disagreement_within_an_ensemble_is_not_offered_as_sigma(project, more):
    (row,) = scores_within_two_commands(project, FIXTURE | {"pred_spread": -MARGIN} | more | SCORES)
    assert (row["rmse"], row.get("brier")) == (pytest.approx(RMSE), None)


@pytest.mark.parametrize(
    ("code", "names", "has_pick"),
    [
        ("1X2", ("p1", "pX", "p2"), False),
        ("310", ("pred_h", "pred_d", "pred_a"), False),
        ("LEV", ("p_L", "p_E", "p_V"), False),
        ("VED", ("p_win", "p_draw", "p_loss"), False),
        ("HDA", ("prob_alpha", "prob_beta", "prob_gamma"), False),
        ("012", ("p_home", "p_draw", "p_away"), True),
        ("201", ("p_home", "p_draw", "p_away"), False),
        ("210", ("p_home", "p_draw", "p_away"), True),
    ],
)
def test_three_outcomes_in_any_code(project, code, names, has_pick):
    chances = np.column_stack([P * 0.8, 0.2 + 0 * P, 0.8 - P * 0.8])
    outcome, code = np.digitize(-MARGIN - (HS - AS) / 2, [-5, 1]), np.array(list(code))
    table = FIXTURE | dict(zip(names, chances.T, strict=True)) | {"actual": code[outcome]}
    (row,) = scores_within_two_commands(
        project, table | ({"pred": code[chances.argmax(1)]} if has_pick else {})
    )
    assert row["brier"] == pytest.approx(((chances - np.eye(3)[outcome]) ** 2).sum(axis=1).mean())


def test_zero_among_winners_names_is_no_result(project):
    (row,) = scores_within_two_commands(
        project, FIXTURE | {"p_home": P, "result": WINNER.mask(G.index < 3, "0")}
    )
    assert (row["n"], row["brier"]) == (147, pytest.approx(((P - WON)[3:] ** 2).mean()))


def test_zero_for_a_home_win_is_asked_about_in_a_short_log(project):
    log = "p_home,result\n.8,{0}\n.7,{0}\n.3,{1}\n.6,{1}\n"
    brier = pytest.approx((0.04 + 0.09 + 0.09 + 0.36) / 4)
    assert project.tables(project.write("l.csv", log.format(1, 0)))["scores"][0]["brier"] == brier
    assert "--map away_won=result" in project.error("report", project.write("l.csv", log.format(0, 1)))
    assert project.tables("l.csv", "--map", "away_won=result")["scores"][0]["brier"] == brier


@pytest.mark.parametrize("results", ["0120", "0100"])
def test_digits_for_three_outcomes_are_not_guessed_in_a_short_log(project, results):
    text = "p_home,p_draw,p_away,result\n" + "".join(f".5,.3,.2,{digit}\n" for digit in results)
    assert "nothing shows what each stands for" in project.error("report", project.write("l.csv", text))


def test_ungraded_rerun_does_not_replace_the_graded_forecast(project):
    text = (
        "kickoff,home,away,p_home,winner\n2026-04-10T23:00Z,Ash,Elm,.4,Ash\n2026-04-10T23:00Z,Ash,Elm,.9,\n"
    )
    assert project.tables(project.write("l.csv", text))["scores"][0]["brier"] == pytest.approx(0.36)


def test_bets_on_value_beside_a_market_and_scores_with_two_dashes(project):
    bets = {"prediction": words(P > 0.7, "Home", "Away"), "book_home": 0.7}
    table = FIXTURE | {"p_home": P, "result": score(HS, AS).str.replace("-", "--")} | bets
    assert scores_within_two_commands(project, table)[0]["brier"] == pytest.approx(BRIER)


def test_chance_of_overtime_is_the_draws(project):
    chances, ran_over = np.column_stack([P * 0.8, 0.2 + 0 * P, 0.8 - P * 0.8]), G.index % 5 == 0
    table = FIXTURE | SCORES | {"p_home_reg": chances[:, 0], "p_away_reg": chances[:, 2], "p_ot": 0.2}
    (row,) = scores_within_two_commands(project, table | {"ended": words(ran_over, "OT", "REG")})
    outcome = np.where(ran_over, 1, words(WON, 0, 2))
    assert row["brier"] == pytest.approx(((chances - np.eye(3)[outcome]) ** 2).sum(axis=1).mean())


def test_actual_total_is_not_offered_as_a_margin(project):
    table = pd.DataFrame(FIXTURE | {"pred_total": 140.5, "Actual": HS + AS})
    assert "actual_margin=" not in project.run("report", project.write("l.csv", table)).err


def test_win_loss_and_draw_in_a_fighters_row_are_that_fighters(project):
    results = pd.Series(words(WON, "win", "loss")).mask(G.index == 0, "draw")
    table = {"fighter": HOME, "opponent": AWAY, "prob": P, "predicted_winner": PICK, "outcome": results}
    table["date"] = DAY
    brier = ((P - results.map({"win": 1, "draw": 0.5, "loss": 0})) ** 2).mean()
    assert scores_within_two_commands(project, table)[0]["brier"] == pytest.approx(brier)


def test_score_with_no_winner_yet_is_from_during_the_game(project):
    text = "p_home,status,home_score,away_score,winner\n.5,Final,3,1,home\n.5,Scheduled,0,1,\n"
    assert ledger_of(project, text)["home_score"].fillna(-1).tolist() == [3, -1]


def test_event_tells_which_of_two_undated_fights_has_the_result(project):
    fights = "One,Ash,Birch,{}\nOne,Elm,Fir,{}\n"
    project.write(
        "l.csv",
        "event,fighter_a,fighter_b,prob_a\n"
        + (fights + fights.replace("One", "Two")).format(0.6, 0.3, 0.9, 0.9),
    )
    project.write("r.csv", "event,fighter_a,fighter_b,winner\n" + fights.format("Ash", "Fir"))
    (row,) = project.tables("l.csv", "--results", "r.csv")["scores"]
    assert (row["n"], row["brier"]) == (2, pytest.approx(0.125))


def test_results_join_by_the_column_that_holds_the_ledgers_ids(project):
    project.write("l.csv", "game_id,home,away,p_home\ng7,Ash,Birch,.6\n")
    project.write("r.csv", "feed_game_id,our_game_id,home_id,away_id,score\n55,g7,1,2,3-1\n")
    assert project.tables("l.csv", "--results", "r.csv")["scores"][0]["brier"] == pytest.approx(0.16)


def test_model_with_a_dot_in_its_name_is_mapped_in_site_yaml(project):
    project.write("site.yaml", "map:\n  v1.2.p_home: x\n  v1.2.p_over_2.5: y\n")
    project.write("l.csv", "x,y,home_score,away_score\n.6,.5,1,0\n")
    assert only(project.tables("l.csv")["scores"], model="v1.2")["brier"] == pytest.approx(0.16)


@pytest.mark.parametrize(
    ("text", "neutral"),
    [
        ("fighter_a,fighter_b,prob_a\nAsh,Birch,.6\n", [1]),
        ("favorite,underdog,favorite_prob\nAsh,Birch,.6\n", [1]),
        ("match,win_prob\nAsh vs Birch,.6\n", [1]),
        ("player_1,player_2,p1_prob\nAsh,Birch,.6\n", [1]),
        ("team1,team2,p_home\nAsh,Birch,.6\n", []),
        ("match,win_prob\nAsh @ Birch,.6\n", []),
        ("team,opp,site,win_prob\nAsh,Birch,A,.6\nElm,Fir,N,.6\n", [0, 1]),
    ],
)
def test_sides_with_no_home_are_neutral(project, text, neutral):
    assert ledger_of(project, text)["neutral"].dropna().tolist() == neutral


def test_visiting_teams_row_is_turned(project):
    (row,) = ledger_of(project, "team,opp,site,win_prob,pts,opp_pts\nAsh,Birch,@,.6,3,1\n").itertuples()
    assert (row.home, row.p_home, row.home_score) == ("Birch", 0.4, 1)


def test_two_teams_rows_that_disagree_are_shown(project):
    text = "date,team,opp,win_prob\n2026-01-05,Ash,Birch,.6\n2026-01-05,Birch,Ash,.6\n"
    assert 'line 3: "team" is "Birch"' in project.error("report", project.write("l.csv", text))


def test_day_in_a_files_name_dates_its_games_and_many_files_get_one_summary(project):
    for day, games in pd.DataFrame({"home": HOME, "away": AWAY, "proj_margin": MARGIN.abs()}).groupby(DAY):
        project.write(f"picks/{day}.csv", games.assign(**{f"note {day}": "x"}))
    run = project.ok("report", "picks")
    assert run.err.count("read:") == 3 and "other headers" in run.err
    assert set(dataset_of("picks").ledger["kickoff"].dt.strftime("%F")) == set(DAY)


def test_day_on_which_every_home_side_is_the_favourite_builds(project):
    teams = {"home": "H" + G.index.astype(str), "away": "A" + G.index.astype(str)}
    day = {"date": "2026-11-03", "Win prob": BEST, "proj_margin": MARGIN.abs(), "spread": -MARGIN.abs() - 1}
    results = {"actual_margin": (HS - AS) * np.sign(MARGIN + 0.01)}
    tables = project.tables(project.write("l.csv", pd.DataFrame(teams | day | results)))
    assert only(tables["versus_market"], market="spread")["n"] == 150


@pytest.mark.parametrize(("bad", "status"), [(1, 0), (2, 2)])
def test_one_row_in_a_hundred_may_be_unreadable(project, bad, status):
    table = pd.DataFrame(FIXTURE | {"p_home": P.astype(str).mask(P.index < bad, "#REF!")} | SCORES)
    run = project.run("report", project.write("l.csv", table))
    assert run.status == status and 'line 2, column "p_home"' in run.err
    assert status or left_out(json.loads(run.out)["tables"])["unreadable"] == 1


def test_status_says_what_was_played(project):
    rows = ["Final/OT,3,2", "STATUS_FINAL,1,0", "Postponed,0,0", "CANC,,", "In Progress,2,1", "NS,0,0"]
    ledger = ledger_of(
        project, "p_home,status,home_score,away_score\n" + "".join(f".5,{row}\n" for row in rows)
    )
    found = ledger[["home_score", "overtime", "called_off"]].fillna(-1).to_numpy().tolist()
    assert found == [[3, 1, -1], [1, 0, -1], [-1, -1, 0], [-1, -1, 1], [-1, -1, -1], [-1, -1, -1]]


def test_status_that_contradicts_a_score_is_shown(project):
    message = project.error("report", project.write("l.csv", "p_home,status,score\n.5,Scheduled,3-1\n"))
    assert 'line 2: "status" is "Scheduled"' in message and pasted(message) == ["--map", "status="]


def test_goalless_draws_count_but_goalless_weeks_to_come_do_not(project):
    goals = np.random.default_rng(0).poisson(1.2, (150, 2))
    is_played = (DAY[130] > DAY).to_numpy()
    table = FIXTURE | {
        "pred_margin": 0.3,
        "home_score": goals[:, 0] * is_played,
        "away_score": goals[:, 1] * is_played,
    }
    assert (goals[is_played].sum(axis=1) == 0).any()
    assert scores_within_two_commands(project, table)[0]["n"] == is_played.sum()


def test_scripts_zero_for_a_home_win_settles_nothing(project):
    ledger = ledger_of(project, "p_home,home_score,away_score,home_win\n.5,2,1,1\n.5,1,1,0\n.5,,,0\n")
    assert ledger["outcome"].count() == 0


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        ({"forecast_date": DAY, "team": HOME, "make_playoffs": P, "made": 1}, "season-long odds"),
        ({"date": DAY, "team": HOME, "prob": P, "outcome": (HOME < "C").astype(int)}, "season-long odds"),
        (
            FIXTURE | {"pred_q05": MARGIN - 18, "pred_q50": MARGIN, "pred_q95": MARGIN + 18} | SCORES,
            "quantiles",
        ),
        ({"game_id": G.index // 3, "quantile": 0.5, "pred_margin": MARGIN, "actual_margin": 3}, "quantiles"),
        (
            {"game_id": G.index // 50, "sim": G.index % 50, "pred_margin": MARGIN, "actual_margin": 3},
            "simulation draws",
        ),
        (FIXTURE | {f"draw_{n}": MARGIN + n for n in range(1, 9)} | SCORES, "simulation draws"),
    ],
)
def test_what_is_not_scored_gets_a_message_and_no_line(project, table, kind):
    message = project.error("report", project.write("l.csv", pd.DataFrame(table)))
    assert f"it holds {kind}" in message and "not scored yet" in message and not pasted(message)


def test_questions_are_known_by_their_words():
    names = ["p_over_2.5", "over_2.5_prob", "p_over_25", "Over 2,5 %", "prob_o25", "pred_prob_over25"]
    assert set(map(question_named, names)) == {"p_over_2.5"}
    assert set(map(question_named, ["p_btts", "BTTS yes prob"])) == {"p_btts"}
    others = ["p_btts_no", "p_home_over15", "odds_over25", "p_under25", "implied_prob_over25", "p_over_8"]
    assert set(map(question_named, others)) == {None}


def test_group_by_column_must_exist_and_have_few_values(project):
    project.write("l.csv", pd.DataFrame(FIXTURE | {"p_home": P, "Conference": HOME.str[0], "row": G.index}))
    assert set(dataset_of("l.csv", group_by=("conference",)).ledger["group:conference"]) == set(HOME.str[0])
    assert 'Did you mean "Conference"' in project.error("report", "l.csv", "--group-by", "Conferense")
    assert "150 different values" in project.error("report", "l.csv", "--group-by", "row")


def test_sites_own_download_gives_the_same_figures(project):
    table = both_teams(opp=(AWAY, HOME), pts=(HS, AS), opp_pts=(AS, HS), version=("v1", "v1")).astype(str)
    table.iloc[0, 2] = "#REF!"
    arguments = (project.write("l.csv", table), "--group-by", "version")
    first = project.tables(*arguments)
    project.ok("build", *arguments)
    again = project.tables("site/data/ledger.csv")
    assert left_out(first).keys() >= {"duplicate", "unreadable"}
    assert [name for name in first if first[name] != again[name]] == []


def test_list_of_three_chances_in_json(project):
    games = [{"model_p": chances, "result": "H"} for chances in ([0.5, 0.3, 0.2], [0.2, 0.25, 0.55])]
    message = project.error("report", project.write("l.json", json.dumps(games)))
    assert project.tables("l.json", *pasted(message))["scores"][0]["brier"] == pytest.approx(
        (0.38 + 1.005) / 2
    )


def test_likeliest_score_is_not_offered_as_the_result(project):
    run = project.ok("report", project.write("l.csv", "home,away,p_home,most_likely_score\nAsh,Elm,.6,1-0\n"))
    assert "1 not settled" in run.err and not pasted(run.err)


def test_underdogs_chance_is_neither_sides(project):
    is_home = P < 0.5
    table = FIXTURE | SCORES | {"prob_underdog_win": (1 - BEST).round(3), "is_underdog": is_home}
    assert not pasted(project.run("report", project.write("l.csv", pd.DataFrame(table))).err)
    project.write("l.csv", pd.DataFrame(table | {"underdogWon": is_home == WON}))
    scores = project.tables("l.csv", *pasted(project.error("report", "l.csv")))["scores"]
    assert scores[0]["brier"] == pytest.approx(BRIER)


@pytest.mark.parametrize("gap", [2 * P - 1, (2 * P - 1).abs(), 100 * (2 * P - 1)])
def test_gap_between_the_chances_is_no_margin(project, gap):
    table = pd.DataFrame(FIXTURE | SCORES | {"home_win_prob": P, "prediction_margin": gap.round(2)})
    ledger = dataset_of(project.write("l.csv", table)).ledger
    assert ledger["pred_margin"].isna().all() and ledger["p_home"].notna().all()


@pytest.mark.parametrize(("second_day", "models"), [(2, {"model"}), (1, {"model", "wire"})])
def test_source_in_one_days_file_is_a_model_only_as_a_rival(project, second_day, models):
    table = pd.DataFrame(FIXTURE | SCORES | {"p_home": P})
    project.write("p/a-2026-01-01.csv", table[:20])
    project.write(f"p/b-2026-01-0{second_day}.csv", table[20:40].assign(source="wire"))
    assert set(dataset_of("p").ledger["model"]) == models


@pytest.mark.parametrize("games", [8, 150])
def test_winner_beside_a_file_of_results_is_the_pick(project, games):
    project.write("l.csv", pd.DataFrame(FIXTURE | {"winner": PICK, "home_win_prob": P})[:games])
    project.write("r.csv", pd.DataFrame(FIXTURE | SCORES))
    scores = project.tables("l.csv", "--results", "r.csv")["scores"]
    assert scores[0]["brier"] == pytest.approx(((P - WON) ** 2)[:games].mean())


def test_measured_xg_is_not_offered_as_a_forecast(project):
    xg = {"stats_home_xg": HS + G.index % 19 + 0.5, "stats_away_xg": AS + G.index % 23 + 0.5}
    table = pd.DataFrame(FIXTURE | SCORES | {"p_home": P} | xg)
    assert not pasted(project.ok("report", project.write("l.csv", table)).err)


def test_totals_alone_are_scored_and_built(project):
    totals = {"pred_total": 140.5, "total_line": 139.5, "actual_total": HS + AS, "p_btts": 0.5}
    project.ok("build", project.write("l.csv", pd.DataFrame(FIXTURE | totals)[:40]))
    tables = json.loads(project.read("site/report.json"))["tables"]
    row, rmse = only(tables["versus_market"], market="total"), ((140.5 - HS - AS)[:40] ** 2).mean() ** 0.5
    assert (row["n"], row["model_score"]) == (40, pytest.approx(rmse))
    assert f"Total {HS[0] + AS[0]}" in project.read("site/games.html")
    assert "btts" not in str(tables["question_scores"])


def test_total_alone_settles_no_chance_of_winning(project):
    text = "p_home,pred_total,actual_total,outcome\n.6,40,44,\n.6,40,43,home\n"
    assert left_out(project.tables(project.write("l.csv", text)))["not_settled"] == 1
