"""Two forecasts of the same games, scored by the same rule."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from site_builder.schema import fields as f
from site_builder.scoring.questions import Question, market_chance, questions_of
from site_builder.scoring.scored import Line, Scored
from site_builder.stats import Floats, scores
from site_builder.stats.statistics import average


@dataclass(frozen=True)
class Paired:
    """Each game's loss (for RMSE, its squared error) for us and for them, NaN where either has none."""

    games: Scored
    metric: str
    ours: Floats
    theirs: Floats

    @classmethod
    def of(cls, games: Scored, metric: str, ours: Floats, theirs: Floats) -> "Paired":
        absent = np.isnan(ours) | np.isnan(theirs)
        if absent.any():
            ours, theirs = np.where(absent, np.nan, ours), np.where(absent, np.nan, theirs)
        return cls(games, metric, ours, theirs)

    @cached_property
    def n(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.ours)))

    @cached_property
    def scores(self) -> tuple[float, float]:
        power = 0.5 if self.metric == "rmse" else 1
        return average(self.ours) ** power, average(self.theirs) ** power

    @cached_property
    def gap(self) -> Floats:
        """Its mean is our score less theirs. For RMSE that rests on a − b = (a² − b²) / (a + b)."""
        with np.errstate(invalid="ignore"):
            gap = self.ours - self.theirs
        return gap / (sum(self.scores) or 1) if self.metric == "rmse" else gap


def pair_errors(games: Scored, ours: Floats, theirs: Floats) -> Paired:
    return Paired.of(games, "rmse", np.square(ours), np.square(theirs))


def pair_chances(
    games: Scored, theirs: Floats, metric: str = "log_loss", ours: Floats | None = None
) -> Paired:
    """Where only one of the two offers a draw, it is taken out, and drawn games are set aside."""
    ours, theirs, draw_removed = scores.over_same_outcomes(games.chances if ours is None else ours, theirs)
    our_loss, their_loss = (loss_of(games, chances, metric) for chances in (ours, theirs))
    is_set_aside = draw_removed & (games.outcome == f.DRAW)
    return Paired.of(games, metric, our_loss, np.where(is_set_aside, np.nan, their_loss))


def loss_of(games: Scored, chances: Floats, metric: str) -> Floats:
    if metric == "rps":
        return scores.ranked_probability_score(chances, games.observed)
    is_own = chances is games.chances
    if metric == "brier":
        return games.brier if is_own else scores.brier(chances, games.observed, games.three_way)
    return games.log_loss if is_own else scores.log_loss(chances, games.observed)


def pair_answers(games: Scored, question: Question, theirs: Floats, metric: str = "log_loss") -> Paired:
    return Paired.of(games, metric, question.loss(question.chance, metric), question.loss(theirs, metric))


def pair_question_with_base_rate(games: Scored, question: Question) -> Paired:
    metric = "brier" if np.isinf(question.loss(question.chance, "log_loss")).any() else "log_loss"
    return pair_answers(games, question, np.full(len(games), average(question.happened)), metric)


def pair_with_market(games: Scored) -> dict[str, Paired]:
    """For each market that both price in some game."""
    pairs = {
        line.name: pair_errors(games, line.error, line.close - line.actual)
        for line in games.lines
        if not np.isnan(line.close).all()
    }
    if not np.isnan(games.market_chances[f.HOME]).all():
        pairs["moneyline"] = pair_chances(games, games.market_chances)
    for question in questions_of(games) if len(games.market.prices.offers) else []:
        pairs[question.name] = pair_answers(games, question, market_chance(games, question.name))
    return {market: paired for market, paired in pairs.items() if paired.n}


def base_rate(games: Scored) -> Floats:
    """How often each outcome happened in these games, among those that each forecast allows."""
    rates = np.full_like(games.chances, np.nan)
    allows_draw = games.chances[f.DRAW] > 0
    for kind in (allows_draw, ~allows_draw):
        if (counted := kind & games.has_chances).any():
            np.copyto(rates, games.observed.mean(axis=1, where=counted, keepdims=True), where=counted)
    return rates


def base_rate_error(line: Line) -> Floats:
    """Of always forecasting the mean of these games."""
    return average(line.actual[~np.isnan(line.error)]) - line.actual


def pair_with_base_rate(games: Scored, metric: str) -> tuple[str | None, Paired] | None:
    """On the result; or for a model that does not forecast that, with the name of what it does."""
    if metric == "log_loss" and games.has_chances.any():
        # One result that was given no chance makes log-loss infinite, and says nothing of the other games.
        return None, pair_chances(
            games, base_rate(games), "brier" if np.isinf(games.log_loss).any() else metric
        )
    for subject, line in ((None, games.spread), ("total", games.total)):
        if not np.isnan(line.error).all():
            return subject, pair_errors(games, line.error, base_rate_error(line))
    if question := max(questions_of(games), key=lambda question: question.n, default=None):
        return question.name, pair_question_with_base_rate(games, question)
    return None
