"""The search for groups of games, and teams, in which the model does worse than in the rest."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from site_builder.report.blocks.breakdowns import Breakdown, divide
from site_builder.report.blocks.teams import Team
from site_builder.report.draft import Draft
from site_builder.report.finding import Finding, Topic
from site_builder.report.rows import TypedRow
from site_builder.report.verdicts import (
    BIAS,
    COMPARISON,
    TEAM_BIAS,
    TOTAL_BIAS,
    Evidence,
    Rule,
    Verdict,
    weigh_search,
)
from site_builder.stats.intervals import Interval

MAX_FINDINGS = 3


def rows(draft: Draft) -> Iterator[TypedRow]:
    groups = divide(draft)
    tested = [row for row in groups if not np.isnan(_worst_z(row))]
    tried = np.count_nonzero(~np.isnan([(row.bias_z, row.market_gap_z) for row in tested]))
    z, n = np.array([_worst_z(row) for row in tested]), np.array([_test(row)[1].n for row in tested])
    for row, evidence in zip(tested, weigh_search(z, n, int(tried)), strict=True):
        _, found, rule = _test(row)
        row.evidence = evidence
        row.verdict = Verdict.NO_WEAK_SPOT if evidence == Evidence.NONE else rule.judge(found)
    if tested:
        shown, column = _to_draw(tested)
        for row in groups:
            # One axis cannot hold biases in two units.
            is_alike = row.by == shown.by and (column != "bias" or row.metric == shown.metric)
            row.drawn = column if is_alike else None
    yield from groups


def findings(draft: Draft) -> Iterator[Finding]:
    """The worst few. Two groupings that pick out the same games, such as a season and a version, give one."""
    every: list[Breakdown | Team] = [*draft.rows_of(Breakdown), *draft.rows_of(Team)]
    weak = [row for row in every if row.evidence != Evidence.NONE]
    distinct: dict[tuple[int, float], Finding] = {}
    for row in sorted(weak, key=_urgency):
        metric, found, rule = _test(row)
        by, subject = ("team", row.team) if isinstance(row, Team) else (row.by, row.group)
        finding = Finding.of(Topic.WEAK_SPOT, metric, found, rule, subject=subject, by=by)
        distinct.setdefault((found.n, found.value), replace(finding, evidence=row.evidence))
    yield from list(distinct.values())[:MAX_FINDINGS]


def _to_draw(tested: list[Breakdown]) -> tuple[Breakdown, str]:
    """The worst spot, and its column. Failing one, the first, so that the chart stays the same."""
    worst = min(tested, key=_urgency)
    if worst.evidence != Evidence.NONE:
        return worst, "market_gap" if _is_worse_in_gap(worst) else "bias"
    return tested[0], "market_gap" if np.isnan(tested[0].bias_z) else "bias"


def _worst_z(row: Breakdown | Team) -> float:
    """RMSE and log-loss are never tested: close games are harder, so they would accuse every honest model."""
    if isinstance(row, Team):
        return abs(row.bias.value) / row.bias.standard_error
    return float(np.fmax(row.bias_z, row.market_gap_z))


def _is_worse_in_gap(row: Breakdown) -> bool:
    return row.market_gap_z == _worst_z(row)


def _urgency(row: Breakdown | Team) -> tuple[int, float]:
    return list(Evidence).index(row.evidence), -_worst_z(row)


def _test(row: Breakdown | Team) -> tuple[str, Interval, Rule]:
    """The metric, the figure and the rule by which the row is worse."""
    if isinstance(row, Breakdown) and row.market_metric and _is_worse_in_gap(row):
        return row.market_metric, row.market_gap, COMPARISON
    if row.metric == "total_bias":
        return row.metric, row.bias, TOTAL_BIAS
    return row.metric, row.bias, TEAM_BIAS if isinstance(row, Team) else BIAS
