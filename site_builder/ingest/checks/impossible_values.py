"""Values that are numbers, but impossible ones for their field or their row."""

from typing import Any

import numpy as np
import pandas as pd

from site_builder.ingest.columns.layout import Layout
from site_builder.schema import fields as f

SUM_TOLERANCE = 0.02 + 1e-9
SMALLEST_SIGMA = 1e-9


def mark_impossible(layout: Layout, rows: pd.DataFrame) -> None:
    """Such rows join the sheet's unreadable ones. A row that is there already is not blamed again."""
    is_new = ~layout.sheet.unreadable()

    def mark(bad: Any, field: str, problem: str) -> None:
        if layout.has(field):
            layout.sheet.mark_unreadable(np.asarray(bad) & is_new, layout.columns[field], problem)

    for field in ("margin_sigma", "total_sigma"):
        problem = "is not a standard deviation. Use a positive number, or leave it empty."
        mark(rows[field] < SMALLEST_SIGMA, field, problem)
    for field in f.GAMES_PLAYED_FIELDS:
        count = rows[field].to_numpy()
        problem = "is not a count of games. Use a whole number, or leave it empty."
        mark((count < 0) | (count > np.floor(count)), field, problem)
    for field, other in (("home_score", "away_score"), ("away_score", "home_score")):
        mark(rows[field] < 0, field, "is not a score. Leave the cell empty until the game is played.")
        problem = f"has no {field} beside it. Give both scores or neither, or add --map {field}=COLUMN."
        mark(rows[field].isna() & rows[other].notna(), other, problem)
    plays_itself = (rows["home"] == rows["away"]) & ~np.isnan(f.margin_of(rows))
    mark(plays_itself, "away", "is also the home team. Correct one of them.")

    home, _, away = chances = [rows[name].to_numpy() for name in f.PROBABILITY_FIELDS]
    excess = sum(map(np.nan_to_num, chances)) - 1
    # A side that is left empty takes what remains.
    is_off = (excess > SUM_TOLERANCE) | ((excess < -SUM_TOLERANCE) & ~np.isnan(home + away))
    problem = (
        "and the row's other probabilities do not sum to within 0.02 of 1. Correct them, or map the "
        "draw's column with --map p_draw=COLUMN."
    )
    mark(is_off, "p_home" if layout.has("p_home") else "p_away", problem)
