"""Forecasts with no date: finding it from the time of issue, and stopping where too many need one."""

import logging

import numpy as np
import pandas as pd

from site_builder.errors import InputError, counted, printable
from site_builder.ingest.matching.days import DAY, SIDES, days_of
from site_builder.ingest.matching.rounds import round_numbers, shared_seasons
from site_builder.schema import fields as f

log = logging.getLogger(__name__)

# A forecast is for a game this soon, and another meeting this close to the issue or the game leaves a doubt.
SOON, CLOSE = 60 * DAY, 3 * DAY
# Past this many games, and this share of those played, the rest do not stand for the record.
FEW_LOST, MAX_LOST_SHARE = 4, 0.2


def with_next_meetings(rows: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """Such a row takes the day of its teams' first game on or after the day of issue."""
    is_undated = rows["kickoff"].isna() & rows[["issued_at", *SIDES]].notna().all(axis=1)
    if not is_undated.any():
        return rows
    games = results[[*SIDES, "neutral"]].assign(day=days_of(results)).dropna(subset=[*SIDES, "day"])
    other_way = games[games["neutral"] == 1].rename(columns={"home": "away", "away": "home"})
    games = pd.concat([games, other_way])[[*SIDES, "day"]].drop_duplicates()
    asked = rows[SIDES].assign(row=np.arange(len(rows)), issued=rows["issued_at"].dt.floor("D"))[is_undated]
    pairs = asked.merge(games)
    pairs = pairs[pairs["day"].between(pairs["issued"] - CLOSE, pairs["issued"] + SOON)]
    pairs = pairs[pairs["day"] <= pairs.groupby("row")["day"].transform("min") + CLOSE]
    days = pairs[~pairs["row"].duplicated(keep=False) & (pairs["day"] >= pairs["issued"])]
    kickoff = days.set_index("row")["day"].reindex(range(len(rows))).to_numpy()
    is_found = ~np.isnat(kickoff)
    return rows.assign(
        kickoff=rows["kickoff"].mask(is_found, kickoff), kickoff_is_date=rows["kickoff_is_date"] | is_found
    )


def check_told_apart(ledger: pd.DataFrame, spare: pd.DataFrame) -> None:
    """Stop if many forecasts lack a result only for want of a date. `spare` results have joined nothing."""
    if ledger["kickoff"].notna().all() and spare["kickoff"].notna().all():
        return
    games = ledger[ledger["left_out"].isna() & ledger["called_off"].isna()].drop_duplicates("match")
    is_settled = f.has_any(games, f.RESULT_FIELDS)
    waiting, spare = games[~is_settled], spare[f.has_any(spare, f.RESULT_FIELDS)]
    pairs = _possible_results(waiting, spare)
    # A log may forecast more of two teams' games than have been played.
    lost = int(pairs.groupby([*SIDES, "season"])[["row", "row_result"]].nunique().min(axis=1).sum())
    if not lost:
        return
    first, result = waiting.iloc[pairs["row"].iloc[0]], spare.iloc[pairs["row_result"].iloc[0]]
    undated = "forecasts" if pd.isna(first["kickoff"]) else "results"
    problem = printable(
        f"{first['origin']}, line {first['line']}: {first['home']} v {first['away']} may or may not be the "
        f"game in {result['origin']}, line {result['line']}. The {undated} have no date, so two teams' "
        f"games cannot be told apart, which leaves {counted(pairs['row'].nunique(), 'game')} with no result. "
        f"Give the {undated} a date column, or both files a match_id, or a season and a round."
    )
    # With nothing settled there is no figure to mislead, and every game may be still to come.
    if is_settled.any() and lost > max(FEW_LOST, MAX_LOST_SHARE * (lost + is_settled.sum())):
        raise InputError(f"{problem} A score of the other {is_settled.sum():,} would mislead.")
    log.warning(problem)


def _possible_results(waiting: pd.DataFrame, spare: pd.DataFrame) -> pd.DataFrame:
    """Each `row` with each `row_result` of its teams that no date, time of issue or round rules out."""
    ours, theirs = (
        table[[*SIDES, "kickoff"]]
        .assign(season=season, round=round_numbers(table), row=np.arange(len(table)))
        .dropna(subset=SIDES)
        for table, season in zip((waiting, spare), shared_seasons(waiting, spare), strict=True)
    )
    ours = ours.assign(issued=waiting["issued_at"].dt.floor("D"))
    pairs = pd.concat(
        one.merge(other, on=[*SIDES, "season"], suffixes=("", "_result"))
        for one, other in (
            (ours[ours["kickoff"].isna()], theirs),
            (ours[ours["kickoff"].notna()], theirs[theirs["kickoff"].isna()]),
        )
    )
    is_earlier = pairs["kickoff_result"] < pairs["issued"]
    is_earlier |= pairs["round_result"] < pairs["round"]
    return pairs[~is_earlier]
