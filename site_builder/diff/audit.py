"""Changes to the record that a reader should know of, each with its match named."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from site_builder.diff import Record
from site_builder.report.rows import Row, name_games, strict
from site_builder.schema import fields as f

MAX_NAMED = 200
PROMISE_CHANGED = "preregistration_changed"


def findings(pairs: pd.DataFrame, before: Record, after: Record) -> tuple[list[Row], Counter[str]]:
    """What was altered after the fact: up to `MAX_NAMED` of each kind, and how many there are of each."""
    # Closing odds are not the author's forecasts, and are often published days after the match.
    too_late = pairs[pairs["had_started"] & (pairs["model"] != f.MARKET_MODEL)]
    kinds = {
        "forecast_rewritten": pairs[pairs["forecasts_rewritten"]],
        "result_corrected": pairs[pairs["results_corrected"]].drop_duplicates("match"),
        "forecast_removed": too_late[too_late["removed"]],
        "forecast_added": too_late[too_late["added"]],
    }
    of_promise = promise_changes(before.promise, after.promise)
    named, counts = _named(kinds, before, after)
    return of_promise + named, Counter({PROMISE_CHANGED: len(of_promise)}) + counts


def unproven(pairs: pd.DataFrame, before: Record, after: Record) -> tuple[list[Row], Counter[str]]:
    """Edits to matches that started between the two records: nothing shows that the edit came first."""
    rows = pairs[pairs["has_started"] & ~pairs["had_started"] & (pairs["model"] != f.MARKET_MODEL)]
    updated = rows["forecasts_revised"] & rows["first_sealed_after"].isna()
    kinds = {"forecast_updated": rows[updated], "forecast_withdrawn": rows[rows["removed"]]}
    return _named(kinds, before, after)


def _named(kinds: dict[str, pd.DataFrame], before: Record, after: Record) -> tuple[list[Row], Counter[str]]:
    named = []
    for kind, rows in kinds.items():
        if rows.empty:
            continue
        record, when = (after, "after") if kind == "forecast_added" else (before, "before")
        newest = rows[::-1][:MAX_NAMED]
        matches = name_games(record.games.ledger, newest[f"row_{when}"].to_numpy(np.intp))
        change = _result_change if kind == "result_corrected" else _forecast_change
        named += [
            {"kind": kind, "competition": row["competition"]}
            | {key: strict(value) for key, value in match.items()}
            | change(row)
            for match, row in zip(matches, newest.to_dict("records"), strict=True)
        ]
    return named, Counter({kind: len(rows) for kind, rows in kinds.items()})


def _stated(row: Row, fields: Iterable[str]) -> Iterator[Row]:
    for when in ("before", "after"):
        yield {field: value for field in fields if not np.isnan(value := row[f"{field}_{when}"])}


def _forecast_change(row: Row) -> Row:
    """The fields that differ."""
    fields = [name.removesuffix("_after") for name in row if name.endswith("_after")]
    fields = [field for field in fields if field in f.FORECAST_FIELDS or f.QUESTION_FIELD.fullmatch(field)]
    was, now = _stated(row, [field for field in fields if row[f"{field}_before"] != row[f"{field}_after"]])
    before, after = (", ".join(f"{name} {side[name]:.10g}" for name in side) or None for side in (was, now))
    return {"model": row["model"], "before": before, "after": after, "was": was, "now": now}


def _result_change(row: Row) -> Row:
    was, now = _stated(row, ("home_score", "away_score", "margin"))
    before, after = (result_text(row, when) for when in ("before", "after"))
    return {"model": None, "before": before, "after": after, "was": was, "now": now}


def result_text(row: Row, when: str) -> str | None:
    home, away, margin, total, outcome = (
        row[f"{field}_{when}"] for field in ("home_score", "away_score", "margin", "total", "outcome")
    )
    if np.isnan(outcome):
        return None if np.isnan(total) else f"total {total:g}"
    winner = f.OUTCOMES[int(outcome)]
    score = winner if np.isnan(margin) else f"margin {margin:g}" if np.isnan(home) else f"{home:g}–{away:g}"
    score += " after overtime" * (row[f"overtime_{when}"] == 1)
    return f"{score}, won by {winner}" if margin == 0 and outcome != f.DRAW else score


def promise_changes(old: Row | None, new: Row | None) -> list[Row]:
    """Making a first promise is no finding, and nor is a new comment in the file."""
    old, new = old or {}, new or {}
    if not (changed := [key for key in old if key != "sealed_at" and old[key] != new.get(key)]):
        return []
    was, now = (
        {key: side[key] for key in changed if side.get(key) not in (None, [], {})} for side in (old, new)
    )
    before, after = (
        "; ".join(f"{key.replace('_', ' ')}: {plain_text(side[key])}" for key in side) or None
        for side in (was, now)
    )
    return [{"kind": PROMISE_CHANGED, "before": before, "after": after, "was": was, "now": now}]


def plain_text(setting: Any) -> str:
    if isinstance(setting, dict):
        setting = [f"{key} = {plain_text(value)}" for key, value in setting.items()]
    if isinstance(setting, list):
        return ", ".join(map(plain_text, setting)) or "none"
    return "unset" if setting is None else str(setting)
