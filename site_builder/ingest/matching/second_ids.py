"""One game that a log has under two ids, as when it numbers its forecasts and not its games."""

import logging

import numpy as np
import pandas as pd

from site_builder.errors import quoted
from site_builder.ingest.matching.double_headers import by_result, chance_of_agreeing, fixture_codes, slots
from site_builder.schema import fields as f
from site_builder.schema.dataset import one_row_a_match

log = logging.getLogger(__name__)

# Ids are the author's own word, so only results that agree far beyond chance overrule them.
BEYOND_CHANCE = 0.01


def with_one_id_a_game(ledger: pd.DataFrame) -> pd.DataFrame:
    """Each such game takes the first id that it was given. With none, the same table comes back."""
    if not ledger["id_given"].any():
        return ledger
    matches = one_row_a_match(ledger)
    fixture = fixture_codes(matches)
    is_shared = (np.bincount(fixture)[fixture] > 1) & matches[["kickoff", "home", "away"]].notna().all(axis=1)
    if not is_shared.any():
        return ledger
    rows = slots(matches.assign(fixture=fixture)[is_shared], trusting_times=True)
    again = rows[_is_one_game(rows, matches)].sort_values(["file", "origin", "line"])
    if again.empty:
        return ledger
    first = again["match_id"].where(again["id_given"]).groupby(again["slot"]).transform("first")
    log.info(
        f"{again['slot'].nunique():,} games are logged under more than one id, and each is counted once. "
        f"One is {quoted(first.iloc[0])}."
    )
    ids = ledger["match"].map(first.set_axis(again["match"]))
    return ledger.assign(match_id=ids.fillna(ledger["match_id"]), id_given=ledger["id_given"] | ids.notna())


def _is_one_game(rows: pd.DataFrame, matches: pd.DataFrame) -> pd.Series:
    """For each match that shares its `slot`: whether the slot is a single game."""
    rows = rows.assign(
        game=by_result(rows), time=rows["kickoff"].where(~rows["kickoff_is_date"] & f.has_forecast(rows))
    )
    found = rows.groupby("slot").agg(
        size=("game", "size"),
        results=("game", "nunique"),
        graded=("settled", "sum"),
        ids=("id_given", "sum"),
        timed=("time", "count"),
        times=("time", "nunique"),
    )
    found = found[(found["size"] > 1) & (found["ids"] > 0)]
    agrees, is_graded = found["results"] == 1, found["graded"] > 1
    compared = agrees[is_graded]
    too_alike = is_graded & (compared.mean() > 0.5 and chance_of_agreeing(compared, matches) < BEYOND_CHANCE)
    # Some feeds give both games of a double-header one time, and then a pair of results shows it.
    at_one_time = (found["timed"] == found["size"]) & (found["times"] == 1) & agrees.all()
    return rows["slot"].isin(found.index[agrees & (too_alike | at_one_time | (found["ids"] == 1))])
