"""What a scoreboard sets side by side: models, their versions, and the market's lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

import numpy as np

from site_builder.schema import fields as f
from site_builder.scoring.games import Games, Slice, with_market_forecasts
from site_builder.scoring.groupings import by_code, chosen_groupings, partition
from site_builder.scoring.scored import Scored
from site_builder.stats import Floats

VERSION_COLUMN = re.compile(r"version|revision|release|variant|^ver$", re.IGNORECASE)
VERSION_LABEL = re.compile(r"v\.? ?\d.*", re.IGNORECASE)
# The scores that entries can be ranked by, the best first.
METRICS = ("log_loss", "mae", "total_mae")


class Kind(StrEnum):
    MODEL = auto()
    VERSION = auto()
    OPENING = auto()
    CLOSING = auto()


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    kind: Kind
    model: str
    games: Scored

    @cached_property
    def losses(self) -> dict[str, Floats]:
        """For each of `METRICS` that it has in some game."""
        games = self.games
        every = zip(METRICS, (games.log_loss, games.error, games.total_error), strict=True)
        return {metric: np.abs(values) for metric, values in every if not np.isnan(values).all()}


def entries_of(one: Slice) -> Iterator[Entry]:
    """The model, and its versions if a `group_by` column is named or filled like one."""
    yield Entry(one.model, Kind.MODEL, one.model, one.settled)
    for name in chosen_groupings(one.settled):
        codes, labels = partition(one.settled, name)
        is_version = VERSION_COLUMN.search(name) or all(map(VERSION_LABEL.fullmatch, labels))
        if is_version and len(versions := by_code(codes, labels)) > 1:
            for label, games in versions.items():
                yield Entry(f"{one.model} {label}", Kind.VERSION, one.model, one.settled.take(games))
            return


def market_lines(games: Games) -> dict[Kind, Scored]:
    """The opening and the closing consensus, each scored as a model is. Its rows are those of the matches."""
    if not len(games.market.quote_status):
        return {}
    matches, every = games.matches.assign(margin_sigma=np.nan), np.arange(len(games.matches))
    return {
        kind: Scored(with_market_forecasts(matches, at), games.market, games.scoring, every)
        for kind, at in ((Kind.CLOSING, games.market.close), (Kind.OPENING, games.market.open))
        if not all(np.isnan(values).all() for values in (at.margin, at.chances[f.HOME], at.total))
    }


def line_entries(lines: dict[Kind, Scored], rivals: list[Slice]) -> Iterator[Entry]:
    """On the settled games that some model forecast."""
    if not lines:
        return
    is_forecast = np.zeros(len(rivals[0].settled.market.is_priced), bool)
    for one in rivals:
        is_forecast[one.settled.match] = True
    matches = np.flatnonzero(is_forecast & rivals[0].settled.market.is_priced)
    for kind, line in lines.items():
        if kind == Kind.CLOSING and any(one.model == f.MARKET_MODEL for one in rivals):
            continue
        games = line.take(matches)
        forecasts = ~np.isnan([games.log_loss, games.error, games.total_error])
        # A figure of one game would give away its line.
        if forecasts.any() and 1 not in forecasts.sum(axis=1):
            yield Entry(f"{kind} line", kind, f.MARKET_MODEL, games.take(np.asarray(forecasts.any(axis=0))))
