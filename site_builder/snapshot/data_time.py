"""The time of a build from unsealed files. The clock would make two builds differ, so the data gives it."""

import logging
from datetime import datetime

import numpy as np

from site_builder.errors import printable
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset

log = logging.getLogger(__name__)

APART = np.timedelta64(21, "D")
MOST_MISDATED = 5


def time_of(dataset: Dataset) -> datetime | None:
    """That of the last settled game, forecast or quote."""
    ledger = dataset.ledger
    settled = f.has_any(ledger, f.RESULT_FIELDS)
    trusted = ~_misdated(dataset, settled)
    times = (
        *(f.latest(ledger, field)[settled & trusted] for field in ("kickoff", "settled_at")),
        f.latest(ledger, "issued_at")[trusted],
        f.latest(dataset.quotes, "quoted_at"),
    )
    latest: datetime | None = np.fmax.reduce(np.concatenate(times)).item()
    return latest


def _misdated(dataset: Dataset, settled: np.ndarray) -> np.ndarray:
    """A few results dated weeks after all the others, with more open games than that between."""
    ledger = dataset.ledger
    kickoff, match = ledger["kickoff"].to_numpy(), ledger["match"].to_numpy()
    played = np.unique(kickoff[settled & ~np.isnat(kickoff)])[-MOST_MISDATED - 1 :]
    for last in played[:-1][np.diff(played) > APART]:
        stray = settled & (kickoff > last)
        is_awaited = ~settled & ledger["called_off"].isna().to_numpy()
        between = is_awaited & (kickoff >= last) & (kickoff < kickoff[stray].min())
        if len(np.unique(match[stray])) <= min(MOST_MISDATED, len(np.unique(match[between]))):
            for row in ledger[stray].drop_duplicates("match").itertuples():
                log.warning(
                    printable(
                        f"Warning: line {row.line}: {row.match_id} has a result, but is dated "
                        f"{row.kickoff:%Y-%m-%d}, long after games that have none. Check its date."
                    )
                )
            return np.asarray(stray)
    return np.zeros(len(ledger), bool)
