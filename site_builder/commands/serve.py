"""`serve`: a preview that rebuilds on change. The site is held in memory, so no other file can be served."""

import logging
import mimetypes
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

from site_builder.charts.studio import Studio
from site_builder.commands.build import edition_of, ledger_download
from site_builder.config import Settings
from site_builder.errors import InputError
from site_builder.report.assemble import Report
from site_builder.site import LEDGER_DOWNLOAD
from site_builder.site.render import render_site
from site_builder.site.sources import load_sources
from site_builder.site.templating import Templates
from site_builder.snapshot.load import open_source
from site_builder.snapshot.manifest import bundle_folders

log = logging.getLogger(__name__)

POLL_SECONDS = 0.025
WAIT_SECONDS = 20
CHANGES_URL = "/.changes/"
RELOAD = """<script>(async function wait() {{
  const answer = await fetch("{url}").catch(() => new Promise(done => setTimeout(done, 1000)));
  answer?.status === 200 ? location.reload() : wait();
}})()</script>"""
BANNER = (
    '<pre role="alert" style="position:sticky;top:0;z-index:9;margin:0;padding:1rem;white-space:pre-wrap;'
    'background:#8a1c1c;color:#fff">The last build failed. Below is the last good site.\n\n{}</pre>'
)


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
            open_source(self._project, self._source, options), settings.scoring, self._studio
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

    def page(self, name: str) -> bytes | None:
        content = (
            self.files.get(name) if self.files else b"<!doctype html><title>Build error</title><body></body>"
        )
        if content is None or (self.files and not name.endswith(".html")):
            return content
        banner = BANNER.format(escape(self.error)) if self.error else ""
        added = (banner + RELOAD.format(url=f"{CHANGES_URL}{self.version}")).encode()
        return content.replace(b"<body>", b"<body>" + added, 1) if b"<body>" in content else content + added


def _stamps(roots: Iterable[Path]) -> list[tuple[Path, int, int]]:
    stamps = []
    for root in roots:
        # An editor may be replacing the file just now.
        with suppress(OSError):
            for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
                status = path.stat()
                stamps.append((path, status.st_mtime_ns, status.st_size))
    return stamps


def _handler(preview: Preview) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = unquote(self.path.partition("?")[0])
            name = (path + "index.html" if path.endswith("/") else path).removeprefix("/")
            # Another site's page could otherwise read the preview by pointing its own name at this machine.
            if self.headers.get("Host", "localhost").split(":")[0] not in ("127.0.0.1", "localhost"):
                self.send_error(403)
            elif path.startswith(CHANGES_URL):
                with preview.changed:
                    is_new = preview.changed.wait_for(
                        lambda: path != f"{CHANGES_URL}{preview.version}", WAIT_SECONDS
                    )
                self._send(200 if is_new else 204, "text/plain", b"")
            elif (content := preview.page(name)) is None:
                self.send_error(404)
            else:
                self._send(
                    200 if preview.files else 500,
                    mimetypes.guess_type(name)[0] or "application/octet-stream",
                    content,
                )

        do_HEAD = do_GET

        def _send(self, status: int, kind: str, content: bytes) -> None:
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header(
                    "Content-Type", f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
                )
                self.send_header("Content-Length", str(len(content)))
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(content if self.command == "GET" else b"")

        def log_message(self, format: str, *args: object) -> None:
            pass

    return Handler


def serve(preview: Preview, port: int) -> None:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), _handler(preview))
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None
    with server, suppress(KeyboardInterrupt):
        preview.refresh()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        log.info(f"Serving at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)")
        while True:
            time.sleep(POLL_SECONDS)
            preview.refresh()
