"""A draft's manifest: its figures, and an audit of what it changes."""

from collections import Counter
from contextlib import nullcontext
from itertools import islice

import msgspec
import numpy as np
import pandas as pd
from msgspec.structs import replace

from site_builder.diff import Record, audit
from site_builder.diff.forecasts import align_paired, count_games
from site_builder.errors import InputError, quietly
from site_builder.project.settings import Scoring
from site_builder.report.assemble import headline_tables
from site_builder.report.blocks.commitments import verdicts, why_never_judged
from site_builder.report.history import headline, sealed_settings, settings_changed, totals
from site_builder.scoring.games import Games, join_games
from site_builder.sealing.carry.forward import Carried
from site_builder.sealing.draft import Draft
from site_builder.snapshot.datasets import SEALED_MATCH
from site_builder.snapshot.manifest import FORMAT, Amendment, Finding, Manifest, Previous, id_of
from site_builder.snapshot.preregistration import PREREGISTRATION, Preregistration

MOST_SUGGESTIONS = 40
# These say only how today's files compare with the record, and would be counted again each day.
OF_THE_DAY = ("carried", "details_kept", "misdated")


def account_of(draft: Draft, scoring: Scoring) -> Manifest:
    """All but the list of its files."""
    snapshot, previous, own_id = draft.snapshot, draft.previous, id_of(draft.time)
    # What scoring derives was said on the first day, and `build` says it again.
    with quietly() if previous else nullcontext():
        games = join_games(snapshot.dataset, scoring)
    manifest = Manifest(
        format=FORMAT,
        id=own_id,
        backdated=draft.rules.backdated,
        previous=Previous(previous.id, draft.history[-1].sha256) if previous else None,
        preregistered_at=None,
        files={},
        headline=headline(headline_tables(snapshot, games)),
        games={},
        findings=(),
        n_findings=0,
        inputs=snapshot.sha256,
        settings=sealed_settings(scoring),
        settings_changed=settings_changed(previous, scoring),
        aliases=dict(snapshot.dataset.aliases),
        suggested_aliases=dict(islice(snapshot.dataset.suggested_aliases.items(), MOST_SUGGESTIONS)),
        verdicts=verdicts(games, snapshot, own_id),
        former_models=draft.former_models,
    )
    if previous and draft.carried:
        manifest = _audited(manifest, previous, draft, draft.carried, games)
    if not snapshot.preregistration or manifest.preregistered_at:
        return manifest
    if reason := why_never_judged(games, snapshot.preregistration):
        raise InputError(f"{PREREGISTRATION}: {reason} Nothing was sealed, since it could never be judged.")
    return replace(manifest, preregistered_at=own_id)


def _audited(
    manifest: Manifest, previous: Manifest, draft: Draft, carried: Carried, games: Games
) -> Manifest:
    """The record as it will be, against the record as it was. The files themselves accuse nobody."""
    with quietly():
        before = _record(join_games(carried.before, games.scoring), previous, draft.was_promised)
    after = _record(games, manifest, draft.snapshot.preregistration)
    partner = games.matches[SEALED_MATCH].to_numpy()
    pairs = align_paired(before, after, partner, skip=carried.untouched & (not draft.drops))
    amendments = previous.amendments
    if draft.reason and draft.unamended:
        pairs = _with_real_starts(pairs, carried)
        with quietly():
            was = headline(headline_tables(draft.snapshot, join_games(draft.unamended, games.scoring)))
        amendment = Amendment(
            id=manifest.id,
            reason=draft.reason,
            dropped=draft.drops,
            n_replaced=int((pairs["forecasts_rewritten"] | pairs["forecasts_revised"]).sum()),
            n_removed=int(pairs["removed"].sum()),
            before=tuple(row for row in was if row not in manifest.headline),
            after=tuple(row for row in manifest.headline if row not in was),
        )
        amendments += (amendment,)
    named, counts = audit.findings(pairs, before, after)
    notes = carried.counts + Counter(misdated=int(pairs["misdated"].sum()))
    lasting = Counter({kind: count for kind, count in notes.items() if kind not in OF_THE_DAY})
    return replace(
        manifest,
        preregistered_at=None if counts[audit.PROMISE_CHANGED] else previous.preregistered_at,
        games=count_games(pairs),
        findings=msgspec.convert(named, tuple[Finding, ...]),
        n_findings=counts.total(),
        notes=dict(notes),
        renames=tuple(carried.renames),
        totals=dict(totals(draft.history) + counts + lasting),
        amendments=amendments,
    )


def _record(games: Games, manifest: Manifest, promise: Preregistration | None) -> Record:
    time = np.datetime64(manifest.time, "us")
    return Record(games, time, manifest.backdated, promise.terms() if promise else None)


def _with_real_starts(pairs: pd.DataFrame, carried: Carried) -> pd.DataFrame:
    """An amendment is after the fact if the match has started by now, and not only by the last snapshot."""
    started = pairs["row_before"].notna() & carried.started.take(pairs["match"], mode="clip")
    rewritten = pairs["forecasts_rewritten"] | (pairs["forecasts_revised"] & started)
    return pairs.assign(
        had_started=pairs["had_started"] | started,
        forecasts_rewritten=rewritten,
        forecasts_revised=pairs["forecasts_revised"] & ~rewritten,
    )
