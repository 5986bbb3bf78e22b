"""`snapshot`: check the files, audit them against the last snapshot, and seal them."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from site_builder.cli import PROJECT
from site_builder.cli.options import settings_of
from site_builder.diff import Record, edition_of
from site_builder.diff.audit import PROMISE_CHANGED, findings
from site_builder.diff.forecasts import align, count_games, first_sealed
from site_builder.diff.summary import fair_share, finding_line
from site_builder.errors import MAX_LISTED, InputError, quietly
from site_builder.project.disk import lock
from site_builder.project.settings import Settings
from site_builder.project.wording import Wording, load_wording
from site_builder.report.history import headline
from site_builder.schema.fields import Times
from site_builder.scoring.games import join_games
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import Audit, Manifest, bundle_folders, folder_name, id_of
from site_builder.snapshot.read import file_sources, load_bundle, read_unsealed
from site_builder.snapshot.write import write_bundle

log = logging.getLogger(__name__)


def seal(project: Path, files: Sequence[str], settings: Settings) -> str:
    """Returns the new snapshot's id."""
    word, backdated = load_wording(project), settings.reading.as_of is not None
    snapshot, time = _read(project, files, settings)
    edition = edition_of(snapshot, settings.scoring)
    record = replace(edition.record, backdated=backdated)
    folder = project / "snapshots" / folder_name(id_of(time))

    with lock(folder.parent):
        if folder.exists():
            raise InputError(
                f"Snapshot {id_of(time)} exists already, and is never overwritten. "
                "Wait a minute, or give another --as-of."
            )
        sealed = bundle_folders(folder.parent)
        earlier = [other for other in sealed if other.name < folder.name]
        previous, before = _reopen(earlier[-1], settings) if earlier else (None, None)
        audit, sealed_at = _audit(before, record)
        ledger = snapshot.dataset.ledger.assign(first_sealed=sealed_at)
        facts = {
            "id": id_of(time),
            "backdated": backdated,
            "preregistered_at": snapshot.preregistration and (_kept_since(previous, audit) or id_of(time)),
            "headline": headline(edition.report["tables"]),
        }
        write_bundle(
            folder,
            replace(snapshot, dataset=replace(snapshot.dataset, ledger=ledger)),
            facts,
            audit,
            previous,
        )

    _warn_of_findings(audit, word)
    _warn_of_time(time, backdated, later=sealed[len(earlier) :])
    log.info(f"Sealed {folder}")
    return id_of(time)


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _read(project: Path, files: Sequence[str], settings: Settings) -> tuple[Snapshot, datetime]:
    """An id is exact to the minute, so the data is cut off at that minute too."""
    as_of = settings.reading.as_of
    options = replace(settings.reading, as_of=as_of and as_of.replace(second=0, microsecond=0))
    snapshot = read_unsealed(project, file_sources(project, files, options), options)
    # The clock is read after the files, so that a snapshot is never older than what it holds.
    time = options.as_of or _now().replace(second=0, microsecond=0)
    return replace(snapshot, time=time), time


def _reopen(folder: Path, settings: Settings) -> tuple[Manifest, Record]:
    with quietly():
        snapshot = load_bundle(folder, settings.reading)
        games = join_games(snapshot.dataset, settings.scoring)
    manifest = snapshot.history[-1]
    promise = snapshot.preregistration.terms() if snapshot.preregistration else None
    return manifest, Record(games, np.datetime64(manifest.time, "us"), manifest.backdated, promise)


def _audit(before: Record | None, after: Record) -> tuple[Audit, Times]:
    """What changed since the last snapshot, and when each forecast was first sealed."""
    if before is None:
        return Audit(), first_sealed(after, None, None)
    pairs = align(before, after)
    return Audit(count_games(pairs), *findings(pairs, before, after)), first_sealed(after, before, pairs)


def _kept_since(previous: Manifest | None, audit: Audit) -> str | None:
    """When the pre-registration was first sealed, if it has stood unchanged."""
    is_changed = any(finding["kind"] == PROMISE_CHANGED for finding in audit.findings)
    return previous.preregistered_at if previous and not is_changed else None


def _warn_of_findings(audit: Audit, word: Wording) -> None:
    if not audit.n_findings:
        return
    log.warning(
        f"Warning: this snapshot alters the record in {audit.n_findings:,} place(s). The site will say so."
    )
    for finding in fair_share(audit.findings, MAX_LISTED):
        log.warning(f"  {finding_line(finding, word)}")
    if audit.n_findings > MAX_LISTED:
        log.warning(f"  … and {audit.n_findings - MAX_LISTED:,} more, which `site-builder diff` counts.")


def _warn_of_time(time: datetime, backdated: bool, later: list[Path]) -> None:
    if backdated:
        log.warning(
            "Warning: this snapshot is backdated (--as-of), so it is no evidence of what was known then."
        )
    if time > _now():
        log.warning(
            "Warning: its time is in the future. It stays the latest snapshot until that time has passed."
        )
    if later:
        log.warning(
            f"Warning: it comes before {later[0].name}, whose chain passes it by. `verify` will report that."
        )


def run(given: Namespace) -> None:
    print(seal(PROJECT, given.source, settings_of(given)))
