"""Today's files on top of the record. Absence withdraws nothing, and a started match keeps its forecast."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import days_of
from site_builder.ingest.matching.join import turned
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset
from site_builder.sealing.carry.absent_matches import with_distinct_ids
from site_builder.sealing.carry.match_facts import Rules, has_started, with_agreed_facts
from site_builder.sealing.carry.quotes import carried_quotes
from site_builder.snapshot.datasets import (
    SEALED_MATCH,
    comparable,
    in_order,
    renamed,
    with_quotes_joined,
    with_sides_turned,
)
from site_builder.snapshot.manifest import Rename
from site_builder.snapshot.pairing.likeness import UNKNOWN, forecast_codes
from site_builder.snapshot.pairing.renames import with_new_names
from site_builder.snapshot.pairing.rounds import pair_matches, turned_matches
from site_builder.snapshot.tables import TEAMS
from site_builder.stats import Bools, Ints

SLOT = ["match", "model"]
# Rows left out for these reasons can never count, whatever becomes of their match.
NEVER_COUNTS = (f.DUPLICATE, f.SUPERSEDED, f.UNREADABLE, f.NOT_FORECAST)


@dataclass(frozen=True)
class Carried:
    """`dataset.ledger` has `sealed_match`: each row's match in `before`, or −1."""

    dataset: Dataset
    # What was sealed, under today's names, and which of its matches have started.
    before: Dataset
    started: Bools
    renames: list[Rename] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


def carry_forward(sealed: Dataset, today: Dataset, rules: Rules) -> Carried:
    sealed, today = comparable(_with_learned_names(sealed, today.learned_names), today)
    old, n_sealed = sealed.ledger, sealed.ledger["match"].max() + 1
    number, is_spare = _sealed_numbers(old, today.ledger, n_sealed)
    new, new_quotes = (table.assign(match=number[table["match"]]) for table in (today.ledger, today.quotes))
    new = new[~is_spare].reset_index(drop=True)
    started = has_started(old, new, rules)
    is_forecast = np.isin(np.arange(len(started)), old["match"][old["left_out"] != f.NOT_FORECAST])
    locked = is_forecast & (started | rules.backdated) & (not rules.amend)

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

    rows, counts = _rows(old, new, locked, rules.amend)
    rows, of_facts = with_agreed_facts(rows, old, new, started, locked, rules.zone_changed)
    rows = with_distinct_ids(rows, gives_way=~rows["match"].isin(new["match"]).to_numpy())
    # Odds may be sealed before their match is forecast.
    is_loose = old_quotes["match"].to_numpy() < 0
    tried = with_quotes_joined(replace(today, quotes=old_quotes.assign(match=-1)), is_loose).quotes
    old_quotes = tried.assign(match=np.where(is_loose, number[tried["match"]], old_quotes["match"]))
    quotes, of_quotes = carried_quotes(old_quotes, new_quotes, started, rules.zone_changed)
    rows[SEALED_MATCH] = rows["match"].where(rows["match"] < n_sealed, -1)
    dataset = in_order(replace(today, ledger=rows, quotes=quotes))
    return Carried(dataset, before, started, renames, counts + of_facts + of_quotes)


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


def _sealed_numbers(old: pd.DataFrame, new: pd.DataFrame, n_sealed: int) -> tuple[Ints, Bools]:
    """A number for each of today's matches: a sealed one keeps its own, and new ones follow.

    Also the rows that stand for a sealed match which the files turn out to hold under a new date.
    """
    is_fixture = new[SEALED_MATCH].notna()
    fixtures = new[is_fixture]
    has_result = f.has_any(fixtures, f.RESULT_FIELDS)
    partner = pair_matches(old, new[~is_fixture], fixtures[SEALED_MATCH][has_result].to_numpy(np.intp))
    # Where the join could not tell which result of a double-header settles a forecast, neither does.
    doubles = _double_headers(new[new["left_out"] == f.NOT_FORECAST])
    partner[doubles[np.isin(partner[doubles], old["match"][old["left_out"] != f.NOT_FORECAST])]] = -1
    number = np.full(new["match"].max() + 2, -1)
    number[: len(partner)] = partner
    number[fixtures["match"]] = fixtures[SEALED_MATCH]
    is_new = np.append(number[:-1] < 0, False)
    number[is_new] = n_sealed + np.arange(is_new.sum())
    return number, new[SEALED_MATCH].isin(partner).to_numpy()


def _double_headers(results: pd.DataFrame) -> pd.Series:
    """Their matches. The second game's id has its number, even where the first is not among them."""
    share_a_day = results.assign(day=days_of(results)).duplicated(["day", *TEAMS], keep=False)
    return results["match"][share_a_day | results["match_id"].str.contains(r" #\d+$")]


def _rows(
    old: pd.DataFrame, new: pd.DataFrame, locked: Bools, amend: bool
) -> tuple[pd.DataFrame, Counter[str]]:
    """The rows of both that the record keeps. `is_sealed` marks those that came from `old`."""
    rows = pd.concat([old.assign(is_sealed=True), new.assign(is_sealed=False)], ignore_index=True)
    is_old, slot = (
        rows["is_sealed"].to_numpy(),
        rows.groupby(SLOT, observed=True, dropna=False).ngroup().to_numpy(),
    )
    forecast = forecast_codes(rows)
    has_forecast = forecast != UNKNOWN
    can_count = has_forecast & ~rows["left_out"].isin(NEVER_COUNTS).to_numpy()

    def in_slot(flags: Bools) -> Bools:
        return np.isin(slot, slot[flags])

    was_sealed, is_held = in_slot(can_count & is_old), in_slot(can_count & ~is_old)
    # The sealed forecast is kept where it must be, and where the files offer no other.
    stands = was_sealed & (locked[rows["match"]] | ~is_held)
    keys = pd.DataFrame({"slot": slot, "forecast": forecast, "issued_at": rows["issued_at"]})
    twin = _twins(keys, is_old, can_count, has_forecast)
    repeats_sealed = ~is_old & (twin >= 0) & can_count[twin]

    is_dated = ~in_slot(can_count & rows["issued_at"].isna().to_numpy())
    same_issue = (
        pd.Series(can_count & ~is_old).groupby([slot, rows["issued_at"]], dropna=False).transform("any")
    )
    # Forecasts issued at different times are a history, of which scoring takes the last before kickoff.
    is_earlier_issue = is_dated & ~same_issue.to_numpy(bool) & (twin < 0) & (not amend)
    keep_old = np.where(can_count, stands | is_earlier_issue, ~in_slot(~is_old))
    keep_old &= (rows["left_out"] != f.UNREADABLE).to_numpy()
    is_unreadable = (rows["left_out"] == f.UNREADABLE).to_numpy()
    keep_new = ~stands | (has_forecast & ~repeats_sealed) | is_unreadable
    is_update = ~is_old & stands & can_count & ~repeats_sealed

    rows["left_out"] = rows["left_out"].mask(is_update, f.SUPERSEDED)
    rows["first_sealed"] = rows["first_sealed"].mask(repeats_sealed, rows["first_sealed"].to_numpy()[twin])
    rows = _with_twins_details(rows, np.where(is_old, twin, -1))
    counts = Counter(
        superseded=int((is_update & (twin < 0)).sum()),
        carried=int((is_old & can_count & ~in_slot(~is_old & has_forecast)).sum()),
    )
    return _without_stand_ins(rows[np.where(is_old, keep_old, keep_new)], has_forecast.any()), counts


def _twins(keys: pd.DataFrame, is_old: Bools, can_count: Bools, has_forecast: Bools) -> Ints:
    """For each row, the row on the other side with the same match, model and forecast, or −1."""
    twin = np.full(len(keys), -1)
    order = np.argsort(~can_count, kind="stable")
    for among in (can_count | ~is_old, ~can_count | ~is_old):
        for names in (["slot", "forecast", "issued_at"], ["slot", "forecast"]):
            free = order[(among & has_forecast & (twin < 0))[order]]
            kind = keys.take(free).groupby(names, dropna=False, sort=False).ngroup()
            rows = pd.DataFrame(
                {"row": free, "kind": kind, "turn": kind.groupby([kind, is_old[free]]).cumcount()}
            )
            both = rows[is_old[free]].merge(rows[~is_old[free]], on=["kind", "turn"])
            twin[both["row_x"]], twin[both["row_y"]] = both["row_y"], both["row_x"]
    return twin


def _with_twins_details(rows: pd.DataFrame, twin: Ints) -> pd.DataFrame:
    """A sealed row gains the labels that it lacked. Its time of issue moves only with a change of zone."""
    has_twin = twin >= 0
    labels = {
        name: rows[name].mask(has_twin & rows[name].isna(), rows[name].array.take(twin))
        for name in f.group_fields(rows)
    }
    issued, kickoff = (rows[name].to_numpy() for name in ("issued_at", "kickoff"))
    shift = issued[twin] - issued
    is_rezoned = (
        has_twin & (np.abs(shift - (kickoff[twin] - kickoff)) <= f.HOUR) & (np.abs(shift) <= 14 * f.HOUR)
    )
    return rows.assign(**labels, rezoned_issue=np.where(is_rezoned, issued[twin], issued))


def _without_stand_ins(rows: pd.DataFrame, has_forecasts: bool) -> pd.DataFrame:
    """A row that only brought a match's result is not needed beside that match's forecasts."""
    rows = rows[rows[SEALED_MATCH].isna() | ~rows["match"].isin(rows["match"][rows["is_sealed"]])]
    is_bare = (rows["model"] == f.MARKET_MODEL) & ~f.has_any(rows, f.FORECAST_FIELDS) & has_forecasts
    rows = rows.assign(left_out=rows["left_out"].mask(is_bare, f.NOT_FORECAST))
    is_extra = rows["left_out"] == f.NOT_FORECAST
    is_needed = ~rows["match"].isin(rows["match"][~is_extra]) & ~rows["match"].duplicated(keep="last")
    return rows[~is_extra | is_needed].reset_index(drop=True)
