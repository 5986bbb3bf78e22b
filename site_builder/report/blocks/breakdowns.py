"""The record divided by season, month and so on, with how far each group stands out for the worse."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from site_builder.report.discretion import FEWEST_POOLED
from site_builder.report.draft import Draft
from site_builder.report.rows import NO_INTERVAL, TypedRow, table
from site_builder.report.verdicts import MIN_GAMES_FOR_VERDICT, Evidence, Verdict
from site_builder.scoring.groupings import chosen_groupings, partition
from site_builder.scoring.lean import leans_of, place_of_lean
from site_builder.stats import Floats
from site_builder.stats.grouped import Grouping, Means
from site_builder.stats.intervals import Interval
from site_builder.stats.statistics import sd

BUILT_IN = ("favourite", "season", "month", "stage", "venue", "timing")
# Of a grouping with more, such as a stage that numbers the days, the largest are kept.
MAX_GROUPS = 200


@table("breakdowns", "by", "group")
class Breakdown(TypedRow, kw_only=True):
    """`bias` is of the kind that `metric` names. `market_gap` is the model's score less the market's."""

    by: str
    group: str
    n: int
    metric: str
    bias: Interval
    rmse: float
    log_loss: float
    market: str | None
    market_metric: str | None
    n_market: int
    market_gap: Interval
    # Standard errors to the bad of 0 or of the other games, whichever is less. Null where not tested.
    bias_z: float
    market_gap_z: float
    # The rest are filled in by the search for weak spots.
    verdict: Verdict | None = None
    evidence: Evidence = Evidence.NONE
    # For the one grouping that the chart shows, the column that it draws.
    drawn: str | None = None


def divide(draft: Draft) -> list[Breakdown]:
    """The user's own groupings come first."""
    if not len(draft.of.settled):
        return []
    record = _Record(draft)
    return [
        row for by in dict.fromkeys([*chosen_groupings(record.games), *BUILT_IN]) for row in record.by(by)
    ]


class _Record:
    """Each game's values, ready to be summed by one grouping after another."""

    def __init__(self, draft: Draft) -> None:
        self.games, self.leans, pairs = draft.of.settled, leans_of(draft.of.settled), draft.against_market
        self.fewest = draft.fewest_games
        # One about the result, if there is any, and then the one with most games.
        self.market = max(pairs, key=lambda one: (one in ("moneyline", "spread"), pairs[one].n), default=None)
        self.paired = pairs[self.market] if self.market else None
        whole = Grouping(np.zeros(len(self.games), np.intp), 1)
        self.all_leans, self.all_gaps = self._leans(whole), self._gaps(whole)

    def by(self, name: str) -> Iterator[Breakdown]:
        codes, labels = partition(self.games, name)
        groups = Grouping(codes, len(labels))
        kept = np.sort(np.argsort(-groups.n, kind="stable")[: min(np.count_nonzero(groups.n), MAX_GROUPS)])
        leans, gaps = [lean.take(kept) for lean in self._leans(groups)], self._gaps(groups).take(kept)
        biases = [lean.intervals() for lean in leans]
        market_gaps = gaps.intervals(self._gap_scale(groups)[kept])
        bias_z = [_stands_out(*pair, either_way=True) for pair in zip(leans, self.all_leans, strict=True)]
        gap_z = _stands_out(gaps, self.all_gaps, either_way=False)
        squares, log_loss = (
            groups.averages(values, self.fewest)[kept] for values in (self._squares, self.games.log_loss)
        )
        spoken = place_of_lean(np.array([lean.n for lean in leans]))
        for at, (code, lean) in enumerate(zip(kept, spoken, strict=True)):
            yield Breakdown(
                by=name,
                group=str(labels[code]),
                n=groups.n[code],
                metric=self.leans[lean].metric,
                bias=biases[lean][at] if leans[lean].n[at] >= self.fewest else NO_INTERVAL,
                rmse=np.sqrt(squares[at]),
                log_loss=log_loss[at],
                market=self.market,
                market_metric=self.paired.metric if self.paired else None,
                n_market=gaps.n[at],
                market_gap=market_gaps[at] if gaps.n[at] >= FEWEST_POOLED else NO_INTERVAL,
                bias_z=bias_z[lean][at],
                market_gap_z=gap_z[at],
            )

    @cached_property
    def _squares(self) -> Floats:
        return np.square(self.games.error)

    @cached_property
    def _gap_variance(self) -> float:
        """A small group with no upset has gaps that vary far less than they might have."""
        return sd(self.paired.gap).value ** 2 if self.paired and np.isfinite(sum(self.paired.scores)) else 0

    def _leans(self, groups: Grouping) -> list[Means]:
        return [groups.means(lean.values, lean.least_variance) for lean in self.leans]

    def _gaps(self, groups: Grouping) -> Means:
        return groups.means(self.paired.gap, self._gap_variance) if self.paired else groups.nothing()

    def _gap_scale(self, groups: Grouping) -> Floats:
        """What makes a group's mean gap the difference of its own two RMSEs. See `Paired.gap`."""
        if not (self.paired and self.paired.metric == "rmse"):
            return np.ones(groups.size)
        both = np.sqrt(groups.averages(self.paired.ours)) + np.sqrt(groups.averages(self.paired.theirs))
        return np.asarray(sum(self.paired.scores) / np.where(both > 0, both, 1))


def _stands_out(groups: Means, whole: Means, either_way: bool) -> Floats:
    """Above 0 is bad, or for a bias, `either_way`: a group that is nearer to 0 than the rest is then not."""
    rest = whole - groups
    with np.errstate(invalid="ignore", divide="ignore"):
        z, from_rest = (
            groups.z,
            (groups.mean - rest.mean) / np.hypot(groups.standard_error, rest.standard_error),
        )
    if either_way:
        z, from_rest = np.abs(z), np.abs(from_rest) * np.sign(np.abs(groups.mean) - np.abs(rest.mean))
    return np.where(np.minimum(groups.n, rest.n) >= MIN_GAMES_FOR_VERDICT, np.minimum(z, from_rest), np.nan)
