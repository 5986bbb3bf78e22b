"""The shape of the errors: their tails, and the PIT histogram."""

import numpy as np
from scipy.special import ndtr

from site_builder.report.rows import MIN_GAMES_FOR_VERDICT, TOO_FEW_GAMES, Tables, judge
from site_builder.scoring.games import Games, Slice
from site_builder.stats.intervals import share_interval
from site_builder.stats.normality import excess_kurtosis, kolmogorov_smirnov_p
from site_builder.stats.reliability import probability_bin

PIT_BINS = 10
GAUSSIAN = {"within_1": 1 - 2 * ndtr(-1), "within_2": 1 - 2 * ndtr(-2), "beyond_3": 2 * ndtr(-3)}


def tables(games: Games, of: Slice) -> Tables:
    known = of.above_floor_with_sigma
    z = of.settled.z[known]
    if not len(z):
        return {"tails": [], "pit": []}
    size = np.abs(z)
    far = share_interval((size > 3).astype(float), of.settled.schedule.take(known))
    ks_p = kolmogorov_smirnov_p(z)
    tails = {
        "n": len(z),
        "within_1": (size <= 1).mean(),
        "within_2": (size <= 2).mean(),
        "beyond_3": far.value,
        **{f"gaussian_{name}": share for name, share in GAUSSIAN.items()},
        "beyond_3_ratio": far.value / GAUSSIAN["beyond_3"],
        "excess_kurtosis": excess_kurtosis(z),
        "ks_p": ks_p,
        "verdict": judge(far, GAUSSIAN["beyond_3"], "light", "heavy"),
        "ks_verdict": TOO_FEW_GAMES
        if len(z) < MIN_GAMES_FOR_VERDICT
        else "differs"
        if ks_p < 0.05
        else "consistent",
    }
    counts = np.bincount(probability_bin(ndtr(-z), PIT_BINS), minlength=PIT_BINS)
    pit = [
        {"bin": index, "low": index / PIT_BINS, "high": (index + 1) / PIT_BINS, "n": n, "share": n / len(z)}
        for index, n in enumerate(counts)
    ]
    return {"tails": [tails], "pit": pit}
