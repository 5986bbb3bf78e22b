"""Which way a model leans, whatever it forecasts."""

from dataclasses import dataclass

import numpy as np

from site_builder.schema import fields as f
from site_builder.scoring.scored import Scored
from site_builder.stats import Floats, Ints, scores


@dataclass(frozen=True)
class Lean:
    """Each game's forecast less its result. `metric` is one of `summarise.FIGURES`."""

    metric: str
    values: Floats
    least_variance: Floats | float = 0


def leans_of(games: Scored) -> list[Lean]:
    """Of the margin and of the chances, where there are any; failing both, of the total."""
    leans = [] if np.isnan(games.error).all() else [Lean("bias", games.error)]
    if games.has_chances.any() and not (leans and (games.has_chances <= ~np.isnan(games.error)).all()):
        home, away = games.chances[f.HOME], games.chances[f.AWAY]
        variance = (home + away - np.square(home - away)) / 4
        leans.append(Lean("chance_bias", scores.home_lead(games.chances - games.observed), variance))
    return leans or [Lean("total_bias", games.total_error)]


def place_of_lean(counts: Ints) -> Ints:
    """Which of `leans_of` speaks for some games, given how many have each: the first, unless far fewer do."""
    return np.where(2 * counts[0] >= counts[-1], 0, len(counts) - 1)


def lean_of(games: Scored) -> Lean:
    leans = leans_of(games)
    return leans[int(place_of_lean(np.array([np.count_nonzero(~np.isnan(one.values)) for one in leans])))]
