"""Two reports, cell by cell."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from site_builder.report.assemble import DECLARED
from site_builder.report.rows import OWNER, Row, Tables

# Machines differ in the last digits of a sum.
TOLERANCE = 1e-9


def same(a: Any, b: Any) -> bool:
    if type(a) in (int, float) and type(b) in (int, float):
        return math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    return bool(a == b)


def changed_cells(before: Tables, after: Tables) -> Iterator[Row]:
    """A row that only one side has gives a change in each of its columns, from or to null."""
    for table in after | before:
        old, new = (_by_key(table, tables.get(table, [])) for tables in (before, after))
        for place in new | old:
            was, now = old.get(place, {}), new.get(place, {})
            if was == now:
                continue
            key = key_of(table, now or was)
            for column in now | was:
                values = {"before": was.get(column), "after": now.get(column)}
                if column not in key and not same(*values.values()):
                    yield {"table": table, "key": key, "column": column} | values


def key_of(table: str, row: Row) -> Row:
    key = DECLARED[table].key if table in DECLARED else ()
    return {name: row.get(name) for name in (*OWNER, *key)}


def _by_key(table: str, rows: list[Row]) -> dict[tuple[str, int], Row]:
    """Rows that share a key are numbered, so that none can hide behind another."""
    seen: Counter[str] = Counter()
    keyed = {}
    for row in rows:
        seen[key := repr(key_of(table, row))] += 1
        keyed[key, seen[key]] = row
    return keyed
