"""A stop that a setting can settle, with the settings that are worth trying."""

import shlex
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from site_builder.errors import InputError, printable, quoted
from site_builder.ingest.formats.sheet import Sheet
from site_builder.stats import Bools

# A column's name for each field, or "" for none. A key such as "--margin-sign" is that option.
Way = Mapping[str, str]

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_VALUES = 5, 12, 3


class Doubt(InputError):
    """`ways` are the readings that may settle it, likeliest first. None is offered before it is tried."""

    def __init__(self, problem: str, *ways: Way) -> None:
        super().__init__(problem)
        self.ways = [way for way in ways if way]


def as_options(way: Way) -> str:
    options = (
        f"{key} {shlex.quote(value)}" if key.startswith("--") else "--map " + shlex.quote(f"{key}={value}")
        for key, value in way.items()
    )
    return printable(" ".join(options))


def show_rows(sheet: Sheet, rows: Bools, columns: Sequence[int]) -> str:
    """The first of those rows, each on a line of its own with those cells."""
    found = np.flatnonzero(rows)
    texts = {quoted(sheet.header[column].strip()): sheet.text(column) for column in columns}
    lines = [
        f"{sheet.where(row)}: "
        + ", ".join(f"{label} is {quoted(cells[row].as_py() or '')}" for label, cells in texts.items())
        for row in found[:SHOWN_ROWS]
    ]
    if len(found) > SHOWN_ROWS:
        lines.append(f"… and {len(found) - SHOWN_ROWS:,} more.")
    return "".join(f"\n  {line}" for line in lines)


def show_columns(sheet: Sheet, columns: Iterable[int]) -> str:
    """Each on a line of its own, with its first values."""
    lines = []
    for column in [at for at in dict.fromkeys(columns) if sheet.is_flat(at)][:SHOWN_COLUMNS]:
        values = sheet.text(column).drop_null()[:SHOWN_VALUES].to_pylist()
        shown = ", ".join(printable(value[:24]) for value in values) or "empty"
        lines.append(f"\n  Column {quoted(sheet.header[column].strip())}: {shown}")
    return "".join(lines)
