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
