"""Whether rows with no id, for the same teams on the same day, are one game or two."""

import numpy as np
import pandas as pd

from site_builder.ingest.matching.match_facts import reject_pairs
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes

# Double-headers are rare. Past this many, a log's habit is to put the result on one of a game's rows.
MAX_HALF_PLAYED_GAMES, MAX_HALF_PLAYED_SHARE = 5, 0.2


def games_of_the_day(rows: pd.DataFrame, fixtures: int) -> pd.Series:
    """0 for each row of its `fixture`'s first game, 1 for the second. The log has `fixtures` in all."""
    rows = rows.assign(
        forecast=group_codes(rows, ["model", *f.FORECAST_FIELDS, *f.question_fields(rows)]),
        settled=f.has_any(rows, f.RESULT_FIELDS),
        game_number=rows.get("game_number", np.nan),
        margin=f.margin_of(rows),
    )
    signs = [rows["game_number"].fillna(1).clip(lower=1), _sessions(rows), rows["margin"], rows["home_score"]]
    game = rows["fixture"]
    for sign in signs:
        game = _split(game, sign, rows["forecast"])
    # Beside a score, a winner may be a shoot-out's.
    has_score = rows["margin"].notna().groupby(game).transform("any")
    game = _split(game, rows["outcome"].mask(has_score), rows["forecast"])
    _reject_half_played(rows.assign(game=game), fixtures)
    return game - game.groupby(rows["fixture"]).transform("min")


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
