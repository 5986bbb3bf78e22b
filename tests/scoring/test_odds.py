"""Prices, lines and the closing consensus."""

import math

import numpy as np
import pytest
from reading import assert_sealing_changes_nothing, quotes, versus

LEDGER = "match_id,kickoff,home,away,pred_margin,pred_total,p_home,p_draw,home_score,away_score\n"
GAME = "M1,2024-03-01T20:00Z,Ayr,Bath,0,0,.5,{draw},{score}\n"
HEADER = "match_id,book,quoted_at,phase,market,side,line,price\n"


def report(project, odds, draw="", score="1,0"):
    project.write("l.csv", LEDGER + GAME.format(draw=draw, score=score))
    return project.tables("l.csv", "--odds", project.write("o.csv", HEADER + odds))


def moneyline(prices, book="b", time="", phase=""):
    sides = ("home", "draw", "away") if len(prices.split()) == 3 else ("home", "away")
    pairs = zip(sides, prices.split(), strict=True)
    return "".join(f"M1,{book},{time},{phase},moneyline,{side},,{price}\n" for side, price in pairs)


def spread(line, book="b", time="", phase="", prices=("", "")):
    start = f"M1,{book},{time},{phase},spread"
    return f"{start},home,{line},{prices[0]}\n{start},away,{-line},{prices[1]}\n"


def chance(tables):
    """The market's, of what happened."""
    return math.exp(-versus(tables, "moneyline")["market_score"])


def closing_margin(project, odds):
    return 100 - versus(report(project, odds, score="100,0"), "spread")["market_score"]


@pytest.mark.parametrize(
    ("prices", "chances"),
    [
        ("14.8 7.83 1.17", {"1,0": 0.052484, "1,1": 0.105304, "0,1": 0.842212}),
        ("2.2 3.6 4.2", {"1,0": 0.464534, "1,1": 0.287762, "0,1": 0.247704}),
        ("-150 +130", {"1,0": 0.583983, "0,1": 0.416017}),
        ("−150 130", {"1,0": 0.583983}),
        ("4/6 13/10", {"1,0": 0.583983}),
        ("evens EVEN", {"1,0": 0.5}),
    ],
)
def test_prices_are_devigged_by_the_power_method(project, prices, chances):
    draw = ".2" if len(chances) == 3 else ""
    found = {score: chance(report(project, moneyline(prices), draw, score)) for score in chances}
    assert found == pytest.approx(chances, abs=1e-6)


@pytest.mark.parametrize(
    "bad",
    [
        moneyline("1.01 1.01", "x"),
        moneyline("1 9", "x"),
        moneyline("0.5 2", "x"),
        moneyline("off 2", "x"),
        "M1,x,,,moneyline,home,,1.2\n",
    ],
    ids=range(5),
)
def test_unusable_quote_is_left_out_and_counted(project, bad):
    tables = report(project, moneyline("1.9 1.9") + bad)
    counts = quotes(tables)
    assert (chance(tables), counts.pop("usable"), sum(counts.values())) == (
        pytest.approx(0.5),
        2,
        bad.count("\n"),
    )


def test_best_price_is_no_book_and_the_average_only_stands_in(project):
    others = moneyline("4 1.33333333", "Max") + moneyline("1.25 5", "Avg")
    assert chance(report(project, others + moneyline("1.9 1.9"))) == pytest.approx(0.5)
    assert chance(report(project, others)) == pytest.approx(0.8)


def test_close_is_the_median_of_each_books_last_quote_up_to_kickoff(project):
    odds = (
        spread(-1, "a", "2024-03-01T10:00Z")
        + spread(-3, "A", "2024-03-01T20:00Z")
        + spread(-30, "a", "2024-03-01T20:01Z")
    )
    assert closing_margin(project, odds + spread(-4, "b", "2024-02-28T10:00Z") + spread(-9, "c")) == 4
    assert quotes(report(project, odds))["late"] == 2


def test_quotes_marked_close_outrank_the_rest(project):
    assert (
        closing_margin(
            project, spread(-1, "a", phase="open") + spread(-2, "b") + spread(-7, "c", phase="close")
        )
        == 7
    )
    assert closing_margin(project, spread(-2) + spread(-1, phase="open")) == 2


def test_main_line_is_the_one_priced_nearest_to_even(project):
    odds = (
        spread(-1.5, prices=(1.5, 2.6)) + spread(-4.5, prices=(1.9, 1.92)) + spread(-5.5, prices=(2.1, 1.75))
    )
    assert closing_margin(project, odds) == 4.5


def test_pick_em_is_a_line_of_zero(project):
    assert closing_margin(project, "M1,b,,,spread,home,PK,\n") == 0


def test_fixed_football_total_is_not_the_markets_forecast(project):
    tables = report(project, "M1,b,,,total,over,2.5,1.5\nM1,b,,,total,under,2.5,2.6\n")
    assert (tables["versus_market"], quotes(tables)) == ([], {"usable": 2})


def test_home_line_repeated_on_the_away_side_is_refused(project):
    project.write("l.csv", LEDGER + GAME.format(draw="", score="1,0"))
    project.write("o.csv", "match_id,market,side,line\nM1,spread,home,-3.5\nM1,spread,away,-3.5\n")
    assert "both sides of a spread have the same line" in project.error("report", "l.csv", "--odds", "o.csv")


def test_unreadable_line_in_a_ledger_row_is_counted(project):
    tables = project.tables(
        project.write("l.csv", "pred_margin,spread_line,actual_margin\n1,-3,2\n2,Ayr -3,2\n")
    )
    assert quotes(tables) == {"usable": 1, "unreadable": 1}


def test_export_with_team_names_as_sides(project):
    project.write("l.csv", LEDGER + GAME.format(draw="", score="10,0"))
    rows = ("h2h,Bath,130,", "h2h,Ayr,-150,", "spreads,Bath,-110,3.5", "spreads,Ayr,-110,-3.5")
    header = "id,commence_time,home_team,away_team,bookmaker,market,name,price,point\n"
    project.write("o.csv", header + "".join(f"f3a,2024-03-01T20:10:00Z,Ayr,Bath,b,{row}\n" for row in rows))
    tables = project.tables("l.csv", "--odds", "o.csv")
    assert (chance(tables), versus(tables, "spread")["market_score"]) == pytest.approx(
        (0.583983, 6.5), abs=1e-6
    )
    assert_sealing_changes_nothing(project, "l.csv", "--odds", "o.csv")


def test_results_and_odds_alone_are_scored_as_the_market(project):
    project.write("r.csv", "match_id,home_score,away_score\nM1,1,0\n")
    (row,) = project.tables("r.csv", "--odds", project.write("o.csv", HEADER + moneyline("-150 +130")))[
        "scores"
    ]
    assert (row["model"], row["brier"]) == ("market", pytest.approx(0.416017**2, abs=1e-6))


def test_reversed_margins_stop_until_the_convention_is_stated(project, league):
    right = project.tables(project.write("right.csv", league))
    project.write("l.csv", league.assign(pred_margin=-league["pred_margin"]))
    assert "sign looks reversed" in project.error("report", "l.csv")
    assert project.tables("l.csv", "--margin-sign", "away_minus_home")["summary"] == right["summary"]
    project.ok("report", "l.csv", "--margin-sign", "home_minus_away")


def test_reversed_spreads_stop_but_a_guessed_column_is_only_ignored(project, league):
    project.write("l.csv", league.assign(spread_line=league["pred_margin"]))
    assert "spread_sign" in project.error("report", "l.csv")
    assert versus(project.tables("l.csv", "--spread-sign", "favourite_positive"), "spread")["difference"] == 0
    run = project.ok("report", project.write("l.csv", league.assign(Line=league["pred_margin"])))
    assert 'column "Line" is ignored' in run.err


def test_model_with_no_skill_passes(project, league):
    project.ok(
        "report",
        project.write("l.csv", league.assign(pred_margin=np.random.default_rng(0).normal(0, 5, len(league)))),
    )


def test_scores_repeated_beside_each_quote_settle_the_market(project):
    text = "match_id,market,side,price,home_score,away_score\nA,h2h,home,-150,1,0\nA,h2h,away,130,1,0\n"
    tables = project.tables(project.write("l.csv", text))
    assert (tables["scores"][0]["brier"], tables["left_out"]) == (pytest.approx(0.416017**2, abs=1e-6), [])
    assert_sealing_changes_nothing(project, "l.csv")
