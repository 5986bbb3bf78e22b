"""Columns, one for each side, whose values sum to 1 or to 100. They are chances, whatever their names."""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa

from site_builder.ingest.columns.looks import are_near_one, looks_of, sums_to_one
from site_builder.ingest.columns.names import SIDES, Name, parse_name
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.numbers import parse_numbers, read_prices

# Without a word for a side, a result is told from the home side's view.
HOME_VIEW = {"win": "home", "w": "home", "loss": "away", "lose": "away", "l": "away"}
NOT_A_FORECAST = {"market", "other", "likeliest", "bet", "score"}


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
        # Two scores may happen to sum to 100, but a draw has no score.
        add_up = are_near_one if "draw" in columns else sums_to_one
        if is_a_set and _are_shares(sheet, [*columns.values()]) and add_up(sheet, [*columns.values()]):
            yield columns, shared


def unnamed_sets(sheet: Sheet, columns: list[int]) -> Iterator[dict[str, int]]:
    """Three neighbours, for home, draw and away. One that varies far less is the draw's."""
    for first in columns:
        three = [first, first + 1, first + 2]
        if set(three) <= set(columns) and _are_shares(sheet, three) and sums_to_one(sheet, three):
            spread = {column: np.nanstd(parse_numbers(sheet, column)[0]) for column in three}
            draw = min(three, key=lambda column: spread[column] / (2 if column == first + 1 else 1))
            home, away = (column for column in three if column != draw)
            yield {"home": home, "draw": draw, "away": away}


def _are_shares(sheet: Sheet, columns: list[int]) -> bool:
    return all(looks_of(sheet, column) & {"fraction", "hundred"} for column in columns)


def with_odds_as_chances(sheet: Sheet) -> Sheet:
    """Where a model gives only its fair odds, each column of them gains one of the chances that they mean."""
    names = [parse_name(label, {}) for label in sheet.header]
    fair = [at for at, name in enumerate(names) if "odds" in name.says and name.says & {"forecast", "guess"}]
    if any("chance" in name.says for name in names) or not (fair and all(map(sheet.is_flat, fair))):
        return sheet
    wider = sheet.with_columns(
        {
            f"{name.words_outside({'odds'})} chance": pa.chunked_array(
                [pa.array(1 / np.where(odds > 1, odds, np.nan), from_pandas=True)]
            )
            for name, odds in zip((names[at] for at in fair), read_prices(sheet, fair).values(), strict=True)
        }
    )
    return wider if sums_to_one(wider, list(range(len(names), len(wider.header)))) else sheet
