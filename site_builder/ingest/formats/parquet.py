"""Parquet, one column at a time, since a few bytes of it can stand for gigabytes."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from site_builder.ingest.formats.limits import check_columns, check_rows, check_size, room_to_unpack
from site_builder.ingest.formats.sheet import Sheet, table_sheet
from site_builder.schema.spelling import plain

BATCH_ROWS = 2**17
# Text that is stored as changes to the cell above cannot be measured before it is read.
DELTA_BATCH_ROWS = 64
CELL_BYTES = 8


def read_parquet(raw: bytes, name: str, known: Collection[str], max_rows: int) -> Sheet:
    """Lists are not read, nor is a column that we do not know and have no room for."""
    as_stored = ParquetFile(pa.BufferReader(raw))
    metadata, room = as_stored.metadata, room_to_unpack(len(raw))
    rows, leaves = metadata.num_rows, list(metadata.schema)
    check_rows(rows, max_rows, name)
    check_columns(len(leaves), name)
    # No cell is larger than all the pages together, so a small file with no lists can be read at once.
    pages = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    if rows * pages <= room and not any(leaf.max_repetition_level for leaf in leaves):
        return table_sheet(as_stored.read(use_threads=False), name, "row")
    text = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
    as_codes = ParquetFile(pa.BufferReader(raw), read_dictionary=text)
    is_known = [plain(leaf.path) in known for leaf in leaves]
    columns = [pa.chunked_array([pa.nulls(rows, pa.binary())])] * len(leaves)
    for at in sorted(range(len(leaves)), key=lambda at: not is_known[at]):
        if leaves[at].max_repetition_level:
            continue
        parts = [metadata.row_group(group).column(at) for group in range(metadata.num_row_groups)]
        encodings = {encoding for part in parts for encoding in part.encodings}
        stated = sum(part.total_uncompressed_size for part in parts)
        column = None
        if max(stated, rows * max(CELL_BYTES, leaves[at].length)) <= room:
            file = as_stored if any(encoding.startswith("DELTA") for encoding in encodings) else as_codes
            column = _read(
                file, at, DELTA_BATCH_ROWS if "DELTA_BYTE_ARRAY" in encodings else BATCH_ROWS, room
            )
        if column is not None:
            columns[at] = column
            room -= column.nbytes
        elif is_known[at]:
            check_size(room_to_unpack(len(raw)) + 1, len(raw), name)
    header = [leaf.path.split(".list.")[0] for leaf in leaves]
    return Sheet(name, header, columns, np.arange(rows) + 1, "row")


def _read(file: ParquetFile, leaf: int, batch_rows: int, room: int) -> pa.ChunkedArray | None:
    """None if it needs more than `room` bytes."""
    chunks = []
    for batch in file.reader.iter_batches(batch_rows, range(file.num_row_groups), [leaf], use_threads=False):
        cells = batch.column(0)
        while pa.types.is_struct(cells.type):
            (cells,) = cells.flatten()
        is_coded = pa.types.is_dictionary(cells.type)
        if is_coded:
            room -= pc.sum(pc.binary_length(cells.dictionary).take(cells.indices), min_count=0).as_py()
        room -= cells.nbytes
        if room < 0:
            return None
        chunks.append(cells.dictionary_decode() if is_coded else cells)
    return pa.chunked_array(chunks, None if chunks else pa.large_string())
