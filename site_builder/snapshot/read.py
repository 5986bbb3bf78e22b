"""Opening a SOURCE: a snapshot id, a bundle folder, or files."""

import hashlib
import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from site_builder.errors import InputError, printable, suggest
from site_builder.ingest.files import Source, Sources
from site_builder.ingest.formats.folders import data_files
from site_builder.ingest.matching.unjoined import report_misses
from site_builder.ingest.read import read_dataset
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import (
    FOLDER_NAME,
    bundle_folders,
    chain,
    file_faults,
    file_hash,
    folder_name,
    read_manifest,
)
from site_builder.snapshot.preregistration import read_preregistration
from site_builder.snapshot.tables import in_order, read_tables, with_aliases, with_loose_quotes_joined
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
    manifest = read_manifest(folder)
    if faults := file_faults(manifest):
        raise InputError(*faults)
    paths = {name: folder / name for name in manifest.files}
    ledger = [path for name, path in paths.items() if name.startswith("ledger.")]
    if not ledger:
        raise InputError(f"{folder / 'manifest.json'}: it names no ledger. Restore it from version control.")
    dataset = read_tables(ledger, [paths["odds.csv"]] if "odds.csv" in paths else [])
    # 0.1.0 sorted and joined a bundle each time that it was opened.
    dataset = with_loose_quotes_joined(in_order(dataset) if manifest.backdated else dataset)
    dataset = with_aliases(dataset, options.aliases)
    loose = dataset.quotes[dataset.quotes["match"] < 0]
    if len(loose):
        what = f"{len(loose):,} of {len(dataset.quotes):,} quotes join no match"
        dataset = replace(
            dataset, suggested_aliases=report_misses(loose, one_row_a_match(dataset.ledger), what)
        )
    return Snapshot(
        manifest.time,
        manifest.sha256,
        dataset,
        read_preregistration(paths["preregistration.yaml"], None)
        if "preregistration.yaml" in paths
        else None,
        read_tournament(paths["tournament.json"]) if "tournament.json" in paths else None,
        chain(manifest),
    )


def read_unsealed(project: Path, sources: Sources, options: Reading) -> Snapshot:
    dataset = read_dataset(sources, options)
    promised = project / "preregistration.yaml"
    return Snapshot(
        options.as_of or _latest_time(dataset),
        _hash_of([*sources.ledger, *sources.results, *sources.odds]),
        dataset,
        read_preregistration(promised, dataset.ledger["model"].cat.categories.tolist())
        if promised.exists()
        else None,
        read_tournament(project / options.tournament) if options.tournament else None,
    )


def _latest_time(dataset: Dataset) -> datetime | None:
    """Of the last settled game, forecast or quote. The clock would make two builds differ."""
    ledger = dataset.ledger
    settled = f.has_any(ledger, f.RESULT_FIELDS)
    times = (
        *(f.latest(ledger, field)[settled] for field in ("kickoff", "settled_at")),
        f.latest(ledger, "issued_at"),
        f.latest(dataset.quotes, "quoted_at"),
    )
    latest: datetime | None = np.fmax.reduce(np.concatenate(times)).item()
    return latest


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
