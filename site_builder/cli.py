"""The command line. Imports are late on purpose: they are most of a command's time."""

import gc
import logging
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from site_builder.arguments import FILE_SETTINGS, SETTINGS, parser
from site_builder.errors import InputError

if TYPE_CHECKING:
    from site_builder.config import Settings

PROJECT = Path()
DONE, FOUND_SOMETHING, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130

log = logging.getLogger("site_builder")


def run() -> None:
    """The program's entry point. `main` is the same without these changes to the whole process."""
    # The matrices are small, the charts need the other core, and a sum's order stays the same everywhere.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Importing makes many objects and no garbage.
    gc.set_threshold(1_000_000)
    # Being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Everything is written by now, and tearing down pandas would take a tenth of a build.
    os._exit(main())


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
        status = COMMANDS[given.command](given) or DONE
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


def _settings(given: Namespace) -> "Settings":
    """The project's, under the options that were given."""
    from site_builder.config import load_settings

    options = {name: value for name in SETTINGS if (value := getattr(given, name, None)) is not None}
    columns: dict[str, list[str]] = {}
    for field, column in options.get("map", ()):
        columns.setdefault(field, []).append(column)
    return load_settings(PROJECT, options | {"map": columns})


def _settings_for_source(given: Namespace) -> "Settings":
    """An option for reading files would do nothing to a snapshot, so it is refused there."""
    from site_builder.snapshot.load import choose_bundle

    options = [name for name in FILE_SETTINGS if getattr(given, name) is not None]
    if options and (bundle := choose_bundle(PROJECT, given.source)):
        raise InputError(
            f"--{options[0].replace('_', '-')} is for reading files, but {bundle} is a sealed snapshot. "
            "Name your files, or drop the option."
        )
    return _settings(given)


def _build(given: Namespace) -> None:
    from site_builder.charts.studio import Studio

    # Started first, so that it warms up on another core while pandas is imported.
    with Studio() as studio:
        from site_builder.commands.build import build

        build(PROJECT, given.source, _settings_for_source(given), given.out, studio)


def _serve(given: Namespace) -> None:
    from site_builder.charts.studio import Studio

    with Studio() as studio:
        from site_builder.commands.preview import Preview
        from site_builder.commands.serve import serve

        serve(Preview(PROJECT, given.source, lambda: _settings_for_source(given), studio), given.port)


def _report(given: Namespace) -> None:
    from site_builder.commands.build import edition_of
    from site_builder.report.assemble import report_json
    from site_builder.snapshot.load import open_source

    settings = _settings_for_source(given)
    snapshot = open_source(PROJECT, given.source, settings.reading)
    sys.stdout.write(report_json(edition_of(snapshot, settings.scoring).report))


def _snapshot(given: Namespace) -> None:
    from site_builder.commands.seal import seal

    print(seal(PROJECT, given.source, _settings(given)))


def _diff(given: Namespace) -> int:
    from site_builder.commands.diff import diff
    from site_builder.diff.screen import screen
    from site_builder.report.assemble import report_json
    from site_builder.wording import load_wording

    found = diff(PROJECT, given.source, _settings(given), given.html)
    sys.stdout.write(report_json(found) if given.json else screen(found, load_wording(PROJECT)) + "\n")
    return FOUND_SOMETHING if found["differs"] else DONE


def _verify(given: Namespace) -> int:
    from site_builder.commands.verify import verify

    if faults := verify(PROJECT, given.site):
        log.error(f"{len(faults):,} fault(s) found:\n{InputError(*faults)}")
    return FOUND_SOMETHING if faults else DONE


def _init(given: Namespace) -> None:
    from site_builder.commands.init import init

    init(given.folder)


def _push(given: Namespace) -> None:
    from site_builder.commands.push import push

    push(given.site, given.remote)


def _replay(given: Namespace) -> None:
    from site_builder.commands.replay import replay

    results = [Path(name) for name in (*given.source, *(given.results or ()))]
    replay(results, given.model, given.out, given.bracket, _settings(given))


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "build": _build,
    "serve": _serve,
    "report": _report,
    "snapshot": _snapshot,
    "diff": _diff,
    "verify": _verify,
    "init": _init,
    "push": _push,
    "replay": _replay,
}
