"""Results in a code of the file's own, such as 0, 1 and 2. The picks, in the same code, are its key."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import says_something
from site_builder.ingest.columns.names import parse_name
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.schema import fields as f

OF_A_RESULT = {"actual", "result", "winner"}
OF_A_PICK = {"forecast", "pick"}
# A pick may part from the chances in a few close games.
AGREEING = 0.95


def with_labels_decoded(layout: Layout) -> Layout:
    """Each label means the side that has the best chance wherever that label is picked."""
    if layout.preset.name or layout.has("home_score") or not layout.has("p_home"):
        return layout
    if layout.has("outcome") and not layout.has("pick"):
        return layout
    says = {at: parse_name(label, {}).says for at, label in enumerate(layout.sheet.header)}
    read = [layout.columns[field] for field in ("outcome", "actual_margin", "pick") if layout.has(field)]
    free = [at for at in (*read, *layout.ignored()) if layout.sheet.is_flat(at)]
    picks = [at for at in free if says[at] & OF_A_PICK and says[at] <= OF_A_PICK | OF_A_RESULT | {""}]
    results = [at for at in free if says[at] & OF_A_RESULT and says[at] <= OF_A_RESULT | {""}]
    for pick in picks if results else ():
        if not (key := _key(layout, pick)):
            continue
        for result in results:
            labels = _labels(layout, result)
            # A draw is seldom anybody's pick.
            unpicked = set(labels.dropna().unique()) - key.keys()
            has_room = layout.has("p_draw") and "draw" not in key.values()
            if len(unpicked) <= has_room and labels.isin(key).any() and not _is_plain(key):
                return _decoded(layout, result, labels.map(key | dict.fromkeys(unpicked, "draw")))
    return layout


def _labels(layout: Layout, column: int) -> "pd.Series[str]":
    cells = layout.sheet.text(column).to_pandas().str.removesuffix(".0")
    return cells.where(says_something(layout.sheet, column))


def _key(layout: Layout, pick: int) -> dict[str, str]:
    labels = _labels(layout, pick)
    if labels.nunique() not in (2, 3):
        return {}
    home, draw, away = (
        parse_numbers(layout.sheet, layout.columns[field])[0] if layout.has(field) else np.zeros(len(labels))
        for field in f.PROBABILITY_FIELDS
    )
    away = away if layout.has("p_away") else (100 if (home > 10).any() else 1) - home - draw
    favoured = pd.Series(np.array(f.OUTCOMES)[np.argmax([home, draw, away], axis=0)]).where(home >= 0)
    counts = pd.crosstab(labels, favoured)
    key: dict[str, str] = counts.idxmax(axis=1).to_dict() if counts.size else {}
    is_sound = {"home", "away"} <= set(key.values()) and len(set(key.values())) == len(key)
    return key if is_sound and counts.max(axis=1).sum() >= AGREEING * counts.sum(axis=None) else {}


def _is_plain(key: dict[str, str]) -> bool:
    """A 1 for a home pick does not show whether a 1 for the result is the home side's win or the pick's."""
    return {label.lower(): side for label, side in key.items()} in (
        {"1": "home", "0": "away"},
        {"true": "home", "false": "away"},
    )


def _decoded(layout: Layout, column: int, outcomes: "pd.Series[str]") -> Layout:
    cells = pa.chunked_array([pa.array(outcomes.tolist(), pa.large_string(), from_pandas=True)])
    decoded = replace(layout, sheet=layout.sheet.with_cells(column, cells))
    return decoded.without("pick", "pick_won").reading(column, "outcome")
