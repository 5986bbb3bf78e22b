"""Each model against a worked example, scipy, or a simulated league whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from benchmarks.baselines import as_matches, quiet_replay, simulated_league
from site_builder.baselines.goal_rates import GoalSettings, Strengths, Trials
from site_builder.baselines.kalman_settings import settings_by_season
from site_builder.baselines.pools import pools_of
from site_builder.baselines.schedule import schedule_of
from site_builder.baselines.scorelines import fitted_rho, score_forecasts

GOALS = np.arange(30)


def pool_of(matches):
    return next(pools_of(schedule_of(matches, np.zeros(len(matches)))))[0]


def score_grid(home_rate, away_rate, rho):
    """Dixon and Coles's definition, cell by cell."""
    grid = np.outer(stats.poisson.pmf(GOALS, home_rate), stats.poisson.pmf(GOALS, away_rate))
    grid[:2, :2] *= [[1 - home_rate * away_rate * rho, 1 + home_rate * rho], [1 + away_rate * rho, 1 - rho]]
    return grid


def shuffled_each_season(league):
    """The same league, but no team keeps its strength over a break."""
    random = np.random.default_rng(0)
    teams = league["home"].cat.categories
    order = {season: random.permutation(teams) for season in league["season"].unique()}
    names = np.array([order[season] for season in league["season"]])
    sides = {side: names[league.index, league[side].cat.codes] for side in ("home", "away")}
    return as_matches(**league.assign(**sides))


@pytest.mark.parametrize(
    ("stage", "elo_k", "k"),
    [
        (None, {}, 20),
        ("Group A", {}, 20),
        ("Quarter-final", {}, 32),
        ("Friendly", {"friendly": 10, "default": 50}, 10),
        ("Final", {"friendly": 10, "default": 50}, 50),
    ],
)
def test_elo_moves_each_team_by_half_of_k_after_an_even_match(stage, elo_k, k):
    matches = as_matches(
        kickoff=["2020-01-01", "2020-01-02"], home="A", away="B", outcome=0, neutral=1, stage=stage
    )
    ledger = quiet_replay(matches, "elo", elo_k=elo_k).ledger
    assert ledger["p_home"].tolist() == pytest.approx([0.5, 1 / (1 + 10 ** (-k / 400))], abs=1e-5)


def test_kalman_recovers_margins_noise_and_home_advantage():
    league = simulated_league("basketball", teams=60, seasons=4, rounds=40)
    ledger = quiet_replay(league, "kalman").ledger.query("season > 2015")
    errors = ledger["pred_margin"] - ledger["true_margin"]
    assert errors.std() < 0.4 * ledger["true_margin"].std()
    assert errors.mean() == pytest.approx(0, abs=0.5)
    assert ledger["pred_total"].mean() == pytest.approx(141, abs=0.5)
    assert ledger["margin_sigma"].mean() == pytest.approx(np.hypot(11, errors.std()), rel=0.03)
    assert ledger["total_sigma"].mean() == pytest.approx(11, rel=0.05)


def test_kalman_is_less_sure_of_strangers_and_gives_no_advantage_at_a_neutral_site():
    league = simulated_league("basketball", seasons=1)
    teams = {"home": ["basketball 0", "New", "Newer"], "away": ["basketball 1", "Novel", "Newest"]}
    upcoming = as_matches(
        kickoff="2015-12-01", season=2015, competition="basketball", neutral=[0, 0, 1], **teams
    )
    ledger = quiet_replay(as_matches(**pd.concat([league, upcoming], ignore_index=True)), "kalman").ledger
    known, strangers, neutral = ledger[-3:].itertuples()
    assert strangers.margin_sigma > 1.2 * known.margin_sigma
    assert strangers.pred_margin == pytest.approx(3, abs=1.2)
    assert neutral.pred_margin == 0


def test_kalman_suits_any_scale_of_scores():
    league = simulated_league("basketball", seasons=2)
    larger = league.assign(home_score=league["home_score"] * 10, away_score=league["away_score"] * 10)
    small, large = (
        quiet_replay(matches, "kalman").ledger.query("season > 2015") for matches in (league, larger)
    )
    for field in ("pred_margin", "margin_sigma", "pred_total", "total_sigma"):
        assert large[field].to_numpy() == pytest.approx(10 * small[field].to_numpy(), rel=0.01, abs=0.01)


def test_kalman_learns_how_much_of_a_rating_outlasts_the_break():
    steady = simulated_league("basketball", teams=40, seasons=5)
    kept = []
    for league in (steady, shuffled_each_season(steady)):
        pool = pool_of(league)
        settings = settings_by_season(pool, pool.home_score - pool.away_score, away_sign=-1)[-1]
        kept.append(settings.carry + (1 - settings.carry) * settings.loyalty)
    assert kept[0] == pytest.approx(0.9, abs=0.1)
    assert kept[1] < 0.6


def test_goal_rates_forget_sooner_where_teams_change_sooner():
    steady = simulated_league("football", seasons=6, rounds=60)
    half_lives = []
    for league in (steady, shuffled_each_season(steady)):
        pool = pool_of(league)
        trials = Trials(pool)
        half_lives.append(
            [trials.best_after(pool[pool.season == season]) for season in range(6)][-1].settings.half_life
        )
    assert half_lives[0] > half_lives[1]


def test_goal_rates_recover_a_simulated_league():
    league = simulated_league("football", seasons=1, rounds=300, days_a_round=1)
    ledger = quiet_replay(league, "poisson").ledger[-500:]
    errors = ledger["pred_margin"] - ledger["true_margin"]
    assert errors.std() < 0.25 * ledger["true_margin"].std()
    assert errors.mean() == pytest.approx(0, abs=0.08)


def test_goal_rates_maximise_the_weighted_likelihood():
    league = simulated_league("football", teams=6, seasons=2, rounds=40)
    pool = pool_of(league.assign(neutral=league.index % 3 == 0))
    strengths = Strengths(pool, GoalSettings(half_life=0.5, prior_goals=4))
    strengths.learn(pool[:100])
    strengths.learn(pool[100:])
    weights = 0.25 ** (pool.years[-1] - pool.years)

    def rates(logs):
        attack, weakness, (usual, host) = logs[:6], logs[6:12], logs[12:]
        home = attack[pool.home] + weakness[pool.away] + host * pool.at_home
        return np.exp(usual + np.array([home, attack[pool.away] + weakness[pool.home]]))

    def loss(logs):
        fit = (weights * stats.poisson.logpmf([pool.home_score, pool.away_score], rates(logs))).sum()
        from_prior_means = logs - np.log([1] * 12 + [1.2, 1.25])
        return -fit - np.array([4] * 12 + [15, 15]) @ (from_prior_means - np.exp(from_prior_means))

    assert strengths.rates(pool) == pytest.approx(rates(optimize.minimize(loss, np.zeros(14)).x), rel=0.015)


@pytest.mark.parametrize("rho", [0.0, -0.15, 0.1])
def test_closed_forms_match_the_grid_of_scores(rho):
    grid = score_grid(1.7, 0.9, rho)
    expected = {"p_home": np.tril(grid, -1).sum(), "p_draw": grid.trace(), "p_away": np.triu(grid, 1).sum()}
    for name, values in (("margin", np.subtract.outer(GOALS, GOALS)), ("total", np.add.outer(GOALS, GOALS))):
        expected[f"pred_{name}"] = mean = (grid * values).sum()
        expected[f"{name}_sigma"] = np.sqrt((grid * (values - mean) ** 2).sum())
    expected |= {"p_over_2.5": grid[np.add.outer(GOALS, GOALS) > 2.5].sum(), "p_btts": grid[1:, 1:].sum()}
    assert score_forecasts(np.float64(1.7), np.float64(0.9), rho) == pytest.approx(expected)


@pytest.mark.parametrize(("rho", "bound"), [(-0.9, -1 / 3), (0.9, 1 / 6)])
def test_rho_stops_where_a_score_would_get_a_negative_probability(rho, bound):
    draw = score_forecasts(np.float64(3), np.float64(2), rho)["p_draw"]
    assert draw == pytest.approx(score_grid(3, 2, bound).trace(), abs=5e-4)


@pytest.mark.parametrize("rho", [-0.15, 0.0, 0.1])
def test_rho_is_recovered(rho):
    league = simulated_league("football", teams=100, seasons=1, rounds=200, days_a_round=1)
    cells = np.random.default_rng(0).choice(len(GOALS) ** 2, len(league), p=score_grid(1.5, 1.1, rho).ravel())
    league["home_score"], league["away_score"] = np.divmod(cells, len(GOALS))
    rates = np.full(len(league), 1.5), np.full(len(league), 1.1)
    assert fitted_rho(pool_of(league), *rates)[-1] == pytest.approx(rho, abs=0.03)
    draws = quiet_replay(league, "dixon-coles").ledger["p_draw"][-1000:]
    assert draws.mean() == pytest.approx(score_grid(1.5, 1.1, rho).trace(), abs=0.01)
