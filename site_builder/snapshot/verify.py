"""The bundles' hashes, and the chain that they form."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from site_builder.errors import InputError, NewerFormatError, printable
from site_builder.snapshot.bundle import (
    Bundle,
    broken_link,
    bundle_folders,
    file_faults,
    read_bundle,
)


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
                "A snapshot was removed from the chain, or backdated into it."
            )
        elif previous.sha256 != earlier.sha256:
            yield broken_link(earlier, later)
