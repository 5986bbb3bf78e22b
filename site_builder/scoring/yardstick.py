"""A fair order for entries that forecast different games: by each one's gap to one and the same entry."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.schema import fields as f
from site_builder.scoring.entries import METRICS, Entry, Kind
from site_builder.scoring.paired import Paired, pair_chances
from site_builder.stats import Floats, Ints

MAX_MODELS_TRIED = 3
# The closing line is the yardstick unless a model shares this many times more games with the others.
LINE_PREFERENCE = 1.25


@dataclass(frozen=True)
class Yardstick:
    entry: Entry
    metric: str
    # For each match, its place among the entry's games, or −1.
    place: Ints

    @classmethod
    def of(cls, entry: Entry, metric: str) -> "Yardstick":
        place = np.full(len(entry.games.market.is_priced), -1, np.intp)
        known = np.flatnonzero(~np.isnan(entry.losses[metric]))
        place[entry.games.match[known]] = known
        return cls(entry, metric, place)

    def can_measure(self, other: Entry) -> bool:
        """Not its own versions, whose forecasts are the same as its own."""
        return self.metric in other.losses and (other.kind, other.model) != (Kind.VERSION, self.entry.model)

    def shared(self, other: Entry) -> int:
        if not self.can_measure(other):
            return 0
        return int(
            np.count_nonzero((self.place[other.games.match] >= 0) & ~np.isnan(other.losses[self.metric]))
        )

    def pair(self, other: Entry) -> Paired:
        """Over the other's games."""
        games, place = other.games, self.place[other.games.match]

        def beside(values: Floats) -> Floats:
            return np.where(place >= 0, values[..., place], np.nan)

        if self.metric == "log_loss":
            their_draw = beside(self.entry.games.chances[f.DRAW])
            if ((their_draw > 0) != (games.chances[f.DRAW] > 0))[place >= 0].any():
                return pair_chances(games, beside(self.entry.games.chances))
        return Paired.of(
            games, self.metric, other.losses[self.metric], beside(self.entry.losses[self.metric])
        )


def choose_yardstick(entries: Sequence[Entry]) -> Yardstick | None:
    """On the score that most models have: the entry that meets the most others, in the most games."""
    models = [entry for entry in entries if entry.kind == Kind.MODEL]
    metric = max(
        METRICS, key=lambda metric: [sum(metric in one.losses for one in some) for some in (models, entries)]
    )
    widest = sorted((one for one in models if metric in one.losses), key=lambda one: -len(one.games))
    lines = [one for one in entries if one.kind == Kind.CLOSING and metric in one.losses]

    def merit(yardstick: Yardstick) -> tuple[bool, int, float]:
        entry = yardstick.entry
        shared = [yardstick.shared(one) for one in entries if one is not entry and one.kind != Kind.OPENING]
        weight = LINE_PREFERENCE if entry.kind == Kind.CLOSING else 1
        return not np.isinf(entry.losses[metric]).any(), int(np.count_nonzero(shared)), weight * sum(shared)

    return max(
        (Yardstick.of(one, metric) for one in (*lines, *widest[:MAX_MODELS_TRIED])), key=merit, default=None
    )
