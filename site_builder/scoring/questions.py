"""Yes-or-no questions about goals, settled from the score."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from site_builder.schema import fields as f
from site_builder.scoring.prices import OVER
from site_builder.scoring.scored import Scored
from site_builder.stats import Floats


@dataclass(frozen=True)
class Question:
    """`happened` is 1 or 0. It and `chance` are NaN for a game that lacks either."""

    name: str
    chance: Floats
    happened: Floats

    @property
    def n(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.happened)))

    def loss(self, chance: Floats, metric: str) -> Floats:
        if metric == "brier":
            return np.square(chance - self.happened)
        return np.asarray(-xlogy(self.happened, chance) - xlogy(1 - self.happened, 1 - chance))


def questions_of(games: Scored) -> list[Question]:
    """Those that can be scored in some game, the lowest line first."""
    return [question for name in question_names(games) if (question := _settle(games, name)).n]


def question_names(games: Scored) -> list[str]:
    return sorted((field.removeprefix("p_") for field in f.question_fields(games.ledger)), key=_line_of)


def _line_of(name: str) -> float:
    return float(name.removeprefix(OVER)) if name.startswith(OVER) else np.inf


def _settle(games: Scored, name: str) -> Question:
    chance = games.field(f"p_{name}")
    if name.startswith(OVER):
        goals, line = games.points, _line_of(name)
    else:
        goals, line = np.minimum(games.field("home_score"), games.field("away_score")), 0
    happened, unknown = goals > line, np.isnan(chance + goals)
    return Question(name, np.where(unknown, np.nan, chance), np.where(unknown, np.nan, happened))


def market_chance(games: Scored, question: str) -> Floats:
    quoted = games.market.prices.of(question)
    return games.of_match(quoted.chances[f.HOME]) if quoted else np.full(len(games), np.nan)
