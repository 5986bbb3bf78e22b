"""The one place where forecasts, results and the market meet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from site_builder.project.settings import Scoring
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.scoring.market import QUOTE_STATUSES, Consensus, Market, read_market
from site_builder.scoring.scored import Scored
from site_builder.scoring.seasons import with_games_played, with_seasons
from site_builder.scoring.statuses import NOT_SETTLED, SETTLED, STATUSES, statuses_of
from site_builder.stats import Bools, Ints

DEFAULT_FLOOR = 5


@dataclass(frozen=True, eq=False)
class Slice:
    """One model in one competition."""

    competition: str
    model: str
    # Of each of its ledger rows.
    statuses: Ints
    # In order of kickoff.
    settled: Scored
    unsettled: Scored
    floor: int
    floor_reason: str

    @cached_property
    def above_floor(self) -> Scored:
        """The settled games that the Calibration page scores."""
        return self.settled.part(self.settled.games_played >= self.floor) if self.floor else self.settled

    @cached_property
    def three_way(self) -> bool:
        return bool(self.settled.three_way.any() or self.unsettled.three_way.any())

    @cached_property
    def main_metric(self) -> str:
        """Log-loss, unless far fewer games have a probability than have a margin."""
        with_margin = np.count_nonzero(~np.isnan(self.settled.error))
        return "log_loss" if 2 * self.settled.has_chances.sum() >= with_margin else "rmse"

    def left_out(self) -> dict[str, int]:
        counts = dict(zip(STATUSES[:SETTLED], np.bincount(self.statuses).tolist(), strict=False))
        unknown = int(np.isnan(self.settled.games_played).sum()) if self.floor else 0
        below = len(self.settled) - len(self.above_floor) - unknown
        counts |= {"below_floor": below, "games_played_unknown": unknown}
        return {reason: n for reason, n in counts.items() if n}


@dataclass(frozen=True)
class Games:
    """`ledger` has the derived fields filled in, and each row's `status`."""

    ledger: pd.DataFrame
    matches: pd.DataFrame
    market: Market
    slices: tuple[Slice, ...]
    scoring: Scoring
    # The rows whose forecast is a bookmaker's past line, which may be licensed and so is not published.
    withheld: Bools

    def rivals(self, competition: str) -> list[Slice]:
        return [one for one in self.slices if one.competition == competition]

    def quote_counts(self, competition: str) -> dict[str, int]:
        """By status: the competition's quotes, and those that join no match."""
        counts = self._quote_counts[[self.matches["competition"].cat.categories.get_loc(competition), -1]]
        return {status: n for status, n in zip(QUOTE_STATUSES, counts.sum(axis=0).tolist(), strict=True) if n}

    @cached_property
    def _quote_counts(self) -> Ints:
        """By competition and status, with a last row for no match."""
        competition, statuses = self.matches["competition"].cat, len(QUOTE_STATUSES)
        none = len(competition.categories)
        row = np.append(competition.codes, none).astype(np.intp)[self.market.quote_match]
        cells = np.bincount(row * statuses + self.market.quote_status, minlength=(none + 1) * statuses)
        return cells.reshape(-1, statuses)


def join_games(dataset: Dataset, scoring: Scoring) -> Games:
    ledger = with_games_played(with_seasons(dataset.ledger, scoring.season_starts))
    matches = one_row_a_match(ledger)
    market = read_market(dataset.quotes, matches)
    if is_market := not f.has_forecast(ledger).any():
        ledger = with_market_forecasts(ledger, market.close)
    scored = Scored(ledger, market, scoring, np.arange(len(ledger)))
    status = statuses_of(scored)
    slices = tuple(
        _slice(competition, model, forecast, status, scored)
        for (competition, model), rows in sorted(
            ledger.groupby(["competition", "model"], observed=True).indices.items()
        )
        if len(forecast := rows[status[rows] != f.NOT_FORECAST])
    )
    withheld = np.full(len(ledger), is_market and not scoring.publish_lines)
    if withheld.any() and (status == SETTLED).any():
        withheld = ~(
            (status == NOT_SETTLED) & (scored.time >= np.fmax.reduce(scored.time[status == SETTLED]))
        )
    return Games(ledger.assign(status=status), matches, market, slices, scoring, withheld)


def with_market_forecasts(ledger: pd.DataFrame, at: Consensus) -> pd.DataFrame:
    match = ledger["match"].to_numpy()
    home, draw, away = at.chances[:, match]
    draw = np.where(draw > 0, draw, np.nan)
    return ledger.assign(
        p_home=home, p_draw=draw, p_away=away, pred_margin=at.margin[match], pred_total=at.total[match]
    )


def _slice(competition: str, model: str, rows: Ints, status: Ints, scored: Scored) -> Slice:
    in_order = rows[np.argsort(scored.time[rows], kind="stable")]
    settled, unsettled = (scored.take(in_order[status[in_order] == one]) for one in (SETTLED, NOT_SETTLED))
    played, min_games = settled.games_played, scored.scoring.min_games
    if len(played) and np.isnan(played).all():
        floor, reason = 0, "games_played_unknown"
    elif min_games is not None:
        floor, reason = min_games, "set"
    elif 2 * np.count_nonzero(played >= DEFAULT_FLOOR) >= max(len(played), 1):
        floor, reason = DEFAULT_FLOOR, "default"
    else:
        floor, reason = 0, "short_season"
    return Slice(competition, model, status[rows], settled, unsettled, floor, reason)
