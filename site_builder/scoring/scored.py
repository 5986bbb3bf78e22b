"""The scored table: each forecast's error, z and losses, beside the facts of its match.

A column is worked out for the whole ledger when it is first asked for. A part of the table picks from it.
"""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from site_builder.project.settings import Scoring
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain
from site_builder.scoring.market import Market
from site_builder.stats import Bools, Floats, Ints, scores
from site_builder.stats.intervals import Pairings

log = logging.getLogger(__name__)

# Past this share of level games, a margin and σ do not give the chance of a win.
MAX_LEVEL_SHARE = 0.02

Values = TypeVar("Values", bound=NDArray[Any])


def _at(values: NDArray[Any], positions: Ints) -> NDArray[Any]:
    """An empty field is one value repeated, and goes on taking no memory."""
    if values.strides[-1] == 0:
        return np.broadcast_to(values[..., :1], (*values.shape[:-1], len(positions)))
    return values.take(positions, axis=-1)


class column(Generic[Values]):
    """Marks a method of `Scored` that gives a value for each row of the whole ledger."""

    def __init__(self, compute: Callable[["Scored"], Values]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, table: "Scored", owner: type) -> Values:
        if table.whole is table:
            values: NDArray[Any] = self._compute(table)
        elif table.within and isinstance(table.within[1], slice):
            values = getattr(table.within[0], self._name)[..., table.within[1]]
        else:
            values = table.pick(getattr(table.whole, self._name))
        table.__dict__[self._name] = values
        return cast(Values, values)


@dataclass(frozen=True)
class Line:
    """A margin or a total: as the model forecast it, as it came out, and as the market closed."""

    name: str
    market: int
    predicted: Floats
    sigma: Floats
    actual: Floats
    close: Floats
    open: Floats

    @cached_property
    def error(self) -> Floats:
        return self.predicted - self.actual


@dataclass(frozen=True, eq=False)
class Scored:
    """NaN means not known. Chances have a row for each of home, draw and away."""

    ledger: pd.DataFrame
    market: Market
    scoring: Scoring
    # The ledger's rows that this table holds.
    row: Ints
    _whole: "Scored | None" = None
    # For a part: the table that it is a part of, and where in it.
    within: "tuple[Scored, Ints | Bools | slice] | None" = None

    def __len__(self) -> int:
        return len(self.row)

    @property
    def whole(self) -> "Scored":
        return self if self._whole is None else self._whole

    def take(self, games: Ints | Bools) -> "Scored":
        """These games, as a table of their own."""
        if games.dtype == bool and games.all():
            return self
        return Scored(self.ledger, self.market, self.scoring, self.row[games], self.whole)

    def part(self, games: Ints | Bools | slice) -> "Scored":
        """These games, resampled with the same draws of teams as this table's other parts."""
        if isinstance(games, np.ndarray) and games.dtype == bool and games.all():
            return self
        return Scored(self.ledger, self.market, self.scoring, self.row[games], self.whole, (self, games))

    def pick(self, values: NDArray[Any]) -> NDArray[Any]:
        """This table's share of values that are given for every ledger row."""
        return values[..., self.row[0] : self.row[-1] + 1] if self._is_unbroken else _at(values, self.row)

    def field(self, name: str) -> NDArray[Any]:
        """A field of the ledger; for one of text, each row's place among its categories, or −1."""
        if name not in (fields := self.whole._fields):
            values = self.ledger[name].array
            fields[name] = values.codes if isinstance(values, pd.Categorical) else np.asarray(values)
        return self.pick(fields[name])

    def labels(self, name: str) -> list[str]:
        return list(self.ledger[name].cat.categories.tolist())

    @cached_property
    def _fields(self) -> dict[str, NDArray[Any]]:
        """Remembered, since pandas takes longer to find a column than a small table takes to use it."""
        return {}

    @cached_property
    def _is_unbroken(self) -> bool:
        rows = self.row
        return bool(len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all())

    @cached_property
    def pairings(self) -> Pairings:
        return (
            self.within[0].pairings.take(self.within[1]) if self.within else Pairings.of(self.home, self.away)
        )

    # The match.

    @column
    def match(self) -> Ints:
        return self.field("match")

    @column
    def home(self) -> Ints:
        return self.field("home")

    @column
    def away(self) -> Ints:
        return self.field("away")

    @column
    def season(self) -> Ints:
        return self.field("season")

    @column
    def is_neutral(self) -> Bools:
        return np.asarray(self.field("neutral") == 1)

    @column
    def time(self) -> f.Times:
        kickoff = self.field("kickoff")
        return np.where(np.isnat(kickoff), self.field("settled_at"), kickoff)

    @column
    def earliest_kickoff(self) -> f.Times:
        return f.earliest(self.ledger, "kickoff")

    @column
    def latest_kickoff(self) -> f.Times:
        return f.latest(self.ledger, "kickoff")

    @column
    def games_played(self) -> Floats:
        """By the less experienced side."""
        return np.asarray(np.minimum(*map(self.field, f.GAMES_PLAYED_FIELDS)))

    @column
    def in_tournament(self) -> Bools:
        return self.at_stages(self.scoring.tournament_stages)

    def at_stages(self, names: Collection[str]) -> Bools:
        """Whatever their case and punctuation."""
        wanted = set(map(plain, names))
        is_wanted = np.array([*(plain(stage) in wanted for stage in self.labels("stage")), False])
        return np.asarray(is_wanted[self.field("stage")])

    # What happened.

    @column
    def margin(self) -> Floats:
        return f.margin_of(self.ledger)

    @column
    def points(self) -> Floats:
        return f.total_of(self.ledger)

    @column
    def outcome(self) -> Floats:
        """In regular time."""
        by_score = f.outcome_of(self.ledger)
        return np.where((self.field("overtime") == 1) & ~np.isnan(by_score), f.DRAW, by_score)

    @column
    def winner(self) -> Floats:
        """Counting overtime and a shoot-out."""
        stated = self.field("outcome")
        return np.where(np.isnan(stated), f.outcome_of(self.ledger), stated)

    def result_for(self, two_way: Bools) -> Floats:
        """The outcome as a forecast means it: one that offers no draw is about who wins in the end."""
        return np.where(two_way, self.winner, self.outcome)

    @column
    def observed(self) -> Floats:
        return scores.observe(self.result_for(self.two_way), self.two_way)

    # The forecast.

    @column
    def sigma(self) -> Floats:
        return self.field("margin_sigma")

    @column
    def sealed_in_time(self) -> Bools:
        return np.asarray(f.latest(self.ledger, "first_sealed") <= self.earliest_kickoff)

    @column
    def issued_in_time(self) -> Bools:
        """By the ledger's own word."""
        return np.asarray(f.latest(self.ledger, "issued_at") <= self.earliest_kickoff)

    @column
    def two_way(self) -> Bools:
        return np.asarray(np.isnan(self.field("p_draw")))

    @column
    def chances(self) -> Floats:
        """As stated, an empty side taking what remains; or else from margin and σ, where ties are rare."""
        home, draw, away = map(self.field, f.PROBABILITY_FIELDS)
        draw = np.nan_to_num(draw)
        chances = np.array([home, draw, away])
        for side, other in ((f.HOME, away), (f.AWAY, home)):
            np.copyto(chances[side], np.maximum(1 - draw - other, 0), where=np.isnan(chances[side]))
        lead = self.field("pred_margin") / self.sigma
        derived = np.isnan(chances[f.HOME]) & ~np.isnan(lead)
        if derived.any() and (derived := derived & self._rarely_level()).any():
            log.info(f"Derived {derived.sum():,} probabilities from margin and σ")
            chances[::2, derived] = scores.gaussian_chances(lead[derived])[::2] * (1 - draw[derived])
        chances /= chances.sum(axis=0)
        return chances

    def _rarely_level(self) -> Bools:
        outcome, competition = f.outcome_of(self.ledger), self.field("competition")
        level, settled = (
            np.bincount(competition, flags) for flags in (outcome == f.DRAW, ~np.isnan(outcome))
        )
        return np.asarray((level <= MAX_LEVEL_SHARE * settled)[competition])

    @column
    def has_chances(self) -> Bools:
        return np.asarray(~np.isnan(self.chances[f.HOME]))

    @column
    def three_way(self) -> Bools:
        """Whether the model ever gives a draw a chance in this competition, which sets the Brier scale."""
        owner = self.field("competition").astype(np.intp) * len(self.labels("model")) + self.field("model")
        return np.asarray(np.isin(owner, np.unique(owner[self.chances[f.DRAW] > 0])))

    # How it did.

    @column
    def error(self) -> Floats:
        return np.asarray(self.field("pred_margin") - self.margin)

    @column
    def total_error(self) -> Floats:
        return np.asarray(self.field("pred_total") - self.points)

    @column
    def z(self) -> Floats:
        return self.error / self.sigma

    @column
    def log_loss(self) -> Floats:
        return scores.log_loss(self.chances, self.observed)

    @column
    def brier(self) -> Floats:
        return scores.brier(self.chances, self.observed, self.three_way)

    @column
    def crps(self) -> Floats:
        return scores.crps(self.error, self.sigma)

    # The market.

    def of_match(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each of these games, the value that is given for its match."""
        return _at(values, self.match)

    @cached_property
    def market_chances(self) -> Floats:
        return self.of_match(self.market.close.chances)

    @cached_property
    def spread(self) -> Line:
        """As the home side's margin."""
        lines = (self.of_match(at.margin) for at in (self.market.close, self.market.open))
        return Line("spread", f.SPREAD, self.field("pred_margin"), self.sigma, self.margin, *lines)

    @cached_property
    def total(self) -> Line:
        lines = (self.of_match(at.total) for at in (self.market.close, self.market.open))
        return Line(
            "total", f.TOTAL, self.field("pred_total"), self.field("total_sigma"), self.points, *lines
        )

    @property
    def lines(self) -> tuple[Line, Line]:
        return self.spread, self.total

    def aligned(self, other: "Scored", values: Floats) -> Floats:
        """Values of another table's games, for the same matches here; NaN for a match that it lacks."""
        if np.array_equal(self.match, other.match):
            return values
        position = pd.Index(other.match).get_indexer(self.match)
        return np.concatenate([values, np.full((*values.shape[:-1], 1), np.nan)], axis=-1)[..., position]
