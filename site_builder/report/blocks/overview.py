"""The overview's answer, the running lead behind it, and the last week's games."""

from collections.abc import Iterator
from enum import StrEnum, auto

import numpy as np

from site_builder.report.blocks.reliability import favourites
from site_builder.report.blocks.season_progress import Gates
from site_builder.report.discretion import running_counts
from site_builder.report.draft import Draft
from site_builder.report.finding import Finding, Topic
from site_builder.report.rows import TypedRow, table
from site_builder.report.verdicts import MIN_GAMES_FOR_VERDICT, Evidence, Verdict
from site_builder.scoring.summarise import Summary
from site_builder.stats.sequential import ALPHA, running_total

# A flaw is small if it costs less log-loss than this a game, as a bias of a sixteenth of σ does.
SMALL_COST = 0.002
WEEK = np.timedelta64(7, "D")


class Answer(StrEnum):
    NO_RESULTS = auto()
    TOO_EARLY = auto()
    FAILED_TEST = auto()
    NO_SKILL = auto()
    UNPROVEN = auto()
    FLAWED = auto()
    SMALL_FLAWS = auto()
    SOUND = auto()


class Standing(StrEnum):
    """Against the market, over all that it prices."""

    BETTER = auto()
    WORSE = auto()
    MIXED = auto()
    CANT_TELL_YET = auto()


@table("overview")
class Overview(TypedRow, kw_only=True):
    """Its counts are of every settled game."""

    answer: Answer
    # The rank of the finding that is the worst clear flaw. Trailing the market is not counted as one.
    worst_flaw: int | None
    n_flaws: int
    market: Standing | None
    market_evidence: Evidence | None
    n_sealed_before_kickoff: int
    n_stated_before_kickoff: int
    # None where no gate is declared.
    mean_gate_as_declared: bool | None
    sigma_gate_as_declared: bool | None


@table("running_lead", "n")
class RunningLead(TypedRow, kw_only=True):
    """The other's summed loss less the model's over the first `n` games, and how far luck could take it."""

    n: int
    against: str
    subject: str | None
    metric: str
    lead: float
    luck: float


@table("last_week")
class LastWeek(TypedRow, kw_only=True):
    n: int
    n_with_probability: int
    favourites_won: float
    favourites_expected: float
    mae: float


def rows(draft: Draft) -> Iterator[TypedRow]:
    games, findings = draft.of.settled, draft.rows_of(Finding)
    clear = [one for one in findings if one.evidence == Evidence.CLEAR]
    flaws = [one for one in clear if one.is_flaw and one.topic != Topic.MARKET]
    standing, evidence = _against_market([one for one in findings if one.topic == Topic.MARKET])
    (gates,), declared = draft.rows_of(Gates), draft.games.scoring.declared_gates
    yield Overview(
        answer=Answer.FAILED_TEST
        if draft.is_frozen and draft.leads
        else _answer(len(games), next((one for one in findings if one.topic == Topic.SKILL), None), flaws),
        worst_flaw=flaws[0].rank if flaws else None,
        n_flaws=len(flaws),
        market=standing,
        market_evidence=evidence,
        n_sealed_before_kickoff=int(games.sealed_in_time.sum()),
        n_stated_before_kickoff=int((games.issued_in_time & ~games.sealed_in_time).sum()),
        mean_gate_as_declared=declared["mean"] == gates.mean_gate if "mean" in declared else None,
        sigma_gate_as_declared=declared["sigma"] == gates.sigma_gate if "sigma" in declared else None,
    )
    yield from _running_lead(draft)
    if len(week := games.take(games.time > draft.now - WEEK)):
        given, won = favourites(week.take(week.has_chances))
        yield LastWeek(
            n=len(week),
            n_with_probability=len(given),
            favourites_won=won.sum(),
            favourites_expected=given.sum(),
            mae=np.nan if week.pick(draft.games.withheld).any() else Summary(week).value("mae"),
        )


def _answer(games: int, skill: Finding | None, flaws: list[Finding]) -> Answer:
    if not games:
        return Answer.NO_RESULTS
    if skill is None or skill.n < MIN_GAMES_FOR_VERDICT:
        return Answer.TOO_EARLY
    if skill.evidence != Evidence.CLEAR:
        return Answer.UNPROVEN
    if skill.verdict == Verdict.WORSE:
        return Answer.NO_SKILL
    if not flaws:
        return Answer.SOUND
    is_small = all(flaw.strength**2 / 2 < SMALL_COST * games for flaw in flaws)
    return Answer.SMALL_FLAWS if is_small else Answer.FLAWED


def _against_market(findings: list[Finding]) -> tuple[Standing | None, Evidence | None]:
    """The markets with the strongest evidence speak. They are already in order of it."""
    judged = [one for one in findings if one.n >= MIN_GAMES_FOR_VERDICT]
    if not judged:
        return None, None
    verdicts = {one.verdict for one in judged if one.evidence == judged[0].evidence}
    return Standing(verdicts.pop()) if len(verdicts) == 1 else Standing.MIXED, judged[0].evidence


def _running_lead(draft: Draft) -> Iterator[RunningLead]:
    """Over the market's highest-ranked finding, or failing that over the base rate."""
    markets = [
        one.subject
        for one in draft.rows_of(Finding)
        if one.topic == Topic.MARKET and one.n >= MIN_GAMES_FOR_VERDICT
    ]
    subject: str | None
    if markets and markets[0]:
        against, picks = "market", len(draft.against_market)
        subject, paired = markets[0], draft.against_market[markets[0]]
    elif draft.against_base_rate:
        against, picks, (subject, paired) = "base_rate", 1, draft.against_base_rate
    else:
        return
    lead = -paired.gap[~np.isnan(paired.gap)]
    if len(lead) >= MIN_GAMES_FOR_VERDICT and np.isfinite(lead).all():
        counts = running_counts(len(lead))
        for n, total, luck in zip(counts, *running_total(lead, counts, ALPHA / picks), strict=True):
            yield RunningLead(
                n=n, against=against, subject=subject, metric=paired.metric, lead=total, luck=luck
            )
