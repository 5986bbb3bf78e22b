"""Tables to Altair charts to SVG. This module is light, so that it can be imported without Altair."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Rows = list[dict[str, Any]]
# On a page each becomes the CSS variable of its name, so that charts follow the light or dark theme.
COLOURS = {"accent": "#17607d", "second": "#b4500f", "ink": "#1f2328", "muted": "#5d646c", "rule": "#e0ddd5"}


@dataclass(frozen=True)
class Recipe:
    """A chart is drawn from `tables`, once `least` rows of the first have a finite value in `column`."""

    tables: tuple[str, ...]
    column: str
    least: int = 2


# Each name is also a function in `kinds.py`, which takes those tables in that order.
RECIPES = {
    "rmse": Recipe(("buckets", "cumulative", "gates"), "rmse"),
    "sd_z": Recipe(("buckets", "cumulative", "gates"), "sd_z"),
    "pit": Recipe(("pit",), "share"),
    "reliability": Recipe(("reliability",), "observed", least=1),
    "score_over_time": Recipe(("score_over_time",), "running_score"),
    "running_lead": Recipe(("running_lead",), "lead"),
    "running_profit": Recipe(("running_profit",), "profit"),
    "breakdowns": Recipe(("breakdowns",), "drawn", least=1),
    "question_reliability": Recipe(("question_reliability",), "observed", least=1),
    "tournament_chances": Recipe(("tournament_chances",), "chance"),
    "history": Recipe(("history_figure",), "value"),
    "before_and_after": Recipe(("before_and_after",), "value"),
}


def inputs(name: str, tables: Mapping[str, Rows]) -> list[Rows] | None:
    """The chart's tables, or None where there is nothing to draw."""
    recipe = RECIPES[name]
    drawable = sum(
        row[recipe.column] not in (None, "inf", "-inf") for row in tables.get(recipe.tables[0], [])
    )
    return [tables[table] for table in recipe.tables] if drawable >= recipe.least else None
