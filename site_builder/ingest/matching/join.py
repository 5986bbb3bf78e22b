"""Finding the ledger's match for each row of another file. Nothing is joined by guesswork."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.matching.competitions import UNNAMED
from site_builder.ingest.matching.days import DAY, SIDES, TEAMS, days_of, on_one_calendar
from site_builder.ingest.matching.pairs import SCORE, alone_with, pair_up
from site_builder.ingest.matching.rounds import MAX_LAG, shared_rounds
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes
from site_builder.stats import Bools, Ints

SIDED_FIELDS = (SIDES, SCORE, f.GAMES_PLAYED_FIELDS, ("p_home", "p_away"))
# Past this share of shared ids that name other games, each file has numbered its own rows.
MAX_CONTRADICTED_IDS = 0.2
MANY_GAMES = 30


@dataclass(frozen=True)
class Joined:
    """For each row: its match, or −1, and whether it lists home and away the other way round."""

    match: Ints
    swapped: Bools


def find_matches(rows: pd.DataFrame, matches: pd.DataFrame, same_dates: bool) -> Joined:
    """`matches` has match number i in row i, and shares its categories with `rows`."""
    # Competitions help only where both files call them the same.
    names = rows["competition"]
    by_competition = bool(names.notna().all() and names.isin(matches["competition"].unique()).all())
    theirs, ours = _keys(rows, by_competition), _keys(matches, by_competition)
    if rounds := shared_rounds(rows, matches):
        theirs = theirs.assign(round=rounds.theirs.to_numpy(), is_aligned=rounds.is_aligned)
        ours = ours.assign(round=rounds.ours.to_numpy())
    match = _by_id(rows["match_id"], matches["match_id"], theirs, ours)
    is_open = (match < 0) & (theirs["home"] >= 0) & (theirs["away"] >= 0)
    if is_open.any():
        games, game_of_row = _distinct_games(theirs[is_open])
        match[is_open] = _by_teams(games, ours, same_dates)[game_of_row]
    unnamed, left = np.flatnonzero(matches["competition"] == UNNAMED), np.flatnonzero(match < 0)
    if by_competition and len(left) and 0 < len(unnamed) < len(matches):
        # A match that names no competition may be of any.
        rest, among = rows.take(left).reset_index(drop=True), matches.take(unnamed).reset_index(drop=True)
        match[left] = np.append(unnamed, -1)[find_matches(rest, among, same_dates).match]
    home, away = theirs["home"].to_numpy(), theirs["away"].to_numpy()
    is_turned = (home == ours["away"].to_numpy()[match]) | (away == ours["home"].to_numpy()[match])
    return Joined(match, (match >= 0) & (home >= 0) & (away >= 0) & (home != away) & is_turned)


def turned(rows: pd.DataFrame, swapped: Bools) -> pd.DataFrame:
    """With the `swapped` rows' teams, results and forecasts seen from the other side."""
    if not swapped.any():
        return rows
    other_side = {one: rows[other] for pair in SIDED_FIELDS for one, other in (pair, pair[::-1])}
    other_side |= {field: 0 - rows[field] for field in ("actual_margin", "pred_margin")}
    other_side["outcome"] = f.AWAY - rows["outcome"]
    return rows.assign(**{field: rows[field].mask(swapped, values) for field, values in other_side.items()})


def team_codes(table: pd.DataFrame) -> Ints:
    """A row for each game: the lower of its teams' codes, then the higher."""
    home, away = (table[side].cat.codes.to_numpy() for side in SIDES)
    return np.column_stack([np.minimum(home, away), np.maximum(home, away)])


def _keys(table: pd.DataFrame, by_competition: bool) -> pd.DataFrame:
    def numbers(field: str) -> np.ndarray:
        return table[field].to_numpy() if field in table else np.broadcast_to(np.nan, len(table))

    def codes(field: str) -> Ints:
        return table[field].cat.codes.to_numpy() if field in table else np.full(len(table), -1, np.int8)

    columns = {
        "competition": codes("competition") if by_competition else np.zeros(len(table), np.int8),
        **{field: codes(field) for field in (*SIDES, "season", "stage")},
        **{field: numbers(field) for field in (*SCORE, "neutral")},
        "number": np.maximum(numbers("game_number"), 1),
        "settled": ~np.logical_and.reduce([np.isnan(numbers(field)) for field in f.RESULT_FIELDS]),
        "time": table["kickoff"].to_numpy(),
        "is_date": table["kickoff_is_date"].to_numpy(),
        "day": days_of(table),
    }
    return pd.DataFrame(columns, copy=False)


def _by_id(their_ids: pd.Series, our_ids: pd.Series, theirs: pd.DataFrame, ours: pd.DataFrame) -> Ints:
    if their_ids.isna().all():
        return np.full(len(theirs), -1)
    distinct = pa.chunked_array(pa.array(our_ids)).combine_chunks().dictionary_encode()
    their_id = np.asarray(pc.index_in(pa.array(their_ids), distinct.dictionary).fill_null(-1), np.intp)
    # One number stands for an id and its competition, which is faster to look up than the pair.
    width = int(max(ours["competition"].max(), 0)) + 2
    our_key = np.asarray(distinct.indices.fill_null(-2), np.intp) * width + ours["competition"] + 1
    our_key = our_key.drop_duplicates(keep=False)
    position = pd.Index(our_key).get_indexer(their_id * width + theirs["competition"] + 1)
    match: Ints = np.append(our_key.index, -1)[position]
    comparable = np.flatnonzero((match >= 0) & (theirs["home"] >= 0) & (ours["home"].to_numpy()[match] >= 0))
    if len(comparable):
        match[comparable[_are_other_games(theirs.take(comparable), ours, match[comparable])]] = -1
    return match


def _are_other_games(theirs: pd.DataFrame, ours: pd.DataFrame, match: Ints) -> Bools:
    """Whether each row's teams and date deny that it is the match that has its id."""
    teams, found = theirs[SIDES].to_numpy(), ours[SIDES].to_numpy()[match]
    differs = (teams != found).any(axis=1) & (teams != found[:, ::-1]).any(axis=1)
    if not differs.any():
        return np.asarray(differs)
    are_known = np.isin(teams, ours[SIDES].to_numpy()).all(axis=1)
    far_apart = np.abs(theirs["time"].to_numpy() - ours["time"].to_numpy()[match]) > 2 * DAY
    denied = differs & (are_known | far_apart)
    # Another spelling stands for the same team in game after game.
    hosts = pd.DataFrame({"theirs": teams[differs, 0], "ours": found[differs, 0]})
    strays = len(hosts) - hosts.value_counts().groupby("theirs").max().sum()
    are_row_numbers = max(denied.sum(), strays) > MAX_CONTRADICTED_IDS * len(match)
    return np.asarray(differs | far_apart if are_row_numbers else denied)


def _distinct_games(rows: pd.DataFrame) -> tuple[pd.DataFrame, Ints]:
    """A row for each game, and each row's game. A feed may move a kickoff by minutes, or add a score."""
    # Undated games between two teams may differ only in their stage.
    rows = rows.assign(event=rows["stage"].where(rows["time"].isna()))
    keys = [*TEAMS, "season", "event", "time", "number", *SCORE]
    version = group_codes(rows, [key for key in keys if rows[key].notna().any()])
    versions = rows.take(np.unique(version, return_index=True)[1]).reset_index(drop=True).sort_values(keys)
    change = versions[keys].diff()
    is_new = change[TEAMS].ne(0).any(axis=1) | (change["time"] >= f.SAME_KICKOFF)
    is_new |= (change[["season", "event", "number", *SCORE]].abs() > 0).any(axis=1)
    game = (is_new.cumsum() - 1).sort_index().to_numpy()
    return versions[is_new].reset_index(drop=True), game[version]


def _by_teams(games: pd.DataFrame, ours: pd.DataFrame, same_dates: bool) -> Ints:
    games, ours = on_one_calendar(games, ours)
    dated, our_dated = games[games["time"].notna()], ours[ours["time"].notna()]
    straight = pair_up(dated, our_dated, same_dates)
    left = _apart_from(dated.drop(straight.index), our_dated.drop(straight))
    crossed = pair_up(_other_way_round(left), our_dated, same_dates)
    crossed = crossed[~_are_return_games(games, ours, straight, crossed)]
    match = pd.concat([straight, crossed]).reindex(games.index, fill_value=-1).to_numpy(copy=True)
    if len(dated) < len(games) or len(our_dated) < len(ours):
        if "round" in games:
            # The stages with no number keep their codes, below any round.
            games, ours = (
                one.assign(stage=one["round"].fillna(-3.0 - one["stage"])) for one in (games, ours)
            )
        for keys in (TEAMS, [*TEAMS, "stage"]):
            pairs = _without_dates(games[match < 0], ours[~ours.index.isin(match)], keys)
            if "round" in games:
                pairs = pairs[~_are_other_rounds(games, ours, pairs)]
            match[pairs["row"]] = pairs["match"]
    return np.asarray(match)


def _are_other_rounds(games: pd.DataFrame, ours: pd.DataFrame, pairs: pd.DataFrame) -> Bools:
    """Teams that meet once in each file may meet twice, with a game missing from each or still to come."""
    theirs, our_round = games.loc[pairs["row"]], ours["round"][pairs["match"]].to_numpy()
    last = theirs["season"].map(games.groupby("season")["round"].max())
    lag = (theirs["round"] - our_round).abs()
    return np.asarray((theirs["is_aligned"] & (lag > 0)) | ((our_round > last) & (lag > MAX_LAG)))


def _apart_from(games: pd.DataFrame, waiting: pd.DataFrame) -> pd.DataFrame:
    """By bare dates, a game near an unjoined one with the same home side is of that series."""
    dated = games[games["is_date"] | waiting["is_date"].any()].reset_index(names="game")
    pairs = dated[[*TEAMS, "day", "game"]].merge(waiting[[*TEAMS, "day"]], on=TEAMS, suffixes=("", "_ours"))
    return games.drop(pairs.loc[(pairs["day"] - pairs["day_ours"]).abs() <= 2 * DAY, "game"].unique())


def _are_return_games(
    games: pd.DataFrame, ours: pd.DataFrame, straight: pd.Series, crossed: pd.Series
) -> Bools:
    """For the pairs with their sides turned round. At a neutral site, either side may be called home."""
    theirs, found = games.loc[crossed.index], ours.loc[crossed]
    sites = np.array([theirs["neutral"], found["neutral"]])
    may_be_neutral = (sites != 0).all(axis=0)
    if len(straight) >= max(MANY_GAMES, 10 * len(crossed)):
        # Files that otherwise agree on who is at home have to say that the site was neutral.
        may_be_neutral &= (sites == 1).any(axis=0)
    is_other_day = theirs["day"].to_numpy() != found["day"].to_numpy()
    taken_at = games["time"][straight.index].groupby(straight).min().reindex(crossed).to_numpy()
    is_other_time = np.abs(theirs["time"].to_numpy() - taken_at) >= f.SAME_KICKOFF
    return np.asarray(is_other_time | (is_other_day & (~may_be_neutral | ~np.isnat(taken_at))))


def _other_way_round(games: pd.DataFrame) -> pd.DataFrame:
    return games.rename(columns={one: other for pair in (SIDES, SCORE) for one, other in (pair, pair[::-1])})


def _without_dates(theirs: pd.DataFrame, ours: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Where a file has no date, a game is named by `keys` that no other in either file has."""
    theirs, ours = theirs.assign(row=theirs.index), ours.assign(match=ours.index)
    # The same pair in another season is another game, even where the files have no season in common.
    by_season = (theirs["season"] >= 0).any() and (ours["season"] >= 0).any()
    keys = [*keys, "season"] if by_season else keys
    either_way = (theirs["neutral"] == 1) | (ours["neutral"] == 1).all()
    pairs = alone_with(pd.concat([theirs, _other_way_round(theirs[either_way])]), ours, keys)
    is_undated = (
        theirs["time"].isna()[pairs["row"]].to_numpy() | ours["time"].isna()[pairs["match"]].to_numpy()
    )
    return pairs[is_undated].drop_duplicates("row", keep=False)
