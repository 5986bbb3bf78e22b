"""The next snapshot, before it is audited or written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from site_builder.errors import InputError, quietly
from site_builder.ingest.files import Sources
from site_builder.ingest.matching.assemble import free_spent_text
from site_builder.ingest.read import read_dataset
from site_builder.project.settings import Scoring, Settings
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset
from site_builder.sealing.amendment import Drops, parse_amendment, without_dropped, without_returned
from site_builder.sealing.carry.absent_matches import read_beside
from site_builder.sealing.carry.forecasts import NEVER_COUNTS
from site_builder.sealing.carry.forward import Carried, carry_forward
from site_builder.sealing.carry.match_facts import Rules
from site_builder.sealing.promises import carried_promise, carried_verdicts, former_models
from site_builder.snapshot import Snapshot
from site_builder.snapshot.bundle import Bundle, bundle_folders, folder_name
from site_builder.snapshot.datasets import in_order
from site_builder.snapshot.inputs import input_paths, inputs_hash
from site_builder.snapshot.manifest import Manifest, Rename, id_of, new_names
from site_builder.snapshot.preregistration import Preregistration
from site_builder.snapshot.read import load_bundle
from site_builder.snapshot.tournament_chances import read_tournament

MINUTE = timedelta(minutes=1)
# Snapshots in quick succession take the minutes that follow. Further ahead than this, a clock is wrong.
MOST_AHEAD = timedelta(hours=1)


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
    rules: Rules
    reason: str | None
    drops: Drops
    # The snapshots that lead to this one, and any that a backdated one comes before.
    history: tuple[Bundle, ...]
    later: list[Path]
    carried: Carried | None
    possible_renames: list[Rename]
    was_promised: Preregistration | None
    # With an amendment, what the same files would have given without it.
    unamended: Dataset | None
    former_models: dict[str, str]

    @property
    def previous(self) -> Manifest | None:
        return self.history[-1].manifest if self.history else None


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def draft_snapshot(project: Path, request: Request, settings: Settings) -> Draft:
    reason, drops = parse_amendment(request.amend, request.drop)
    # An id is exact to the minute, so the data is cut off at that minute too.
    as_of = settings.reading.as_of and settings.reading.as_of.replace(second=0, microsecond=0)
    options, folders = replace(settings.reading, as_of=as_of), bundle_folders(project / "snapshots")
    earlier = _folders_before(as_of, folders, request.is_preview) if as_of else folders
    if reason and not earlier:
        raise InputError("--amend: there is no earlier snapshot to amend. Seal the files without it.")
    with quietly():
        sealed = load_bundle(earlier[-1], options) if earlier else None
    previous = sealed.history[-1].manifest if sealed else None

    sources = Sources(*input_paths(project, request.files, options))
    inputs = inputs_hash(project, request.files, options)
    if sealed:
        dataset = read_beside(sealed.dataset, sources, options, amend=bool(reason))
    else:
        dataset = read_dataset(sources, options)
    free_spent_text()
    # The clock is read after the files, so that a snapshot is never older than what it holds.
    rules = Rules(_now(), bool(as_of), bool(reason), options.timezone, _zone_of(previous))
    time = as_of or _next_minute(rules.now, None if request.is_preview else previous)
    carried = unamended = None
    if sealed and previous:
        if reason:
            unamended = in_order(carry_forward(sealed.dataset, dataset, replace(rules, amend=False))[0])
        dataset, carried = carry_forward(sealed.dataset, dataset, rules)
        if reason:
            dataset = without_dropped(dataset, drops, settings.scoring)
        else:
            dataset = without_returned(dataset, carried.before, previous.amendments, settings.scoring)
    dataset = in_order(_with_first_sealed(dataset, None if as_of else time))
    free_spent_text()

    renames = carried.renames if carried else []
    former = former_models(previous, renames, dataset)
    was_promised = sealed.preregistration if sealed else None
    if was_promised:
        was_promised = was_promised.renamed(new_names(renames, "model"))
    snapshot = Snapshot(
        time,
        inputs,
        dataset,
        carried_promise(project, was_promised, former, dataset),
        read_tournament(project / options.tournament) if options.tournament else None,
        verdicts=carried_verdicts(sealed, renames, settings.scoring) if sealed else (),
    )
    return Draft(
        snapshot=snapshot,
        time=time,
        rules=rules,
        reason=reason,
        drops=drops,
        history=sealed.history if sealed else (),
        later=folders[len(earlier) :],
        carried=carried,
        possible_renames=carried.possible_renames if carried else [],
        was_promised=was_promised,
        unamended=unamended,
        former_models=former,
    )


def _folders_before(time: datetime, folders: list[Path], is_preview: bool) -> list[Path]:
    name = folder_name(id_of(time))
    if not is_preview and any(folder.name == name for folder in folders):
        raise InputError(
            f"Snapshot {id_of(time)} exists already, and is never overwritten. Give another --as-of."
        )
    return [folder for folder in folders if folder.name < name]


def _zone_of(previous: Manifest | None) -> str | None:
    """Format 1 does not say what its zone was."""
    return previous.settings.get("timezone", Scoring.timezone) if previous and previous.format > 1 else None


def _next_minute(now: datetime, previous: Manifest | None) -> datetime:
    minute = now.replace(second=0, microsecond=0)
    if previous and previous.time > now + MOST_AHEAD:
        raise InputError(
            f"Snapshot {previous.id} is dated in the future, and a new one must follow it. "
            "Check this machine's clock, or delete that snapshot's folder if its --as-of was a mistake."
        )
    return max(minute, previous.time + MINUTE) if previous else minute


def _with_first_sealed(dataset: Dataset, time: datetime | None) -> Dataset:
    """Only a snapshot made at the time is evidence, from the end of its minute, and only before kickoff."""
    ledger = dataset.ledger
    # The update to a moved match may prove to be the forecast of a series' next game.
    may_count = ~ledger["left_out"].isin(NEVER_COUNTS) | ledger.get("was_moved", False)
    is_open = ~f.has_any(ledger, f.RESULT_FIELDS) & may_count.to_numpy()
    fresh = np.where(is_open, np.datetime64(time + MINUTE if time else "NaT", "us"), f.NO_TIME)
    times = np.fmin(ledger["first_sealed"].to_numpy(), fresh)
    first_sealed = np.where(times <= f.earliest(ledger, "kickoff"), times, f.NO_TIME)
    return replace(dataset, ledger=ledger.assign(first_sealed=first_sealed))
