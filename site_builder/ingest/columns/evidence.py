"""What a file's recognised columns say of each game. Any other column has to fit this to be believed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from site_builder.errors import InputError
from site_builder.ingest.checks.agreement import MIN_GAMES, agreement, correlation
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import chances_in, parse_flags
from site_builder.ingest.columns.results import read_results
from site_builder.ingest.values.numbers import parse_numbers, read_prices
from site_builder.ingest.values.scores import parse_scores
from site_builder.schema import fields as f
from site_builder.stats import Floats

# Two forecasts of the same games are seldom less correlated than this, and two of different things more.
ALIKE = 0.5
# A t statistic that a column with no bearing on the results reaches once in 40 times.
FOLLOWS = 2
# A pick may part from its forecast in a few close games.
NEARLY_ALWAYS = 0.95
FEWEST = 10


@dataclass(frozen=True)
class Evidence:
    """Each value is from the home side's view, and is NaN where the file does not say."""

    layout: Layout

    @cached_property
    def margin(self) -> Floats:
        return f.margin_of(self._results)

    @cached_property
    def total(self) -> Floats:
        return f.total_of(self._results)

    @cached_property
    def result(self) -> Floats:
        """The margin, or its sign by the winner, or by a pick and its mark of right or wrong."""
        layout, lead = self.layout, f.lead_of(self._results)
        marks = [one.column for one in layout.candidates if one.field == "pick_won" and one.is_sure]
        if np.isnan(lead).all() and marks and not layout.mentions("draw"):
            return self.pick * (2 * parse_flags(layout.sheet, marks[0]) - 1)
        return lead

    @cached_property
    def pick(self) -> Floats:
        return self.layout.for_home(self.layout.picks[0]) if self.layout.picks else self._nothing

    @cached_property
    def chance(self) -> Floats:
        """The home side's chance less the visitor's, by the first model."""
        layout = self.layout.by_model()[0]
        if layout.has("p_pick"):
            return self.pick * (2 * chances_in(layout.sheet, layout.columns["p_pick"]) - 1)
        return self.lead_in({field: layout.columns.get(field) for field in f.PROBABILITY_FIELDS})

    @cached_property
    def forecast(self) -> Floats:
        """Positive where the home side is favoured: by the chances, or else the margin."""
        if np.isnan(self.chance).all():
            by_scores = self._numbers("pred_home_score") - self._numbers("pred_away_score")
            return np.where(np.isnan(by_scores), self._numbers("pred_margin"), by_scores)
        return self.chance

    @cached_property
    def market(self) -> Floats:
        """By its prices, or else by its spread, whose sign may be either way."""
        if not self.layout.has("home_price", "away_price"):
            lines = self._numbers("spread_line")
            return -lines if (lines > 0).any() and (lines < 0).any() else self._nothing
        columns = [self.layout.columns[field] for field in ("home_price", "away_price")]
        home, away = (
            1 / np.where(odds > 1, odds, np.nan) for odds in read_prices(self.layout.sheet, columns).values()
        )
        return np.asarray((home - away) / (home + away))

    def lead_in(self, chances: dict[str, int | None]) -> Floats:
        columns = map(chances.get, f.PROBABILITY_FIELDS)
        sheet = self.layout.sheet
        return f.lead_in_chances(*(self._nothing if at is None else chances_in(sheet, at) for at in columns))

    def bears_out(self, lead: Floats) -> bool:
        """Whether a supposed forecast goes with the results, the market or the model's other forecast."""
        if abs(agreement(lead, self.result)) > FOLLOWS or share_agreeing(lead, self.pick) >= NEARLY_ALWAYS:
            return True
        return any(are_alike(lead, other) for other in (self.forecast, self.market))

    def tells_against(self, lead: Floats) -> bool:
        """Whether it is plainly about something else. Even a poor model follows the market."""
        is_judged = any(correlation(lead, other)[1] >= MIN_GAMES for other in (self.forecast, self.market))
        follows = any(abs(agreement(lead, other)) > 2 * FOLLOWS for other in (self.forecast, self.market))
        return is_judged and bool(np.nanstd(lead) > 0) and not (follows or self.bears_out(lead))

    def is_a_forecast(self, sides: Floats) -> bool:
        """Whether a column of teams is too true to the forecast to be the result."""
        return any(share_agreeing(sides, other) >= NEARLY_ALWAYS for other in (self.forecast, self.pick))

    def marks_the_pick(self, flag: int) -> bool:
        """Whether a yes is the pick's or the home side's. They part only where the visitor is picked."""
        layout = self.layout
        said, says = parse_flags(layout.sheet, flag) - 0.5, layout.name(flag).says
        # In a team's own row, win, loss and draw are that team's: a pick is never drawn.
        if layout.sides.scheme == "team" and (layout.for_home(flag) == 0).any():
            return False
        if layout.names_a_team:
            # With no chances to go by, picks win more often than not.
            fit = np.nansum((said * np.where(np.isnan(self.chance), 1, -self.chance))[self.pick < 0])
            return "number" not in layout.looks(flag) or ("actual" not in says and bool(fit >= 0))
        said = said[(self.forecast < 0) & ~np.isnan(said)]
        # A model with no skill sees the home side win a little over half of these games.
        is_clear = said.sum() > max(1.25 * np.sqrt(len(said)), 0.08 * len(said))
        return "actual" not in says and bool(is_clear or (layout.is_graded_in_words(flag) and said.sum() > 0))

    @cached_property
    def _results(self) -> pd.DataFrame:
        layout = self.layout
        try:
            results = read_results(replace(layout, sheet=layout.sheet.afresh()))
        except InputError:
            # It is reported when the rows are read.
            results = {}
        return f.complete(results, f.RESULT_FIELDS, len(layout.sheet))

    @property
    def _nothing(self) -> Floats:
        return np.full(len(self.layout.sheet), np.nan)

    def _numbers(self, field: str) -> Floats:
        layout = self.layout.by_model()[0]
        return parse_numbers(layout.sheet, layout.columns[field])[0] if layout.has(field) else self._nothing


def margin_in(layout: Layout, columns: Mapping[str, int]) -> Floats:
    """From a margin, from the home side's score and the visitor's, or from a score in one cell."""
    if text := [at for field, at in columns.items() if field in ("score", "pred_score")]:
        first, second, *_ = parse_scores(layout.sheet, text[0])
        return first - second
    numbers = {field: parse_numbers(layout.sheet, at)[0] for field, at in columns.items()}
    return np.asarray(sum(-values if "away" in field else values for field, values in numbers.items()))


def are_alike(one: Floats, other: Floats) -> bool:
    """Whichever way round: a reversed sign is for the plausibility check to find."""
    r, n = correlation(one, other)
    return n >= FEWEST and abs(r) > ALIKE


def share_agreeing(one: Floats, other: Floats) -> float:
    """Of the games in which both take a side, the share in which it is the same. NaN if they are few."""
    same, opposed = np.sum(one * other > 0), np.sum(one * other < 0)
    return float(same / (same + opposed)) if same + opposed >= FEWEST else np.nan


def are_copies(one: Floats, other: Floats, rounding: float) -> bool:
    """But for their signs, in nearly all the rows where they are clear of zero."""
    gaps = np.abs(np.abs(one) - np.abs(other))[(np.abs(other) > 10 * rounding) & ~np.isnan(one)]
    return len(gaps) >= 5 and bool(np.mean(gaps <= rounding) > 0.8)
