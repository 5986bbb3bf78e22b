"""Which rows are one match, which forecast counts, and how other files join."""

import numpy as np
import pandas as pd
import pytest
from reading import assert_sealing_changes_nothing, dataset_of, ledger_of, left_out, only, quotes, versus

FIXTURES = "date,home,away,pred_margin,home_score,away_score\n"
TIMED = "match_id,kickoff,issued_at,pred_margin,actual_margin\n"


def report(project, text, *options):
    return project.tables(project.write("l.csv", text), *options)


def with_odds(project, ledger, odds):
    return report(project, ledger, "--odds", project.write("o.csv", "date,home,away,spread_line\n" + odds))


@pytest.mark.parametrize(
    ("text", "scored", "reasons"),
    [
        ("match_id,pred_margin,actual_margin\nA,1,2\nA,1,2\n", 1, {"duplicate": 1}),
        (FIXTURES + "2024-05-01,Ayr,Bath,1,3,2\n" * 2, 1, {"duplicate": 1}),
        (FIXTURES + "2024-05-01,Ayr,Bath,1,3,2\n2024-05-01,Ayr,Bath,1,0,4\n", 2, {}),
        (FIXTURES + "2024-05-01,Ayr,Bath,1,3,2\n2024-05-01,Ayr,Bath,2,3,2\n", 1, {"superseded": 1}),
        (
            FIXTURES + "2024-05-01T13:00Z,Ayr,Bath,1,3,2\n2024-05-01T19:00Z,Ayr,Bath,2,,\n",
            1,
            {"not_settled": 1},
        ),
        (
            FIXTURES + "2024-05-01T19:00Z,Ayr,Bath,1,,\n2024-05-01T19:10Z,Ayr,Bath,2,3,2\n",
            1,
            {"superseded": 1},
        ),
        ("game_number," + FIXTURES + "1,2024-05-01,Ayr,Bath,1,3,2\n2,2024-05-01,Ayr,Bath,2,3,2\n", 2, {}),
        (FIXTURES + "2024-05-01,Ayr,Bath,1,,\n2024-05-01,Ayr,Bath,1,3,2\n", 1, {"duplicate": 1}),
        (FIXTURES + "2024-05-02T01:00Z,Ayr,Bath,1,3,2\n2024-05-02T18:00Z,Ayr,Bath,2,3,2\n", 2, {}),
        (FIXTURES + "2024-05-01,Ayr,Bath,1,9,2\n2024-05-01,Ayr,Bath,2,0,4\n", 2, {}),
        ("pred_margin,actual_margin\n1,2\n1,2\n3,-1\n", 3, {}),
        ("match_id,competition,pred_margin,actual_margin\n1,x,1,2\n1,y,3,-1\n", 1, {}),
    ],
    ids=range(12),
)
def test_repeats_and_double_headers(project, text, scored, reasons):
    tables = report(project, text)
    assert (tables["summary"][0]["n_scored"], left_out(tables)) == (scored, reasons)
    assert_sealing_changes_nothing(project, "l.csv")


def test_repeats_that_name_no_match_are_counted_aloud(project):
    assert (
        "2 rows repeat"
        in project.ok("report", project.write("l.csv", "p_home,outcome\n" + ".6,home\n" * 3)).err
    )


def test_models_agree_on_a_double_header_known_only_by_outcomes(project):
    rows = ("a,.4,home", "a,.6,away", "b,.6,home", "b,.4,away")
    tables = report(
        project,
        "date,home,away,model,p_home,outcome\n" + "".join(f"2024-05-01,Ayr,Bath,{row}\n" for row in rows),
    )
    assert only(tables["versus_models"], model="a", metric="log_loss")["n"] == 2


@pytest.mark.parametrize(
    ("second", "words"), [("A,m,5,2", "issued at the same moment"), ("A,n,1,3", "two different results")]
)
def test_contradiction_names_both_lines(project, second, words):
    rows = "".join(f"{row},2024-05-01T09:00Z\n" for row in ("A,m,1,2", "B,m,1,2", second))
    message = project.error(
        "report", project.write("l.csv", "match_id,model,pred_margin,actual_margin,issued_at\n" + rows)
    )
    assert "l.csv, line 2 and l.csv, line 4" in message
    assert words in message


@pytest.mark.parametrize("margins", [(1, 4), (4, 1), (4, 1, 4)])
def test_later_row_counts(project, margins):
    tables = report(project, FIXTURES + "".join(f"2024-05-01,Ayr,Bath,{margin},3,2\n" for margin in margins))
    assert (tables["summary"][0]["bias"], left_out(tables)["superseded"]) == (margins[-1] - 1, 1)


@pytest.mark.parametrize(("days", "counts"), [((1, 2), 2), ((1, 2, 3), 2), ((4, 3), 3)])
def test_later_file_counts_unless_it_is_dated_after_the_game(project, days, counts):
    for day in days:
        score = "3,2" if day == max(days) else ","
        project.write(f"picks/2024-05-0{day}.csv", FIXTURES + f"2024-05-02,Ayr,Bath,{day + 1},{score}\n")
    tables = project.tables("picks")
    assert (tables["summary"][0]["bias"], left_out(tables)) == (counts, {"superseded": len(days) - 1})


def test_later_row_that_changes_only_a_question_counts(project):
    rows = "".join(f"{chance},2024-05-01,Ayr,Bath,1,3,2\n" for chance in (0.7, 0.4))
    ledger = ledger_of(project, "p_over_2.5," + FIXTURES + rows)
    assert ledger.loc[ledger["left_out"].isna(), "p_over_2.5"].tolist() == [0.4]


@pytest.mark.parametrize("scores", [("3,2", ","), (",", "3,2")])
def test_half_played_double_header_stops(project, scores):
    rows = "".join(f"2024-05-01,Ayr,Bath,{margin},{score}\n" for margin, score in enumerate(scores))
    message = project.error("report", project.write("l.csv", FIXTURES + rows))
    assert "line 2 and l.csv, line 3" in message and "double-header" in message


def test_log_that_always_puts_the_result_on_the_last_row_is_no_double_header(project):
    rows = "".join(f"2024-05-{day},Ayr,Bath,9,,\n2024-05-{day},Ayr,Bath,1,3,2\n" for day in range(10, 20))
    tables = report(project, FIXTURES + rows)
    assert (tables["summary"][0]["rmse"], left_out(tables)["superseded"]) == (0, 10)


def test_id_reused_for_another_game_is_an_error(project):
    project.write(
        "l.csv",
        "match_id,model," + FIXTURES + "1,a,2024-05-01,Ayr,Bath,1,3,2\n1,b,2025-05-01,Cork,Deal,1,,\n",
    )
    assert "two pairs of teams" in project.error("report", "l.csv")


def test_last_forecast_before_kickoff_counts(project):
    issues = (("19:00", 7), ("10:00", 1), ("20:01", 10))
    tables = report(
        project,
        TIMED + "".join(f"A,2024-05-01T20:00Z,2024-05-01T{time}Z,{margin},10\n" for time, margin in issues),
    )
    assert (tables["summary"][0]["rmse"], left_out(tables)) == (
        3,
        {"issued_after_kickoff": 1, "superseded": 1},
    )


@pytest.mark.parametrize(
    ("kickoff", "issued", "is_late"),
    [
        ("2024-05-01", "2024-05-02T11:59Z", False),
        ("2024-05-01", "2024-05-02T12:01Z", True),
        ("2024-05-01", "2024-05-01", False),
        ("2024-05-01", "2024-05-02", True),
        ("2024-05-01T20:00Z", "2024-05-01", False),
        ("2024-05-01T20:00Z", "2024-05-02", True),
        ("2024-05-01T20:00Z", "2024-05-01T20:00Z", False),
    ],
)
def test_bare_dates_and_lateness(project, kickoff, issued, is_late):
    assert (
        "issued_after_kickoff" in left_out(report(project, f"{TIMED}A,{kickoff},{issued},1,2\n"))
    ) == is_late


def test_as_of_drops_later_forecasts_quotes_and_results(project):
    rows = "A,2024-05-01T20:00Z,,1,2\nB,2024-05-03T20:00Z,,1,2\n"
    rows += "C,2024-05-03T20:00Z,2024-05-03T10:00Z,1,2\nD,2024-05-02,,1,2\n"
    project.write("o.csv", "match_id,quoted_at,spread_line\nB,2024-05-02T10:00Z,-1\nB,2024-05-03T10:00Z,-2\n")
    tables = report(project, TIMED + rows, "--odds", "o.csv", "--as-of", "2024-05-02T23:00Z")
    assert (tables["summary"][0]["n_rows"], left_out(tables), quotes(tables)) == (
        3,
        {"not_settled": 2},
        {"usable": 1},
    )


def test_swapped_sides_at_a_neutral_site_turn_the_spread(project):
    tables = with_odds(
        project, "neutral," + FIXTURES + "true,2024-05-01,Ayr,Bath,1,10,0\n", "2024-05-01,Bath,Ayr,4\n"
    )
    assert versus(tables, "spread")["market_score"] == 6
    assert_sealing_changes_nothing(project, "l.csv", "--odds", "o.csv")


@pytest.mark.parametrize(
    ("kickoffs", "quoted", "miss"),
    [
        (["2024-05-02T01:00Z"], "2024-05-01", 10),
        (["2024-05-01"], "2024-05-02T01:00Z", 10),
        (["2024-05-01", "2024-05-02"], "2024-05-02T01:00Z", None),
        (["2024-05-02T01:00Z", "2024-05-03T01:00Z"], "2024-05-03T01:05Z", 20),
        (["2024-05-01"], "2024-05-03", None),
    ],
)
def test_evening_game_dated_the_next_day(project, kickoffs, quoted, miss):
    ledger = FIXTURES + "".join(f"{time},Ayr,Bath,1,{n}0,0\n" for n, time in enumerate(kickoffs, 1))
    compared = with_odds(project, ledger, f"{quoted},Ayr,Bath,0\n")["versus_market"]
    assert [row["market_score"] for row in compared] == ([miss] if miss else [])


def test_results_from_another_file_settle_forecasts_and_count_as_games_played(project):
    results = (
        "date,home,away,score\n2024-04-20,Ayr,Cork,1-0\n2024-04-21,Deal,Bath,1-0\n2024-05-01,Bath,Ayr,1-4\n"
    )
    options = ("--results", project.write("r.csv", results))
    tables = report(project, "date,home,away,pred_margin\n2024-05-01,Ayr,Bath,5\n", *options)
    assert (
        tables["summary"][0]["n_rows"],
        tables["summary"][0]["bias"],
        tables["buckets"][0]["games_played"],
    ) == (1, 2, 1)
    assert_sealing_changes_nothing(project, "l.csv", *options)


@pytest.mark.parametrize(
    ("option", "text", "words"),
    [
        ("--results", "match_id,who\nA,Ayr\n", "a result"),
        ("--odds", "match_id,who\nA,Ayr\n", "odds"),
        ("--odds", "spread_line\n-3\n", "naming a match"),
    ],
)
def test_other_file_that_lacks_what_it_was_given_for_is_refused(project, option, text, words):
    project.write("l.csv", "match_id,pred_margin\nA,1\n")
    assert f"recognised as {words}" in project.error("report", "l.csv", option, project.write("x.csv", text))


def season(games=120):
    """Simulated baseball, a game a day. Few scores come twice."""
    random = np.random.default_rng(0)
    loser, margin = random.integers(0, 7, games), random.integers(1, 7, games)
    home_won = random.random(games) < 0.5
    return pd.DataFrame(
        {
            "date": pd.date_range("2026-04-01", periods=games),
            "home": [f"Home {game % 7}" for game in range(games)],
            "away": [f"Away {game % 5}" for game in range(games)],
            "p_home": random.uniform(0.4, 0.6, games).round(4),
            "home_score": loser + margin * home_won,
            "away_score": loser + margin * ~home_won,
        }
    )


def forecasts_that_count(project, games):
    ledger = ledger_of(project, games)
    return ledger["match"].nunique(), int(ledger["left_out"].isna().sum())


@pytest.mark.parametrize(
    ("plain", "alike", "second_games"), [(20, 1, 21), (0, 1, 0), (20, 15, 20)], ids=["rare", "alone", "many"]
)
def test_same_score_twice_is_a_double_header_only_as_often_as_chance_allows(
    project, plain, alike, second_games
):
    games = season()
    second = games[: plain + alike].assign(p_home=0.45)
    second.loc[: plain - 1, ["home_score", "away_score"]] += 1
    assert forecasts_that_count(project, pd.concat([games, second])) == (120 + second_games,) * 2


@pytest.mark.parametrize("change", [0, 0.01])
def test_log_of_winners_keeps_both_games_of_a_sweep(project, change):
    games = season().eval("home_won = home_score > away_score").drop(columns=["home_score", "away_score"])
    second = games[:10].assign(p_home=games["p_home"] + change, home_won=[True, False] * 5)
    assert 2 < (second["home_won"] == games["home_won"][:10]).sum() < 8
    assert forecasts_that_count(project, pd.concat([games, second])) == (130, 130)
    assert_sealing_changes_nothing(project, "l.csv")


@pytest.mark.parametrize(
    ("change", "matches"),
    [
        ({}, 120),
        ({"match_id": None}, 120),
        ({"home_score": 20}, 123),
        ({"game_number": 2}, 123),
        ({"date": lambda games: games["date"] + pd.Timedelta(hours=5)}, 123),
        # With no result, it may be the second game of a double-header that has one time for both.
        ({"home_score": None, "away_score": None}, 123),
        ({side: lambda games, side=side: games[side].head(2) for side in ("home_score", "away_score")}, 120),
    ],
    ids=["again", "no id", "other score", "numbered", "hours later", "ungraded", "one ungraded"],
)
def test_game_under_two_ids_counts_once_unless_something_tells_them_apart(project, change, matches):
    games = season().assign(match_id=range(120), date=lambda games: games["date"] + pd.Timedelta(hours=14))
    again = games[:3].assign(match_id=[500, 501, 502], p_home=0.45).assign(**change)
    assert forecasts_that_count(project, pd.concat([games, again])) == (matches, matches)


@pytest.mark.parametrize(("hours_later", "matches"), [(6, 120), (0, 130)])
def test_ids_that_change_from_run_to_run_are_one_game_before_any_result(project, hours_later, matches):
    games = season().assign(match_id=range(120), home_score=None, away_score=None)
    games = games.assign(issued_at=games["date"], date=games["date"] + pd.Timedelta(hours=14))
    issued = games["issued_at"] + pd.Timedelta(hours=hours_later)
    again = games.assign(match_id=range(500, 620), p_home=0.45, issued_at=issued)[:10]
    tables = project.tables(project.write("l.csv", pd.concat([games, again])))
    assert {row["reason"]: row["n"] for row in tables["left_out"]}["not_settled"] == matches


@pytest.mark.parametrize(("plain", "matches"), [(0, 120), (20, 142)])
def test_two_ids_with_one_score_are_a_double_header_in_a_log_that_has_others(project, plain, matches):
    games = season().assign(match_id=range(120))
    second = games[: plain + 2].assign(match_id=games["match_id"] + 500, p_home=0.45)
    second.loc[: plain - 1, ["home_score", "away_score"]] += 1
    assert forecasts_that_count(project, pd.concat([games, second])) == (matches, matches)
    assert_sealing_changes_nothing(project, "l.csv")


@pytest.mark.parametrize(("again", "matches"), [(4, 124), (12, 120)])
def test_a_few_shared_winners_do_not_overrule_ids(project, again, matches):
    games = season().eval("home_won = home_score > away_score").drop(columns=["home_score", "away_score"])
    both = pd.concat([games, games[:again].assign(p_home=0.45)])
    assert forecasts_that_count(project, both.assign(match_id=range(len(both)))) == (matches, matches)


@pytest.mark.parametrize(("days_later", "matches"), [(1, 120), (-2, 120), (None, 120), (10, 125)])
def test_same_teams_and_score_within_days_are_one_game(project, days_later, matches):
    games = season().assign(issued_at=lambda games: games["date"])
    again = games[10:15].assign(date=games["date"] + pd.to_timedelta(days_later, "D"), p_home=0.45)
    again["issued_at"] = again["date"].fillna(again["issued_at"])
    assert ledger_of(project, pd.concat([games, again]))["match"].nunique() == matches
    assert_sealing_changes_nothing(project, "l.csv")


def test_series_whose_scores_repeat_by_chance_keeps_every_game(project):
    games = season(600).assign(home="Ash", away="Elm")
    assert (games[["home_score", "away_score"]].diff() == 0).all(axis=1).sum() > 5
    assert forecasts_that_count(project, games) == (600, 600)


def test_log_that_repeats_every_row_under_another_id_means_its_ids(project):
    assert forecasts_that_count(project, pd.concat([season()] * 2).assign(match_id=range(240))) == (240, 240)


def test_ungraded_row_beside_a_graded_one_is_no_game_to_come_once_later_days_are_settled(project):
    games = season()
    rerun = games[10:11].assign(p_home=0.99, home_score=None, away_score=None)
    ledger = ledger_of(project, pd.concat([games, rerun]))
    assert ledger.loc[ledger["left_out"].isna(), "p_home"].tolist() == games["p_home"].tolist()


@pytest.mark.parametrize("ids", ["index % 10", "home + away"])
def test_ids_that_are_used_again_get_a_line_that_leaves_them_unread(project, ids):
    games = season().astype({"home": object, "away": object})
    project.write("l.csv", games.assign(match_id=games.eval(ids, engine="python")))
    assert project.error("report", "l.csv").splitlines()[-1].split() == ["--map", "match_id="]


@pytest.mark.parametrize("ids", [[0], range(500, 510)], ids=["a slip", "other ids"])
def test_of_two_forecasts_in_one_run_the_later_row_counts(project, ids):
    games = season().assign(match_id=range(120), issued_at="2026-03-01T09:00Z")
    ledger = ledger_of(project, pd.concat([games, games[: len(ids)].assign(match_id=ids, p_home=0.45)]))
    counting = ledger.loc[ledger["left_out"].isna(), "p_home"]
    assert (len(counting), (counting == 0.45).sum()) == (120, len(ids))


def test_fight_logged_again_with_its_sides_the_other_way_round_counts_once(project):
    rows = [f"2026-03-0{n},Red {n},Blue {n},0.6,Red {n},2.0,2.0\n" for n in range(1, 10)]
    text = "date,fighter_a,fighter_b,prob_a,winner,odds_a,odds_b\n" + "".join(rows)
    tables = report(project, text + "2026-03-01,Blue 1,Red 1,0.1,Red 1,2.0,2.0\n")
    scores = only(tables["scores"], model="model")
    assert (scores["n"], scores["brier"]) == (9, pytest.approx((8 * 0.4**2 + 0.1**2) / 9))
    assert_sealing_changes_nothing(project, "l.csv")


@pytest.mark.parametrize(
    "log",
    [
        "stage,home,away,elo_home_prob,xgb_home_prob\nI,Ash,Elm,.6,.7\nII,Ash,Elm,.8,.9\n",
        "stage,home,away,model,p_home\n"
        "I,Ash,Elm,elo,.6\nI,Ash,Elm,xgb,.7\nII,Ash,Elm,elo,.8\nII,Ash,Elm,xgb,.9\n",
    ],
    ids=["a column each", "a row each"],
)
def test_undated_rematch_is_settled_for_every_model(project, log):
    project.write("r.csv", "stage,home,away,winner\nI,Ash,Elm,Ash\nII,Ash,Elm,Elm\n")
    models = [f"--map={name}.p_home={name}_home_prob" for name in ("elo", "xgb") if f"{name}_" in log]
    scores = project.tables(project.write("l.csv", log), "--results", "r.csv", *models)["scores"]
    expected = {"elo": (0.16 + 0.64) / 2, "xgb": (0.09 + 0.81) / 2}
    assert {row["model"]: row["brier"] for row in scores} == pytest.approx(expected)


def league(year=2025, rounds=14):
    """Eight teams, whose fixtures come round again after seven rounds. Each game has a margin of its own."""
    teams = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak", "Pine", "Yew"]
    games = [
        (year, week + 1, teams[(week + n) % 7], teams[(week - n) % 7 if n else 7])
        for week in range(rounds)
        for n in range(4)
    ]
    games = pd.DataFrame(games, columns=["season", "round", "home", "away"])
    dates = pd.Timestamp(year, 3, 1) + pd.to_timedelta(7 * games["round"], "D")
    return games.assign(date=dates, home_score=games.index + 1, away_score=20)


def tips(games, *columns):
    """Each forecast's chance says which home score is its own."""
    return games[["home", "away", *columns]].assign(p_home=0.3 + games["home_score"] / 200)


def rightly_settled(project, forecasts, results):
    project.write("l.csv", forecasts), project.write("r.csv", results)
    ledger = dataset_of("l.csv", results=["r.csv"]).ledger.dropna(subset=["p_home", "home_score"])
    assert ledger["home_score"].tolist() == pytest.approx((200 * (ledger["p_home"] - 0.3)).tolist())
    return len(ledger)


@pytest.mark.parametrize("lag", [0, 1])
def test_undated_games_join_by_round_however_it_is_written_and_teach_names(project, lag):
    results = pd.concat([league(2024, 9), league(2025, 9)], ignore_index=True)
    forecasts = tips(results, "season")
    forecasts["round"] = "Round " + (results["round"] - lag * (results["season"] == 2025)).astype(str)
    assert rightly_settled(project, forecasts, results.replace("Oak", "Acorns")) == 72


@pytest.mark.parametrize(("first", "settled"), [(5, 12), (8, 0)])
def test_undated_game_to_come_does_not_take_the_result_of_an_earlier_round(project, first, settled):
    games = league(rounds=9)
    forecasts = tips(games[games["round"] >= first], "round")
    assert rightly_settled(project, forecasts, games[games["round"] <= 7]) == settled


@pytest.mark.parametrize("undated", ["forecasts", "results"])
def test_many_games_that_only_a_date_would_tell_apart_stop_the_build(project, undated):
    games = league(rounds=10).drop(columns=["season", "round"])
    forecasts = tips(games) if undated == "forecasts" else tips(games, "date")
    project.write("r.csv", games if undated == "forecasts" else games.drop(columns="date"))
    message = project.error("report", project.write("l.csv", forecasts), "--results", "r.csv")
    assert f"The {undated} have no date" in message and "leaves 24 games" in message


def test_undated_forecasts_issued_after_the_last_result_wait_for_theirs(project):
    games = league(rounds=21).drop(columns=["season", "round"])
    forecasts = tips(games).assign(issued_at=games["date"] - pd.Timedelta(days=1))
    assert rightly_settled(project, forecasts[52:80], games[:56]) == 4


def test_undated_forecasts_with_nothing_settled_get_only_a_warning(project):
    project.write("l.csv", tips(league(rounds=3))), project.write("r.csv", league(2024))
    assert "The forecasts have no date" in project.ok("report", "l.csv", "--results", "r.csv").err


@pytest.mark.parametrize(("hours_before", "matches"), [(6, 123), (54, 120)], ids=["rematch", "moved"])
def test_game_forecast_after_the_last_began_is_its_own_even_with_a_copied_score(
    project, caplog, hours_before, matches
):
    games = season().assign(date=lambda games: games["date"] + pd.Timedelta(hours=19))
    games = games.assign(issued_at=games["date"] - pd.Timedelta(hours=9))
    again = games[:3].assign(date=games["date"] + pd.Timedelta(days=2), p_home=0.45)
    again["issued_at"] = again["date"] - pd.Timedelta(hours=hours_before)
    assert ledger_of(project, pd.concat([games, again]))["match"].nunique() == matches
    assert ("not copied" in caplog.text) == (matches == 123)


def test_undated_rounds_that_are_not_played_yet_do_not_stop_the_build(project):
    games = league(rounds=21)
    assert rightly_settled(project, tips(games[52:], "round"), games[:56]) == 4
