"""How alike two rows of different ledgers are, and when that makes them one match."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.stats import Bools, Ints

UNKNOWN = -1
DAY = 24 * f.HOUR
YEAR = 365 * DAY
RESCHEDULED_WITHIN = 14 * DAY
# A spreadsheet rounds the last digits of whatever it saves.
DIGITS = 9
# This many rematches on the next day are a round of series, and no postponement.
MANY = 3


def forecast_codes(*ledgers: pd.DataFrame) -> list[Ints]:
    """For each ledger's rows: equal where the forecasts are, and `UNKNOWN` where there is none."""
    fields = (*f.FORECAST_FIELDS, *f.question_fields(ledgers[0]))
    used = [name for name in fields if any(ledger[name].notna().any() for ledger in ledgers)] or fields[:1]
    codes = (codes_of(rows[name].to_numpy().round(DIGITS) for name in used) for rows in ledgers)
    return [np.where(f.has_any(rows, fields), own, UNKNOWN) for rows, own in zip(ledgers, codes, strict=True)]


def codes_of(columns: Iterable[np.ndarray]) -> Ints:
    """A hash of each row. It has 53 bits, so that it survives in a column of floats."""
    hashes = np.zeros(1, np.uint64)
    for column in columns:
        if column.dtype == float:
            # Zero and NaN can each be stored in more than one way.
            column = np.where(np.isnan(column), np.inf, column + 0.0).view(np.int64)
        hashes = pd.util.hash_array(hashes + column.astype(np.uint64))
    return np.asarray(hashes >> np.uint64(11), np.int64)


def traits_of(before: pd.DataFrame, after: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Each ledger's rows as numbers that are equal where the rows agree."""
    ledgers = before, after
    ids = pd.factorize(pd.concat(rows["match_id"].where(rows["id_given"]) for rows in ledgers))[0]
    ids_of_each = np.split(ids, [len(before)])
    for rows, own_ids, forecast in zip(ledgers, ids_of_each, forecast_codes(*ledgers), strict=True):
        home, away = (rows[side].cat.codes.to_numpy() for side in ("home", "away"))
        # Either way round, so that turning a match about does not disguise it.
        teams = np.minimum(home, away), np.maximum(home, away)
        result = {
            "margin": f.margin_of(rows),
            "outcome": f.outcome_of(rows),
            "total": rows["actual_total"].to_numpy(),
        }
        columns = {
            "match": rows["match"],
            "is_called_off": rows["called_off"].notna(),
            "was_moved": rows["was_moved"],
            "counts": rows["left_out"].isna(),
            "competition": rows["competition"].cat.codes,
            "id": own_ids,
            "time": rows["kickoff"],
            "is_date": rows["kickoff_is_date"],
            "number": rows["game_number"].fillna(UNKNOWN).astype(np.int32),
            "day": rows["kickoff"].dt.floor("D"),
            "home": home,
            "away": away,
            "teams": np.where(teams[0] == UNKNOWN, UNKNOWN, codes_of(teams)),
            "forecast": forecast,
            "result": np.where(f.has_any(rows, f.RESULT_FIELDS), codes_of(result.values()), UNKNOWN),
        }
        yield pd.DataFrame(columns | result, copy=False)


class Likeness:
    """Of each proposed pair. Nothing is the same, or differs, unless both rows state it."""

    def __init__(self, old: pd.DataFrame, new: pd.DataFrame, is_unique: Bools, is_covered: Bools) -> None:
        was, now = ({name: rows[name].to_numpy() for name in rows} for rows in (old, new))

        def both(trait: str) -> Bools:
            return np.asarray((was[trait] != UNKNOWN) & (now[trait] != UNKNOWN))

        def same(trait: str) -> Bools:
            return np.asarray(both(trait) & (was[trait] == now[trait]))

        # No other row on either side is as good a partner.
        self.is_unique = is_unique
        # The later ledger repeats the earlier one for that date, so it should hold this match somewhere.
        self.is_covered = is_covered
        self.same_id, self.ids_differ = same("id"), both("id") & ~same("id")
        self.has_teams, self.same_teams = both("teams"), same("teams")
        self.shares_a_team = same("teams") | same("home") | same("away")
        self.same_forecast = same("forecast")

        gaps = [np.abs(was[part] - now[part]) for part in ("margin", "outcome", "total")]
        self.results_differ: Bools = np.fmax.reduce(gaps) > 0
        self.same_result: Bools = both("result") & ~self.results_differ
        self.was_called_off: Bools = was["is_called_off"]
        self.was_open: Bools = was["result"] == UNKNOWN
        self.is_open: Bools = now["result"] == UNKNOWN

        same_day = was["day"] == now["day"]
        self.gap = np.abs(now["time"] - was["time"])
        self.undated: Bools = np.isnat(self.gap)
        self.both_timed: Bools = ~was["is_date"] & ~now["is_date"]
        self.same_time: Bools = np.where(self.both_timed, self.gap < f.SAME_KICKOFF.to_numpy(), same_day)
        # No further apart than another time zone would put them.
        hours = np.where(was["is_date"] == now["is_date"], 14, 32)
        self.same_but_for_zone: Bools = self.gap <= hours * f.HOUR
        self.is_double_header: Bools = both("number") & ~same("number") & same_day


def is_same(pair: Likeness) -> Bools:
    return _by_id(pair) | _by_teams(pair) | _by_content(pair) | (pair.is_covered & _for_want_of_better(pair))


def _by_id(pair: Likeness) -> Bools:
    # A file for each day may number its games from 1.
    is_other_game = pair.has_teams & ~pair.same_teams & ~pair.same_time & ~pair.same_forecast
    ids_are_reused = np.bool_(2 * (pair.same_id & is_other_game).sum() >= pair.same_id.sum())
    return pair.same_id & (
        pair.same_forecast | pair.same_time | ~pair.has_teams | (pair.same_teams & ~ids_are_reused)
    )


def _by_teams(pair: Likeness) -> Bools:
    agrees = pair.same_result | (pair.same_forecast & ~pair.results_differ)
    # A settled game and another id, on one day, are a double-header.
    same_fixture = pair.same_time & (~pair.ids_differ | pair.was_open | agrees)
    undated = pair.undated & ~pair.ids_differ & ~pair.results_differ & pair.same_forecast
    renamed = pair.same_time & ~pair.results_differ & (pair.same_forecast | pair.both_timed)
    wrong_year = (np.abs(pair.gap - YEAR) <= DAY) & pair.same_forecast & (pair.was_open | pair.same_result)
    is_fixture = same_fixture | undated | wrong_year | (pair.same_but_for_zone & agrees)
    return np.asarray((pair.same_teams & is_fixture) | (pair.shares_a_team & renamed))


def _by_content(pair: Likeness) -> Bools:
    is_waiting = pair.undated & pair.was_open
    return ~pair.has_teams & ~pair.ids_differ & pair.same_forecast & (pair.same_time | is_waiting)


def _for_want_of_better(pair: Likeness) -> Bools:
    """Weaker signs, which are enough where the files ought to hold the match somewhere."""
    nameless = (pair.same_forecast & is_recent(pair) & (pair.same_result | pair.is_unique)) | (
        pair.same_time & pair.is_unique & ~pair.ids_differ
    )
    return (
        (pair.same_time & (pair.same_forecast | pair.shares_a_team))
        | (pair.same_teams & is_recent(pair) & (pair.same_forecast | pair.same_result))
        # A mistyped date, or a long postponement.
        | (pair.same_teams & pair.same_forecast & (pair.same_result | pair.was_open))
        | (~pair.has_teams & nameless)
    )


def is_same_elsewhere(pair: Likeness) -> Bools:
    """In another competition. Two clubs' men and women can meet on one day, so a fixture is not enough."""
    is_whole = pair.same_teams | pair.same_id | pair.is_covered
    return is_same(pair) & ((pair.same_forecast & is_whole) | (pair.same_id & pair.same_teams))


def is_rescheduled(pair: Likeness, in_series: Bools | bool) -> Bools:
    """A match with no result, and the same teams under a new date. In a series that is the next game."""
    is_next_day = pair.is_open & (pair.gap <= 1.5 * DAY) & ~pair.same_but_for_zone
    stands_alone: Bools = np.logical_not(in_series) & (is_next_day.sum() < MANY)
    return is_recent(pair) & (pair.is_covered | (stands_alone & ~(pair.ids_differ & pair.is_open)))


def is_played_after_all(pair: Likeness) -> Bools:
    """A game that was called off, back at its own date. It is not the replay, whatever its id or forecast."""
    return pair.was_called_off & pair.same_but_for_zone & ~pair.ids_differ


def is_moved_and_turned(pair: Likeness) -> Bools:
    """The same teams under a new date, at the other's ground."""
    return np.asarray((pair.gap <= RESCHEDULED_WITHIN) & ~pair.ids_differ)


def is_recent(pair: Likeness) -> Bools:
    return np.asarray(pair.undated | (pair.gap <= RESCHEDULED_WITHIN))
