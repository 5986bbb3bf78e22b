"""Changes to the record that a reader should know of, each with its match named."""

from typing import Any

import numpy as np
import pandas as pd

from site_builder.games import Games
from site_builder.ingest import fields as f
from site_builder.report.rows import Row, name_games, strict

MAX_NAMED = 200


def findings(
    pairs: pd.DataFrame, before: Games, after: Games, promised: Row | None, now_promised: Row | None
) -> tuple[list[Row], int]:
    """Up to `MAX_NAMED` of each kind, and how many there are in all."""
    kinds = {
        "forecast_rewritten": pairs[pairs["forecasts_rewritten"]],
        "result_corrected": pairs[pairs["results_corrected"]].drop_duplicates(["competition", "match_id"]),
        "forecast_removed": pairs[pairs["removed"] & pairs["had_started"]],
        "forecast_added": pairs[pairs["added"] & pairs["had_started"]],
    }
    of_promise = _promise_changes(promised or {}, now_promised or {})
    named = [
        finding for kind, rows in kinds.items() for finding in _named(kind, rows[:MAX_NAMED], before, after)
    ]
    return of_promise + named, len(of_promise) + sum(map(len, kinds.values()))


def _named(kind: str, rows: pd.DataFrame, before: Games, after: Games) -> list[Row]:
    games, when = (after, "after") if kind == "forecast_added" else (before, "before")
    names = name_games(games.ledger, rows[f"row_{when}"].to_numpy(np.intp))
    describe = _result if kind == "result_corrected" else _forecast
    return [
        {
            "kind": kind,
            "competition": row["competition"],
            "model": None if describe is _result else row["model"],
        }
        | {key: strict(value) for key, value in name.items()}
        | {"before": describe(row, "before"), "after": describe(row, "after")}
        for name, row in zip(names, rows.to_dict("records"), strict=True)
    ]


def _forecast(row: dict[str, Any], when: str) -> str | None:
    """The fields that differ."""
    stated = [field for field in f.FORECAST_FIELDS if not np.isnan(row[f"{field}_{when}"])]
    return (
        ", ".join(
            f"{field} {row[f'{field}_{when}']:.10g}"
            for field in stated
            if row[f"{field}_before"] != row[f"{field}_after"]
        )
        or None
    )


def _result(row: dict[str, Any], when: str) -> str | None:
    home, away, margin, outcome = (
        row[f"{field}_{when}"] for field in ("home_score", "away_score", "margin", "outcome")
    )
    if np.isnan(outcome):
        return None
    winner = f.OUTCOMES[int(outcome)]
    score = (
        f"{home:g}–{away:g}" if not np.isnan(home) else winner if np.isnan(margin) else f"margin {margin:g}"
    )
    return f"{score}, won by {winner}" if margin == 0 and outcome != f.DRAW else score


def _promise_changes(old: Row, new: Row) -> list[Row]:
    """Making a first promise is no finding, and nor is a new comment in the file."""
    changed = [key for key in old if key not in ("text", "sealed_at") and old[key] != new.get(key)]

    def terms(promise: dict[str, Any]) -> str | None:
        return (
            "; ".join(f"{key.replace('_', ' ')}: {promise[key]}" for key in changed if promise.get(key))
            or None
        )

    return [{"kind": "preregistration_changed", "before": terms(old), "after": terms(new)}] if changed else []
