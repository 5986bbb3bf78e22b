"""A finding: one claim about a model, with the strength of the evidence for it."""

from enum import StrEnum, auto
from typing import Any

from site_builder.report.rows import TypedRow, table
from site_builder.report.verdicts import Evidence, Rule, Verdict
from site_builder.stats.intervals import Interval


class Topic(StrEnum):
    SKILL = auto()
    MARKET = auto()
    BIAS = auto()
    TOTAL_BIAS = auto()
    SIGMA = auto()
    EARLY_SIGMA = auto()
    CONFIDENCE = auto()
    TAILS = auto()
    RETURNS = auto()
    WEAK_SPOT = auto()
    QUESTION = auto()


@table("findings", "topic", "by", "subject")
class Finding(TypedRow, kw_only=True):
    topic: Topic
    # Which market or group, and for a group, which grouping.
    subject: str | None = None
    by: str | None = None
    verdict: Verdict
    evidence: Evidence
    is_flaw: bool
    rank: int = 0
    n: int
    metric: str
    estimate: Interval
    standard_error: float
    honest: float
    # The furthest from the honest value that the interval reaches.
    at_most: float

    @classmethod
    def of(
        cls, topic: Topic, metric: str, found: Interval, rule: Rule, picks: int = 1, **which: Any
    ) -> "Finding":
        """`picks` is the number of such findings among which a reader will notice the worst."""
        verdict, evidence = rule.judge(found), rule.weigh(found, picks)
        return cls(
            topic=topic,
            verdict=verdict,
            evidence=evidence,
            is_flaw=evidence != Evidence.NONE and verdict not in rule.harmless,
            n=found.n,
            metric=metric,
            estimate=found,
            standard_error=found.standard_error,
            honest=rule.honest,
            at_most=max(found.high - rule.honest, rule.honest - found.low),
            **which,
        )

    @property
    def strength(self) -> float:
        """In standard errors. Half its square is roughly the log-loss that the fault has cost in all."""
        return abs(self.estimate.value - self.honest) / self.standard_error if self.standard_error > 0 else 0
