"""The whole comparison, with what matters first. This is what `diff --json` prints."""

from dataclasses import replace
from typing import Any

import msgspec

from site_builder.diff import Edition, audit, headlines
from site_builder.diff.causes import explain
from site_builder.diff.figures import changed_cells
from site_builder.diff.forecasts import align, count_games
from site_builder.report.rows import Row
from site_builder.snapshot.manifest import new_names
from site_builder.snapshot.preregistration import renamed_terms

Diff = dict[str, Any]

FORMAT = 1
BUILD_PARTS = ("prose", "templates", "glossary")


def compare(before: Edition, after: Edition) -> Diff:
    records = before.record, after.record
    pairs, renames = align(*records)
    if promise := records[0].promise:
        records = replace(records[0], promise=renamed_terms(promise, new_names(renames, "model"))), records[1]
    changes = list(changed_cells(before.report["tables"], after.report["tables"]))
    findings, counts = audit.findings(pairs, *records)
    unproven, unproven_counts = audit.unproven(pairs, *records)
    explanations = list(explain(pairs, before.games, after.games))
    setup = _setup_changes(before, after) + [msgspec.structs.asdict(rename) for rename in renames]
    ledger_differs = pairs[["added", "removed", "settled", "forecasts_revised"]].any(axis=None)
    return {
        "format": FORMAT,
        "before": before.report["snapshot"],
        "after": after.report["snapshot"],
        "primary": after.report["primary"],
        "differs": bool(changes or findings or setup or ledger_differs),
        "games": count_games(pairs),
        "forecasts_revised": int(pairs["forecasts_revised"].sum()),
        "audit": findings,
        "n_findings": counts.total(),
        "unproven": unproven,
        "n_unproven": unproven_counts.total(),
        "setup": setup,
        "flips": headlines.flips(changes, before.report, after.report, explanations),
        "moves": headlines.moves(before.report, after.report, explanations),
        "biggest_misses": headlines.biggest_misses(pairs, explanations),
        "changes": changes,
    }


def _setup_changes(before: Edition, after: Edition) -> list[Row]:
    """Everything but the data. Only built sites have an appearance and prose to compare."""
    are_sites = bool(before.build and after.build)

    def settings(edition: Edition) -> Row:
        report, appearance = edition.report, edition.build["appearance"] if are_sites else {}
        return {key: report[key] for key in ("builder", "aliases")} | {**report["settings"], **appearance}

    old, new = settings(before), settings(after)
    changes = [
        {"what": key, "before": old[key], "after": new[key]}
        for key in new
        if key in old and old[key] != new[key]
    ]
    if are_sites:
        changes += [{"what": part} for part in BUILD_PARTS if before.build.get(part) != after.build.get(part)]
    if after.report["preregistration"] and not before.report["preregistration"]:
        changes.append({"what": "preregistration", "before": None, "after": "added"})
    return changes
