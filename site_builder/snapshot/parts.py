"""A dataset as CSV parts, cut by date so that one day's changes fall in few of them."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from site_builder.project.disk import content_hash
from site_builder.schema import fields as f
from site_builder.schema.csv_form import to_csv
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.snapshot.bundle import PARTS
from site_builder.snapshot.tables import ODDS_FIELDS

# GitHub warns of a larger file.
MAX_PART_BYTES = 50_000_000
# A past year with fewer rows is one part, which keeps the manifest of a long, thin record short.
SMALL_YEAR = 1000
UNDATED = "undated"
# Sealed so that the next snapshot can tell which match is which, and whether it has started.
FOR_PAIRING = ("id_given", "game_number", "was_moved")


def parts_of(dataset: Dataset) -> Iterator[tuple[str, bytes]]:
    """Each part's name and content. Only recognised fields are written, so a private column never is."""
    ledger, matches = dataset.ledger, one_row_a_match(dataset.ledger)
    kickoffs = ledger["kickoff"].dropna()
    played = kickoffs[f.has_any(ledger, f.RESULT_FIELDS)[kickoffs.index]]
    latest = np.datetime64(played.max() if len(played) else kickoffs.min() if len(kickoffs) else "NaT", "D")

    if "was_moved" in ledger:
        ledger = ledger.assign(was_moved=ledger["was_moved"].astype("boolean").where(ledger["was_moved"]))
    fields = [*f.ledger_fields(ledger), *(name for name in FOR_PAIRING if name in ledger)]
    yield from _cut("ledger", ledger, fields, ledger["kickoff"].to_numpy(), latest)
    if len(dataset.quotes):
        quotes = dataset.quotes.sort_values(
            ["match", *ODDS_FIELDS[len(f.MATCH_KEYS) :], "kickoff"], kind="stable"
        )
        time = np.where(
            quotes["match"] >= 0, matches["kickoff"].to_numpy()[quotes["match"]], quotes["kickoff"]
        )
        yield from _cut("odds", _keyed(quotes, matches), ODDS_FIELDS, time, latest)


def _keyed(quotes: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    """A joined quote is named by its match's id. Others keep their own keys, for aliases added later."""
    joined, match = quotes["match"] >= 0, quotes["match"].to_numpy()
    shared = matches["competition"].where(matches["match_id"].duplicated(keep=False))
    return quotes.assign(
        **{key: quotes[key].mask(joined) for key in ("kickoff", "home", "away")},
        match_id=quotes["match_id"].mask(joined, matches["match_id"].array.take(match)),
        competition=quotes["competition"].mask(joined, shared.array.take(match)),
    )


def _cut(
    stem: str, table: pd.DataFrame, fields: Sequence[str], time: f.Times, latest: np.datetime64
) -> Iterator[tuple[str, bytes]]:
    """By month. The month of the latest result changes daily, so it is cut by week."""
    day, which = np.unique(time.astype("datetime64[D]"), return_inverse=True)
    year, month = day.astype("datetime64[Y]"), day.astype("datetime64[M]")
    of_year = pd.Series(np.bincount(which)).groupby(year, dropna=False).transform("sum")
    periods = np.select(
        [
            np.isnat(day),
            (of_year < SMALL_YEAR) & (year < latest.astype(year.dtype)),
            month == latest.astype(month.dtype),
        ],
        [UNDATED, year.astype(str), (month + (day - month) // 7 * 7).astype(str)],
        month.astype(str),
    )
    # Rows with no date come first in a ledger.
    names = list(dict.fromkeys([UNDATED, *periods.tolist()]))
    period = pd.Index(names).get_indexer(periods)[which]
    for position, rows in sorted(pd.Series(period).groupby(period).indices.items()):
        for content in _within_limit(table.take(rows), fields):
            yield f"{PARTS}/{stem}-{names[position]}-{content_hash(content)[:12]}.csv", content


def _within_limit(table: pd.DataFrame, fields: Sequence[str]) -> list[bytes]:
    content = to_csv(table, fields)
    if len(content) <= MAX_PART_BYTES or len(table) == 1:
        return [content]
    half = len(table) // 2
    return _within_limit(table[:half], fields) + _within_limit(table[half:], fields)
