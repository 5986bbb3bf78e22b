"""Columns that are worked out for a preset, where its publisher's own do not say a thing outright."""

import logging

import pandas as pd
import pyarrow as pa

from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.stats import Floats

log = logging.getLogger(__name__)

LAST_DAY_OF_REGULAR_SEASON = 132


def number_games(sheet: Sheet) -> Sheet:
    """An Elo file lists each game once, so two rows for one day and pair are a double-header."""
    games = pd.DataFrame({name: _text(sheet, name) for name in ("date", "team1", "team2")})
    # The baseball files run from the latest game back.
    is_forward = not len(games) or games["date"].is_monotonic_increasing
    number = games.groupby([sheet.codes, *games], dropna=False).cumcount(ascending=is_forward) + 1
    return _with(sheet, game_number=number.astype("str")) if (number > 1).any() else sheet


def split_pairs(sheet: Sheet) -> Sheet:
    """Kaggle's sides are the lower team id and the higher. Neither is at home."""
    parts = _text(sheet, "ID").str.extract(r"^(\d{4})_(\d+)_(\d+)$")
    return _with(
        sheet, season=parts[0], home=parts[1], away=parts[2], neutral=pd.Series(["true"] * len(sheet))
    )


def lower_id_first(sheet: Sheet) -> Sheet:
    """Its results name the winner first. A submission forecasts the tournament alone."""
    is_regular = _numbers(sheet, "DayNum") <= LAST_DAY_OF_REGULAR_SEASON
    if is_regular.any():
        log.info(f"{sheet.name}: {is_regular.sum():,} games are from the regular season, and are not read")
        sheet = sheet.keep(~is_regular)
    lower_won = _numbers(sheet, "WTeamID") < _numbers(sheet, "LTeamID")

    def sides(of_winner: str, of_loser: str) -> tuple[pd.Series, pd.Series]:
        won, lost = _text(sheet, of_winner), _text(sheet, of_loser)
        return won.where(lower_won, lost), lost.where(lower_won, won)

    (home, away), (home_score, away_score) = sides("WTeamID", "LTeamID"), sides("WScore", "LScore")
    return _with(
        sheet,
        match_id=_text(sheet, "Season") + "_" + home + "_" + away,
        home=home,
        away=away,
        home_score=home_score,
        away_score=away_score,
        neutral=pd.Series(["true"] * len(sheet)),
    )


def _numbers(sheet: Sheet, name: str) -> Floats:
    return parse_numbers(sheet, sheet.find(name)[0])[0]


def _text(sheet: Sheet, name: str) -> pd.Series:
    return pd.Series(pd.array(sheet.text(sheet.find(name)[0]), dtype="str"))


def _with(sheet: Sheet, **fields: pd.Series) -> Sheet:
    """A column that the file has by one of these names stands."""
    added = {name: cells for name, cells in fields.items() if not sheet.find(name)}
    return sheet.with_columns({name: pa.table({name: cells})[name] for name, cells in added.items()})


RESHAPES = {
    "fivethirtyeight-elo": number_games,
    "kaggle-pairs": split_pairs,
    "kaggle-results": lower_id_first,
}
