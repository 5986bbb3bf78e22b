"""What `snapshot` tells the author."""

import logging

import msgspec

from site_builder.diff.summary import fair_share, finding_line, games_line
from site_builder.errors import MAX_LISTED, printable, quoted
from site_builder.project.wording import Wording
from site_builder.sealing.draft import Draft
from site_builder.snapshot.manifest import Manifest

log = logging.getLogger(__name__)

MOST_RENAMES = 3
AMEND = 'To correct a mistake in public, use --amend "the reason".'
NOTES = {
    "carried": "{:,} sealed forecast(s) are not in these files, and are carried forward.",
    "superseded": "{:,} update(s) are superseded: the sealed forecast stands, since {why}. " + AMEND,
    "details_kept": "{:,} match(es) keep their sealed teams, stage, times or the like, since {why}. " + AMEND,
    "odds_revised": "{:,} started match(es) have odds that differ from those sealed. The new odds count.",
}


def tell(manifest: Manifest, draft: Draft, word: Wording) -> None:
    if manifest.previous:
        log.info(f"Since {manifest.previous.id}: {games_line(manifest.games, word).lower()}.")
    why = "the snapshot is backdated" if manifest.backdated else "the match has started"
    for kind, note in NOTES.items():
        if count := manifest.notes.get(kind):
            log.info(note.format(count, why=why))
    for rename in manifest.renames[:MOST_RENAMES]:
        log.info(f"The {rename.what} {quoted(rename.before)} is now {quoted(rename.after)}.")
    if len(manifest.renames) > MOST_RENAMES:
        log.info(f"{len(manifest.renames) - MOST_RENAMES:,} more name(s) changed.")
    for verdict in manifest.verdicts:
        if verdict.judged_at == manifest.id:
            owner = printable(f"{verdict.model} in {verdict.competition}")
            log.info(
                f"The checkpoint is reached for {owner}: {verdict.test['status']}. That verdict is final."
            )
    if draft.reason:
        amendment = manifest.amendments[-1]
        log.warning(
            f"Amended: {amendment.n_replaced:,} forecast(s) replaced and {amendment.n_removed:,} removed. "
            "History gives the reason, and the figures before and after."
            + " Take what you dropped out of your files, or the next snapshot adds it again."
            * bool(draft.drops)
        )
    _warn_of_findings(manifest, word)
    _warn_of_time(draft)


def _warn_of_findings(manifest: Manifest, word: Wording) -> None:
    if not (total := manifest.n_findings):
        return
    log.warning(f"Warning: this snapshot alters the record in {total:,} place(s). The site will say so.")
    for finding in fair_share(list(map(msgspec.structs.asdict, manifest.findings)), MAX_LISTED):
        log.warning(f"  {finding_line(finding, word)}")
    if total > MAX_LISTED:
        log.warning(f"  … and {total - MAX_LISTED:,} more, which `site-builder diff` counts.")


def _warn_of_time(draft: Draft) -> None:
    if not draft.backdated:
        return
    log.warning("Warning: this snapshot is backdated (--as-of), so it is no evidence of what was known then.")
    if draft.time > draft.now:
        log.warning("Warning: its time is in the future. Until then, only a later --as-of can follow it.")
    if draft.later:
        log.warning(
            f"Warning: it comes before {draft.later[0].name}, whose chain passes it by. "
            "`verify` will report that."
        )
