"""A built site against the snapshot that it says it shows."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from site_builder import __version__
from site_builder.charts.studio import Studio
from site_builder.diff import Edition, edition_of
from site_builder.diff.audit import plain_text
from site_builder.diff.figures import changed_cells, same
from site_builder.errors import InputError, NewerFormatError, printable, quietly, quoted
from site_builder.project.settings import Reading, recorded_appearance, recorded_scoring
from site_builder.report.assemble import Report
from site_builder.scoring.games import Games
from site_builder.site import BUILD_RECORD
from site_builder.site.download import ledger_download
from site_builder.site.games.pages import GamePages
from site_builder.site.publish import read_inventory
from site_builder.site.read_back import read_build_record, read_report
from site_builder.site.render import render_site
from site_builder.site.sources import load_sources
from site_builder.site.templating import Templates
from site_builder.snapshot.bundle import Bundle, file_hash
from site_builder.snapshot.read import load_bundle

log = logging.getLogger(__name__)

LONG_NUMBER = re.compile(rb"(-?\d+\.\d{9,}(?:e-?\d+)?)")


def site_faults(project: Path, site: Path, bundles: list[Bundle]) -> list[str]:
    inventory = read_inventory(site)
    try:
        published = read_report(site)
        edition = _recomputed(site, published, bundles)
        if published["builder"] != __version__:
            return _of_another_version(site, published, edition.report, inventory)
        if faults := list(_report_faults(site / "report.json", published, edition.report)):
            return faults
        ledger = ledger_download(edition.games)
        expected = _pages(project, site, published, edition.games, list(ledger)) | ledger
    except NewerFormatError:
        raise
    except InputError as error:
        return list(error.problems)
    if not (faults := list(_file_faults(site, expected, inventory))):
        log.info(f"The figures in {site} are those that its snapshot gives.")
    return faults


def _of_another_version(site: Path, published: Report, true: Report, inventory: dict[str, str]) -> list[str]:
    """Its tables and methods may differ from today's, so a difference is no sign of tampering."""
    start = f"{site} was built by site-builder {quoted(published['builder'])}, and this is {__version__}"
    scores = ({"scores": report["tables"].get("scores", [])} for report in (published, true))
    if any(cell["column"] in ("brier", "log_loss") for cell in changed_cells(*scores)):
        return [f"{start}, which scores it differently. Build it again, or verify it with that version."]
    log.warning(
        f"Warning: {start}. Only its Brier scores and log-losses, and the hashes that it lists itself, "
        "are checked. Build it again to check the rest."
    )
    return list(_file_faults(site, {}, inventory))


def _recomputed(site: Path, published: Report, bundles: list[Bundle]) -> Edition:
    """With the settings that the site was built with, which may not be today's."""
    stamp = published["snapshot"]
    bundle = next((bundle for bundle in bundles if bundle.sha256 == stamp["sha256"]), None)
    if bundle is None:
        source = "a snapshot that is not here, or has changed" if stamp["sealed"] else "unsealed files"
        raise InputError(f"{site}: it was built from {source}, so nothing vouches for it.")
    with quietly():
        snapshot = load_bundle(bundle.folder, Reading(aliases=published["aliases"]))
        return edition_of(snapshot, recorded_scoring(published["settings"], str(site / "report.json")))


def _report_faults(path: Path, published: Report, true: Report) -> Iterator[str]:
    for cell in changed_cells(published["tables"], true["tables"]):
        yield printable(
            f"{path}: {cell['column']} in {cell['table']} ({plain_text(list(cell['key'].values()))}) "
            f"is {cell['before']}; the snapshot gives {cell['after']}."
        )
    for part in sorted(true.keys() - {"tables", "history", "record", "builder"}):
        if not same(published.get(part), true[part]):
            yield f"{path}: its {part} is not the snapshot's."
    # Format 1 kept no totals, so they shrink as its snapshots are pruned.
    lost = {"totals": None} if true["history"][-1]["format"] == 1 else {}
    if not (
        isinstance(record := published.get("record"), dict) and same(record | lost, true["record"] | lost)
    ):
        yield f"{path}: its record is not the snapshot's."
    # Either history may reach further back, since old snapshots can be pruned.
    if not (
        published["history"] and all(map(same, reversed(published["history"]), reversed(true["history"])))
    ):
        yield f"{path}: its history is not the snapshot's."


def _pages(
    project: Path, site: Path, published: Report, games: Games, ledger_parts: list[str]
) -> dict[str, bytes]:
    """Made again from the published report, which has just been checked, so that they match exactly."""
    sources, record = load_sources(project), read_build_record(site)
    if not sources.fingerprints().items() <= record.items():
        log.warning(
            "Warning: the prose or templates are not those that built this site, so its pages and "
            "tables are checked only against the hashes that it lists itself."
        )
        return {}
    appearance = recorded_appearance(record["appearance"], str(site / BUILD_RECORD))
    with Studio() as studio:
        pages = GamePages(games, published)
        return dict(render_site(published, pages, appearance, Templates(sources), studio, ledger_parts))


def _file_faults(site: Path, expected: dict[str, bytes], inventory: dict[str, str]) -> Iterator[str]:
    for name in sorted({*expected, *inventory} - {"report.json"}):
        path = site / name
        if not (path.is_file() and path.resolve().is_relative_to(site.resolve())):
            yield printable(f"{path}: the file is missing.")
            continue
        is_sound = (
            _alike(path.read_bytes(), expected[name])
            if name in expected
            else file_hash(path) == inventory[name]
        )
        if not is_sound:
            yield printable(f"{path}: it is not what the snapshot gives, so it was changed after the build.")


def _alike(a: bytes, b: bytes) -> bool:
    """Equal but for the last digits of figures at full precision, in which machines differ."""
    if a == b:
        return True
    first, second = LONG_NUMBER.split(a), LONG_NUMBER.split(b)
    return first[::2] == second[::2] and all(
        same(float(x), float(y)) for x, y in zip(first[1::2], second[1::2], strict=True)
    )
