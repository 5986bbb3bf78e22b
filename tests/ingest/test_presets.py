"""Each publisher's layout, with made-up rows."""

import json
import math

import pytest
from reading import assert_sealing_changes_nothing, left_out, only, quotes, versus

from site_builder.ingest.files import Sources
from site_builder.ingest.read import read_dataset
from site_builder.project.settings import Reading
from site_builder.schema.fields import OPEN


def report(project, text, name="l.csv"):
    assert_sealing_changes_nothing(project, project.write(name, text))
    return project.tables(name)


@pytest.mark.parametrize(
    "text",
    [
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,WHH,WHD,WHA,,\nSC1,02/03/02,Ayr,Bath,0,1,A,14.8,7.83,1.17,,\n",
        "Div,Date,HT,AT,HG,AG,BbMxH,BbMxD,BbMxA,BbAvH,BbAvD,BbAvA\nG1,02/03/02,Ayr,Bath,0,1,3,3,3,14.8,7.83,1.17\n",
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A,PSCH,PSCD,PSCA,AvgCH,AvgCD,AvgCA\nD1,02/03/2002,Ayr,Bath,0,1,3,3,3,14.8,7.83,1.17,3,3,3\n",
        "Country,League,Season,Date,Time,Home,Away,HG,AG,Res,PSCH,PSCD,PSCA,MaxCH,MaxCD,MaxCA\nOz,Top,2001/2002,02/03/2002,15:00,Ayr,Bath,0,1,A,14.8,7.83,1.17,3,3,3\n",
    ],
    ids=["2002", "averages only", "closing prices", "extra leagues"],
)
def test_football_data(project, text):
    tables = report(project, text)
    assert only(tables["scores"], model="market")["log_loss"] == pytest.approx(-math.log(0.842212), abs=1e-5)
    assert tables["latest_forecasts"][0]["kickoff"].startswith("2002-03-02")


def test_forecasts_added_to_a_publishers_file_are_scored(project):
    text = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,AHCh,PCAHH,PCAHA,Predicted Margin\n"
    text += "E0,02/03/24,Ayr,Bath,3,0,-1,1.9,1.9,2\n"
    row = versus(report(project, text), "spread")
    assert (row["model_score"], row["market_score"]) == (1, 2)


def test_fivethirtyeight_level_score_with_no_draw_on_offer_is_left_out(project):
    header = "date,league,team1,team2,prob1,prob2,probtie,proj_score1,proj_score2,score1,score2\n"
    tables = report(
        project,
        header + "2019-05-01,Cup,Ayr,Bath,.5,.2,.3,1.5,1,2,0\n2019-05-02,Cup,Cork,Deal,.6,.4,0,1,1,1,1\n",
    )
    assert left_out(tables) == {"decided_after_draw": 1}
    assert (tables["scores"][0]["rps"], tables["summary"][0]["rmse"]) == pytest.approx((0.145, 1.5))


def test_fivethirtyeight_baseball_double_header_is_two_games(project):
    header = "season,date,team1,team2,dh,prob1,prob1_outcome,prob2,prob2_outcome\n"
    (row,) = report(
        project, header + "2021,2021-05-01,Ayr,Bath,1,.6,1,.4,0\n2021,2021-05-01,Ayr,Bath,2,.5,1,.5,0\n"
    )["scores"]
    assert (row["n"], row["brier"]) == (2, pytest.approx((0.16 + 0.25) / 2))


def test_fivethirtyeight_elo_file_has_a_model_for_each_rating(project):
    header = (
        "date,season,neutral,playoff,team1,team2,elo_prob1,elo_prob2,qbelo_prob1,qbelo_prob2,score1,score2\n"
    )
    tables = report(project, header + "2021-01-10,2020,0,w,AYR,BTH,.6,.4,.9,.1,20,10\n")
    assert {row["model"]: row["brier"] for row in tables["scores"]} == pytest.approx(
        {"elo": 0.16, "qbelo": 0.01}
    )


def test_nflverse_favourite_is_positive_and_times_are_eastern(project):
    header = "game_id,season,game_type,gameday,gametime,"
    header += "away_team,away_score,home_team,home_score,location,result,spread_line\n"
    project.write("site.yaml", "publish_lines: true\n")
    tables = report(project, header + "g1,2023,WC,2024-01-13,20:15,NO,10,LA,20,Home,10,7\n")
    assert only(tables["tournament"], season="pooled")["bias"] == -3
    assert tables["latest_forecasts"][0]["kickoff"].startswith("2024-01-14T01:15")


def test_prediction_tracker_has_a_model_for_each_system_and_leaves_out_cancelled_games(project):
    header = "date,home,hscore,road,rscore,line,lineavg,linesag,lineopen,std,linefox\n"
    tables = report(
        project, header + "11/04/2024,Ayr,70,Bath,60,6,5,8,4,3,\n11/05/2024,Cork,0,Deal,0,1,1,1,1,1,\n"
    )
    (summary,) = tables["summary"]
    assert (summary["model"], summary["rmse"], summary["n_with_sigma"]) == ("sag", 2, 0)
    assert (left_out(tables), versus(tables, "spread")["market_score"]) == ({"cancelled": 1}, 4)

    project.write("mine.csv", "date,home,away,pred_margin\n2024-11-05,Cork,Deal,1\n")
    assert left_out(project.tables("mine.csv", "--results", "l.csv")) == {"not_settled": 1}


def test_prediction_tracker_football_with_no_date_pairs_every_system_with_the_market(project):
    header = "Home,Road,line,lineopen,linesag,linemass,lineavg,linemedian,week,hscore,vscore,actual,phwin\n"
    tables = report(
        project, header + "Ayr,Bath,6,5,8,9,8,8,1,20,10,10,.7\nAyr,Bath,-1,0,1,2,1,1,9,10,15,-5,.5\n"
    )
    assert [(row["model"], row["n"], row["market_score"]) for row in tables["versus_market"]] == [
        ("mass", 2, 4),
        ("sag", 2, 4),
    ]
    assert only(tables["versus_models"], model="sag")["n"] == 2
    assert "no_match" not in quotes(tables)


def test_ledger_jsonl_scores_its_1x2_lines_and_counts_the_others(project):
    def line(match, market, distribution, outcome):
        keys = {"match_id": match, "model_id": "M_STAR", "market": market, "outcome_realized": outcome}
        settled = outcome and "2026-06-16 15:20:15+00:00"
        return (
            json.dumps(keys | {"outcome_predicted_distribution": distribution, "settled_at_utc": settled})
            + "\n"
        )

    chances = {"1": 0.52, "X": 0.26, "2": 0.22}
    text = (
        line("M1", "1X2", chances, "X")
        + line("M1", "OU", {"over": 0.5}, "over")
        + line("M2", "1X2", chances, None)
    )
    tables = report(project, text, "ledger.jsonl")
    assert only(tables["scores"], model="M_STAR")["log_loss"] == pytest.approx(-math.log(0.26))
    assert left_out(tables) == {"no_forecast": 1, "not_settled": 1}


def test_unknown_preset_suggests_the_nearest(project):
    assert '"nflverse"' in project.error(
        "report", project.write("l.csv", "p_home\n.5\n"), "--preset", "nflvers"
    )


def test_football_data_newer_books_are_found_by_pattern_but_not_best_prices_or_chances(project):
    header = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,ZZBCH,ZZBCD,ZZBCA,MaxCH,MaxCD,MaxCA,ELOH,ELOD,ELOA\n"
    tables = project.tables(
        project.write("l.csv", header + "E0,02/03/2027,Ayr,Bath,0,1,4,4,2,9,9,9,.2,.2,.6\n"),
        "--map",
        "p_home=",
    )
    assert only(tables["scores"], model="market")["log_loss"] == pytest.approx(math.log(2))
    assert sum(quotes(tables).values()) <= 3


def test_fivethirtyeight_nhl_expected_points_are_not_goals(project):
    header = "season,date,playoff,neutral,status,ot,home_team,away_team,home_team_winprob,away_team_winprob,"
    header += (
        "overtime_prob,home_team_expected_points,away_team_expected_points,home_team_score,away_team_score\n"
    )
    rows = "2022,2021-10-12,0,0,post,SO,Ayr,Bath,.6,.4,.23,1.3,.9,3,2\n"
    rows += "2022,2021-10-13,0,0,pre,,Cork,Deal,.5,.5,.23,1.1,1.1,,\n"
    tables = project.tables(project.write("l.csv", header + rows))
    assert (tables["scores"][0]["brier"], left_out(tables)) == (pytest.approx(0.16), {"not_settled": 1})
    assert not any(row["rmse"] for row in tables["summary"])


def test_prediction_tracker_summaries_are_not_models_and_the_opening_line_opens(project):
    header = "date,home,hscore,road,rscore,line,lineopen,linemidweek,lineavg,line_avgdiff,lineca,linesag\n"
    tables = report(project, header + "11/04/2024,Ayr,70,Bath,60,6,4,5,7,1,6,8\n")
    assert [row["model"] for row in tables["summary"]] == ["sag"]
    assert versus(tables, "spread")["market_score"] == 4
    lines = read_dataset(Sources([project.folder / "l.csv"]), Reading()).quotes
    assert lines["line"][lines["phase"] == OPEN].tolist() == [-4]


def test_prediction_tracker_totals_are_not_margins(project):
    header = "home,road,line,lineopen,totsag,totavg,hscore,rscore\n"
    row = versus(report(project, header + "Ayr,Bath,44,43,47,45,30,20\n"), "total")
    assert (row["model"], row["model_score"], row["market_score"]) == ("sag", 3, 6)


def test_kaggle_chance_is_the_lower_ids_and_only_tournament_games_settle_it(project):
    project.write("l.csv", "ID,Pred\n2024_11_12,0.7\n2024_11_13,0.6\n2024_12_13,0.5\n")
    results = "Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc,NumOT\n2024,40,12,80,11,60,H,0\n"
    results += "2019,136,13,80,12,60,N,0\n"
    results += "2024,50,12,80,13,60,H,0\n2024,136,11,70,12,60,N,0\n2024,138,13,66,11,55,N,1\n"
    tables = project.tables("l.csv", "--results", project.write("r.csv", results))
    assert (tables["scores"][0]["n"], tables["scores"][0]["brier"]) == (2, pytest.approx((0.09 + 0.36) / 2))
    assert read_dataset(Sources([project.folder / "l.csv"]), Reading()).ledger["neutral"].all()


def test_other_file_with_id_and_pred_is_not_kaggles(project):
    run = project.run("report", project.write("l.csv", "id,pred,actual_margin\n1,0.5,3\n"))
    assert "kaggle" not in run.err


@pytest.mark.parametrize("is_historical", [False, True])
def test_the_odds_api(project, is_historical):
    def market(key, *outcomes):
        sides = [dict(zip(("name", "price", "point"), side, strict=False)) for side in outcomes]
        return {"key": key, "last_update": "2026-01-05T12:00:00Z", "outcomes": sides}

    markets = [
        market("h2h", ("Bath", 300), ("Ayr", -300)),
        market("spreads", ("Ayr", -110, -6.5), ("Bath", -110, 6.5)),
        market("totals", ("Over", -110, 140.5), ("Under", -110, 140.5)),
    ]
    book = {"key": "one", "title": "One", "last_update": "2026-01-05T12:00:00Z", "markets": markets}
    event = {"id": "x1", "sport_key": "demo", "commence_time": "2026-01-05T19:00:00Z"}
    events = [event | {"home_team": "Ayr", "away_team": "Bath", "bookmakers": [book]}]
    saved = {"timestamp": "2026-01-05T12:05:00Z", "data": events} if is_historical else events
    ledger = "date,home,away,p_home,pred_margin,pred_total,home_score,away_score\n"
    project.write("l.csv", ledger + "2026-01-05,Ayr,Bath,.6,3,150,80,70\n")
    tables = project.tables("l.csv", "--odds", project.write("o.json", json.dumps(saved)))
    scores = [versus(tables, name)["market_score"] for name in ("moneyline", "spread", "total")]
    assert scores == pytest.approx([-math.log(0.75), 3.5, 9.5])


def test_fivethirtyeight_elo_double_header_is_two_games_even_with_one_score(project):
    header = "date,season,neutral,playoff,team1,team2,elo_prob1,elo_prob2,score1,score2\n"
    rows = "2022-05-01,2022,0,,AYR,BTH,.6,.4,3,2\n2022-05-01,2022,0,,AYR,BTH,.5,.5,3,2\n"
    (row,) = report(project, header + rows)["scores"]
    assert (row["n"], row["brier"]) == (2, pytest.approx((0.16 + 0.25) / 2))


def test_kaggle_submission_is_not_settled_by_an_earlier_tournament(project):
    project.write("l.csv", "ID,Pred\n2025_11_12,0.7\n")
    project.write(
        "r.csv", "Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc,NumOT\n2024,136,11,70,12,60,N,0\n"
    )
    assert left_out(project.tables("l.csv", "--results", "r.csv")) == {"not_settled": 1}
