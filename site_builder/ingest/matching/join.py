"""Finding the ledger's match for each row of an odds or results file. Nothing is joined by guesswork."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.schema.dataset import group_codes
from site_builder.schema.fields import HOUR, SAME_KICKOFF
from site_builder.stats import Bools, Ints

# The most that a time typed without its zone can be out by.
ZONE_SLIP = 14 * HOUR
DAY = 24 * HOUR
TEAMS = ["competition", "home", "away"]


@dataclass(frozen=True)
class Joined:
    """For each row: its match, or −1, and whether it lists home and away the other way round."""

    match: Ints
    swapped: Bools


def find_matches(rows: pd.DataFrame, matches: pd.DataFrame, same_dates: bool) -> Joined:
    """`matches` has match number i in row i, and shares its team categories with `rows`."""
    theirs, ours = _keys(rows, rows, matches), _keys(matches, rows, matches)
    match = _by_id(rows["match_id"], matches["match_id"], theirs, ours)
    open_rows = (match < 0) & (theirs["home"] >= 0) & (theirs["away"] >= 0) & theirs["time"].notna()
    if open_rows.any():
        fixture = group_codes(theirs[open_rows], list(theirs.columns))
        fixtures = theirs[open_rows].iloc[np.unique(fixture, return_index=True)[1]].reset_index(drop=True)
        match[open_rows] = _by_fixture(fixtures, ours, matches["neutral"].to_numpy(), same_dates)[fixture]
    home, away = theirs["home"].to_numpy(), theirs["away"].to_numpy()
    turned = (home == ours["away"].to_numpy()[match]) | (away == ours["home"].to_numpy()[match])
    return Joined(match, (match >= 0) & (home >= 0) & (away >= 0) & (home != away) & turned)


def _keys(table: pd.DataFrame, rows: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    # Competitions help only where both files call them the same.
    comparable = (
        rows["competition"].notna().all() and rows["competition"].isin(matches["competition"].unique()).all()
    )
    codes = {
        name: table[name].cat.codes.to_numpy().astype(np.intp) for name in ("competition", "home", "away")
    }
    codes["competition"] *= bool(comparable)
    return pd.DataFrame(
        codes | {"time": table["kickoff"].to_numpy(), "is_date": table["kickoff_is_date"].to_numpy()}
    )


def _by_id(their_ids: pd.Series, our_ids: pd.Series, theirs: pd.DataFrame, ours: pd.DataFrame) -> Ints:
    distinct = pa.chunked_array(pa.array(our_ids)).combine_chunks().dictionary_encode()
    their_code = np.asarray(pc.index_in(pa.array(their_ids), distinct.dictionary).fill_null(-1), np.intp)
    width = max(ours["competition"].max(), 0) + 2
    our_key = pd.Series(
        np.asarray(distinct.indices, np.intp) * width + ours["competition"] + 1
    ).drop_duplicates(keep=False)
    position = pd.Index(our_key).get_indexer(their_code * width + theirs["competition"] + 1)
    match = np.append(our_key.index, -1)[position]
    # Two files may each number their own rows from 1.
    teams, found = (
        np.sort(theirs[["home", "away"]].to_numpy()),
        np.sort(ours[["home", "away"]].to_numpy())[match],
    )
    if (teams >= 0).any():
        known = np.isin(teams, ours[["home", "away"]].to_numpy()).all(axis=1)
        far_apart = np.abs(theirs["time"].to_numpy() - ours["time"].to_numpy()[match]) > 2 * DAY
        match[
            (teams[:, 0] >= 0) & (found[:, 0] >= 0) & (teams != found).any(axis=1) & (known | far_apart)
        ] = -1
    return np.asarray(match)


def _by_fixture(fixtures: pd.DataFrame, ours: pd.DataFrame, neutral: np.ndarray, same_dates: bool) -> Ints:
    ours = ours[ours["time"].notna()]
    match = _pair_up(fixtures, ours, same_dates)
    rest = fixtures[match < 0].rename(columns={"home": "away", "away": "home"})
    turned = _pair_up(rest, ours, same_dates)
    # Away from a neutral site, the sides turned round on another day are the return game.
    same_day = rest["time"].dt.floor("D").to_numpy() == ours["time"].dt.floor("D").reindex(turned).to_numpy()
    match[match < 0] = np.where(same_day | (neutral[turned] != 0), turned, -1)
    return match


def _pair_up(fixtures: pd.DataFrame, ours: pd.DataFrame, same_dates: bool) -> Ints:
    theirs, ours = fixtures.assign(row=np.arange(len(fixtures))), ours.assign(match=ours.index)
    match = np.full(len(theirs), -1)
    timed = _by_kickoff(theirs[~theirs["is_date"]], ours[~ours["is_date"]])
    match[timed["row"]] = timed["match"]
    ordered = _in_order(theirs[match < 0], ours[~ours["match"].isin(match)], 0 * DAY if same_dates else DAY)
    match[ordered["row"]] = ordered["match"]
    return match


def _by_kickoff(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    ours = ours.drop_duplicates([*TEAMS, "time"], keep=False)
    return pd.merge_asof(
        theirs.sort_values("time"),
        ours.sort_values("time"),
        on="time",
        by=TEAMS,
        direction="nearest",
        tolerance=SAME_KICKOFF,
    ).dropna(subset="match")


def _in_order(theirs: pd.DataFrame, ours: pd.DataFrame, reach: np.timedelta64) -> pd.DataFrame:
    """Two teams' games on a run of days pair off, if both files list as many, each within `reach`."""
    both = pd.concat([theirs.assign(match=-1), ours.assign(row=-1)])
    both = both.assign(day=both["time"].dt.floor("D")).sort_values([*TEAMS, "time"], ignore_index=True)
    both["run"] = (both[TEAMS].diff().ne(0).any(axis=1) | (both["day"].diff() > reach)).cumsum()
    is_ours = both["match"] >= 0
    balanced = (2 * is_ours - 1).groupby(both["run"]).transform("sum") == 0
    left, right = (both[balanced & (is_ours == side)].reset_index(drop=True) for side in (False, True))
    close = (left["day"] - right["day"]).abs() <= reach
    close &= left["is_date"] | right["is_date"] | ((left["time"] - right["time"]).abs() <= ZONE_SLIP)
    close &= ~right.duplicated(["run", "time"], keep=False)
    sure = close.groupby(left["run"]).transform("all").astype(bool)
    return left.assign(match=right["match"])[sure]
