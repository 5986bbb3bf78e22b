"""Intervals from the luck of games, and the bar that an estimate must clear if it is looked at every day."""

import math

import numpy as np
from scipy.special import stdtrit

from site_builder.stats import Floats
from site_builder.stats.intervals import Interval
from site_builder.stats.statistics import Statistic

ALPHA = 0.05
# The boundary is tightest at about ten times this many games.
MIXTURE_GAMES = 100


def boundary(games: Floats | int, alpha: float = ALPHA) -> Floats:
    """How many standard errors luck ever exceeds with chance `alpha`, however often it is checked.

    Robbins' normal mixture, as an asymptotic confidence sequence (Waudby-Smith and others 2024).
    """
    spread = 1 + MIXTURE_GAMES / games
    return np.asarray(np.sqrt(spread * np.log((games + MIXTURE_GAMES) / (MIXTURE_GAMES * alpha**2))))


def game_interval(statistic: Statistic, honest_variance: float = 0, alpha: float = ALPHA) -> Interval:
    """With games as independent.

    A sample with few rare events in it understates their variance, so a game's is at least `honest_variance`.
    """
    value, n = statistic.value, statistic.n
    if n < 2 or not math.isfinite(value):
        return Interval(value, n)
    error = math.sqrt(max(statistic.naive_variance * n / (n - 1), honest_variance / n))
    half = float(stdtrit(n - 1, 1 - alpha / 2)) * error
    return Interval(value, n, value - half, value + half, standard_error=error)


def running_total(values: Floats, counts: np.ndarray, alpha: float = ALPHA) -> tuple[Floats, Floats]:
    """The sum of the first so many values, and how far from 0 luck could have taken it by then."""
    total, squares = (np.cumsum(terms)[counts - 1] for terms in (values, np.square(values)))
    variance = np.maximum(squares - total * total / counts, 0) / (counts - 1)
    return total, boundary(counts, alpha) * np.sqrt(variance * counts)
