"""The one measure of which way a model leans, whatever it forecasts."""

from dataclasses import dataclass

import numpy as np

from site_builder.schema import fields as f
from site_builder.scoring.scored import Scored
from site_builder.stats import Floats, scores


@dataclass(frozen=True)
class Lean:
    """Each game's forecast less its result. `metric` is one of `summarise.FIGURES`."""

    metric: str
    values: Floats
    least_variance: Floats | float = 0


def lean_of(games: Scored) -> Lean:
    """Of the margin, unless far fewer games have one than have a probability; failing both, of the total."""
    with_margin, with_chances = np.count_nonzero(~np.isnan(games.error)), games.has_chances.sum()
    if with_margin and 2 * with_margin >= with_chances:
        return Lean("bias", games.error)
    if not with_chances:
        return Lean("total_bias", games.total_error)
    home, away = games.chances[f.HOME], games.chances[f.AWAY]
    variance = (home + away - np.square(home - away)) / 4
    return Lean("chance_bias", scores.home_lead(games.chances - games.observed), variance)
