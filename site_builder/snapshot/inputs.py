"""The files that a snapshot reads, and whether they have changed since the last one."""

import hashlib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from site_builder.errors import InputError
from site_builder.ingest.formats.folders import data_files
from site_builder.project.settings import Reading
from site_builder.snapshot.bundle import bundle_folders, file_hash, read_bundle
from site_builder.snapshot.preregistration import PREREGISTRATION


def input_paths(project: Path, ledger: Sequence[str], options: Reading) -> list[list[Path]]:
    """Those of the ledger, the odds and the results."""
    if not (ledger or options.ledger):
        raise InputError(
            "There is nothing to read. Name your file, as in `site-builder build forecasts.csv`, "
            "or set `ledger:` in site.yaml."
        )
    groups = (ledger or options.ledger, options.odds, options.results)
    return [[project / name for name in names] for names in groups]


def inputs_hash(project: Path, ledger: Sequence[str], options: Reading) -> str:
    """Of every file that a snapshot would read."""
    others = [project / name for name in (PREREGISTRATION, options.tournament) if name]
    return hash_of([*chain(*input_paths(project, ledger, options)), *others])


def files_have_changed(project: Path, options: Reading) -> bool:
    """Whether the files that site.yaml names differ from those that the latest snapshot read."""
    if not (folders := bundle_folders(project / "snapshots")):
        return False
    try:
        files = [file for path in chain(*input_paths(project, (), options)) for file in data_files(path)]
        if sealed := read_bundle(folders[-1]).manifest.inputs:
            return bool(files) and inputs_hash(project, (), options) != sealed
        # Format 1 kept no hash of them.
        sealed_at = (folders[-1] / "manifest.json").stat().st_mtime
        return any(file.stat().st_mtime > sealed_at for file in files)
    except (InputError, OSError):
        return False


def hash_of(sources: Sequence[Path | pd.DataFrame]) -> str:
    """One file's own hash, or the hash of several files' hashes."""
    hashes = [
        file_hash(path) for source in sources if isinstance(source, Path) for path in data_files(source)
    ]
    hashes += [_frame_hash(source) for source in sources if isinstance(source, pd.DataFrame)]
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()


def _frame_hash(frame: pd.DataFrame) -> str:
    # A column of Python objects may hold lists, which pandas cannot hash.
    hashable = frame.astype({name: "str" for name, kind in frame.dtypes.items() if kind == np.object_})
    return hashlib.sha256(pd.util.hash_pandas_object(hashable).to_numpy()).hexdigest()
