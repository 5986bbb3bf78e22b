"""A comparison as one self-contained page."""

import re
from itertools import filterfalse, groupby
from pathlib import Path

from markupsafe import Markup

from site_builder.charts.studio import Studio
from site_builder.diff import summary
from site_builder.diff.compare import Diff
from site_builder.diff.headlines import is_leading
from site_builder.report.assemble import Report
from site_builder.report.rows import Row
from site_builder.schema.fields import MARKET_MODEL
from site_builder.site.sources import load_sources
from site_builder.site.templating import Templates

MAX_CHARTED_MODELS = 3
METRICS = ("rmse", "sd_z", "log_loss")


def render_diff(diff: Diff, before: Report, after: Report, project: Path, studio: Studio) -> str:
    sources = load_sources(project)
    models = [
        {
            "name": name,
            "moves": moves,
            "charts": _charts(before, after, name, studio) if rank < MAX_CHARTED_MODELS else [],
        }
        for rank, (name, moves) in enumerate(summary.moves_by_model(diff).items())
    ]
    publishes_lines = all(report["settings"].get("publish_lines") for report in (before, after))
    shown = [change for change in diff["changes"] if publishes_lines or not _may_be_a_line(change["key"])]
    by_table = groupby(shown, lambda change: change["table"])
    style = sources.copied["static/site.css"] + sources.copied.get("static/custom.css", b"")
    templates = Templates(sources)
    with templates.reporting_errors("templates/diff.html"):
        return templates.html.get_template("diff.html").render(
            diff=diff,
            say=summary,
            word=sources.words,
            # The page has no files beside it, so it does without the site's fonts.
            style=Markup(re.sub(r"@font-face\s*{[^}]*}\s*", "", style.decode())),
            models=models,
            flips=summary.grouped_flips(list(filter(is_leading, diff["flips"])), sources.words),
            other_flips=summary.grouped_flips(list(filterfalse(is_leading, diff["flips"])), sources.words),
            by_table=[(table, list(changes)) for table, changes in by_table],
        )


def _may_be_a_line(key: Row) -> bool:
    """A game that was upcoming in the earlier report may have been played since."""
    return "match_id" in key and key["model"] == MARKET_MODEL


def _charts(before: Report, after: Report, model: str, studio: Studio) -> list[tuple[str, Markup]]:
    """The cumulative rows of both reports, for the first two of the metrics that this model has."""
    rows = [
        (when, row)
        for when, report in (("before", before), ("after", after))
        for row in report["tables"]["cumulative"]
        if summary.whose(row) == model
    ]
    metrics = [metric for metric in METRICS if any(isinstance(row.get(metric), float) for _, row in rows)]
    drawn = {}
    for metric in metrics[:2]:
        points = [
            {"metric": metric, "when": when, "cutoff": row["cutoff"], "value": row.get(metric)}
            for when, row in rows
        ]
        drawn[metric] = studio.draw("before_and_after", {"before_and_after": points})
    return [
        (metric, Markup(chart.result().replace("<svg", '<svg aria-hidden="true"', 1)))
        for metric, chart in drawn.items()
        if chart
    ]
