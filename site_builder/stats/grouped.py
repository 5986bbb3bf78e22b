"""Every group's mean at once, with games as independent. The cost does not depend on the number of groups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from site_builder.stats import Floats, Ints
from site_builder.stats.intervals import Interval
from site_builder.stats.sequential import ALPHA


@dataclass(frozen=True)
class Means:
    """Each field is a sum for each group."""

    n: Ints
    total: Floats
    squares: Floats
    # Of the variance that each game has at least: a sample with few rare events in it understates it.
    least_variance: Floats

    @classmethod
    def of(cls, values: Floats, group: Ints, groups: int, least_variance: Floats | float = 0) -> "Means":
        """A game whose value is NaN, or whose group is −1, is not counted."""
        if not (counted := ~np.isnan(values) & (group >= 0)).all():
            values, group = values[counted], group[counted]
            least_variance = (
                least_variance[counted] if isinstance(least_variance, np.ndarray) else least_variance
            )

        def sums(terms: Floats) -> Floats:
            return np.bincount(group, terms, groups).astype(float)

        n = np.bincount(group, minlength=groups)
        least = sums(least_variance) if isinstance(least_variance, np.ndarray) else least_variance * n
        return cls(n, sums(values), sums(values * values), least)

    def __add__(self, other: "Means") -> "Means":
        return Means(*(ours + theirs for ours, theirs in zip(self._sums, other._sums, strict=True)))

    def __sub__(self, other: "Means") -> "Means":
        with np.errstate(invalid="ignore"):
            return Means(*(ours - theirs for ours, theirs in zip(self._sums, other._sums, strict=True)))

    def take(self, groups: Ints) -> "Means":
        return Means(*(sums[groups] for sums in self._sums))

    @property
    def _sums(self) -> tuple[np.ndarray, ...]:
        return self.n, self.total, self.squares, self.least_variance

    @cached_property
    def mean(self) -> Floats:
        return self.total / np.where(self.n > 0, self.n, np.nan)

    @cached_property
    def standard_error(self) -> Floats:
        n = np.where(self.n > 1, self.n, np.nan)
        with np.errstate(invalid="ignore"):
            variance = (self.squares - self.total * self.mean) / (n - 1)
        return np.asarray(np.sqrt(np.maximum(variance, self.least_variance / n) / n))

    @property
    def z(self) -> Floats:
        """How many standard errors each mean is from 0."""
        return self.mean / np.where(self.standard_error > 0, self.standard_error, np.nan)

    def intervals(self, scale: Floats | float = 1) -> list[Interval]:
        """At 95%, with each group's figures multiplied by its `scale`."""
        mean, error = self.mean * scale, self.standard_error * scale
        half = stdtrit(self.n - 1, 1 - ALPHA / 2) * error
        columns = (column.tolist() for column in (mean, self.n, mean - half, mean + half, error))
        return [Interval(*found, standard_error=error) for *found, error in zip(*columns, strict=True)]
