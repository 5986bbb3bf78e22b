"""Choose the Kalman filter's settings for each season from the seasons before it.

The full filter is too slow to run for hundreds of candidates. One that ignores the covariances between
teams runs them all at once, and ranks them in much the same order.
"""

from dataclasses import astuple, dataclass
from itertools import product

import numpy as np

from site_builder.baselines.schedule import Schedule
from site_builder.stats import Floats


@dataclass(frozen=True)
class KalmanSettings:
    """Variances are multiples of one game's noise variance, so they serve any scale of scores."""

    drift: float = 0.04  # variance added to a rating in a year
    shock: float = 0.02  # variance added between seasons
    carry: float = 0.7  # share of a rating's distance from its anchor that outlasts the break
    loyalty: float = 0.6  # share of a team's long-run rating in its anchor; the rest is the average team


NEW_TEAM_VARIANCE = 0.4
LONG_RUN_RATE = 0.3  # weight of the latest season in a long-run rating
LADDERS = (
    [0.0025, 0.01, 0.04, 0.1, 0.4],
    [0.002, 0.007, 0.02, 0.05, 0.1, 0.3],
    [0.4, 0.7, 0.95],
    [0.2, 0.6, 0.9, 1.0],
)
CANDIDATES = np.array(list(product(*LADDERS)))
MEMORY = 0.85  # weight of a season's evidence one season later
STEP_PENALTY = 1.0  # deviance that each squared step away from a default has to earn


def after_break(rating: Floats, long_run: Floats, carry: float | Floats, loyalty: float | Floats) -> Floats:
    anchor = loyalty * long_run
    return anchor + carry * (rating - anchor)


def long_run_weights(pool: Schedule) -> Floats:
    """By season and team, the weight of that season in the long-run rating: a plain mean at first."""
    active = np.zeros((pool.season[-1] + 1, pool.teams))
    active[pool.season, pool.home] = active[pool.season, pool.away] = 1
    return np.asarray(active * np.maximum(1 / np.maximum(active.cumsum(axis=0), 1), LONG_RUN_RATE))


def settings_by_season(pool: Schedule, observed: Floats, away_sign: int) -> list[KalmanSettings]:
    """The likeliest candidate as each season starts, with the noise variance concentrated out."""
    drift, shock, carry, loyalty = CANDIDATES.T
    rating, long_run = np.zeros((2, pool.teams, len(CANDIDATES)))
    variance = np.full_like(rating, NEW_TEAM_VARIANCE)
    last_played = np.full(pool.teams, np.inf)
    evidence = np.zeros((3, len(CANDIDATES)))  # games, Σ log variance, Σ z²
    centred = observed - _common_part(pool, observed, away_sign)
    years, weights, chosen = pool.years, long_run_weights(pool), [KalmanSettings()]

    for news, now in pool.walk(~np.isnan(centred)):
        for batch in news:
            home, away = pool.home[batch], pool.away[batch]
            teams, today = np.concatenate([home, away]), years[batch[0]]
            variance[teams] += np.maximum(today - last_played[teams], 0)[:, None] * drift
            last_played[teams] = today
            spread = 1 + variance[home] + variance[away]
            surprise = centred[batch, None] - rating[home] - away_sign * rating[away]
            evidence[0] += len(batch)
            evidence[1] += np.log(spread).sum(axis=0)
            evidence[2] += (surprise**2 / spread).sum(axis=0)
            for side, sign in ((home, 1), (away, away_sign)):
                gain = variance[side] / spread
                rating[side] += sign * gain * surprise
                variance[side] *= 1 - gain
        if pool.season[now.start] == len(chosen):
            long_run += weights[len(chosen) - 1, :, None] * (rating - long_run)
            rating = after_break(rating, long_run, carry, loyalty)
            seen = np.isfinite(last_played)
            variance[seen] = carry**2 * variance[seen] + shock
            chosen.append(_likeliest(evidence))
            evidence *= MEMORY
    return chosen


def _common_part(pool: Schedule, observed: Floats, away_sign: int) -> Floats:
    """What is not down to the teams: the usual total, or the usual margin of a home team."""
    applies = pool.at_home if away_sign < 0 else np.ones(len(pool))
    total, count = pool.recent_sum(np.where(applies > 0, observed, np.nan), window=1000)
    return applies * total / np.maximum(count, 1)


def _likeliest(evidence: Floats) -> KalmanSettings:
    games, log_variance, squares = evidence
    if not squares.all():
        return KalmanSettings()
    steps = [
        np.searchsorted(ladder, values) - ladder.index(default)
        for ladder, values, default in zip(LADDERS, CANDIDATES.T, astuple(KalmanSettings()), strict=True)
    ]
    deviance = log_variance + games * np.log(squares) + STEP_PENALTY * np.square(steps).sum(axis=0)
    # Averaging by likelihood reaches values between the rungs, and does not jump on a near tie.
    weights = np.exp((deviance.min() - deviance) / 2)
    return KalmanSettings(*(weights @ CANDIDATES / weights.sum()))
