"""`verify`: the bundles' hashes, their chain, and a built site against its snapshot."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from site_builder.cli import DONE, FOUND_SOMETHING, PROJECT
from site_builder.diff.audit import PROMISE_CHANGED, promise_changes
from site_builder.diff.summary import finding_line
from site_builder.errors import InputError, NewerFormatError, printable
from site_builder.project.wording import load_wording
from site_builder.site.verify import site_faults
from site_builder.snapshot.manifest import Manifest, broken_link, bundle_folders, file_faults, read_manifest
from site_builder.snapshot.preregistration import read_preregistration

log = logging.getLogger(__name__)


def verify(project: Path, site: Path | None) -> list[str]:
    """The faults found."""
    manifests, faults = _read_manifests(project)
    faults += [fault for manifest in manifests for fault in file_faults(manifest)]
    if not faults:
        faults += [*_chain_faults(manifests), *_broken_promises(project, manifests)]
    if site:
        faults += site_faults(project, site, manifests)
    _note_findings(manifests)
    if not faults:
        log.info(f"{len(manifests)} snapshot(s) verified: every hash matches and the chain is whole.")
        if site:
            log.info(f"The figures in {site} are those that its snapshot gives.")
        log.info(f"The latest is {manifests[-1].id}, SHA-256 {manifests[-1].sha256}")
        log.info("An owner can rebuild a whole chain, so compare this hash with one published at the time.")
    return list(dict.fromkeys(faults))


def _read_manifests(project: Path) -> tuple[list[Manifest], list[str]]:
    """Those that can be read, and what is wrong with the others."""
    folders = bundle_folders(project / "snapshots")
    if not folders:
        raise InputError("There are no snapshots to verify. Seal one with `site-builder snapshot FILE`.")
    manifests: list[Manifest] = []
    faults: list[str] = []
    for folder in folders:
        try:
            manifests.append(read_manifest(folder))
        except NewerFormatError:
            raise
        except InputError as error:
            faults += error.problems
    return manifests, faults


def _chain_faults(manifests: list[Manifest]) -> Iterator[str]:
    """The oldest may point to one that was pruned."""
    for earlier, later in pairwise(manifests):
        if later.previous_id != earlier.id:
            yield (
                f"{later.folder}: it follows {printable(later.previous_id or 'no snapshot')}, but the one "
                f"before it is {earlier.id}. A snapshot was removed from the chain, or backdated into it."
            )
        elif later.previous_sha256 != earlier.sha256:
            yield broken_link(earlier, later)


def _broken_promises(project: Path, manifests: list[Manifest]) -> Iterator[str]:
    """A changed pre-registration, whether a later snapshot has sealed the change or not."""
    word = load_wording(project)
    for manifest in manifests:
        for finding in manifest.findings:
            if finding["kind"] == PROMISE_CHANGED:
                yield f"{manifest.id}: {finding_line(finding, word)}"
    sealed, current = (folder / "preregistration.yaml" for folder in (manifests[-1].folder, project))
    if sealed.exists() and current.exists():
        for finding in promise_changes(
            *(read_preregistration(path, None).terms() for path in (sealed, current))
        ):
            yield f"{current}, since {manifests[-1].id}: {finding_line(finding, word)}"


def _note_findings(manifests: list[Manifest]) -> None:
    """Corrections were declared as they were sealed, so they are no faults."""
    if altered := [manifest for manifest in manifests if manifest.n_findings]:
        log.info(
            f"Note: the record was altered in {sum(manifest.n_findings for manifest in altered):,} place(s), "
            f"last by {altered[-1].id}. history.html names them."
        )
    if backdated := sum(manifest.backdated for manifest in manifests):
        log.info(f"Note: {backdated} of {len(manifests)} snapshot(s) are backdated.")


def run(given: Namespace) -> int:
    if faults := verify(PROJECT, given.site):
        log.error(f"{len(faults):,} fault(s) found:\n{InputError(*faults)}")
    return FOUND_SOMETHING if faults else DONE
