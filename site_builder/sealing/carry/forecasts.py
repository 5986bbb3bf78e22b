"""Which forecast the record keeps, where it and today's files both have one."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import days_of
from site_builder.schema import fields as f
from site_builder.schema.dataset import group_codes
from site_builder.snapshot.datasets import SEALED_MATCH
from site_builder.snapshot.pairing.likeness import UNKNOWN, codes_of, forecast_codes
from site_builder.stats import Bools, Ints

# A slot is one model's place in one match.
SLOT = ["match", "model"]
# Rows left out for these reasons can never count, whatever becomes of their match.
NEVER_COUNTS = (f.DUPLICATE, f.SUPERSEDED, f.UNREADABLE, f.NOT_FORECAST)


def carried_rows(
    old: pd.DataFrame, new: pd.DataFrame, locked: Bools, amend: bool
) -> tuple[pd.DataFrame, Counter[str]]:
    """The rows of both to keep, with `is_sealed` on those of `old`. A `locked` match takes no update."""
    rows = pd.concat([old.assign(is_sealed=True), new.assign(is_sealed=False)], ignore_index=True)
    is_old, slot = rows["is_sealed"].to_numpy(), group_codes(rows, SLOT)
    (forecast,) = forecast_codes(rows)
    has_forecast = forecast != UNKNOWN
    can_count = has_forecast & ~rows["left_out"].isin(NEVER_COUNTS).to_numpy()

    def in_slot(flags: Bools) -> Bools:
        return np.isin(slot, slot[flags])

    was_sealed, is_held = in_slot(can_count & is_old), in_slot(can_count & ~is_old)
    # The sealed forecast is kept where it must be, and where the files offer no other.
    stands = was_sealed & (locked[rows["match"]] | ~is_held)
    twin = _twins([slot, forecast, rows["issued_at"].to_numpy()], is_old, can_count, has_forecast)
    repeats_sealed = ~is_old & (twin >= 0) & can_count[twin]

    # Forecasts issued at different times are a history, of which scoring takes the last before kickoff.
    is_dated = ~in_slot(can_count & rows["issued_at"].isna().to_numpy())
    issue = group_codes(rows, [*SLOT, "issued_at"])
    same_issue = np.isin(issue, issue[can_count & ~is_old])
    is_earlier_issue = is_dated & ~same_issue & (twin < 0) & (not amend)
    keep_old = np.where(can_count, stands | is_earlier_issue, ~in_slot(~is_old))
    # Only today's unreadable rows are counted, since yesterday's may have been mended.
    is_unreadable = (rows["left_out"] == f.UNREADABLE).to_numpy()
    keep_old &= ~is_unreadable
    keep_new = ~stands | (has_forecast & ~repeats_sealed) | is_unreadable
    is_update = ~is_old & stands & can_count & ~repeats_sealed

    rows["left_out"] = rows["left_out"].mask(is_update, f.SUPERSEDED)
    proof = rows["first_sealed"].to_numpy()
    rows["first_sealed"] = np.where(~is_old & (twin >= 0), proof[twin], proof)
    rows = _with_twins_details(rows, np.where(is_old, twin, -1), np.where(is_old & can_count, slot, -1))
    counts = Counter(
        superseded=int((is_update & (twin < 0)).sum()),
        carried=int((is_old & can_count & ~in_slot(~is_old & has_forecast)).sum()),
    )
    return rows[np.where(is_old, keep_old, keep_new)], counts


def _twins(keys: list[np.ndarray], is_old: Bools, can_count: Bools, has_forecast: Bools) -> Ints:
    """For each row, the row on the other side with the same slot and forecast, or −1.

    Sealed rows that count choose first, and rows that also share the last key, their time of issue.
    """
    twin = np.full(len(is_old), -1)
    order = np.argsort(~can_count, kind="stable")
    for among, kind in product((can_count, ~can_count), (codes_of(keys), codes_of(keys[:-1]))):
        is_free = has_forecast & (twin < 0)
        ours, theirs = (order[(is_free & side)[order]] for side in (is_old & among, ~is_old))
        if len(ours) and len(theirs):
            found = _numbered(kind[theirs]).get_indexer(_numbered(kind[ours]))
            ours, theirs = ours[found >= 0], theirs[found[found >= 0]]
            twin[ours], twin[theirs] = theirs, ours
    return twin


def _numbered(kind: Ints) -> pd.Index:
    """A code for the first of each kind, another for the second, and so on."""
    return pd.Index(codes_of([kind, pd.Series(kind).groupby(kind).cumcount().to_numpy()]))


def _with_twins_details(rows: pd.DataFrame, twin: Ints, slot: Ints) -> pd.DataFrame:
    """A sealed row gains the labels that it lacked. Its time of issue moves only with a change of zone."""
    has_twin = twin >= 0
    labels = {
        name: rows[name].mask(has_twin & rows[name].isna(), rows[name].array.take(twin))
        for name in f.group_fields(rows)
    }
    issued, kickoff = (rows[name].to_numpy() for name in ("issued_at", "kickoff"))
    shift = issued[twin] - issued
    is_rezoned = (np.abs(shift - (kickoff[twin] - kickoff)) <= f.HOUR) & (np.abs(shift) <= 14 * f.HOUR)
    shift = np.where(has_twin & is_rezoned, shift, np.timedelta64(0))
    # A slot's issues move together or not at all, since their order decides which is scored.
    is_even = pd.Series(shift).groupby(slot).transform("nunique") == 1
    return rows.assign(**labels, rezoned_issue=np.where(is_even | (slot < 0), issued + shift, issued))


def without_stand_ins(rows: pd.DataFrame, has_forecasts: bool) -> pd.DataFrame:
    """A row that only brought a match's result is not needed beside that match's forecasts."""
    rows = rows[rows[SEALED_MATCH].isna() | ~rows["match"].isin(rows["match"][rows["is_sealed"]])]
    is_bare = (rows["model"] == f.MARKET_MODEL) & ~f.has_any(rows, f.FORECAST_FIELDS) & has_forecasts
    rows = rows.assign(left_out=rows["left_out"].mask(is_bare, f.NOT_FORECAST))
    is_extra = rows["left_out"] == f.NOT_FORECAST
    is_needed = ~rows["match"].isin(rows["match"][~is_extra]) & ~rows["match"].duplicated(keep="last")
    return rows[~is_extra | is_needed].reset_index(drop=True)


def without_spare_results(rows: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """A result that was sealed as another game's, under a name since learned, has now joined its forecast."""
    is_other = rows["left_out"] == f.NOT_FORECAST
    if not is_other.any():
        return rows
    same_game = ["competition", "day", "home", "away", *f.RESULT_FIELDS]
    game = group_codes(rows.assign(day=days_of(rows)), same_game)
    return rows[~(is_other & np.isin(game, game[~is_other]) & ~rows["match"].isin(new["match"]))]
