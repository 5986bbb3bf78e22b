"""The shape of the errors: their tails, and the PIT histogram."""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from site_builder.report.draft import Draft
from site_builder.report.rows import TypedRow, table
from site_builder.report.verdicts import Rule, Verdict
from site_builder.stats.intervals import share_interval
from site_builder.stats.normality import excess_kurtosis, kolmogorov_smirnov_p
from site_builder.stats.reliability import probability_bin

PIT_BINS = 10
KS_LEVEL = 0.05
BEYOND_3 = Rule(float(2 * ndtr(-3)), Verdict.LIGHT, Verdict.HEAVY, harmless=(Verdict.LIGHT,))


@table("tails")
class Tails(TypedRow, kw_only=True):
    n: int
    within_1: float
    within_2: float
    beyond_3: float
    gaussian_within_1: float = 1 - 2 * ndtr(-1)
    gaussian_within_2: float = 1 - 2 * ndtr(-2)
    gaussian_beyond_3: float = BEYOND_3.honest
    beyond_3_ratio: float
    excess_kurtosis: float
    ks_p: float
    verdict: Verdict
    ks_verdict: Verdict


@table("pit", "bin")
class PitBin(TypedRow, kw_only=True):
    bin: int
    low: float
    high: float
    n: int
    share: float


def rows(draft: Draft) -> Iterator[TypedRow]:
    games = draft.of.above_floor
    games = games.part(~np.isnan(games.z))
    if not len(z := games.z):
        return
    size, ks_p = np.abs(z), kolmogorov_smirnov_p(z)
    far = share_interval((size > 3).astype(float), games.pairings)
    verdict, shape = BEYOND_3.judge(far), Verdict.DIFFERS if ks_p < KS_LEVEL else Verdict.CONSISTENT
    yield Tails(
        n=len(z),
        within_1=(size <= 1).mean(),
        within_2=(size <= 2).mean(),
        beyond_3=far.value,
        beyond_3_ratio=far.value / BEYOND_3.honest,
        excess_kurtosis=excess_kurtosis(z),
        ks_p=ks_p,
        verdict=verdict,
        ks_verdict=verdict if verdict == Verdict.TOO_FEW_GAMES else shape,
    )
    for index, n in enumerate(np.bincount(probability_bin(ndtr(-z), PIT_BINS), minlength=PIT_BINS)):
        yield PitBin(bin=index, low=index / PIT_BINS, high=(index + 1) / PIT_BINS, n=n, share=n / len(z))
