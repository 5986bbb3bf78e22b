"""Bookmakers' lines may be licensed, so a figure that is made from them must pool enough to hide each one."""

from collections.abc import Iterable

import numpy as np

from site_builder.stats import Bools, Ints

FEWEST_POOLED = 5


def too_revealing(n: Ints, in_all: int) -> Bools:
    """The groups whose figure would give away a game's line, alone or taken from the figure of all games."""
    hidden = n < FEWEST_POOLED
    if in_all - n[~hidden].sum() == 1 and not hidden.all():
        hidden[np.where(hidden, np.inf, n).argmin()] = True
    return hidden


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
