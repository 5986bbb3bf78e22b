"""Why each headline figure moved.

The earlier games are turned into the later ones a cause at a time, and the figure is worked out after each
step. So the parts add up to the whole move; how it is split between two causes depends on their order.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from site_builder.diff.forecasts import CAUSES
from site_builder.games import Games, Slice
from site_builder.stats import Floats, scores
from site_builder.stats.statistics import average, root_mean_square, sd

PLAYED, ERROR, Z, BRIER, LOG_LOSS = range(5)
# Each figure's per-game value, its statistic, and whether the floor applies.
FIGURES: dict[str, tuple[int, Callable[[Floats], float], bool]] = {
    "rmse": (ERROR, root_mean_square, True),
    "bias": (ERROR, average, True),
    "sd_z": (Z, lambda z: sd(z).value, True),
    "brier": (BRIER, average, False),
    "log_loss": (LOG_LOSS, average, False),
}


def explain(pairs: pd.DataFrame, before: Games, after: Games) -> dict[tuple[str, str, str], dict[str, float]]:
    """For each competition, model and figure: how much of its move each cause made."""
    earlier = {(one.competition, one.model): one for one in before.slices}
    rows_of = pairs.groupby(["competition", "model"]).indices
    parts = {}
    for new in after.slices:
        key = (new.competition, new.model)
        if key not in earlier or key not in rows_of:
            continue
        old, rows = earlier[key], pairs.iloc[rows_of[key]]
        values, later = _per_game(old, rows["row_before"]), _per_game(new, rows["row_after"])
        steps = [_figures(values, old.floor)]
        for cause in CAUSES:
            values = np.where(rows[cause].to_numpy(bool), later, values)
            steps.append(_figures(values, old.floor))
        steps.append(_figures(values, new.floor))
        for figure in FIGURES:
            # A step that leaves no games has no figure; its effect passes to the next.
            path = pd.Series([step[figure] for step in steps]).replace(np.inf, np.nan).ffill().diff()[1:]
            parts[*key, figure] = {
                cause: part for cause, part in zip((*CAUSES, "floor"), path, strict=True) if abs(part) > 1e-12
            }
    return parts


def _per_game(of: Slice, ledger_rows: pd.Series) -> Floats:
    sample = of.settled
    values = np.array(
        [
            sample.games_played,
            sample.error,
            sample.z,
            scores.brier(sample.chances, sample.observed, of.three_way),
            sample.log_loss,
        ]
    )
    position = pd.Index(sample.row).get_indexer(ledger_rows.fillna(-1).astype(int))
    return np.append(values, np.full((len(values), 1), np.nan), axis=1)[:, position]


def _figures(values: Floats, floor: int) -> dict[str, float]:
    above = (values[PLAYED] >= floor) | (not floor)
    return {
        name: statistic(values[row][above] if floored else values[row])
        for name, (row, statistic, floored) in FIGURES.items()
    }
