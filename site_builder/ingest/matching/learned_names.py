"""Learning from the schedule that two spellings are one team.

A table of *appearances* has each game twice, once for each `team`, with its `day` and `rival`.
A table of *pairs* has a `team` of theirs, the `twin` of ours that it may be, and the `games` that say so.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import DAY, days_of, is_habit
from site_builder.ingest.matching.join import Joined, find_matches, team_codes
from site_builder.ingest.matching.likeness import alike_pairs
from site_builder.ingest.matching.rounds import dated_by_rounds, shared_rounds
from site_builder.ingest.matching.team_names import followed_by, renamed
from site_builder.stats import Bools

PAIR = ["team", "twin"]
AS_OURS = {"team": "twin"}
# A name that is learned makes its rivals' names learnable. Real files need two or three rounds.
MAX_ROUNDS = 8


def join_learning(
    rows: pd.DataFrame, matches: pd.DataFrame, same_dates: bool
) -> tuple[Joined, dict[str, str]]:
    """As `find_matches`, with the spellings that had to be learned, each with the one that replaces it."""
    joined = find_matches(rows, matches, same_dates)
    names = _learn(rows, matches, joined)
    if not names and (rounds := shared_rounds(rows, matches)):
        theirs, ours = dated_by_rounds(rows, matches, rounds)
        names = _learn(theirs, ours, joined)
    if names:
        joined = find_matches(renamed(rows, names), renamed(matches, names), same_dates)
    return joined, names


def propose_names(rows: pd.DataFrame, matches: pd.DataFrame, joined: Joined) -> dict[str, str]:
    """Spellings, each in one file only, that meet one opponent on the same day. It may be a replacement."""
    if not (unjoined := _unjoined(rows, matches, joined)):
        return {}
    # Where the files date games differently, the same day may be the opponent's next game.
    if is_habit(pd.Series(days_of(rows) != days_of(matches)[joined.match])[joined.match >= 0]):
        return {}
    theirs, ours, all_theirs, all_ours = *unjoined, appearances(rows), appearances(matches)
    pairs = _same_rival(theirs, ours)
    pairs = pairs[~pairs["team"].isin(all_ours["team"]) & ~pairs["twin"].isin(all_theirs["team"])]
    pairs = _never_clashing(pairs, theirs, ours, all_theirs, all_ours)
    pairs = pairs[~pairs.duplicated("team", keep=False) & ~pairs.duplicated("twin", keep=False)]
    spelling = matches["home"].cat.categories
    return dict(sorted(zip(spelling[pairs["team"]], spelling[pairs["twin"]], strict=True)))


def suggest_names(rows: pd.DataFrame, matches: pd.DataFrame) -> dict[str, str]:
    """All that would be learned or proposed, for rows that joined nothing."""
    joined = Joined(np.full(len(rows), -1), np.zeros(len(rows), bool))
    names = _learn(rows, matches, joined)
    return names | propose_names(renamed(rows, names), renamed(matches, names), joined)


def _learn(rows: pd.DataFrame, matches: pd.DataFrame, joined: Joined) -> dict[str, str]:
    if not (unjoined := _unjoined(rows, matches, joined)):
        return {}
    spelling, names = matches["home"].cat.categories, dict[str, str]()
    theirs, ours, all_theirs, all_ours = *unjoined, appearances(rows), appearances(matches)
    for _ in range(MAX_ROUNDS):
        by_rivals = _same_rival(theirs, ours)
        rules = [by_rivals[by_rivals["rivals"] > 1], _same_id(theirs, ours), _alike(theirs, ours, spelling)]
        pairs = pd.concat(rules).groupby(PAIR, as_index=False)["games"].agg(games="sum", rules="size")
        pairs = _never_clashing(pairs, theirs, ours, all_theirs, all_ours)
        # Two names that are both in both files are likely to be two teams, so one rule is not enough.
        in_both = pairs["team"].isin(all_ours["team"]) & pairs["twin"].isin(all_theirs["team"])
        pairs = _one_each(pairs[~in_both | (pairs["rules"] > 1)])
        if pairs.empty:
            break
        # The ledger's spelling is kept. Where it has both, the one that the files share is.
        keeps_team = pairs["team"].isin(all_ours["team"])
        # Where the files share neither, the team was renamed, and its newer name is kept.
        last_day = all_ours.groupby("team")["day"].max()
        is_older = last_day.reindex(pairs["team"]).to_numpy() < last_day.reindex(pairs["twin"]).to_numpy()
        keeps_team &= ~(is_older & spelling[pairs["team"]].isin(names.values()))
        dropped = pairs["team"].mask(keeps_team, pairs["twin"])
        kept = pairs["twin"].mask(keeps_team, pairs["team"])
        names = followed_by(names, dict(zip(spelling[dropped], spelling[kept], strict=True)))
        code = np.arange(len(spelling))
        code[dropped] = kept
        theirs, ours, all_theirs, all_ours = (
            table.assign(team=code[table["team"]], rival=code[table["rival"]])
            for table in (theirs, ours, all_theirs, all_ours)
        )
        theirs, ours = _unshared(theirs, ours, ["team", "rival"])
        if theirs.empty or ours.empty:
            break
    return names


def _unjoined(rows: pd.DataFrame, matches: pd.DataFrame, joined: Joined) -> list[pd.DataFrame]:
    """The appearances, theirs and ours, that did not join under the same names. None if either has none."""
    teams, our_teams = team_codes(rows), team_codes(matches)
    agrees = (joined.match >= 0) & (teams == our_teams[joined.match]).all(axis=1)
    is_open, is_ours_open = ~agrees & (teams[:, 0] >= 0), our_teams[:, 0] >= 0
    is_ours_open[joined.match[agrees]] = False
    if not (is_open.any() and is_ours_open.any()):
        return []
    tables = [appearances(rows, is_open), appearances(matches, is_ours_open)]
    tables = [one[_is_near(one, other, [])] for one, other in (tables, tables[::-1])]
    tables = _unshared(tables[0], tables[1], ["team", "rival"])
    return tables if all(map(len, tables)) else []


def appearances(table: pd.DataFrame, wanted: Bools | None = None) -> pd.DataFrame:
    """Those that are `wanted` also have their `id`."""
    home, away = (table[side].cat.codes.to_numpy().astype(np.intp) for side in ("home", "away"))
    games = pd.DataFrame({"day": days_of(table), "team": home, "rival": away})
    if wanted is not None:
        games = games.assign(id=table["match_id"].array)[wanted]
    games = games[games["day"].notna() & (games["team"] >= 0) & (games["rival"] >= 0)].drop_duplicates()
    return pd.concat([games, games.rename(columns={"team": "rival", "rival": "team"})], ignore_index=True)


def _is_near(one: pd.DataFrame, other: pd.DataFrame, keys: Sequence[str]) -> Bools:
    """Whether the other table has the same `keys` within a day."""
    # One number stands for a day and the keys, which is several times as fast to look up.
    ones, others = (
        table["day"].to_numpy().astype("datetime64[D]").astype(np.int64) for table in (one, other)
    )
    a_day = 1
    for key in keys:
        size = 1 + int(max(one[key].to_numpy().max(initial=0), other[key].to_numpy().max(initial=0)))
        ones, others = ones * size + one[key].to_numpy(), others * size + other[key].to_numpy()
        a_day *= size
    known = pd.Index(pd.unique(others))
    return np.asarray(np.any([known.get_indexer(ones + shift) >= 0 for shift in (-a_day, 0, a_day)], axis=0))


def _unshared(theirs: pd.DataFrame, ours: pd.DataFrame, keys: Sequence[str]) -> list[pd.DataFrame]:
    return [theirs[~_is_near(theirs, ours, keys)], ours[~_is_near(ours, theirs, keys)]]


def _counted(meetings: pd.DataFrame) -> pd.DataFrame:
    meetings = meetings[meetings["team"] != meetings["twin"]]
    return meetings.groupby(PAIR, as_index=False).agg(games=("rival", "size"), rivals=("rival", "nunique"))


def _same_rival(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """They meet the same opponent on the same day, and it meets nobody else then."""
    theirs, ours = (
        table.drop(columns="id").drop_duplicates().drop_duplicates(["day", "rival"], keep=False)
        for table in (theirs, ours)
    )
    return _counted(theirs.merge(ours.rename(columns=AS_OURS), on=["day", "rival"]))


def _same_id(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """They share a match id whose date and other side agree."""
    meetings = theirs.dropna(subset="id").merge(ours.rename(columns=AS_OURS), on=["id", "rival"])
    return _counted(meetings[(meetings["day_x"] - meetings["day_y"]).abs() <= DAY])


def _alike(theirs: pd.DataFrame, ours: pd.DataFrame, spelling: pd.Index) -> pd.DataFrame:
    """Their game is like ours on both sides, and no other game of that day is."""
    names = spelling.tolist()
    found = alike_pairs(*({code: names[code] for code in table["team"].unique()} for table in (theirs, ours)))
    alike = pd.DataFrame(sorted(found), columns=PAIR, dtype=np.intp)
    ours = ours.drop(columns="id").rename(columns=AS_OURS | {"rival": "our_rival"})
    ours = pd.concat([ours.assign(day=ours["day"] + shift * DAY) for shift in (-1, 0, 1)])
    meetings = theirs.drop(columns="id").merge(alike).merge(ours)
    meetings = meetings.merge(alike.set_axis(["rival", "our_rival"], axis=1)).drop_duplicates()
    is_shared = meetings.duplicated(["day", "team", "rival"], keep=False)
    return _counted(meetings[~is_shared & ~meetings.duplicated(["day", "twin", "our_rival"], keep=False)])


def _never_clashing(
    pairs: pd.DataFrame,
    theirs: pd.DataFrame,
    ours: pd.DataFrame,
    all_theirs: pd.DataFrame,
    all_ours: pd.DataFrame,
) -> pd.DataFrame:
    """Two spellings clash when they meet different opponents on one day, in one file or between the two."""
    if pairs.empty:
        return pairs
    numbered = pairs[PAIR].assign(pair=pairs.index)

    def games_of(name: str, table: pd.DataFrame) -> pd.DataFrame:
        return table.merge(numbered, left_on="team", right_on=name)[["pair", "day", "rival"]]

    def clashes(one: pd.DataFrame, other: pd.DataFrame) -> pd.Series:
        same_day = one.merge(other, on=["pair", "day"])
        rivals = pd.MultiIndex.from_frame(same_day[["rival_x", "rival_y"]])
        may_be_one = (same_day["rival_x"] == same_day["rival_y"]) | rivals.isin(
            pd.MultiIndex.from_frame(pairs[PAIR])
        )
        return same_day.loc[~may_be_one, "pair"]

    within = [clashes(games_of("team", table), games_of("twin", table)) for table in (all_theirs, all_ours)]
    # Between files, only an opponent that both spell alike is known to be a different one.
    shared = np.intersect1d(all_theirs["team"].unique(), all_ours["team"].unique())
    unshared = _unshared(games_of("team", theirs), games_of("twin", ours), ["pair", "rival"])
    between = clashes(*(games[games["rival"].isin(shared)] for games in unshared))
    return pairs[~pairs.index.isin(pd.concat([*within, between]))]


def _one_each(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each name's best pair, if it has one. A further spelling of the same team waits for the next round."""
    best = pairs[pairs["games"] == pairs.groupby("team")["games"].transform("max")]
    best = best.drop_duplicates("team", keep=False).sort_values(["games", "team"], ascending=False)
    best = best.drop_duplicates("twin")
    return best[~best["twin"].isin(best["team"])]
