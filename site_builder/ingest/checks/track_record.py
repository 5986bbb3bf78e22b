"""One model's settled forecasts, as the parts of the plausibility check see them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from site_builder.errors import quoted
from site_builder.ingest.columns.labels import Labels
from site_builder.ingest.doubt import Doubt, Way
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.stats import Floats

# No stop rests on the statistics of fewer games.
MIN_GAMES = 30
# A t statistic. A model with no skill at all is this far below zero about once in 700 times.
AGAINST = -3
WAIVER = "If the file is right as it is, add --margin-sign home_minus_away."


@dataclass(frozen=True)
class TrackRecord:
    """`given` holds the user's own settings, some of which waive a part of the check."""

    name: str
    rows: pd.DataFrame
    labels: Labels
    given: Reading

    @cached_property
    def result(self) -> Floats:
        return f.lead_of(self.rows)

    @cached_property
    def margin(self) -> Floats:
        return np.asarray(self.rows["pred_margin"])

    @cached_property
    def lead(self) -> Floats:
        return f.lead_in_chances(*(self.rows[field].to_numpy() for field in f.PROBABILITY_FIELDS))

    @property
    def is_waived(self) -> bool:
        return self.given.margin_sign == "home_minus_away"

    def is_mapped(self, field: str) -> bool:
        return any(key in (field, self.key(field)) for key, _ in self.given.map)

    def key(self, field: str) -> str:
        return self.labels.prefix + field

    def column(self, *fields: str) -> str:
        """The first of these that the file has, for a message."""
        labels = [self.labels.of[field] for field in fields if field in self.labels.of]
        return f"column {quoted(labels[0])}" if labels else "the file of results"

    def doubt(self, problem: str, *ways: Way) -> Doubt:
        return Doubt(f"{self.name}: {problem}", *ways)


def correlation(forecast: Floats, result: Floats) -> tuple[float, int]:
    """Over the rows that have both, with their number. It is 0 where either is constant."""
    known = ~np.isnan(forecast + result)
    if not known.any():
        return 0, 0
    x, y = forecast[known] - forecast[known].mean(), result[known] - result[known].mean()
    scale = np.sqrt((x * x).sum() * (y * y).sum())
    return (x * y).sum() / scale if scale > 1e-9 else 0, len(x)


def agreement(forecast: Floats, result: Floats) -> float:
    """The correlation's t statistic, or 0 where the games are too few to judge by."""
    r, n = correlation(forecast, result)
    return float(r * np.sqrt((n - 2) / max(1 - r * r, 1e-9))) if n >= MIN_GAMES else 0
