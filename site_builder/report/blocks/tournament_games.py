"""The tournament slice: spread and total apart, by season and pooled, with no floor."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.draft import Draft
from site_builder.report.rows import NO_INTERVAL, TypedRow, table
from site_builder.report.verdicts import SIGMA, Evidence, Verdict
from site_builder.scoring.summarise import Summary, summarise
from site_builder.stats.intervals import Interval, interval
from site_builder.stats.statistics import average, root_mean_square, sd


@table("tournament", "season", "market")
class TournamentGames(TypedRow, kw_only=True):
    season: str
    market: str
    n: int
    rmse: float
    bias: float
    pred_sigma: float
    actual_sd: float
    residual_sd: float
    n_with_sigma: int | None = None
    sd_z: Interval = NO_INTERVAL
    status: Verdict | None = None
    evidence: Evidence | None = None


def rows(draft: Draft) -> Iterator[TypedRow]:
    cup = draft.of.settled.take(draft.of.settled.in_tournament)
    if not len(cup):
        return
    for season, summary in [*summarise(cup, "season").items(), ("pooled", Summary(cup))]:
        for line in summary.games.lines:
            if (known := ~np.isnan(line.error)).sum() < draft.fewest_games:
                continue
            error, sigma = line.error[known], line.sigma[known]
            row = TournamentGames(
                season=season,
                market=line.name,
                n=len(error),
                rmse=root_mean_square(error),
                bias=average(error),
                pred_sigma=average(sigma),
                actual_sd=sd(line.actual[known]).value,
                residual_sd=sd(error).value,
            )
            # Only the pooled rows are judged: among a dozen small brackets, one is off by chance.
            if summary.games is cup and not np.isnan(row.pred_sigma):
                row.sd_z = interval(sd(error / sigma), cup.pairings.take(known))
                row.n_with_sigma, row.status = row.sd_z.n, SIGMA.judge(row.sd_z)
                row.evidence = SIGMA.weigh(row.sd_z)
            yield row
