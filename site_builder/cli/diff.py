"""`diff`."""

import logging
import sys
from argparse import Namespace
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from site_builder.charts.studio import Studio
from site_builder.cli import DONE, FOUND_SOMETHING, PROJECT
from site_builder.cli.options import settings_of
from site_builder.diff import Edition, edition_of
from site_builder.diff.compare import Diff, compare
from site_builder.diff.screen import screen
from site_builder.errors import InputError, quietly
from site_builder.project.disk import replace_file
from site_builder.project.settings import Settings
from site_builder.project.wording import load_wording
from site_builder.report.assemble import report_json
from site_builder.site.publish import INVENTORY, read_inventory
from site_builder.site.read_back import site_edition
from site_builder.snapshot.bundle import bundle_folders
from site_builder.snapshot.read import find_bundle, load_bundle

log = logging.getLogger(__name__)


def diff(project: Path, pair: Sequence[str], settings: Settings, html: Path | None = None) -> Diff:
    folders = (
        [_folder(project, name) for name in pair] if pair else bundle_folders(project / "snapshots")[-2:]
    )
    if len(folders) != 2:
        raise InputError("diff needs two snapshots or two built sites. Name both, or seal a second snapshot.")
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"--html {html}: give a name that ends in .html, so that no other file is overwritten."
        )
    if html and _is_built_page(html.resolve()):
        raise InputError(
            f"--html {html}: that is a page of a built site. Choose another name, such as diff.html."
        )
    # Arrow and numpy do much of the work without the GIL.
    with quietly(), ThreadPoolExecutor(2) as pool:
        before, after = pool.map(lambda folder: _edition(folder, settings), folders)
    if before.record.time > after.record.time:
        log.warning(
            "Warning: the later one is named first, so newer results look like ones that were withdrawn."
        )
    found = compare(before, after)
    if html:
        from site_builder.site.diff_page import render_diff

        with Studio() as studio:
            replace_file(html, render_diff(found, before.report, after.report, project, studio).encode())
        log.info(f"Wrote {html}")
    return found


def _is_built_page(path: Path) -> bool:
    sites = (folder for folder in path.parents if (folder / INVENTORY).exists())
    return any(path.relative_to(site).as_posix() in read_inventory(site) for site in sites)


def _folder(project: Path, name: str) -> Path:
    if (project / name / "report.json").exists():
        return project / name
    if not (folder := find_bundle(project, name)):
        raise InputError(
            f"{name}: this is not a snapshot or a built site. Give a snapshot's id, or a folder."
        )
    return folder


def _edition(folder: Path, settings: Settings) -> Edition:
    if (folder / "report.json").exists():
        return site_edition(folder)
    return edition_of(load_bundle(folder, settings.reading), settings.scoring)


def run(given: Namespace) -> int:
    found = diff(PROJECT, given.source, settings_of(given), given.html)
    sys.stdout.write(report_json(found) if given.json else screen(found, load_wording(PROJECT)) + "\n")
    return FOUND_SOMETHING if found["differs"] else DONE
