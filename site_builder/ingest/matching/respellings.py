"""Noticing one team under two spellings in one table, where no second schedule can confirm it."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import combinations

import numpy as np
import pandas as pd

from site_builder.ingest.matching.learned_names import appearances
from site_builder.ingest.matching.likeness import alike_pairs, words_of
from site_builder.ingest.matching.team_names import alias_lines

log = logging.getLogger(__name__)

MIN_RATIO, SAME_START = 0.75, 3
# A name that is taken up years after another was dropped is a successor's.
MAX_PAUSE = np.timedelta64(3 * 365, "D")


def report_respellings(matches: pd.DataFrame) -> None:
    """Names that look alike, never play on one day, and mostly meet the same opponents."""
    games, spelling = appearances(matches), matches["home"].cat.categories
    rows_of = games.groupby("team").indices
    names = {team: spelling[team] for team in rows_of}
    days, rivals = games["day"].to_numpy(), games["rival"].to_numpy()
    found = {}
    for pair in sorted({*alike_pairs(names, names), *_spelt_nearly_alike(names)}):
        rare, common = sorted(pair, key=lambda team: (len(rows_of[team]), team))
        ones, others = rows_of[rare], rows_of[common]
        met = set(rivals[ones])
        pause = max(days[ones].min() - days[others].max(), days[others].min() - days[ones].max())
        takes_over = pause <= MAX_PAUSE and not np.isin(days[ones], days[others]).any()
        if takes_over and 2 * len(met & set(rivals[others])) > len(met):
            found[names[rare]] = names[common]
    if found:
        log.warning(
            "These names look alike and never play on the same day, but are rated as different teams. "
            f"If they are the same, paste this into site.yaml:\n{alias_lines(found)}"
        )


def _spelt_nearly_alike(names: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """One word differs by a few letters, as in Türkiye and Turkey."""
    alike_starts = defaultdict(list)
    for team, name in names.items():
        words = words_of(name)
        alike_starts[tuple(word[:SAME_START] if word.isalpha() else word for word in words)].append(
            (team, words)
        )
    for teams in alike_starts.values():
        for (one, words), (other, other_words) in combinations(teams, 2):
            if all(
                SequenceMatcher(None, *pair).ratio() >= MIN_RATIO
                for pair in zip(words, other_words, strict=True)
            ):
                yield one, other
