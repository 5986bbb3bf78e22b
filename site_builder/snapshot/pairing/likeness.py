"""How alike two rows of different ledgers are, and when that makes them one match."""

from collections.abc import Sequence
from dataclasses import dataclass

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
TELLING = [
    *(*f.MATCH_KEYS, "match", "id_given", "kickoff_is_date", "game_number"),
    *(*f.RESULT_FIELDS, "called_off", "left_out", "was_moved"),
]


def forecast_codes(*ledgers: pd.DataFrame) -> Ints:
    """For the rows of one after another: equal where the forecasts are, and `UNKNOWN` where there is none."""
    fields = (*f.FORECAST_FIELDS, *f.question_fields(ledgers[0]))
    is_given = np.concatenate([f.has_any(ledger, fields) for ledger in ledgers])
    used = [name for name in fields if any(ledger[name].notna().any() for ledger in ledgers)] or fields[:1]
    values = [np.concatenate([ledger[name] for ledger in ledgers]).round(DIGITS) for name in used]
    return np.where(is_given, _codes(values), UNKNOWN)


def _codes(columns: Sequence[np.ndarray]) -> Ints:
    """Equal where every column is. They have 53 bits, so that a float can hold them."""
    return np.asarray(row_hashes(columns) >> np.uint64(11), np.int64)


def row_hashes(columns: Sequence[np.ndarray]) -> np.ndarray:
    hashes = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        # Zero and NaN can each be stored in more than one way.
        values = np.where(np.isnan(column), np.inf, column + 0.0) if column.dtype == float else column
        hashes = pd.util.hash_array(hashes * np.uint64(3) + pd.util.hash_array(values))
    return hashes


def traits_of(before: pd.DataFrame, after: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each ledger's rows as numbers that are equal where the rows agree."""
    rows = pd.concat([before[TELLING], after[TELLING]], ignore_index=True)
    home, away, competition = (
        rows[name].cat.codes.to_numpy().astype(np.intp) for name in ("home", "away", "competition")
    )
    # Either way round, so that turning a match about does not disguise it.
    first, second = np.minimum(home, away), np.maximum(home, away)
    margin, outcome = f.margin_of(rows), f.outcome_of(rows)
    columns = {
        "match": rows["match"],
        "is_called_off": rows["called_off"].notna(),
        "was_moved": rows["was_moved"],
        "counts": rows["left_out"].isna(),
        "competition": competition,
        "id": pd.factorize(rows["match_id"].where(rows["id_given"]))[0],
        "time": rows["kickoff"],
        "is_date": rows["kickoff_is_date"],
        "number": rows["game_number"].fillna(UNKNOWN).astype(np.intp),
        "day": rows["kickoff"].dt.floor("D"),
        "home": home,
        "away": away,
        "teams": np.where(first >= 0, first * (second.max() + 1) + second, UNKNOWN),
        "forecast": forecast_codes(before, after),
        "margin": margin,
        "outcome": outcome,
        "result": np.where(np.isnan(outcome), UNKNOWN, _codes([margin, outcome])),
    }
    traits = pd.DataFrame(columns, copy=False)
    return traits[: len(before)], traits[len(before) :]


@dataclass(frozen=True)
class Likeness:
    """Of each proposed pair. Nothing is the same, or differs, unless both rows state it."""

    same_id: Bools
    ids_differ: Bools
    # Two games of a double-header.
    numbers_differ: Bools
    has_teams: Bools
    same_teams: Bools
    shares_a_team: Bools
    same_forecast: Bools
    same_result: Bools
    results_differ: Bools
    was_open: Bools
    is_open: Bools
    gap: np.ndarray
    undated: Bools
    # The same kickoff, as nearly as both rows state it.
    same_time: Bools
    both_timed: Bools
    # No further apart than another time zone would put them.
    same_but_for_zone: Bools
    # No other row on either side is as good a partner.
    is_unique: Bools
    # The later ledger repeats the earlier one for that date, so the match would otherwise be missing from it.
    is_covered: Bools


def likeness(old: pd.DataFrame, new: pd.DataFrame, is_unique: Bools, is_covered: Bools) -> Likeness:
    was, now = ({name: column.to_numpy() for name, column in rows.items()} for rows in (old, new))

    def both(trait: str) -> Bools:
        return np.asarray((was[trait] != UNKNOWN) & (now[trait] != UNKNOWN))

    def same(trait: str) -> Bools:
        return np.asarray(both(trait) & (was[trait] == now[trait]))

    gap, both_timed = np.abs(now["time"] - was["time"]), ~was["is_date"] & ~now["is_date"]
    results_differ = both("result") & (
        (was["outcome"] != now["outcome"]) | (np.abs(was["margin"] - now["margin"]) > 0)
    )
    return Likeness(
        same_id=same("id"),
        ids_differ=both("id") & ~same("id"),
        numbers_differ=both("number") & ~same("number") & (was["day"] == now["day"]),
        has_teams=both("teams"),
        same_teams=same("teams"),
        shares_a_team=same("teams") | same("home") | same("away"),
        same_forecast=same("forecast"),
        same_result=both("result") & ~results_differ,
        results_differ=results_differ,
        was_open=was["result"] == UNKNOWN,
        is_open=now["result"] == UNKNOWN,
        gap=gap,
        undated=np.isnat(gap),
        same_time=np.where(both_timed, gap < f.SAME_KICKOFF.to_numpy(), was["day"] == now["day"]),
        both_timed=both_timed,
        same_but_for_zone=gap <= np.where(was["is_date"] == now["is_date"], 14, 32) * f.HOUR,
        is_unique=is_unique,
        is_covered=is_covered,
    )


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


def is_recent(pair: Likeness) -> Bools:
    return np.asarray(pair.undated | (pair.gap <= RESCHEDULED_WITHIN))
