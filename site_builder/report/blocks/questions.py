"""Goal questions: each one's scores, beside the base rate and the market, and its reliability."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.blocks.reliability import Bin, binned
from site_builder.report.comparison import gap_of
from site_builder.report.draft import Draft
from site_builder.report.rows import NO_INTERVAL, Row, TypedRow, table
from site_builder.report.verdicts import COMPARISON, Evidence, Verdict
from site_builder.scoring.paired import pair_answers, pair_question_with_base_rate
from site_builder.scoring.questions import Question, market_chance, questions_of
from site_builder.stats.intervals import Interval
from site_builder.stats.statistics import average


@table("question_scores", "question")
class QuestionScores(TypedRow, kw_only=True):
    question: str
    n: int
    mean_forecast: float
    happened: float
    brier: float
    log_loss: float
    # Against always giving the share of these games in which it happened.
    base_rate_log_loss: float
    verdict: Verdict
    evidence: Evidence
    # The rest are of the games in which the market prices it.
    n_priced: int = 0
    n_pre_closing: int = 0
    priced_log_loss: float = np.nan
    market_log_loss: float = np.nan
    market_brier: float = np.nan
    market_gap: Interval = NO_INTERVAL
    market_verdict: Verdict | None = None
    market_evidence: Evidence | None = None


@table("question_reliability", "question", "bin")
class QuestionBin(Bin, kw_only=True):
    question: str


def rows(draft: Draft) -> Iterator[TypedRow]:
    games = draft.of.settled
    for question in questions_of(games):
        skill, rate = gap_of(pair_question_with_base_rate(games, question)), average(question.happened)
        yield QuestionScores(
            question=question.name,
            n=question.n,
            mean_forecast=average(question.chance),
            happened=rate,
            brier=average(question.loss(question.chance, "brier")),
            log_loss=average(question.loss(question.chance, "log_loss")),
            base_rate_log_loss=average(question.loss(np.full(len(games), rate), "log_loss")),
            verdict=COMPARISON.judge(skill),
            evidence=COMPARISON.weigh(skill),
            **_against_market(draft, question),
        )
        known = ~np.isnan(question.happened)
        for row in binned(question.chance[known], question.happened[known], games.pairings.take(known)):
            yield QuestionBin(question=question.name, **row)


def _against_market(draft: Draft, question: Question) -> Row:
    games, paired = draft.of.settled, draft.against_market.get(question.name)
    if paired is None:
        return {}
    gap, is_early = gap_of(paired), games.of_match(games.market.is_pre_closing(question.name))
    return {
        "n_priced": paired.n,
        "n_pre_closing": int(np.count_nonzero(is_early & ~np.isnan(paired.ours))),
        "priced_log_loss": paired.scores[0],
        "market_log_loss": paired.scores[1],
        "market_brier": pair_answers(games, question, market_chance(games, question.name), "brier").scores[1],
        "market_gap": gap,
        "market_verdict": COMPARISON.judge(gap),
        "market_evidence": COMPARISON.weigh(gap, len(draft.against_market)),
    }
