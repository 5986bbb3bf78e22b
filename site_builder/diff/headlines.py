"""The changes that matter most: verdicts that flipped, figures that moved, and each model's biggest miss."""

import pandas as pd

from site_builder.diff.audit import result_text
from site_builder.diff.causes import Explanation
from site_builder.report.assemble import Report
from site_builder.report.rows import Row, strict

# Most important first.
VERDICTS = (
    ("kill_criterion", "status"),
    ("scores", "log_loss"),
    ("summary", "sigma_status"),
    ("summary", "sigma_gate"),
    ("summary", "mean_gate"),
    ("summary", "min_games"),
    ("versus_market", "verdict"),
    ("confidence", "verdict"),
    ("recalibration", "verdict"),
    ("versus_models", "verdict"),
    ("sigma_slope", "verdict"),
    ("tails", "verdict"),
    ("gates", "settles"),
    ("gates", "bias_verdict"),
    ("baselines", "verdict"),
    ("cumulative", "status"),
    ("tournament", "status"),
    ("covers", "verdict"),
    ("divergence", "gate"),
)


def flips(changes: list[Row], explanations: list[Explanation]) -> list[Row]:
    """Only for the models that both editions have."""
    in_both = {(one.competition, one.model) for one in explanations}
    flipped = [
        change
        for change in changes
        if _is_flip(change) and (change["key"].get("competition"), change["key"].get("model")) in in_both
    ]
    return sorted(flipped, key=lambda change: VERDICTS.index((change["table"], change["column"])))


def _is_flip(change: Row) -> bool:
    table, column, key, values = (
        change["table"],
        change["column"],
        change["key"],
        (change["before"], change["after"]),
    )
    if (table, column) not in VERDICTS:
        return False
    # A gate can flip to or from null. For a verdict, null only means that its row came or went.
    if None in values:
        return bool(column.endswith("_gate"))
    if table == "scores":
        return "inf" in values
    # Each pair of models has two rows, which mirror each other.
    if table == "versus_models":
        return "better" in values
    if table == "baselines":
        return key["against"] == "base_rate" and key["metric"] in ("log_loss", "rmse")
    # The sides of a match share their gate.
    return bool(key.get("side", "home") == "home")


def moves(before: Report, after: Report, explanations: list[Explanation]) -> list[Row]:
    """Largest first, by `size`: the move in half-widths of the earlier interval."""
    old, new = _scores(before), _scores(after)
    moved = []
    for one in explanations:
        for figure, parts in one.parts.items():
            was, now = (rows.get((one.competition, one.model), {}) for rows in (old, new))
            if parts and isinstance(was.get(figure), float) and isinstance(now.get(figure), float):
                moved.append(
                    {"competition": one.competition, "model": one.model, "figure": figure}
                    | _measured(was[figure], now[figure], was.get(f"{figure}_low"), was.get(f"{figure}_high"))
                    | {"causes": parts, "new_games": strict(one.of_new_games[figure])}
                )
    return sorted(moved, key=lambda move: -(move["size"] or 0))


def _scores(report: Report) -> dict[tuple[str, str], Row]:
    return {(row["competition"], row["model"]): row for row in report["tables"]["scores"]}


def _measured(before: float, after: float, low: object, high: object) -> Row:
    move = {"before": before, "after": after, "move": after - before}
    if not (isinstance(low, float) and isinstance(high, float) and low < high):
        return move | dict.fromkeys(("before_low", "before_high", "size", "outside_interval"))
    return move | {
        "before_low": low,
        "before_high": high,
        "size": 2 * abs(after - before) / (high - low),
        "outside_interval": not low <= after <= high,
    }


def biggest_misses(pairs: pd.DataFrame, explanations: list[Explanation]) -> list[Row]:
    """Of each model's new results. A mistyped score usually shows up here."""
    fields = ("competition", "model", "match_id", "home", "away", "pred_margin", "p_home")
    rows = pairs.loc[[one.biggest_miss for one in explanations if one.biggest_miss is not None]]
    return [
        {field: strict(row[f"{field}_after"]) for field in fields} | {"result": result_text(row, "after")}
        for row in rows.to_dict("records")
    ]
