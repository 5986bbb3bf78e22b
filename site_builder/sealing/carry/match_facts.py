"""What the record says of each match, where it and today's files both say something."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.snapshot.datasets import SEALED_MATCH
from site_builder.stats import Bools

# These sort games into tables, so one that is first given after the game is counted on History.
SORTING = ("season", "stage", *f.GAMES_PLAYED_FIELDS)
# Once a match has started, these stay as they were sealed.
DETAILS = ("competition", "home", "away", "neutral", *SORTING)
TIMES = ("kickoff", "settled_at")
# A row is left out for these only in the light of its result.
VOID = (f.CANCELLED, f.DECIDED_AFTER_DRAW)


@dataclass(frozen=True)
class Rules:
    """`now` is the real time, whatever time the snapshot is given."""

    now: datetime
    backdated: bool
    amend: bool
    # Today's `timezone`, and that of the last snapshot if it is known.
    zone: str
    sealed_zone: str | None

    @property
    def zone_changed(self) -> bool:
        return self.zone != self.sealed_zone

    def has_passed(self, rows: pd.DataFrame) -> Bools:
        """Each row's kickoff. A bare date lasts until its day ends, and a new zone cannot lengthen it."""
        zones = {self.zone, self.sealed_zone or self.zone}
        today = max(self.now.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)).date() for zone in zones)
        kickoff = rows["kickoff"].to_numpy()
        by_day, by_time = kickoff < np.datetime64(today), kickoff <= np.datetime64(self.now)
        return np.asarray(np.where(rows["kickoff_is_date"], by_day, by_time))


def has_started(old: pd.DataFrame, new: pd.DataFrame, rules: Rules) -> Bools:
    """By match, for those that are sealed. The word of either ledger is enough."""
    n_sealed = old["match"].max() + 1
    started = np.zeros(max(n_sealed, new["match"].to_numpy().max(initial=-1) + 1) + 1, bool)
    for rows in (old, new):
        started[
            rows["match"][f.has_any(rows, f.RESULT_FIELDS) | rules.has_passed(rows) | rows["was_moved"]]
        ] = True
    started[n_sealed:] = False
    return started


def with_agreed_facts(
    rows: pd.DataFrame, old: pd.DataFrame, new: pd.DataFrame, started: Bools, locked: Bools, rezoned: bool
) -> tuple[pd.DataFrame, Counter[str]]:
    """`rows` come from both ledgers. Those of a match that both have are made to agree."""
    was, now = (_facts(ledger, len(started)) for ledger in (old, new))
    in_both = (was["match"].notna() & now["match"].notna()).to_numpy()
    match, is_sealed = rows["match"].to_numpy(), rows["is_sealed"].to_numpy()

    def agreed(fields: tuple[str, ...], files_win: Bools) -> dict[str, pd.Series]:
        from_files, from_record = (
            (in_both & files_win)[match] & is_sealed,
            (in_both & ~files_win)[match] & ~is_sealed,
        )
        return {
            name: rows[name]
            .mask(from_files, now[name].array.take(match))
            .mask(from_record, was[name].array.take(match))
            for name in fields
        }

    def stated(name: str) -> Bools:
        return np.asarray(now[name].notna())

    # A file of results does not get to describe a match that a forecast has described.
    is_second_hand = (now["left_out"] == f.NOT_FORECAST) & (was["left_out"] != f.NOT_FORECAST)
    is_first_hand = (now[SEALED_MATCH].isna() & ~is_second_hand).to_numpy()
    columns = agreed(
        ("match_id", "id_given"), is_first_hand & (now["id_given"] | ~was["id_given"]).to_numpy()
    )
    columns |= agreed(("game_number",), is_first_hand & stated("game_number"))
    is_edited, is_filled = np.zeros((2, len(started)), bool)
    for name in DETAILS:
        is_fixed = (locked | ~is_first_hand) & was[name].notna().to_numpy()
        columns |= agreed((name,), stated(name) & ~is_fixed)
        is_edited |= is_fixed & is_first_hand & stated(name) & (was[name] != now[name]).to_numpy()
        is_filled |= stated(name) & was[name].isna().to_numpy() & (name in SORTING)

    takes_result = _takes_result(was, now, locked)
    columns |= agreed((*f.RESULT_FIELDS, "called_off"), takes_result)
    columns |= agreed(("overtime",), takes_result & (stated("overtime") | _results_differ(was, now)))
    columns["left_out"] = _left_out(
        rows, np.where(takes_result, now["void"], was["void"])[match], in_both[match]
    )

    def times(files_may_win: Bools) -> dict[str, pd.Series]:
        found = {"issued_at": rows["issued_at"].mask(files_may_win[match], rows["rezoned_issue"])}
        for name in TIMES:
            is_vaguer = (
                now[f"{name}_is_date"] & ~was[f"{name}_is_date"] & (abs(now[name] - was[name]) < 36 * f.HOUR)
            )
            found |= agreed((name, f"{name}_is_date"), files_may_win & stated(name) & ~is_vaguer.to_numpy())
        return found

    # A new time must not make a sealed forecast late, nor a late one timely.
    flips = is_sealed & (_is_late(rows) != _is_late(rows.assign(**times(in_both))))
    keeps_times = locked & (np.bincount(match, flips, len(locked)) > 0)
    columns |= times(in_both & ~keeps_times)

    is_rough = rezoned | was["kickoff_is_date"] | now["kickoff_is_date"]
    leeway = np.where(is_rough, 36 * f.HOUR, f.SAME_KICKOFF.to_numpy())
    is_moved = abs(now["kickoff"] - was["kickoff"]) > leeway
    agreed_rows = rows.assign(**columns).drop(columns=["is_sealed", "rezoned_issue"])
    # Without this mark, a kickoff moved into the future would open the forecast to the next snapshot.
    is_postponed = (started & (now["kickoff"] != was["kickoff"]).to_numpy() & in_both) | was[
        "was_moved"
    ].to_numpy()
    agreed_rows["was_moved"] = is_postponed[match] & ~f.has_any(agreed_rows, f.RESULT_FIELDS)
    is_void = now["called_off"].notna() | (now["void"] == f.CANCELLED)
    was_void = was["called_off"].notna() | (was["void"] == f.CANCELLED)
    return agreed_rows, Counter(
        moved=int((is_moved & started & ~keeps_times & (was["left_out"] != f.NOT_FORECAST)).sum()),
        details_added=int((is_filled & started & is_first_hand & (was["left_out"] != f.NOT_FORECAST)).sum()),
        called_off=int((in_both & takes_result & is_void & ~was_void).sum()),
        details_kept=int((is_edited | keeps_times).sum()),
    )


def _facts(ledger: pd.DataFrame, size: int) -> pd.DataFrame:
    """Row i is match i, and is empty where the ledger lacks it."""
    # A game that was won is not void, whatever a file calls it.
    void = ledger["left_out"].where(ledger["left_out"].isin(VOID) & ~(np.abs(f.lead_of(ledger)) > 0))
    rows = ledger.assign(void=void.groupby(ledger["match"]).transform("min"))
    rows = rows.sort_values("left_out", key=lambda reason: reason == f.UNREADABLE, kind="stable")
    facts = rows.drop_duplicates("match").set_index("match", drop=False).reindex(pd.RangeIndex(size))
    flags = [name for name in rows if rows[name].dtype == bool]
    return facts.assign(**{name: facts[name].fillna(False).astype(bool) for name in flags})


def _results_differ(was: pd.DataFrame, now: pd.DataFrame) -> Bools:
    return np.asarray(
        (np.abs(f.outcome_of(was) - f.outcome_of(now)) > 0)
        | (np.abs(f.margin_of(was) - f.margin_of(now)) > 0)
    )


def _takes_result(was: pd.DataFrame, now: pd.DataFrame, locked: Bools) -> Bools:
    """A result may be given or corrected. It may not be withdrawn, called void or stated less exactly."""

    def exactness(facts: pd.DataFrame) -> np.ndarray:
        known = (facts["home_score"].to_numpy(), f.margin_of(facts), f.outcome_of(facts))
        return np.asarray((~np.isnan(known)).sum(axis=0))

    had_result = (exactness(was) > 0) & was["void"].isna().to_numpy()
    is_void = (now["void"].notna() | (now["called_off"].notna() & (exactness(now) == 0))).to_numpy()
    is_given = (exactness(now) > 0) & ((exactness(now) >= exactness(was)) | _results_differ(was, now))
    is_rescheduled = (exactness(was) == 0) & (now["kickoff"] > was["kickoff"]).to_numpy()
    return np.asarray(np.where(is_void, ~had_result | ~locked, is_given | is_rescheduled))


def _left_out(rows: pd.DataFrame, void: np.ndarray, in_both: Bools) -> pd.Series:
    reason = rows["left_out"]
    # Only a forecast of who advances is void when the game is drawn.
    void = np.where((void == f.DECIDED_AFTER_DRAW) & (rows["p_draw"] > 0), np.nan, void)
    return reason.mask(in_both & (reason.isna() | reason.isin(VOID)), void)


def _is_late(rows: pd.DataFrame) -> Bools:
    kickoff, settled = (
        f.is_after(rows, "issued_at", rows[name].to_numpy(), f.latest(rows, name)) for name in TIMES
    )
    return kickoff | settled
