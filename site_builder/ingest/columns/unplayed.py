"""Games that were not played to the end, whatever their score cells show."""

import logging
import re

import numpy as np
import pandas as pd

from site_builder.errors import quoted
from site_builder.ingest.checks.unreadable import ONE_IN
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import looks_of, parse_flags
from site_builder.ingest.columns.results import Columns
from site_builder.ingest.doubt import Doubt, show_rows
from site_builder.schema import fields as f
from site_builder.stats import Bools

log = logging.getLogger(__name__)

# The first that is found in a status counts. A word that is not here says nothing.
STATUSES = {
    "overtime": r"\b(\d?ot|so|aet|pen|pens|overtime|shootout|extra time|penalties)\b",
    "postponed": r"postponed|\b(ppd|pst|p p)\b|rescheduled",
    "cancelled": r"cancel|\bcanc\b",
    "abandoned": r"abandon|\babd\b",
    "started": r"\b(live|in ?progress|in ?play|half ?time|ht|[12]h|suspended|susp|delayed)\b",
    "to_come": r"\b(scheduled|upcoming|pending|not started|ns|timed|pre|pre ?game|preview|fut|future"
    r"|unplayed|tbd)\b",
}
# In a sport with this many points a game, neither side goes without.
HIGH_SCORING = 6.5
# Even in football, this many 0-0s in a row come once in 300,000 times.
BLANK_RUN = 5


def without_unplayed(layout: Layout, columns: Columns) -> Columns:
    """With their results emptied, and with what a status says of `called_off` and `overtime`."""
    home, away = columns["home_score"], columns["away_score"]
    is_blank = (home == 0) & (away == 0)
    unplayed = np.zeros(len(home), bool)
    if layout.has("status"):
        status = _statuses(layout, layout.columns["status"])
        unplayed = status.isin(["postponed", "cancelled", "to_come"]).to_numpy()
        _check_has_no_result(layout, columns, unplayed & ~is_blank)
        unplayed = unplayed | status.isin(["abandoned", "started"]).to_numpy()
        columns = _with_status(columns, status)
    # A result's own cell may say "postponed".
    field = next(filter(layout.has, f.RESULT_COLUMNS), None)
    has_no_result = np.isnan(home) & np.isnan(columns["actual_margin"]) & np.isnan(columns["outcome"])
    if field and has_no_result.any():
        status = _statuses(layout, layout.columns[field]).where(has_no_result, "")
        columns = _with_status(columns, status.replace("overtime", ""))
    if not layout.preset.name and (placeholders := _placeholders(layout, columns, unplayed)).any():
        log.info(
            f"{layout.sheet.name}: {placeholders.sum():,} games that show 0-0 are taken as not played "
            f"(the first is {layout.sheet.where(int(placeholders.argmax()))})"
        )
        unplayed = unplayed | placeholders
    if not unplayed.any():
        return columns
    return columns | {
        field: np.where(unplayed, np.nan, columns[field])
        for field in (*f.RESULT_FIELDS, "overtime", "pick_won")
        if field in columns
    }


def _statuses(layout: Layout, column: int) -> "pd.Series[str]":
    if column == layout.columns.get("status") and "flag" in looks_of(layout.sheet, column):
        return pd.Series(np.where(parse_flags(layout.sheet, column) == 0, "to_come", ""))
    cells = layout.sheet.text(column).combine_chunks().dictionary_encode(null_encoding="encode")
    texts = [re.sub(r"[\W_]+", " ", cell or "").lower() for cell in cells.dictionary.to_pylist()]
    meant = [next((name for name, words in STATUSES.items() if re.search(words, text)), "") for text in texts]
    return pd.Series(pd.array(meant, dtype="str").take(cells.indices.to_numpy()))


def _with_status(columns: Columns, status: "pd.Series[str]") -> Columns:
    called_off = np.select([status == "postponed", status.isin(["cancelled", "abandoned"])], [0, 1], np.nan)
    columns = columns | {"called_off": np.fmax(called_off, columns.get("called_off", np.nan))}
    if (status == "overtime").any():
        marks = np.select([status == "overtime", ~np.isnan(columns["home_score"])], [1, 0], np.nan)
        columns["overtime"] = np.fmax(marks, columns["overtime"])
    return columns


def _check_has_no_result(layout: Layout, columns: Columns, unplayed: Bools) -> None:
    """A winner that is the same in every such row is a script's default, and no result."""
    has_result = (columns["home_score"] + columns["away_score"] > 0) | (np.abs(columns["actual_margin"]) > 0)
    if len(set(columns["outcome"][unplayed].tolist()) & {f.HOME, f.AWAY}) > 1:
        has_result |= ~np.isnan(columns["outcome"])
    if layout.has("outcome") and not np.isnan(columns["outcome"]).all():
        # Where no winner is named either, the score is from during the game.
        has_result &= ~np.isnan(columns["outcome"])
    differs = unplayed & has_result
    if differs.sum() * ONE_IN <= len(differs):
        # So few are games in progress, or slips, and no reason to doubt the whole column.
        layout.sheet.mark_unreadable(
            differs, layout.columns["status"], "is beside a result. Correct one of them."
        )
    else:
        shown = [layout.columns[field] for field in ("status", *f.RESULT_COLUMNS) if layout.has(field)]
        raise Doubt(
            f"{layout.sheet.name}: column {quoted(layout.label('status'))} says that games with a result "
            "were not played. Correct them, or leave that column unread with --map status="
            + show_rows(layout.sheet, differs, shown),
            {"status": ""},
        )


def _placeholders(layout: Layout, columns: Columns, unplayed: Bools) -> Bools:
    """0-0 where the competition's other games show that none ends so, or all through its last days."""
    home, away = columns["home_score"], columns["away_score"]
    is_blank = (home + away == 0) & ~unplayed
    if not is_blank.any():
        return np.asarray(is_blank)
    is_played = home + away > 0
    order = (
        columns["kickoff"].astype("datetime64[D]").astype(float)
        if "kickoff" in columns
        else np.arange(len(home))
    )
    games = pd.DataFrame({"total": home + away, "level": home == away, "last": order}, dtype=float)
    games[~is_played] = np.nan
    competitions = (
        np.asarray(pd.factorize(columns["competition"])[0])
        if "competition" in columns
        else np.zeros(len(home))
    )
    seen = games.groupby(competitions)
    count, total, level = (
        seen["total"].transform("count"),
        seen["total"].transform("mean"),
        seen["level"].transform("mean"),
    )
    # One 7-1 does not make football a high-scoring sport.
    never_blank = ((total >= HIGH_SCORING) & (count * total >= 30)) | ((count >= 30) & (level < 0.03))
    has_draws = layout.has("p_draw") and not (total >= 2 * HIGH_SCORING).any()
    # A winner by name beside 0-0 won a shoot-out.
    has_winner = layout.has("outcome") and "flag" not in looks_of(layout.sheet, layout.columns["outcome"])
    is_blank &= ~(has_winner & np.isin(columns["outcome"], (f.HOME, f.AWAY)) & (total < HIGH_SCORING))
    is_last = is_blank & ~(order <= seen["last"].transform("max").to_numpy())
    return np.asarray((is_blank & never_blank & (not has_draws)) | (is_last & (is_last.sum() >= BLANK_RUN)))
