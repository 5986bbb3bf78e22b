"""Drawing in two other processes, one piped into the next: Altair's, and the renderer's.

Both are slow to start and hold the GIL, so only as processes can they start together, beside the build.
"""

import subprocess
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self

import msgspec

from site_builder.charts import RECIPES, Rows, inputs
from site_builder.project import helper_process

WORKER = "site_builder.charts.worker"


class Studio:
    """Make one early: it warms up while the files are read. It remembers what it has drawn."""

    def __init__(self) -> None:
        self._first = helper_process.start(WORKER, "spec", subprocess.PIPE)
        self._last = helper_process.start(WORKER, "svg", self._first.stdout)
        assert self._first.stdin and self._first.stdout and self._last.stdout
        self._first.stdout.close()
        self._requests, self._answers = self._first.stdin, self._last.stdout
        # A thread each way, so that neither side waits on a full pipe.
        self._writer, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._drawn: dict[bytes, Future[str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in (self._first, self._last):
            process.kill()
        for pool in (self._writer, self._reader):
            pool.shutdown(cancel_futures=True)
        with suppress(BrokenPipeError), self._first, self._last:
            pass  # leaving closes their pipes and waits for them

    def draw(self, name: str, tables: Mapping[str, Rows]) -> Future[str] | None:
        if (given := inputs(name, tables)) is None:
            return None
        request = msgspec.json.encode([name, given])
        if request not in self._drawn:
            self._writer.submit(self._send, request)
            self._drawn[request] = self._reader.submit(self._receive)
        return self._drawn[request]

    def start(self, tables: Mapping[str, Rows]) -> None:
        """Begin whichever charts these tables are enough for."""
        for name in RECIPES:
            self.draw(name, tables)

    def _send(self, request: bytes) -> None:
        self._requests.write(request + b"\n")
        self._requests.flush()

    def _receive(self) -> str:
        if not (line := self._answers.readline()):
            raise OSError("the process that draws the charts has stopped")
        return msgspec.json.decode(line, type=str)
