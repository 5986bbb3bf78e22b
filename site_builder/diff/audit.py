"""Changes to the record that a reader should know of, each with its match named."""

from typing import Any

import numpy as np
import pandas as pd

from site_builder.diff import Record
from site_builder.report.rows import Row, name_games, strict
from site_builder.schema import fields as f

MAX_NAMED = 200
PROMISE_CHANGED = "preregistration_changed"


def findings(pairs: pd.DataFrame, before: Record, after: Record) -> tuple[list[Row], int]:
    """What was altered after the fact: up to `MAX_NAMED` of each kind, and how many there are in all."""
    too_late = pairs[pairs["had_started"]]
    kinds = {
        "forecast_rewritten": pairs[pairs["forecasts_rewritten"]],
        "result_corrected": pairs[pairs["results_corrected"]].drop_duplicates("match_after"),
        "forecast_removed": too_late[too_late["removed"]],
        # Closing odds are not the author's forecasts, and are often published days after the match.
        "forecast_added": too_late[too_late["added"] & (too_late["model"] != f.MARKET_MODEL)],
    }
    of_promise = promise_changes(before.promise, after.promise)
    named, total = _named(kinds, before, after)
    return of_promise + named, len(of_promise) + total


def unproven(pairs: pd.DataFrame, before: Record, after: Record) -> tuple[list[Row], int]:
    """Edits to matches that started between the two records: nothing shows that the edit came first."""
    rows = pairs[pairs["has_started"] & ~pairs["had_started"] & (pairs["model"] != f.MARKET_MODEL)]
    kinds = {"forecast_updated": rows[rows["forecasts_revised"]], "forecast_withdrawn": rows[rows["removed"]]}
    return _named(kinds, before, after)


def _named(kinds: dict[str, pd.DataFrame], before: Record, after: Record) -> tuple[list[Row], int]:
    named = []
    for kind, rows in kinds.items():
        if rows.empty:
            continue
        record, when = (after, "after") if kind == "forecast_added" else (before, "before")
        of_result = kind == "result_corrected"
        describe = result_text if of_result else _forecast_text
        newest = rows[::-1][:MAX_NAMED]
        matches = name_games(record.games.ledger, newest[f"row_{when}"].to_numpy(np.intp))
        named += [
            {"kind": kind, "competition": row["competition"], "model": None if of_result else row["model"]}
            | {key: strict(value) for key, value in match.items()}
            | {"before": describe(row, "before"), "after": describe(row, "after")}
            for match, row in zip(matches, newest.to_dict("records"), strict=True)
        ]
    return named, sum(map(len, kinds.values()))


def _forecast_text(row: Row, when: str) -> str | None:
    """The fields that differ."""
    changed = [
        f"{field} {row[f'{field}_{when}']:.10g}"
        for field in f.FORECAST_FIELDS
        if not np.isnan(row[f"{field}_{when}"]) and row[f"{field}_before"] != row[f"{field}_after"]
    ]
    return ", ".join(changed) or None


def result_text(row: Row, when: str) -> str | None:
    home, away, margin, outcome = (
        row[f"{field}_{when}"] for field in ("home_score", "away_score", "margin", "outcome")
    )
    if np.isnan(outcome):
        return None
    winner = f.OUTCOMES[int(outcome)]
    if np.isnan(margin):
        return winner
    score = f"margin {margin:g}" if np.isnan(home) else f"{home:g}–{away:g}"
    return f"{score}, won by {winner}" if margin == 0 and outcome != f.DRAW else score


def promise_changes(old: Row | None, new: Row | None) -> list[Row]:
    """Making a first promise is no finding, and nor is a new comment in the file."""
    was, now = old or {}, new or {}
    changed = [key for key in was if key not in ("text", "sealed_at") and was[key] != now.get(key)]

    def terms(promise: Row) -> str | None:
        stated = [key for key in changed if promise.get(key)]
        return "; ".join(f"{key.replace('_', ' ')}: {plain_text(promise[key])}" for key in stated) or None

    return [{"kind": PROMISE_CHANGED, "before": terms(was), "after": terms(now)}] if changed else []


def plain_text(setting: Any) -> str:
    if isinstance(setting, dict):
        setting = [f"{key} = {plain_text(value)}" for key, value in setting.items()]
    if isinstance(setting, list):
        return ", ".join(map(plain_text, setting)) or "none"
    return "unset" if setting is None else str(setting)
