"""The competition of a match that two logs share, where one names none or they name it differently."""

import numpy as np
import pandas as pd

from site_builder.stats import Bools, Ints

UNNAMED = "All games"


def same_competition(theirs: pd.DataFrame, ours: pd.DataFrame, match: Ints) -> Bools:
    """Which of their matches stay joined to ours.

    Two names are one competition if they share most of the games that either has while both are playing.
    A men's and a women's league share only a few fixtures.
    """
    stays = match >= 0
    pairs = pd.DataFrame(
        {"theirs": theirs["competition"].array, "ours": ours["competition"].array.take(match)}
    )
    pairs = pairs[stays & (pairs != UNNAMED).all(axis=1) & (pairs["theirs"] != pairs["ours"])]
    for (their_name, our_name), shared in pairs.groupby(["theirs", "ours"], observed=True).groups.items():
        days = [
            table.loc[table["competition"] == name, "kickoff"].dt.floor("D")
            for table, name in ((theirs, their_name), (ours, our_name))
        ]
        games = [one.between(other.min(), other.max()).sum() for one, other in (days, days[::-1])]
        stays[shared] = 2 * len(shared) > min(games) > 0
    return stays


def with_shared_competitions(ours: pd.DataFrame, theirs: pd.DataFrame, match: Ints) -> list[pd.DataFrame]:
    """Both tables of matches, where each of theirs is joined to our `match`, or has −1."""
    our_names, their_names = (table["competition"].reset_index(drop=True) for table in (ours, theirs))
    row = np.flatnonzero(match >= 0)
    shared = pd.DataFrame({"theirs": their_names.array.take(row), "ours": our_names.array.take(match[row])})
    if (shared["theirs"] == shared["ours"]).all():
        return [ours, theirs]
    name = shared["ours"].mask(shared["ours"] == UNNAMED, shared["theirs"]).array
    our_names.iloc[match[row]], their_names.iloc[row] = name, name
    # Their other games of a competition that we call something else go with those that we share.
    synonyms = shared[(shared != UNNAMED).all(axis=1)].drop_duplicates().drop_duplicates("theirs", keep=False)
    for their_name, our_name in synonyms.itertuples(index=False):
        their_names[their_names == their_name] = our_name
    return [
        _by_teams(table.assign(competition=names))
        if (shared[side] == UNNAMED).any()
        else table.assign(competition=names)
        for table, names, side in ((ours, our_names, "ours"), (theirs, their_names, "theirs"))
    ]


def _by_teams(matches: pd.DataFrame) -> pd.DataFrame:
    """A match with no competition takes that of a team of its own that plays in just one."""
    names = matches["competition"].mask(matches["competition"] == UNNAMED)
    # Twice, for a game between two teams that are new to the league.
    for _ in range(2):
        played = pd.concat(pd.DataFrame({"team": matches[side], "name": names}) for side in ("home", "away"))
        only = played.dropna().drop_duplicates().drop_duplicates("team", keep=False).set_index("team")["name"]
        for side in ("home", "away"):
            names = names.fillna(only.reindex(matches[side]).set_axis(names.index))
    return matches.assign(competition=names.fillna(UNNAMED))
