"""A dataset as it stood at an earlier time."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from site_builder.errors import InputError
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset


def known_at(dataset: Dataset, as_of: datetime) -> Dataset:
    time = np.datetime64(as_of, "us")
    ledger = dataset.ledger
    kickoff = f.latest(ledger, "kickoff")
    unplayed = np.where(np.isnat(kickoff), f.latest(ledger, "settled_at"), kickoff) > time
    hindsight = ledger["left_out"].isin([f.CANCELLED, f.DECIDED_AFTER_DRAW])
    ledger = ledger.assign(
        **{field: ledger[field].mask(unplayed) for field in (*f.RESULT_FIELDS, "overtime", "settled_at")},
        left_out=ledger["left_out"].mask(unplayed & hindsight),
    )
    ledger = ledger[
        ~(f.latest(ledger, "issued_at") > time) & ~(unplayed & (ledger["left_out"] == f.NOT_FORECAST))
    ]
    if (ledger["left_out"] == f.NOT_FORECAST).all():
        raise InputError(f"No forecast had been issued by {as_of:%Y-%m-%dT%H:%MZ}. Give a later --as-of.")
    kept, match = np.unique(ledger["match"], return_inverse=True)
    renumbered = np.full(dataset.ledger["match"].max() + 2, -1)
    renumbered[kept] = np.arange(len(kept))
    match_is_gone = (dataset.quotes["match"] >= 0) & (renumbered[dataset.quotes["match"]] < 0)
    quotes = dataset.quotes[~(f.latest(dataset.quotes, "quoted_at") > time) & ~match_is_gone]
    return replace(
        dataset,
        ledger=ledger.assign(match=match).reset_index(drop=True),
        quotes=quotes.assign(match=renumbered[quotes["match"]]).reset_index(drop=True),
    )
