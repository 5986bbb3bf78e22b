"""The command line. Imports are late on purpose: they are most of a command's time."""

import gc
import logging
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from site_builder.arguments import SETTINGS, parser
from site_builder.errors import MAX_LISTED, InputError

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
        status = _dispatch(given)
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
    from site_builder.config import load_settings

    options: dict[str, Any] = {
        name: value for name in SETTINGS if (value := getattr(given, name, None)) is not None
    }
    if for_files := [
        name for name in options if name != "min_games" and given.command in ("build", "report", "serve")
    ]:
        from site_builder.snapshot.load import choose_bundle

        if bundle := choose_bundle(PROJECT, given.source):
            raise InputError(
                f"--{for_files[0].replace('_', '-')} is for reading files, but {bundle} is a sealed snapshot. Name your files, or drop the option."
            )
    pairs = options.get("map", [])
    return load_settings(
        PROJECT,
        options | {"map": {field: [column for name, column in pairs if name == field] for field, _ in pairs}},
    )


def _dispatch(given: Namespace) -> int:
    match given.command:
        case "build" | "serve":
            _build_or_serve(given)
        case "report":
            from site_builder.commands.build import edition_of
            from site_builder.report.assemble import report_json
            from site_builder.snapshot.load import open_source

            settings = _settings(given)
            sys.stdout.write(
                report_json(
                    edition_of(open_source(PROJECT, given.source, settings.reading), settings.scoring).report
                )
            )
        case "snapshot":
            from site_builder.commands.seal import seal

            print(seal(PROJECT, given.source, _settings(given)))
        case "diff":
            from site_builder.commands.diff import diff
            from site_builder.diff.summary import screen
            from site_builder.report.assemble import report_json
            from site_builder.wording import load_wording

            found = diff(PROJECT, given.source, _settings(given), given.html)
            sys.stdout.write(
                report_json(found) if given.json else screen(found, load_wording(PROJECT)) + "\n"
            )
            return FOUND_SOMETHING if found["differs"] else DONE
        case "verify":
            from site_builder.commands.verify import verify

            if faults := verify(PROJECT, given.site):
                log.error("\n".join([f"{len(faults):,} fault(s) found:", *faults[:MAX_LISTED]]))
                return FOUND_SOMETHING
        case "init":
            from site_builder.commands.init import init

            init(given.folder)
        case "push":
            from site_builder.commands.push import push

            push(given.site, given.remote)
        case "replay":
            from site_builder.commands.replay import replay

            replay(
                [Path(name) for name in (*given.source, *(given.results or ()))],
                given.model,
                given.out,
                given.bracket,
                _settings(given),
            )
    return DONE


def _build_or_serve(given: Namespace) -> None:
    from site_builder.charts.studio import Studio

    # Started first, so that it warms up on another core while pandas is imported.
    with Studio() as studio:
        if given.command == "build":
            from site_builder.commands.build import build

            build(PROJECT, given.source, _settings(given), given.out, studio)
        else:
            from site_builder.commands.serve import Preview, serve

            serve(Preview(PROJECT, given.source, lambda: _settings(given), studio), given.port)
