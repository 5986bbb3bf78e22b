"""Columns, one for each side, whose values sum to 1 or to 100. They are chances, whatever their names."""

from collections.abc import Iterator, Mapping

import numpy as np

from site_builder.ingest.columns.looks import looks_of, sums_to_one
from site_builder.ingest.columns.names import SIDES, Name
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.numbers import parse_numbers

# Without a word for a side, a result is told from the home side's view.
HOME_VIEW = {"win": "home", "w": "home", "loss": "away", "lose": "away", "l": "away"}
NOT_A_FORECAST = {"market", "other", "bet", "score"}


def named_sets(sheet: Sheet, names: Mapping[int, Name]) -> Iterator[tuple[dict[str, int], Name]]:
    """Each side's column, where the names differ only in the side; and what the names share."""
    sets: dict[Name, dict[str, int]] = {}
    for column, name in names.items():
        sided = [(word, kind) for word, kind in name.words if kind in SIDES]
        sides = [kind for _, kind in sided] or [
            HOME_VIEW[word] for word, _ in name.words if word in HOME_VIEW
        ]
        if len(sides) == 1:
            shared = Name(tuple(one for one in name.words if one not in sided and one[0] not in HOME_VIEW))
            sets.setdefault(shared, {}).setdefault(sides[0], column)
    for shared, columns in sets.items():
        is_sided = all(names[column].says & SIDES for column in columns.values()) or "draw" in columns
        is_a_set = is_sided and columns.keys() >= {"home", "away"} and not shared.says & NOT_A_FORECAST
        if is_a_set and _are_chances(sheet, list(columns.values())):
            yield columns, shared


def unnamed_sets(sheet: Sheet, columns: list[int]) -> Iterator[dict[str, int]]:
    """Three neighbours. The draw's chance varies least, and the home side is likelier to come first."""
    for first in columns:
        three = [first, first + 1, first + 2]
        if set(three) <= set(columns) and _are_chances(sheet, three):
            draw = min(three, key=lambda column: np.nanstd(parse_numbers(sheet, column)[0]))
            home, away = (column for column in three if column != draw)
            yield {"home": home, "draw": draw, "away": away}


def _are_chances(sheet: Sheet, columns: list[int]) -> bool:
    looks = (looks_of(sheet, column) for column in columns)
    return all(one & {"fraction", "hundred"} for one in looks) and sums_to_one(sheet, columns)
