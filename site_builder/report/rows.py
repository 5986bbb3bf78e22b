"""The shape of a report's tables, and the verdicts that several blocks share."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from site_builder.schema.csv_form import time_text
from site_builder.stats import Ints
from site_builder.stats.intervals import Interval

Row = dict[str, Any]
Tables = dict[str, list[Row]]

MIN_GAMES_FOR_VERDICT = 30
TOO_FEW_GAMES = "too_few_games"
NOT_MEASURABLY_OFF = "not_measurably_off"
# Whichever of these a row has identify it, from one report to the next.
KEY_COLUMNS = (
    *(
        "competition",
        "model",
        "reason",
        "cutoff",
        "games_played",
        "band",
        "season",
        "market",
        "against",
        "metric",
    ),
    *("outcome", "bin", "period", "change", "from_game", "match_id", "side", "team", "round", "candidate"),
)


class Comparison(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    CANT_TELL_YET = "cant_tell_yet"


def judge(found: Interval, target: float, below: str, above: str, otherwise: str = NOT_MEASURABLY_OFF) -> str:
    if found.n < MIN_GAMES_FOR_VERDICT:
        return TOO_FEW_GAMES
    return below if found.high < target else above if found.low > target else otherwise


def judge_difference(difference: Interval) -> Comparison:
    """For a difference of losses, where lower is better."""
    if difference.n >= MIN_GAMES_FOR_VERDICT:
        if difference.high < 0 or difference.value == -math.inf:
            return Comparison.BETTER
        if difference.low > 0 or difference.value == math.inf:
            return Comparison.WORSE
    return Comparison.CANT_TELL_YET


def with_bounds(name: str, found: Interval) -> Row:
    return {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}


def name_games(ledger: pd.DataFrame, rows: Ints) -> list[Row]:
    """What a reader needs to recognise each of these ledger rows' matches."""
    chosen = ledger[["match_id", "home", "away", "kickoff", "kickoff_is_date"]].take(rows)
    columns = {name: chosen[name].tolist() for name in ("match_id", "home", "away")}
    return records(columns | {"kickoff": time_text(chosen, "kickoff").to_pylist()})


def records(columns: dict[str, Sequence[Any] | np.ndarray]) -> list[Row]:
    lists = [values.tolist() if isinstance(values, np.ndarray) else values for values in columns.values()]
    return [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=True)]


def strict(value: Any) -> Any:
    """For JSON: null for what is undefined, and "inf" for infinity."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(float(value))
    if isinstance(value, np.generic):
        return value.item()
    return str(value) if isinstance(value, StrEnum) else value
