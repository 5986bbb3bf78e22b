"""JSON values as a table: a row for each innermost record, with its parents' keys.

A key inside an object is the column `outer.inner`. Where a parent and a record in its list share a key, the
record's keeps the name.
"""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import counted, printable, quoted
from site_builder.ingest.formats.limits import check_columns, check_rows
from site_builder.ingest.formats.sheet import Fault, Sheet
from site_builder.schema.spelling import plain
from site_builder.stats import Ints

log = logging.getLogger(__name__)

# Keys that under 1% of records have may be data, such as names, and would each make a near-empty column.
RARE_SHARE, MAX_RARE_KEYS = 0.01, 100
SAMPLE_RECORDS = 200
# A parent's long note is not copied whole to each of its rows.
INHERITED_CHARS = 200
DAY = re.compile(r"\d{4}-\d\d-\d\d|20\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
FRACTION = re.compile(r"-?\d+\.\d*[1-9]\d*")
NUMBER = re.compile(r"[-+]?[\d.]+(%|[-/:]\d+)?")
LIST_COLUMN = "list"
NOT_A_RECORD = 'this is not valid JSON, or not an object. Write each row as {"key": value}.'

Columns = dict[str, list[Any]]


class Records(NamedTuple):
    lines: list[int]
    values: list[Any]


def records_sheet(documents: Records, name: str, known: Collection[str], max_rows: int) -> Sheet:
    is_one = len(documents.values) == 1
    records = _find_records(documents.values[0]) if is_one else documents.values
    lines = np.arange(len(records)) + 1 if is_one else np.array(documents.lines, np.intp)
    is_broken = np.zeros(len(records), bool)
    table: dict[str, pa.Array] = {}
    path, parent_path = "", "outer"
    while True:
        check_rows(len(records), max_rows, name)
        is_broken |= np.array([not isinstance(record, dict) for record in records], bool)
        records = [record if isinstance(record, dict) else {} for record in records]
        columns: Columns = {}
        for key, values in _columns(records, known, count()):
            columns[key] = values
            check_columns(len(table) + len(columns), name)
        lists = _inner_lists(columns, {*table, *columns}, known)
        table = {f"{parent_path}.{key}" if key in columns else key: cells for key, cells in table.items()}
        table |= {key: _as_array(values) for key, values in columns.items() if key not in lists}
        if not lists:
            break
        parents, records = _unnest({key: columns[key] for key in lists})
        # A day may have no games, but a record with several fields of ours may be a game.
        is_game = sum(plain(key) in known for key in table) > 2
        if is_game and (lost := len(lines) - len(np.unique(parents))):
            log.info(f"{printable(name)}: skipped {counted(lost, 'record')} with no {quoted(lists[0])}")
        table = {
            key: pc.utf8_slice_codeunits(cells, 0, INHERITED_CHARS).take(parents)
            for key, cells in table.items()
        }
        lines, is_broken = lines[parents], is_broken[parents]
        path, parent_path = lists[0], path or "outer"
    if is_one and path:
        lines = np.arange(len(lines)) + 1
    cells = [pa.chunked_array([column]) for column in table.values()]
    faults = [Fault(np.flatnonzero(is_broken), None, NOT_A_RECORD)] if is_broken.any() else []
    return Sheet(name, list(table), cells, lines, "record" if is_one else "line", faults=faults)


def _find_records(document: Any) -> list[Any]:
    """The rows of a list, of an object with an entry for each day or match, or of what pandas writes."""
    if not isinstance(document, dict) or not document:
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [
            dict(zip(map(str, document["columns"]), row, strict=False)) if isinstance(row, list) else row
            for row in document["data"]
        ]
    if all(map(DAY.fullmatch, document)):
        return [{"date": day} | _as_day(one) for day, one in document.items()]
    document = {key: _find_records(value) if _is_keyed(value) else value for key, value in document.items()}
    if any(map(_is_records, document.values())):
        # An object beside the list, such as a summary or the teams' ratings, is about no one row.
        return [{key: value for key, value in document.items() if not isinstance(value, dict)}]
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if all(isinstance(value, dict) for value in values):
        if all(key.isdigit() for key in values[0]):
            return [{name: column.get(key) for name, column in document.items()} for key in values[0]]
        return [{"key": key} | value for key, value in document.items()]
    return [document]


def _as_day(value: Any) -> dict[str, Any]:
    if _is_keyed(value):
        return {"games": _find_records(value)}
    return value if isinstance(value, dict) else {"games": value}


def _is_keyed(value: Any) -> bool:
    """Whether it is an object with an entry for each id or day."""
    entries = value.items() if isinstance(value, dict) else ()
    return bool(entries) and all(
        re.search(r"\d", key) and isinstance(one, dict | list) for key, one in entries
    )


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _columns(
    records: list[dict[str, Any]], known: Collection[str], rare: Iterator[int], prefix: str = ""
) -> Iterator[tuple[str, list[Any]]]:
    """`rare` counts the rare keys that have been met."""
    for key, times in Counter(chain.from_iterable(records)).items():
        if (
            times < RARE_SHARE * len(records)
            and plain(prefix + key) not in known
            and next(rare) >= MAX_RARE_KEYS
        ):
            continue
        values = [record.get(key) for record in records]
        if dict in set(map(type, values)):
            inner = [value if isinstance(value, dict) else {} for value in values]
            yield from _columns(inner, known, rare, f"{prefix}{key}.")
        elif _are_triples(values):
            for place, name in enumerate(("i", "ii", "iii")):
                yield f"{prefix}{key}.{name}", [value and value[place] for value in values]
        else:
            yield prefix + key, values


def _are_triples(values: list[Any]) -> bool:
    """Lists of three plain values, such as the chances of a win, a draw and a loss."""
    filled = (value for value in values if value is not None)
    is_triple = (isinstance(one, list) and len(one) == 3 and isinstance(one[0], str) for one in filled)
    return next(is_triple, False) and all(is_triple)


def _inner_lists(columns: Columns, outer: set[str], known: Collection[str]) -> list[str]:
    """The lists that hold the rows, as a day's games do and a game's scorers do not."""
    samples = {
        key: sample
        for key, values in columns.items()
        if list in set(map(type, values)) and (sample := list(filter(_is_records, values))[:SAMPLE_RECORDS])
    }
    if not samples:
        return []
    samples = {
        key: sample
        for key, sample in samples.items()
        if not any(_are_side_bets(sample, other) for other in samples.values() if other is not sample)
    }
    inside = {key: set(map(plain, dict(_entries_within(sample)))) for key, sample in samples.items()}
    ours = {key: found.intersection(known) for key, found in inside.items()}
    best = max(
        inside,
        key=lambda key: (len(ours[key]), sum(len(one or ()) for one in columns[key] if _is_records(one))),
    )
    named = [key for key in outer if plain(key) in known and key not in inside]
    # A record with a fraction under a name that we know has its own forecast.
    has_forecast = any(
        isinstance(value, str) and FRACTION.fullmatch(value)
        for key in named
        for value in columns.get(key, ())[:SAMPLE_RECORDS]
    )
    is_wrapper = len(named) < 2 or len(ours[best]) > len(named)
    # A game's forecasts or prices have numbers in them, and a list of its injured players has only words.
    adds_figures = len(ours[best].difference(map(plain, named))) > 1 and any(
        isinstance(value, str) and NUMBER.fullmatch(value) for _, value in _entries_within(samples[best])
    )
    if not is_wrapper and (has_forecast or not adds_figures):
        return []
    # Such as "upcoming" beside "completed".
    return [
        best,
        *(key for key in inside if key != best and 2 * len(inside[key] & inside[best]) > len(inside[best])),
    ]


def _are_side_bets(lists: list[list[Any]], others: list[list[Any]]) -> bool:
    """Whether they have a shape of their own, and many records for a game that the others forecast once."""
    own, theirs = lists[0][0], others[0][0]
    shared = [key for key in own if isinstance(own[key], str) and isinstance(theirs.get(key), str)]
    words = [key for key in shared if not NUMBER.fullmatch(own[key])]
    has_figure = any("." in own[key] for key in shared if key not in words)
    if len(words) < 2 or not has_figure or 2 * len(shared) > len(own):
        return False

    def share_distinct(sample: list[list[Any]]) -> float:
        games = [
            (parent, *(str(record.get(key)) for key in words))
            for parent, records in enumerate(sample)
            for record in records[:SAMPLE_RECORDS]
            if isinstance(record, dict)
        ]
        return len(set(games)) / len(games)

    return share_distinct(lists) < 0.5 and share_distinct(others) > 0.9


def _entries_within(values: list[Any]) -> Iterator[tuple[str, Any]]:
    while values:
        entries = [entry for value in values if isinstance(value, dict) for entry in value.items()]
        lists = [value[:SAMPLE_RECORDS] for value in values if isinstance(value, list)]
        yield from entries
        values = [*(value for _, value in entries), *chain.from_iterable(lists)]


def _unnest(lists: Columns) -> tuple[Ints, list[Any]]:
    """The inner records, and each one's parent. A parent with no such list stays, as one row."""
    inner = []
    for row in zip(*lists.values(), strict=True):
        found = {key: one for key, one in zip(lists, row, strict=True) if isinstance(one, list)}
        records = [
            {LIST_COLUMN: key} | record if len(lists) > 1 and isinstance(record, dict) else record
            for key, one in found.items()
            for record in one
        ]
        inner.append(records if found else [{}])
    return np.repeat(np.arange(len(inner)), list(map(len, inner))), list(chain.from_iterable(inner))


def _as_array(values: list[Any]) -> pa.Array:
    is_text = set(map(type, values)) <= {str, type(None)}
    return pa.array(values if is_text else list(map(_as_text, values)), pa.large_string())


def _as_text(value: Any) -> str | None:
    """A pair of counts is a score, as openfootball writes it."""
    if isinstance(value, list) and len(value) == 2 and all(str(item).isdigit() for item in value):
        return f"{value[0]}-{value[1]}"
    return None if value is None else "(a list)" if isinstance(value, list) else str(value)
