"""A table as it stood in a file, with enough kept to say where a bad value is."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import MAX_LISTED, InputError, quoted
from site_builder.schema.fields import NO_TIME, Times
from site_builder.schema.spelling import plain
from site_builder.stats import Bools, Ints

HEADER_SEARCH_ROWS = 60


@dataclass(frozen=True)
class Origin:
    """A file, a tab or a DataFrame. `day` is the date in a file's name."""

    name: str
    unit: str
    day: np.datetime64 = NO_TIME


@dataclass(frozen=True)
class Fault:
    """Why some rows cannot be read. With a `column`, the sentence starts with the cell."""

    rows: Ints
    column: int | None
    problem: str


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]
    columns: list[pa.ChunkedArray]
    lines: Ints
    unit: str = "line"
    # Every file that was given for the same purpose, earliest first, and each row's place among them.
    origins: tuple[Origin, ...] = ()
    origin_codes: Ints | None = None
    # A broken line is here from the start, as a row of empty cells. Bad cells are added as they are met.
    faults: list[Fault] = field(default_factory=list)
    # Where Windows-1252 was assumed: the first words that another code page would read differently.
    assumed_words: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def codes(self) -> Ints:
        return np.zeros(len(self), np.intp) if self.origin_codes is None else self.origin_codes

    @property
    def origin(self) -> "pd.Categorical[str]":
        """The name of each row's file, ordered from the earliest file to the latest."""
        return pd.Categorical.from_codes(self.codes, pd.Index([one.name for one in self._origins]), True)

    @property
    def file_day(self) -> Times:
        """The date in the name of each row's file, or NaT."""
        return np.array([one.day for one in self._origins], "datetime64[us]")[self.codes]

    @property
    def _origins(self) -> tuple[Origin, ...]:
        return self.origins or (Origin(self.name, self.unit),)

    def where(self, row: int) -> str:
        origin = self._origins[self.codes[row]]
        return f"{origin.name}, {origin.unit} {self.lines[row]}"

    def take(self, rows: Ints) -> "Sheet":
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            lines=self.lines[rows],
            origin_codes=self.codes[rows],
            faults=[replace(one, rows=np.flatnonzero(np.isin(rows, one.rows))) for one in self.faults],
        )

    def keep(self, rows: Bools) -> "Sheet":
        return self.take(np.flatnonzero(rows))

    def is_flat(self, column: int) -> bool:
        """Whether its cells can be read as text."""
        kind = self.columns[column].type
        return not pa.types.is_nested(kind) and "binary" not in str(kind)

    def head(self, rows: int) -> "Sheet":
        return replace(
            self,
            columns=[column[:rows] for column in self.columns],
            lines=self.lines[:rows],
            origin_codes=self.codes[:rows],
            faults=[replace(one, rows=one.rows[one.rows < rows]) for one in self.faults],
        )

    def blank(self, rows: Bools, columns: Collection[int]) -> "Sheet":
        """With those cells emptied."""
        mask = pa.array(rows)
        cells = [
            pc.if_else(mask, None, self.text(at)) if at in columns else column
            for at, column in enumerate(self.columns)
        ]
        return replace(self, columns=cells)

    def with_cells(self, column: int, cells: pa.ChunkedArray) -> "Sheet":
        return replace(self, columns=[cells if at == column else old for at, old in enumerate(self.columns)])

    def with_columns(self, added: Mapping[str, pa.ChunkedArray]) -> "Sheet":
        return replace(self, header=[*self.header, *added], columns=[*self.columns, *added.values()])

    def find(self, name: str) -> list[int]:
        """The columns of exactly that name, or else those that differ only in case and punctuation."""
        exact = [at for at, label in enumerate(self.header) if label.strip() == name.strip()]
        return exact or [at for at, label in enumerate(self.header) if plain(label) == plain(name) != ""]

    def text(self, column: int) -> pa.ChunkedArray:
        """The column as trimmed text, null where empty."""
        try:
            cells = _whole_as_integers(self.columns[column]).cast(pa.large_string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            raise InputError(
                f"{self.name}, column {quoted(self.header[column])}: the cells hold lists or bytes. "
                "Put one value in each."
            ) from None
        # Piece by piece, so that a clean column is never copied.
        cells = pa.chunked_array(map(_trimmed, cells.chunks), cells.type)
        is_empty = pc.equal(cells, "")
        return pc.if_else(is_empty, None, cells) if pc.any(is_empty).as_py() else cells

    def reject(self, bad: Bools, column: int, problem: str) -> None:
        """Raise if any row is bad. `problem` continues a sentence that starts with the value."""
        if bad.any():
            raise self._error([Fault(np.flatnonzero(bad), column, problem)])

    def afresh(self) -> "Sheet":
        """A copy for one reading, whose bad cells are not held against the next."""
        return replace(self, faults=list(self.faults))

    def mark_unreadable(self, bad: Bools, column: int, problem: str) -> None:
        """As `reject`, but it only takes note."""
        if bad.any():
            self.faults.append(Fault(np.flatnonzero(bad), column, problem))

    def unreadable(self) -> Bools:
        """The rows with a fault."""
        rows = np.zeros(len(self), bool)
        for fault in self.faults:
            rows[fault.rows] = True
        return rows

    def unreadable_error(self) -> InputError:
        """Names the first of those rows, each with its file, line and cause."""
        return self._error(self.faults)

    def _error(self, faults: list[Fault]) -> InputError:
        # Columns are read on several threads, and some of them twice.
        first = {
            (row, -1 if fault.column is None else fault.column): fault.problem
            for fault in faults
            for row in fault.rows[:MAX_LISTED].tolist()
        }
        problems = []
        for (row, column), problem in sorted(first.items())[:MAX_LISTED]:
            if column < 0:
                problems.append(f"{self.where(row)}: {problem}")
            else:
                cell = quoted(self.text(column)[row].as_py() or "")
                problems.append(f"{self.where(row)}, column {quoted(self.header[column])}: {cell} {problem}")
        rows = np.concatenate([np.empty(0, int), *(fault.rows for fault in faults)])
        return InputError(*problems, total=len(np.unique(rows)))


def table_sheet(table: pa.Table, name: str, unit: str) -> Sheet:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return Sheet(name, table.column_names, table.columns, np.arange(table.num_rows) + 1, unit)


def _whole_as_integers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow would write a long id that was saved as a float with an exponent."""
    if pa.types.is_floating(cells.type):
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.int64())
    return cells


def _trimmed(cells: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(cells)
    return cells if trimmed.equals(cells) else trimmed


def header_likeness(cells: Sequence[str], known: Collection[str]) -> int:
    """Names that we know count most; other words count a little, and numbers count against."""
    return sum(
        3 if plain(cell) in known else -1 if re.match(r"\s*[-+−]?\d", cell) else 1
        for cell in cells
        if cell.strip()
    )


def as_mask(flags: pa.ChunkedArray) -> Bools:
    return np.array(flags.fill_null(False), dtype=bool)
