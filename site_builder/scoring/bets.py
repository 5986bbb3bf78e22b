"""What one unit would have returned on each game, staked on the side with the model's largest edge."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from site_builder.schema import fields as f
from site_builder.scoring.prices import Quoted
from site_builder.scoring.questions import questions_of
from site_builder.scoring.scored import Line, Scored
from site_builder.stats import Bools, Floats, scores


@dataclass(frozen=True)
class Bets:
    """In order of kickoff. `expected` and `variance` are of the profit if the market's chances are right."""

    edge: Floats
    profit: Floats
    expected: Floats
    variance: Floats
    is_pre_closing: Bools

    def __len__(self) -> int:
        return len(self.edge)

    def over(self, min_edge: float) -> "Bets":
        chosen = self.edge > min_edge
        return Bets(*(values[chosen] for values in vars(self).values()))


def bets_of(games: Scored) -> dict[str, Bets]:
    """For each market and question in which some game has both a price and the model's chance."""
    found = {
        name: _stake(games, name, quoted, chances, won) for name, quoted, chances, won in _markets(games)
    }
    return {name: bets for name, bets in found.items() if len(bets)}


def _markets(games: Scored) -> Iterator[tuple[str, Quoted, Floats, Floats]]:
    """With the model's chances, and for each side the share of a stake that is won, or below 0 lost."""
    prices = games.market.prices
    if quoted := prices.of("moneyline"):
        yield "moneyline", quoted, *_moneyline(games, quoted)
    for line in games.lines:
        if quoted := prices.of(line.name):
            yield line.name, quoted, *_against_line(line, games.of_match(quoted.line))
    for question in questions_of(games) if len(prices.offers) else []:
        if quoted := prices.of(question.name):
            yield question.name, quoted, *_two_sides(question.chance, 2 * question.happened - 1)


def _moneyline(games: Scored, quoted: Quoted) -> tuple[Floats, Floats]:
    """With no price for a draw, a tie returns the stake. With one, the model must give a draw a chance."""
    two_way = games.of_match(quoted.chances[f.DRAW]) == 0
    chances = np.where(games.two_way & ~two_way, np.nan, scores.without_draw(games.chances, two_way))
    return chances, 2 * scores.observe(games.result_for(two_way), two_way) - 1


def _against_line(line: Line, quoted: Floats) -> tuple[Floats, Floats]:
    """A stake at a quarter line, such as 2.25, is split between the two lines either side of it."""
    to_beat = -quoted if line.market == f.SPREAD else quoted
    split = np.where(to_beat * 4 % 2 == 1, 0.25, 0)
    won = (np.sign(line.actual - to_beat - split) + np.sign(line.actual - to_beat + split)) / 2
    return _two_sides(ndtr((line.predicted - to_beat) / line.sigma), won)


def _two_sides(chance: Floats, won: Floats) -> tuple[Floats, Floats]:
    no_draw = np.zeros(len(chance))
    return np.array([chance, no_draw, 1 - chance]), np.array([won, no_draw, -won])


def _stake(games: Scored, name: str, quoted: Quoted, chances: Floats, won: Floats) -> Bets:
    fair, prices = games.of_match(quoted.chances), games.of_match(quoted.prices)
    edges = np.round(chances - fair, 9)
    usable = np.flatnonzero(~np.isnan(edges[f.HOME]) & ~np.isnan(won[f.HOME]))
    side = np.where(np.isnan(prices), -np.inf, edges)[:, usable].argmax(axis=0)
    edge, chance, price, result = (values[side, usable] for values in (edges, fair, prices, won))
    return Bets(
        edge=edge,
        profit=np.where(result > 0, result * (price - 1), result),
        expected=chance * price - 1,
        variance=chance * (1 - chance) * price**2,
        is_pre_closing=games.of_match(games.market.is_pre_closing(name))[usable],
    )
