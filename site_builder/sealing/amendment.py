"""`--amend` and `--drop`: changing the record in public."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from site_builder.errors import InputError, counted, quietly, quoted, suggest
from site_builder.project.settings import Scoring
from site_builder.schema.dataset import Dataset
from site_builder.scoring.seasons import with_seasons
from site_builder.sealing.carry.forecasts import NEVER_COUNTS, SLOT
from site_builder.snapshot.datasets import SEALED_MATCH
from site_builder.snapshot.manifest import Amendment
from site_builder.stats import Bools

log = logging.getLogger(__name__)

DROPPABLE = ("model", "competition", "season", "match_id")
LONGEST_REASON = 500
# Each as a field and its value.
Drops = tuple[tuple[str, str], ...]


def parse_amendment(amend: str | None, drop: Sequence[str]) -> tuple[str | None, Drops]:
    reason = None if amend is None else " ".join(amend.split())
    if reason is not None and not (0 < len(reason) <= LONGEST_REASON and reason.isprintable()):
        raise InputError(
            f"--amend needs a reason for readers, in at most {LONGEST_REASON} characters of text."
        )
    if drop and not reason:
        raise InputError('--drop removes sealed forecasts, so it needs --amend "the reason".')
    drops = tuple(
        (field.strip(), value.strip()) for field, _, value in (text.partition("=") for text in drop)
    )
    for field, value in drops:
        if field not in DROPPABLE or not value:
            raise InputError(f"--drop {quoted(field)}: write FIELD=VALUE. {suggest(field, DROPPABLE)}")
    return reason, drops


def without_dropped(dataset: Dataset, drops: Drops, scoring: Scoring) -> Dataset:
    if not drops:
        return dataset
    ledger = _with_seasons(dataset, scoring)
    is_dropped = np.zeros(len(ledger), bool)
    for field, value in drops:
        if not (found := ledger[field] == value).any():
            hint = suggest(value, ledger[field].dropna().unique().tolist()[-5000:])
            raise InputError(f"--drop: the record has no {field} {quoted(value)}. {hint}")
        is_dropped |= found.to_numpy()
    if ledger["left_out"][~is_dropped].isin(NEVER_COUNTS).all():
        raise InputError("--drop would leave no forecast. To start again, move snapshots/ away.")
    return _without(dataset, is_dropped)


def without_returned(
    dataset: Dataset, before: Dataset, amendments: Sequence[Amendment], scoring: Scoring
) -> Dataset:
    """What was dropped stays out, though the files still hold it. Games after the amendment are new."""
    if not any(amendment.dropped for amendment in amendments):
        return dataset
    ledger = _with_seasons(dataset, scoring)
    was_dropped = np.zeros(len(ledger), bool)
    for amendment in amendments:
        is_earlier = ~(ledger["kickoff"] > pd.Timestamp(amendment.id.removesuffix("Z")))
        for field, value in amendment.dropped:
            was_dropped |= ((ledger[field] == value) & is_earlier).to_numpy()
    slots, sealed_slots = map(
        pd.MultiIndex.from_frame, (ledger[[SEALED_MATCH, "model"]], before.ledger[SLOT])
    )
    if not (is_back := was_dropped & ~slots.isin(sealed_slots)).any():
        return dataset
    rows = counted(int(is_back.sum()), "row")
    log.info(f"Left out: {rows} that an amendment dropped. Another --amend would take them back.")
    return _without(dataset, is_back)


def _with_seasons(dataset: Dataset, scoring: Scoring) -> pd.DataFrame:
    with quietly():
        return with_seasons(dataset.ledger, scoring.season_starts)


def _without(dataset: Dataset, rows: Bools) -> Dataset:
    ledger = dataset.ledger[~rows]
    quotes = dataset.quotes[dataset.quotes["match"].isin([-1, *ledger["match"].unique()])]
    return replace(dataset, ledger=ledger, quotes=quotes.reset_index(drop=True))
