"""The single games worth naming: the biggest surprises, and the latest."""

from collections.abc import Iterator

import numpy as np

from site_builder.report.draft import Draft
from site_builder.report.rows import Fixture, Row, TypedRow, name_games, records, table
from site_builder.schema import fields as f
from site_builder.scoring.scored import Scored

SURPRISES = 10
LATEST = 10


class Game(Fixture, kw_only=True):
    pred_margin: float
    margin_sigma: float
    p_home: float
    p_draw: float
    p_away: float
    home_score: float
    away_score: float
    margin: float
    result: str | None
    p_result: float
    log_loss: float


@table("surprises", "match_id")
class Surprise(Game, kw_only=True):
    pass


@table("latest_forecasts", "match_id")
class LatestForecast(Game, kw_only=True):
    pass


def rows(draft: Draft) -> Iterator[TypedRow]:
    settled = draft.of.settled
    surprise = settled.log_loss if settled.has_chances.any() else np.abs(settled.error)
    surprise = np.nan_to_num(surprise, nan=-1, posinf=np.inf)
    cut = np.partition(surprise, -SURPRISES)[-SURPRISES] if len(surprise) > SURPRISES else 0
    candidates = np.flatnonzero(surprise >= max(cut, 0))
    worst = settled.row[candidates[np.argsort(-surprise[candidates], kind="stable")][:SURPRISES]]
    next_up = draft.upcoming.row[:LATEST]
    chosen = settled.whole.take(np.concatenate([worst, next_up[::-1], settled.row[::-1][:LATEST]]))
    for position, row in enumerate(_described(draft, chosen)):
        yield Surprise(**row) if position < len(worst) else LatestForecast(**row)


def _described(draft: Draft, games: Scored) -> list[Row]:
    forecast = {
        "pred_margin": games.field("pred_margin"),
        "margin_sigma": games.sigma,
        "p_home": games.chances[f.HOME],
        "p_draw": np.where(games.two_way, np.nan, games.chances[f.DRAW]),
        "p_away": games.chances[f.AWAY],
        "p_result": np.exp(-games.log_loss),
        "log_loss": games.log_loss,
    }
    withheld = games.pick(draft.games.withheld)
    figures = records(
        {name: np.where(withheld, np.nan, values) for name, values in forecast.items()}
        | {name: games.field(name) for name in ("home_score", "away_score")}
        | {
            "margin": games.margin,
            "result": [
                None if np.isnan(at) else f.OUTCOMES[int(at)] for at in games.result_for(games.two_way)
            ],
        }
    )
    return [name | figure for name, figure in zip(name_games(games.ledger, games.row), figures, strict=True)]
