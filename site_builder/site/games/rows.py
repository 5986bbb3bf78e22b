"""Any choice of games as the rows of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from site_builder.site.games.cells import TIMINGS, Cells
from site_builder.site.games.listing import Listing
from site_builder.site.games.phrases import Phrases
from site_builder.stats import Ints

# Where a row is shown: 0 is the home side's page, and 1 the away side's.
ELSEWHERE = 2


@dataclass(frozen=True)
class Rows:
    # The facts that hold for any of the rows, such as "clock" or "sealed".
    shape: frozenset[str]
    html: memoryview


class GameRows:
    def __init__(self, listing: Listing, team: Ints, names: Sequence[str], slugs: Sequence[str]) -> None:
        self._phrases = Phrases()
        cells = Cells(listing, team, names, slugs, self._phrases)
        in_order = (
            cells.date,
            cells.game,
            cells.neutral,
            cells.forecast,
            cells.result,
            cells.pick,
            cells.timing,
        )
        pieces = [("row", self._phrases.add(["\n<tr>"])[:1])]
        pieces += [(cell.__name__, piece) for cell in in_order for piece in cell() if piece.any()]
        self._cells = [cell for cell, _ in pieces]
        self._numbers = np.empty((3, len(listing), len(pieces)), np.int32)
        for column, (_, piece) in enumerate(pieces):
            self._numbers[..., column] = piece
        self._facts = list(cells.facts)
        # A bit for each fact.
        self._flags = np.sum([holds << bit for bit, holds in enumerate(cells.facts.values())], axis=0)
        self._layout = cache(self._layout_of)

    def table(self, games: Ints, shown_on: Ints | int) -> Rows:
        shape, columns = self._layout(int(np.bitwise_or.reduce(self._flags[games])))
        return Rows(shape, self._phrases.join(self._numbers[shown_on, games].take(columns, axis=1)))

    def _layout_of(self, flags: int) -> tuple[frozenset[str], Ints]:
        """A column that would be empty is left out, and so is what every row would say alike."""
        shape = frozenset(fact for bit, fact in enumerate(self._facts) if flags >> bit & 1)
        is_shown = {
            "row": True,
            "game": True,
            "neutral": "home" in shape,
            "timing": len(shape & set(TIMINGS)) > 1,
        }
        return shape, np.flatnonzero([is_shown.get(cell, cell in shape) for cell in self._cells])
