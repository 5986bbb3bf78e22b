"""The report's blocks, against pandas and scipy on the same rows."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from examples.simulate import simulate_ledger


@pytest.fixture
def games():
    ledger = simulate_ledger(seasons=2, teams=70)
    margin = ledger["home_score"] - ledger["away_score"]
    error = ledger["pred_margin"] - margin
    return ledger.assign(
        x_margin=margin, x_error=error, x_z=error / ledger["margin_sigma"], x_gp=ledger["home_games_played"]
    )


@pytest.fixture
def tables(project, games):
    return project.tables(project.write("ledger.csv", games))


def expected_row(games):
    return {
        "n": len(games),
        "rmse": np.sqrt((games["x_error"] ** 2).mean()),
        "bias": games["x_error"].mean(),
        "sd_z": games["x_z"].std(),
    }


def part(row, like):
    return {key: row[key] for key in like}


def test_cumulative_rows(tables, games):
    assert [row["cutoff"] for row in tables["cumulative"]] == [5, 8, 10, 12, 14, 16, 18, 20, 22, 25, 28]
    for row in tables["cumulative"]:
        expected = expected_row(games[games["x_gp"] >= row["cutoff"]])
        assert part(row, expected) == pytest.approx(expected)
        assert (row["status"] == "not_measurably_off") == (row["sd_z_low"] <= 1 <= row["sd_z_high"])


def test_buckets_pool_their_thin_end_and_every_row_is_accounted_for(tables, games):
    *exact, last = tables["buckets"]
    for row, members in [
        *((row, games["x_gp"] == row["games_played"]) for row in exact),
        (last, games["x_gp"] >= last["games_played"]),
    ]:
        expected = expected_row(games[members]) | {
            "brier": ((games["p_home"] - (games["x_margin"] > 0))[members] ** 2).mean()
        }
        assert part(row, expected) == pytest.approx(expected)
    assert last["pooled"] and not any(row["pooled"] for row in exact)
    (summary,) = tables["summary"]
    assert sum(row["n"] for row in tables["buckets"]) == summary["n_scored"] == (games["x_gp"] >= 5).sum()
    assert summary["n_scored"] + sum(row["n"] for row in tables["left_out"]) == len(games)


def test_tails_and_pit(tables, games):
    z = games.loc[games["x_gp"] >= 5, "x_z"]
    expected = {
        "within_1": (z.abs() <= 1).mean(),
        "within_2": (z.abs() <= 2).mean(),
        "beyond_3": (z.abs() > 3).mean(),
    }
    expected |= {"excess_kurtosis": stats.kurtosis(z), "ks_p": stats.kstest(z, "norm").pvalue}
    assert part(tables["tails"][0], expected) == pytest.approx(expected)
    assert [row["n"] for row in tables["pit"]] == np.histogram(stats.norm.cdf(-z), np.arange(11) / 10)[
        0
    ].tolist()


def test_sigma_bands_are_near_equal_and_keep_ties_together(tables, games):
    scored, bands = games[games["x_gp"] >= 5], tables["sigma_bands"]
    assert len(bands) == 5 and sum(band["n"] for band in bands) == len(scored)
    for band in bands:
        members = scored[scored["margin_sigma"].between(band["sigma_low"], band["sigma_high"])]
        assert band["n"] == len(members) == pytest.approx(len(scored) / 5, rel=0.05)
        assert (band["mean_sigma"], band["residual_sd"]) == pytest.approx(
            (members["margin_sigma"].mean(), members["x_error"].std())
        )


def test_tournament_slice_by_season_and_pooled(tables, games):
    cup = games[games["stage"] == "tournament"]
    rows = {(row["season"], row["market"]): row for row in tables["tournament"]}
    assert list(rows) == [
        (season, market) for season in ("2025", "2026", "pooled") for market in ("spread", "total")
    ]
    expected = {
        "n": 126,
        "pred_sigma": cup["margin_sigma"].mean(),
        "actual_sd": cup["x_margin"].std(),
        "residual_sd": cup["x_error"].std(),
    }
    assert part(rows["pooled", "spread"], expected) == pytest.approx(expected)
    one = cup[cup["season"] == 2025]
    assert rows["2025", "total"]["bias"] == pytest.approx(
        (one["pred_total"] - one["home_score"] - one["away_score"]).mean()
    )


def test_baselines_are_scored_on_the_same_games(tables, games):
    rows = {(row["against"], row["metric"]): row["other_score"] for row in tables["baselines"]}
    share = (games["x_margin"] > 0).mean()
    assert rows["uniform", "log_loss"] == pytest.approx(np.log(2))
    assert rows["base_rate", "log_loss"] == pytest.approx(stats.bernoulli(share).entropy())
    assert rows["base_rate", "brier"] == pytest.approx(share * (1 - share))
    assert rows["base_rate", "rmse"] == pytest.approx(games["x_margin"].std(ddof=0))


def test_score_over_time_and_surprises(tables, games):
    loss = -np.log(games["p_home"].where(games["x_margin"] > 0, 1 - games["p_home"]))
    weekly = loss.groupby(games["kickoff"].dt.tz_localize(None).dt.to_period("W").dt.start_time).mean()
    assert {row["period"]: row["score"] for row in tables["score_over_time"]} == pytest.approx(
        {str(day.date()): score for day, score in weekly.items()}
    )
    assert [row["match_id"] for row in tables["surprises"][:3]] == games["match_id"][
        loss.nlargest(3).index
    ].tolist()


def test_mean_gate_is_the_first_row_within_half_a_percent_of_the_lowest(project):
    """The error is 12 until game 16 and 10 after, so the row for 14 is 2.7% above the lowest."""
    played = np.repeat(np.arange(5, 31), 40)
    ledger = pd.DataFrame({"home_games_played": played, "away_games_played": played + 1, "pred_margin": 0.0})
    ledger["actual_margin"] = np.where(played < 16, 12, 10) * np.tile([1, -1], len(played) // 2)
    (gates,) = project.tables(project.write("ledger.csv", ledger))["gates"]
    assert part(gates, ["mean_gate", "settles", "rmse_before_gate"]) == {
        "mean_gate": 16,
        "settles": True,
        "rmse_before_gate": 12,
    }


def test_under_thirty_games_a_row_has_figures_but_no_verdict(project, league):
    (row,) = project.tables(project.write("ledger.csv", league[:29]))["cumulative"]
    assert row["status"] == "too_few_games" and row["sd_z"] > 0


def test_report_is_strict_json_and_every_row_says_whose_it_is(project):
    out = project.ok("report", project.write("ledger.csv", "p_home,outcome\n1,away\n0.6,home\n")).out
    tables = json.loads(out, parse_constant=pytest.fail)["tables"]
    assert tables["scores"][0]["log_loss"] == "inf" and tables["summary"][0]["rmse"] is None
    assert all({"competition", "model"} <= row.keys() for rows in tables.values() for row in rows)


def test_covers_count_pushes_apart_and_moves_count_only_moves(project):
    project.write(
        "ledger.csv",
        "match_id,pred_margin,actual_margin,spread_line,opening_spread\n"
        "won,7,10,-5,-4\nlost,7,2,-5,-6\npush,7,5,-5,-5\nunderdog,1,-3,-5,-6\nno lean,5,9,-5,-5\n",
    )
    tables = project.tables("ledger.csv")
    expected = {"n": 3, "covered": 2, "pushes": 1, "no_lean": 1}
    assert part(tables["covers"][0], expected) == expected
    assert part(tables["line_moves"][0], ["n", "toward_model"]) == pytest.approx(
        {"n": 3, "toward_model": 2 / 3}
    )


def test_clv_is_the_log_ratio_on_the_result_and_a_draw_is_taken_out_of_both(project):
    """Prices of 2, 4 and 4 are 2/3 against 1/3 without the draw."""
    rows = "p_home,outcome,home_price,draw_price,away_price\n0.8,home,2,4,4\n0.6,away,2,4,4\n0.5,draw,2,4,4\n"
    tables = project.tables(project.write("ledger.csv", rows))
    assert tables["clv"][0]["clv"] == pytest.approx(10_000 * np.mean(np.log([0.8 / (2 / 3), 0.4 / (1 / 3)])))
    assert tables["versus_market"][0]["n"] == 2


def honest(games, bias=0.0, sigma=10.0):
    """One season, a game a day, whose errors have exactly the stated σ around the bias."""
    rng = np.random.default_rng(5)
    predicted = rng.normal(0, 6, games)
    ledger = pd.DataFrame(
        {"kickoff": pd.date_range("2020-01-01", periods=games), "season": 1, "margin_sigma": sigma}
    )
    return ledger.assign(
        pred_margin=predicted + bias, actual_margin=predicted + sigma * rng.normal(size=games)
    )


def verdicts(project, ledger):
    rows = project.tables(project.write("ledger.csv", ledger))["recalibration"]
    return {row["change"]: row["verdict"] for row in rows}


def test_a_bias_is_advised_once_and_not_again_as_a_wider_sigma(project):
    assert verdicts(project, honest(600, bias=8)) == {"shift_margin": "recommended", "scale_sigma": "no_gain"}


def test_advice_survives_a_new_season_and_an_undated_game(project):
    ledger = honest(610, bias=8)
    ledger.loc[600:, "season"] = 2
    ledger.loc[7, "kickoff"] = pd.NaT
    assert verdicts(project, ledger)["shift_margin"] == "recommended"


def test_tournament_verdict_uses_each_games_own_sigma(project):
    ledger = honest(1_200, sigma=np.tile([4.0, 16.0], 600)).assign(stage="playoffs")
    pooled = project.tables(project.write("ledger.csv", ledger))["tournament"][-1]
    z = (ledger["pred_margin"] - ledger["actual_margin"]) / ledger["margin_sigma"]
    assert (pooled["sd_z"], pooled["status"]) == (pytest.approx(z.std()), "not_measurably_off")


def test_an_even_forecast_has_no_favourite(project):
    rows = "p_home,outcome\n" + "0.5,home\n" * 40 + "0.5,away\n" * 10
    (row,) = project.tables(project.write("ledger.csv", rows))["confidence"]
    assert (row["favourite_won"], row["verdict"]) == (0.5, "not_measurably_off")


def test_a_few_probabilities_do_not_speak_for_many_margins(project):
    ledger = honest(200)
    ledger.loc[10:, "margin_sigma"] = np.nan
    assert project.tables(project.write("ledger.csv", ledger))["summary"][0]["main_metric"] == "rmse"
