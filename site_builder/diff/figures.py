"""Two reports, cell by cell."""

import math
from collections.abc import Iterator
from typing import Any

from site_builder.report.rows import KEY_COLUMNS, Row, Tables

# Machines differ in the last digits of a sum.
TOLERANCE = 1e-9


def same(a: Any, b: Any) -> bool:
    if type(a) in (int, float) and type(b) in (int, float):
        return math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return bool(a == b)


def changed_cells(before: Tables, after: Tables) -> Iterator[Row]:
    """A row that only one side has gives a change in each of its columns, from or to null."""
    for table in dict.fromkeys([*after, *before]):
        old, new = _by_key(before.get(table, [])), _by_key(after.get(table, []))
        for key in dict.fromkeys([*new, *old]):
            was, now, named = old.get(key, {}), new.get(key, {}), dict(key[0])
            for column in dict.fromkeys([*now, *was]):
                if column not in named and not same(was.get(column), now.get(column)):
                    yield {
                        "table": table,
                        "key": named,
                        "column": column,
                        "before": was.get(column),
                        "after": now.get(column),
                    }


def _by_key(rows: list[Row]) -> dict[tuple[tuple[tuple[str, Any], ...], int], Row]:
    """Rows that share a key are numbered, so that none can hide behind another."""
    keyed: dict[tuple[tuple[tuple[str, Any], ...], int], Row] = {}
    for row in rows:
        key, repeat = tuple((name, row[name]) for name in KEY_COLUMNS if name in row), 0
        while (key, repeat) in keyed:
            repeat += 1
        keyed[key, repeat] = row
    return keyed
