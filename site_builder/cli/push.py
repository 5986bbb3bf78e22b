"""`push`."""

from argparse import Namespace

from site_builder.site.push import push


def run(given: Namespace) -> None:
    push(given.site, given.remote)
