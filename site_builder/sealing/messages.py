"""What `snapshot` tells the author."""

import logging

import msgspec

from site_builder.diff.summary import fair_share, finding_line, games_line
from site_builder.errors import MAX_LISTED, counted, printable, quoted
from site_builder.project.wording import Wording
from site_builder.sealing.draft import Draft
from site_builder.snapshot.manifest import Manifest

log = logging.getLogger(__name__)

MOST_RENAMES = 3
STANDS = ' stands, since {why}. To correct a mistake in public, use --amend "the reason".'
# Each kind of note, with what it counts.
NOTES = {
    "carried": ("sealed forecast", "Carried forward: {} that these files lack."),
    "superseded": ("update", "Left out as superseded: {}. The sealed forecast" + STANDS),
    "details_kept": ("game", "The files change the teams, stage or times of {}. What was sealed" + STANDS),
    "called_off": ("sealed game", "Postponed or cancelled: {}."),
    "moved": ("game", "Moved after the sealed kickoff had passed: {}."),
    "replayed": ("postponed game", "Forecast afresh for a new date: {}. The old forecast stays, unscored."),
    "misdated": ("new forecast", "Warning: check the year of {}, dated a year ago."),
    "odds_revised": ("game", "The odds of {} were revised after kickoff. The new odds count."),
}


def tell(manifest: Manifest, draft: Draft, word: Wording) -> None:
    if manifest.previous:
        log.info(f"Since {manifest.previous.id}: {games_line(manifest.games, word).lower()}.")
    why = "the snapshot is backdated" if manifest.backdated else "the match has started, or was due to"
    for kind, (noun, note) in NOTES.items():
        if count := manifest.notes.get(kind):
            log.info(note.format(counted(count, noun), why=why))
    for rename in manifest.renames[:MOST_RENAMES]:
        log.info(f"The {rename.what} {quoted(rename.before)} is now {quoted(rename.after)}.")
    if len(manifest.renames) > MOST_RENAMES:
        log.info(f"{counted(len(manifest.renames) - MOST_RENAMES, 'more name')} changed.")
    for rename in draft.possible_renames:
        was, now = quoted(rename.before), quoted(rename.after)
        log.warning(
            f"Note: {now} starts a new {rename.what}, beside {was}. If they are one, "
            f"seal the earlier files once more with {now} as their {rename.what}, which merges the two."
        )
    for verdict in manifest.verdicts:
        if verdict.judged_at == manifest.id:
            owner = printable(f"{verdict.model} in {verdict.competition}")
            log.info(
                f"The checkpoint is reached for {owner}: {verdict.test['status']}. That verdict is final."
            )
    if draft.reason:
        amendment = manifest.amendments[-1]
        log.warning(
            f"Amended: {counted(amendment.n_replaced, 'forecast')} replaced and "
            f"{amendment.n_removed:,} removed. History gives the reason, and the figures before and after."
        )
    _warn_of_findings(manifest, word)
    _warn_of_time(draft)


def _warn_of_findings(manifest: Manifest, word: Wording) -> None:
    if not (total := manifest.n_findings):
        return
    log.warning(
        f"Warning: this snapshot alters the record in {counted(total, 'place')}, as History will say."
    )
    for finding in fair_share(list(map(msgspec.structs.asdict, manifest.findings)), MAX_LISTED):
        log.warning(f"  {finding_line(finding, word)}")
    if total > MAX_LISTED:
        log.warning(f"  … and {total - MAX_LISTED:,} more, which `site-builder diff` counts.")


def _warn_of_time(draft: Draft) -> None:
    if not draft.rules.backdated:
        return
    log.warning("Warning: this snapshot is backdated (--as-of), so it is no evidence of what was known then.")
    if draft.time > draft.rules.now:
        log.warning("Warning: its time is in the future. Until then, only a later --as-of can follow it.")
    if draft.later:
        log.warning(
            f"Warning: it comes before {draft.later[0].name}, whose chain passes it by. "
            "`verify` will report that."
        )
