"""The whole comparison, with what matters first. This is what `diff --json` prints."""

from typing import Any

import numpy as np

from site_builder.diff import Edition
from site_builder.diff.audit import findings
from site_builder.diff.causes import explain
from site_builder.diff.figures import changed_cells
from site_builder.diff.forecasts import align, count_games
from site_builder.report.assemble import Report
from site_builder.report.rows import Row

Diff = dict[str, Any]

# The verdicts and gates whose flips lead, most important first.
VERDICTS = (
    ("kill_criterion", "status"),
    *(("summary", column) for column in ("sigma_status", "sigma_gate", "mean_gate", "min_games")),
    *(
        (table, "verdict")
        for table in ("versus_market", "confidence", "recalibration", "versus_models", "sigma_slope", "tails")
    ),
    ("gates", "settles"),
    ("gates", "bias_verdict"),
    ("baselines", "verdict"),
    ("cumulative", "status"),
    ("tournament", "status"),
    ("covers", "verdict"),
    ("divergence", "gate"),
)
# The table in which each headline figure stands beside its interval.
HEADLINES = {"rmse": "gates", "bias": "gates", "sd_z": "cumulative", "brier": "scores", "log_loss": "scores"}
BUILD_PARTS = ("prose", "templates", "glossary")


def time_of(report: Report) -> np.datetime64:
    return np.datetime64((report["snapshot"]["id"] or "NaT").removesuffix("Z"), "us")


def compare(before: Edition, after: Edition) -> Diff:
    pairs = align(before.games, after.games, time_of(before.report))
    changes = list(changed_cells(before.report["tables"], after.report["tables"]))
    audit, n_findings = findings(
        pairs, before.games, after.games, before.report["preregistration"], after.report["preregistration"]
    )
    games, revised, setup = (
        count_games(pairs),
        int(pairs["forecasts_revised"].sum()),
        _setup_changes(before, after),
    )
    return {
        "format": 1,
        "before": before.report["snapshot"],
        "after": after.report["snapshot"],
        "differs": bool(
            changes
            or n_findings
            or revised
            or setup
            or any(games.values())
            or pairs[["added", "removed"]].any(axis=None)
        ),
        "games": games,
        "forecasts_revised": revised,
        "audit": audit,
        "n_findings": n_findings,
        "setup": setup,
        "flips": _flips(changes),
        "moves": _moves(before.report, after.report, explain(pairs, before.games, after.games)),
        "changes": changes,
    }


def _flips(changes: list[Row]) -> list[Row]:
    """A gate can flip to or from null. For a verdict, null only means that its row came or went."""
    flips = [
        change
        for change in changes
        if (change["table"], change["column"]) in VERDICTS
        and (None not in (change["before"], change["after"]) or change["column"].endswith("_gate"))
        and change["key"].get("side", "home") == "home"
        and (
            change["table"] != "baselines"
            or (change["key"]["against"] == "base_rate" and change["key"]["metric"] in ("log_loss", "rmse"))
        )
    ]
    return sorted(flips, key=lambda change: VERDICTS.index((change["table"], change["column"])))


def _moves(before: Report, after: Report, causes: dict[tuple[str, str, str], dict[str, float]]) -> list[Row]:
    """Largest first, measured in half-widths of the earlier interval."""

    def first_rows(report: Report) -> dict[tuple[str, str, str], Row]:
        return {
            (table, row["competition"], row["model"]): row
            for table in set(HEADLINES.values())
            for row in reversed(report["tables"][table])
        }

    old, new, moves = first_rows(before), first_rows(after), []
    for (competition, model, figure), parts in causes.items():
        was, now = (rows.get((HEADLINES[figure], competition, model), {}) for rows in (old, new))
        if not (parts and isinstance(was.get(figure), float) and isinstance(now.get(figure), float)):
            continue
        low, high, move = was[f"{figure}_low"], was[f"{figure}_high"], now[figure] - was[figure]
        has_width = low is not None and high > low
        moves.append(
            {
                "competition": competition,
                "model": model,
                "figure": figure,
                "before": was[figure],
                "after": now[figure],
                "move": move,
            }
            | {
                "before_low": low,
                "before_high": high,
                "size": abs(move) / (high - low) * 2 if has_width else None,
            }
            | {"outside_interval": not low <= now[figure] <= high if has_width else None, "causes": parts}
        )
    return sorted(moves, key=lambda move: -(move["size"] or 0))


def _setup_changes(before: Edition, after: Edition) -> list[Row]:
    def settings(edition: Edition) -> dict[str, Any]:
        report = edition.report
        return {
            "builder": report["builder"],
            "aliases": report["aliases"],
            **report["settings"],
            **edition.build.get("appearance", {}),
        }

    old, new = settings(before), settings(after)
    changes = [
        {"what": key, "before": old.get(key), "after": new.get(key)}
        for key in new | old
        if old.get(key) != new.get(key)
    ]
    if before.build and after.build:
        changes += [{"what": part} for part in BUILD_PARTS if before.build.get(part) != after.build.get(part)]
    else:
        changes = [
            change
            for change in changes
            if change["what"] not in (before.build or after.build).get("appearance", {})
        ]
    if after.report["preregistration"] and not before.report["preregistration"]:
        changes.append({"what": "preregistration", "before": None, "after": "added"})
    return changes
