"""Today's files on top of the record. Absence withdraws nothing, and a started match keeps its forecast."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import days_of
from site_builder.ingest.matching.join import turned
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset
from site_builder.sealing.carry.absent_matches import with_distinct_ids
from site_builder.sealing.carry.forecasts import carried_rows, without_stand_ins
from site_builder.sealing.carry.match_facts import Rules, has_started, with_agreed_facts
from site_builder.sealing.carry.quotes import carried_quotes
from site_builder.sealing.carry.untouched import untouched_matches
from site_builder.snapshot.datasets import (
    SEALED_MATCH,
    comparable,
    in_order,
    renamed,
    with_quotes_joined,
    with_sides_turned,
)
from site_builder.snapshot.manifest import Rename
from site_builder.snapshot.pairing.renames import possible_renames, with_new_names
from site_builder.snapshot.pairing.rounds import pair_matches, turned_matches
from site_builder.snapshot.pairing.series import with_series_apart
from site_builder.snapshot.tables import TEAMS
from site_builder.stats import Bools, Ints


@dataclass(frozen=True)
class Carried:
    """`dataset.ledger` has `sealed_match`: each row's match in `before`, or −1."""

    dataset: Dataset
    # What was sealed, under today's names, and which of its matches have started, or are as they were.
    before: Dataset
    started: Bools
    untouched: Bools
    renames: list[Rename]
    possible_renames: list[Rename]
    counts: Counter[str]


def carry_forward(sealed: Dataset, today: Dataset, rules: Rules) -> Carried:
    sealed, today = comparable(_with_learned_names(sealed, today.learned_names), today)
    old = with_series_apart(sealed.ledger, today.ledger)
    n_sealed = old["match"].max() + 1
    number, is_spare = _sealed_numbers(old, today.ledger, rules)
    new, new_quotes = (table.assign(match=number[table["match"]]) for table in (today.ledger, today.quotes))
    new = new[~is_spare].reset_index(drop=True)
    started = has_started(old, new, rules)
    is_forecast = np.isin(np.arange(len(started)), old["match"][old["left_out"] != f.NOT_FORECAST])
    locked = is_forecast & (started | rules.backdated) & (not rules.amend)

    # Where the two disagree on who is at home, a locked match is seen as sealed, and any other as today.
    is_turned = turned_matches(old, new, len(started))
    (old, old_quotes), (new, new_quotes) = (
        (turned(ledger, which[ledger["match"]]), with_sides_turned(quotes, which[quotes["match"]]))
        for ledger, quotes, which in (
            (old, sealed.quotes, is_turned & ~locked),
            (new, new_quotes, is_turned & locked),
        )
    )
    old, renames = with_new_names(old, new[new[SEALED_MATCH].isna()])
    before = replace(sealed, ledger=old, quotes=old_quotes)

    untouched = untouched_matches(old, new, len(started))
    rows, counts = _merged(old, new, untouched, started, locked, rules)
    rows = with_distinct_ids(rows, gives_way=~rows["match"].isin(new["match"]).to_numpy())
    # Odds may be sealed before their match is forecast.
    is_loose = old_quotes["match"].to_numpy() < 0
    tried = with_quotes_joined(replace(today, quotes=old_quotes.assign(match=-1)), is_loose).quotes
    old_quotes = tried.assign(match=np.where(is_loose, number[tried["match"]], old_quotes["match"]))
    quotes, of_quotes = carried_quotes(old_quotes, new_quotes, started, rules.zone_changed)
    rows[SEALED_MATCH] = rows["match"].where(rows["match"] < n_sealed, -1)
    dataset = in_order(replace(today, ledger=rows, quotes=quotes))
    return Carried(
        dataset, before, started, untouched, renames, possible_renames(old, new), counts + of_quotes
    )


def _merged(
    old: pd.DataFrame, new: pd.DataFrame, untouched: Bools, started: Bools, locked: Bools, rules: Rules
) -> tuple[pd.DataFrame, Counter[str]]:
    """The ledger that the two make. The matches that need any work are numbered afresh for it."""
    kept, busy, place = old[untouched[old["match"]]], np.flatnonzero(~untouched), (~untouched).cumsum() - 1
    is_absent = np.bincount(new["match"], minlength=len(untouched)) == 0
    has_forecasts = any(f.has_forecast(ledger).any() for ledger in (old, new))
    old, new = (
        ledger[~untouched[ledger["match"]]].assign(match=lambda rows: place[rows["match"]])
        for ledger in (old, new)
    )
    rows, counts = carried_rows(old, new, locked[busy], rules.amend)
    rows = without_stand_ins(rows, has_forecasts)
    rows, of_facts = with_agreed_facts(rows, old, new, started[busy], locked[busy], rules.zone_changed)
    counts += of_facts + Counter(carried=int(is_absent[kept["match"]].sum()))
    return pd.concat([kept, rows.assign(match=busy[rows["match"]])], ignore_index=True), counts


def _with_learned_names(sealed: Dataset, names: Mapping[str, str]) -> Dataset:
    """Other games were sealed as the results spelt them, before a forecast taught their teams' names."""
    ledger = sealed.ledger
    is_other = ledger["left_out"] == f.NOT_FORECAST
    if not names or not is_other.any():
        return sealed
    teams = {
        side: ledger[side].astype("str").mask(is_other, renamed(ledger[side], names).astype("str"))
        for side in TEAMS
    }
    return replace(sealed, ledger=ledger.assign(**teams))


def _sealed_numbers(old: pd.DataFrame, new: pd.DataFrame, rules: Rules) -> tuple[Ints, Bools]:
    """A number for each of today's matches: a sealed one keeps its own, and new ones follow.

    Also the rows that stand for a sealed match which the files turn out to hold under a new date.
    """
    is_fixture = new[SEALED_MATCH].notna()
    fixtures = new[is_fixture]
    settled_since = fixtures[SEALED_MATCH][f.has_any(fixtures, f.RESULT_FIELDS)].to_numpy(np.intp)
    partner = pair_matches(old, new[~is_fixture], settled_since, np.datetime64(rules.now))
    # Where the join could not tell which result of a double-header settles a forecast, neither does.
    doubles = _double_headers(new[new["left_out"] == f.NOT_FORECAST])
    partner[doubles[np.isin(partner[doubles], old["match"][old["left_out"] != f.NOT_FORECAST])]] = -1
    number = np.full(new["match"].max() + 2, -1)
    number[: len(partner)] = partner
    number[fixtures["match"]] = fixtures[SEALED_MATCH]
    is_new = np.append(number[:-1] < 0, False)
    number[is_new] = old["match"].max() + 1 + np.arange(is_new.sum())
    return number, new[SEALED_MATCH].isin(partner).to_numpy()


def _double_headers(results: pd.DataFrame) -> pd.Series:
    """Their matches. The second game's id has its number, even where the first is not among them."""
    share_a_day = results.assign(day=days_of(results)).duplicated(["day", *TEAMS], keep=False)
    return results["match"][share_a_day | results["match_id"].str.contains(r" #\d+$")]
