"""Bookmakers' lines may be licensed, so a figure that is made from them must pool enough to hide each one."""

import numpy as np

from site_builder.stats import Bools, Ints

FEWEST_POOLED = 5


def too_revealing(n: Ints, in_all: int) -> Bools:
    """The groups whose figure would give away a few games' lines, alone or taken from that of all games."""
    hidden = n < FEWEST_POOLED
    if 0 < in_all - n[~hidden].sum() < FEWEST_POOLED and not hidden.all():
        hidden[np.where(hidden, np.inf, n).argmin()] = True
    return hidden
