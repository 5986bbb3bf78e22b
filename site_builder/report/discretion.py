"""Bookmakers' lines may be licensed, so a figure that is made from them pools several games."""

from collections.abc import Iterable

import numpy as np

from site_builder.report.verdicts import MIN_GAMES_FOR_VERDICT
from site_builder.stats import Ints

FEWEST_POOLED = 5
MAX_POINTS = 60


def running_counts(games: int) -> Ints:
    """After how many games to give a running total. A step of one game would give away its line."""
    return np.arange(games, MIN_GAMES_FOR_VERDICT - 1, -max(games // MAX_POINTS + 1, FEWEST_POOLED))[::-1]


def may_show_profit(winners: Iterable[int]) -> list[bool]:
    """Which of some nested sets of bets may show their profit, given how many of each won.

    A loser costs one unit whatever its price, so two profits that differ by one winner give that winner's
    price. Where two sets clash, the one that comes first is shown.
    """
    shown, verdicts = {0}, []
    for won in winners:
        verdicts.append(not shown & {won - 1, won + 1})
        shown |= {won} if verdicts[-1] else set()
    return verdicts
