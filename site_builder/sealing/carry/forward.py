"""Today's files on top of the record. Absence withdraws nothing, and a started match keeps its forecast."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from site_builder.ingest.matching.join import turned
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset
from site_builder.sealing.carry.absent_matches import with_distinct_ids
from site_builder.sealing.carry.forecasts import carried_rows, without_spare_results, without_stand_ins
from site_builder.sealing.carry.match_facts import Rules, has_started, with_agreed_facts
from site_builder.sealing.carry.numbering import record_numbers
from site_builder.sealing.carry.quotes import carried_quotes
from site_builder.sealing.carry.untouched import untouched_matches
from site_builder.snapshot.datasets import (
    SEALED_MATCH,
    comparable,
    renamed,
    with_quotes_joined,
    with_sides_turned,
)
from site_builder.snapshot.manifest import Rename
from site_builder.snapshot.pairing.renames import possible_renames, with_new_names
from site_builder.snapshot.pairing.rounds import turned_matches
from site_builder.snapshot.pairing.series import with_series_apart
from site_builder.snapshot.tables import TEAMS
from site_builder.stats import Bools


@dataclass(frozen=True)
class Carried:
    # What was sealed, under today's names.
    before: Dataset
    # Which of its matches have started, and which are as they were.
    started: Bools
    untouched: Bools
    renames: list[Rename]
    possible_renames: list[Rename]
    counts: Counter[str]


def carry_forward(sealed: Dataset, today: Dataset, rules: Rules) -> tuple[Dataset, Carried]:
    """The new record is in no order. Its `sealed_match` is each row's match in `before`, or −1."""
    sealed, learned = _with_learned_names(sealed, today.learned_names)
    sealed, today = comparable(sealed, today)
    old = with_series_apart(sealed.ledger, today.ledger)
    number, is_spare, n_replayed = record_numbers(old, today.ledger, rules)
    new, new_quotes = (table.assign(match=number[table["match"]]) for table in (today.ledger, today.quotes))
    new = new[~is_spare].reset_index(drop=True)
    # The last place serves the quotes that join no match.
    size = max(old["match"].max(), number.max()) + 2
    started = has_started(old, new, rules, size)
    is_forecast = np.bincount(old["match"][old["left_out"] != f.NOT_FORECAST], minlength=size) > 0
    locked = is_forecast & (started | rules.backdated) & (not rules.amend)

    # Where the two disagree on who is at home, a locked match is seen as sealed, and any other as today.
    is_turned = turned_matches(old, new, size)
    old, old_quotes = _turned(old, sealed.quotes, is_turned & ~locked)
    new, new_quotes = _turned(new, new_quotes, is_turned & locked)
    old, renames = with_new_names(old, new[new[SEALED_MATCH].isna()])
    before = replace(sealed, ledger=old, quotes=old_quotes)

    untouched = untouched_matches(old, new, size)
    rows, counts = _merged(old, new, untouched, started, locked, rules)
    rows = with_distinct_ids(rows, gives_way=~rows["match"].isin(new["match"]).to_numpy())
    rows[SEALED_MATCH] = rows["match"].where(rows["match"] <= old["match"].max(), -1)

    # Odds may be sealed before their match is forecast.
    is_loose = old_quotes["match"].to_numpy() < 0
    tried = with_quotes_joined(replace(today, quotes=old_quotes.assign(match=-1)), is_loose).quotes
    old_quotes = tried.assign(match=np.where(is_loose, number[tried["match"]], old_quotes["match"]))
    quotes, of_quotes = carried_quotes(old_quotes, new_quotes, started, rules.zone_changed)
    counts += of_quotes + Counter(replayed=n_replayed)
    carried = Carried(before, started, untouched, learned + renames, possible_renames(old, new), counts)
    return replace(today, ledger=rows, quotes=quotes), carried


def _turned(ledger: pd.DataFrame, quotes: pd.DataFrame, which: Bools) -> tuple[pd.DataFrame, pd.DataFrame]:
    return turned(ledger, which[ledger["match"]]), with_sides_turned(quotes, which[quotes["match"]])


def _merged(
    old: pd.DataFrame, new: pd.DataFrame, untouched: Bools, started: Bools, locked: Bools, rules: Rules
) -> tuple[pd.DataFrame, Counter[str]]:
    """The ledger that the two make. The matches that need any work are numbered afresh for it."""
    busy, place = np.flatnonzero(~untouched), (~untouched).cumsum() - 1
    ours, theirs = (
        ledger[~untouched[ledger["match"]]].assign(match=lambda rows: place[rows["match"]])
        for ledger in (old, new)
    )
    rows, counts = carried_rows(ours, theirs, locked[busy], rules.amend)
    rows = without_stand_ins(rows, has_forecasts=any(f.has_forecast(ledger).any() for ledger in (old, new)))
    rows, of_facts = with_agreed_facts(rows, ours, theirs, started[busy], locked[busy], rules.zone_changed)
    rows = without_spare_results(rows, theirs)
    is_kept = untouched[old["match"]]
    counts += of_facts + Counter(carried=int((is_kept & ~old["match"].isin(new["match"])).sum()))
    return _stacked(old, is_kept, rows.assign(match=busy[rows["match"]])), counts


def _stacked(old: pd.DataFrame, is_kept: Bools, rows: pd.DataFrame) -> pd.DataFrame:
    """A column at a time, and empty ones in no memory, since the record may be large."""
    if not is_kept.any():
        return rows
    length = int(is_kept.sum()) + len(rows)
    columns = {
        name: np.broadcast_to(np.nan, length)
        if rows[name].dtype == float and not (rows[name].count() or old[name].count())
        else pd.concat([old[name][is_kept], rows[name]]).array
        for name in old
    }
    return pd.DataFrame(columns, copy=False)


def _with_learned_names(sealed: Dataset, names: Mapping[str, str]) -> tuple[Dataset, list[Rename]]:
    """A spelling that was only ever a result's, of a game that nobody forecast, is no team's former name."""
    if not names:
        return sealed, []
    ledger = sealed.ledger
    is_forecast = ledger["left_out"] != f.NOT_FORECAST
    in_use = {team for side in TEAMS for team in ledger[side][is_forecast].unique()}
    renames = [Rename("team", was, now) for was, now in names.items() if was in in_use]
    return replace(
        sealed, ledger=ledger.assign(**{side: renamed(ledger[side], names) for side in TEAMS})
    ), renames
