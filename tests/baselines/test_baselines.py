"""What holds for every model: no peeking, no order, no cross-talk between leagues."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from benchmarks.baselines import (
    as_matches,
    college_basketball,
    margin_scores,
    premier_league,
    quiet_replay,
    rps,
    simulated_league,
)
from site_builder.baselines import MODELS
from site_builder.errors import InputError

FIELDS = ["pred_margin", "margin_sigma", "pred_total", "total_sigma", "p_home", "p_draw", "p_away"]
SCORES = ["home_score", "away_score"]
FOOTBALL = simulated_league("football", teams=10, rounds=18)
BASKETBALL = simulated_league("basketball", teams=10, rounds=18)


def forecasts(matches, models=MODELS, of=None):
    ledger = quiet_replay(matches, *models).ledger
    ledger = ledger if of is None else ledger[ledger["match_id"].isin(of["match_id"])]
    return ledger.set_index(["model", "match_id"]).sort_index().reindex(columns=FIELDS)


def together(*leagues):
    return as_matches(**pd.concat(leagues, ignore_index=True))


def second_league():
    league = simulated_league("football", teams=10, rounds=18, seed=1).assign(competition="Second")
    return together(
        league.assign(**{side: "second " + league[side].astype(str) for side in ("home", "away")})
    )


@pytest.mark.parametrize("day", ["2015-08-01", "2015-08-10", "2016-08-01", "2017-09-01"])
def test_changing_later_results_changes_no_earlier_forecast(day):
    changed = FOOTBALL.copy()
    changed.loc[changed["kickoff"] >= day, SCORES] = [7, 0]
    up_to_that_day = FOOTBALL[FOOTBALL["kickoff"] <= day]
    expected = forecasts(FOOTBALL, of=up_to_that_day)
    assert_frame_equal(forecasts(changed, of=up_to_that_day), expected)
    assert_frame_equal(forecasts(up_to_that_day), expected)
    assert (forecasts(changed)["p_home"] != forecasts(FOOTBALL)["p_home"]).groupby("model").any().all()


@pytest.mark.parametrize(
    ("result", "forecast", "used"),
    [
        ("2020-01-01", "2020-01-02", True),
        ("2020-01-01T01:00", "2020-01-01T23:00", False),  # the same day
        ("2020-01-01T23:00", "2020-01-02T01:00", False),  # still being played
        ("2020-01-01T17:00", "2020-01-02T03:00", False),  # one American day
        ("2020-01-01T23:00", "2020-01-02T17:00", True),
        ("2020-01-01", "2020-01-02T03:00", False),  # that date has not ended in America
        ("2020-01-01T23:00", "2020-01-02", False),  # that date has begun in Asia
    ],
)
def test_a_result_is_used_only_when_surely_over_on_an_earlier_day(result, forecast, used):
    kickoffs = [result, forecast]
    matches = as_matches(
        kickoff=np.array(kickoffs, dtype="datetime64[us]"),
        kickoff_is_date=["T" not in kickoff for kickoff in kickoffs],
        home="A",
        away=["B", "C"],
        home_score=[3, np.nan],
        away_score=[0, np.nan],
        neutral=1,
    )
    second = forecasts(matches, of=matches[1:])
    assert ((second["p_home"] > second["p_away"] + 0.001) == used).all()


def test_row_order_does_not_matter():
    shuffled = as_matches(**FOOTBALL.sample(frac=1, random_state=0))
    assert not shuffled["match_id"].equals(FOOTBALL["match_id"])
    assert_frame_equal(forecasts(shuffled), forecasts(FOOTBALL), check_exact=True)


def test_unconnected_sports_do_not_disturb_each_other():
    for league in (FOOTBALL, BASKETBALL):
        mixed = forecasts(together(FOOTBALL, BASKETBALL), ["kalman", "elo"], of=league)
        assert_frame_equal(mixed, forecasts(league, ["kalman", "elo"]))


def test_a_cup_links_two_leagues_from_its_day_and_knows_their_teams():
    best, worst = FOOTBALL[-90:].groupby("home")["true_margin"].mean().agg(["idxmax", "idxmin"])
    cup = as_matches(kickoff="2018-01-01", competition="Cup", home=[best, worst], away="second football 1")
    everything = together(FOOTBALL, second_league(), cup)
    assert_frame_equal(forecasts(everything, of=FOOTBALL), forecasts(FOOTBALL))
    ledger = quiet_replay(everything, *MODELS).ledger.query("competition == 'Cup'")
    chances = ledger.pivot(index="model", columns="home", values="p_home")
    assert (chances[best] > chances[worst] + 0.1).all()


def test_every_match_is_forecast_however_its_leagues_come_to_be_linked():
    random = np.random.default_rng(0)
    home = random.integers(0, 150, 200)
    matches = as_matches(
        kickoff=np.datetime64("2020-01-01") + random.integers(0, 15, 200),
        competition=random.integers(0, 100, 200).astype(str),
        home=home.astype(str),
        away=(home + random.integers(1, 9, 200)).astype(str),
        home_score=1,
        away_score=0,
    )
    assert forecasts(matches)["p_home"].notna().all()
    early = matches[matches["kickoff"] < "2020-01-08"]
    assert_frame_equal(forecasts(matches, of=early), forecasts(early))


def test_probabilities_are_positive_and_sum_to_one_even_for_a_mismatch():
    days = pd.date_range("2020-01-01", periods=300)
    routs = as_matches(kickoff=days, home="Giant", away="Minnow", home_score=30, away_score=0)
    chances = forecasts(together(FOOTBALL, routs))[["p_home", "p_draw", "p_away"]]
    assert chances.min(axis=None) > 0
    assert chances.sum(axis=1).to_numpy() == pytest.approx(1, abs=1e-12)


def test_draws_are_forecast_only_where_they_occur():
    assert "p_draw" not in quiet_replay(BASKETBALL, "kalman", "elo").ledger
    drawn = (FOOTBALL["home_score"] == FOOTBALL["away_score"]).mean()
    assert forecasts(FOOTBALL)["p_draw"].groupby("model").mean().to_numpy() == pytest.approx(drawn, abs=0.05)


def test_other_columns_are_carried_but_not_other_forecasts():
    ledger = quiet_replay(FOOTBALL.assign(pred_margin=9.0, model="mine"), "elo").ledger
    assert_frame_equal(ledger[FOOTBALL.columns], FOOTBALL)
    assert "pred_margin" not in ledger
    assert set(ledger["model"]) == {"elo"}


@pytest.mark.parametrize(
    ("matches", "model", "message"),
    [
        (BASKETBALL, "dixon-coles", r"counts goals.*\d+ points a match.*kalman"),
        (together(FOOTBALL, BASKETBALL[:5]), "poisson", 'in "basketball"'),
        (FOOTBALL.assign(home_score=0.5), "poisson", "not whole numbers"),
        (FOOTBALL.assign(home_score=np.nan, outcome=0.0), "kalman", "only --model elo"),
        (FOOTBALL, "kalmann", 'Did you mean "kalman"'),
        (FOOTBALL[:0], "elo", "needs matches"),
    ],
)
def test_bad_input_is_explained(matches, model, message):
    with pytest.raises(InputError, match=message):
        quiet_replay(matches, model)


def test_kalman_meets_its_targets_on_college_basketball(real_data):
    games, rmse, sd_z = margin_scores(quiet_replay(college_basketball(real_data), "kalman").ledger, 2021)
    assert games == 26_375
    assert rmse <= 11.25
    assert sd_z == pytest.approx(1, abs=0.02)


def test_dixon_coles_meets_its_target_on_the_premier_league(real_data):
    assert rps(quiet_replay(premier_league(real_data), "dixon-coles").ledger, 1718) <= 0.189


def test_margins_teach_as_scores_do():
    margins = BASKETBALL.assign(
        actual_margin=BASKETBALL["home_score"] - BASKETBALL["away_score"], **dict.fromkeys(SCORES, np.nan)
    )
    with_scores, without = (forecasts(matches, ["elo", "kalman"]) for matches in (BASKETBALL, margins))
    for model, field in (("elo", "p_home"), ("kalman", "pred_margin")):
        assert without.loc[model, field].tolist() == with_scores.loc[model, field].tolist()
    with pytest.raises(InputError, match="margins but no scores"):
        quiet_replay(margins, "poisson")
