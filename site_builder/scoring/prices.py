"""What the last quotes would have paid. No single one of these is ever published."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.stats import Floats

PRICE_COLUMNS = [f"{side}_price" for side in f.OUTCOMES]
OFFER_COLUMNS = ["match", "market", "line", "from_even", *f.OUTCOMES, *PRICE_COLUMNS]
OVER = "over_"


def market_of(name: str) -> int:
    """The code of a market, or of the one that prices a question."""
    return f.TOTAL if name.startswith(OVER) else f.WORDS["market"].index(name)


@dataclass(frozen=True)
class Quoted:
    """The books' medians for each match, NaN where it has no price. Over and yes are in home's row."""

    line: Floats
    chances: Floats
    prices: Floats


@dataclass(frozen=True)
class Prices:
    """`offers` holds each book's last offers that price both sides, de-vigged."""

    offers: pd.DataFrame
    matches: int
    _quoted: dict[str, Quoted | None] = field(default_factory=dict)

    def of(self, name: str) -> Quoted | None:
        """For a market or a question."""
        if name not in self._quoted:
            self._quoted[name] = self._medians(name)
        return self._quoted[name]

    def _medians(self, name: str) -> Quoted | None:
        offers = self.offers[self.offers["market"] == market_of(name)]
        if name.startswith(OVER) and len(offers):
            offers = offers[offers["line"] == float(name.removeprefix(OVER))]
        if offers.empty:
            return None
        has_draw = offers["draw"] > 0
        by_line = offers[has_draw == has_draw.groupby(offers["match"]).transform("any")].groupby(
            ["match", "line"]
        )
        # Prices at different lines cannot be averaged. The one that most books offer is taken.
        best = (
            by_line.median()
            .assign(books=by_line.size())
            .reset_index()
            .sort_values(["books", "from_even"], ascending=[False, True], kind="stable")
            .drop_duplicates("match")
            .set_index("match")
            .reindex(pd.RangeIndex(self.matches))
        )
        chances, prices = (best[list(columns)].to_numpy().T for columns in (f.OUTCOMES, PRICE_COLUMNS))
        return Quoted(best["line"].to_numpy(), chances / np.sum(chances, axis=0), prices)
