"""The pure functions, against scipy, scikit-learn and scoringrules."""

import numpy as np
import pytest
import scoringrules
from scipy import optimize, stats
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from site_builder.stats import scores
from site_builder.stats.devig import power_devig
from site_builder.stats.intervals import Pairings, interval, share_interval, wilson
from site_builder.stats.normality import excess_kurtosis, kolmogorov_smirnov_p
from site_builder.stats.reliability import corp_split
from site_builder.stats.statistics import difference, mean, rmse, sd, slope
from site_builder.stats.walk_forward import fit_ratio


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def random_schedule(rng, teams, games):
    home = rng.integers(teams, size=games)
    away = (home + rng.integers(1, teams, size=games)) % teams
    return Pairings(home, away, np.minimum(home, away) * teams + np.maximum(home, away), teams)


def no_teams(games):
    return Pairings(*[np.zeros(games, int)] * 3, 0)


@pytest.mark.parametrize("n", [1, 2, 5, 40, 140, 141, 1_000, 30_000, 150_000])
@pytest.mark.parametrize("shift", [0, 0.8, 1.6, 3, 8])
def test_kolmogorov_smirnov_agrees_with_scipy(rng, n, shift):
    z = rng.normal(shift / np.sqrt(n), 1, n)
    assert kolmogorov_smirnov_p(z) == pytest.approx(stats.kstest(z, "norm").pvalue, rel=1e-6, abs=1e-300)


def test_kolmogorov_smirnov_of_a_perfect_sample_is_one():
    assert kolmogorov_smirnov_p(stats.norm.ppf((np.arange(500) + 0.5) / 500)) == pytest.approx(1)


def test_moments_agree_with_scipy_and_skip_absent_games(rng):
    x, y = rng.standard_t(6, (2, 300))
    gappy = np.append(x, np.nan)
    assert excess_kurtosis(x) == pytest.approx(stats.kurtosis(x))
    assert sd(gappy).value == pytest.approx(stats.tstd(x))
    assert rmse(gappy).value == pytest.approx(metrics.root_mean_squared_error(x, 0 * x))
    assert slope(gappy, np.append(y, 1)).value == pytest.approx(stats.linregress(x, y).slope)


@pytest.mark.parametrize("statistic", [mean, rmse, sd, lambda x: slope(np.arange(len(x)) % 7.0, x)])
def test_a_statistic_is_the_function_of_its_sums(rng, statistic):
    found = statistic(rng.normal(3, 2, 50))
    assert found.from_sums(np.sum(found.terms, axis=1)) == pytest.approx(found.value)


def test_three_way_scores_agree_with_other_libraries(rng):
    forecast = rng.dirichlet([3, 2, 2], 400)
    outcome = rng.integers(3, size=400)
    observed = scores.observe(outcome.astype(float), np.zeros(400, bool))
    assert scores.log_loss(forecast.T, observed).mean() == pytest.approx(metrics.log_loss(outcome, forecast))
    assert scores.brier(forecast.T, observed, True).mean() == pytest.approx(
        metrics.brier_score_loss(outcome, forecast)
    )
    # scoringrules does not divide by K − 1.
    assert scores.ranked_probability_score(forecast.T, observed) == pytest.approx(
        scoringrules.rps_score(outcome + 1, forecast) / 2
    )


def test_gaussian_scores_agree_with_scoringrules(rng):
    actual, predicted, sigma = rng.normal(0, 12, 200), rng.normal(0, 5, 200), rng.uniform(5, 15, 200)
    assert scores.crps(predicted - actual, sigma) == pytest.approx(
        scoringrules.crps_normal(actual, predicted, sigma)
    )
    assert scores.gaussian_log_loss(predicted - actual, sigma) == pytest.approx(
        -stats.norm.logpdf(actual, predicted, sigma)
    )


@pytest.mark.parametrize("digits", [1, 8])
def test_corp_split_agrees_with_scikit_learn(rng, digits):
    p = rng.uniform(size=2_000).round(digits)
    y = (rng.uniform(size=2_000) < p**1.5).astype(float)
    recalibrated = metrics.brier_score_loss(y, IsotonicRegression().fit_transform(p, y))
    base = metrics.brier_score_loss(y, np.full(len(y), y.mean()))
    assert corp_split(p, y) == pytest.approx(
        (metrics.brier_score_loss(y, p) - recalibrated, base - recalibrated, base)
    )


@pytest.mark.parametrize(
    "prices", [(1.01, 15, 41), (2.2, 3.6, 4.2), (1.001, 12, 30), (2.2, 2.3, 2.1), (3.5, 3.5, 3.5)]
)
def test_devig_finds_the_root_that_scipy_finds(prices):
    implied = 1 / np.array(prices)
    z = optimize.brentq(lambda z: (implied**z).sum() - 1, 0.1, 50, xtol=1e-14)
    assert power_devig(implied[:, None])[:, 0] == pytest.approx(implied**z)


def test_wilson_agrees_with_scipy():
    expected = stats.binomtest(31, 10_000).proportion_ci(method="wilson")
    assert wilson(np.array(0.0031), 10_000) == pytest.approx(expected)


def test_five_wins_in_five_leave_room_for_doubt():
    assert share_interval(np.ones(5), no_teams(5)).low == pytest.approx(
        stats.binomtest(5, 5).proportion_ci(method="wilson").low
    )


@pytest.mark.parametrize("games", [100, 5_000])
def test_without_teams_the_interval_is_close_to_students(rng, games):
    x = rng.normal(1, 3, games)
    found, expected = interval(mean(x), no_teams(games)), stats.ttest_1samp(x, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected, abs=0.04 * (expected.high - expected.low))


def test_width_ratio_is_the_dyadic_variance_summed_game_by_game(rng):
    schedule = random_schedule(rng, 12, 150)
    level = rng.normal(0, 1, 12)
    x = level[schedule.home] + level[schedule.away] + rng.normal(0, 1, 150)
    psi = (x - x.mean()) / 150
    teams = [{*pair} for pair in zip(schedule.home, schedule.away, strict=True)]
    shared = sum(psi[i] * psi[j] for i in range(150) for j in range(150) if teams[i] & teams[j])
    expected = np.sqrt(shared * 12 * 11 / (10 * 9) / (psi**2).sum())
    assert interval(mean(x), schedule).width_ratio == pytest.approx(expected)


@pytest.mark.parametrize(
    ("teams", "games", "unevenness"),
    [(20, 760, 0.15), (30, 2_400, 0.15), (120, 1_800, 0.2), (600, 4_000, 0.15)],
)
def test_intervals_cover_the_true_sd_z_when_teams_differ(rng, teams, games, unevenness):
    """Each team has its own volatility and its own misrating, drawn so that the true sd(z) is 1."""
    covered = []
    for _ in range(600):
        schedule = random_schedule(rng, teams, games)
        volatility = rng.lognormal(-(unevenness**2), unevenness, teams)
        misrating = rng.normal(0, 0.2, teams)
        luck = (
            rng.normal(0, np.sqrt(1 - 2 * 0.2**2), games)
            * volatility[schedule.home]
            * volatility[schedule.away]
        )
        found = interval(sd(misrating[schedule.home] - misrating[schedule.away] + luck), schedule)
        covered.append(found.low <= 1 <= found.high)
    assert 0.91 <= np.mean(covered) <= 0.98


def test_a_paired_difference_of_equal_forecasts_is_exactly_nil(rng):
    error = rng.normal(size=100)
    found = interval(difference(rmse(error), rmse(error)), random_schedule(rng, 10, 100))
    assert (found.low, found.value, found.high) == (0, 0, 0)


def test_a_correction_is_fitted_on_earlier_folds_only():
    values, fold = np.array([1.0, 3, 10, 20, 99]), np.array([0, 0, 1, 1, 2])
    fitted, final = fit_ratio(values, np.ones(5), fold, np.zeros(5, int), min_games=2)
    assert fitted == pytest.approx([np.nan, np.nan, 2, 2, 8.5], nan_ok=True)
    assert final == pytest.approx([26.6])
