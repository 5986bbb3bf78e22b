"""Whose figures a reader sees first."""

import logging
from collections.abc import Collection
from datetime import datetime

import numpy as np

from site_builder.errors import quoted
from site_builder.schema.fields import MARKET_MODEL, NO_TIME
from site_builder.scoring.games import Games, Slice

log = logging.getLogger(__name__)

BASELINE_MODELS = ("kalman", "elo", "poisson", "dixon-coles")
# A model whose last game is this long before the newest one's has been retired.
RETIRED = np.timedelta64(14, "D")


def by_prominence(games: Games, champions: Collection[Slice], time: datetime | None) -> list[Slice]:
    """The `primary`, then champions, then the user's own models: the current and the longest first."""
    wanted, now = games.scoring.primary, np.datetime64(time or "NaT", "us")
    last = {one: np.fmax.reduce(one.settled.time, initial=NO_TIME) for one in games.slices}
    newest = np.fmax.reduce(list(last.values()))

    def prominence(one: Slice) -> tuple[int | bool, ...]:
        return (
            sum(getattr(one, key) == name for key, name in wanted.items()),
            one in champions,
            one.model not in (*BASELINE_MODELS, MARKET_MODEL),
            len(one.settled) > 0,
            bool((one.unsettled.latest_kickoff > now).any()),
            bool(last[one] >= newest - RETIRED),
            len(one.settled),
            len(one.statuses),
        )

    ranked = sorted(games.slices, key=prominence, reverse=True)
    if prominence(ranked[0])[0] < len(wanted):
        names = " and ".join(map(quoted, wanted.values()))
        log.warning(f"site.yaml: primary names {names}, which this ledger lacks. The nearest is shown.")
    return ranked
