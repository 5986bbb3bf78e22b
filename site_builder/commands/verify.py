"""`verify`: the bundles' hashes, their chain, and a built site against its snapshot."""

import logging
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from site_builder import __version__
from site_builder.charts.studio import Studio
from site_builder.commands.build import edition_of, ledger_download
from site_builder.commands.built_site import read_record, read_report
from site_builder.config import Reading, recorded_appearance, recorded_scoring
from site_builder.diff import Edition
from site_builder.diff.figures import changed_cells, same
from site_builder.diff.summary import finding_line
from site_builder.errors import InputError, NewerFormatError, printable, quietly
from site_builder.publish import read_inventory
from site_builder.report.assemble import Report
from site_builder.site import BUILD_RECORD, LEDGER_DOWNLOAD
from site_builder.site.render import render_site
from site_builder.site.sources import load_sources
from site_builder.site.templating import Templates
from site_builder.snapshot.load import load_bundle
from site_builder.snapshot.manifest import (
    Manifest,
    broken_link,
    bundle_folders,
    file_faults,
    file_hash,
    read_manifest,
)
from site_builder.wording import load_wording

log = logging.getLogger(__name__)

LONG_NUMBER = re.compile(rb"(-?\d+\.\d{9,}(?:e-?\d+)?)")


def verify(project: Path, site: Path | None) -> list[str]:
    """The faults found."""
    folders = bundle_folders(project / "snapshots")
    if not folders:
        raise InputError("There are no snapshots to verify. Seal one with `site-builder snapshot FILE`.")
    faults: list[str] = []
    manifests = []
    for folder in folders:
        try:
            manifests.append(read_manifest(folder))
        except NewerFormatError:
            raise
        except InputError as error:
            faults += error.problems
    faults += [fault for manifest in manifests for fault in file_faults(manifest)]
    faults += _chain_faults(manifests)
    is_intact = not faults
    faults += _recorded_findings(project, manifests)
    if site and is_intact:
        faults += _site_faults(project, site, manifests)
    if not faults:
        also = f" {site} shows what its snapshot gives." if site else ""
        log.info(f"{len(manifests)} snapshot(s) verified: every hash matches and the chain is whole.{also}")
        log.info(f"The latest is {manifests[-1].id}, SHA-256 {manifests[-1].sha256}")
        log.info(
            "An owner can rebuild a whole chain, so compare this hash with one that was published at the time."
        )
    return faults


def _chain_faults(manifests: list[Manifest]) -> Iterator[str]:
    """The oldest may point to one that was pruned."""
    for earlier, later in pairwise(manifests):
        if later.previous_id != earlier.id:
            yield (
                f"{later.folder}: it follows {printable(later.previous_id or 'no snapshot')}, but the one before it is "
                f"{earlier.id}. A snapshot was removed from the chain, or backdated into it."
            )
        elif later.previous_sha256 != earlier.sha256:
            yield broken_link(earlier, later)


def _recorded_findings(project: Path, manifests: list[Manifest]) -> Iterator[str]:
    """A broken promise is a fault. Corrections were declared as they were sealed, so they are only noted."""
    word = load_wording(project)
    for manifest in manifests:
        for finding in manifest.findings:
            if finding.get("kind") == "preregistration_changed":
                yield f"{manifest.id}: {finding_line(finding, word)}"
        if manifest.n_findings:
            log.info(
                f"Note: {manifest.id} changed the record in {manifest.n_findings:,} place(s). `diff` and history.html name them."
            )
    if backdated := sum(manifest.backdated for manifest in manifests):
        log.info(f"Note: {backdated} of {len(manifests)} snapshot(s) are backdated.")


def _site_faults(project: Path, site: Path, manifests: list[Manifest]) -> Iterator[str]:
    published, record = read_report(site), read_record(site / BUILD_RECORD)
    stamp = published["snapshot"]
    manifest = next((manifest for manifest in manifests if manifest.sha256 == stamp.get("sha256")), None)
    if manifest is None:
        yield f"{site}: it was built from {'unsealed files' if not stamp.get('sealed') else 'a snapshot that is not here'}, so it cannot be checked."
        return
    with quietly():
        snapshot = load_bundle(manifest.folder, Reading(aliases=published["aliases"]))
        edition = edition_of(snapshot, recorded_scoring(published["settings"], str(site / "report.json")))
    wrong = [
        printable(
            f"{site / 'report.json'}: {cell['table']} {cell['key']}, {cell['column']} is {cell['before']}; the snapshot gives {cell['after']}."
        )
        for cell in changed_cells(published["tables"], edition.report["tables"])
    ]
    kept = len(edition.report["history"])
    parts = published | {"history": published["history"][-kept:]}
    wrong += [
        f"{site / 'report.json'}: its {part} is not the snapshot's."
        for part in ("snapshot", "history", "preregistration", "gate_rules")
        if parts.get(part) != edition.report[part]
    ]
    yield from wrong
    if not wrong:
        yield from _page_faults(project, site, published, record, edition)


def _page_faults(
    project: Path, site: Path, published: Report, record: dict[str, object], edition: Edition
) -> Iterator[str]:
    """Pages are made again from the published report, which has just been checked, so they match exactly."""
    sources = load_sources(project)
    expected = {LEDGER_DOWNLOAD: ledger_download(edition.games)}
    if published["builder"] == __version__ and sources.fingerprints().items() <= record.items():
        with Studio() as studio:
            expected |= render_site(
                published,
                recorded_appearance(record.get("appearance"), str(site / BUILD_RECORD)),
                Templates(sources),
                studio,
            )
        del expected["report.json"]
    else:
        log.warning(
            "The prose, templates or version differ from this site's, so its pages are checked only against the hashes it lists itself."
        )
    inventory = {name: sha256 for name, sha256 in read_inventory(site).items() if name != "report.json"}
    for name in sorted({*expected, *inventory}):
        path = site / name
        if not (path.resolve().is_relative_to(site.resolve()) and path.is_file()):
            yield printable(f"{path}: the file is missing.")
        elif not (
            _alike(path.read_bytes(), expected[name])
            if name in expected
            else file_hash(path) == inventory[name]
        ):
            yield printable(f"{path}: it is not what the snapshot gives, so it was changed after the build.")


def _alike(a: bytes, b: bytes) -> bool:
    """Equal but for the last digits of figures at full precision, in which machines differ."""
    if a == b:
        return True
    first, second = LONG_NUMBER.split(a), LONG_NUMBER.split(b)
    return first[::2] == second[::2] and all(
        same(float(x), float(y)) for x, y in zip(first[1::2], second[1::2], strict=True)
    )
