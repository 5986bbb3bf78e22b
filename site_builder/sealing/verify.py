"""Checking the record: its bundles' hashes, their chain, and the promise that they hold."""

import logging
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from msgspec.structs import asdict

from site_builder.diff.audit import PROMISE_CHANGED, promise_changes
from site_builder.diff.summary import finding_line
from site_builder.errors import InputError, NewerFormatError, counted, printable
from site_builder.project.wording import load_wording
from site_builder.snapshot.bundle import Bundle, broken_link, bundle_folders, file_faults, read_bundle
from site_builder.snapshot.preregistration import PREREGISTRATION, read_preregistration

log = logging.getLogger(__name__)


def check_bundles(snapshots: Path) -> tuple[list[Bundle], list[str]]:
    """Those that can be read, and the faults found."""
    folders = bundle_folders(snapshots)
    if not folders:
        raise InputError("There are no snapshots to verify. Seal one with `site-builder snapshot FILE`.")
    bundles: list[Bundle] = []
    faults: list[str] = []
    for folder in folders:
        try:
            bundles.append(read_bundle(folder))
        except NewerFormatError:
            raise
        except InputError as error:
            faults += error.problems
    checked: set[tuple[str, str]] = set()
    for bundle in bundles:
        faults += file_faults(bundle, checked)
        checked.update(bundle.manifest.files.items())
    return bundles, faults or list(_chain_faults(bundles))


def _chain_faults(bundles: list[Bundle]) -> Iterator[str]:
    """The oldest may point to one that was pruned."""
    for earlier, later in pairwise(bundles):
        previous = later.manifest.previous
        if previous is None or previous.id != earlier.manifest.id:
            follows = printable(previous.id) if previous else "no snapshot"
            yield (
                f"{later.folder}: it follows {follows}, but the one before it is {earlier.manifest.id}. "
                "A snapshot was removed from the chain, backdated into it, or sealed on another machine "
                "before `git pull`. Restore the one that is missing, or delete the one that is passed by."
            )
        elif previous.sha256 != earlier.sha256:
            yield broken_link(earlier, later)


def broken_promises(project: Path, bundles: list[Bundle]) -> Iterator[str]:
    """A changed pre-registration, whether a later snapshot has sealed the change or not."""
    word, latest = load_wording(project), bundles[-1].manifest
    for manifest in (bundle.manifest for bundle in bundles):
        for finding in manifest.findings:
            if finding.kind == PROMISE_CHANGED:
                yield f"{manifest.id}: {finding_line(asdict(finding), word)}"
    sealed, current = bundles[-1].path(PREREGISTRATION), project / PREREGISTRATION
    if sealed.exists() and current.exists():
        terms = (
            read_preregistration(path, None).renamed(latest.former_models).terms()
            for path in (sealed, current)
        )
        for change in promise_changes(*terms):
            yield f"{current}, since {latest.id}: {finding_line(change, word)}"


def note_alterations(bundles: list[Bundle]) -> None:
    """Corrections were declared as they were sealed, so they are no faults."""
    manifests = [bundle.manifest for bundle in bundles]
    if altered := [manifest for manifest in manifests if manifest.n_findings]:
        places = counted(sum(manifest.n_findings for manifest in altered), "place")
        log.info(f"Note: the record was altered in {places}, last by {altered[-1].id}. History names them.")
    if manifests and (amendments := manifests[-1].amendments):
        log.info(
            f"Note: the record was amended {counted(len(amendments), 'time')}, last by {amendments[-1].id}."
        )
    if backdated := sum(manifest.backdated for manifest in manifests):
        log.info(f"Note: the chain has {counted(backdated, 'backdated snapshot')}.")
