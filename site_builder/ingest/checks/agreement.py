"""How closely two columns go together."""

import numpy as np

from site_builder.stats import Floats

# No stop rests on the statistics of fewer games.
MIN_GAMES = 30
# A t statistic. A model with no skill at all is this far below zero about once in 700 times.
AGAINST = -3
# Where the file leaves the direction open, this is enough to ask.
LEANS_AGAINST = -1.5


def correlation(forecast: Floats, result: Floats) -> tuple[float, int]:
    """Over the rows that have both, with their number. It is 0 where either is constant."""
    known = ~np.isnan(forecast + result)
    if not known.any():
        return 0, 0
    x, y = forecast[known] - forecast[known].mean(), result[known] - result[known].mean()
    scale = np.sqrt((x * x).sum() * (y * y).sum())
    return (x * y).sum() / scale if scale > 1e-9 else 0, len(x)


def agreement(forecast: Floats, result: Floats) -> float:
    """The correlation's t statistic, or 0 where the games are too few to judge by."""
    r, n = correlation(forecast, result)
    return float(r * np.sqrt((n - 2) / max(1 - r * r, 1e-9))) if n >= MIN_GAMES else 0
