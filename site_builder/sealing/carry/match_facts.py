"""What the record says of each match, where it and today's files both say something."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from site_builder.schema import fields as f
from site_builder.snapshot.datasets import SEALED_MATCH
from site_builder.stats import Bools, Ints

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


def has_started(old: pd.DataFrame, new: pd.DataFrame, rules: Rules, size: int) -> Bools:
    """By match, for those that are sealed. The word of either ledger is enough."""
    started = np.zeros(size, bool)
    for rows in (old, new):
        is_under_way = f.has_any(rows, f.RESULT_FIELDS) | rules.has_passed(rows) | rows["was_moved"]
        started[rows["match"][is_under_way]] = True
    started[old["match"].max() + 1 :] = False
    return started


def with_agreed_facts(
    rows: pd.DataFrame, old: pd.DataFrame, new: pd.DataFrame, started: Bools, locked: Bools, rezoned: bool
) -> tuple[pd.DataFrame, Counter[str]]:
    """`rows` come from both ledgers. Those of a match that both have are made to agree."""
    was, now = (_facts(ledger, len(started)) for ledger in (old, new))
    in_both = (was["match"].notna() & now["match"].notna()).to_numpy()
    match, is_sealed = rows["match"].to_numpy(), rows["is_sealed"].to_numpy()
    # Each row takes a fact from itself, or from the other ledger's row for its match.
    pool = pd.concat([rows, was, now], join="inner", ignore_index=True)
    other_side = len(rows) + match + len(was) * is_sealed

    def agreed(files_win: Bools, *fields: str) -> dict[str, ExtensionArray]:
        gives_way = in_both[match] & (files_win[match] == is_sealed)
        source = np.where(gives_way, other_side, np.arange(len(rows)))
        return {name: pool[name].array.take(source) for name in fields}

    def stated(name: str) -> Bools:
        return np.asarray(now[name].notna())

    # A file of results does not get to describe a match that a forecast has described.
    was_forecast = (was["left_out"] != f.NOT_FORECAST).to_numpy()
    is_second_hand = (now["left_out"] == f.NOT_FORECAST).to_numpy() & was_forecast
    is_first_hand = ~stated(SEALED_MATCH) & ~is_second_hand
    columns = agreed(is_first_hand & (now["id_given"] | ~was["id_given"]).to_numpy(), "match_id", "id_given")
    columns |= agreed(is_first_hand & stated("game_number"), "game_number")
    is_edited, is_filled = np.zeros((2, len(started)), bool)
    for name in DETAILS:
        was_stated = was[name].notna().to_numpy()
        is_fixed = (locked | ~is_first_hand) & was_stated
        columns |= agreed(stated(name) & ~is_fixed, name)
        is_edited |= is_fixed & is_first_hand & stated(name) & np.asarray(was[name].array != now[name].array)
        is_filled |= stated(name) & ~was_stated & (name in SORTING)

    takes_result = _takes_result(was, now, locked)
    columns |= agreed(takes_result, *f.RESULT_FIELDS, "called_off")
    columns |= agreed(takes_result & (stated("overtime") | _results_differ(was, now)), "overtime")
    void = np.where(takes_result, now["void"], was["void"])
    columns["left_out"] = _left_out(rows, void[match], in_both[match])

    def times(files_may_win: Bools) -> dict[str, ExtensionArray]:
        found = {"issued_at": np.where(files_may_win[match], rows["rezoned_issue"], rows["issued_at"])}
        for name in TIMES:
            is_date = f"{name}_is_date"
            is_vaguer = now[is_date] & ~was[is_date] & (abs(now[name] - was[name]) < 36 * f.HOUR)
            found |= agreed(files_may_win & stated(name) & ~is_vaguer.to_numpy(), name, is_date)
        return found

    # A new time must not make a sealed forecast late, nor a late one timely.
    flips = is_sealed & (_is_late(rows) != _is_late(rows.assign(**times(in_both))))
    keeps_times = locked & (np.bincount(match, flips, len(locked)) > 0)
    columns |= times(in_both & ~keeps_times)
    rows = rows.assign(**columns).drop(columns=["is_sealed", "rezoned_issue"])

    # Without this mark, a kickoff moved into the future would open the forecast to the next snapshot.
    shift = np.abs(now["kickoff"].to_numpy() - was["kickoff"].to_numpy())
    was_moved = (started & in_both & (shift != np.timedelta64(0))) | was["was_moved"].to_numpy()
    rows["was_moved"] = was_moved[match] & ~f.has_any(rows, f.RESULT_FIELDS)

    is_rough = rezoned | was["kickoff_is_date"] | now["kickoff_is_date"]
    is_moved = shift > np.where(is_rough, 36 * f.HOUR, f.SAME_KICKOFF.to_numpy())
    was_off, is_off = (facts["called_off"].notna() | (facts["void"] == f.CANCELLED) for facts in (was, now))
    return rows, Counter(
        moved=int((is_moved & started & ~keeps_times & was_forecast).sum()),
        details_added=int((is_filled & started & is_first_hand & was_forecast).sum()),
        called_off=int((in_both & takes_result & is_off & ~was_off).sum()),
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
    gaps = [np.abs(of(was) - of(now)) for of in (f.outcome_of, f.margin_of, f.total_of)]
    return np.asarray(np.fmax.reduce(gaps) > 0)


def _takes_result(was: pd.DataFrame, now: pd.DataFrame, locked: Bools) -> Bools:
    """A result may be given or corrected. It may not be withdrawn, called void or stated less exactly."""
    was_exact, is_exact = _exactness(was), _exactness(now)
    had_result = (was_exact > 0) & was["void"].isna().to_numpy()
    is_void = (now["void"].notna() | (now["called_off"].notna() & (is_exact == 0))).to_numpy()
    is_given = (is_exact > 0) & ((is_exact >= was_exact) | _results_differ(was, now))
    is_rescheduled = (was_exact == 0) & (now["kickoff"] > was["kickoff"]).to_numpy()
    return np.asarray(np.where(is_void, ~had_result | ~locked, is_given | is_rescheduled))


def _exactness(facts: pd.DataFrame) -> Ints:
    """How much of each result is known."""
    parts = [of(facts) for of in (f.outcome_of, f.margin_of, f.total_of)]
    return np.asarray((~np.isnan([*parts, facts["home_score"]])).sum(axis=0))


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
