"""Canonical tables as CSV, and back. The reader knows only what the writer writes, and guesses nothing."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from site_builder.errors import InputError, quoted
from site_builder.schema import fields as f

BATCH_ROWS = 32_768
JOINED_BYTES = 2**23
# A spreadsheet runs a cell that starts so. Our own CSV files put an apostrophe first.
FORMULA_START = r"'*[=+\-@\t\r]"

# Text with many different values.
PLAIN_TEXT = ("match_id", "book")
FLAGS = ("id_given", "was_moved")
FEW_VALUES = pa.dictionary(pa.int32(), pa.string())


def to_csv(table: pd.DataFrame, fields: Sequence[str]) -> bytes:
    return b"".join(csv_blocks(table, fields))


def csv_blocks(table: pd.DataFrame, fields: Sequence[str]) -> Iterator[bytes]:
    """The header, and then whole rows. Only the fields that hold anything are written."""
    filled = [field for field in fields if table[field].notna().any()]
    needs_quotes = any(_needs_quotes(table[field]) for field in filled if _is_text(table[field]))
    options = pyarrow.csv.WriteOptions(
        include_header=False, quoting_style="needed" if needs_quotes else "none"
    )
    # The user names a column to group by, so the header may need quotes.
    csv.writer(header := io.StringIO(), lineterminator="\n").writerow(filled)
    yield header.getvalue().encode()
    for start in range(0, len(table), BATCH_ROWS):
        rows = table[start : start + BATCH_ROWS]
        columns = (_column(rows, field) for field in filled)
        # Numbers that are text already would be quoted with the rest.
        batch = pa.table(list(columns if needs_quotes else map(_printed, columns)), filled)
        # Arrow's writer emits stray memory for text whose first chunk is empty, so each is made one chunk.
        pyarrow.csv.write_csv(batch.combine_chunks(), block := pa.BufferOutputStream(), options)
        yield block.getvalue().to_pybytes()


def iso_text(times: f.Times, is_date: NDArray[np.bool_]) -> pa.Array:
    whole = times.astype("datetime64[s]")
    text = pa.array(whole if ((whole == times) | np.isnat(times)).all() else times, from_pandas=True).cast(
        pa.string()
    )
    stamp = pc.binary_join_element_wise(pc.binary_replace_slice(text, 10, 11, "T"), "Z", "")
    return (
        pc.if_else(pa.array(is_date), pc.utf8_slice_codeunits(text, 0, 10), stamp) if is_date.any() else stamp
    )


def _printed(values: pa.Array) -> pa.Array:
    """Printing a fraction is slow, and most are rounded, so each distinct one is printed once."""
    if values.type != pa.float64():
        return values
    coded = values.dictionary_encode()
    return coded.dictionary.cast(pa.string()).take(coded.indices)


def _is_text(column: pd.Series) -> bool:
    return bool(column.dtype == "category" or column.dtype == "str")


def _distinct_text(column: pd.Series) -> pa.Array:
    return pa.array(column.cat.categories if column.dtype == "category" else column, pa.large_string())


def _needs_quotes(column: pd.Series) -> bool:
    """Only text that is used counts, so that the same rows always give the same bytes."""
    found = pc.match_substring_regex(_distinct_text(column), '[",\r\n]')
    if column.dtype == "category" and pc.any(found).as_py():
        return bool(np.append(found.to_numpy(zero_copy_only=False), False)[column.cat.codes].any())
    return bool(pc.any(found).as_py())


def _column(table: pd.DataFrame, field: str) -> pa.Array:
    column = table[field]
    if field in f.TIME_FIELDS:
        return iso_text(column.to_numpy(), table[f"{field}_is_date"].to_numpy())
    if field in f.WORDS:
        return pa.array(f.WORDS[field]).take(pa.array(column, pa.int8(), from_pandas=True))
    if field in FLAGS:
        return pa.array(column, pa.bool_())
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


def read_csv(paths: Sequence[Path], fields: Sequence[str]) -> pd.DataFrame:
    """The files as one table. It has all of `fields`, empty where no file has them."""
    columns: dict[str, Any] = {}
    length = 0
    try:
        if paths:
            table = pa.concat_tables(map(_parse, _joined(paths)), promote_options="default")
            length, unread = len(table), dict(zip(table.column_names, table.columns, strict=True))
            del table
            # One at a time, so that Arrow's copy of each is freed as NumPy's is made.
            for field in list(unread):
                columns |= _typed(field, unread.pop(field))
            pa.default_memory_pool().release_unused()
    except (pa.ArrowException, ValueError, csv.Error) as error:
        raise InputError(f"{paths[0]}: it is not as site-builder writes it ({quoted(error)}).") from None
    for field in fields:
        if is_label(field) and field not in columns:
            columns[field] = pd.Categorical.from_codes(
                np.full(length, -1, np.int8), pd.Index([], dtype="str")
            )
    return f.complete(columns, tuple(fields), length)


def _joined(paths: Sequence[Path]) -> Iterator[bytes]:
    """Small files with one header are joined, since each costs Arrow as much as many rows do."""
    header, bodies, size = b"", list[bytes](), 0
    for path in paths:
        with path.open("rb") as file:
            own = file.readline()
            if bodies and (own != header or size > JOINED_BYTES):
                yield b"".join([header, *bodies])
                bodies, size = [], 0
            header = own
            bodies.append(file.read())
            size += len(bodies[-1])
    yield b"".join([header, *bodies])


def _parse(content: bytes) -> pa.Table:
    header = next(csv.reader([io.BytesIO(content).readline().decode()]), [])
    return pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(use_threads=len(content) > JOINED_BYTES, block_size=JOINED_BYTES // 4),
        pyarrow.csv.ParseOptions(newlines_in_values=b'"' in content),
        pyarrow.csv.ConvertOptions(
            column_types={field: _arrow_type(field) for field in header},
            null_values=[""],
            strings_can_be_null=True,
        ),
    )


def is_label(field: str) -> bool:
    """Whether it is text that is held as categories."""
    return (field in f.TEXT_FIELDS and field not in PLAIN_TEXT) or field.startswith(f.GROUP_PREFIX)


def _arrow_type(field: str) -> pa.DataType:
    if field in PLAIN_TEXT:
        return pa.large_string()
    if is_label(field) or field in (*f.TIME_FIELDS, *f.WORDS, "status"):
        return FEW_VALUES
    return pa.bool_() if field in FLAGS else pa.float64()


def _typed(field: str, column: pa.ChunkedArray) -> dict[str, Any]:
    if field in FLAGS:
        return {field: column.fill_null(False).to_numpy()}
    if field in PLAIN_TEXT:
        return {field: pd.array(_unguarded(column.combine_chunks()), dtype="str")}
    if column.type != FEW_VALUES:
        return {field: column.to_numpy()}
    coded = column.combine_chunks()
    # Each distinct value is converted once. A place added at the end serves the empty cells.
    values, codes = coded.dictionary, coded.indices.fill_null(-1).to_numpy()
    if field in f.TIME_FIELDS:
        times = pc.utf8_rtrim(values, "Z").cast(pa.timestamp("us")).to_numpy()
        is_date = pc.binary_length(values).to_numpy() == len("2026-01-01")
        return {
            field: np.append(times, f.NO_TIME)[codes],
            f"{field}_is_date": np.append(is_date, False)[codes],
        }
    if field in f.WORDS:
        return {field: np.array([*map(f.WORDS[field].index, values.to_pylist()), np.nan])[codes]}
    names = pd.Categorical(pd.array(_unguarded(values), dtype="str"))
    return {field: pd.Categorical.from_codes(np.append(names.codes, -1)[codes], dtype=names.dtype)}


def _unguarded(text: pa.Array) -> pa.Array:
    if pc.any(pc.starts_with(text, "'")).as_py():
        return pc.replace_substring_regex(text, f"^'({FORMULA_START})", r"\1")
    return text
