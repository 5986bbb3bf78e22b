"""Taking the bookmaker's margin out of prices."""

import numpy as np

from site_builder.stats import Floats


def power_devig(implied: Floats) -> Floats:
    """Raise each column of 1 / price to the power z that makes it sum to 1. An absent side is 0."""
    logs = np.log(implied, out=np.zeros_like(implied), where=implied > 0)
    z = np.ones(implied.shape[1])
    for _ in range(100):
        fair = np.exp(z * logs) * (implied > 0)
        excess = fair.sum(axis=0) - 1
        if not (np.abs(excess) > 1e-13).any():
            break
        # Newton's method. The sum is convex in z, so once z is below the root it climbs steadily to it.
        z = np.maximum(z - excess / (fair * logs).sum(axis=0), z / 2)
    return np.asarray(fair)
