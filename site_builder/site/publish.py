"""Putting a built site in place: staged beside the old one, then swapped in whole."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from site_builder.errors import InputError
from site_builder.project.disk import Content, content_hash, exchange, lock, write_files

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


def publish(files: Mapping[str, Content], out: Path, project: Path) -> None:
    inventory = {"files": {name: content_hash(files[name]) for name in sorted(files)}}
    target = out.resolve()
    stage, aside = (target.with_name(f".{target.name}.{suffix}") for suffix in ("staging", "replaced"))
    with lock(target):
        if aside.exists() and not target.exists():
            aside.rename(target)  # a run was killed between the two renames below
        check_destination(out, project)
        try:
            _clear(stage, aside)
            write_files(stage, {**files, INVENTORY: json.dumps(inventory, indent=1).encode()})
            if not target.exists():
                stage.rename(target)
                return
            _carry_over(
                target, stage, {*read_inventory(target), INVENTORY} if any(target.iterdir()) else set()
            )
            shutil.copymode(target, stage)
            if not exchange(stage, target):
                target.rename(aside)
                stage.rename(target)
        finally:
            _clear(stage, *([aside] if target.exists() else []))


def _clear(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _carry_over(old: Path, new: Path, ours: set[str], prefix: str = "") -> None:
    """Give the new site every file of the old folder that no build wrote, such as `.git` and `CNAME`."""
    for entry in os.scandir(old):
        name, place = prefix + entry.name, new / entry.name
        if entry.is_dir(follow_symlinks=False):
            if not any(own.startswith(f"{name}/") for own in ours) and not place.exists():
                place.mkdir(parents=True)
            _carry_over(Path(entry), place, ours, f"{name}/")
            if place.is_dir():
                shutil.copymode(entry, place)
        elif name not in ours:
            if place.exists():
                raise InputError(
                    f"{entry.path}: the site now has a file of this name, and yours would be lost. Move it."
                )
            place.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(entry, place, follow_symlinks=False)
            except (OSError, NotImplementedError):
                shutil.copy2(entry, place, follow_symlinks=False)
