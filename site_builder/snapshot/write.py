"""Writing a bundle, whole or not at all. The caller holds the lock on the folder of snapshots."""

import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from site_builder.errors import InputError, quietly
from site_builder.project.disk import write_durably
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset
from site_builder.snapshot import Snapshot
from site_builder.snapshot.bundle import PART_NAME, PARTS, bundle_folders, file_hash, folder_name, read_bundle
from site_builder.snapshot.documents import json_bytes
from site_builder.snapshot.manifest import Manifest
from site_builder.snapshot.parts import parts_of
from site_builder.snapshot.read import load_bundle


def bundle_files(snapshot: Snapshot) -> dict[str, bytes]:
    files = dict(parts_of(snapshot.dataset))
    if snapshot.tournament:
        stated = {key: value for key, value in asdict(snapshot.tournament).items() if value is not None}
        files["tournament.json"] = json_bytes(stated)
    if snapshot.preregistration:
        files["preregistration.yaml"] = snapshot.preregistration.text.encode()
    return files


def write_bundle(snapshots: Path, manifest: Manifest, files: dict[str, bytes], dataset: Dataset) -> Path:
    """The parts go in place first, each in one step. They are unused until the bundle appears."""
    stage, folder = snapshots / ".sealing", snapshots / folder_name(manifest.id)
    parts = [name for name in files if PART_NAME.fullmatch(name)]
    stored = {
        name
        for name in parts
        if (snapshots / name).is_file() and file_hash(snapshots / name) == manifest.files[name]
    }
    shutil.rmtree(stage, ignore_errors=True)
    try:
        fresh = {name.removeprefix(f"{PARTS}/"): files[name] for name in files if name not in stored}
        write_durably(stage, fresh | {"manifest.json": json_bytes(manifest)})
        (snapshots / PARTS).mkdir(exist_ok=True)
        for name in set(parts) - stored:
            (stage / Path(name).name).replace(snapshots / name)
        _check_reads_back(stage, dataset)
        stage.rename(folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        remove_unused_parts(snapshots)
    return folder


def remove_unused_parts(snapshots: Path) -> None:
    """Those of pruned snapshots and killed runs. All are kept while any manifest cannot be read."""
    folders = {*bundle_folders(snapshots), *(path.parent for path in snapshots.glob("[!.]*/manifest.json"))}
    with suppress(InputError, OSError):
        used = {name for folder in folders for name in read_bundle(folder).manifest.files}
        for path in (snapshots / PARTS).iterdir():
            if PART_NAME.fullmatch(name := f"{PARTS}/{path.name}") and name not in used:
                path.unlink()
        # This fails, as it should, unless the first snapshot was not sealed after all.
        (snapshots / PARTS).rmdir()


def _check_reads_back(stage: Path, written: Dataset) -> None:
    """A bundle is for good, and every later one builds on it, so one that has lost cells is never sealed."""
    refusal = "Nothing was sealed, since the bundle did not read back as it was written. Please report this."
    try:
        with quietly():
            read = load_bundle(stage, Reading()).dataset
    except InputError as error:
        raise InputError(refusal, *error.problems) from None
    if _tally(read) != _tally(written):
        raise InputError(refusal)


def _tally(dataset: Dataset) -> dict[str, int]:
    ledger, quotes = dataset.ledger, dataset.quotes
    cells = ledger[f.ledger_fields(ledger)].count().to_dict() | quotes[list(f.QUOTE_FIELDS)].count().to_dict()
    cells |= {"matches": ledger["match"].nunique(), "joined": (quotes["match"] >= 0).sum()}
    return {name: count for name, count in cells.items() if count}
