"""Why each headline figure moved.

The earlier games are turned into the later ones a cause at a time, and the figure is worked out after each
step. So the parts add up to the whole move; how it is split between two causes depends on their order.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from site_builder.schema.fields import has_forecast
from site_builder.scoring import summarise
from site_builder.scoring.games import Games
from site_builder.scoring.scored import Scored
from site_builder.scoring.statuses import NOT_SETTLED
from site_builder.stats import Floats

# A forecast that changed in several ways is put under the first of these.
CAUSES = ("removed", "added", "forecasts_rewritten", "results_corrected", "settled")
FIGURES = ("rmse", "bias", "sd_z", "brier", "log_loss")
ROUNDING = 1e-12


@dataclass(frozen=True)
class Explanation:
    """For one model in one competition. New games are those that have a result for the first time."""

    competition: str
    model: str
    # For each figure, how much of its move each cause made.
    parts: dict[str, dict[str, float]]
    of_new_games: dict[str, float]
    # The row of the pairs whose new result was least expected.
    biggest_miss: int | None
    # A site withholds the lines that were scored, so its figures cannot be taken apart.
    is_blind: bool = False


def explain(pairs: pd.DataFrame, before: Games, after: Games) -> Iterator[Explanation]:
    earlier = {(one.competition, one.model): one for one in before.slices}
    rows_of = pairs.groupby(["competition", "model"], observed=True).indices
    is_blind = any(
        (games.withheld & ~has_forecast(games.ledger) & (games.ledger["status"] >= NOT_SETTLED)).any()
        for games in (before, after)
    )
    for new in after.slices:
        if (key := (new.competition, new.model)) in earlier and key in rows_of:
            found = _explain(pairs.iloc[rows_of[key]], earlier[key].settled, new.settled, key)
            yield replace(found, is_blind=is_blind)


def _explain(pairs: pd.DataFrame, old: Scored, new: Scored, key: tuple[str, str]) -> Explanation:
    earlier, later = _per_game(old, pairs["row_before"]), _per_game(new, pairs["row_after"])
    is_new = (pairs["is_played_before"].ne(True) & pairs["is_played_after"].eq(True)).to_numpy()
    # After each step, the games that have taken their later values.
    turned = np.logical_or.accumulate([pairs[cause].to_numpy(bool) for cause in CAUSES])
    steps = dict(zip(CAUSES, turned, strict=True)) | {"other_details": np.ones(len(pairs), bool)}
    parts: dict[str, dict[str, float]] = {}
    of_new_games = {}
    for name in FIGURES:
        statistic = summarise.FIGURES[name][0]
        parts[name], last = {}, statistic(earlier[name]).value
        for cause, is_later in steps.items():
            # A step that leaves no games has no figure; its effect passes to the next.
            if np.isfinite(figure := statistic(np.where(is_later, later[name], earlier[name])).value):
                parts[name] |= {cause: figure - last} if ROUNDING < abs(figure - last) < np.inf else {}
                last = figure
        of_new_games[name] = statistic(later[name][is_new]).value
    surprise = later["log_loss"][is_new]
    miss = np.abs(later["bias"][is_new]) if np.isnan(surprise).all() else surprise
    biggest = None if np.isnan(miss).all() else pairs.index[is_new][np.nanargmax(miss)]
    return Explanation(*key, parts, of_new_games, biggest)


def _per_game(games: Scored, ledger_rows: pd.Series) -> dict[str, Floats]:
    """What each figure is made from, for each of `ledger_rows`; NaN where that row is not a settled game."""
    position = pd.Index(games.row).get_indexer(ledger_rows.fillna(-1).astype(int))
    return {name: np.append(summarise.FIGURES[name][1](games), np.nan)[position] for name in FIGURES}
