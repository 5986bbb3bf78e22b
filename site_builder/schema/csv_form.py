"""Canonical tables as CSV, which the reader takes back unchanged."""

import io
from collections.abc import Sequence
from typing import IO, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from site_builder.schema import fields as f

BATCH_ROWS = 65_536
# A spreadsheet runs a cell that starts so. Our own CSV files put an apostrophe first.
FORMULA_START = r"'*[=+\-@\t\r]"

Sink = TypeVar("Sink", bound=IO[bytes])


def to_csv(table: pd.DataFrame, fields: Sequence[str], always: Sequence[str] = ()) -> bytes:
    return write_csv(table, fields, io.BytesIO(), always).getvalue()


def write_csv(table: pd.DataFrame, fields: Sequence[str], sink: Sink, always: Sequence[str] = ()) -> Sink:
    """The fields that hold anything, and those in `always`."""
    filled = [field for field in fields if field in always or table[field].notna().any()]
    needs_quotes = any(_needs_quotes(table[field]) for field in filled if _is_text(table[field]))
    options = pyarrow.csv.WriteOptions(
        include_header=False, quoting_style="needed" if needs_quotes else "none"
    )
    sink.write((",".join(filled) + "\n").encode())
    for start in range(0, len(table), BATCH_ROWS):
        rows = table[start : start + BATCH_ROWS]
        batch = pa.table({field: _column(rows, field) for field in filled})
        # Arrow's writer emits stray memory for text whose first chunk is empty, so each is made one chunk.
        pyarrow.csv.write_csv(batch.combine_chunks(), sink, options)
    sink.flush()
    return sink


def time_text(table: pd.DataFrame, field: str) -> pa.Array:
    times = table[field].to_numpy()
    whole = times.astype("datetime64[s]")
    text = pa.array(whole if ((whole == times) | np.isnat(times)).all() else times, from_pandas=True).cast(
        pa.string()
    )
    stamp = pc.binary_join_element_wise(pc.binary_replace_slice(text, 10, 11, "T"), "Z", "")
    is_date = table[f"{field}_is_date"].to_numpy()
    return (
        pc.if_else(pa.array(is_date), pc.utf8_slice_codeunits(text, 0, 10), stamp) if is_date.any() else stamp
    )


def _is_text(column: pd.Series) -> bool:
    return bool(column.dtype == "category" or column.dtype == "str")


def _distinct_text(column: pd.Series) -> pa.Array:
    return pa.array(column.cat.categories if column.dtype == "category" else column, pa.large_string())


def _needs_quotes(column: pd.Series) -> bool:
    return bool(pc.any(pc.match_substring_regex(_distinct_text(column), '[",\r\n]')).as_py())


def _column(table: pd.DataFrame, field: str) -> pa.Array:
    column = table[field]
    if field in f.TIME_FIELDS:
        return time_text(table, field)
    if field in f.WORDS:
        return pa.array(f.WORDS[field]).take(pa.array(column, pa.int8(), from_pandas=True))
    if not _is_text(column):
        numbers = pa.array(column, from_pandas=True)
        # Whole numbers look the same either way, and are written several times as fast.
        return numbers.cast(pa.int64()) if (column == column.round()).all() else numbers
    text = _distinct_text(column)
    if pc.any(pc.match_substring_regex(text, f"^{FORMULA_START}")).as_py():
        text = pc.replace_substring_regex(text, f"^({FORMULA_START})", r"'\1")
    if column.dtype != "category":
        return text
    codes = column.cat.codes.to_numpy()
    return text.take(pa.array(codes, mask=codes < 0))
