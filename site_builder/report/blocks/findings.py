"""What can be said of a model, most important first. Every bold verdict on a page is one of these."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from site_builder.report.blocks import returns, weak_spots
from site_builder.report.blocks.questions import QuestionScores
from site_builder.report.blocks.reliability import favourites
from site_builder.report.blocks.season_progress import EARLY_GAMES, Cumulative, SeasonPart
from site_builder.report.blocks.tails import BEYOND_3
from site_builder.report.comparison import gap_of
from site_builder.report.draft import Draft
from site_builder.report.finding import Finding, Topic
from site_builder.report.rows import TypedRow
from site_builder.report.verdicts import BIAS, COMPARISON, CONFIDENCE, SIGMA, TOTAL_BIAS, Evidence, Verdict
from site_builder.scoring.lean import leans_of
from site_builder.scoring.paired import pair_question_with_base_rate
from site_builder.scoring.questions import questions_of
from site_builder.stats import Floats
from site_builder.stats.intervals import Interval, as_share
from site_builder.stats.sequential import game_interval
from site_builder.stats.statistics import average, difference, mean, sd

# Of sd(z), for each game, when z is a standard Gaussian.
HONEST_SD_VARIANCE = 0.5
# Among flaws that are equally sure. Heavy tails and weak spots are often echoes of another fault, and
# trailing the market is the usual lot of a sound model. A profit is the noisiest evidence of all.
URGENCY = {Topic.SKILL: 0, Topic.TAILS: 2, Topic.WEAK_SPOT: 2, Topic.MARKET: 3, Topic.RETURNS: 4}


def rows(draft: Draft) -> Iterator[TypedRow]:
    found = [finding for topic in TOPICS for finding in topic(draft) if finding.n]
    for rank, finding in enumerate(sorted(found, key=_importance), 1):
        finding.rank = rank
        yield finding


def _importance(finding: Finding) -> tuple[int, bool, int, float]:
    sureness = list(Evidence).index(finding.evidence)
    # With no evidence, the order of the topics stands, so that the page does not reshuffle each day.
    strength = 0 if finding.evidence == Evidence.NONE else finding.strength
    return sureness, not finding.is_flaw, URGENCY.get(finding.topic, 1), -strength


def _skill(draft: Draft) -> Iterator[Finding]:
    if against := draft.against_base_rate:
        subject, paired = against
        yield Finding.of(Topic.SKILL, paired.metric, gap_of(paired), COMPARISON, subject=subject)


def _questions(draft: Draft) -> Iterator[Finding]:
    """Only a flaw is one, and not if `skill` is already about that question."""
    games, main = draft.of.settled, draft.against_base_rate and draft.against_base_rate[0]
    failed = {row.question for row in draft.rows_of(QuestionScores) if row.verdict == Verdict.WORSE} - {main}
    for question in questions_of(games) if failed else ():
        if question.name in failed:
            gap = gap_of(paired := pair_question_with_base_rate(games, question))
            yield Finding.of(Topic.QUESTION, paired.metric, gap, COMPARISON, subject=question.name)


def _market(draft: Draft) -> Iterator[Finding]:
    picks = len(draft.against_market)
    for market, paired in draft.against_market.items():
        yield Finding.of(Topic.MARKET, paired.metric, gap_of(paired), COMPARISON, picks, subject=market)


def _bias(draft: Draft) -> Iterator[Finding]:
    """Of the margin, or for a model that gives none, of the home side's chance."""
    lean = leans_of(draft.of.settled)[0]
    if lean.metric != "total_bias":
        found = game_interval(mean(lean.values), average(np.atleast_1d(lean.least_variance)))
        yield Finding.of(Topic.BIAS, lean.metric, found, BIAS)


def _total_bias(draft: Draft) -> Iterator[Finding]:
    """Tournament games are often played at another pace, so they are also tested alone."""
    games = draft.of.settled
    error, in_cup = games.total_error, games.in_tournament & ~np.isnan(games.total_error)
    every, cup = game_interval(mean(error)), game_interval(mean(error[in_cup]))
    picks = 1 + (0 < cup.n < every.n)
    yield (overall := Finding.of(Topic.TOTAL_BIAS, "bias", every, TOTAL_BIAS, picks))
    if picks > 1:
        in_tournament = Finding.of(Topic.TOTAL_BIAS, "bias", cup, TOTAL_BIAS, picks, subject="tournament")
        contrast = difference(*(mean(np.where(side, error, np.nan)) for side in (in_cup, ~in_cup)))
        if not _is_echo(in_tournament, overall, game_interval(contrast)):
            yield in_tournament


def _sigma(draft: Draft) -> Iterator[Finding]:
    """Above the floor, and in each season's early games, which takes in those below it."""
    games, cumulative, parts = draft.of.settled, draft.rows_of(Cumulative), draft.rows_of(SeasonPart)
    overall = None
    if cumulative:
        yield (overall := _of_sigma(Topic.SIGMA, draft.of.above_floor.z, cumulative[0].sd_z))
    if parts:
        played = games.games_played
        early, later = (
            np.where(side, games.z, np.nan) for side in (played < EARLY_GAMES, played >= EARLY_GAMES)
        )
        finding = _of_sigma(Topic.EARLY_SIGMA, early, parts[0].sd_z)
        if not (overall and _is_echo(finding, overall, game_interval(difference(sd(early), sd(later))))):
            yield finding


def _of_sigma(topic: Topic, z: Floats, by_teams: Interval) -> Finding:
    """No narrower than the interval of its row on the Calibration page, so that it never claims more."""
    found = game_interval(sd(z), HONEST_SD_VARIANCE)
    widened = replace(found, low=np.fmin(found.low, by_teams.low), high=np.fmax(found.high, by_teams.high))
    return Finding.of(topic, "sd_z", widened, SIGMA)


def _is_echo(part: Finding, whole: Finding, part_less_rest: Interval) -> bool:
    """Whether a fault in some of the games is only the fault in all of them, seen again."""
    is_no_surer = whole.evidence == Evidence.CLEAR or part.evidence != Evidence.CLEAR
    return part.is_flaw and part.verdict == whole.verdict and is_no_surer and not part_less_rest.excludes(0)


def _confidence(draft: Draft) -> Iterator[Finding]:
    games = draft.of.settled.take(draft.of.settled.has_chances)
    if len(games):
        given, won = favourites(games)
        found = game_interval(mean(given - won), float((given * (1 - given)).mean()))
        yield Finding.of(Topic.CONFIDENCE, "favourite_gap", found, CONFIDENCE)


def _tails(draft: Draft) -> Iterator[Finding]:
    z = draft.of.above_floor.z
    is_far = (np.abs(z[~np.isnan(z)]) > 3).astype(float)
    found = game_interval(mean(is_far), BEYOND_3.honest * (1 - BEYOND_3.honest))
    yield Finding.of(Topic.TAILS, "beyond_3", as_share(found), BEYOND_3)


TOPICS = (
    _skill,
    _questions,
    _market,
    _confidence,
    _sigma,
    _bias,
    _total_bias,
    _tails,
    returns.findings,
    weak_spots.findings,
)
