"""Rows rearranged for a table or chart. Pages call these by name. Nothing here computes or judges."""

import json
import shlex
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from markupsafe import Markup

from site_builder.project.settings import Scoring
from site_builder.report.assemble import Report
from site_builder.report.history import of_every_game
from site_builder.report.rows import Row, Tables
from site_builder.site.views import View

ALWAYS_SHOWN = ("skill", "market", "returns", "weak_spot")
MOST_FLAWS_SHOWN = 2
TEAMS_EACH_WAY = 5
SCOREBOARD_FIGURES = ("mae", "total_mae", "log_loss", "ats", "ats_share")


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
        for metric in (
            "log_loss",
            "brier",
            *["brier_realized", "rps"] * three_way,
            "crps",
            "rmse",
            "total_rmse",
        )
        if scores[metric] is not None
    ]


def verdicts_of(views: Sequence[View], link: Callable[[str, str], Markup], linked: str) -> list[Row]:
    """The overview's answers, a row a view."""
    rows = []
    first = views[0].competition
    for view in sorted(views, key=lambda view: (view.competition != first, view.competition, view.model)):
        (overview,), (scores,) = view.tables["overview"], view.tables["scores"]
        flaw = pick(view.tables["findings"], rank=overview["worst_flaw"])
        rows.append(
            {"competition": view.competition, "model": view.model, "n": scores["n_settled"]}
            | {key: overview[key] for key in ("answer", "market", "market_evidence")}
            | {"flaw": flaw and f"flaw.{flaw['topic']}"}
            | {linked: link(getattr(view, linked), f"{view.folder}index.html")}
        )
    return rows


def main_findings(findings: list[Row], shown_above: int | None) -> tuple[list[Row], list[Row]]:
    """Those that the overview shows, and those that it folds away, each by rank."""
    best_of = {row["topic"]: row for row in reversed(findings)}
    # One sentence covers all the markets.
    listed = [
        row
        for row in findings
        if row["verdict"] != "too_few_games"
        and row["rank"] != shown_above
        and (row["topic"] != "market" or row is best_of["market"])
    ]
    flaws = [row for row in listed if row["is_flaw"] and row["topic"] not in ALWAYS_SHOWN][:MOST_FLAWS_SHOWN]
    main = [
        row
        for row in listed
        if row in flaws or (row["topic"] in ALWAYS_SHOWN and row is best_of[row["topic"]])
    ]
    return main, [row for row in listed if row not in main]


def largest_gaps(tables: Tables) -> list[Row]:
    """One for each market. Of two sides' equal and opposite edges, it is the positive one."""
    edge = max(tables["divergence"], key=lambda row: (round(abs(row["edge"]), 9), row["edge"]), default=None)
    lines = (pick(tables["line_divergence"], market=market) for market in ("spread", "total"))
    asked = dict.fromkeys(row["question"] for row in tables["question_divergence"])
    questions = (pick(tables["question_divergence"], question=question) for question in asked)
    return [row for row in (edge, *lines, *questions) if row]


def split_matches(rows: list[Row], matches: int) -> tuple[list[Row], list[Row]]:
    """The rows of the first so many matches, and the rest."""
    first = set(list(dict.fromkeys(row["match_id"] for row in rows))[:matches])
    size = sum(row["match_id"] in first for row in rows)
    return rows[:size], rows[size:]


def with_column(rows: list[Row], key: str, name: str, values: dict[str, Any]) -> list[Row]:
    """Each row with a new column, looked up by the row's `key`."""
    return [row | {name: values[row[key]]} for row in rows]


def options_of(report: Report) -> str:
    """The settings that differ from the defaults, as a command's options."""
    defaults = json.loads(json.dumps(asdict(Scoring())))
    options = [
        f" --min-games {value}"
        if name == "min_games"
        else " --set " + shlex.quote(f"{name}={json.dumps(value, ensure_ascii=False)}")
        for name, value in report["settings"].items()
        if value != defaults.get(name)
    ]
    return "".join(options)


def scoreboards(
    report: Report, views: Sequence[View], link: Callable[[str, str], Markup]
) -> tuple[dict[str, list[Row]], list[Row]]:
    """The rows of each competition that has several entries, the primary one's first; and the other rows."""
    folders = {(view.competition, view.model): view.folder for view in views}
    boards: dict[str, list[Row]] = {view.competition: [] for view in views}
    for row in report["tables"]["scoreboard"]:
        folder = folders.get((row["competition"], row["model"])) if row["kind"] == "model" else None
        record = (row["ats_won"], row["ats_lost"]) if row["ats_share"] is not None else None
        name = row["entry"] if folder is None else link(row["entry"], f"{folder}index.html")
        boards[row["competition"]].append(row | {"name": name, "ats": record})
    return (
        {competition: _beside_models(rows) for competition, rows in boards.items() if len(rows) > 1},
        [rows[0] for rows in boards.values() if len(rows) == 1],
    )


def _beside_models(rows: list[Row]) -> list[Row]:
    """Without the lines' figures that no model has, since those compare nothing."""
    models = [row for row in rows if row["kind"] == "model"]
    unused = [key for key in SCOREBOARD_FIGURES if all(row[key] is None for row in models)]
    return [row | dict.fromkeys(unused) for row in rows]


def furthest_teams(teams: list[Row], team_link: Callable[[str], str]) -> list[Row]:
    """From the most overrated to the most underrated, leaving out the middle."""
    judged = [row for row in teams if row["verdict"] != "too_few_games" and row["bias"] is not None]
    judged.sort(key=lambda row: -row["bias"])
    del judged[TEAMS_EACH_WAY:-TEAMS_EACH_WAY]
    return [row | {"team": team_link(row["team"])} for row in judged]


def has_doubt(chances: list[Row]) -> bool:
    """Whether any of a tournament is still to be played."""
    return any(0 < row["chance"] < 1 for row in chances)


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
        | of_every_game(link["headline"])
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


def finding_turns(report: Report) -> list[Row]:
    """Each finding that a snapshot made clear, or that ceased to be clear in it. Newest first."""
    turns: list[Row] = []
    before: dict[tuple[str, str | None], str] = {}
    for link in report["history"]:
        if link["headline"]:
            clear = {(topic, subject): verdict for topic, subject, verdict in link["clear_findings"]}
            turns[:0] = [
                {"id": link["id"], "topic": f"topic.{topic}", "subject": subject or None, "verdict": verdict}
                for (topic, subject), verdict in (dict.fromkeys(before, "no_longer_clear") | clear).items()
                if verdict != before.get((topic, subject))
            ]
            before = clear
    return turns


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
        main_findings,
        largest_gaps,
        split_matches,
        with_column,
        options_of,
        scoreboards,
        furthest_teams,
        has_doubt,
        by_team,
        round_columns,
        history_rows,
        history_figure,
        latest_changes,
        finding_turns,
        audit_rows,
    )
}
