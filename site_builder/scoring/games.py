"""The one place where forecasts, results and the market meet. Every ledger row is scored or has a reason."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from site_builder.project.settings import Scoring
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.scoring.market import Market, read_market
from site_builder.scoring.scored import Sample, sample_of
from site_builder.scoring.seasons import with_games_played, with_seasons
from site_builder.stats import Bools, Ints

DEFAULT_FLOOR = 5
# A row takes the first of these that applies. Those of `left_out` are decided as files are read.
STATUSES = (
    *f.WORDS["left_out"],
    "no_forecast",
    "issued_after_kickoff",
    "not_settled",
    "no_margin_to_score",
    "settled",
)
NO_FORECAST, LATE, NOT_SETTLED, UNSCORABLE, SETTLED = range(len(f.WORDS["left_out"]), len(STATUSES))


@dataclass(frozen=True)
class Slice:
    """One model in one competition."""

    competition: str
    model: str
    # Of each of its ledger rows.
    statuses: Ints
    # In order of kickoff.
    settled: Sample
    unsettled: Sample
    floor: int
    floor_reason: str

    @cached_property
    def above_floor(self) -> Bools:
        """Which settled games the Calibration page scores."""
        return self.settled.games_played >= self.floor if self.floor else np.ones(len(self.settled), bool)

    @cached_property
    def above_floor_with_sigma(self) -> Bools:
        return self.above_floor & ~np.isnan(self.settled.z)

    @cached_property
    def three_way(self) -> bool:
        return bool((self.settled.chances[1] > 0).any() or (self.unsettled.chances[1] > 0).any())

    def left_out(self) -> dict[str, int]:
        counts = dict(
            zip(STATUSES[:SETTLED], np.bincount(self.statuses, minlength=SETTLED).tolist(), strict=False)
        )
        below = self.settled.games_played[~self.above_floor]
        unknown = int(np.isnan(below).sum())
        counts |= {"below_floor": len(below) - unknown, "games_played_unknown": unknown}
        return {reason: n for reason, n in counts.items() if n}


@dataclass(frozen=True)
class Games:
    """`ledger` has the derived fields filled in, and each row's `status`."""

    ledger: pd.DataFrame
    matches: pd.DataFrame
    market: Market
    slices: tuple[Slice, ...]
    scoring: Scoring

    def rivals(self, competition: str) -> list[Slice]:
        return [one for one in self.slices if one.competition == competition]


def join_games(dataset: Dataset, scoring: Scoring) -> Games:
    ledger = with_games_played(with_seasons(dataset.ledger, scoring.season_starts))
    matches = one_row_a_match(ledger)
    market = read_market(dataset.quotes, matches)
    if not f.has_forecast(ledger).any():
        ledger = _with_market_forecasts(ledger, market)
    sample = sample_of(ledger, scoring.tournament_stages)
    status = _statuses(ledger, sample)
    slices = tuple(
        _slice(competition, model, rows, status, sample, scoring.min_games)
        for (competition, model), rows in sorted(
            ledger.groupby(["competition", "model"], observed=True).indices.items()
        )
        if (status[rows] != f.NOT_FORECAST).any()
    )
    return Games(ledger.assign(status=status), matches, market, slices, scoring)


def _with_market_forecasts(ledger: pd.DataFrame, market: Market) -> pd.DataFrame:
    close, match = market.close, ledger["match"].to_numpy()
    home, draw, away = close.chances[:, match]
    draw = np.where(draw > 0, draw, np.nan)
    return ledger.assign(
        p_home=home, p_draw=draw, p_away=away, pred_margin=close.margin[match], pred_total=close.total[match]
    )


def _statuses(ledger: pd.DataFrame, sample: Sample) -> Ints:
    stated = ledger["left_out"].to_numpy()
    is_late = np.logical_or.reduce(
        [
            f.is_after(ledger, "issued_at", ledger[field].to_numpy(), f.latest(ledger, field))
            for field in ("kickoff", "settled_at")
        ]
    )
    status = np.select(
        [~np.isnan(stated), ~f.has_forecast(ledger), is_late],
        [np.nan_to_num(stated).astype(np.intp), NO_FORECAST, LATE],
        SETTLED,
    )
    if ledger["issued_at"].notna().any():
        in_time = ledger.loc[status == SETTLED, ["match", "model", "issued_at"]].sort_values(
            "issued_at", na_position="first", kind="stable"
        )
        status[in_time.index[in_time.duplicated(["match", "model"], keep="last")]] = f.SUPERSEDED
    status[(status == SETTLED) & np.isnan(sample.outcome)] = NOT_SETTLED
    status[(status == SETTLED) & np.isnan(sample.error) & ~sample.has_chances] = UNSCORABLE
    return status


def _slice(
    competition: str, model: str, rows: Ints, status: Ints, sample: Sample, min_games: int | None
) -> Slice:
    rows = rows[status[rows] != f.NOT_FORECAST]
    in_order = rows[np.argsort(sample.time[rows], kind="stable")]
    settled, unsettled = (
        sample.take(in_order[status[in_order] == wanted]) for wanted in (SETTLED, NOT_SETTLED)
    )
    played = settled.games_played
    if len(played) and np.isnan(played).all():
        floor, reason = 0, "games_played_unknown"
    elif min_games is not None:
        floor, reason = min_games, "set"
    elif 2 * np.count_nonzero(played >= DEFAULT_FLOOR) >= max(len(played), 1):
        floor, reason = DEFAULT_FLOOR, "default"
    else:
        floor, reason = 0, "short_season"
    return Slice(competition, model, status[rows], settled, unsettled, floor, reason)
