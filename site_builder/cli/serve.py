"""`serve`."""

from argparse import Namespace

from site_builder.charts.studio import Studio
from site_builder.cli import PROJECT


def run(given: Namespace) -> None:
    # Started first, so that it warms up on another core while pandas is imported.
    with Studio() as studio:
        from site_builder.cli.options import settings_for_preview
        from site_builder.site.preview import Preview
        from site_builder.site.server import serve

        serve(Preview(PROJECT, given.source, lambda: settings_for_preview(given), studio), given.port)
