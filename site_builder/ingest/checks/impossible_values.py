"""Values that are numbers, but impossible ones for their field or their row."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd

from site_builder.errors import Problems
from site_builder.ingest.columns.layout import Layout
from site_builder.schema import fields as f

SUM_TOLERANCE = 0.02 + 1e-9
SMALLEST_SIGMA = 1e-9
NOT_A_PROBABILITY = "is not a probability. Use 0 to 1, or a percentage like 55%."

# Takes which rows are bad, the field to point at, and the rest of the sentence.
Reject = Callable[[Any, str, str], None]


def check_values(layout: Layout, rows: pd.DataFrame, read: Collection[str], problems: Problems) -> None:
    """`read` holds the fields whose columns could be read; the others have been reported already."""

    def reject(bad: Any, field: str, problem: str) -> None:
        if field in read and layout.has(field):
            with problems:
                layout.sheet.reject(np.asarray(bad), layout.columns[field], problem)

    def were_read(*fields: str) -> bool:
        return all(field in read for field in fields if layout.has(field))

    _check_ranges(rows, reject)
    if were_read(*f.PROBABILITY_FIELDS):
        _check_sums(rows, "p_home" if "p_home" in read else "p_away", reject)
    if were_read("home_score", "away_score"):
        _check_results(rows, reject)


def _check_ranges(rows: pd.DataFrame, reject: Reject) -> None:
    for field in ("margin_sigma", "total_sigma"):
        problem = "is not a standard deviation. Use a positive number, or leave it empty."
        reject(rows[field] < SMALLEST_SIGMA, field, problem)
    for field in f.GAMES_PLAYED_FIELDS:
        count = rows[field].to_numpy()
        problem = "is not a count of games. Use a whole number, or leave it empty."
        reject((count < 0) | (count > np.floor(count)), field, problem)
    for field in ("home_score", "away_score"):
        reject(rows[field] < 0, field, "is not a score. Leave the cell empty until the game is played.")
    for field in (*f.PROBABILITY_FIELDS, *f.question_fields(rows)):
        reject((rows[field] < 0) | (rows[field] > 1), field, NOT_A_PROBABILITY)


def _check_sums(rows: pd.DataFrame, field: str, reject: Reject) -> None:
    home, _, away = chances = [rows[name].to_numpy() for name in f.PROBABILITY_FIELDS]
    in_range = ~np.logical_or.reduce([(chance < 0) | (chance > 1) for chance in chances])
    excess = sum(map(np.nan_to_num, chances)) - 1
    # A side that is left empty takes what remains.
    is_off = (excess > SUM_TOLERANCE) | ((excess < -SUM_TOLERANCE) & ~np.isnan(home + away))
    problem = (
        "and the row's other probabilities do not sum to within 0.02 of 1. Correct them, or map the "
        "draw's column with --map p_draw=COLUMN."
    )
    reject(in_range & is_off, field, problem)


def _check_results(rows: pd.DataFrame, reject: Reject) -> None:
    for field, other in (("home_score", "away_score"), ("away_score", "home_score")):
        problem = f"has no {field} beside it. Give both scores or neither, or add --map {field}=COLUMN."
        reject(rows[field].isna() & rows[other].notna(), other, problem)
    margin = f.margin_of(rows)
    problem = "is not home_score minus away_score. Correct one of them."
    reject(np.abs(margin - rows["actual_margin"]) > 1e-9, "actual_margin", problem)
    # A level score may have a winner, from a shoot-out.
    contradicted = (np.abs(margin) > 0) & (np.abs(rows["outcome"] - f.outcome_of(rows)) > 0)
    reject(contradicted, "outcome", "disagrees with the score. Correct one of them.")
    plays_itself = (rows["home"] == rows["away"]) & ~np.isnan(margin)
    reject(plays_itself, "away", "is also the home team. Correct one of them.")
