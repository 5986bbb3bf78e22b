"""Group tables, and who takes which seat in the knockout. Every array has one row a run."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from site_builder.baselines.bracket.layout import Place
from site_builder.stats import Bools, Floats, Ints

POINTS_FOR_A_WIN = 3


def standings(goals: Floats, head_to_head: bool, qualified: Bools, lots: Floats) -> tuple[Ints, Floats]:
    """A group's teams from first to last, and their records in that order, for comparing across groups.

    `goals[run, i, j]` is what i scored against j, or NaN. Teams known to have `qualified` win ties on
    points, which stands in for rules that we cannot see, such as fair play.
    """
    against = goals.transpose(0, 2, 1)
    by_opponent = np.nan_to_num(
        [POINTS_FOR_A_WIN * (goals > against) + (goals == against), goals - against, goals]
    )
    points, difference, scored = by_opponent.sum(axis=3)
    record = np.array([points, np.broadcast_to(qualified, points.shape), difference, scored, lots])
    among_equals = (by_opponent * (points[:, :, None] == points[:, None, :])).sum(axis=3)
    cut = 2 if head_to_head else 4  # before goal difference, or only before lots
    order = best_first(np.concatenate([record[:cut], among_equals, record[cut:]]))
    return order, np.take_along_axis(record, order[None], axis=2)


def best_first(criteria: Floats) -> Ints:
    return np.asarray(np.lexsort(-criteria[::-1]))


def fill_shared_places(
    places: Sequence[Place], tables: Mapping[str, tuple[Ints, Floats]], opponents: Ints, drawn: Bools
) -> Ints:
    """Give places such as "3A/B/C" to the best teams of that rank, each to a place that lists its group.

    Organisers pick among the valid ways from a table of their own, so a pairing known to be `drawn` wins.
    """
    rank = places[0].rank - 1
    groups = sorted({group for place in places for group in place.groups})
    teams = np.column_stack([tables[group][0][:, rank] for group in groups])
    records = np.stack([tables[group][1][:, :, rank] for group in groups], axis=2)
    through = np.sort(best_first(records)[:, : len(places)], axis=1)
    teams = np.take_along_axis(teams, through, axis=1)

    barred = np.array([[group not in place.groups for place in places] for group in groups], dtype=np.int8)
    # A pairing that was drawn outweighs the place's list of groups.
    costs = barred[through] - 2 * drawn[teams[:, :, None], opponents[:, None, :]].astype(np.int8)
    # Few runs differ in which groups got through, so each distinct problem is solved once.
    problems = {cost.tobytes(): cost for cost in costs}
    solutions = {key: linear_sum_assignment(cost.T)[1] for key, cost in problems.items()}
    return np.take_along_axis(teams, np.array([solutions[cost.tobytes()] for cost in costs]), axis=1)
