"""Sealed quotes beside today's. Books publish closing odds late, so today's may replace those sealed."""

from collections import Counter

import numpy as np
import pandas as pd

from site_builder.schema.dataset import group_codes
from site_builder.stats import Bools


def carried_quotes(
    old: pd.DataFrame, new: pd.DataFrame, started: Bools, zone_changed: bool
) -> tuple[pd.DataFrame, Counter[str]]:
    """Both tables number their matches alike."""
    quotes = pd.concat([old, new], ignore_index=True)
    is_old, match = np.arange(len(quotes)) < len(old), quotes["match"].to_numpy()

    def in_files(*keys: str) -> Bools:
        kind = group_codes(quotes, list(keys))
        return np.isin(kind, kind[~is_old])

    # In another zone every quote has another time, so a book's quotes are replaced all together.
    offer = ("book", "market", "phase", *(() if zone_changed else ("quoted_at",)))
    is_replaced, is_repeated = in_files("match", *offer), in_files("match", *offer, "side", "line", "price")
    if (is_loose := is_old & (match < 0)).any():
        # It may have joined a match since, under another spelling.
        is_given_again = in_files("kickoff", *offer, "line", "price") & quotes["kickoff"].notna()
        is_replaced = np.where(
            is_loose, is_given_again | in_files("match_id", "kickoff", "home", "away", *offer), is_replaced
        )
    is_revised = is_old & is_replaced & ~is_repeated & started[match]
    counts = Counter(odds_revised=len(np.unique(match[is_revised])))
    return quotes[~(is_old & is_replaced)].reset_index(drop=True), counts
