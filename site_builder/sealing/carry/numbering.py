"""Which sealed match each of today's is."""

import numpy as np
import pandas as pd

from site_builder.ingest.matching.days import days_of
from site_builder.schema import fields as f
from site_builder.sealing.carry.match_facts import Rules
from site_builder.snapshot.datasets import SEALED_MATCH
from site_builder.snapshot.pairing.rounds import numbered_after, pair_matches
from site_builder.snapshot.tables import TEAMS
from site_builder.stats import Bools, Ints


def record_numbers(old: pd.DataFrame, new: pd.DataFrame, rules: Rules) -> tuple[Ints, Bools]:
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
    number = np.full(new["match"].max() + 1, -1)
    number[: len(partner)] = partner
    number[fixtures["match"]] = fixtures[SEALED_MATCH]
    # The last place serves the quotes that join no match.
    number = np.append(numbered_after(old, number), -1)
    return number, new[SEALED_MATCH].isin(partner).to_numpy()


def _double_headers(results: pd.DataFrame) -> pd.Series:
    """Their matches. The second game's id has its number, even where the first is not among them."""
    share_a_day = results.assign(day=days_of(results)).duplicated(["day", *TEAMS], keep=False)
    return results["match"][share_a_day | results["match_id"].str.contains(r" #\d+$")]
