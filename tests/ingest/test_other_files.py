"""What results, odds and other models' files add to a ledger's matches."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from reading import assert_sealing_changes_nothing, dataset_of, left_out, only, quotes

from site_builder.schema import fields as f


def settled(project, ledger, results):
    dataset = dataset_of(project.write("l.csv", ledger), results=[project.write("r.csv", results)])
    return dataset.ledger[dataset.ledger["left_out"] != f.NOT_FORECAST].sort_values("line")


@pytest.fixture
def series():
    """Simulated baseball: twelve teams play series of three, by day and night. Each score is its own."""
    random, games = np.random.default_rng(1), []
    for start in range(0, 9, 3):
        for home, away in random.permutation(list("ABCDEFGHIJKL")).reshape(-1, 2):
            for day in range(start, start + 3):
                local = datetime(2026, 7, 1 + day, random.choice([13, 19, 22]))
                games.append(
                    (f"{local:%F}", f"{local + timedelta(hours=4):%FT%RZ}", home, away, len(games) + 1)
                )
    table = pd.DataFrame(games, columns=["date", "kickoff", "home", "away", "home_score"])
    return table.assign(away_score=0, p_home=0.55)


@pytest.mark.parametrize("dated_by", ["date", "kickoff"])
@pytest.mark.parametrize("first_day", ["2026-07-01", "2026-07-05"])
def test_every_morning_settles_yesterday_and_never_today(project, series, dated_by, first_day):
    for today in sorted({*series["date"][series["date"].between(first_day, "2026-07-08")]} - {"2026-07-01"}):
        logged, played = series[series["date"].between(first_day, today)], series[series["date"] < today]
        found = settled(
            project,
            logged[["date", "home", "away", "p_home"]],
            played[[dated_by, "home", "away", *f.SCORE_FIELDS[:2]]],
        )
        expected = logged["home_score"].where(logged["date"] < today)
        assert found["home_score"].fillna(0).tolist() == expected.fillna(0).tolist(), today


def test_yesterdays_results_alone_do_not_settle_todays_forecasts(project, series):
    today, yesterday = (series[series["date"] == f"2026-07-0{day}"] for day in (2, 1))
    found = settled(
        project, today[["date", "home", "away", "p_home"]], yesterday.drop(columns=["kickoff", "p_home"])
    )
    assert found["home_score"].isna().all()


@pytest.mark.parametrize("short", ["ledger", "results"])
def test_series_with_a_row_missing_takes_no_score_from_dates_cut_in_utc(project, series, short):
    games = series.assign(utc=(pd.to_datetime(series["date"]) + timedelta(days=1)).dt.strftime("%F"))
    # All but the last series lack their first game or their last.
    fewer = games.drop([3 * number + 2 * (number % 2) for number in range(17)])
    logged, played = (fewer, games) if short == "ledger" else (games, fewer)
    found = settled(
        project,
        logged[["date", "home", "away", "p_home"]],
        played.assign(date=played["utc"])[["date", "home", "away", *f.SCORE_FIELDS[:2]]],
    )
    assert found["home_score"].dropna().tolist() == games["home_score"][-3:].tolist()
    assert "No result was found for" in project.ok("report", "l.csv", "--results", "r.csv").err


def test_dates_cut_from_utc_join_local_dates(project, series):
    games = series[1::3]
    ledger = games.assign(date=games["kickoff"].str[:10])[["date", "home", "away", "p_home"]]
    assert (ledger["date"] != games["date"]).any()
    found = settled(
        project,
        ledger,
        pd.concat([series[:1].assign(date="2026-06-20"), games, series[:1].assign(date="2026-07-20")]).drop(
            columns=["kickoff", "p_home"]
        ),
    )
    assert found["home_score"].tolist() == games["home_score"].tolist()


@pytest.mark.parametrize(
    ("results", "scores"),
    [
        ("date,game_number,home,away,score\n2026-07-04,2,A,B,5-0\n2026-07-04,1,A,B,7-0\n", [7, 5]),
        ("date,game_number,home,away,score\n2026-07-04,1,A,B,7-0\n", [7, 0]),
        ("date,home,away,score\n2026-07-04T23:00Z,A,B,5-0\n2026-07-04T17:00Z,A,B,7-0\n", [7, 5]),
        ("date,home,away,score\n2026-07-04,A,B,5-0\n2026-07-04,A,B,7-0\n", [0, 0]),
        ("date,home,away,score\n2026-07-04,A,B,7-0\n", [0, 0]),
    ],
)
def test_double_header_is_settled_only_where_its_games_can_be_told_apart(project, results, scores):
    ledger = "date,game_number,home,away,p_home\n2026-07-04,1,A,B,0.7\n2026-07-04,2,A,B,0.4\n"
    assert settled(project, ledger, results)["home_score"].fillna(0).tolist() == scores


def test_with_no_dates_a_pair_that_meets_once_names_the_match(project):
    ledger = "home,away,model,p_home\nA,B,x,0.7\nA,B,y,0.6\nC,D,x,0.6\nE,F,x,0.5\n"
    results = "home,away,score\nA,B,1-0\nB,A,2-0\nC,D,3-0\nC,D,4-0\nF,E,5-0\n"
    assert settled(project, ledger, results)["home_score"].fillna(0).tolist() == [1, 1, 0, 0]


def test_return_game_on_the_next_day_is_another_game(project):
    results = "date,home,away,score\n2026-01-10,A,B,1-0\n2026-01-11,B,A,2-0\n"
    assert settled(project, "date,home,away,p_home\n2026-01-10,A,B,0.6\n", results)[
        "away_score"
    ].tolist() == [0]


def test_winner_beside_a_level_score_comes_from_the_results(project):
    project.write("l.csv", "date,home,away,p_home,score\n2026-07-01,A,B,0.8,1-1\n")
    project.write("r.csv", "date,home,away,score,outcome\n2026-07-01,B,A,1-1,home\n")
    assert project.tables("l.csv", "--results", "r.csv")["scores"][0]["brier"] == pytest.approx(0.8**2)


def test_overtime_and_postponement_come_from_the_results(project):
    ledger = "date,home,away,p_home,score\n2026-07-01,A,B,0.8,3-2\n2026-07-01,C,D,0.8,0-0\n"
    results = (
        "date,home,away,score,overtime,called_off\n2026-07-01,A,B,3-2,true,\n2026-07-01,C,D,,,postponed\n"
    )
    found = settled(project, ledger, results)[["overtime", "called_off", "home_score"]].to_numpy()
    assert (found[0, 0], found[1, 1], np.isnan(found[1, 2])) == (1, 0, True)


def test_game_played_after_a_postponement_is_not_called_off(project):
    results = "match_id,date,score,called_off\n7,2026-07-01,,postponed\n7,2026-07-20,0-0,\n"
    found = settled(project, "match_id,p_home\n7,0.8\n", results)
    assert (found["home_score"].tolist(), found["called_off"].count()) == ([0], 0)


@pytest.mark.parametrize("option", ["--odds", "--results"])
def test_kickoff_in_another_file_decides_what_is_late(project, option):
    rows = "2026-01-10,A,B,2026-01-10T15:00Z,3,9-5\n2026-01-10,A,B,2026-01-11T08:00Z,4,9-5\n"
    project.write("l.csv", "date,home,away,issued_at,pred_margin,score\n" + rows)
    project.write("x.csv", "kickoff,home,away,spread_line,score\n2026-01-11T01:00Z,A,B,-2,9-5\n")
    tables = project.tables("l.csv", option, "x.csv")
    assert (tables["summary"][0]["bias"], left_out(tables)) == (-1, {"issued_after_kickoff": 1})
    assert_sealing_changes_nothing(project, "l.csv", option, "x.csv")


@pytest.mark.parametrize(
    ("zone", "local", "odds_columns"),
    [
        ("America/New_York", "l.csv", ["kickoff", "home", "away", "quoted_at"]),
        ("America/New_York", "l.csv", ["match_id", "quoted_at"]),
        ("Europe/London", "l.csv", ["kickoff", "home", "away", "quoted_at"]),
        ("Australia/Sydney", "o.csv", ["kickoff", "home", "away", "quoted_at"]),
    ],
)
def test_steady_difference_in_kickoffs_names_the_zone(project, zone, local, odds_columns):
    starts = [datetime(2025, month, 15, 19, tzinfo=ZoneInfo(zone)) for month in range(1, 13)]
    games = pd.DataFrame(
        {"match_id": range(12), "home": "A", "away": "B", "spread_line": -2, "pred_margin": 3}
    )
    games["quoted_at"] = [(start - timedelta(minutes=5)).isoformat() for start in starts]
    for name, columns in (
        ("l.csv", ["match_id", "kickoff", "home", "away", "pred_margin"]),
        ("o.csv", [*odds_columns, "spread_line"]),
    ):
        kickoffs = [f"{start:%F %R}" if name == local else start.isoformat() for start in starts]
        project.write(name, games.assign(kickoff=kickoffs)[columns].assign(score="3-1"))
    line = project.error("report", "l.csv", "--odds", "o.csv").splitlines()[-1]
    assert line.startswith(" ") and line.split() == ["--timezone", zone]
    assert quotes(project.tables("l.csv", "--odds", "o.csv", *line.split())) == {"usable": 12}


@pytest.mark.parametrize(
    ("ours", "theirs", "competition"),
    [
        ({}, {}, "All games"),
        ({"competition": "Top", "match_id": 1000}, {}, "Top"),
        ({}, {"competition": "T1", "match_id": 0}, "T1"),
        ({"competition": "Top", "match_id": 1}, {"competition": "T1", "match_id": 0}, "Top"),
    ],
)
def test_replayed_baseline_meets_the_users_model_and_shares_its_odds(
    project, league, ours, theirs, competition
):
    def with_labels(games, labels):
        ids = {"match_id": labels["match_id"] + np.arange(len(games))} if "match_id" in labels else {}
        return games.assign(**labels | ids)

    games = league[:120][["kickoff", "home", "away", "home_score", "away_score", "pred_margin"]]
    results = games[:110].drop(columns="pred_margin").assign(kickoff=games["kickoff"].astype("str").str[:10])
    project.write(
        "results.csv",
        with_labels(results.assign(home=results["home"] + " FC", away=results["away"] + " FC"), theirs),
    )
    project.write("l.csv", with_labels(games[50:], ours))
    project.write(
        "o.csv", games[50:][["kickoff", "home", "away"]].assign(spread_line=-games["pred_margin"].round())
    )
    project.ok("replay", "results.csv", "--model", "kalman", "--out", "baselines.csv")
    project.write("site.yaml", "min_games: 0\n")
    dataset = dataset_of("l.csv", "baselines.csv", odds=["o.csv"])
    assert (dataset.ledger["match"].nunique(), {*dataset.ledger["competition"]}) == (120, {competition})
    tables = project.tables("l.csv", "baselines.csv", "--odds", "o.csv")
    assert (
        only(tables["versus_models"], model="model", metric="rmse")["n"],
        only(tables["versus_market"], model="model", market="spread")["n"],
    ) == (60, 70)


def test_other_model_that_lists_the_sides_the_other_way_is_turned(project):
    project.write("a.csv", "date,home,away,model,pred_margin,p_home,score\n2026-01-10,A,B,x,3,0.7,9-5\n")
    project.write("b.csv", "date,home,away,model,pred_margin,p_home,score\n2026-01-10,B,A,y,-2,0.4,5-9\n")
    row = dataset_of("a.csv", "b.csv").ledger.set_index("model").loc["y"]
    assert (row["match"], row["home"], row["pred_margin"], row["p_away"], row["home_score"]) == (
        0,
        "A",
        2,
        0.4,
        9,
    )


def test_two_competitions_that_share_a_fixture_stay_apart(project):
    for name, games in (("men", ["A,B", "C,D", "E,F"]), ("women", ["A,B", "C,E", "D,F"])):
        rows = "".join(f"{name},{name},2026-01-10,{game},0.6\n" for game in games)
        project.write(f"{name}.csv", "competition,model,date,home,away,p_home\n" + rows)
    assert dataset_of("men.csv", "women.csv").ledger["match"].nunique() == 6


def test_group_column_of_one_file_is_a_category_of_the_ledger(project):
    project.write("a.csv", "date,home,away,p_home,version\n2026-01-10,A,B,0.7,v2\n")
    project.write("r.csv", "date,home,away,score\n2026-01-10,A,B,1-0\n2026-01-03,C,B,1-0\n")
    column = dataset_of("a.csv", results=["r.csv"], group_by=("version",)).ledger["group:version"]
    assert (column.dtype, column.dropna().tolist()) == ("category", ["v2"])


def test_game_missing_from_a_series_does_not_take_its_neighbours_result(project, series):
    # Of one series, the ledger has only the second game and the results only the third.
    ledger, results = series.drop([18, 20]), series.drop([18, 19])
    found = settled(
        project, ledger[["date", "home", "away", "p_home"]], results.drop(columns=["kickoff", "p_home"])
    )
    assert found["home_score"].fillna(0).tolist() == ledger["home_score"].mask(ledger.index == 19, 0).tolist()


def test_dates_cut_from_utc_do_not_take_the_result_of_the_day_before(project, series):
    # One series' second game is played in the afternoon and has no result, and its first has no forecast.
    games = series.assign(kickoff=series["kickoff"].mask(series.index < 2, series["date"] + "T17:00Z"))
    ledger = games.assign(date=games["kickoff"].str[:10]).drop([0, 2])
    ledger = ledger.drop_duplicates(["date", "home"], keep=False)
    results = games.loc[ledger.index.drop(1).union([0])].drop(columns=["date", "p_home"])
    found = settled(project, ledger[["date", "home", "away", "p_home"]], results)
    assert found["home_score"].fillna(0).tolist() == ledger["home_score"].mask(ledger.index == 1, 0).tolist()


def test_return_game_a_day_later_is_another_game(project, series):
    games = series.assign(away=series["away"] + series["date"])
    results = games.drop(columns=["kickoff", "p_home"])
    results.loc[20, ["date", "home", "away"]] = "2026-07-07", games["away"][20], games["home"][20]
    assert games["date"][20] == "2026-07-06"
    found = settled(project, games[["date", "home", "away", "p_home"]], results)
    assert found["home_score"].isna().tolist() == (games.index == 20).tolist()


@pytest.mark.parametrize(("logged", "listed"), [(0.15, 1), (0.9, 0.9)], ids=["few picks", "gaps in both"])
@pytest.mark.parametrize("in_utc", ["l.csv", "r.csv"])
def test_dates_cut_in_utc_give_no_game_its_neighbours_score(project, logged, listed, in_utc):
    random, games, start = np.random.default_rng(0), [], datetime(2026, 5, 1)
    for length in random.choice([3, 3, 4], 14):
        for home, away in random.permutation(30).reshape(-1, 2):
            for day in range(length - (random.random() < 0.25)):
                local = start + timedelta(days=day)
                games.append((local, local + timedelta(days=int(random.random() < 0.4)), home, away))
        start += timedelta(days=int(length))
    games = pd.DataFrame(games, columns=["local", "utc", "home", "away"]).eval("home_score = index + 1")
    ledger, results = (
        games.assign(date=games["utc" if name == in_utc else "local"])[random.random(len(games)) < share]
        for name, share in (("l.csv", logged), ("r.csv", listed))
    )
    ledger = ledger.drop_duplicates(["date", "home", "away"], keep=False)
    found = settled(
        project,
        ledger[["date", "home", "away"]].assign(p_home=0.55),
        results[["date", "home", "away", "home_score"]].assign(away_score=0),
    )
    assert not (np.abs(found["home_score"].to_numpy() - ledger["home_score"].to_numpy()) > 0).any()


@pytest.mark.parametrize(
    ("played", "score"),
    [
        (["2019-06-01", "2026-06-12", "2026-07-10"], 2),
        (["2019-06-01", "2026-06-12", "2026-06-13"], 0),
        (["2026-05-30", "2026-06-12"], 0),
        (["2019-06-01", "2026-12-12"], 0),
    ],
    ids=["next", "series", "just played", "months later"],
)
def test_forecast_with_only_a_day_of_issue_is_for_the_teams_next_game(project, played, score):
    ledger = "issued_at,home,away,p_home\n2026-06-01,A,B,0.7\n2026-06-02,A,B,0.6\n"
    results = "date,home,away,score\n" + "".join(f"{day},A,B,{n}-0\n" for n, day in enumerate(played, 1))
    found = settled(project, ledger, results)
    assert (found["home_score"].fillna(0).tolist(), found["match"].nunique()) == (
        [score] * 2,
        1 if score else 2,
    )
