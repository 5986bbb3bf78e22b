"""The canonical tables: their fields, and what a time in them means.

Times are naive UTC. A bare date is stored as its midnight, with `<field>_is_date` set.
"""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

Times = NDArray[np.datetime64]

MATCH_KEYS = ("match_id", "competition", "kickoff", "home", "away")
MARGIN_FIELDS = ("pred_margin", "margin_sigma", "pred_total", "total_sigma")
PROBABILITY_FIELDS = ("p_home", "p_draw", "p_away")
FORECAST_FIELDS = (*MARGIN_FIELDS, *PROBABILITY_FIELDS)
SCORE_FIELDS = ("home_score", "away_score", "actual_margin", "actual_total")
RESULT_FIELDS = (*SCORE_FIELDS, "outcome")
# A file may also say these things in other ways, which are turned into the fields above.
FORECAST_COLUMNS = (
    *FORECAST_FIELDS,
    "pred_home_score",
    "pred_away_score",
    "pred_score",
    "p_pick",
    "pick_margin",
    "p_yes",
)
RESULT_COLUMNS = (*RESULT_FIELDS, "score", "score_away_first", "winning_margin", "away_won", "pick_won")
GAMES_PLAYED_FIELDS = ("home_games_played", "away_games_played")
LEDGER_FIELDS = (
    *("match_id", "competition", "season", "kickoff", "stage", "neutral", "home", "away"),
    *GAMES_PLAYED_FIELDS,
    *("model", "issued_at"),
    *FORECAST_FIELDS,
    *RESULT_FIELDS,
    *("overtime", "called_off", "settled_at", "first_sealed", "left_out"),
)
# A ledger may have more columns: labels that the user chose to group by, and chances for goal questions.
GROUP_PREFIX = "group:"
QUESTION_FIELD = re.compile(r"p_(over_\d+\.5|btts)")
QUOTE_FIELDS = ("book", "quoted_at", "phase", "market", "side", "line", "price", "volume")

TEXT_FIELDS = ("match_id", "competition", "season", "stage", "home", "away", "model", "book", "side")
TIME_FIELDS = ("kickoff", "issued_at", "settled_at", "first_sealed", "quoted_at")

HOME, DRAW, AWAY = 0, 1, 2
OUTCOMES = ("home", "draw", "away")
SIDES = (*OUTCOMES, "over", "under", "yes", "no")
# Fields with a fixed set of words are held as each word's position; NaN means none.
WORDS = {
    "neutral": ("false", "true"),
    "outcome": OUTCOMES,
    "overtime": ("false", "true"),
    "called_off": ("postponed", "cancelled"),
    "phase": ("open", "close"),
    "market": ("moneyline", "spread", "total", "btts", "other"),
    "left_out": ("duplicate", "cancelled", "decided_after_draw", "not_forecast", "unreadable", "superseded"),
}
MONEYLINE, SPREAD, TOTAL, BTTS, OTHER_MARKET = range(5)
OPEN, CLOSE = range(2)
DUPLICATE, CANCELLED, DECIDED_AFTER_DRAW, NOT_FORECAST, UNREADABLE, SUPERSEDED = range(6)

MARKET_MODEL = "market"
# Two files' times for one kickoff differ by less than this; a double-header's games differ by more.
SAME_KICKOFF = pd.Timedelta(hours=2.5).as_unit("us")
NO_TIME = np.datetime64("NaT", "us")
HOUR = np.timedelta64(1, "h")


def group_fields(table: pd.DataFrame) -> list[str]:
    """Each is a category of text, and belongs to its row: a model's version is one."""
    return sorted(name for name in table.columns.tolist() if name.startswith(GROUP_PREFIX))


def question_fields(table: pd.DataFrame) -> list[str]:
    """Each is a chance, and is part of its row's forecast."""
    return sorted(name for name in table.columns.tolist() if QUESTION_FIELD.fullmatch(name))


def ledger_fields(table: pd.DataFrame) -> list[str]:
    """All that may be sealed or published of this ledger."""
    return [*LEDGER_FIELDS, *question_fields(table), *group_fields(table)]


def earliest(table: pd.DataFrame, field: str) -> Times:
    """The first moment that each time can mean: a bare date begins in UTC+14."""
    return _shift_dates(table, field, -14)


def latest(table: pd.DataFrame, field: str) -> Times:
    """The last moment that each time can mean: a bare date ends in UTC−12."""
    return _shift_dates(table, field, 36)


def _shift_dates(table: pd.DataFrame, field: str, hours: int) -> Times:
    times: Times = table[field].to_numpy()
    is_date = table[f"{field}_is_date"].to_numpy()
    return np.where(is_date, times + hours * HOUR, times) if is_date.any() else times


def is_after(table: pd.DataFrame, field: str, start: Times, end: Times) -> NDArray[np.bool_]:
    """Whether each time is after a moment that is stored as `start` and may be as late as `end`.

    A bare date is after it only on a later day, since most forecasts are made on the day of the game.
    """
    return np.asarray(table[field].to_numpy() > np.where(table[f"{field}_is_date"].to_numpy(), start, end))


def has_any(table: pd.DataFrame, fields: tuple[str, ...]) -> NDArray[np.bool_]:
    return np.asarray(np.logical_or.reduce([~np.isnan(table[field].to_numpy()) for field in fields]))


def has_forecast(table: pd.DataFrame) -> NDArray[np.bool_]:
    return has_any(table, ("pred_margin", "pred_total", "p_home", "p_away", *question_fields(table)))


def margin_of(table: pd.DataFrame) -> NDArray[np.float64]:
    from_scores = table["home_score"].to_numpy() - table["away_score"].to_numpy()
    return np.asarray(np.where(np.isnan(from_scores), table["actual_margin"].to_numpy(), from_scores))


def total_of(table: pd.DataFrame) -> NDArray[np.float64]:
    from_scores = table["home_score"].to_numpy() + table["away_score"].to_numpy()
    return np.asarray(np.where(np.isnan(from_scores), table["actual_total"].to_numpy(), from_scores))


def outcome_of(table: pd.DataFrame) -> NDArray[np.float64]:
    """By the score where there is one, so a shoot-out does not count."""
    margin = margin_of(table)
    return np.asarray(np.where(np.isnan(margin), table["outcome"].to_numpy(), DRAW - np.sign(margin)))


def lead_of(table: pd.DataFrame) -> NDArray[np.float64]:
    """The margin, or failing that its sign."""
    margin = margin_of(table)
    return np.asarray(np.where(np.isnan(margin), DRAW - table["outcome"].to_numpy(), margin))


def lead_in_chances(
    home: NDArray[np.float64], draw: NDArray[np.float64], away: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The home side's chance less the visitor's. A side that is empty takes what remains."""
    rest = 1 - np.nan_to_num(draw)
    return np.where(np.isnan(home), rest - away, home) - np.where(np.isnan(away), rest - home, away)


def complete(columns: dict[str, object], fields: tuple[str, ...], length: int) -> pd.DataFrame:
    """A table with all of `fields`, empty where `columns` lacks them. An empty column takes no memory."""
    empty: dict[str, object] = {}
    for field in fields:
        if field in columns:
            continue
        if field in TIME_FIELDS:
            empty |= {field: np.broadcast_to(NO_TIME, length), f"{field}_is_date": np.zeros(length, bool)}
        elif field in TEXT_FIELDS:
            empty[field] = pd.array(pa.nulls(length, pa.large_string()), dtype="str")
        else:
            empty[field] = np.broadcast_to(np.nan, length)
    return pd.DataFrame(columns | empty, index=pd.RangeIndex(length), copy=False)
