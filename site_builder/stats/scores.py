"""Scoring rules, a value a game. Probabilities have three rows: home, draw, away.

A two-way forecast has 0 in the draw row, and a tie is observed as half of each side.
"""

import numpy as np
from scipy.special import ndtr

from site_builder.stats import Bools, Floats


def observe(outcome: Floats, two_way: Bools) -> Floats:
    """`outcome` is 0, 1 or 2, in the order of the rows, or NaN for a game that has none yet."""
    observed: Floats = (outcome == np.arange(3)[:, None]).astype(float)
    observed[:, (outcome == 1) & two_way] = np.array([[0.5], [0], [0.5]])
    observed[:, np.isnan(outcome)] = np.nan
    return observed


def brier(forecast: Floats, observed: Floats, three_way: Bools | bool) -> Floats:
    """The sum over three outcomes (0 to 2), or (p − y)² for two (0 to 1). Brier 1950."""
    of_home = np.square(forecast[0] - observed[0])
    if not np.any(three_way):
        return np.asarray(of_home)
    return np.asarray(np.where(three_way, np.square(forecast - observed).sum(axis=0), of_home))


def brier_realized(forecast: Floats, observed: Floats) -> Floats:
    """(1 − p of what happened)², or (½ − p)² for a two-way tie. Not proper for three outcomes."""
    return np.asarray(
        sum(seen * np.square(seen - said) for seen, said in zip(observed, forecast, strict=True))
    )


def log_loss(forecast: Floats, observed: Floats) -> Floats:
    """In nats, and never clipped: a miss at p = 0 is infinite."""
    loss = np.zeros(forecast.shape[1])
    with np.errstate(divide="ignore"):
        for chance, happened in zip(forecast, observed, strict=True):
            loss -= happened * np.log(chance, out=np.zeros(len(loss)), where=happened > 0)
    loss[np.isnan(forecast[0])] = np.nan
    return loss


def ranked_probability_score(forecast: Floats, observed: Floats) -> Floats:
    """Divided by K − 1 (Epstein 1969), so for two outcomes it equals the Brier score."""
    return np.asarray((np.square(forecast[0] - observed[0]) + np.square(forecast[2] - observed[2])) / 2)


def crps(error: Floats, sigma: Floats | float) -> Floats:
    """Closed form for a Gaussian forecast (Gneiting et al. 2005)."""
    z = error / sigma
    return np.asarray(
        sigma * (z * (2 * ndtr(z) - 1) + np.sqrt(2 / np.pi) * np.exp(-z * z / 2) - 1 / np.sqrt(np.pi))
    )


def gaussian_log_loss(error: Floats, sigma: Floats) -> Floats:
    return np.asarray(np.log(sigma) + np.square(error / sigma) / 2 + np.log(2 * np.pi) / 2)


def gaussian_chances(lead: Floats) -> Floats:
    """From margin / σ. Each tail apart, since 1 − Φ rounds to 0 long before Φ does."""
    return np.array([ndtr(lead), np.where(np.isnan(lead), np.nan, 0), ndtr(-lead)])


def home_lead(chances: Floats) -> Floats:
    """Half the home side's chance less the away side's: from the other side, only its sign changes."""
    return np.asarray((chances[0] - chances[2]) / 2)


def without_draw(forecast: Floats, where: Bools) -> Floats:
    """Each side's chance given that there is a winner."""
    if not where.any():
        return forecast
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(where, forecast * [[1], [0], [1]] / (forecast[0] + forecast[2]), forecast)


def over_same_outcomes(a: Floats, b: Floats) -> tuple[Floats, Floats, Bools]:
    """Two forecasts made comparable, and where the draw had to come out of both."""
    mixed = (a[1] > 0) != (b[1] > 0)
    return without_draw(a, mixed), without_draw(b, mixed), mixed


def uniform(like: Floats) -> Floats:
    """Equal chances for the outcomes that each of these forecasts allows."""
    return np.where(np.isnan(like[0]), np.nan, np.where(like[1] > 0, 1 / 3, np.array([[0.5], [0], [0.5]])))
