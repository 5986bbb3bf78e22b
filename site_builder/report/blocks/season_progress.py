"""Error and σ as the season goes on: cumulative rows, buckets, and the two gates."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from site_builder.report.draft import Draft
from site_builder.report.rows import NO_INTERVAL, Row, TypedRow, table
from site_builder.report.verdicts import BIAS, MIN_GAMES_FOR_VERDICT, Verdict, judge_sigma
from site_builder.scoring.scored import Scored
from site_builder.scoring.summarise import FIGURES, Summary, summarise
from site_builder.stats import Ints
from site_builder.stats.intervals import Interval, interval
from site_builder.stats.sequential import ALPHA
from site_builder.stats.statistics import difference

MEAN_GATE_TOLERANCE = 0.005
MEAN_GATE_MIN_SHARE = 0.1
# A gate is picked from a dozen cutoffs, so the test of what precedes it is stricter than 95%.
GATE_LEVEL = 0.99
LOOSE_INTERVAL = 0.1
FULL_BUCKET = 100
MAX_BUCKETS = 170
# A season is early until both teams have played this many. It is fixed, so that it is not picked to fit.
EARLY_GAMES = 10
UNKNOWN = -1
IS_OFF = (Verdict.TOO_WIDE, Verdict.TOO_NARROW)


class Stretch(TypedRow, kw_only=True):
    n: int
    rmse: float
    bias: float
    sd_z: Interval
    status: Verdict
    brier: float
    log_loss: float
    width_ratio: float


@table("cumulative", "cutoff")
class Cumulative(Stretch, kw_only=True):
    cutoff: int


@table("buckets", "games_played")
class Bucket(Stretch, kw_only=True):
    games_played: int | None
    pooled: bool


@table("season_parts", "part")
class SeasonPart(Stretch, kw_only=True):
    """Early games and later ones, with no floor."""

    part: str
    early_games: int = EARLY_GAMES


@table("gates")
class Gates(TypedRow, kw_only=True):
    mean_gate: int | None = None
    settles: bool = False
    rmse_before_gate: float = np.nan
    rmse_from_gate: float = np.nan
    sigma_gate: int | None = None
    sigma_gate_is_loose: bool | None = None
    next_cutoff: int | None = None
    sd_z_to_next_cutoff: float = np.nan
    status_to_next_cutoff: Verdict | None = None
    # The games from the σ gate up to this count are off, though the row that they start is not.
    sigma_off_until: int | None = None
    sd_z_while_off: float = np.nan
    off_again_at: int | None = None
    rmse: Interval
    bias: Interval
    bias_verdict: Verdict
    resamples_teams: bool
    buckets_judged: int
    buckets_off: int
    buckets_off_by_chance: float


@dataclass(frozen=True)
class _Season:
    """The games in order of games played, so that each row and bucket is a run of them."""

    games: Scored
    played: Ints

    @classmethod
    def of(cls, games: Scored) -> "_Season":
        played = np.nan_to_num(games.games_played, nan=UNKNOWN).clip(max=30_000).astype(np.int16)
        order = np.argsort(played, kind="stable")
        return cls(games.part(order), played[order].astype(np.intp))

    def between(self, low: int, high: int | None = None) -> slice:
        """A floor of 0 also takes in the games whose count is not known."""
        start = int(np.searchsorted(self.played, low)) if low else 0
        return slice(start, None if high is None else int(np.searchsorted(self.played, high)))

    def before_minus_after(self, figure: str, cutoff: int) -> Interval | None:
        statistic, values_of = FIGURES[figure]
        is_before = self.played < cutoff
        before, after = (
            statistic(np.where(side, values_of(self.games), np.nan)) for side in (is_before, ~is_before)
        )
        enough = min(before.n, after.n) >= MIN_GAMES_FOR_VERDICT
        return interval(difference(before, after), self.games.pairings, GATE_LEVEL) if enough else None


def rows(draft: Draft) -> Iterator[TypedRow]:
    season, floor = _Season.of(draft.of.above_floor), draft.of.floor
    cutoffs = [floor, *(cutoff for cutoff in draft.games.scoring.cutoffs if cutoff > floor)]
    cumulative = _cumulative(season, cutoffs, draft)
    buckets = [
        Bucket(games_played=None if played == UNKNOWN else played, pooled=pooled, **_stretch(summary, draft))
        for (played, pooled), summary in summarise(season.games, _buckets(season.played)).items()
    ]
    judged = [row for row in buckets if row.status in (*IS_OFF, Verdict.NOT_MEASURABLY_OFF)]
    overall = Summary(season.games)
    bias = overall.interval("bias")
    yield from (*cumulative, *buckets, *_parts(draft))
    yield Gates(
        **_mean_gate(season, cumulative),
        **_sigma_gate(season, cumulative),
        rmse=overall.interval("rmse"),
        bias=bias,
        bias_verdict=BIAS.judge(bias),
        resamples_teams=bias.resamples_teams,
        buckets_judged=len(judged),
        buckets_off=sum(row.status in IS_OFF for row in judged),
        buckets_off_by_chance=ALPHA * len(judged),
    )


def headline_rows(draft: Draft) -> Iterator[TypedRow]:
    """Those that the findings on σ rest on."""
    yield from _cumulative(_Season.of(draft.of.above_floor), [draft.of.floor], draft)
    yield from islice(_parts(draft), 1)


def _cumulative(season: _Season, cutoffs: list[int], draft: Draft) -> list[Cumulative]:
    summaries = summarise(season.games, {at: season.between(at) for at in cutoffs})
    return [Cumulative(cutoff=cutoff, **_stretch(summary, draft)) for cutoff, summary in summaries.items()]


def _parts(draft: Draft) -> Iterator[SeasonPart]:
    played = draft.of.settled.games_played
    parts = summarise(draft.of.settled, {"early": played < EARLY_GAMES, "later": played >= EARLY_GAMES})
    if len(parts) == 2:
        yield from (SeasonPart(part=part, **_stretch(summary, draft)) for part, summary in parts.items())


def _stretch(summary: Summary, draft: Draft) -> Row:
    """The fields of `Stretch`."""
    sd_z = summary.interval("sd_z")
    is_shown = summary.n >= draft.fewest_games
    figures = {
        name: summary.value(name) if is_shown else np.nan for name in ("rmse", "bias", "brier", "log_loss")
    }
    return figures | {
        "n": summary.n,
        "sd_z": sd_z,
        "status": judge_sigma(sd_z),
        "width_ratio": sd_z.width_ratio,
    }


def _buckets(played: Ints) -> dict[tuple[int, bool], slice]:
    """By count of games played, and whether later counts are pooled in, as the thin end is into the last."""
    if not len(played):
        return {}
    starts = np.flatnonzero(np.diff(played, prepend=UNKNOWN - 1))
    sizes = np.diff(starts, append=len(played))
    last_full = np.flatnonzero(sizes >= min(FULL_BUCKET, np.median(sizes) / 4))[-1]
    starts = starts[: min(last_full + 2, MAX_BUCKETS)]
    return {
        (int(played[start]), bool(played[end - 1] > played[start])): slice(start, end)
        for start, end in zip(starts, [*starts[1:], len(played)], strict=True)
    }


def _mean_gate(season: _Season, cumulative: list[Cumulative]) -> Row:
    large = [row for row in cumulative if row.n >= MEAN_GATE_MIN_SHARE * len(season.games) and row.rmse >= 0]
    if not large:
        return {}
    lowest = min(row.rmse for row in large)
    gate = next(row for row in large if row.rmse <= lowest * (1 + MEAN_GATE_TOLERANCE))
    gap = season.before_minus_after("rmse", gate.cutoff)
    before = season.games.part(slice(season.between(gate.cutoff).start))
    return {
        "mean_gate": gate.cutoff,
        "settles": bool(gap and gap.low > 0),
        "rmse_before_gate": Summary(before).value("rmse"),
        "rmse_from_gate": gate.rmse,
    }


def _sigma_gate(season: _Season, cumulative: list[Cumulative]) -> Row:
    """A later row may hold 1 only by having a wider interval, so it must also differ from earlier games."""
    for position, row in enumerate(cumulative):
        if row.status != Verdict.NOT_MEASURABLY_OFF:
            continue
        if position and not (
            (change := season.before_minus_after("sd_z", row.cutoff)) and change.excludes(0)
        ):
            continue
        later = cumulative[position + 1 :]
        gate: Row = {
            "sigma_gate": row.cutoff,
            "sigma_gate_is_loose": max(1 - row.sd_z.low, row.sd_z.high - 1) > LOOSE_INTERVAL,
            "off_again_at": next((other.cutoff for other in later if other.status in IS_OFF), None),
        }
        if not later:
            return gate
        ends = {later[0].cutoff, max(later[0].cutoff, EARLY_GAMES)}
        firsts = summarise(season.games, {end: season.between(row.cutoff, end) for end in sorted(ends)})
        found = {end: summary.interval("sd_z") for end, summary in firsts.items()}
        for end, sd_z in found.items():
            if judge_sigma(sd_z) in IS_OFF:
                gate |= {"sigma_off_until": end, "sd_z_while_off": sd_z.value}
        sd_z = found.get(later[0].cutoff, NO_INTERVAL)
        return gate | {
            "next_cutoff": later[0].cutoff,
            "sd_z_to_next_cutoff": sd_z.value,
            "status_to_next_cutoff": judge_sigma(sd_z),
        }
    return {}
