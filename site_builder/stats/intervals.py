"""Intervals that allow for games sharing teams: a team bootstrap, rescaled to the dyadic variance.

Each game belongs to two teams, so a plain bootstrap of teams is too narrow. Its resamples give only the
interval's shape; the width comes from the variance v in `_variance`. docs/methods.md has the coverage.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri, stdtrit

from site_builder.stats import Bools, Floats, Ints
from site_builder.stats.statistics import Statistic, mean

RESAMPLES = 2000
SEED = 0
MIN_TEAMS = 8
# Past this many teams or games, they are drawn in groups. The shape is the same, and the cost stays flat.
MAX_UNITS = 400


@dataclass(frozen=True)
class Pairings:
    """Who played each game, as numbers from 0. With `teams` 0 they are unknown, and games are resampled."""

    home: Ints
    away: Ints
    pair: Ints
    teams: int

    @classmethod
    def of(cls, home: Ints, away: Ints) -> "Pairings":
        """From any numbers for the teams, with −1 for one that is not known."""
        if not len(home) or min(home.min(), away.min()) < 0:
            return cls(home, away, home, 0)
        number = np.cumsum(np.bincount(np.append(home, away)) > 0) - 1
        home, away, teams = number[home], number[away], int(number[-1]) + 1
        pair = np.minimum(home, away) * teams + np.maximum(home, away)
        # Sums by pair are counted in an array, which must not be much longer than the games.
        return cls(
            home, away, pair if teams * teams < len(home) else np.unique(pair, return_inverse=True)[1], teams
        )

    def take(self, games: Ints | Bools | slice) -> "Pairings":
        return Pairings(self.home[games], self.away[games], self.pair[games], self.teams)

    def by_team(self, values: Floats | Bools) -> Floats:
        if values.dtype == bool and values.all():
            return self._games_by_team
        return self._sum_by_team(np.asarray(values, float))

    @cached_property
    def _games_by_team(self) -> Floats:
        return self._sum_by_team(1.0)

    def _sum_by_team(self, values: Floats | float) -> Floats:
        sums = np.zeros(self.teams)
        for side in (self.home, self.away):
            np.add.at(sums, side, values)
        return sums


@dataclass(frozen=True)
class Interval:
    value: float
    n: int
    low: float = np.nan
    high: float = np.nan
    width_ratio: float = np.nan
    resamples_teams: bool = False
    standard_error: float = np.nan

    def excludes(self, value: float) -> bool:
        return self.low > value or self.high < value


def interval(statistic: Statistic, pairings: Pairings, level: float = 0.95) -> Interval:
    n = statistic.n
    if n < 2 or not statistic.terms:
        exact = statistic.value if n >= 2 and np.isfinite(statistic.value) else np.nan
        return Interval(statistic.value, n, exact, exact)
    naive = statistic.naive_variance
    sums = (
        np.array([pairings.by_team(term) for term in statistic.terms]) if pairings.teams else np.zeros((1, 0))
    )
    units = int(np.count_nonzero(sums.any(axis=0)))
    by_team = units >= MIN_TEAMS
    variance = max(_variance(statistic.influence, pairings, units), naive) if by_team else naive
    if not by_team:
        sums, units = np.array([term[statistic.present] for term in statistic.terms]), n
    # Halved, because each game is in two teams' sums.
    sums = _grouped(sums) / (2 if by_team else 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        # A term at a time, since a matrix product would first copy all the counts.
        draws = statistic.from_sums(np.array([term @ _counts(len(term)) for term in sums]))
    deviations = np.sort(draws[np.isfinite(draws)]) - statistic.value
    if len(deviations) < 2 or not (spread := deviations.std()) > 0:
        return Interval(statistic.value, n, statistic.value, statistic.value, 1.0, by_team)
    upper = (1 + level) / 2
    scale = np.sqrt(variance) / spread * stdtrit(units - 1, upper) / ndtri(upper)
    # This is `np.quantile`, in a fifth of the time.
    ends = np.interp([1 - upper, upper], np.arange(len(deviations)) / (len(deviations) - 1), deviations)
    low, high = statistic.value + scale * ends
    width_ratio = (variance / naive) ** 0.5 if naive else 1.0
    return Interval(statistic.value, n, float(low), float(high), width_ratio, by_team, variance**0.5)


def share_interval(hits: Floats, pairings: Pairings) -> Interval:
    return as_share(interval(mean(hits), pairings))


def as_share(found: Interval) -> Interval:
    """Never narrower than Wilson's interval: five wins in five games would otherwise show no doubt at all."""
    if not found.n:
        return found
    low, high = wilson(np.array(found.value), found.n)
    return replace(
        found, low=max(float(np.fmin(found.low, low)), 0.0), high=min(float(np.fmax(found.high, high)), 1.0)
    )


def wilson(share: Floats, n: int) -> tuple[Floats, Floats]:
    """The 95% score interval for a share of n independent trials (Wilson 1927)."""
    z = ndtri(0.975)
    centre = (share + z * z / (2 * n)) / (1 + z * z / n)
    half = z * np.sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / (1 + z * z / n)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)


def _variance(influence: Floats, pairings: Pairings, teams: int) -> float:
    """(Σ S_t² − Σ S_p²) · T(T − 1) / ((T − 2)(T − 3)), with S the sums of ψ by team and by pair of teams."""
    by_team, by_pair = pairings.by_team(influence), np.bincount(pairings.pair, influence)
    shared = by_team @ by_team - by_pair @ by_pair
    return float(shared * teams * (teams - 1) / ((teams - 2) * (teams - 3)))


def _grouped(sums: Floats) -> Floats:
    if sums.shape[1] <= MAX_UNITS:
        return sums
    group = np.arange(sums.shape[1]) % MAX_UNITS
    return np.array([np.bincount(group, term) for term in sums])


@lru_cache(maxsize=16)
def _counts(units: int) -> Floats:
    """How often each unit (row) is drawn in each resample (column)."""
    drawn = np.random.default_rng(SEED).integers(units, size=(RESAMPLES, units), dtype=np.int32)
    drawn += np.arange(0, RESAMPLES * units, units, dtype=np.int32)[:, None]
    return np.bincount(drawn.ravel(), minlength=units * RESAMPLES).reshape(RESAMPLES, units).astype(float).T
