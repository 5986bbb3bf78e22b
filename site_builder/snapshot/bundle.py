"""A sealed snapshot on disk: its folder, the shared parts that it lists, and the chain before it."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from site_builder.errors import InputError, quoted
from site_builder.project.disk import content_hash
from site_builder.snapshot.documents import decode
from site_builder.snapshot.manifest import FORMAT, Manifest

FOLDER_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d{4}Z")
# Format 1 has its whole ledger and odds among these, where format 2 has parts beside the folders.
OWN_FILES = ("ledger.csv", "odds.csv", "tournament.json", "preregistration.yaml")
PARTS = "parts"
PART_NAME = re.compile(rf"{PARTS}/(ledger|odds)-[0-9a-z-]+\.csv")
MAX_MANIFEST_BYTES = 2**26
RESTORE = "Restore it from version control."


@dataclass(frozen=True)
class Bundle:
    """`sha256` is that of the manifest's own bytes, so it covers every file and every earlier snapshot."""

    folder: Path
    sha256: str
    manifest: Manifest

    def path(self, name: str) -> Path:
        return self.snapshots / name if PART_NAME.fullmatch(name) else self.folder / name

    def names(self, stem: str) -> list[str]:
        """The files of the ledger, the odds, the tournament or the pre-registration, in order."""
        return [name for name in self.manifest.files if name.startswith((stem, f"{PARTS}/{stem}"))]

    def paths(self, stem: str) -> list[Path]:
        return list(map(self.path, self.names(stem)))

    @cached_property
    def snapshots(self) -> Path:
        return self.folder.parent if FOLDER_NAME.fullmatch(self.folder.name) else self.folder.resolve().parent


def folder_name(snapshot_id: str) -> str:
    """Windows forbids ":" in a folder's name."""
    return snapshot_id.replace(":", "")


def bundle_folders(snapshots: Path) -> list[Path]:
    """Oldest first."""
    names = (path.name for path in snapshots.iterdir()) if snapshots.is_dir() else ()
    return [snapshots / name for name in sorted(names) if FOLDER_NAME.fullmatch(name)]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return content_hash(file)


def read_bundle(folder: Path) -> Bundle:
    """Only the manifest is read."""
    path = folder / "manifest.json"
    if not path.is_file() or path.stat().st_size > MAX_MANIFEST_BYTES:
        raise InputError(f"{folder}: this is not a snapshot, since it has no manifest.json that can be read.")
    content = path.read_bytes()
    manifest = decode(content, Manifest, FORMAT, path, RESTORE)
    if FOLDER_NAME.fullmatch(folder.name) and folder.name != folder_name(manifest.id):
        raise InputError(f"{path}: its id {quoted(manifest.id)} is not that of its folder. {RESTORE}")
    return Bundle(folder, content_hash(content), manifest)


def file_faults(bundle: Bundle, checked: Container[tuple[str, str]] = ()) -> list[str]:
    """`checked` are the names and hashes of parts that need no second look."""
    files, manifest = bundle.manifest.files, bundle.folder / "manifest.json"
    faults = [
        f"{bundle.path(name)}: the file was added after the snapshot was sealed. Move it out."
        for name in OWN_FILES
        if name not in files and bundle.path(name).exists()
    ]
    for name, sha256 in files.items():
        if name not in OWN_FILES and not PART_NAME.fullmatch(name):
            return [f"{manifest}: it names {quoted(name)}, which is not a file that a bundle can hold."]
        if name not in OWN_FILES and (name, sha256) in checked:
            continue
        path = bundle.path(name)
        if path.is_symlink() or not path.is_file():
            faults.append(f"{path}: the file is missing, or is a link. {RESTORE}")
        elif file_hash(path) != sha256:
            faults.append(
                f"{path}: its SHA-256 hash does not match the manifest, so it changed after it was sealed. "
                "Restore it, and seal any correction as a new snapshot."
            )
    return faults if bundle.names("ledger") else [*faults, f"{manifest}: it names no ledger. {RESTORE}"]


def chain(bundle: Bundle) -> tuple[Bundle, ...]:
    """The snapshots that lead to this one, oldest first, as far back as they are kept."""
    links = [bundle]
    while (previous := links[-1].manifest.previous) and previous.id < links[-1].manifest.id:
        folder = bundle.snapshots / folder_name(previous.id)
        if not FOLDER_NAME.fullmatch(folder_name(previous.id)) or not folder.is_dir():
            break
        earlier = read_bundle(folder)
        if earlier.sha256 != previous.sha256:
            raise InputError(broken_link(earlier, links[-1]))
        links.append(earlier)
    return tuple(reversed(links))


def broken_link(earlier: Bundle, later: Bundle) -> str:
    return (
        f"{earlier.folder / 'manifest.json'}: its hash is not the one that {later.manifest.id} recorded, so "
        f"one of the two changed after it was sealed. {RESTORE}"
    )
