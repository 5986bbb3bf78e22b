"""`serve`: a preview that rebuilds on change. The site is held in memory, so no other file can be served."""

import logging
import mimetypes
import re
import threading
import time
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from site_builder.errors import InputError
from site_builder.site.preview import Preview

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
    'background:#8a1c1c;color:#fff">The build failed. Any site below is the last good one.\n\n{}</pre>'
)
NO_SITE = b"<!doctype html><title>Build error</title><body></body>"
NO_PAGE = (
    b'<!doctype html><title>Not found</title><body><p>There is no such page. <a href="/">Start again</a>.'
)


def _answer(preview: Preview, name: str) -> tuple[int, str, bytes]:
    """The status, type and content. Even a missing page reloads itself, since it may come back."""
    # The version is read first: a page that is newer than its version only reloads once more.
    version, files, error = preview.version, preview.files, preview.error
    if name in files and not name.endswith(".html"):
        return 200, mimetypes.guess_type(name)[0] or "application/octet-stream", files[name]
    status, content = (200, files[name]) if name in files else (404, NO_PAGE) if files else (500, NO_SITE)
    banner = BANNER.format(escape(error)) if error else ""
    added = (banner + RELOAD.format(url=f"{CHANGES_URL}{version}")).encode()
    page, found = re.subn(rb"<body[^>]*>", lambda body: body[0] + added, content, count=1)
    return status, "text/html", page if found else page + added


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
            else:
                self._send(*_answer(preview, name))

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
            start = time.perf_counter()
            if not preview.refresh():
                # Watching a folder of many files should not keep a core busy.
                time.sleep(max(POLL_SECONDS, 4 * (time.perf_counter() - start)))
