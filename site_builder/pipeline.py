"""The stages in order, for the API and the commands alike."""

import logging
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from site_builder.charts.studio import Studio
from site_builder.project.disk import scratch_file
from site_builder.project.settings import Settings
from site_builder.report.assemble import Report, build_report
from site_builder.scoring.games import Games, join_games
from site_builder.site.download import write_download
from site_builder.site.ledger_parts import ledger_parts
from site_builder.site.missing import log_what_to_add
from site_builder.site.publish import check_destination, publish
from site_builder.snapshot.read import open_source

log = logging.getLogger(__name__)


def build(project: Path, source: Sequence[str], settings: Settings, out: Path, studio: Studio) -> None:
    check_destination(out, project)
    snapshot = open_source(project, source, settings.reading)
    games = join_games(snapshot.dataset, settings.scoring)
    write_site(project, games, lambda: build_report(snapshot, games, studio.start), settings, out, studio)


def write_site(
    project: Path,
    games: Games,
    get_report: Callable[[], Report],
    settings: Settings,
    out: Path,
    studio: Studio,
) -> None:
    # Arrow writes the download without the GIL, while the figures are made. It is large, so it waits on disk.
    with ExitStack() as spools, ThreadPoolExecutor(1) as background:

        def spool() -> IO[bytes]:
            return spools.enter_context(scratch_file())

        download = background.submit(lambda: ledger_parts(write_download(games, spool()), spool))
        report, parts = get_report(), download.result()
        files = _pages(project, report, games, settings, studio, parts)
        publish({**files, **parts}, out, project)
    source = f"snapshot {report['snapshot']['id']}" if report["snapshot"]["sealed"] else "unsealed files"
    pages = sum(name.endswith(".html") for name in files)
    log.info(f"Built {pages} pages from {source}. Open {out / 'index.html'}")
    log_what_to_add(report)


def _pages(
    project: Path, report: Report, games: Games, settings: Settings, studio: Studio, parts: Collection[str]
) -> dict[str, bytes]:
    # Imported late, so that `report` never loads them and a build's charts start sooner.
    from site_builder.site.games.pages import GamePages
    from site_builder.site.render import render_site
    from site_builder.site.sources import load_sources
    from site_builder.site.templating import Templates

    templates = Templates(load_sources(project))
    return render_site(report, GamePages(games, report), settings.appearance, templates, studio, parts)
