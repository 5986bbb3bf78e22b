"""Whether rows for the same teams on the same day are one game or two.

A *fixture* is a competition, a day and two teams. Where its rows have the same result and nothing else tells
them apart, the rest of the log decides: a double-header's results agree only by chance.
"""

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from site_builder.ingest.matching.match_facts import reject_pairs
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes
from site_builder.stats import Ints

# Double-headers are rare. Past this many, a log's habit is to put the result on one of a game's rows.
MAX_HALF_PLAYED_GAMES, MAX_HALF_PLAYED_SHARE = 5, 0.2
# Results that would agree so often less than one time in ten are those of games logged again.
BY_CHANCE = 0.1


def fixture_codes(rows: pd.DataFrame) -> Ints:
    """A number from 0 for each fixture."""
    key = pd.factorize(rows["kickoff"].dt.floor("D"))[0]
    for field in ("competition", "home", "away"):
        key = key * (len(rows[field].cat.categories) + 1) + rows[field].cat.codes.to_numpy() + 1
    return np.asarray(pd.factorize(key)[0])


def games_of_the_day(log: pd.DataFrame) -> pd.Series:
    """For rows with no id: 0 for each of its fixture's first game, and 1 for the second."""
    fixture = fixture_codes(log)
    is_shared = np.bincount(fixture)[fixture] > 1
    if not is_shared.any():
        return pd.Series(0, log.index)
    rows = slots(log.assign(fixture=fixture)[is_shared])
    rows["game"] = by_result(rows)
    rows["game"] = _split(rows["game"], _twin_results(rows, log), rows["forecast"])
    _reject_half_played(rows, int(fixture.max()) + 1)
    return (rows["game"] - rows.groupby("fixture")["game"].transform("min")).reindex(log.index, fill_value=0)


def slots(rows: pd.DataFrame, trusting_times: bool = False) -> pd.DataFrame:
    """With each row's `slot`: its `fixture`, split by game number and time of day."""
    rows = rows.assign(
        forecast=group_codes(rows, ["model", *f.FORECAST_FIELDS, *f.question_fields(rows)]),
        settled=f.has_any(rows, f.RESULT_FIELDS),
        game_number=rows.get("game_number", np.nan),
    )
    numbered = _split(rows["fixture"], rows["game_number"].fillna(1).clip(lower=1), rows["forecast"])
    return rows.assign(slot=_split(numbered, _sessions(rows, trusting_times), rows["forecast"]))


def by_result(rows: pd.DataFrame) -> pd.Series:
    """Each `slot`, split by result."""
    game, margin = rows["slot"], pd.Series(f.margin_of(rows), rows.index)
    for sign in (margin, pd.Series(f.total_of(rows), rows.index)):
        game = _split(game, sign, rows["forecast"])
    # Beside a score, a winner may be a shoot-out's.
    has_score = margin.notna().groupby(game).transform("any")
    return _split(game, rows["outcome"].mask(has_score), rows["forecast"])


def _twin_results(rows: pd.DataFrame, log: pd.DataFrame) -> pd.Series:
    """0 and 1 for the two rows of each double-header whose games ended alike."""
    graded = rows[rows["settled"]].sort_values("line")
    keys = [graded["slot"], graded["model"].cat.codes, graded["origin"].cat.codes]
    by_author = graded.groupby(keys)
    issued = by_author["issued_at"]
    is_pair = (by_author["game"].transform("size") == 2) & ~(
        issued.transform("max") - issued.transform("min") > f.HOUR
    )
    pairs = graded.assign(
        place=by_author.cumcount(),
        agrees=by_author["game"].transform("nunique") == 1,
        is_copy=by_author["forecast"].transform("nunique") == 1,
    )[is_pair]
    places = pd.Series(np.nan, rows.index)
    # A model that forecasts both games alike does so in the double-headers that are plain to see.
    for _, kind in pairs.groupby("is_copy"):
        agrees = kind.drop_duplicates("slot")["agrees"]
        if not agrees.all() and chance_of_agreeing(agrees, log) >= BY_CHANCE:
            places.update(kind.loc[kind["agrees"], "place"])
    return places


def chance_of_agreeing(agrees: pd.Series, log: pd.DataFrame) -> float:
    """The chance that pairs of the log's games, drawn at random, have the same result as often as these."""
    if not agrees.any():
        return 1.0
    games = log[f.has_any(log, f.RESULT_FIELDS)]
    shares = np.bincount(group_codes(games, list(f.RESULT_FIELDS))) / len(games)
    return float(bdtrc(int(agrees.sum()) - 1, len(agrees), min(float(shares @ shares), 1.0)))


def _split(game: pd.Series, sign: pd.Series, forecast: pd.Series) -> pd.Series:
    """Rows that differ in `sign` are different games. One without goes with its copy, or the only game."""
    if sign.nunique() <= 1:
        return game
    for keys in ([game, forecast], [game]):
        if sign.hasnans:
            lowest, highest = (sign.groupby(keys).transform(end) for end in ("min", "max"))
            sign = sign.fillna(lowest.where(lowest == highest))
    return sign.groupby([game, sign], dropna=False).ngroup()


def _sessions(rows: pd.DataFrame, trusting_times: bool) -> pd.Series:
    """A number that rises with each kickoff hours after the last."""
    timed = rows[~rows["kickoff_is_date"]].sort_values("kickoff")
    fixture = timed["fixture"]
    session = (timed["kickoff"].groupby(fixture).diff() >= f.SAME_KICKOFF).groupby(fixture).cumsum()
    if trusting_times:
        return session.reindex(rows.index)
    # Finished games that no model forecasts twice are told apart by their scores: a time may be mistyped.
    twice = timed.groupby(["fixture", "model"], dropna=False)["forecast"].transform("nunique") > 1
    return session.where((twice | ~timed["settled"]).groupby(fixture).transform("any")).reindex(rows.index)


def _reject_half_played(rows: pd.DataFrame, fixtures: int) -> None:
    """A row with no result, beside another forecast that has one, may be a game still to be played."""
    rows = rows[rows["kickoff_is_date"] & rows["game_number"].isna() & rows["left_out"].isna()]
    rows = rows[f.has_forecast(rows)].reset_index(drop=True)
    # A double-header's games are listed in one file, so a row of another file is the same game again.
    in_file = (
        rows.index.to_series().where(rows["settled"]).groupby([rows["game"], rows["model"], rows["origin"]])
    )
    played = in_file.transform("last")
    is_copy = rows.groupby(["game", "forecast"])["settled"].transform("any")
    other = played.fillna(0).to_numpy(np.intp)
    issued = rows["issued_at"].to_numpy()
    would_count = ~(issued < issued[other]) & ~(issued > f.latest(rows, "kickoff"))
    is_unclear = (played.notna() & ~is_copy).to_numpy() & would_count
    if rows["game"][is_unclear].nunique() <= max(MAX_HALF_PLAYED_GAMES, MAX_HALF_PLAYED_SHARE * fixtures):
        reject_pairs(
            rows,
            other,
            is_unclear,
            "is forecast twice, and only one row has a result. If it is one game, give both rows the result. "
            "If it is a double-header, give each game its time of day, game number or id.",
        )
