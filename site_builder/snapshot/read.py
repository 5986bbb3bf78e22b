"""Opening a SOURCE: a snapshot id, a bundle folder, or files."""

import hashlib
import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from site_builder.errors import InputError, printable, suggest
from site_builder.ingest.files import Source, Sources
from site_builder.ingest.formats.folders import data_files
from site_builder.ingest.matching.unjoined import report_misses
from site_builder.ingest.read import read_dataset
from site_builder.project.settings import Reading
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.snapshot import Snapshot
from site_builder.snapshot.bundle import (
    FOLDER_NAME,
    bundle_folders,
    chain,
    file_faults,
    file_hash,
    folder_name,
    read_bundle,
)
from site_builder.snapshot.data_time import time_of
from site_builder.snapshot.preregistration import PREREGISTRATION, read_preregistration
from site_builder.snapshot.tables import in_order, read_tables, with_aliases
from site_builder.snapshot.tournament_chances import read_tournament

log = logging.getLogger(__name__)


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
    return read_unsealed(project, file_sources(project, source, options), options)


def file_sources(project: Path, ledger: Sequence[str], options: Reading) -> Sources:
    if not (ledger or options.ledger):
        raise InputError(
            "There is nothing to read. Name your file, as in `site-builder build forecasts.csv`, "
            "or set `ledger:` in site.yaml."
        )
    return Sources(
        *(
            [project / name for name in names]
            for names in (ledger or options.ledger, options.odds, options.results)
        )
    )


def load_bundle(folder: Path, options: Reading) -> Snapshot:
    bundle = read_bundle(folder)
    if faults := file_faults(bundle):
        raise InputError(*faults)
    manifest, dataset = bundle.manifest, read_tables(bundle.paths("ledger"), bundle.paths("odds"))
    if manifest.format == 1:
        dataset = _as_format_1_was_read(dataset, options)
    else:
        suggested = {
            name: to for name, to in manifest.suggested_aliases.items() if name not in options.aliases
        }
        dataset = with_aliases(replace(dataset, suggested_aliases=suggested), options.aliases)
    promised = next((read_preregistration(path, None) for path in bundle.paths("preregistration")), None)
    return Snapshot(
        manifest.time,
        bundle.sha256,
        dataset,
        promised and promised.renamed(manifest.former_models),
        next(map(read_tournament, bundle.paths("tournament")), None),
        chain(bundle),
        manifest.verdicts,
    )


def _as_format_1_was_read(dataset: Dataset, options: Reading) -> Dataset:
    """0.1.0 sorted the rows again on opening them, and only then suggested aliases."""
    dataset = with_aliases(in_order(dataset), options.aliases)
    loose = dataset.quotes[dataset.quotes["match"] < 0]
    if loose.empty:
        return dataset
    what = f"{len(loose):,} of {len(dataset.quotes):,} quotes join no match"
    return replace(dataset, suggested_aliases=report_misses(loose, one_row_a_match(dataset.ledger), what))


def read_unsealed(project: Path, sources: Sources, options: Reading) -> Snapshot:
    dataset = read_dataset(sources, options)
    promised = project / PREREGISTRATION
    return Snapshot(
        options.as_of or time_of(dataset),
        _hash_of([*sources.ledger, *sources.results, *sources.odds]),
        dataset,
        read_preregistration(promised, dataset.ledger["model"].cat.categories.tolist())
        if promised.exists()
        else None,
        read_tournament(project / options.tournament) if options.tournament else None,
    )


def inputs_hash(project: Path, sources: Sources, options: Reading) -> str:
    """Of every file that a snapshot would read."""
    others = [project / name for name in (PREREGISTRATION, options.tournament) if name]
    return _hash_of([*sources.ledger, *sources.results, *sources.odds, *others])


def files_have_changed(project: Path, options: Reading) -> bool:
    """Whether the files that site.yaml names differ from those that the latest snapshot read."""
    folders = bundle_folders(project / "snapshots")
    if not (folders and options.ledger):
        return False
    sources = file_sources(project, (), options)
    try:
        manifest = read_bundle(folders[-1]).manifest
        files = [
            file
            for name in (*options.ledger, *options.results, *options.odds)
            for file in data_files(project / name)
        ]
        if manifest.inputs is None:
            sealed_at = (folders[-1] / "manifest.json").stat().st_mtime
            return any(file.stat().st_mtime > sealed_at for file in files)
        return bool(files) and inputs_hash(project, sources, options) != manifest.inputs
    except (InputError, OSError):
        return False


def _hash_of(sources: Sequence[Source]) -> str:
    """One file's own hash, or the hash of several files' hashes."""
    hashes = [
        file_hash(path) for source in sources if isinstance(source, Path) for path in data_files(source)
    ]
    hashes += [
        hashlib.sha256(pd.util.hash_pandas_object(source.astype("str")).to_numpy()).hexdigest()
        for source in sources
        if isinstance(source, pd.DataFrame)
    ]
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()
