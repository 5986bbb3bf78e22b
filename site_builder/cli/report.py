"""`report`."""

import sys
from argparse import Namespace

from site_builder.cli import PROJECT
from site_builder.cli.options import settings_for_source
from site_builder.diff import edition_of
from site_builder.report.assemble import report_json
from site_builder.snapshot.read import open_source


def run(given: Namespace) -> None:
    settings = settings_for_source(given)
    snapshot = open_source(PROJECT, given.source, settings.reading)
    sys.stdout.write(report_json(edition_of(snapshot, settings.scoring).report))
