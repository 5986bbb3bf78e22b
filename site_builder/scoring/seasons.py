"""Seasons and games played, for ledgers that do not state them."""

import logging
from itertools import pairwise

import numpy as np
import pandas as pd

from site_builder.errors import counted, printable
from site_builder.schema import fields as f
from site_builder.schema.dataset import one_row_a_match
from site_builder.stats import Floats, Ints

log = logging.getLogger(__name__)

MIN_BREAK_DAYS = 14
MIN_SEASON_DAYS = 270
# No league pauses this long in mid-season.
SURE_BREAK_DAYS = 120
NEW_TEAMS_SHARE = 0.04
MAX_LOGGED = 3


def with_seasons(ledger: pd.DataFrame, season_starts: str | None) -> pd.DataFrame:
    lacking = ledger["season"].isna() & ledger["kickoff"].notna()
    if not lacking.any():
        return ledger
    seasons = ledger["season"].astype(object).to_numpy(copy=True)
    dated = ledger.loc[ledger["kickoff"].notna(), ["competition", "kickoff", "home", "away", "season"]]
    first_days = {}
    for competition, games in dated.sort_values("kickoff", kind="stable").groupby(
        "competition", observed=True
    ):
        if games["season"].notna().any():
            seasons[games.index] = _nearest_stated(games)
        else:
            seasons[games.index], first_days[competition] = _derived(games, season_starts)
    _log_seasons(first_days)
    return ledger.assign(season=pd.Categorical(seasons))


def _log_seasons(first_days: dict[str, f.Times]) -> None:
    for competition, days in list(first_days.items())[:MAX_LOGGED]:
        shown = "… " * (len(days) > 4) + ", ".join(map(str, days[-4:]))
        log.info(f"Derived {counted(len(days), 'season')} for {printable(competition)}, starting {shown}")
    if len(first_days) > MAX_LOGGED:
        log.info(f"… and likewise for {len(first_days) - MAX_LOGGED:,} more.")


def _nearest_stated(games: pd.DataFrame) -> pd.Series:
    stated, times = games["season"].dropna(), games["kickoff"].to_numpy().view(np.int64)
    nearest = np.interp(times, times[games["season"].notna()], np.arange(len(stated))).round().astype(int)
    return games["season"].fillna(stated.iloc[nearest].set_axis(games.index))


def _derived(games: pd.DataFrame, season_starts: str | None) -> tuple[np.ndarray, f.Times]:
    """Each game's season, and each season's first day."""
    days = games["kickoff"].to_numpy().astype("datetime64[D]")
    teams = np.array([games[side].cat.codes for side in ("home", "away")])
    turns = _yearly(days, season_starts) if season_starts else _find_turns(days, teams)
    starts = np.unique(np.searchsorted(days, np.append(turns, days[0])))
    starts = starts[starts < len(days)]
    labels = _labels(days[starts], days[np.append(starts[1:], len(days)) - 1])
    return np.repeat(np.array(labels, dtype=object), np.diff(starts, append=len(days))), days[starts]


def _yearly(days: f.Times, month_and_day: str) -> f.Times:
    years = np.unique(days.astype("datetime64[Y]"))
    return np.array([f"{year}-{month_and_day}" for year in years], dtype="datetime64[D]")


def _find_turns(days: f.Times, teams: Ints) -> f.Times:
    """About once a year: at a break after which new teams appear, or else at the longest."""
    day = days.astype(np.int64)
    gap = np.diff(day, prepend=day[0])
    breaks = np.flatnonzero(gap >= MIN_BREAK_DAYS)
    if not len(breaks):
        return _yearly(days, "01-01") if day[-1] - day[0] > 366 else days[:0]

    def teams_change(at: int) -> bool:
        before = teams[:, np.searchsorted(day, day[at - 1] - 180) : at]
        after = np.unique(teams[:, at : np.searchsorted(day, day[at] + 45)])
        # Too few games before the break, and everyone after it looks new.
        seen_enough = before.shape[1] >= len(np.unique(before))
        return bool(
            seen_enough
            and gap[at] >= 2 * MIN_BREAK_DAYS
            and np.isin(after, before, invert=True).mean() >= NEW_TEAMS_SHARE
        )

    turns: list[int] = []
    for changes, length, at in sorted(
        ((teams_change(at), gap[at], at) for at in breaks.tolist()), reverse=True
    ):
        start = max((turn for turn in turns if turn < day[at]), default=day[0])
        end = min((day[np.searchsorted(day, turn) - 1] for turn in turns if turn > day[at]), default=day[-1])
        is_apart = all(abs(day[at] - turn) >= MIN_SEASON_DAYS for turn in turns)
        if is_apart and (changes or length >= SURE_BREAK_DAYS or end - start > 366):
            turns.append(day[at])
    return np.array(turns, dtype="datetime64[D]")


def _labels(first_days: f.Times, last_days: f.Times) -> list[str]:
    years = (first_days.astype("datetime64[Y]").astype(int) + 1970).tolist()
    for later, earlier in pairwise(reversed(range(len(years)))):
        years[earlier] = min(years[earlier], years[later] - 1)
    crosses = (last_days.astype("datetime64[Y]").astype(int) + 1970 > years).any()
    return [f"{year}–{(year + 1) % 100:02}" if crosses else str(year) for year in years]


def with_games_played(ledger: pd.DataFrame) -> pd.DataFrame:
    """Each team's settled games earlier in that competition and season."""
    countable = ledger[["kickoff", "home", "away"]].notna().all(axis=1)
    if not (countable & ledger[list(f.GAMES_PLAYED_FIELDS)].isna().any(axis=1)).any():
        return ledger
    log.info("Derived games played from each team's earlier results in the same competition and season")
    matches = one_row_a_match(ledger)
    played = f.has_any(matches, f.RESULT_FIELDS) & (matches["left_out"] != f.CANCELLED).to_numpy()
    team = np.concatenate([matches[side].cat.codes for side in ("home", "away")]).astype(np.intp)
    season = matches.groupby(["competition", "season"], observed=True, dropna=False).ngroup().to_numpy()
    moment = np.unique(matches["kickoff"].to_numpy(), return_inverse=True)[1]
    counts = _earlier(
        np.tile(season, 2) * (team.max() + 2) + team, np.tile(moment, 2), np.tile(played, 2)
    ).reshape(2, -1)
    return ledger.assign(
        **{
            field: ledger[field].mask(countable & ledger[field].isna(), count[ledger["match"]])
            for field, count in zip(f.GAMES_PLAYED_FIELDS, counts, strict=True)
        }
    )


def _earlier(group: Ints, moment: Ints, counts: np.ndarray) -> Floats:
    """For each row, how many rows of its group that count are at an earlier moment."""
    # In order of group and moment, it is a running count less its value where the group begins.
    key = group * (moment.max() + 1) + moment
    order = np.argsort(key)
    so_far = np.cumsum(counts[order]) - counts[order]
    at_group, at_moment = (
        np.maximum.accumulate(np.where(np.diff(values[order], prepend=values[order[0]] - 1) != 0, so_far, 0))
        for values in (group, key)
    )
    earlier = np.empty(len(key))
    earlier[order] = at_moment - at_group
    return earlier
