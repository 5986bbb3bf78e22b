"""Each verdict is rarely wrong when nothing is wrong, and is found when something is.

One ledger holds many simulated competitions, so each trial goes through the whole report.
"""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from site_builder import api

TEAMS, ROUNDS, SEASONS, LUCK = 20, 30, 3, 10
HONEST_TRIALS, FLAWED_TRIALS = 200, 30


def one_league(
    rng,
    name,
    sigma=1.0,
    early_noise=0.0,
    early_sigma=True,
    bias=0.0,
    market_noise=2.0,
    rival_noise=2.0,
    stretch=1.0,
    tail=None,
    mirror=False,
):
    """The model, its rival and the market each see the true margin through noise of their own."""
    games = TEAMS // 2 * ROUNDS * SEASONS
    home, away = rng.permuted(np.tile(np.arange(TEAMS), (ROUNDS * SEASONS, 1)), axis=1).reshape(-1, 2).T
    season, played = divmod(np.arange(games) // (TEAMS // 2), ROUNDS)
    early = early_noise * (played < 12)
    noise = np.hypot(2, early)
    # The truth scatters around the forecast, which is what makes a forecast calibrated.
    predicted = rng.normal(2, 7, games)
    truth = predicted + rng.normal(0, noise)
    luck = rng.uniform(0.7, 1.3, games) * LUCK
    margin = truth + luck * (
        rng.standard_t(tail, games) * np.sqrt(1 - 2 / tail) if tail else rng.normal(size=games)
    )
    stated = np.hypot(2 * LUCK - luck if mirror else luck, noise if early_sigma else 2) * sigma

    def other(own_noise):
        """As far from the truth as the model is when `own_noise` is 2, and independent of it."""
        return truth + rng.normal(0, own_noise, games)

    ledger = pd.DataFrame(
        {
            "match_id": [f"{name}-{game}" for game in range(games)],
            "competition": name,
            "season": season,
            "model": "ours",
        }
        | {"kickoff": np.datetime64("2020-01-01") + season * 365 + played, "home": home, "away": away}
        | {
            "home_games_played": played,
            "away_games_played": played,
            "stage": np.where(played > 26, "playoffs", "regular"),
        }
        | {
            "pred_margin": predicted + bias,
            "margin_sigma": stated,
            "p_home": norm.cdf(stretch * predicted / stated),
            "actual_margin": margin,
        }
    )
    rival = ledger.assign(model="rival", pred_margin=other(rival_noise), margin_sigma=np.nan, p_home=np.nan)
    odds = ledger[["match_id"]].assign(market="spread", side="home", line=-other(market_noise))
    return pd.concat([ledger, rival]), odds


@cache
def simulate(trials, without=(), **flaw):
    rng = np.random.default_rng(11)
    ledgers, odds = zip(*(one_league(rng, f"c{trial}", **flaw) for trial in range(trials)), strict=True)
    return api.report(
        pd.concat(ledgers).drop(columns=list(without)), odds=pd.concat(odds), project="no-project"
    )


def rate(report, table, column, values, **where):
    rows = report[table].query("model == 'ours'")
    for name, value in where.items():
        rows = rows[rows[name] == value]
    assert len(rows) >= FLAWED_TRIALS
    return rows[column].isin(values).mean()


def test_an_honest_model_is_accused_about_one_time_in_twenty():
    honest = simulate(HONEST_TRIALS)
    two_sided = {
        "σ": rate(honest, "summary", "sigma_status", ["too_wide", "too_narrow"]),
        "bias": rate(honest, "gates", "bias_verdict", ["overrates_home", "underrates_home"]),
        "favourites": rate(honest, "confidence", "verdict", ["over_confident", "under_confident"]),
        "market": rate(honest, "versus_market", "verdict", ["better", "worse"]),
        "rival": rate(honest, "versus_models", "verdict", ["better", "worse"]),
        "trend": rate(honest, "trend", "verdict", ["improved", "worsened"]),
        "tournament": rate(honest, "tournament", "status", ["too_wide", "too_narrow"], season="pooled"),
        "ks": rate(honest, "tails", "ks_verdict", ["differs"]),
        "bins": rate(honest, "reliability", "status", ["less_often", "more_often"]),
    }
    assert all(0.005 <= share <= 0.09 for share in two_sided.values()), two_sided
    one_sided = {
        "settles": rate(honest, "gates", "settles", [True]),
        "advice": rate(honest, "recalibration", "verdict", ["recommended"]),
        "tails": rate(honest, "tails", "verdict", ["heavy", "light"]),
        "slope": rate(honest, "sigma_slope", "verdict", ["inverted"]),
    }
    assert all(share <= 0.06 for share in one_sided.values()), one_sided


@pytest.mark.parametrize(
    ("flaw", "table", "column", "value", "where"),
    [
        ({"sigma": 0.75}, "summary", "sigma_status", "too_narrow", {}),
        ({"sigma": 0.75}, "recalibration", "verdict", "recommended", {"change": "scale_sigma"}),
        ({"sigma": 1.15}, "summary", "sigma_status", "too_wide", {}),
        ({"bias": 4}, "gates", "bias_verdict", "overrates_home", {}),
        ({"bias": 4}, "recalibration", "verdict", "recommended", {"change": "shift_margin"}),
        ({"early_noise": 10}, "gates", "settles", True, {}),
        ({"stretch": 2}, "confidence", "verdict", "over_confident", {}),
        ({"stretch": 0.5}, "confidence", "verdict", "under_confident", {}),
        (
            {"stretch": 0.3, "without": ("margin_sigma",)},
            "recalibration",
            "verdict",
            "recommended",
            {"change": "scale_confidence"},
        ),
        ({"market_noise": 6, "rival_noise": 6}, "versus_market", "verdict", "better", {}),
        ({"market_noise": 6, "rival_noise": 6}, "versus_models", "verdict", "better", {}),
        ({"market_noise": 6, "rival_noise": 6}, "covers", "verdict", "above_half", {}),
        ({"early_noise": 10}, "versus_market", "verdict", "worse", {}),
        ({"tail": 4, "sigma": 0.8}, "tails", "verdict", "heavy", {}),
        ({"mirror": True}, "sigma_slope", "verdict", "inverted", {}),
        ({"bias": 4}, "sigma_slope", "verdict", "rising", {}),
    ],
    ids=str,
)
def test_a_real_flaw_is_found(flaw, table, column, value, where):
    assert rate(simulate(FLAWED_TRIALS, **flaw), table, column, [value], **where) >= 0.8


def test_a_constant_fault_in_sigma_is_not_mistaken_for_a_gate():
    summary = simulate(100, sigma=1 / 1.1)["summary"].query("model == 'ours'")
    assert (summary["sigma_gate"] > 5).mean() <= 0.08


def test_a_fault_that_ends_at_game_twelve_gives_a_gate_near_there():
    summary = simulate(FLAWED_TRIALS, early_noise=12, early_sigma=False)["summary"].query("model == 'ours'")
    assert summary["sigma_gate"].isin([10, 12]).mean() >= 0.8
