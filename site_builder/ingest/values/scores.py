"""Whole columns of scores that are written in one cell, such as `3-2 (OT)`."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.formats.sheet import Sheet, as_mask
from site_builder.ingest.values.numbers import NOT_PLAYED_WORDS, tidy
from site_builder.stats import Bools, Floats

# Overtime, extra time or a shoot-out, as English, German, French and Italian tables mark them.
OVERTIME = r"(?:f/)?(?:\d?ot\d?|overtime|so|a\.?e\.?t|et|pens?|n\.?[vp]|i\.?e|a\.?p|d\.?t\.?s)\.?|f/1\d"
POINTS = r"\d{1,4}(?:\.\d+)?"
SCORE = rf"^(?P<home>{POINTS})(?:--?|:|x)(?P<away>{POINTS})[(,/]?(?P<overtime>(?:{OVERTIME})?)\)?$"
HALF_TIME = r"\s*\((?:ht:? ?)?\d+[-:–]\d+(?: ht)?\)"
FULL_TIME = r"^(?:ft|final):? +|\s+\(?(?:ft|final)\)?$"
# As in `1-1 (4-3 pens)`, `1-1 aet, 4-3 on penalties` and `1 (4) - 1 (3)`.
SHOOT_OUT = r"^(\d+ ?[-:–] ?\d+)\b.*\b(?:pens?|penalties|pks?|pso|shoot-?out|i\.?e|t\.?a\.?b)\b.*"
KICKS = r"^(\d+) ?\(\d+\) ?[-:–] ?(?:\(\d+\) ?(\d+)|(\d+) ?\(\d+\))$"


def parse_scores(sheet: Sheet, column: int) -> tuple[Floats, Floats, Floats, Bools]:
    """Each side's score as written, whether there was overtime, and which cells are no score.

    Overtime is 1 beside a mark, and 0 for a plain score only if some other score has a mark.
    """
    # Spaces are dropped, and 3-2 2OT must not become 3-22.
    text = pc.replace_substring_regex(pc.utf8_lower(sheet.text(column)), r"(\d)\s+(\d ?ot)", r"\1/\2")
    text = pc.replace_substring_regex(text, SHOOT_OUT, r"\1 so")
    text = pc.replace_substring_regex(text, KICKS, r"\1-\2\3 so")
    text = pc.replace_substring_regex(text, f"{HALF_TIME}|{FULL_TIME}", "")
    text = tidy(text, (*NOT_PLAYED_WORDS, "v", "vs", "p-p"))
    parts = pc.extract_regex(text, SCORE)
    first, second = (np.asarray(pc.struct_field(parts, side).cast(pa.float64())) for side in ("home", "away"))
    is_marked = as_mask(pc.not_equal(pc.struct_field(parts, "overtime"), ""))
    overtime = np.where(np.isnan(first) | ~is_marked.any(), np.nan, is_marked)
    return first, second, overtime, as_mask(text.is_valid()) & np.isnan(first)


def read_scores(sheet: Sheet, column: int) -> tuple[Floats, Floats, Floats]:
    first, second, overtime, unreadable = parse_scores(sheet, column)
    sheet.mark_unreadable(unreadable, column, "is not a score. Write it like 2-1, home side first.")
    return first, second, overtime
