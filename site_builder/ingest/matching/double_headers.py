"""Whether rows for the same teams on the same day are one game or two.

A *fixture* is a competition, a day and two teams. Where its rows have the same result and nothing else tells
them apart, the rest of the log decides: a double-header's results agree only by chance.
"""

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from site_builder.ingest.matching.days import DAY
from site_builder.ingest.matching.match_facts import reject_pairs
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes

# Double-headers are rare. Past this many, a log's habit is to put the result on one of a game's rows.
MAX_HALF_PLAYED_GAMES, MAX_HALF_PLAYED_SHARE = 5, 0.2
# Results that would agree so often less than one time in ten are those of games logged again.
BY_CHANCE = 0.1


def games_of_the_day(log: pd.DataFrame) -> pd.Series:
    """0 for each row of its fixture's first game, and 1 for the second."""
    days = log.assign(day=log["kickoff"].dt.floor("D"))
    fixture = group_codes(days, ["competition", "day", "home", "away"])
    is_shared = np.bincount(fixture)[fixture] > 1
    if not is_shared.any():
        return pd.Series(0, log.index)
    rows = log.assign(fixture=fixture, game_number=log.get("game_number", np.nan))[is_shared]
    rows = rows.assign(
        forecast=group_codes(rows, ["model", *f.FORECAST_FIELDS, *f.question_fields(rows)]),
        settled=f.has_any(rows, f.RESULT_FIELDS),
        margin=f.margin_of(rows),
        total=f.total_of(rows),
    )
    forecast, number = rows["forecast"], rows["game_number"].fillna(1).clip(lower=1)
    slot = _split(_split(rows["fixture"], number, forecast), _sessions(rows), forecast)
    game = _split(_split(slot, rows["margin"], forecast), rows["total"], forecast)
    # Beside a score, a winner may be a shoot-out's.
    has_score = rows["margin"].notna().groupby(game).transform("any")
    game = _split(game, rows["outcome"].mask(has_score), forecast)
    game = _split(game, _twin_results(rows.assign(slot=slot, game=game), log), forecast)
    last_result = log["kickoff"][f.has_any(log, f.RESULT_FIELDS)].max()
    _reject_half_played(rows.assign(game=game), int(fixture.max()) + 1, last_result)
    return (game - game.groupby(rows["fixture"]).transform("min")).reindex(log.index, fill_value=0)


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
        chance = chance_of_one_result(log) if agrees.nunique() > 1 else 0
        are_most = 2 * coincidences(agrees, chance) >= agrees.sum()
        if chance and (are_most or chance_of_agreeing(agrees, chance) >= BY_CHANCE):
            places.update(kind.loc[kind["agrees"], "place"])
    return places


def chance_of_one_result(log: pd.DataFrame) -> float:
    """That two of the log's results, drawn at random, are the same."""
    counts = np.bincount(group_codes(log[f.has_any(log, f.RESULT_FIELDS)], list(f.RESULT_FIELDS)))
    games = int(counts.sum())
    return float(counts @ (counts - 1) / (games * (games - 1))) if games > 1 else 1.0


def coincidences(agrees: pd.Series, chance: float) -> float:
    """How many of these pairs are two games that agree, as estimated from the number that do not."""
    return float((~agrees).sum() * chance / (1 - chance)) if chance < 1 else np.inf


def chance_of_agreeing(agrees: pd.Series, chance: float) -> float:
    """That at least so many of these pairs agree, if each does with that `chance`."""
    return float(bdtrc(int(agrees.sum()) - 1, len(agrees), chance)) if agrees.any() else 1.0


def _split(game: pd.Series, sign: pd.Series, forecast: pd.Series) -> pd.Series:
    """Rows that differ in `sign` are different games. One without goes with its copy, or the only game."""
    if sign.nunique() <= 1:
        return game
    for keys in ([game, forecast], [game]):
        if sign.hasnans:
            lowest, highest = (sign.groupby(keys).transform(end) for end in ("min", "max"))
            sign = sign.fillna(lowest.where(lowest == highest))
    return sign.groupby([game, sign], dropna=False).ngroup()


def _sessions(rows: pd.DataFrame) -> pd.Series:
    """A number that rises with each kickoff hours after the last."""
    timed = rows[~rows["kickoff_is_date"]].sort_values("kickoff")
    fixture = timed["fixture"]
    session = (timed["kickoff"].groupby(fixture).diff() >= f.SAME_KICKOFF).groupby(fixture).cumsum()
    # Finished games that no model forecasts twice are told apart by their scores: a time may be mistyped.
    twice = timed.groupby(["fixture", "model"], dropna=False)["forecast"].transform("nunique") > 1
    return session.where((twice | ~timed["settled"]).groupby(fixture).transform("any")).reindex(rows.index)


def _reject_half_played(rows: pd.DataFrame, fixtures: int, last_result: pd.Timestamp) -> None:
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
    # Once later days have results too, no game of this day is still awaited.
    is_recent = (rows["kickoff"] + DAY >= last_result).to_numpy()
    if rows["game"][is_unclear].nunique() <= max(MAX_HALF_PLAYED_GAMES, MAX_HALF_PLAYED_SHARE * fixtures):
        reject_pairs(
            rows,
            other,
            is_unclear & is_recent,
            "is forecast twice, and only one row has a result. If it is one game, give both rows the result. "
            "If it is a double-header, give each game its time of day, game number or id.",
        )
