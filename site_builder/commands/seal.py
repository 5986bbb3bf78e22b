"""`snapshot`: check the files, audit them against the last snapshot, and seal them."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from site_builder.commands.build import edition_of
from site_builder.config import Settings
from site_builder.diff.audit import findings
from site_builder.diff.forecasts import align, count_games, first_sealed
from site_builder.diff.summary import finding_line, one_of_each_first
from site_builder.disk import lock
from site_builder.errors import MAX_LISTED, InputError, quietly
from site_builder.games import join_games
from site_builder.ingest.fields import NO_TIME
from site_builder.report.summary import headline
from site_builder.snapshot.load import file_sources, load_bundle, read_unsealed
from site_builder.snapshot.manifest import bundle_folders, folder_name, id_of
from site_builder.snapshot.write import bundle_files, write_bundle
from site_builder.wording import load_wording

log = logging.getLogger(__name__)


def seal(project: Path, files: Sequence[str], settings: Settings) -> str:
    """Returns the new snapshot's id."""
    backdated = settings.reading.as_of is not None
    time = (settings.reading.as_of or datetime.now(UTC)).replace(second=0, microsecond=0, tzinfo=None)
    options = replace(settings.reading, as_of=time if backdated else None)
    snapshot = replace(read_unsealed(project, file_sources(project, files, options), options), time=time)
    after = edition_of(snapshot, settings.scoring)
    folder = project / "snapshots" / folder_name(id_of(time))

    with lock(folder.parent):
        if folder.exists():
            raise InputError(
                f"Snapshot {id_of(time)} exists already, and is never overwritten. Wait a minute, or give another --as-of."
            )
        sealed = bundle_folders(folder.parent)
        earlier = [other for other in sealed if other.name < folder.name]
        previous = before = pairs = None
        details: dict[str, Any] = {"games": {}, "findings": [], "n_findings": 0}
        if earlier:
            with quietly():
                last = load_bundle(earlier[-1], options)
                before = join_games(last.dataset, settings.scoring)
            previous, pairs = last.history[-1], align(before, after.games, np.datetime64(last.time, "us"))
            named, total = findings(
                pairs,
                before,
                after.games,
                last.preregistration and last.preregistration.terms(),
                after.report["preregistration"],
            )
            details = {"games": count_games(pairs), "findings": named, "n_findings": total}
        # Only a snapshot made at the time is evidence, and only from the end of its minute.
        now = NO_TIME if backdated else np.datetime64(time, "us") + np.timedelta64(1, "m")
        ledger = snapshot.dataset.ledger.assign(first_sealed=first_sealed(pairs, before, after.games, now))
        is_same_promise = previous and not any(
            finding["kind"] == "preregistration_changed" for finding in details["findings"]
        )
        promised_at = (previous and is_same_promise and previous.preregistered_at) or id_of(time)
        write_bundle(
            folder,
            bundle_files(replace(snapshot, dataset=replace(snapshot.dataset, ledger=ledger))),
            previous,
            {
                "id": id_of(time),
                "backdated": backdated,
                "preregistered_at": snapshot.preregistration and promised_at,
            }
            | {"headline": headline(after.report["tables"]), **details},
        )

    word = load_wording(project)
    if details["n_findings"]:
        lines = [
            finding_line(finding, word) for finding in one_of_each_first(details["findings"])[:MAX_LISTED]
        ]
        log.warning(
            "\n  ".join(
                [
                    f"Warning: this snapshot changes the record in {details['n_findings']:,} place(s), and the site will show it:",
                    *lines,
                ]
            )
        )
    if backdated:
        log.warning(
            "Warning: this snapshot is backdated (--as-of), so it is no evidence of what was known then."
        )
    if len(earlier) < len(sealed):
        log.warning(
            f"Warning: it comes before {sealed[len(earlier)].name}, whose chain passes it by. `verify` will report that."
        )
    log.info(f"Sealed {folder}")
    return id_of(time)
