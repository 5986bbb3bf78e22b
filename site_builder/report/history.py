"""What `report.json` says of the snapshot, its chain and its pre-registration."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import msgspec
from msgspec.structs import asdict as as_row

from site_builder.project.settings import Scoring
from site_builder.report.rows import Row, Tables
from site_builder.schema.fields import MARKET_MODEL
from site_builder.scoring.games import Slice
from site_builder.snapshot import Snapshot
from site_builder.snapshot.bundle import Bundle
from site_builder.snapshot.manifest import Finding, Headline, Manifest, SettingChange, id_of

FIGURES = ("n_settled", "rmse", "bias", "sd_z", "brier", "log_loss")
# These choose what is shown, and move no figure.
FOR_SHOW = ("primary", "publish_lines")


def provenance(snapshot: Snapshot, primary: Slice, scoring: Scoring) -> Row:
    own = snapshot.history[-1].manifest if snapshot.history else None
    promised = snapshot.preregistration
    return {
        "snapshot": {
            "id": snapshot.time and id_of(snapshot.time),
            "sha256": snapshot.sha256,
            "sealed": own is not None,
            "backdated": bool(own and own.backdated),
        },
        "preregistration": promised and {**promised.terms(), "sealed_at": own and own.preregistered_at},
        "history": list(_links(snapshot.history, primary, scoring.publish_lines))[::-1],
        "record": {
            "totals": dict(totals(snapshot.history)),
            "amendments": _plain(own.amendments if own else ()),
            "verdicts": [
                {name: getattr(verdict, name) for name in ("competition", "model", "judged_at", "terms")}
                for verdict in snapshot.verdicts
            ],
            "settings_changed": _plain(settings_changed(own, scoring)),
        },
    }


def _plain(value: object) -> list[Row]:
    """As it will be when it is read back from JSON."""
    rows: list[Row] = msgspec.json.decode(msgspec.json.encode(value))
    return rows


def _links(history: Sequence[Bundle], primary: Slice, publish_lines: bool) -> Iterator[Row]:
    """Newest first, each with the primary model's figures as they stood, under the names that it had then."""
    owner = {"competition": primary.competition, "model": primary.model}
    for bundle in reversed(history):
        manifest = bundle.manifest
        own = [row for row in manifest.headline if (row.competition, row.model) == tuple(owner.values())]
        figures = as_row(own[0]) if own else {}
        clear_findings = _plain(figures.pop("findings", ()))
        yield {
            "id": manifest.id,
            "sha256": bundle.sha256,
            "format": manifest.format,
            "backdated": manifest.backdated,
            "previous": manifest.previous and manifest.previous.id,
            "headline": figures,
            "clear_findings": clear_findings,
            "games": manifest.games,
            "findings": [_finding(finding, publish_lines) for finding in manifest.findings],
            "n_findings": manifest.n_findings,
            "notes": manifest.notes,
            "renames": _plain(manifest.renames),
            "settings_changed": _plain(manifest.settings_changed),
        }
        for what, name in owner.items():
            was = [
                rename.before for rename in manifest.renames if (rename.what, rename.after) == (what, name)
            ]
            is_divided = sum((rename.what, rename.before) == (what, *was) for rename in manifest.renames) > 1
            owner[what] = was[0] if len(was) == 1 and not is_divided else name


def of_every_game(headline: Row) -> Row:
    """Format 1 kept RMSE, bias and sd(z) only for games above its floor, which are not today's figures."""
    if headline.get("min_games"):
        return headline | dict.fromkeys(("rmse", "bias", "sd_z", "n_scored", "min_games"))
    return headline | {"n_settled": headline.get("n_settled") or headline.get("n_scored"), "n_scored": None}


def _finding(finding: Finding, publish_lines: bool) -> Row:
    row = as_row(finding)
    if finding.model == MARKET_MODEL and not publish_lines:
        return row | dict.fromkeys(("before", "after", "was", "now"))
    if finding.kind.startswith("forecast_") and finding.was is None:
        # Format 1 kept only the text.
        row["was"], row["now"] = (
            {
                field: float(value)
                for field, value in re.findall(r"(\w+) (-?\d+\.?\d*(?:e[-+]\d+)?)", text or "")
            }
            for text in (finding.before, finding.after)
        )
    return row


def totals(history: Sequence[Bundle]) -> Counter[str]:
    """How often each kind of change has been made. Format 1 did not count, so its findings are counted."""
    counts: Counter[str] = Counter()
    for manifest in (bundle.manifest for bundle in history):
        if manifest.format > 1:
            counts = Counter(manifest.totals)
            continue
        named = Counter(finding.kind for finding in manifest.findings)
        named |= Counter(
            forecast_rewritten=manifest.games.get("forecasts_rewritten", 0),
            result_corrected=manifest.games.get("results_corrected", 0),
        )
        counts += named + Counter(unnamed=manifest.n_findings - named.total())
    return counts


def sealed_settings(scoring: Scoring) -> Row:
    """Those that can move a figure and are not at their defaults."""
    chosen, defaults = _plain([asdict(scoring), asdict(Scoring())])
    return {name: value for name, value in chosen.items() if value != defaults[name] and name not in FOR_SHOW}


def settings_changed(since: Manifest | None, scoring: Scoring) -> tuple[SettingChange, ...]:
    """A setting at its default is None. Format 1 does not say what its settings were."""
    if since is None or since.format == 1:
        return ()
    was, now = since.settings, sealed_settings(scoring)
    return tuple(
        SettingChange(name, was.get(name), now.get(name))
        for name in was | now
        if was.get(name) != now.get(name)
    )


def headline(tables: Tables) -> tuple[Headline, ...]:
    """The few figures that a manifest keeps for the history page."""
    clear: dict[tuple[str, str], list[tuple[str, str | None, str]]] = {}
    # Not by rank, which changes from day to day.
    for row in sorted(tables["findings"], key=lambda row: (row["topic"], row["subject"] or "")):
        if row["evidence"] == "clear":
            found = (row["topic"], row["subject"], row["verdict"])
            clear.setdefault((row["competition"], row["model"]), []).append(found)
    scores = {(row["competition"], row["model"]): row for row in tables["scores"]}
    return tuple(
        Headline(*owner, **{name: row[name] for name in FIGURES}, findings=tuple(clear.get(owner, ())))
        for owner, row in scores.items()
    )
