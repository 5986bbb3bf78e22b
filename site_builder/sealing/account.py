"""A draft's manifest: its figures, and an audit of what it changes."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

import msgspec
import numpy as np
import pandas as pd

from site_builder.diff import Record, audit
from site_builder.diff.forecasts import align, count_games
from site_builder.errors import InputError, quietly
from site_builder.project.disk import content_hash
from site_builder.project.settings import Scoring
from site_builder.report.assemble import headline_tables
from site_builder.report.blocks.commitments import verdicts, why_never_judged
from site_builder.report.history import headline, sealed_settings, settings_changed, totals
from site_builder.scoring.games import Games, join_games
from site_builder.sealing.carry.forward import Carried
from site_builder.sealing.draft import Draft
from site_builder.snapshot import Snapshot
from site_builder.snapshot.datasets import SEALED_MATCH
from site_builder.snapshot.manifest import (
    FORMAT,
    Amendment,
    Finding,
    Headline,
    Manifest,
    Previous,
    id_of,
    new_names,
)
from site_builder.snapshot.preregistration import PREREGISTRATION, Preregistration

MOST_SUGGESTIONS = 40
# These say only how today's files compare with the record, and would be counted again each day.
OF_THE_DAY = ("carried", "details_kept", "misdated")


@dataclass(frozen=True)
class _Audit:
    games: dict[str, int] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    counts: Counter[str] = field(default_factory=Counter)
    amendments: tuple[Amendment, ...] = ()
    notes: Counter[str] = field(default_factory=Counter)


def account_of(draft: Draft, files: dict[str, bytes], scoring: Scoring) -> Manifest:
    snapshot, sealed, previous, carried = draft.snapshot, draft.sealed, draft.previous, draft.carried
    games, own_id = join_games(snapshot.dataset, scoring), id_of(draft.time)
    figures = headline(headline_tables(snapshot, games))
    found = _Audit()
    if sealed and carried:
        after = _record(games, draft.time, draft.backdated, snapshot.preregistration)
        found = _audit(draft, sealed, carried, after, figures)

    promised_at = previous.preregistered_at if previous and not found.counts[audit.PROMISE_CHANGED] else None
    if snapshot.preregistration and not promised_at:
        if reason := why_never_judged(games, snapshot.preregistration):
            raise InputError(
                f"{PREREGISTRATION}: {reason} Nothing was sealed, since it could never be judged."
            )
        promised_at = own_id
    notes = found.notes
    lasting = Counter({kind: count for kind, count in notes.items() if kind not in OF_THE_DAY})
    return Manifest(
        format=FORMAT,
        id=own_id,
        backdated=draft.backdated,
        previous=Previous(previous.id, sealed.sha256) if sealed and previous else None,
        preregistered_at=promised_at,
        files={name: content_hash(content) for name, content in files.items()},
        headline=figures,
        games=found.games,
        findings=found.findings,
        n_findings=found.counts.total(),
        inputs=snapshot.sha256,
        notes=dict(notes),
        renames=tuple(carried.renames if carried else ()),
        settings=sealed_settings(scoring),
        settings_changed=settings_changed(previous, scoring),
        aliases=dict(snapshot.dataset.aliases),
        suggested_aliases=dict(list(snapshot.dataset.suggested_aliases.items())[:MOST_SUGGESTIONS]),
        totals=dict(totals(sealed.history if sealed else ()) + found.counts + lasting),
        amendments=(previous.amendments if previous else ()) + found.amendments,
        verdicts=verdicts(games, snapshot, own_id),
        former_models=draft.former_models,
    )


def _record(games: Games, time: datetime, backdated: bool, promise: Preregistration | None) -> Record:
    return Record(games, np.datetime64(time, "us"), backdated, promise.terms() if promise else None)


def _audit(
    draft: Draft, sealed: Snapshot, carried: Carried, after: Record, figures: tuple[Headline, ...]
) -> _Audit:
    """The record as it will be, against the record as it was. The files themselves accuse nobody."""
    previous, scoring = sealed.history[-1].manifest, after.games.scoring
    promise = sealed.preregistration and sealed.preregistration.renamed(new_names(carried.renames, "model"))
    with quietly():
        games = join_games(carried.before, scoring)
    before = _record(games, previous.time, previous.backdated, promise)
    partner = after.games.matches[SEALED_MATCH].to_numpy()
    pairs, _ = align(before, after, partner, None if draft.drops else carried.untouched)
    amendments: tuple[Amendment, ...] = ()
    if draft.reason and draft.unamended:
        pairs = _with_real_starts(pairs, carried)
        with quietly():
            was = headline(headline_tables(draft.snapshot, join_games(draft.unamended, scoring)))
        amendment = Amendment(
            id=id_of(draft.time),
            reason=draft.reason,
            dropped=draft.drops,
            n_replaced=int((pairs["forecasts_rewritten"] | pairs["forecasts_revised"]).sum()),
            n_removed=int(pairs["removed"].sum()),
            before=tuple(row for row in was if row not in figures),
            after=tuple(row for row in figures if row not in was),
        )
        amendments = (amendment,)
    named, counts = audit.findings(pairs, before, after)
    notes = carried.counts + Counter(misdated=int(pairs["misdated"].sum()))
    return _Audit(count_games(pairs), msgspec.convert(named, tuple[Finding, ...]), counts, amendments, notes)


def _with_real_starts(pairs: pd.DataFrame, carried: Carried) -> pd.DataFrame:
    """An amendment is after the fact if the match has started by now, and not only by the last snapshot."""
    started = pairs["row_before"].notna() & carried.started.take(pairs["match"], mode="clip")
    rewritten = pairs["forecasts_rewritten"] | (pairs["forecasts_revised"] & started)
    return pairs.assign(
        had_started=pairs["had_started"] | started,
        forecasts_rewritten=rewritten,
        forecasts_revised=pairs["forecasts_revised"] & ~rewritten,
    )
