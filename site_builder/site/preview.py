"""A site that is held in memory, and built again when its sources change."""

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from site_builder.charts.studio import Studio
from site_builder.diff import edition_of
from site_builder.errors import InputError
from site_builder.project.settings import Settings
from site_builder.report.assemble import Report
from site_builder.site import LEDGER_DOWNLOAD
from site_builder.site.download import ledger_download
from site_builder.site.render import render_site
from site_builder.site.sources import load_sources
from site_builder.site.templating import Templates
from site_builder.snapshot.manifest import bundle_folders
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
        self._computed: tuple[Report, bytes, Settings] | None = None
        self._templates: Templates | None = None
        self.files: dict[str, bytes] = {}
        self.error: str | None = None
        self.version = 0
        self.changed = threading.Condition()

    def refresh(self) -> None:
        """A change to prose keeps the report and its charts."""
        data, prose = (
            self._data_stamps(),
            _stamps(self._project / name for name in ("content", "templates", "glossary.yaml")),
        )
        if (data, prose) == (self._seen_data, self._seen_prose):
            return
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

    def _data_stamps(self) -> object:
        own = [self._project / name for name in ("site.yaml", "preregistration.yaml")]
        return _stamps([*own, *self._data_paths, *bundle_folders(self._project / "snapshots")[-1:]])

    def _compute(self) -> tuple[Report, bytes, Settings]:
        settings = self._load_settings()
        options = settings.reading
        named = (
            *self._source,
            *options.ledger,
            *options.odds,
            *options.results,
            *filter(None, [options.tournament]),
        )
        self._data_paths = [self._project / name for name in named]
        self._seen_data = self._data_stamps()
        edition = edition_of(
            open_source(self._project, self._source, options), settings.scoring, self._studio.start
        )
        self._computed = edition.report, ledger_download(edition.games), settings
        return self._computed

    def _render(self, report: Report, download: bytes, settings: Settings) -> dict[str, bytes]:
        sources = load_sources(self._project)
        self._templates = self._templates or Templates(sources)
        self._templates.sources = sources
        return render_site(report, settings.appearance, self._templates, self._studio) | {
            LEDGER_DOWNLOAD: download
        }


def _stamps(roots: Iterable[Path]) -> list[tuple[Path, int, int]]:
    stamps = []
    for root in roots:
        # An editor may be replacing the file just now.
        with suppress(OSError):
            for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
                status = path.stat()
                stamps.append((path, status.st_mtime_ns, status.st_size))
    return stamps
