"""Settling the ledger's forecasts from a separate file of results."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.matching.join import Joined, turned
from site_builder.ingest.matching.match_facts import share_match_facts
from site_builder.ingest.matching.match_ids import in_canonical_order, in_order_of_matches, name_matches
from site_builder.schema import fields as f
from site_builder.schema.dataset import one_row_a_match


def with_results(ledger: pd.DataFrame, results: pd.DataFrame, joined: Joined) -> pd.DataFrame:
    """Other games of the same competitions are added, to count toward games played."""
    cancelled = results["left_out"] == f.CANCELLED
    results = results.assign(**{field: results[field].mask(cancelled) for field in f.RESULT_FIELDS})
    results, found = turned(results, joined.swapped), joined.match >= 0
    matches, match = one_row_a_match(ledger), joined.match[found]
    ours = {key: matches[key].array.take(match) for key in ("match_id", "competition")}
    hits = results[found].assign(match=match, id_given=True, swapped=False, **ours)
    settled = share_match_facts(pd.concat([ledger, hits], ignore_index=True))[: len(ledger)]
    others = results[~found].assign(competition=_as_the_ledger_has_it(results["competition"], hits)[~found])
    return in_order_of_matches(pd.concat([settled, _not_forecast(others, settled)]))


def _as_the_ledger_has_it(competition: pd.Series, hits: pd.DataFrame) -> pd.Categorical:
    """For each result, the one competition of the ledger that its own competition's games have joined."""
    theirs = competition.cat.codes
    pairs = pd.DataFrame({"theirs": theirs[hits.index], "ours": hits["competition"].cat.codes})
    ours = pairs.drop_duplicates().drop_duplicates("theirs", keep=False).set_index("theirs")["ours"]
    return pd.Categorical.from_codes(theirs.map(ours).fillna(-1).astype(int), dtype=competition.dtype)


def _not_forecast(others: pd.DataFrame, ledger: pd.DataFrame) -> pd.DataFrame:
    is_whole = others[["competition", "kickoff", "home", "away"]].notna().all(axis=1)
    others = others[is_whole & f.has_any(others, f.RESULT_FIELDS)]
    others = others.assign(
        # Their ids are another file's, and could collide with the ledger's.
        match_id=pd.Series(index=others.index, dtype="str"),
        left_out=float(f.NOT_FORECAST),
        swapped=False,
        **dict.fromkeys((*f.FORECAST_FIELDS, *f.question_fields(ledger)), np.nan),
    )
    if ledger["season"].notna().any():
        others["season"] = others["season"].where(others["season"].isin(ledger["season"].dropna().unique()))
    others = name_matches(in_canonical_order(others))
    return others[~np.asarray(pc.is_in(pa.array(others["match_id"]), pa.array(ledger["match_id"])))]
