"""Settling the ledger's forecasts from a separate file of results."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from site_builder.ingest.matching.join import find_matches
from site_builder.ingest.matching.match_ids import in_canonical_order, name_matches, number_matches
from site_builder.ingest.matching.repeats import share_match_facts
from site_builder.ingest.matching.unjoined import report_misses
from site_builder.schema import fields as f
from site_builder.schema.dataset import one_row_a_match
from site_builder.stats import Bools

log = logging.getLogger(__name__)

SIDED_FIELDS = (("home", "away"), ("home_score", "away_score"), f.GAMES_PLAYED_FIELDS)


def with_results(
    ledger: pd.DataFrame, results: pd.DataFrame, files: Sequence[str], same_dates: bool
) -> pd.DataFrame:
    """Other games of the same competitions are added, to count toward games played."""
    name, cancelled = files[results["file"].iloc[0]], results["left_out"] == f.CANCELLED
    results = results.assign(**{field: results[field].mask(cancelled) for field in f.RESULT_FIELDS})
    matches = one_row_a_match(ledger)
    joined = find_matches(results, matches, same_dates)
    results, found = _turned(results, joined.swapped), joined.match >= 0
    match = joined.match[found]
    ours = {key: matches[key].array.take(match) for key in ("match_id", "competition")}
    hits = results[found].assign(match=match, id_given=True, **ours)
    settled = share_match_facts(pd.concat([ledger, hits], ignore_index=True), files)[: len(ledger)]

    log.info(f"{name}: {found.sum():,} of {len(results):,} rows join a forecast")
    if waiting := np.count_nonzero(~f.has_any(settled, f.RESULT_FIELDS)):
        report_misses(results[~found], matches, f"{waiting:,} forecasts have no result")
    others = results[~found].assign(competition=_as_the_ledger_has_it(results["competition"], hits)[~found])
    return number_matches(in_canonical_order(pd.concat([settled, _not_forecast(others, settled)])))


def _turned(results: pd.DataFrame, swapped: Bools) -> pd.DataFrame:
    opposite = {one: other for pair in SIDED_FIELDS for one, other in (pair, pair[::-1])}
    turned = results[swapped].rename(columns=opposite)
    turned = turned.assign(actual_margin=0 - turned["actual_margin"], outcome=f.AWAY - turned["outcome"])
    return pd.concat([results[~swapped], turned]).sort_index()


def _as_the_ledger_has_it(competition: pd.Series, hits: pd.DataFrame) -> pd.Categorical:
    """For each result, the one competition of the ledger that its own competition's games have joined."""
    theirs = competition.cat.codes
    pairs = pd.DataFrame({"theirs": theirs[hits.index], "ours": hits["competition"].cat.codes})
    ours = pairs.drop_duplicates().drop_duplicates("theirs", keep=False).set_index("theirs")["ours"]
    return pd.Categorical.from_codes(theirs.map(ours).fillna(-1).astype(int), dtype=competition.dtype)


def _not_forecast(others: pd.DataFrame, ledger: pd.DataFrame) -> pd.DataFrame:
    is_whole = others[["competition", "kickoff", "home", "away"]].notna().all(axis=1)
    others = others[is_whole & f.has_any(others, f.RESULT_FIELDS)]
    others = others.assign(left_out=float(f.NOT_FORECAST), **dict.fromkeys(f.FORECAST_FIELDS, np.nan))
    # Their ids are another file's, and could collide with the ledger's.
    others["match_id"] = others["match_id"].where(np.zeros(len(others), bool))
    if ledger["season"].notna().any():
        others["season"] = others["season"].where(others["season"].isin(ledger["season"].dropna().unique()))
    others = name_matches(in_canonical_order(others))
    return others[~others["match_id"].isin(ledger["match_id"])]
