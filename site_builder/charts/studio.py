"""Drawing in other processes, since the renderer holds the GIL and is slow to start."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Self

from site_builder.charts import RECIPES, Rows, inputs

# A further process pays for its start only on a site with many charts.
CHARTS_PER_PROCESS = 16
MAX_PROCESSES = min(os.cpu_count() or 1, 4)


class _Process:
    def __init__(self) -> None:
        # -P keeps the project's folder off the module path; the package's own folder is put on it.
        start = "import sys; sys.path.append(sys.argv[1]); from site_builder.charts.svg import serve; serve()"
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", start, str(Path(__file__).parents[2])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        # A thread each way, so that neither side waits on a full pipe.
        self._writer, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def draw(self, request: str) -> Future[str]:
        self._writer.submit(self._send, request)
        return self._reader.submit(self._receive)

    def _send(self, request: str) -> None:
        assert self._child.stdin
        self._child.stdin.write(request.encode() + b"\n")
        self._child.stdin.flush()

    def _receive(self) -> str:
        assert self._child.stdout
        if not (line := self._child.stdout.readline()):
            raise OSError("the process that draws the charts has stopped")
        return str(json.loads(line))

    def close(self) -> None:
        self._child.kill()
        for pool in (self._writer, self._reader):
            pool.shutdown(cancel_futures=True)
        with suppress(BrokenPipeError):
            self._child.__exit__(None, None, None)


class Studio:
    """Make one early: its process warms up while the files are read. It remembers what it has drawn."""

    def __init__(self) -> None:
        self._processes = [_Process()]
        self._drawn: dict[str, Future[str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.close()

    def draw(self, name: str, tables: Mapping[str, Rows]) -> Future[str] | None:
        if (given := inputs(name, tables)) is None:
            return None
        request = json.dumps([name, given])
        if request not in self._drawn:
            if (
                len(self._drawn) >= CHARTS_PER_PROCESS * len(self._processes)
                and len(self._processes) < MAX_PROCESSES
            ):
                self._processes.append(_Process())
            self._drawn[request] = self._processes[len(self._drawn) % len(self._processes)].draw(request)
        return self._drawn[request]

    def start(self, tables: Mapping[str, Rows]) -> None:
        """Begin whichever charts these tables are enough for."""
        for name in RECIPES:
            self.draw(name, tables)
