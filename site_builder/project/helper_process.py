"""Another Python process, for work that holds the GIL and so cannot go in a thread."""

import gc
import os
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import IO

# Large, since each read or write waits its turn for the GIL.
BUFFER = 2**16
START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import _run; _run(*sys.argv[2:])"


def start(module: str, argument: str, stdin: IO[bytes] | int | None) -> subprocess.Popen[bytes]:
    """It calls that module's `work(argument)`."""
    # -P keeps the project's folder off the module path; the package's own folder is put on it.
    command = [sys.executable, "-P", "-c", START, str(Path(__file__).parents[2]), module, argument]
    return subprocess.Popen(command, bufsize=BUFFER, stdin=stdin, stdout=subprocess.PIPE)


def give_way(steps: int) -> None:
    """Lower this process's priority."""
    if sys.platform != "win32":
        os.nice(steps)


def _run(module: str, argument: str) -> None:
    # An interrupt is the parent's to report.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The build itself is the longest chain, so on two cores it should have one to itself.
    give_way(3)
    # Importing makes many objects and no garbage.
    gc.disable()
    import_module(module).work(argument)
    os._exit(0)
