"""Models side by side, each pair on the games that both forecast."""

from collections.abc import Iterator

from site_builder.report.comparison import Comparison, compare
from site_builder.report.draft import Draft
from site_builder.report.rows import TypedRow, table
from site_builder.scoring.paired import pair_chances, pair_errors

# Pairs grow as the square of the models, so each meets only those with the most games.
MAX_RIVALS = 30


@table("versus_models", "against", "metric")
class VersusModel(Comparison, kw_only=True):
    against: str
    other_score: float


def rows(draft: Draft) -> Iterator[TypedRow]:
    ours = draft.of.settled
    others = (one for one in draft.games.rivals(draft.of.competition) if one is not draft.of)
    largest = sorted(others, key=lambda one: -len(one.settled))[:MAX_RIVALS]
    for other in sorted(largest, key=lambda one: one.model):
        theirs = other.settled
        if ours.has_chances.any() and theirs.has_chances.any():
            paired = pair_chances(ours, ours.aligned(theirs, theirs.chances))
        else:
            paired = pair_errors(ours, ours.error, ours.aligned(theirs, theirs.error))
        if paired.n:
            yield VersusModel(
                against=other.model, other_score=paired.scores[1], **compare(paired, len(largest))
            )
