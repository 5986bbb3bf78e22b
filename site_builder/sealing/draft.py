"""The next snapshot, before it is audited or written."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from site_builder.errors import InputError, quietly, quoted, suggest
from site_builder.ingest.files import Sources
from site_builder.ingest.read import read_dataset
from site_builder.project.settings import Scoring, Settings
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset
from site_builder.scoring.seasons import with_seasons
from site_builder.sealing.carry.absent_matches import read_beside
from site_builder.sealing.carry.forecasts import NEVER_COUNTS
from site_builder.sealing.carry.forward import Carried, carry_forward
from site_builder.sealing.carry.match_facts import Rules
from site_builder.sealing.promises import carried_promise, carried_verdicts, former_models
from site_builder.snapshot import Snapshot
from site_builder.snapshot.bundle import bundle_folders, folder_name
from site_builder.snapshot.datasets import in_order
from site_builder.snapshot.inputs import input_paths, inputs_hash
from site_builder.snapshot.manifest import Manifest, id_of
from site_builder.snapshot.read import load_bundle
from site_builder.snapshot.tournament_chances import read_tournament

log = logging.getLogger(__name__)

MINUTE = timedelta(minutes=1)
# Snapshots in quick succession take the minutes that follow. Further ahead than this, a clock is wrong.
MOST_AHEAD = timedelta(hours=1)
DROPPABLE = ("model", "competition", "season", "match_id")
LONGEST_REASON = 500


@dataclass(frozen=True)
class Request:
    files: Sequence[str] = ()
    # The reason for replacing sealed forecasts.
    amend: str | None = None
    # Each as FIELD=VALUE.
    drop: Sequence[str] = ()
    is_preview: bool = False


@dataclass(frozen=True)
class Draft:
    snapshot: Snapshot
    time: datetime
    now: datetime
    backdated: bool
    reason: str | None
    drops: tuple[tuple[str, str], ...]
    sealed: Snapshot | None
    carried: Carried | None
    # With an amendment, what the same files would have given without it.
    unamended: Dataset | None
    former_models: dict[str, str]
    # A backdated snapshot may come before others.
    later: list[Path]

    @property
    def previous(self) -> Manifest | None:
        return self.sealed.history[-1].manifest if self.sealed else None


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def draft_snapshot(project: Path, request: Request, settings: Settings) -> Draft:
    reason, drops = _amendment(request)
    # An id is exact to the minute, so the data is cut off at that minute too.
    as_of = settings.reading.as_of and settings.reading.as_of.replace(second=0, microsecond=0)
    options, folders = replace(settings.reading, as_of=as_of), bundle_folders(project / "snapshots")
    name = folder_name(id_of(as_of)) if as_of else None
    if as_of and name in [folder.name for folder in folders] and not request.is_preview:
        raise InputError(
            f"Snapshot {id_of(as_of)} exists already, and is never overwritten. Give another --as-of."
        )
    earlier = [folder for folder in folders if not name or folder.name < name]
    if reason and not earlier:
        raise InputError("--amend: there is no earlier snapshot to amend. Seal the files without it.")
    with quietly():
        sealed = load_bundle(earlier[-1], options) if earlier else None
    previous = sealed.history[-1].manifest if sealed else None

    sources = Sources(*input_paths(project, request.files, options))
    inputs = inputs_hash(project, request.files, options)
    if sealed:
        dataset = read_beside(sealed.dataset, sources, options, amend=reason is not None)
    else:
        dataset = read_dataset(sources, options)
    # The clock is read after the files, so that a snapshot is never older than what it holds.
    now = _now()
    time = as_of or _next_minute(now, None if request.is_preview else previous)
    carried = unamended = None
    if sealed and previous:
        # Format 1 does not say what its zone was.
        sealed_zone = previous.settings.get("timezone", Scoring.timezone) if previous.format > 1 else None
        rules = Rules(now, as_of is not None, reason is not None, options.timezone, sealed_zone)
        carried = carry_forward(sealed.dataset, dataset, rules)
        if reason:
            unamended = carry_forward(sealed.dataset, dataset, replace(rules, amend=False)).dataset
        dataset = _without(carried.dataset, drops, settings.scoring)
    dataset = in_order(_with_first_sealed(dataset, None if as_of else time))

    renames = carried.renames if carried else []
    former = former_models(previous, renames, dataset)
    snapshot = Snapshot(
        time,
        inputs,
        dataset,
        carried_promise(project, sealed, renames, former, dataset),
        read_tournament(project / options.tournament) if options.tournament else None,
        verdicts=carried_verdicts(sealed, renames, settings.scoring) if sealed else (),
    )
    return Draft(
        snapshot=snapshot,
        time=time,
        now=now,
        backdated=as_of is not None,
        reason=reason,
        drops=drops,
        sealed=sealed,
        carried=carried,
        unamended=unamended,
        former_models=former,
        later=folders[len(earlier) :],
    )


def _amendment(request: Request) -> tuple[str | None, tuple[tuple[str, str], ...]]:
    reason = None if request.amend is None else " ".join(request.amend.split())
    if reason is not None and not (0 < len(reason) <= LONGEST_REASON and reason.isprintable()):
        raise InputError(
            f"--amend needs a reason for readers, in at most {LONGEST_REASON} characters of text."
        )
    if request.drop and not reason:
        raise InputError('--drop removes sealed forecasts, so it needs --amend "the reason".')
    drops = [
        (field.strip(), value.strip()) for field, _, value in (text.partition("=") for text in request.drop)
    ]
    for field, value in drops:
        if field not in DROPPABLE or not value:
            raise InputError(f"--drop {quoted(field)}: write FIELD=VALUE. {suggest(field, DROPPABLE)}")
    return reason, tuple(drops)


def _next_minute(now: datetime, previous: Manifest | None) -> datetime:
    minute = now.replace(second=0, microsecond=0)
    if previous and previous.time > now + MOST_AHEAD:
        raise InputError(
            f"Snapshot {previous.id} is dated in the future, and a new one must follow it. "
            "Check this machine's clock, or delete that snapshot's folder if its --as-of was a mistake."
        )
    return max(minute, previous.time + MINUTE) if previous else minute


def _without(dataset: Dataset, drops: Sequence[tuple[str, str]], scoring: Scoring) -> Dataset:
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


def _with_first_sealed(dataset: Dataset, time: datetime | None) -> Dataset:
    """Only a snapshot made at the time is evidence, from the end of its minute, and only before kickoff."""
    ledger = dataset.ledger
    is_open = ~f.has_any(ledger, f.RESULT_FIELDS) & ~ledger["left_out"].isin(NEVER_COUNTS).to_numpy()
    fresh = np.where(is_open, np.datetime64(time + MINUTE if time else "NaT", "us"), f.NO_TIME)
    times = np.fmin(ledger["first_sealed"].to_numpy(), fresh)
    first_sealed = np.where(times <= f.earliest(ledger, "kickoff"), times, f.NO_TIME)
    return replace(dataset, ledger=ledger.assign(first_sealed=first_sealed))
