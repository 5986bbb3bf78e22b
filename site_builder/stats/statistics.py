"""Statistics as functions of sums, so that resampling needs only each team's sums.

A game whose value is NaN is absent: it adds nothing to any sum.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from site_builder.stats import Bools, Floats


@dataclass(frozen=True)
class Statistic:
    """`from_sums` takes the sum of each term."""

    value: float
    present: Bools
    terms: tuple[Floats | Bools, ...]
    from_sums: Callable[[Floats], Floats]
    find_influence: Callable[[], Floats]

    @cached_property
    def influence(self) -> Floats:
        """ψ, each game's pull on the value. Only an interval needs it."""
        return self.find_influence()

    @property
    def naive_variance(self) -> float:
        """Σ ψ², as if the games were independent."""
        return float(self.influence @ self.influence)

    @property
    def n(self) -> int:
        return int(np.count_nonzero(self.present))


def _present(x: Floats) -> tuple[Floats, Bools, int]:
    present = ~np.isnan(x)
    n = int(np.count_nonzero(present))
    return x if n == len(x) else np.where(present, x, 0.0), present, n


def _less(x: Floats, amount: float, present: Bools) -> Floats:
    """Taken from the games that are present, which is usually all."""
    return x - amount if present.all() else x - amount * present


def _undefined(present: Bools, value: float = np.nan) -> Statistic:
    return Statistic(value, present, (), lambda sums: sums, lambda: np.zeros(len(present)))


def mean(x: Floats) -> Statistic:
    x, present, n = _present(x)
    with np.errstate(invalid="ignore"):
        value = float(x.sum() / n) if n else np.nan
    if not np.isfinite(value):
        return _undefined(present, value)
    return Statistic(
        value, present, (present, x), lambda sums: sums[1] / sums[0], lambda: _less(x, value, present) / n
    )


def rmse(error: Floats) -> Statistic:
    square = mean(error * error)
    value = float(np.sqrt(square.value))
    if not value > 0:
        return _undefined(square.present, value)
    return Statistic(
        value,
        square.present,
        square.terms,
        lambda sums: np.sqrt(sums[1] / sums[0]),
        lambda: square.influence / (2 * value),
    )


def sd(x: Floats) -> Statistic:
    """With n − 1."""
    x, present, n = _present(x)
    if n < 2:
        return _undefined(present)
    centred = _less(x, x.sum() / n, present)
    squares = centred * centred
    variance = float(squares.sum() / (n - 1))
    if variance == 0:
        return _undefined(present, 0.0)
    return Statistic(
        variance**0.5,
        present,
        (present, centred, squares),
        lambda sums: np.sqrt((sums[2] - sums[1] ** 2 / sums[0]) / (sums[0] - 1)),
        lambda: _less(squares, variance, present) / (2 * variance**0.5 * n),
    )


def slope(x: Floats, y: Floats) -> Statistic:
    """Of the least-squares line of y on x."""
    _, present, n = _present(x + y)
    if n < 3 or np.ptp(x[present]) == 0:
        return _undefined(present)
    x, y = (np.where(present, values - values[present].mean(), 0.0) for values in (x, y))
    spread = float((x * x).sum())
    value = float((x * y).sum() / spread)
    return Statistic(
        value,
        present,
        (present, x, y, x * x, x * y),
        lambda sums: (sums[4] - sums[1] * sums[2] / sums[0]) / (sums[3] - sums[1] ** 2 / sums[0]),
        lambda: x * (y - value * x) / spread,
    )


def difference(a: Statistic, b: Statistic) -> Statistic:
    """a − b over one list of games: paired if both have the same games, and a contrast if they differ."""
    if not (a.terms and b.terms):
        return _undefined(a.present | b.present, a.value - b.value)
    split = len(a.terms)
    return Statistic(
        a.value - b.value,
        a.present | b.present,
        a.terms + b.terms,
        lambda sums: a.from_sums(sums[:split]) - b.from_sums(sums[split:]),
        lambda: a.influence - b.influence,
    )


def average(x: Floats) -> float:
    """The mean of what is present, or NaN, for figures that need no interval."""
    x, _, n = _present(x)
    return float(x.sum() / n) if n else np.nan


def root_mean_square(x: Floats) -> float:
    return float(np.sqrt(average(x * x)))
