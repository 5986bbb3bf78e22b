"""Fitting a correction on earlier games only."""

import numpy as np

from site_builder.stats import Floats, Ints


def fit_ratio(top: Floats, bottom: Floats, fold: Ints, group: Ints, min_games: int) -> tuple[Floats, Floats]:
    """Σ top / Σ bottom within each group: for each game from the folds before its own, and from all folds.

    NaN where fewer than `min_games` games stand behind it.
    """
    shape = (int(fold.max()) + 2, int(group.max()) + 1)
    cell = (fold + 1) * shape[1] + group
    tops, bottoms, counts = (
        np.bincount(cell, values, shape[0] * shape[1]).reshape(shape).cumsum(axis=0)
        for values in (top, bottom, None)
    )
    fitted = np.divide(tops, bottoms, out=np.full(shape, np.nan), where=(counts >= min_games) & (bottoms > 0))
    return fitted[fold, group], fitted[-1]
