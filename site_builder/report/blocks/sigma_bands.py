"""Whether a larger σ goes with larger errors."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.draft import Draft
from site_builder.report.rows import TypedRow, table
from site_builder.report.verdicts import Evidence, Rule, Verdict
from site_builder.scoring.groupings import by_code
from site_builder.scoring.summarise import summarise
from site_builder.stats.intervals import Interval, interval
from site_builder.stats.statistics import sd, slope

BANDS = 5
ORDER = Rule(0, Verdict.INVERTED, Verdict.RISING, Verdict.FLAT)
IDEAL = Rule(1, Verdict.TOO_STEEP, Verdict.TOO_SHALLOW)


@table("sigma_bands", "band")
class SigmaBand(TypedRow, kw_only=True):
    band: int
    sigma_low: float
    sigma_high: float
    n: int
    mean_sigma: float
    residual_sd: float


@table("sigma_slope")
class SigmaSlope(TypedRow, kw_only=True):
    n: int
    slope: Interval
    verdict: Verdict
    evidence: Evidence
    # Whether σ changes from game to game by more than the errors do, or by less.
    against_ideal: Verdict


def rows(draft: Draft) -> Iterator[TypedRow]:
    games = draft.of.above_floor
    games = games.part(~np.isnan(games.z))
    if not len(games):
        return
    values, counts = np.unique(games.sigma, return_counts=True)
    # Equal values share a middle rank, and so a band.
    band_of_value = ((np.cumsum(counts) - counts / 2) * BANDS / len(games)).astype(int)
    lows = values[np.unique(band_of_value, return_index=True)[1]]
    bands = by_code(np.searchsorted(lows, games.sigma, side="right") - 1, range(1, len(lows) + 1))
    for band, summary in summarise(games, bands).items():
        sigma = summary.games.sigma
        yield SigmaBand(
            band=band,
            sigma_low=sigma.min(),
            sigma_high=sigma.max(),
            n=summary.n,
            mean_sigma=sigma.mean(),
            residual_sd=sd(summary.games.error).value,
        )
    # Scaled so that a Gaussian error's expected size is its σ, and an honest slope is 1.
    size = np.abs(games.error - games.error.mean()) * np.sqrt(np.pi / 2)
    found = interval(slope(games.sigma, size), games.pairings)
    verdict = Verdict.CONSTANT if len(values) == 1 else ORDER.judge(found)
    yield SigmaSlope(
        n=len(games),
        slope=found,
        verdict=verdict,
        evidence=ORDER.weigh(found),
        against_ideal=IDEAL.judge(found),
    )
