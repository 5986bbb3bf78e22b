"""Whether a larger σ goes with larger errors."""

import numpy as np

from site_builder.report.rows import Tables, judge, with_bounds
from site_builder.scoring.games import Games, Slice
from site_builder.stats.intervals import interval
from site_builder.stats.statistics import sd, slope

BANDS = 5


def tables(games: Games, of: Slice) -> Tables:
    known = of.above_floor_with_sigma
    sigma, error = of.settled.sigma[known], of.settled.error[known]
    if not len(sigma):
        return {"sigma_bands": [], "sigma_slope": []}
    values, counts = np.unique(sigma, return_counts=True)
    # Equal values share a middle rank, and so a band.
    band_of_value = ((np.cumsum(counts) - counts / 2) * BANDS / len(sigma)).astype(int)
    lows = values[np.unique(band_of_value, return_index=True)[1]]
    band = np.searchsorted(lows, sigma, side="right")
    bands = [
        {
            "band": number,
            "sigma_low": sigma[members].min(),
            "sigma_high": sigma[members].max(),
            "n": len(members),
            "mean_sigma": sigma[members].mean(),
            "residual_sd": sd(error[members]).value,
        }
        for number in range(1, len(lows) + 1)
        for members in [np.flatnonzero(band == number)]
    ]
    # Scaled so that a Gaussian error's expected size is its σ, and an honest slope is 1.
    size = np.abs(error - error.mean()) * np.sqrt(np.pi / 2)
    found = interval(slope(sigma, size), of.settled.schedule.take(known))
    verdict = "constant" if len(values) == 1 else judge(found, 0, "inverted", "rising", "flat")
    return {
        "sigma_bands": bands,
        "sigma_slope": [{"n": len(sigma), **with_bounds("slope", found), "verdict": verdict}],
    }
