"""A few rows that cannot be read are left out and named. More than a few are a sign of a misreading."""

import logging

from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.doubt import Doubt, Way
from site_builder.schema import fields as f
from site_builder.stats import Bools

log = logging.getLogger(__name__)

ONE_IN = 100
# The figures stand without these, so a column that was only guessed to be one may go unread.
DISPENSABLE = ("kickoff_time", "neutral", "overtime", "game_number", "pick", "margin_sigma", "pred_total")


def few_unreadable(layout: Layout) -> Bools:
    """The rows to leave out."""
    sheet = layout.sheet
    rows = sheet.unreadable()
    if rows.sum() * ONE_IN > len(sheet):
        raise Doubt(str(sheet.unreadable_error()), *_ways(layout))
    if rows.any():
        log.warning(
            f"Left out as unreadable, {rows.sum():,} of {len(sheet):,} rows:\n{sheet.unreadable_error()}"
        )
    return rows


def _ways(layout: Layout) -> list[Way]:
    columns = {fault.column for fault in layout.sheet.faults}
    # A time of day is read, and blamed, with its date.
    columns |= {layout.columns.get("kickoff_time")} if layout.columns.get("kickoff", -1) in columns else set()
    spare = [*DISPENSABLE, *f.GAMES_PLAYED_FIELDS, *layout.questions]
    unread = {field: "" for field in spare if layout.is_guessed(field) and layout.columns[field] in columns}
    results = [field for field in f.RESULT_COLUMNS if layout.has(field)]
    if any(layout.columns[field] not in columns and field != "away_score" for field in results):
        # Another column still settles the games.
        unread |= {
            field: ""
            for field in results
            if layout.columns[field] in columns and field not in f.SCORE_FIELDS[:2]
        }
    if layout.sheet.unreadable().all() and layout.columns.get("kickoff", -1) in columns:
        # Such as dates with no year. Each row is then a game of its own.
        unread["kickoff"] = ""
    draws = [] if layout.has("p_draw") else layout.spare("p_draw")
    return [unread, *({"p_draw": layout.name_of(one.column)} for one in draws)]
