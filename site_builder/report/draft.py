"""What a block is given."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from site_builder.project.settings import GateRules
from site_builder.report.discretion import FEWEST_POOLED
from site_builder.report.rows import Declared, TypedRow
from site_builder.schema.fields import MARKET_MODEL
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.paired import Paired, pair_with_base_rate, pair_with_market
from site_builder.scoring.scored import Scored
from site_builder.snapshot import Snapshot


@dataclass(frozen=True)
class Draft:
    """One model's part of the report in one competition, with the rows that earlier blocks have `found`."""

    snapshot: Snapshot
    games: Games
    of: Slice
    gate_rules: GateRules
    # Whether the competition's kill criterion has fired.
    is_frozen: bool
    leads: bool
    found: list[TypedRow] = field(default_factory=list)

    def rows_of(self, kind: type[Declared]) -> list[Declared]:
        return [row for row in self.found if type(row) is kind]

    @property
    def now(self) -> np.datetime64:
        return np.datetime64(self.snapshot.time or "NaT", "us")

    @property
    def is_market(self) -> bool:
        return self.of.model == MARKET_MODEL

    @cached_property
    def lines_withheld(self) -> bool:
        return bool(self.of.settled.pick(self.games.withheld).any())

    @property
    def fewest_games(self) -> int:
        """That a published figure may be of. Where the model is the market, each is made from lines."""
        return FEWEST_POOLED if self.lines_withheld else 1

    @cached_property
    def upcoming(self) -> Scored:
        return self.of.unsettled.take(~(self.of.unsettled.latest_kickoff <= self.now))

    @cached_property
    def against_base_rate(self) -> tuple[str | None, Paired] | None:
        return pair_with_base_rate(self.of.settled, self.of.main_metric)

    @cached_property
    def against_market(self) -> dict[str, Paired]:
        return {} if self.is_market else pair_with_market(self.of.settled)
