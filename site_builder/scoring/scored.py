"""One model's forecasts as arrays, ready for the statistics."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtr

from site_builder.schema import fields as f
from site_builder.schema.spelling import plain
from site_builder.stats import Bools, Floats, Ints, scores
from site_builder.stats.intervals import Pairings

log = logging.getLogger(__name__)

# Past this share of level games, a margin and σ do not give the chance of a win.
MAX_LEVEL_SHARE = 0.02


@dataclass(frozen=True)
class Sample:
    """A value for each game; `chances` has a row for each of home, draw and away. NaN means not known."""

    row: Ints
    match: Ints
    home: Ints
    away: Ints
    season: Ints
    time: f.Times
    games_played: Floats
    in_tournament: Bools
    pred_margin: Floats
    sigma: Floats
    pred_total: Floats
    total_sigma: Floats
    chances: Floats
    two_way: Bools
    margin: Floats
    total: Floats
    # By the score, and counting a shoot-out. They differ only when the score is level.
    outcome: Floats
    winner: Floats

    def __len__(self) -> int:
        return len(self.row)

    def take(self, games: Ints | Bools) -> "Sample":
        if games.dtype == bool and games.all():
            return self
        positions = np.flatnonzero(games) if games.dtype == bool else games
        arrays = [getattr(self, field.name) for field in fields(self)]
        if len(positions) and (np.diff(positions) == 1).all():
            # An unbroken run needs no copy.
            return Sample(*(array[..., positions[0] : positions[-1] + 1] for array in arrays))
        return Sample(*(array.take(positions, axis=-1) for array in arrays))

    @cached_property
    def schedule(self) -> Pairings:
        if not len(self) or min(self.home.min(), self.away.min()) < 0:
            return Pairings(self.home, self.away, self.home, 0)
        number = np.cumsum(np.bincount(np.append(self.home, self.away)) > 0) - 1
        home, away, teams = number[self.home], number[self.away], int(number[-1]) + 1
        pair = np.minimum(home, away) * teams + np.maximum(home, away)
        return Pairings(home, away, pair if teams * teams < len(self) else pd.factorize(pair)[0], teams)

    @cached_property
    def error(self) -> Floats:
        return self.pred_margin - self.margin

    @cached_property
    def z(self) -> Floats:
        return self.error / self.sigma

    @cached_property
    def has_chances(self) -> Bools:
        return np.asarray(~np.isnan(self.chances[0]))

    @property
    def result(self) -> Floats:
        """The outcome as the forecast meant it: a shoot-out settles a two-way forecast."""
        return np.where(self.two_way, self.winner, self.outcome)

    @cached_property
    def observed(self) -> Floats:
        return scores.observe(self.result, self.two_way)

    @cached_property
    def log_loss(self) -> Floats:
        return scores.log_loss(self.chances, self.observed)


def with_gaussian_chances(sample: Sample) -> Sample:
    """Probabilities from margin and σ however often games end level."""
    derived = _two_way_chances(sample.pred_margin / sample.sigma)
    return replace(sample, chances=np.where(sample.has_chances, sample.chances, derived))


def at_stages(ledger: pd.DataFrame, names: Collection[str]) -> Bools:
    """Which rows are at one of these stages, whatever their case and punctuation."""
    wanted, stages = set(map(plain, names)), ledger["stage"].cat
    return np.asarray(
        np.array([*(plain(stage) in wanted for stage in stages.categories), False])[stages.codes]
    )


def sample_of(ledger: pd.DataFrame, tournament_stages: Collection[str]) -> Sample:
    """Every row of the ledger."""

    def values(name: str) -> Floats:
        return np.asarray(ledger[name].to_numpy())

    def codes(name: str) -> Ints:
        return np.asarray(ledger[name].cat.codes.to_numpy(), np.int32)

    margin = f.margin_of(ledger)
    outcome = f.outcome_of(ledger)
    competition = codes("competition")
    level, settled = (np.bincount(competition, flags) for flags in (outcome == f.DRAW, ~np.isnan(outcome)))
    kickoff = values("kickoff")
    return Sample(
        row=np.arange(len(ledger)),
        match=ledger["match"].to_numpy(),
        home=codes("home"),
        away=codes("away"),
        season=codes("season"),
        time=np.where(np.isnat(kickoff), values("settled_at"), kickoff),
        games_played=np.minimum(*map(values, f.GAMES_PLAYED_FIELDS)),
        in_tournament=at_stages(ledger, tournament_stages),
        pred_margin=values("pred_margin"),
        sigma=values("margin_sigma"),
        pred_total=values("pred_total"),
        total_sigma=values("total_sigma"),
        chances=_chances(ledger, (level <= MAX_LEVEL_SHARE * settled)[competition]),
        two_way=np.isnan(values("p_draw")),
        margin=margin,
        total=values("home_score") + values("away_score"),
        outcome=outcome,
        winner=np.where(np.isnan(values("outcome")), outcome, values("outcome")),
    )


def _two_way_chances(lead: Floats) -> Floats:
    """From margin / σ. Each tail apart, since 1 − Φ rounds to 0 long before Φ does."""
    return np.array([ndtr(lead), 0 * lead, ndtr(-lead)])


def _chances(ledger: pd.DataFrame, rarely_level: Bools) -> Floats:
    home, draw, away = (ledger[field].to_numpy() for field in f.PROBABILITY_FIELDS)
    draw = np.where(np.isnan(draw), 0, draw)
    chances = np.array([home, draw, away])
    for side, other in ((0, away), (2, home)):
        np.copyto(chances[side], np.maximum(1 - draw - other, 0), where=np.isnan(chances[side]))
    lead = ledger["pred_margin"].to_numpy() / ledger["margin_sigma"].to_numpy()
    derived = np.isnan(chances[0]) & rarely_level & ~np.isnan(lead)
    if derived.any():
        log.info(f"Derived {derived.sum():,} probabilities from margin and σ")
        chances[::2, derived] = _two_way_chances(lead[derived])[::2] * (1 - draw[derived])
    return np.asarray(chances / chances.sum(axis=0))
