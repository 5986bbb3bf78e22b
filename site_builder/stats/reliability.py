"""Whether probabilities come true as often as they say."""

from typing import NamedTuple

import numpy as np

from site_builder.stats import Floats, Ints


class BrierSplit(NamedTuple):
    """The score is miscalibration − discrimination + uncertainty."""

    miscalibration: float
    discrimination: float
    uncertainty: float


def probability_bin(p: Floats, bins: int) -> Ints:
    """A probability on an edge is in the bin that starts there, though 0.3 in binary is a shade under."""
    return np.minimum((p * bins + 1e-9).astype(np.intp), bins - 1)


def corp_split(p: Floats, y: Floats) -> BrierSplit:
    """The CORP split of mean (p − y)² (Dimitriadis, Gneiting and Jordan 2021)."""
    order = np.argsort(p)
    starts = np.flatnonzero(np.diff(p[order], prepend=-1))
    totals, counts = _pool_violators(np.add.reduceat(y[order], starts), np.diff(starts, append=len(p)))
    recalibrated = float((np.square(y).sum() - (totals * totals / counts).sum()) / len(y))
    uncertainty = float(y.var())
    return BrierSplit(float(np.square(p - y).mean()) - recalibrated, uncertainty - recalibrated, uncertainty)


def _pool_violators(totals: Floats, counts: Ints) -> tuple[Floats, Ints]:
    """Isotonic regression: merge every run of blocks that fails to rise, until none is left."""
    while True:
        starts = np.flatnonzero(np.diff(totals / counts, prepend=-1) > 0)
        if len(starts) == len(totals):
            return totals, counts
        totals, counts = np.add.reduceat(totals, starts), np.add.reduceat(counts, starts)
