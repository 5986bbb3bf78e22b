"""A table as it stood in a file, with enough kept to say where a bad value is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import MAX_LISTED, InputError, quoted
from site_builder.schema.spelling import plain
from site_builder.stats import Bools, Ints

HEADER_SEARCH_ROWS = 60


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]
    columns: list[pa.ChunkedArray]
    lines: Ints
    unit: str = "line"

    def __len__(self) -> int:
        return len(self.lines)

    def keep(self, rows: Bools) -> "Sheet":
        mask = pa.array(rows)
        return replace(self, columns=[column.filter(mask) for column in self.columns], lines=self.lines[rows])

    def is_flat(self, column: int) -> bool:
        """Whether its cells can be read as text."""
        kind = self.columns[column].type
        return not pa.types.is_nested(kind) and "binary" not in str(kind)

    def head(self, rows: int) -> "Sheet":
        return replace(self, columns=[column[:rows] for column in self.columns], lines=self.lines[:rows])

    def blank(self, rows: Bools, columns: Collection[int]) -> "Sheet":
        """With those cells emptied."""
        mask = pa.array(rows)
        cells = [
            pc.if_else(mask, None, self.text(at)) if at in columns else column
            for at, column in enumerate(self.columns)
        ]
        return replace(self, columns=cells)

    def find(self, name: str) -> list[int]:
        """The columns of exactly that name, or else those that differ only in case and punctuation."""
        exact = [at for at, label in enumerate(self.header) if label.strip() == name.strip()]
        return exact or [at for at, label in enumerate(self.header) if plain(label) == plain(name) != ""]

    def text(self, column: int) -> pa.ChunkedArray:
        """The column as trimmed text, null where empty."""
        try:
            cells = self.columns[column].cast(pa.large_string())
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
        if not bad.any():
            return
        cells = self.text(column)
        raise InputError(
            *(
                f"{self.name}, {self.unit} {self.lines[row]}, column {quoted(self.header[column])}: "
                f"{quoted(cells[row].as_py() or '')} {problem}"
                for row in np.flatnonzero(bad)[:MAX_LISTED]
            ),
            total=int(bad.sum()),
        )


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
