"""The stages in order, for the API and the commands alike."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from site_builder.charts.studio import Studio
from site_builder.project.settings import Settings
from site_builder.report.assemble import Report, build_report
from site_builder.scoring.games import Games, join_games
from site_builder.site.compile_ahead import Compiled
from site_builder.site.download import download_parts
from site_builder.site.missing import log_what_to_add
from site_builder.site.publish import Stage, check_destination, publishing
from site_builder.snapshot.read import open_source

log = logging.getLogger(__name__)


def build(
    project: Path,
    source: Sequence[str],
    settings: Settings,
    out: Path,
    studio: Studio,
    get_compiled: Callable[[], Compiled],
) -> None:
    check_destination(out, project)
    snapshot = open_source(project, source, settings.reading)
    games = join_games(snapshot.dataset, settings.scoring)
    get_report = partial(build_report, snapshot, games, studio.start)
    write_site(project, games, get_report, settings, out, studio, get_compiled)


def write_site(
    project: Path,
    games: Games,
    get_report: Callable[[], Report],
    settings: Settings,
    out: Path,
    studio: Studio,
    get_compiled: Callable[[], Compiled] = dict,
) -> None:
    with publishing(out, project) as stage, ThreadPoolExecutor(1) as background:
        # Arrow writes the download without the GIL, while the figures are made.
        download = background.submit(_write_download, games, stage)
        report = get_report()
        # Imported late, so that `report` never loads them and a build's charts start sooner.
        from site_builder.site.games.pages import GamePages
        from site_builder.site.render import render_site
        from site_builder.site.sources import load_sources
        from site_builder.site.templating import Templates

        listed, templates = GamePages(games, report), Templates(load_sources(project), get_compiled())
        parts = download.result()
        for name, content in render_site(report, listed, settings.appearance, templates, studio, parts):
            stage.write(name, [content])
    source = f"snapshot {report['snapshot']['id']}" if report["snapshot"]["sealed"] else "unsealed files"
    pages = sum(name.endswith(".html") for name in stage.hashes)
    log.info(f"Built {pages} pages from {source}. Open {out / 'index.html'}")
    log_what_to_add(report)


def _write_download(games: Games, stage: Stage) -> list[str]:
    names = []
    for name, blocks in download_parts(games):
        stage.write(name, blocks)
        names.append(name)
    return names
