"""A site that is held in memory, and built again when its sources change."""

import logging
import os
import stat
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from site_builder import sealing
from site_builder.charts.studio import Studio
from site_builder.diff import edition_of
from site_builder.errors import InputError
from site_builder.ingest.formats.folders import data_files
from site_builder.project.overrides import DEFAULT_NAMES
from site_builder.project.settings import Settings
from site_builder.report.assemble import Report
from site_builder.site.download import ledger_download
from site_builder.site.games.pages import GamePages
from site_builder.site.render import render_site
from site_builder.site.sources import load_sources
from site_builder.site.templating import Templates
from site_builder.snapshot.bundle import bundle_folders
from site_builder.snapshot.read import open_source

log = logging.getLogger(__name__)


class Preview:
    """The last good site, and the error that has kept it from being replaced, if any."""

    def __init__(
        self, project: Path, source: Sequence[str], settings: Callable[[], Settings], studio: Studio
    ) -> None:
        self._project, self._source, self._load_settings, self._studio = project, source, settings, studio
        self._data_paths = [project / name for name in source]
        self._seen_data: object = None
        self._seen_prose: object = None
        self._computed: tuple[Report, GamePages, dict[str, bytes], Settings] | None = None
        self._templates: Templates | None = None
        self.files: dict[str, bytes] = {}
        self.error: str | None = None
        self.version = 0
        self.changed = threading.Condition()

    def refresh(self) -> bool:
        """Whether anything had changed. A change to prose keeps the report and its charts."""
        data = self._data_stamps()
        prose = _stamps(path for name in DEFAULT_NAMES for path in _visible_files(self._project / name))
        if (data, prose) == (self._seen_data, self._seen_prose):
            return False
        if data != self._seen_data:
            self._computed = None
        self._seen_data, self._seen_prose = data, prose
        try:
            self.files, self.error = self._render(*(self._computed or self._compute())), None
            log.info("Rebuilt." if self.version else "Built.")
        except (InputError, OSError) as error:
            self.error = str(error)
            log.error(self.error)
        with self.changed:
            self.version += 1
            self.changed.notify_all()
        return True

    def _data_stamps(self) -> object:
        paths = [self._project / name for name in ("site.yaml", "preregistration.yaml")]
        for source in (*self._data_paths, *bundle_folders(self._project / "snapshots")[-1:]):
            # A folder may be removed as it is read.
            with suppress(OSError):
                paths += data_files(source)
        return _stamps(paths)

    def _compute(self) -> tuple[Report, GamePages, dict[str, bytes], Settings]:
        settings = self._load_settings()
        options = settings.reading
        named = (*self._source, *options.ledger, *options.odds, *options.results, options.tournament)
        self._data_paths = [self._project / name for name in named if name]
        self._seen_data = self._data_stamps()
        if options.ledger and not self._source and bundle_folders(self._project / "snapshots"):
            snapshot = sealing.preview(self._project, settings)
        else:
            snapshot = open_source(self._project, self._source, options)
        edition = edition_of(snapshot, settings.scoring, self._studio.start)
        games = GamePages(edition.games, edition.report)
        self._computed = edition.report, games, ledger_download(edition.games), settings
        return self._computed

    def _render(
        self, report: Report, games: GamePages, ledger: dict[str, bytes], settings: Settings
    ) -> dict[str, bytes]:
        sources = load_sources(self._project)
        self._templates = self._templates or Templates(sources)
        self._templates.sources = sources
        files = render_site(report, games, settings.appearance, self._templates, self._studio, ledger)
        return dict(files) | ledger


def _visible_files(root: Path) -> Iterator[Path]:
    yield root
    for folder, _, names in os.walk(root):
        yield from (Path(folder, name) for name in names if not name.startswith("."))


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for path in paths:
        # An editor may be replacing the file just now, or it may be a link to nothing.
        with suppress(OSError):
            if stat.S_ISREG((status := path.stat()).st_mode):
                stamps[path] = status.st_mtime_ns, status.st_size
    return stamps
