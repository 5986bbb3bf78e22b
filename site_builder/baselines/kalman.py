"""Kalman ratings: one filter for the margin and one for the total, each with the full covariance.

    margin = rating[home] − rating[away] + home advantage + noise
    total  = rating[home] + rating[away] + usual total + noise

Variances are kept as multiples of the noise variance, which is measured apart from earlier errors.
"""

import numpy as np
from scipy.linalg import blas, lapack
from scipy.special import ndtr

from site_builder.baselines.draws import outcome_chances
from site_builder.baselines.kalman_settings import (
    NEW_TEAM_VARIANCE,
    KalmanSettings,
    after_break,
    long_run_weights,
    settings_by_season,
)
from site_builder.baselines.schedule import Forecasts, Schedule
from site_builder.stats import Floats, Ints

# The state: home advantage or the usual total, the usual rating of a team that joins late, then the teams.
COMMON, NEWCOMER, FIRST_TEAM = 0, 1, 2
COMMON_VARIANCE = 0.1
COMMON_DRIFT = {-1: 0.0005, 1: 0.02}  # by the away team's sign: totals wander far more than home advantage
FIRST_MARGIN_SIGMA = 12.0  # until a result shows the scale; too wide does less harm than too narrow
MAX_BATCH = 200  # an update costs the cube of its matches, and splitting it changes nothing
NOISE_WINDOW = 5000
PRIOR_GAMES = 3
HOME_EDGE_PRIOR_GAMES = 500  # clubs differ little in home advantage, so it takes years of games to tell


class Filter:
    """The belief about every rating: a mean and a covariance, which grow as teams appear."""

    def __init__(self, pool: Schedule, away_sign: int) -> None:
        self.home, self.away = pool.home + FIRST_TEAM, pool.away + FIRST_TEAM
        self.away_sign = away_sign
        self.common = pool.at_home if away_sign < 0 else np.ones(len(pool))
        self.mean = np.zeros(FIRST_TEAM)
        self.covariance = COMMON_VARIANCE * np.eye(FIRST_TEAM)

    def admit(self, matches: slice, late: bool) -> None:
        """Add unseen teams. After the first season they start where other newcomers proved to be."""
        known, needed = len(self.mean), max(self.home[matches].max(), self.away[matches].max()) + 1
        if needed > known:
            source = np.concatenate([np.arange(known), np.full(needed - known, NEWCOMER)])
            is_new = np.arange(needed) >= known
            copied = late | ~is_new
            self.mean = self.mean[source] * copied
            self.covariance = self.covariance[np.ix_(source, source)] * np.outer(copied, copied)
            self._widen(slice(known, None), NEW_TEAM_VARIANCE)

    def drift(self, years: float, settings: KalmanSettings) -> None:
        self.covariance[COMMON, COMMON] += years * COMMON_DRIFT[self.away_sign]
        self._widen(slice(FIRST_TEAM, None), years * settings.drift)

    def start_season(self, long_run: Floats, settings: KalmanSettings) -> None:
        self.mean[FIRST_TEAM:] = after_break(
            self.mean[FIRST_TEAM:], long_run, settings.carry, settings.loyalty
        )
        self.covariance[FIRST_TEAM:] *= settings.carry
        self.covariance[:, FIRST_TEAM:] *= settings.carry
        self._widen(slice(FIRST_TEAM, None), settings.shock)

    def predict(self, matches: slice) -> tuple[Floats, Floats]:
        """Each match's mean, and its variance with the noise included."""
        states = np.stack(np.broadcast_arrays(self.home[matches], self.away[matches], COMMON))
        loadings = np.stack(np.broadcast_arrays(1, self.away_sign, self.common[matches]))
        blocks = self.covariance[states[:, None], states]
        return self._observe(self.mean, matches), 1 + np.einsum("im,ijm,jm->m", loadings, blocks, loadings)

    def update(self, matches: Ints, observed: Floats) -> None:
        """The Kalman update, with the errors' covariance factored as LLᵀ and `whiten` as L⁻¹."""
        with_state = self._observe(self.covariance, matches)
        with_each_other = self._observe(with_state.T, matches) + np.eye(len(matches))
        whiten = lapack.dtrtri(lapack.dpotrf(with_each_other, lower=1)[0], lower=1)[0]
        gain = whiten @ with_state
        self.mean += whiten @ (observed - self._observe(self.mean, matches)) @ gain
        # In place: a temporary of the covariance's size would cost more than the arithmetic.
        blas.dgemm(-1.0, gain.T, gain.T, 1.0, self.covariance.T, trans_b=1, overwrite_c=1)

    def _observe(self, by_state: Floats, matches: Ints | slice) -> Floats:
        teams = by_state[self.home[matches]] + self.away_sign * by_state[self.away[matches]]
        return np.asarray(teams + np.multiply.outer(self.common[matches], by_state[COMMON]))

    def _widen(self, states: slice, variance: float) -> None:
        diagonal = np.arange(len(self.mean))[states]
        self.covariance[diagonal, diagonal] += variance


def forecast(pool: Schedule) -> Forecasts:
    margin, margin_sigma = _track(pool, pool.margin, away_sign=-1)
    margin_sigma = np.nan_to_num(margin_sigma, nan=FIRST_MARGIN_SIGMA)
    # The filter starts from the first day's totals: no other guess suits both football and basketball.
    scored = ~np.isnan(pool.total)
    first_total = pool.total[scored & (pool.slot == pool.slot[scored.argmax()])].mean() if scored.any() else 0
    total, total_sigma = _track(pool, pool.total - first_total, away_sign=1)
    return {
        "pred_margin": margin,
        "margin_sigma": margin_sigma,
        "pred_total": np.where(np.isnan(total_sigma), np.nan, first_total + total),
        "total_sigma": total_sigma,
        **outcome_chances(pool, ndtr(margin / margin_sigma)),
    }


def _track(pool: Schedule, observed: Floats, away_sign: int) -> tuple[Floats, Floats]:
    """Walk one filter through the pool: each match's mean and σ."""
    settings = settings_by_season(pool, observed, away_sign)
    belief = Filter(pool, away_sign)
    long_run, weights = np.zeros(pool.teams), long_run_weights(pool)
    mean, variance = np.empty((2, len(pool)))
    years = pool.years
    season, clock = 0, years[0]
    for news, now in pool.walk(~np.isnan(observed)):
        for batch in news:
            for start in range(0, len(batch), MAX_BATCH):
                part = batch[start : start + MAX_BATCH]
                belief.update(part, observed[part])
        if pool.season[now.start] > season:
            ratings = belief.mean[FIRST_TEAM:]
            seen = slice(len(ratings))
            long_run[seen] += weights[season, seen] * (ratings - long_run[seen])
            season += 1
            belief.start_season(long_run[seen], settings[season])
        belief.drift(years[now.start] - clock, settings[season])
        clock = years[now.start]
        belief.admit(now, late=season > 0)
        mean[now], variance[now] = belief.predict(now)
    if away_sign < 0:
        mean += _home_edges(pool, observed - mean)
    return mean, np.sqrt(variance * _noise_variance(pool, (observed - mean) ** 2 / variance))


def _home_edges(pool: Schedule, errors: Floats) -> Floats:
    """A correction for teams that have been better at home, and worse away, than the common advantage says.

    It stays outside the filter, where it would double the state and make each update four times as dear.
    """
    sums, games = np.zeros(pool.teams), np.full(pool.teams, HOME_EDGE_PRIOR_GAMES)
    sides = np.column_stack([pool.home, pool.away])
    edges = np.empty(len(pool))
    for news, now in pool.walk(~np.isnan(errors) & (pool.at_home > 0)):
        for batch in news:
            np.add.at(sums, sides[batch], errors[batch, None])
            np.add.at(games, sides[batch], 1)
        edges[now] = (sums[sides[now]] / games[sides[now]]).sum(axis=1)
    return edges * pool.at_home


def _noise_variance(pool: Schedule, scaled_squares: Floats) -> Floats:
    """The mean of earlier squared errors. While they are few it leans on the mean total, as for counts."""
    squares, games = pool.recent_sum(scaled_squares, NOISE_WINDOW)
    points, _ = pool.recent_sum(np.abs(pool.total), NOISE_WINDOW)
    games_or_nan = np.where(games > 0, games, np.nan)
    return np.asarray((squares + PRIOR_GAMES * (points + 1) / games_or_nan) / (games + PRIOR_GAMES - 1))
