"""Sealing: today's files are laid on the record, the change is audited, and the result is written."""

import dataclasses
import logging
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from site_builder.ingest.matching.assemble import free_spent_text
from site_builder.project.disk import content_hash, lock
from site_builder.project.settings import Settings
from site_builder.project.wording import load_wording
from site_builder.schema import fields as f
from site_builder.sealing.account import account_of
from site_builder.sealing.draft import Draft, Request, draft_snapshot
from site_builder.sealing.messages import tell
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import Manifest
from site_builder.snapshot.write import bundle_files, remove_unused_parts, write_bundle

log = logging.getLogger(__name__)

# By then a game with no result is overdue, wherever it was played.
AWAITED_FOR = np.timedelta64(5, "D")


def seal(project: Path, request: Request, settings: Settings, dry_run: bool = False) -> str:
    """Returns the id of the snapshot that now holds the files, or that would."""
    snapshots, word = project / "snapshots", load_wording(project)
    with nullcontext() if dry_run else lock(snapshots):
        draft = draft_snapshot(project, request, settings)
        manifest = account_of(draft, settings.scoring)
        # Room for the parts.
        draft = dataclasses.replace(draft, carried=None)
        free_spent_text()
        files = bundle_files(draft.snapshot)
        manifest = replace(manifest, files={name: content_hash(content) for name, content in files.items()})
        if draft.previous and _adds_nothing(draft, manifest, draft.previous):
            log.info(f"Nothing is new since {draft.previous.id}, so nothing was sealed.")
            if not dry_run:
                remove_unused_parts(snapshots)
            return draft.previous.id
        folder = None if dry_run else write_bundle(snapshots, manifest, files, draft.snapshot.dataset)
    tell(manifest, draft, word)
    log.info(f"Sealed {folder}" if folder else "That is what would be sealed. Nothing was written.")
    return manifest.id


def preview(project: Path, settings: Settings, files: Sequence[str] = ()) -> Snapshot:
    """What `seal` would seal now, as an unsealed snapshot."""
    return draft_snapshot(project, Request(files, is_preview=True), settings).snapshot


def _adds_nothing(draft: Draft, manifest: Manifest, previous: Manifest) -> bool:
    """The passing of a day is news while a game awaits its result."""
    ledger = draft.snapshot.dataset.ledger
    kickoff = ledger["kickoff"][~f.has_any(ledger, f.RESULT_FIELDS)]
    is_awaited = kickoff.between(np.datetime64(previous.time) - AWAITED_FOR, manifest.time).any()
    return (
        not (manifest.backdated or previous.backdated)
        and not (is_awaited and manifest.time.date() != previous.time.date())
        and all(
            getattr(manifest, name) == getattr(previous, name)
            for name in ("files", "inputs", "settings", "verdicts", "amendments")
        )
    )
