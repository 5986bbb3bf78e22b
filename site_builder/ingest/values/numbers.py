"""Whole columns of numbers, as people type them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.formats.sheet import Sheet, as_mask
from site_builder.stats import Bools, Floats

EMPTY_WORDS = (
    *("", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n"),
    *("-", "--", "–", "—", "?", ".", "tbd", "tba"),
)
NOT_PLAYED_WORDS = ("p", "ppd", "postponed", "cancelled", "canceled", "abandoned", "void", "pending")
PICK_EM = r"^(pk|pick|pick['’]?em|ev|even)$"
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$"
# A number as Python prints it from an array.
PRINTED = r"^(?:np\.float\d\d|tensor)\((.+)\)$|^\[(-?\d*\.\d+(?:e-?\d+)?)\]$"
LARGEST = 1e12
UNUSABLE_PRICE = 0.0


def read_numbers(sheet: Sheet, column: int, blanks: tuple[str, ...] = ()) -> Floats:
    values, unreadable = parse_numbers(sheet, column, blanks)
    sheet.mark_unreadable(unreadable, column, "is not a usable number. Correct it, or leave the cell empty.")
    return values


def parse_numbers(sheet: Sheet, column: int, blanks: tuple[str, ...] = ()) -> tuple[Floats, Bools]:
    """The values, NaN where empty or unreadable, and which were unreadable."""
    cells = sheet.columns[column]
    try:
        # Going through text keeps a 32-bit 0.1 from becoming 0.10000000149.
        is_direct = pa.types.is_integer(cells.type) or cells.type in (pa.float64(), pa.large_string())
        values = _floats((cells if is_direct else sheet.text(column)).cast(pa.float64()))
        unreadable = np.abs(values) > LARGEST
    except pa.ArrowInvalid:
        values, unreadable = _parse(tidy(sheet.text(column), blanks))
    return np.where(unreadable, np.nan, values) if unreadable.any() else values, unreadable


def read_volumes(sheet: Sheet, column: int) -> Floats:
    """Dollars, in which a mark before each three digits groups thousands."""
    text = tidy(sheet.text(column))
    grouped = pc.match_substring_regex(text, r"^\d{1,3}((,\d{3})+(\.\d+)?|(\.\d{3})+,\d+|(\.\d{3}){2,})$")
    ungrouped = pc.replace_substring_regex(text, r"[.,](\d{3})", r"\1")
    values, unreadable = _parse(pc.if_else(grouped, ungrouped, text))
    sheet.mark_unreadable(
        unreadable, column, "is not an amount. Write the dollars in digits, or leave the cell empty."
    )
    return np.where(unreadable, np.nan, values)


def read_prices(sheet: Sheet, columns: list[int]) -> dict[int, Floats]:
    """Decimal odds from decimal, American or fractional ones.

    A bare 150 is American where the file has American prices or no decimal ones; else it is a long shot.
    """
    parsed = {column: _parse_prices(sheet, column) for column in columns}
    has_american = any((values <= -100).any() for values, _ in parsed.values())
    has_decimal = any(((values > 1) & (values < 100)).any() for values, _ in parsed.values())
    prices = {}
    for column, (values, signed) in parsed.items():
        underdog = (values >= 100) & (signed | has_american | (not has_decimal))
        favourite = values <= -100
        prices[column] = np.select(
            [underdog, favourite], [1 + values / 100, 1 - 100 / np.minimum(values, -1)], values
        )
    return prices


def _parse_prices(sheet: Sheet, column: int) -> tuple[Floats, Bools]:
    distinct = sheet.text(column).combine_chunks().dictionary_encode(null_encoding="encode")
    text = pc.replace_substring_regex(tidy(distinct.dictionary), r"^(ev|evs|even|evens)$", "1/1")
    # Beside a signed price, 1,200 is American too; elsewhere its comma is a decimal point.
    sign = "[+-]?" if pc.any(pc.match_substring_regex(text, r"^-\d{3}")).as_py() else "[+-]"
    text = pc.replace_substring_regex(text, rf"^({sign}\d+),(\d{{3}})$", r"\1\2")
    values, unreadable = _parse(text)
    fraction = pc.extract_regex(text, r"^(?P<won>\d{1,6})[/-](?P<staked>[1-9]\d{0,5})$")
    won, staked = (_floats(pc.struct_field(fraction, part).cast(pa.float64())) for part in (0, 1))
    values = np.select([~np.isnan(won), unreadable], [1 + won / staked, UNUSABLE_PRICE], values)
    rows = distinct.indices.to_numpy()
    return values[rows], as_mask(pc.starts_with(text, "+"))[rows]


def tidy(text: pa.ChunkedArray, blanks: tuple[str, ...] = ()) -> pa.ChunkedArray:
    """Lower case with plain signs and no spaces, and null for the words that mean "empty"."""
    text = pc.utf8_lower(text)
    text = pc.if_else(pc.is_in(text, pa.array(EMPTY_WORDS + blanks, text.type)), None, text)
    if pc.any(pc.match_substring_regex(text, r"[^0-9a-z.,+/%-]")).as_py():
        text = pc.replace_substring_regex(pc.replace_substring(text, "½", ".5"), "[−–—]", "-")
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), r"^'|[\s$]", "")
    return text


def _parse(text: pa.ChunkedArray) -> tuple[Floats, Bools]:
    text = pc.replace_substring(text, ",", ".")
    readable = pc.match_substring_regex(text, NUMBER)
    if not pc.all(readable, min_count=0).as_py():
        text = pc.replace_substring_regex(text, PRINTED, r"\1\2")
        # An exponent gives exactly the number that 0.55 would, which dividing by 100 does not.
        text = pc.replace_substring_regex(pc.replace_substring_regex(text, "%$", "e-2"), PICK_EM, "0")
        text = pc.replace_substring_regex(text, r"^\(([\d.]+)\)$|^([\d.]+)-$", r"-\1\2")
        readable = pc.match_substring_regex(text, NUMBER)
    values = _floats(pc.if_else(readable, text, None).cast(pa.float64()))
    return values, as_mask(pc.invert(readable)) | (np.abs(values) > LARGEST)


def _floats(numbers: pa.ChunkedArray) -> Floats:
    return np.asarray(numbers, dtype=np.float64)
