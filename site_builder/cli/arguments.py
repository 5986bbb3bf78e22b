"""The command line's grammar."""

import argparse
from collections.abc import Callable
from pathlib import Path

from site_builder import __version__

SOURCE_HELP = "a snapshot's id or folder, or ledger files (default: the latest snapshot)"


def _pair(form: str, example: str) -> Callable[[str], tuple[str, str]]:
    def split(text: str) -> tuple[str, str]:
        name, equals, value = text.partition("=")
        if not equals:
            raise argparse.ArgumentTypeError(f"write {text!r} as {form}, such as {example}")
        return name.strip(), value

    return split


def _add_reading_options(parser: argparse.ArgumentParser, with_forecasts: bool = True) -> None:
    add = parser.add_argument_group("reading files (each can also be set in site.yaml)").add_argument
    if with_forecasts:
        add("--odds", action="append", metavar="FILE", help="a file of odds (repeatable)")
    add("--results", action="append", metavar="FILE", help="a file of results (repeatable)")
    add(
        "--map",
        action="append",
        type=_pair("FIELD=COLUMN", "pred_margin=Prediction"),
        metavar="FIELD=COLUMN",
        help="say which column holds a field (repeatable)",
    )
    add("--preset", metavar="NAME", help="a publisher's layout, if it is not recognised from the header")
    add("--as-of", metavar="TIME", help="use only what was known at this UTC time")
    add("--timezone", metavar="ZONE", help="the zone of times that give none (default: UTC)")
    add("--date-order", metavar="ORDER", help="for 01/02/25: day_first, month_first or year_first")
    add("--encoding", metavar="NAME", help="of text files that are not UTF-8, UTF-16 or Windows-1252")
    if with_forecasts:
        add(
            "--set",
            action="append",
            type=_pair("NAME=VALUE", "cutoffs=[5,10]"),
            metavar="NAME=VALUE",
            help="any other setting of site.yaml (repeatable)",
        )
        add("--group-by", action="append", metavar="COLUMN", help="also score by this column (repeatable)")
        add("--tournament", metavar="FILE", help="simulated tournament chances, as JSON")
        add("--margin-sign", metavar="SIGN", help="home_minus_away (default) or away_minus_home")
        add("--spread-sign", metavar="SIGN", help="favourite_negative (default) or favourite_positive")
        add(
            "--min-games",
            metavar="N",
            help="the Calibration page's floor (default: 5, or 0 for a short season)",
        )


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="site-builder",
        description="Build a static site that shows whether sports forecasts can be trusted.",
        epilog="Exit status: 0 done; 1 diff found differences or verify found a fault; 2 bad input or usage.",
    )
    root.add_argument("--version", action="version", version=f"site-builder {__version__}")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, does: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=does, description=f"{does[0].upper()}{does[1:]}.")

    build = command("build", "write the site")
    build.add_argument(
        "--out", type=Path, default=Path("site"), metavar="DIR", help="where to write it (default: site)"
    )
    report = command("report", "print report.json")
    serve = command("serve", "preview the site on 127.0.0.1, rebuilding on change")
    serve.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
    for one in (build, report, serve):
        one.add_argument("source", nargs="*", metavar="SOURCE", help=SOURCE_HELP)
        _add_reading_options(one)

    snapshot = command("snapshot", "check files and seal them as a new snapshot")
    snapshot.add_argument("source", nargs="*", metavar="FILE", help="default: the `ledger` of site.yaml")
    snapshot.add_argument("--dry-run", action="store_true", help="say what would be sealed, and seal nothing")
    snapshot.add_argument("--if-named", action="store_true", help="do nothing if no ledger is named")
    snapshot.add_argument(
        "--amend", metavar="REASON", help="let the files replace sealed forecasts; the reason is published"
    )
    snapshot.add_argument(
        "--drop",
        action="append",
        metavar="FIELD=VALUE",
        help="with --amend, remove a model, competition, season or match_id (repeatable)",
    )
    _add_reading_options(snapshot)

    diff = command("diff", "compare two snapshots or two built sites")
    diff.add_argument("source", nargs="*", metavar="A B", help="default: the latest two snapshots")
    diff.add_argument("--json", action="store_true", help="print every change as JSON")
    diff.add_argument("--html", type=Path, metavar="FILE", help="also write one self-contained page")

    verify = command("verify", "check the snapshots' hashes and chain")
    verify.add_argument(
        "--site", type=Path, metavar="DIR", help="also check this built site against its snapshot"
    )

    command("init", "start a project").add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="DIR"
    )

    push = command("push", "push the built site to the gh-pages branch")
    push.add_argument("--site", type=Path, default=Path("site"), metavar="DIR", help="default: site")
    push.add_argument("--remote", default="origin", metavar="NAME", help="default: origin")

    replay = command("replay", "make walk-forward baseline forecasts from bare results")
    replay.add_argument("source", nargs="+", metavar="RESULTS")
    replay.add_argument(
        "--model",
        action="extend",
        nargs="+",
        required=True,
        metavar="NAME",
        help="kalman, elo, poisson or dixon-coles",
    )
    replay.add_argument("--out", type=Path, required=True, metavar="LEDGER.csv")
    replay.add_argument(
        "--bracket",
        type=Path,
        metavar="FILE",
        help="also simulate this tournament, into tournament.json beside the ledger",
    )
    _add_reading_options(replay, with_forecasts=False)
    return root
