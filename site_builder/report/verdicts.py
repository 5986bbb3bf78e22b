"""Every verdict's code, and the rule that gives it. The words for each are in `content/`."""

from dataclasses import dataclass
from enum import StrEnum, auto
from math import inf

import numpy as np
from scipy.special import stdtrit

from site_builder.stats import Floats, Ints
from site_builder.stats.intervals import Interval
from site_builder.stats.sequential import ALPHA, boundary

MIN_GAMES_FOR_VERDICT = 30


class Verdict(StrEnum):
    TOO_FEW_GAMES = auto()
    NOT_MEASURABLY_OFF = auto()
    # Against another forecast.
    BETTER = auto()
    WORSE = auto()
    CANT_TELL_YET = auto()
    # Of σ.
    TOO_WIDE = auto()
    TOO_NARROW = auto()
    NO_SIGMA = auto()
    RISING = auto()
    INVERTED = auto()
    FLAT = auto()
    CONSTANT = auto()
    TOO_STEEP = auto()
    TOO_SHALLOW = auto()
    # Of the errors.
    UNDERRATES_HOME = auto()
    OVERRATES_HOME = auto()
    UNDERRATED = auto()
    OVERRATED = auto()
    TOO_LOW = auto()
    TOO_HIGH = auto()
    LIGHT = auto()
    HEAVY = auto()
    DIFFERS = auto()
    CONSISTENT = auto()
    IMPROVED = auto()
    WORSENED = auto()
    # Of probabilities.
    UNDER_CONFIDENT = auto()
    OVER_CONFIDENT = auto()
    LESS_OFTEN = auto()
    MORE_OFTEN = auto()
    # Against a line.
    BELOW_HALF = auto()
    ABOVE_HALF = auto()
    AWAY = auto()
    TOWARD = auto()
    # Of a group of games.
    NO_WEAK_SPOT = auto()
    # Of flat stakes.
    PROFIT = auto()
    LOSS = auto()
    # Of a correction.
    RECOMMENDED = auto()
    NO_GAIN = auto()
    NOT_NEEDED = auto()


class Evidence(StrEnum):
    """Strongest first."""

    CLEAR = auto()
    SUGGESTIVE = auto()
    NONE = auto()


@dataclass(frozen=True)
class Rule:
    """The verdicts for an interval that lies below the honest value, above it, or across it."""

    honest: float
    below: Verdict
    above: Verdict
    across: Verdict = Verdict.NOT_MEASURABLY_OFF
    too_few: Verdict = Verdict.TOO_FEW_GAMES
    # Those of `below` and `above` that are no flaw.
    harmless: tuple[Verdict, ...] = ()

    def judge(self, found: Interval) -> Verdict:
        if found.n < MIN_GAMES_FOR_VERDICT:
            return self.too_few
        if found.high < self.honest or found.value == -inf:
            return self.below
        return self.above if found.low > self.honest or found.value == inf else self.across

    def judge_if(self, found: Interval, evidence: Evidence) -> Verdict:
        """For a figure whose evidence was weighed by a stricter test than its own interval."""
        is_dismissed = evidence == Evidence.NONE and found.n >= MIN_GAMES_FOR_VERDICT
        return self.across if is_dismissed else self.judge(found)

    def weigh(self, found: Interval, picks: int = 1) -> Evidence:
        """Clear only past a bar that allows for looking every day, and for picking the worst of `picks`."""
        if self.judge(found) in (self.across, self.too_few):
            return Evidence.NONE
        is_clear = abs(found.value - self.honest) > boundary(found.n, ALPHA / picks) * found.standard_error
        return Evidence.CLEAR if is_clear or abs(found.value) == inf else Evidence.SUGGESTIVE


def weigh_search(z: Floats, n: Ints, tried: int) -> list[Evidence]:
    """For groups that are `z` standard errors to the bad, out of so many `tried`.

    One group in twenty is outside its 95% interval by luck, so here even signs allow for the number tried.
    """
    alpha, games = ALPHA / max(tried, 1), np.where(n >= MIN_GAMES_FOR_VERDICT, n, np.nan)
    is_suggestive = z > stdtrit(games - 1, 1 - alpha / 2)
    is_clear = is_suggestive & (z > boundary(games, alpha))
    weakest_first = list(reversed(Evidence))
    return [weakest_first[passed] for passed in np.add(is_suggestive, is_clear, dtype=int).tolist()]


# For our loss less theirs, so lower is better.
COMPARISON = Rule(
    0, Verdict.BETTER, Verdict.WORSE, Verdict.CANT_TELL_YET, Verdict.CANT_TELL_YET, (Verdict.BETTER,)
)
SIGMA = Rule(1, Verdict.TOO_WIDE, Verdict.TOO_NARROW)
BIAS = Rule(0, Verdict.UNDERRATES_HOME, Verdict.OVERRATES_HOME)
TEAM_BIAS = Rule(0, Verdict.UNDERRATED, Verdict.OVERRATED)
TOTAL_BIAS = Rule(0, Verdict.TOO_LOW, Verdict.TOO_HIGH)
CONFIDENCE = Rule(0, Verdict.UNDER_CONFIDENT, Verdict.OVER_CONFIDENT)


def judge_sigma(sd_z: Interval) -> Verdict:
    return SIGMA.judge(sd_z) if sd_z.n else Verdict.NO_SIGMA
