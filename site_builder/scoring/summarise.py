"""Figures, with their intervals, for any grouping of the scored table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from site_builder.scoring.groupings import Groups, groups_of, is_by_team
from site_builder.scoring.scored import Scored
from site_builder.stats import Floats, scores
from site_builder.stats.intervals import Interval, interval
from site_builder.stats.statistics import Statistic, mean, rmse, sd

# Each figure is a statistic of one value a game.
FIGURES: dict[str, tuple[Callable[[Floats], Statistic], Callable[[Scored], Floats]]] = {
    "rmse": (rmse, lambda games: games.error),
    "mae": (mean, lambda games: np.abs(games.error)),
    "bias": (mean, lambda games: games.error),
    "sd_z": (sd, lambda games: games.z),
    "crps": (mean, lambda games: games.crps),
    "brier": (mean, lambda games: games.brier),
    "log_loss": (mean, lambda games: games.log_loss),
    "rps": (mean, lambda games: scores.ranked_probability_score(games.chances, games.observed)),
    "chance_bias": (mean, lambda games: scores.home_lead(games.chances - games.observed)),
    "total_rmse": (rmse, lambda games: games.total_error),
    "total_bias": (mean, lambda games: games.total_error),
}
# These change sign with the side that they are seen from.
SIDED = ("bias", "chance_bias")
# No other figure can be below 0, however wide the interval of a few games is.
SIGNED = (*SIDED, "total_bias")


@dataclass(frozen=True)
class Summary:
    """One group's games. Its figures are seen from the home side, or from `team` if the group is a team."""

    games: Scored
    team: int | None = None

    @property
    def n(self) -> int:
        return len(self.games)

    def statistic(self, figure: str) -> Statistic:
        statistic, values_of = FIGURES[figure]
        values = values_of(self.games)
        if self.team is not None and figure in SIDED:
            values = np.where(self.games.home == self.team, values, -values)
        return statistic(values)

    def value(self, figure: str) -> float:
        return self.statistic(figure).value

    def interval(self, figure: str) -> Interval:
        """From resampling teams."""
        found = interval(self.statistic(figure), self.games.pairings)
        return replace(found, low=0.0) if found.low < 0 and figure not in SIGNED else found


def summarise(scored: Scored, by: str | Groups) -> dict[Any, Summary]:
    """A summary for each group that has games. `by` names a grouping, or gives each label's games."""
    groups = by if isinstance(by, Mapping) else groups_of(scored, by)
    teams = {name: code for code, name in enumerate(scored.labels("home"))} if is_by_team(scored, by) else {}
    summaries = {label: Summary(scored.part(games), teams.get(label)) for label, games in groups.items()}
    return {label: summary for label, summary in summaries.items() if summary.n}
