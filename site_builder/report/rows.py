"""How a table of the report is declared: a typed row, and the columns that tell its rows apart."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from types import NoneType
from typing import Any, TypeVar

import msgspec
import numpy as np
import pandas as pd

from site_builder.schema.csv_form import iso_text
from site_builder.stats import Ints
from site_builder.stats.intervals import Interval

# Rows as `report.json` and the pages have them.
Row = dict[str, Any]
Tables = dict[str, list[Row]]

OWNER = ("competition", "model")
NO_INTERVAL = Interval(math.nan, 0)


class TypedRow(msgspec.Struct, kw_only=True):
    """A field that is an `Interval` makes three columns: `x`, `x_low` and `x_high`."""


@dataclass(frozen=True)
class Table:
    name: str
    row: type[TypedRow]
    key: tuple[str, ...]

    @cached_property
    def fields(self) -> dict[str, Any]:
        """With their types, the key first."""
        types = {field.name: field.type for field in msgspec.structs.fields(self.row)}
        return {name: types[name] for name in self.key} | types

    @cached_property
    def columns(self) -> dict[str, Any]:
        columns: dict[str, Any] = dict.fromkeys(OWNER, str)
        for field, kind in self.fields.items():
            # A column that is named like a keyword of Python's has a field with `_` after it.
            name = field.removesuffix("_")
            columns |= (
                dict.fromkeys((name, f"{name}_low", f"{name}_high"), float)
                if kind is Interval
                else {name: kind}
            )
        return columns

    def flatten(self, row: TypedRow, competition: str, model: str) -> Row:
        return dict(zip(self.columns, (competition, model, *map(strict, self._cells(row))), strict=True))

    @cached_property
    def _cells(self) -> Callable[[TypedRow], tuple[Any, ...]]:
        ends = (".value", ".low", ".high")
        return attrgetter(
            *(
                name + end
                for name, kind in self.fields.items()
                for end in (ends if kind is Interval else [""])
            )
        )


TABLES: dict[type[TypedRow], Table] = {}
Declared = TypeVar("Declared", bound=TypedRow)


def table(name: str, *key: str) -> Callable[[type[Declared]], type[Declared]]:
    """Declares a table. With no `key`, it has at most one row for each competition and model."""

    def declare(row: type[Declared]) -> type[Declared]:
        TABLES[row] = Table(name, row, key)
        return row

    return declare


class Fixture(TypedRow, kw_only=True):
    """What a reader needs to recognise a match."""

    match_id: str
    home: str | None
    away: str | None
    kickoff: str | None


def name_games(ledger: pd.DataFrame, rows: Ints) -> list[Row]:
    """The fields of `Fixture`, for each of these ledger rows."""
    if not len(rows):
        return []
    columns = {name: ledger[name].array.take(rows).tolist() for name in ("match_id", "home", "away")}
    kickoffs = (ledger[name].to_numpy()[rows] for name in ("kickoff", "kickoff_is_date"))
    return records(columns | {"kickoff": iso_text(*kickoffs).to_pylist()})


def records(columns: Mapping[str, Any]) -> list[Row]:
    lists = [values.tolist() if isinstance(values, np.ndarray) else values for values in columns.values()]
    return [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=True)]


def strict(value: Any) -> Any:
    """For JSON: null for what is undefined, and "inf" for infinity."""
    if type(value) in (str, int, bool, NoneType):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(float(value))
    if isinstance(value, np.generic):
        return value.item()
    return str(value) if isinstance(value, StrEnum) else value
