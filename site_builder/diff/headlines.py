"""The changes that matter most: verdicts that flipped, figures that moved, and each model's biggest miss."""

from collections.abc import Iterator

import pandas as pd

from site_builder.diff.audit import result_text
from site_builder.diff.causes import Explanation
from site_builder.diff.figures import key_of, same
from site_builder.report.assemble import Report
from site_builder.report.rows import OWNER, Row, strict
from site_builder.report.verdicts import Evidence

# What the overview says, and the gates. Most important first.
LEADING = (
    ("kill_criterion", "status"),
    ("findings", "verdict"),
    ("scores", "log_loss"),
    ("summary", "sigma_gate"),
    ("summary", "mean_gate"),
    ("summary", "min_games"),
    ("divergence", "gate"),
)
# Single rows of other pages' tables. Each has a 95% interval, so some flip by chance on most days.
IN_TABLES = (
    ("summary", "sigma_status"),
    ("recalibration", "verdict"),
    ("versus_models", "verdict"),
    ("sigma_slope", "verdict"),
    ("gates", "settles"),
    ("cumulative", "status"),
    ("tournament", "status"),
    ("covers", "verdict"),
)
VERDICTS = (*LEADING, *IN_TABLES)


def flips(changes: list[Row], before: Report, after: Report, explanations: list[Explanation]) -> list[Row]:
    """Only for the models that both editions have."""
    in_both = {(one.competition, one.model) for one in explanations}
    flipped = [
        change
        for change in (*_changed_findings(before, after), *filter(_is_flip, changes))
        if (change["key"].get("competition"), change["key"].get("model")) in in_both
    ]
    return sorted(flipped, key=lambda change: VERDICTS.index((change["table"], change["column"])))


def is_leading(flip: Row) -> bool:
    return (flip["table"], flip["column"]) in LEADING


def _changed_findings(before: Report, after: Report) -> Iterator[Row]:
    """Where there is no evidence, the verdict is None. A site built by 0.1.0 has no findings to compare."""
    if "findings" not in before["tables"] or "findings" not in after["tables"]:
        return
    old, new = (
        {
            tuple(key_of("findings", row).items()): (row["verdict"], row["evidence"])
            for row in report["tables"]["findings"]
            if row["evidence"] != Evidence.NONE
        }
        for report in (before, after)
    )
    for key in new | old:
        was, now = (found.get(key, (None, Evidence.NONE.value)) for found in (old, new))
        if was != now:
            change = {"table": "findings", "key": dict(key), "column": "verdict"}
            yield change | {"before": was[0], "after": now[0], "evidence": [was[1], now[1]]}


def _is_flip(change: Row) -> bool:
    table, column, values = change["table"], change["column"], (change["before"], change["after"])
    if (table, column) not in VERDICTS or table == "findings":
        return False
    # A gate can flip to or from null. For a verdict, null only means that its row came or went.
    if None in values:
        return bool(column.endswith("_gate"))
    if table == "scores":
        return "inf" in values
    # Each pair of models has two rows, which mirror each other.
    if table == "versus_models":
        return "better" in values
    # The sides of a match share their gate.
    return bool(change["key"].get("side", "home") == "home")


def moves(before: Report, after: Report, explanations: list[Explanation]) -> list[Row]:
    """Largest first, by `size`: the move in half-widths of the earlier interval."""
    old, new = _scores(before), _scores(after)
    moved = []
    for one in explanations:
        for figure, parts in one.parts.items():
            was, now = (rows.get((one.competition, one.model), {}) for rows in (old, new))
            if not (isinstance(was.get(figure), float) and isinstance(now.get(figure), float)):
                continue
            hidden = (
                {} if same(was[figure], now[figure]) else {"unpublished_lines": now[figure] - was[figure]}
            )
            if causes := hidden if one.is_blind else parts:
                moved.append(
                    {"competition": one.competition, "model": one.model, "figure": figure}
                    | _measured(was[figure], now[figure], was.get(f"{figure}_low"), was.get(f"{figure}_high"))
                    | {"causes": causes, "new_games": strict(one.of_new_games[figure])}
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
    fields = ("match_id", "home", "away", "pred_margin", "p_home")
    rows = pairs.loc[[one.biggest_miss for one in explanations if one.biggest_miss is not None]]
    rows = rows[~rows["withheld_after"].eq(True)]
    return [
        {field: row[field] for field in OWNER}
        | {field: strict(row[f"{field}_after"]) for field in fields}
        | {"result": result_text(row, "after")}
        for row in rows.to_dict("records")
    ]
