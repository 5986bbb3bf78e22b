"""`--amend` and `--drop`: changing the record in public."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from site_builder.errors import InputError, quietly, quoted, suggest
from site_builder.project.settings import Scoring
from site_builder.schema.dataset import Dataset
from site_builder.scoring.seasons import with_seasons
from site_builder.sealing.carry.forecasts import NEVER_COUNTS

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
    with quietly():
        ledger = with_seasons(dataset.ledger, scoring.season_starts)
    is_dropped = np.zeros(len(ledger), bool)
    for field, value in drops:
        if not (found := ledger[field] == value).any():
            hint = suggest(value, ledger[field].dropna().unique().tolist()[-5000:])
            raise InputError(f"--drop: the record has no {field} {quoted(value)}. {hint}")
        is_dropped |= found.to_numpy()
    ledger = dataset.ledger[~is_dropped]
    if ledger["left_out"].isin(NEVER_COUNTS).all():
        raise InputError("--drop would leave no forecast. To start again, move snapshots/ away.")
    quotes = dataset.quotes[dataset.quotes["match"].isin([-1, *ledger["match"].unique()])]
    return replace(dataset, ledger=ledger, quotes=quotes.reset_index(drop=True))
