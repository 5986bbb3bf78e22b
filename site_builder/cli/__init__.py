"""The command line. A command's module is imported only to run it, since imports are most of its time."""

import ctypes
import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from site_builder.cli.arguments import parser
from site_builder.errors import InputError

PROJECT = Path()
DONE, FOUND_SOMETHING, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3

log = logging.getLogger("site_builder")


def run() -> None:
    """The program's entry point. `main` is the same without these changes to the whole process."""
    # The matrices are small, the charts need the other core, and a sum's order stays the same everywhere.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Arrow's own pool keeps what it frees from NumPy, which costs a large build over 100 MiB.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    _keep_freed_memory()
    # Importing makes many objects and no garbage.
    gc.set_threshold(1_000_000)
    # Being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Everything is written by now, and tearing down pandas would take a tenth of a build.
    os._exit(main())


def _keep_freed_memory() -> None:
    """By default glibc gives each large array back to the system, and the next one pays to get it again."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(M_MMAP_THRESHOLD, 2**25)
        libc.mallopt(M_TRIM_THRESHOLD, 2**28)


def main(arguments: Sequence[str] | None = None) -> int:
    grammar = parser()
    given, rest = grammar.parse_known_args(arguments)
    # Files may follow options, as in `build a.csv --odds odds.csv b.csv`.
    if rest and (not hasattr(given, "source") or any(word.startswith("-") for word in rest)):
        grammar.error(f"unrecognized arguments: {' '.join(rest)}")
    given.source = [*getattr(given, "source", ()), *rest]
    handler = logging.StreamHandler(sys.stderr)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        status = import_module(f"{__name__}.{given.command}").run(given) or DONE
        sys.stdout.flush()
    except BrokenPipeError:
        return DONE
    except (InputError, OSError) as error:
        log.error(f"Error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        log.removeHandler(handler)
    return status
