"""A comparison as one self-contained page."""

import re
from itertools import groupby
from pathlib import Path

from markupsafe import Markup

from site_builder.charts.studio import Studio
from site_builder.diff import summary
from site_builder.diff.compare import Diff
from site_builder.report.assemble import Report
from site_builder.report.rows import Row
from site_builder.site.sources import load_sources
from site_builder.site.templating import Templates

MAX_CHARTED_MODELS = 3


def render_diff(diff: Diff, before: Report, after: Report, project: Path, studio: Studio) -> str:
    sources = load_sources(project)
    moved = list(dict.fromkeys((move["competition"], move["model"]) for move in diff["moves"]))[
        :MAX_CHARTED_MODELS
    ]
    drawn = [
        (competition, model, metric, studio.draw("before_and_after", {"before_and_after": rows}))
        for competition, model in moved
        for metric in _metrics(after, competition, model)
        if (rows := _curves(before, after, competition, model, metric))
    ]
    templates = Templates(sources)
    with templates.reporting_errors("templates/diff.html"):
        return templates.html.get_template("diff.html").render(
            diff=diff,
            say=summary,
            word=sources.words,
            # The page has no files beside it, so it does without the site's fonts.
            style=Markup(re.sub(r"@font-face\s*{[^}]*}\s*", "", sources.copied["static/site.css"].decode())),
            charts=[
                (
                    f"{competition}, {model}",
                    metric,
                    Markup(chart.result().replace("<svg", '<svg aria-hidden="true"', 1)),
                )
                for competition, model, metric, chart in drawn
                if chart
            ],
            by_table=[
                (table, list(changes))
                for table, changes in groupby(diff["changes"], lambda change: change["table"])
            ],
        )


def _cumulative(report: Report, competition: str, model: str) -> list[Row]:
    return [
        row
        for row in report["tables"]["cumulative"]
        if (row["competition"], row["model"]) == (competition, model)
    ]


def _metrics(report: Report, competition: str, model: str) -> list[str]:
    first = next(iter(_cumulative(report, competition, model)), {})
    return [metric for metric in ("rmse", "sd_z", "log_loss") if first.get(metric) is not None][:2]


def _curves(before: Report, after: Report, competition: str, model: str, metric: str) -> list[Row]:
    return [
        {"metric": metric, "when": when, "cutoff": row["cutoff"], "value": row[metric]}
        for when, report in (("before", before), ("after", after))
        for row in _cumulative(report, competition, model)
    ]
