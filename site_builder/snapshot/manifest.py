"""`manifest.json`: what a snapshot holds, what it changed, and the snapshot before it."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from msgspec import Struct, field

FORMAT = 2


class Entry(Struct, omit_defaults=True):
    """What is empty is not written."""


class Previous(Entry):
    id: str
    sha256: str


class Headline(Entry):
    """One model's main figures. Format 1 has `n_scored`, and its RMSE, bias and sd(z) are above the floor."""

    competition: str
    model: str
    n_settled: int | None = None
    n_scored: int | None = None
    # JSON has no infinity, so that is the text "inf".
    rmse: float | str | None = None
    bias: float | str | None = None
    sd_z: float | str | None = None
    brier: float | str | None = None
    log_loss: float | str | None = None
    # The clear findings, each as its topic, subject and verdict.
    findings: tuple[tuple[str, str | None, str], ...] = ()
    min_games: int | None = None
    mean_gate: int | None = None
    sigma_gate: int | None = None
    sigma_status: str | None = None


class Finding(Entry):
    """An alteration of the record. `before` and `after` say it in text, and `was` and `now` in numbers."""

    kind: str
    competition: str | None = None
    model: str | None = None
    match_id: str | None = None
    home: str | None = None
    away: str | None = None
    kickoff: str | None = None
    before: str | None = None
    after: str | None = None
    was: dict[str, Any] | None = None
    now: dict[str, Any] | None = None


class Rename(Entry):
    what: str
    before: str
    after: str


def new_names(renames: Iterable[Rename], what: str) -> dict[str, str]:
    return {rename.before: rename.after for rename in renames if rename.what == what}


class SettingChange(Entry):
    what: str
    before: Any
    after: Any


class Amendment(Entry):
    """`before` and `after` are that day's figures without it and with it, where they differ."""

    id: str
    reason: str
    dropped: tuple[tuple[str, str], ...]
    n_replaced: int
    n_removed: int
    before: tuple[Headline, ...]
    after: tuple[Headline, ...]


class Verdict(Entry):
    """A checkpoint as it was judged: the terms then in force, and the report's rows."""

    competition: str
    model: str
    judged_at: str
    terms: dict[str, Any]
    test: dict[str, Any]
    candidates: tuple[dict[str, Any], ...] = ()


class Manifest(Entry):
    """Those after `n_findings` are new in format 2."""

    format: int
    id: str
    backdated: bool
    previous: Previous | None
    preregistered_at: str | None
    files: dict[str, str]
    headline: tuple[Headline, ...]
    games: dict[str, int]
    findings: tuple[Finding, ...]
    n_findings: int
    # The hash of the files that were read, to tell cheaply whether they have changed.
    inputs: str | None = None
    # Counts of what the files said that is no alteration, such as updates that came too late.
    notes: dict[str, int] = field(default_factory=dict)
    renames: tuple[Rename, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    settings_changed: tuple[SettingChange, ...] = ()
    # Those that the rows were spelt by, so that opening them need not apply the same again.
    aliases: dict[str, str] = field(default_factory=dict)
    suggested_aliases: dict[str, str] = field(default_factory=dict)
    # These cover the whole record, so that pruning loses none of them.
    totals: dict[str, int] = field(default_factory=dict)
    amendments: tuple[Amendment, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    former_models: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\dZ", self.id) or not self.time:
            raise ValueError("its id is not a time")

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.id.removesuffix("Z"))


def id_of(time: datetime) -> str:
    return f"{time.isoformat(timespec='minutes')}Z"
