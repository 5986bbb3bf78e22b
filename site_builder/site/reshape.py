"""Rows rearranged for a table or chart. Pages call these by name. Nothing here computes a statistic."""

from collections.abc import Callable, Sequence
from typing import Any

from markupsafe import Markup

from site_builder.report.assemble import Report
from site_builder.report.rows import Row
from site_builder.report.verdicts import MIN_GAMES_FOR_VERDICT
from site_builder.site.views import View


def pick(rows: list[Row], **wanted: Any) -> Row | None:
    """The first row with these values."""
    return next((row for row in rows if all(row.get(key) == value for key, value in wanted.items())), None)


def by_metric(scores: Row, three_way: bool) -> list[Row]:
    """The one row of `scores`, turned on its side."""
    outcomes = "three_way" if three_way else "two_way"
    return [
        {
            "metric": metric,
            "score": scores[metric],
            "score_low": scores.get(f"{metric}_low"),
            "score_high": scores.get(f"{metric}_high"),
        }
        | {"convention": f"{metric}_{outcomes if metric in ('brier', 'rps') else 'convention'}"}
        for metric in ("log_loss", "brier", *["brier_realized"] * three_way, "rps", "crps", "rmse")
        if scores[metric] is not None
    ]


def verdicts_of(views: Sequence[View], link: Callable[[str, str], Markup], linked: str) -> list[Row]:
    """The overview's answers, a row a view. Against the market, the comparison with most games speaks."""
    rows = []
    for view in sorted(views, key=lambda view: (view.competition, view.model)):
        tables, summary = view.tables, view.tables["summary"][0]
        accuracy = pick(tables["baselines"], against="base_rate", metric=summary["main_metric"])
        market = max(
            tables["versus_market"], key=lambda row: (row["n"], row["market"] != "total"), default=None
        )
        confidence = tables["confidence"][0]["verdict"] if tables["confidence"] else None
        rows.append(
            {"competition": view.competition, "model": view.model, "n": summary["n_settled"]}
            | {linked: link(getattr(view, linked), f"{view.folder}index.html")}
            | {
                "accuracy": accuracy and accuracy["verdict"],
                "honesty": summary["sigma_status"] if summary["n_with_sigma"] else confidence,
            }
            | {"market": market["verdict"] if market and market["n"] >= MIN_GAMES_FOR_VERDICT else None}
        )
    return rows


def alias_rows(report: Report) -> list[Row]:
    return [{"theirs": theirs, "ours": ours} for theirs, ours in report["suggested_aliases"].items()]


def by_team(chances: list[Row]) -> list[Row]:
    """Tournament chances with a column a round, and the last round's interval."""
    teams: dict[str, Row] = {}
    for row in chances:
        team = teams.setdefault(row["team"], {"team": row["team"]})
        team |= {
            f"in {row['round']}": row["chance"],
            "last": row["chance"],
            "last_low": row["chance_low"],
            "last_high": row["chance_high"],
        }
    return list(teams.values())


def round_columns(rounds: list[str]) -> list[tuple[str, str, str]]:
    return [(f"in {name}", name, "percent") for name in rounds]


def history_rows(report: Report) -> list[Row]:
    """Each snapshot with the primary view's headline figures, newest first."""
    return [
        {
            "id": link["id"],
            "sha256": link["sha256"],
            "short_hash": link["sha256"][:12],
            "n_findings": link["n_findings"],
        }
        | {"sealing": "backdated" if link["backdated"] else "sealed_live"}
        | link["headline"]
        for link in reversed(report["history"])
    ]


def history_figure(rows: list[Row], metric: str) -> list[Row]:
    return [{"id": row["id"], "metric": metric, "value": row.get(metric)} for row in reversed(rows)]


def latest_changes(before: Row, after: Row) -> list[Row]:
    return [
        {
            "figure": figure,
            "before": before[figure],
            "after": after[figure],
            "move": after[figure] - before[figure],
        }
        for figure in ("rmse", "bias", "sd_z", "brier", "log_loss")
        if isinstance(before.get(figure), float) and isinstance(after.get(figure), float)
    ]


def audit_rows(report: Report) -> list[Row]:
    return [
        {"snapshot": link["id"], **finding}
        for link in reversed(report["history"])
        for finding in link["findings"]
    ]


FUNCTIONS = {
    function.__name__: function
    for function in (
        pick,
        by_metric,
        verdicts_of,
        alias_rows,
        by_team,
        round_columns,
        history_rows,
        history_figure,
        latest_changes,
        audit_rows,
    )
}
