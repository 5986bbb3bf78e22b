"""Why each headline figure moved.

The earlier games are turned into the later ones a cause at a time, and the figure is worked out after each
step. So the parts add up to the whole move; how it is split between two causes depends on their order.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from site_builder.scoring.games import Games, Slice
from site_builder.stats import Floats, scores
from site_builder.stats.statistics import average, root_mean_square, sd

# A forecast that changed in several ways is put under the first of these.
CAUSES = ("removed", "added", "forecasts_rewritten", "results_corrected", "settled")
PLAYED, ERROR, Z, BRIER, LOG_LOSS = range(5)
# Each figure's per-game value, its statistic, and whether the floor applies.
FIGURES: dict[str, tuple[int, Callable[[Floats], float], bool]] = {
    "rmse": (ERROR, root_mean_square, True),
    "bias": (ERROR, average, True),
    "sd_z": (Z, lambda z: sd(z).value, True),
    "brier": (BRIER, average, False),
    "log_loss": (LOG_LOSS, average, False),
}
ROUNDING = 1e-12


@dataclass(frozen=True)
class Explanation:
    """For one model in one competition. New games are those that have a result for the first time."""

    competition: str
    model: str
    # For each figure, how much of its move each cause made.
    parts: dict[str, dict[str, float]]
    of_new_games: dict[str, float]
    # The row of the pairs whose new result was least expected.
    biggest_miss: int | None


def explain(pairs: pd.DataFrame, before: Games, after: Games) -> Iterator[Explanation]:
    earlier = {(one.competition, one.model): one for one in before.slices}
    rows_of = pairs.groupby(["competition", "model"]).indices
    for new in after.slices:
        if (key := (new.competition, new.model)) in earlier and key in rows_of:
            yield _explain(pairs.iloc[rows_of[key]], earlier[key], new)


def _explain(pairs: pd.DataFrame, old: Slice, new: Slice) -> Explanation:
    values, later = _per_game(old, pairs["row_before"]), _per_game(new, pairs["row_after"])
    steps = {"start": _figures(values, old.floor)}
    for cause in CAUSES:
        values = np.where(pairs[cause].to_numpy(bool), later, values)
        steps[cause] = _figures(values, old.floor)
    steps |= {"other_details": _figures(later, old.floor), "floor": _figures(later, new.floor)}
    # A step that leaves no games has no figure; its effect passes to the next.
    effects = pd.DataFrame(steps).T.replace(np.inf, np.nan).ffill().diff()
    parts = {name: effect[effect.abs() > ROUNDING].to_dict() for name, effect in effects.items()}

    is_new = (pairs["outcome_before"].isna() & pairs["outcome_after"].notna()).to_numpy()
    fresh = later[:, is_new]
    miss = np.abs(fresh[ERROR]) if np.isnan(fresh[LOG_LOSS]).all() else fresh[LOG_LOSS]
    biggest = None if np.isnan(miss).all() else pairs.index[is_new][np.nanargmax(miss)]
    return Explanation(new.competition, new.model, parts, _figures(fresh, new.floor), biggest)


def _per_game(of: Slice, ledger_rows: pd.Series) -> Floats:
    """A column for each of `ledger_rows`, of NaN where that row is not a settled game."""
    sample = of.settled
    brier = scores.brier(sample.chances, sample.observed, of.three_way)
    values = np.array([sample.games_played, sample.error, sample.z, brier, sample.log_loss])
    position = pd.Index(sample.row).get_indexer(ledger_rows.fillna(-1).astype(int))
    return np.append(values, np.full((len(values), 1), np.nan), axis=1)[:, position]


def _figures(values: Floats, floor: int) -> dict[str, float]:
    above = (values[PLAYED] >= floor) | (not floor)
    return {
        name: statistic(values[row][above] if floored else values[row])
        for name, (row, statistic, floored) in FIGURES.items()
    }
