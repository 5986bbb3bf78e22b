"""`snapshot`."""

from argparse import Namespace

from site_builder.cli import PROJECT
from site_builder.cli.options import settings_of
from site_builder.sealing import seal
from site_builder.sealing.draft import Request


def run(given: Namespace) -> None:
    request = Request(given.source, given.amend, given.drop or ())
    print(seal(PROJECT, request, settings_of(given), given.dry_run))
