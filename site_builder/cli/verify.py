"""`verify`."""

import logging
from argparse import Namespace

from site_builder.cli import DONE, FOUND_SOMETHING, PROJECT
from site_builder.errors import InputError, counted
from site_builder.sealing.verify import broken_promises, check_bundles, note_alterations
from site_builder.site.verify import site_faults

log = logging.getLogger(__name__)


def run(given: Namespace) -> int:
    bundles, faults = check_bundles(PROJECT / "snapshots")
    faults = faults or list(broken_promises(PROJECT, bundles))
    if given.site:
        faults += site_faults(PROJECT, given.site, bundles)
    note_alterations(bundles)
    if faults := list(dict.fromkeys(faults)):
        log.error(f"{counted(len(faults), 'fault')} found:\n{InputError(*faults)}")
        return FOUND_SOMETHING
    log.info(f"{counted(len(bundles), 'snapshot')} verified: every hash matches and the chain is whole.")
    log.info(f"The latest is {bundles[-1].manifest.id}, SHA-256 {bundles[-1].sha256}")
    log.info("An owner can rebuild a whole chain, so compare this hash with one published at the time.")
    return DONE
