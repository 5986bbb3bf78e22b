"""Opening a SOURCE: a snapshot id, a bundle folder, or files.

What reads and matches users' files is imported only when it is needed, which for most snapshots is never.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from site_builder.errors import InputError, printable, suggest
from site_builder.project.settings import Reading
from site_builder.schema.dataset import Dataset
from site_builder.snapshot import Snapshot
from site_builder.snapshot.bundle import (
    FOLDER_NAME,
    Bundle,
    bundle_folders,
    chain,
    file_faults,
    folder_name,
    read_bundle,
)
from site_builder.snapshot.preregistration import PREREGISTRATION, read_preregistration
from site_builder.snapshot.tables import read_tables
from site_builder.snapshot.tournament_chances import read_tournament

if TYPE_CHECKING:
    from site_builder.ingest.files import Sources


def find_bundle(project: Path, source: str) -> Path | None:
    """The bundle that `source` names, or None where it names files."""
    path = project / source
    if (path / "manifest.json").exists() or (
        path.is_dir() and FOLDER_NAME.fullmatch(path.name) and path.parent.name == "snapshots"
    ):
        return path
    if (project / source).exists() or not re.fullmatch(r"\d{4}-\d\d-\d\d[\dT:Z]*", source):
        return None
    folders = bundle_folders(project / "snapshots")
    # A day names the last snapshot of that day.
    if found := [folder for folder in folders if folder.name.startswith(folder_name(source))]:
        return found[-1]
    hint = (
        suggest(folder_name(source), [folder.name for folder in folders])
        if folders
        else "None is sealed yet."
    )
    raise InputError(f"There is no snapshot {printable(source)}. {hint}")


def choose_bundle(project: Path, source: Sequence[str]) -> Path | None:
    """With no source, the latest snapshot. None means that files are to be read."""
    bundles = (
        [find_bundle(project, name) for name in source]
        if source
        else [*bundle_folders(project / "snapshots")[-1:]]
    )
    if len(bundles) > 1 and any(bundles):
        raise InputError("Give one snapshot, or else files; a snapshot cannot be mixed with anything.")
    return bundles[0] if bundles else None


def open_source(project: Path, source: Sequence[str], options: Reading) -> Snapshot:
    if bundle := choose_bundle(project, source):
        return load_bundle(bundle, options)
    from site_builder.ingest.files import Sources
    from site_builder.snapshot.inputs import input_paths

    return read_unsealed(project, Sources(*input_paths(project, source, options)), options)


def load_bundle(folder: Path, options: Reading) -> Snapshot:
    bundle = read_bundle(folder)
    if faults := file_faults(bundle):
        raise InputError(*faults)
    manifest = bundle.manifest
    promised = next((read_preregistration(path, None) for path in bundle.paths("preregistration")), None)
    return Snapshot(
        manifest.time,
        bundle.sha256,
        _dataset(bundle, options.aliases),
        promised and promised.renamed(manifest.former_models),
        next(map(read_tournament, bundle.paths("tournament")), None),
        chain(bundle),
        manifest.verdicts,
    )


def _dataset(bundle: Bundle, aliases: Mapping[str, str]) -> Dataset:
    dataset = read_tables(bundle.paths("ledger"), bundle.paths("odds"))
    suggested = {name: to for name, to in bundle.manifest.suggested_aliases.items() if name not in aliases}
    dataset = replace(dataset, aliases=aliases, suggested_aliases=suggested)
    if bundle.manifest.format > 1 and dict(aliases) in ({}, bundle.manifest.aliases):
        return dataset
    from site_builder.snapshot.datasets import as_format_1_was_read, with_aliases

    return (as_format_1_was_read if bundle.manifest.format == 1 else with_aliases)(dataset, aliases)


def read_unsealed(project: Path, sources: "Sources", options: Reading) -> Snapshot:
    from site_builder.ingest.read import read_dataset
    from site_builder.snapshot.data_time import time_of
    from site_builder.snapshot.inputs import hash_of

    dataset = read_dataset(sources, options)
    promised = project / PREREGISTRATION
    return Snapshot(
        options.as_of or time_of(dataset),
        hash_of([*sources.ledger, *sources.results, *sources.odds]),
        dataset,
        read_preregistration(promised, dataset.ledger["model"].cat.categories.tolist())
        if promised.exists()
        else None,
        read_tournament(project / options.tournament) if options.tournament else None,
    )
