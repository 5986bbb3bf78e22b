"""Putting a built site in place: staged beside the old one, then swapped in whole."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from site_builder.errors import InputError
from site_builder.project.disk import exchange, lock, writing

# Lists what a build wrote, so that the next one knows which files are not its own.
INVENTORY = ".site-builder.json"
PROJECT_FOLDERS = ("snapshots", "content", "templates")


def read_inventory(site: Path) -> dict[str, str]:
    """Each file that the last build wrote, with its SHA-256."""
    path = site / INVENTORY
    if not (inventory := path.is_file() and parse_inventory(path.read_bytes())):
        raise InputError(
            f"{site}: site-builder did not build this folder (it has no {INVENTORY} that can be read), "
            "so it is left as it is. Name a new or empty folder, or a built site."
        )
    return inventory


def parse_inventory(content: str | bytes) -> dict[str, str]:
    """Empty if it is not one."""
    try:
        return dict(json.loads(content)["files"].items())
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}


def check_destination(out: Path, project: Path) -> None:
    target, project = out.resolve(), project.resolve()
    if project.is_relative_to(target) or any(
        target.is_relative_to(project / name) for name in PROJECT_FOLDERS
    ):
        raise InputError(
            f"--out {out}: that folder holds the project's own files. Use a folder of its own, such as site."
        )
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        read_inventory(out)


class Stage:
    """The folder of a site that is being written. Two threads may write to it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._made = folder, set[str]()
        self.hashes: dict[str, str] = {}

    def write(self, name: str, blocks: Iterable[bytes]) -> None:
        """In place of any that was written under this name."""
        path, digest = self._folder / name, hashlib.sha256()
        with writing(path):
            if (inner := name.rpartition("/")[0]) not in self._made:
                path.parent.mkdir(parents=True, exist_ok=True)
                self._made.add(inner)
            # Some disks take two names that differ only in case for one file.
            with path.open("wb" if name in self.hashes else "xb") as file:
                for block in blocks:
                    digest.update(block)
                    file.write(block)
        self.hashes[name] = digest.hexdigest()


@contextmanager
def publishing(out: Path, project: Path) -> Iterator[Stage]:
    """What is written takes the place of the old site, unless there is an error."""
    target = out.resolve()
    folder, aside = (target.with_name(f".{target.name}.{suffix}") for suffix in ("staging", "replaced"))
    with lock(target):
        if aside.exists() and not target.exists():
            aside.rename(target)  # a run was killed between the two renames in `_swap`
        check_destination(out, project)
        try:
            _clear(folder, aside)
            yield (stage := Stage(folder))
            inventory = {"files": dict(sorted(stage.hashes.items()))}
            stage.write(INVENTORY, [json.dumps(inventory, indent=1).encode()])
            _swap(folder, target, aside)
        finally:
            _clear(folder, *([aside] if target.exists() else []))


def _swap(new: Path, target: Path, aside: Path) -> None:
    if target.exists():
        _carry_over(target, new, {*read_inventory(target), INVENTORY} if any(target.iterdir()) else set())
        shutil.copymode(target, new)
        if exchange(new, target):
            return
        target.rename(aside)
    new.rename(target)


def _clear(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _carry_over(old: Path, new: Path, ours: set[str], prefix: str = "") -> None:
    """Give the new site every file of the old folder that no build wrote, such as `.git` and `CNAME`."""
    for entry in os.scandir(old):
        name, is_folder = prefix + entry.name, entry.is_dir(follow_symlinks=False)
        if name in ours and not is_folder:
            continue
        place = new / entry.name
        if is_folder:
            if not any(own.startswith(f"{name}/") for own in ours) and not place.exists():
                place.mkdir(parents=True)
            _carry_over(Path(entry), place, ours, f"{name}/")
            if place.is_dir():
                shutil.copymode(entry, place)
        else:
            if place.exists():
                raise InputError(
                    f"{entry.path}: the site now has a file of this name, and yours would be lost. Move it."
                )
            place.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(entry, place, follow_symlinks=False)
            except (OSError, NotImplementedError):
                shutil.copy2(entry, place, follow_symlinks=False)
