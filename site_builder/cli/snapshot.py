"""`snapshot`."""

import logging
from argparse import Namespace

from site_builder.cli import PROJECT
from site_builder.cli.options import settings_of
from site_builder.sealing import seal
from site_builder.sealing.draft import Request

log = logging.getLogger(__name__)


def run(given: Namespace) -> None:
    settings = settings_of(given)
    if given.if_named and not (given.source or settings.reading.ledger):
        log.warning("Warning: site.yaml names no `ledger`, so nothing new was sealed.")
        return
    print(seal(PROJECT, Request(given.source, given.amend, given.drop or ()), settings, given.dry_run))
