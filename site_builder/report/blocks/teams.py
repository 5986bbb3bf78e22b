"""Each team's record, and how far the model over-rates it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from site_builder.report.draft import Draft
from site_builder.report.rows import NO_INTERVAL, TypedRow, table
from site_builder.report.verdicts import (
    MIN_GAMES_FOR_VERDICT,
    TEAM_BIAS,
    TOTAL_BIAS,
    Evidence,
    Verdict,
    weigh_search,
)
from site_builder.schema import fields as f
from site_builder.scoring.lean import lean_of
from site_builder.scoring.scored import Scored
from site_builder.scoring.summarise import SIDED
from site_builder.stats import Ints
from site_builder.stats.grouped import Grouping
from site_builder.stats.intervals import Interval


@table("teams", "team")
class Team(TypedRow, kw_only=True):
    """`bias` is forecast less result from the team's side, so above 0 the team is over-rated."""

    team: str
    n: int
    won: int
    drawn: int
    lost: int
    metric: str
    # Of its games, those that have the kind of forecast that `metric` needs.
    n_bias: int
    bias: Interval
    verdict: Verdict
    evidence: Evidence


def rows(draft: Draft) -> Iterator[TypedRow]:
    """Only for a competition's leading model, since teams times models is too many rows."""
    games = draft.of.settled
    if not (draft.leads and len(games)):
        return
    names, lean = games.labels("home"), lean_of(games)
    home, away = games.home.astype(np.intp), games.away.astype(np.intp)
    is_sided = lean.metric in SIDED
    at_home, on_the_road = (
        Grouping(side, len(names)).means(lean.values, lean.least_variance) for side in (home, away)
    )
    means = at_home + (replace(on_the_road, total=-on_the_road.total) if is_sided else on_the_road)
    records = _records(games, home, len(names)) + _records(games, away, len(names))[:, ::-1]
    played = np.bincount(np.concatenate([home[home >= 0], away[away >= 0]]), minlength=len(names))
    playing = np.flatnonzero(played)
    means = means.take(playing)
    hidden = means.n < draft.fewest_games
    tried = int(np.count_nonzero(means.n >= MIN_GAMES_FOR_VERDICT))
    evidence = weigh_search(np.abs(means.z), means.n, tried)
    rule = TEAM_BIAS if is_sided else TOTAL_BIAS
    for team, (won, drawn, lost), bias, sure, is_hidden in zip(
        playing.tolist(), records[playing].tolist(), means.intervals(), evidence, hidden, strict=True
    ):
        yield Team(
            team=names[team],
            n=int(played[team]),
            won=won,
            drawn=drawn,
            lost=lost,
            metric=lean.metric,
            n_bias=bias.n,
            bias=NO_INTERVAL if is_hidden else bias,
            verdict=rule.judge_if(bias, sure),
            evidence=sure,
        )


def _records(games: Scored, side: Ints, teams: int) -> Ints:
    """For each team on this side, its games that were home wins, draws and away wins."""
    outcomes = len(f.OUTCOMES)
    cell = side * outcomes + games.result_for(games.two_way)
    # A game that is known only by its total has no outcome.
    cell = cell[(side >= 0) & ~np.isnan(cell)].astype(np.intp)
    return np.bincount(cell, minlength=teams * outcomes).reshape(teams, outcomes)
