"""`manifest.json`, and the chain that manifests form."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from site_builder.errors import InputError, quoted
from site_builder.project.disk import content_hash
from site_builder.snapshot.documents import decode

FORMAT = 1
FILE_NAMES = ("ledger.csv", "odds.csv", "tournament.json", "preregistration.yaml")
FOLDER_NAME = re.compile(r"\d{4}-\d\d-\d\dT\d{4}Z")
MAX_BYTES = 2**26


class Previous(msgspec.Struct):
    id: str
    sha256: str


class Document(msgspec.Struct):
    id: str
    backdated: bool
    files: dict[str, str]
    previous: Previous | None
    preregistered_at: str | None
    headline: list[dict[str, str | int | float | None]]
    games: dict[str, int]
    findings: list[dict[str, str | None]]
    n_findings: int

    def __post_init__(self) -> None:
        datetime.fromisoformat(self.id.removesuffix("Z"))
        if not all(finding.get("kind") for finding in self.findings):
            raise ValueError("a finding has no kind")


@dataclass(frozen=True)
class Audit:
    """What a snapshot changed of the one before it. It is sealed, so that no old ledger is read again."""

    games: dict[str, int] = field(default_factory=dict)
    findings: list[dict[str, Any]] = field(default_factory=list)
    n_findings: int = 0


@dataclass(frozen=True)
class Manifest:
    """`sha256` is that of the manifest's own bytes, so it covers every file and every earlier snapshot."""

    folder: Path
    sha256: str
    id: str
    time: datetime
    backdated: bool
    files: dict[str, str]
    previous_id: str | None
    previous_sha256: str | None
    preregistered_at: str | None
    headline: list[dict[str, Any]]
    games: dict[str, int]
    findings: list[dict[str, Any]]
    n_findings: int


def id_of(time: datetime) -> str:
    return f"{time.isoformat(timespec='minutes')}Z"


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


def read_manifest(folder: Path) -> Manifest:
    path = folder / "manifest.json"
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise InputError(f"{folder}: this is not a snapshot, since it has no manifest.json that can be read.")
    manifest = _parse(path)
    for name in manifest.files:
        if name not in FILE_NAMES:
            raise InputError(f"{path}: it names {quoted(name)}, which is not a file that a bundle can hold.")
    is_moved = FOLDER_NAME.fullmatch(folder.name) and folder.name != folder_name(manifest.id)
    if is_moved or manifest.id != id_of(manifest.time.replace(tzinfo=None)):
        raise InputError(
            f"{path}: its id {quoted(manifest.id)} is not that of its folder. Restore the bundle."
        )
    return manifest


def _parse(path: Path) -> Manifest:
    raw = path.read_bytes()
    document = msgspec.structs.asdict(decode(raw, Document, FORMAT, path, "Restore it from version control."))
    previous = document.pop("previous")
    return Manifest(
        folder=path.parent,
        sha256=content_hash(raw),
        time=datetime.fromisoformat(document["id"].removesuffix("Z")),
        previous_id=previous and previous.id,
        previous_sha256=previous and previous.sha256,
        **document,
    )


def file_faults(manifest: Manifest) -> list[str]:
    faults = []
    for name in FILE_NAMES:
        path = manifest.folder / name
        if name not in manifest.files:
            if path.exists():
                faults.append(f"{path}: the file was added after the snapshot was sealed. Move it out.")
        elif path.is_symlink() or not path.is_file():
            faults.append(f"{path}: the file is missing, or is a link. Restore it from version control.")
        elif file_hash(path) != manifest.files[name]:
            faults.append(
                f"{path}: its SHA-256 hash does not match the manifest, so it changed after it was sealed. "
                "Restore it, and seal any correction as a new snapshot."
            )
    return faults


def chain(manifest: Manifest) -> tuple[Manifest, ...]:
    """The snapshots that lead to this one, oldest first, as far back as they are kept. No ledger is read."""
    links = [manifest]
    while (earlier_id := links[-1].previous_id) and earlier_id < links[-1].id:
        folder = manifest.folder.parent / folder_name(earlier_id)
        if not FOLDER_NAME.fullmatch(folder_name(earlier_id)) or not folder.is_dir():
            break
        earlier = read_manifest(folder)
        if earlier.sha256 != links[-1].previous_sha256:
            raise InputError(broken_link(earlier, links[-1]))
        links.append(earlier)
    return tuple(reversed(links))


def broken_link(earlier: Manifest, later: Manifest) -> str:
    return (
        f"{earlier.folder / 'manifest.json'}: its hash is not the one that {later.id} recorded, so one of "
        "the two changed after it was sealed. Restore it from version control."
    )
