"""Which sealed match each of today's is."""

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import days_of
from site_builder.schema import fields as f
from site_builder.sealing.carry.forecasts import SLOT
from site_builder.sealing.carry.match_facts import Rules
from site_builder.snapshot.datasets import SEALED_MATCH
from site_builder.snapshot.pairing.likeness import forecast_codes
from site_builder.snapshot.pairing.rounds import numbered_after, pair_matches
from site_builder.snapshot.tables import TEAMS
from site_builder.stats import Bools, Ints

POSTPONED = f.WORDS["called_off"].index("postponed")


def record_numbers(old: pd.DataFrame, new: pd.DataFrame, rules: Rules) -> tuple[Ints, Bools, int]:
    """A number for each of today's matches: a sealed one keeps its own, and new ones follow.

    Also the rows that stand for a sealed match which the files turn out to hold under a new date,
    and how many postponed matches are forecast afresh.
    """
    is_fixture = new[SEALED_MATCH].notna()
    fixtures = new[is_fixture]
    settled_since = fixtures[SEALED_MATCH][f.has_any(fixtures, f.RESULT_FIELDS)].to_numpy(np.intp)
    partner = pair_matches(old, new[~is_fixture], settled_since, np.datetime64(rules.now))
    partner[_unsure_results(old, new, partner)] = -1
    replays = _replays(old, new, partner, rules)
    partner[replays] = -1
    number = np.full(new["match"].max() + 1, -1)
    number[: len(partner)] = partner
    number[fixtures["match"]] = fixtures[SEALED_MATCH]
    # The last place serves the quotes that join no match.
    number = np.append(numbered_after(old, number), -1)
    return number, new[SEALED_MATCH].isin(partner).to_numpy(), len(replays)


def _replays(old: pd.DataFrame, new: pd.DataFrame, partner: Ints, rules: Rules) -> Ints:
    """Today's matches that are a postponed one, forecast afresh for a later day that is still to come.

    Each becomes a match of its own. The sealed forecast keeps its date and is not replaced,
    so it is still the one scored if the game proves to have been played then.
    """
    is_postponed = old["called_off"] == POSTPONED
    is_postponed |= old["match"].isin(new[SEALED_MATCH][new["called_off"] == POSTPONED])
    if rules.amend or not is_postponed.any():
        return np.empty(0, np.intp)
    was, now = (
        rows[rows["left_out"].isna() & f.has_forecast(rows) & ~f.has_any(rows, f.RESULT_FIELDS)]
        for rows in (old[is_postponed & rules.has_passed(old)], new[~rules.has_passed(new)])
    )
    old_codes, new_codes = forecast_codes(was, now)
    now = now.assign(replay=now["match"], match=partner[now["match"]], forecast=new_codes)
    pairs = was.assign(forecast=old_codes).merge(now, on=SLOT, suffixes=("", "_now"))
    is_later = pairs["kickoff_now"] - pairs["kickoff"] > 14 * f.HOUR
    return np.unique(pairs["replay"][is_later & (pairs["forecast"] != pairs["forecast_now"])])


def _unsure_results(old: pd.DataFrame, new: pd.DataFrame, partner: Ints) -> pd.Series:
    """Results that joined no forecast settle none here if they may be another game.

    That is one against a late replacement, or the other game of a double-header.
    """
    results = new[new["left_out"] == f.NOT_FORECAST]
    results = results.assign(day=days_of(results), sealed=partner[results["match"]])
    # The second game's id has its number, even where the first is not among them.
    is_double = results.duplicated(["day", *TEAMS], keep=False) | results["match_id"].str.contains(r" #\d+$")
    sealed = old[["match", *TEAMS]].assign(is_open=~f.has_any(old, f.RESULT_FIELDS))
    sealed = sealed[old["left_out"] != f.NOT_FORECAST]
    pairs = results[["match", "sealed", *TEAMS]].assign(is_double=is_double)
    pairs = pairs.merge(sealed, left_on="sealed", right_on="match", suffixes=("", "_was"))
    now, was = (np.sort([pairs[side + when].cat.codes for side in TEAMS], axis=0) for when in ("", "_was"))
    has_other_team = (was != now).any(axis=0) & (was[0] >= 0)
    return pairs["match"][pairs["is_double"] | (has_other_team & pairs["is_open"])]
