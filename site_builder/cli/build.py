"""`build`."""

import logging
from argparse import Namespace

from site_builder.charts.studio import Studio
from site_builder.cli import PROJECT
from site_builder.site.compile_ahead import compile_ahead

log = logging.getLogger(__name__)


def run(given: Namespace) -> None:
    # Started first, so that they work on other cores while pandas is imported.
    with Studio() as studio, compile_ahead(PROJECT) as get_compiled:
        from site_builder.cli.options import settings_for_source
        from site_builder.pipeline import build

        settings = settings_for_source(given)
        build(PROJECT, given.source, settings, given.out, studio, get_compiled)
    if given.source or not settings.reading.ledger:
        return
    from site_builder.snapshot.inputs import files_have_changed

    if files_have_changed(PROJECT, settings.reading):
        log.warning(
            "Warning: your files are newer than the snapshot, and the site does not show the changes. "
            "Run `site-builder snapshot`, then build again."
        )
