"""How large a file may be. Each limit is checked before what it guards is loaded."""

from dataclasses import dataclass

from site_builder.errors import InputError

MAX_LEDGER_ROWS = 5_000_000
MAX_QUOTES = 20_000_000
MAX_COLUMNS = 5_000
MAX_BYTES = 2 * 2**30
# Real tables pack to between a third and a fiftieth of their size.
MAX_PACKING = 200
ALWAYS_UNPACKED = 128 * 2**20
CHUNK_BYTES = 2**20
# A grid of more cells than this must have one in twenty filled.
SMALL_GRID, MOST_EMPTY = 4_000_000, 20


def check_rows(rows: int, max_rows: int, name: str) -> None:
    if rows > max_rows:
        raise InputError(f"{name}: it is past the limit of {max_rows:,} rows. Split it into separate sites.")


def check_columns(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name}: it is past the limit of {MAX_COLUMNS:,} columns. Export fewer.")


def is_filled_enough(cells: int, filled: int) -> bool:
    return cells <= max(SMALL_GRID, MOST_EMPTY * filled)


def room_to_unpack(packed: int) -> int:
    return min(MAX_BYTES, max(ALWAYS_UNPACKED, MAX_PACKING * packed))


def check_size(size: int, packed: int, name: str) -> None:
    """`packed` is the file's size on disk."""
    if size > room_to_unpack(packed):
        limit = "2 GiB" if size > MAX_BYTES else f"{MAX_PACKING} times its size"
        verb = "is" if size == packed else "unpacks"
        raise InputError(f"{name}: the file {verb} past the limit of {limit}. Export fewer rows or columns.")


@dataclass
class LineCounter:
    name: str
    line_end: bytes
    lines: int = 0

    def add(self, chunk: bytes) -> int:
        """The rows so far, less a header."""
        ends = chunk.count(self.line_end)
        if not ends and len(chunk) == CHUNK_BYTES:
            raise InputError(
                f"{self.name}, line {self.lines + 1}: it is past the limit of 1 MiB. Write one line a row."
            )
        self.lines += ends
        return self.lines - 1


@dataclass
class RecordCounter:
    """For JSON, which has any number of lines to a record."""

    records: int = 0
    plain_values: int = 0

    def add(self, chunk: bytes) -> int:
        """The objects and lists that have followed another, or the length of a list of plain values."""
        packed = chunk.translate(None, b"\0 \t\r\n")
        self.records += sum(map(packed.count, (b"},{", b"}{", b"],[")))
        is_one_list = b"[" not in packed and b"{" not in packed
        self.plain_values = self.plain_values + packed.count(b",") if is_one_list else 0
        return max(self.records, self.plain_values)
