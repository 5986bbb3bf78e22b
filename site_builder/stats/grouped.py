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
        return [
            Interval(value, n, low, high, standard_error=error)
            for value, n, low, high, error in zip(*columns, strict=True)
        ]


@dataclass(frozen=True)
class Grouping:
    """Each game's group, or −1 for none. A game whose value is NaN is not counted."""

    codes: Ints
    size: int

    @cached_property
    def n(self) -> Ints:
        return np.bincount(self._from_zero, minlength=self.size + 1)[1:]

    def means(self, values: Floats, least_variance: Floats | float = 0) -> Means:
        groups, counted = self._where_known(values)
        values = values[counted]
        if isinstance(least_variance, np.ndarray):
            least = groups._sums(least_variance[counted])
        else:
            least = np.asarray(least_variance * groups.n)
        return Means(groups.n, groups._sums(values), groups._sums(values * values), least)

    def averages(self, values: Floats, fewest: int = 1) -> Floats:
        """NaN for a group with fewer values than that."""
        groups, counted = self._where_known(values)
        return np.asarray(groups._sums(values[counted]) / np.where(groups.n >= fewest, groups.n, np.nan))

    def nothing(self) -> Means:
        return Grouping(self.codes[:0], self.size).means(np.empty(0))

    @cached_property
    def _from_zero(self) -> Ints:
        return np.add(self.codes, 1, dtype=np.intp)

    def _where_known(self, values: Floats) -> tuple["Grouping", Ints | slice]:
        if not (unknown := np.isnan(values)).any():
            return self, slice(None)
        known = np.flatnonzero(~unknown)
        return Grouping(self.codes[known], self.size), known

    def _sums(self, terms: Floats) -> Floats:
        np.add.at(sums := np.zeros(self.size + 1), self._from_zero, np.asarray(terms, float))
        return sums[1:]
