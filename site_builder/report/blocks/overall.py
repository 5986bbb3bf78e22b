"""The Calibration page's header figures, and an account of every row and quote."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.blocks.season_progress import Cumulative, Gates
from site_builder.report.draft import Draft
from site_builder.report.rows import TypedRow, table
from site_builder.report.verdicts import Verdict
from site_builder.scoring.games import Slice
from site_builder.scoring.scored import Scored
from site_builder.stats import Bools
from site_builder.stats.statistics import root_mean_square

# How long after its match a sealed forecast may go without a result.
GRACE = np.timedelta64(3, "D")
# Sports whose margins are mostly smaller than this count goals or runs.
POINTS_MARGIN = 5


@table("summary")
class Overall(TypedRow, kw_only=True):
    """Its figures are of the games above the floor."""

    n_rows: int
    n_settled: int
    n_scored: int
    n_with_margin: int
    n_with_sigma: int
    n_with_probability: int
    states_sigma: bool
    main_metric: str
    min_games: int
    floor_reason: str
    seasons: int
    first_season: str | None
    last_season: str | None
    three_way: bool
    # What a margin is counted in.
    unit: str
    # False where most games are at neutral sites.
    has_home_side: bool
    lines_withheld: bool
    # Whether this is the model whose pages stand for the competition.
    leads: bool
    rmse: float
    bias: float
    sd_z: float
    sigma_status: Verdict | None
    mean_gate: int | None
    sigma_gate: int | None
    declared_mean_gate: int | None
    declared_sigma_gate: int | None
    n_sealed_before_kickoff: int
    n_shown_before_kickoff: int
    n_overdue: int


@table("left_out", "reason")
class LeftOut(TypedRow, kw_only=True):
    reason: str
    n: int


@table("quotes", "reason")
class Quotes(TypedRow, kw_only=True):
    """The competition's quotes, and those that join no match and so belong to none."""

    reason: str
    n: int


def rows(draft: Draft) -> Iterator[TypedRow]:
    of, games = draft.of, draft.of.above_floor
    (gates,), first = draft.rows_of(Gates), next(iter(draft.rows_of(Cumulative)), None)
    in_order, seasons = games.season[games.season >= 0], games.labels("season")
    neutral = np.append(of.settled.is_neutral, of.unsettled.is_neutral)
    declared = draft.games.scoring.declared_gates
    yield Overall(
        n_rows=len(of.statuses),
        n_settled=len(of.settled),
        n_scored=len(games),
        n_with_margin=gates.rmse.n,
        n_with_sigma=first.sd_z.n if first else 0,
        n_with_probability=int(of.settled.has_chances.sum()),
        states_sigma=not np.isnan(games.sigma).all(),
        main_metric=of.main_metric,
        min_games=of.floor,
        floor_reason=of.floor_reason,
        seasons=max(int(np.count_nonzero(np.bincount(in_order))), min(len(games), 1)),
        first_season=seasons[in_order[0]] if len(in_order) else None,
        last_season=seasons[in_order[-1]] if len(in_order) else None,
        three_way=of.three_way,
        unit=_unit(of),
        has_home_side=bool(2 * neutral.sum() <= len(neutral)),
        lines_withheld=draft.lines_withheld,
        leads=draft.leads,
        rmse=gates.rmse.value,
        bias=gates.bias.value,
        sd_z=first.sd_z.value if first else np.nan,
        sigma_status=first.status if first else None,
        mean_gate=gates.mean_gate,
        sigma_gate=gates.sigma_gate,
        declared_mean_gate=declared.get("mean"),
        declared_sigma_gate=declared.get("sigma"),
        n_sealed_before_kickoff=int(games.sealed_in_time.sum()),
        n_shown_before_kickoff=int((games.sealed_in_time | games.issued_in_time).sum()),
        n_overdue=int(is_overdue(of.unsettled, draft.now, bool(draft.snapshot.history)).sum()),
    )
    yield from (LeftOut(reason=reason, n=n) for reason, n in of.left_out().items())
    yield from (Quotes(reason=reason, n=n) for reason, n in draft.games.quote_counts(of.competition).items())


def _unit(of: Slice) -> str:
    margins = of.settled.margin
    if np.isnan(margins).all() or root_mean_square(margins) > POINTS_MARGIN:
        return "points"
    return "goals" if of.three_way or (margins == 0).any() else "goals or runs"


def is_overdue(waiting: Scored, now: np.datetime64, is_sealed: bool) -> Bools:
    """Leaving out a loser's result would hide it as well as deleting its forecast."""
    return np.asarray(is_sealed & (waiting.time + GRACE < now) & np.isnan(waiting.field("called_off")))
