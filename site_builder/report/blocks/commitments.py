"""The pre-registered champion, and its kill criterion."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import reduce

import numpy as np

from site_builder.report.blocks.rivals import aligned
from site_builder.report.paired import on_common_ground
from site_builder.report.rows import Row, Tables
from site_builder.schema.fields import MARKET_MODEL
from site_builder.schema.spelling import plain
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.scored import at_stages, with_gaussian_chances
from site_builder.snapshot.preregistration import UNIFORM, Preregistration
from site_builder.stats import Bools, Floats, scores
from site_builder.stats.statistics import average, sd

STANDARD_ERRORS = 2
# How long a checkpoint waits for a missing result, or for more games of its stage.
GRACE = np.timedelta64(7, "D")
STAGE_GAMES = {"roundof32": 16, "roundof16": 8, "quarterfinal": 4, "semifinal": 2, "final": 1}


def champions(games: Games, promised: Preregistration, time: datetime | None) -> list[tuple[Slice, Tables]]:
    """Each competition's champion, with its tables."""
    competitions = dict.fromkeys(one.competition for one in games.slices)
    # Ties in later games must not take away the probabilities that a verdict rested on.
    games = replace(
        games, slices=tuple(replace(one, settled=with_gaussian_chances(one.settled)) for one in games.slices)
    )
    chosen = (_choose(games.rivals(competition), promised) for competition in competitions)
    return [
        (
            one,
            {
                "kill_criterion": [_kill_criterion(games, one, promised, time)],
                "champion_candidates": candidates,
            },
        )
        for one, candidates in chosen
        if one
    ]


def _choose(rivals: list[Slice], promised: Preregistration) -> tuple[Slice | None, list[Row]]:
    """The champion among one competition's models, and each candidate's score if it was chosen by rule."""
    if promised.champion:
        return next((one for one in rivals if one.model == promised.champion), None), []
    candidates = [one for one in rivals if one.model in promised.candidates or not promised.candidates]
    if promised.chosen_before is None:
        return max(candidates, key=lambda one: len(one.settled), default=None), []
    early = {
        one.model: one.settled.take(
            (one.settled.time < np.datetime64(promised.chosen_before)) & one.settled.has_chances
        )
        for one in candidates
    }
    early = {model: sample for model, sample in early.items() if len(sample)}
    common = reduce(np.intersect1d, [sample.match for sample in early.values()]) if early else np.empty(0)
    if not len(common):
        return None, []
    loss = {model: average(sample.log_loss[np.isin(sample.match, common)]) for model, sample in early.items()}
    best = min(loss, key=lambda model: loss[model])
    rows = [
        {"candidate": model, "n": len(common), "log_loss": value, "chosen": model == best}
        for model, value in loss.items()
    ]
    return next(one for one in candidates if one.model == best), rows


def _kill_criterion(games: Games, champion: Slice, promised: Preregistration, time: datetime | None) -> Row:
    """Judged once, on the games up to the checkpoint. Later games change nothing."""
    sample = champion.settled
    ours, theirs, observed = on_common_ground(sample, _baseline(games, champion, promised.baseline))
    ours, theirs = scores.log_loss(ours, observed), scores.log_loss(theirs, observed)
    counts = ~np.isnan(ours)
    if promised.chosen_before:
        # The games that chose the champion cannot also test it.
        counts &= sample.time >= np.datetime64(promised.chosen_before)
    counts, reached = _to_checkpoint(games, champion, promised, counts, time)
    ours, theirs = ours[counts], theirs[counts]
    ruined = bool(np.isinf(ours).any())
    gap = np.inf if ruined else average(ours - theirs)
    error = sd(ours - theirs).value / np.sqrt(len(ours)) if np.isfinite(gap) else np.nan
    over_limit = ruined or bool(gap > STANDARD_ERRORS * error)
    return {
        "status": "pending" if not (reached and len(ours)) else "fired" if over_limit else "passed",
        "n": len(ours),
        "difference": gap,
        "standard_error": error,
        "limit": STANDARD_ERRORS * error,
        "over_limit": over_limit,
        "champion_log_loss": average(ours),
        "baseline_log_loss": average(theirs),
        "baseline": promised.baseline,
        "is_chosen": promised.chosen_before is None or (time is not None and time >= promised.chosen_before),
        "lacks_probabilities": len(sample) > 0 and not sample.has_chances.any(),
        "first_game": str(sample.time[counts][0].astype("datetime64[m]")) + "Z"
        if len(ours) and not np.isnat(sample.time[counts][0])
        else None,
    }


def _baseline(games: Games, champion: Slice, name: str) -> Floats:
    sample = champion.settled
    if name == UNIFORM:
        return scores.uniform(sample.chances)
    for rival in games.rivals(champion.competition):
        if rival.model == name:
            return aligned(rival.settled.chances, rival.settled, sample)
    return games.market.close.chances[:, sample.match] if name == MARKET_MODEL else sample.chances * np.nan


def _to_checkpoint(
    games: Games, champion: Slice, promised: Preregistration, counts: Bools, time: datetime | None
) -> tuple[Bools, bool]:
    played = champion.settled.time
    if promised.checkpoint_games:
        return counts & (counts.cumsum() <= promised.checkpoint_games), bool(
            counts.sum() >= promised.checkpoint_games
        )
    now = np.datetime64(time or "NaT", "us")
    if date := promised.checkpoint_date:
        end = np.datetime64(date + timedelta(days=1) if date.time() == datetime.min.time() else date)
        is_waiting = (champion.unsettled.time < end).any() and now < end + GRACE
        return counts & (played < end), bool(now >= end and not is_waiting)
    if promised.checkpoint_stage and (
        games_to_end := _end_of_stage(games, champion, promised.checkpoint_stage, now)
    ):
        return counts & (np.arange(len(played)) < games_to_end), True
    return counts, False


def _end_of_stage(games: Games, champion: Slice, stage: str, now: np.datetime64) -> int | None:
    """How many settled games there are up to the stage's last, once it is known to be over."""
    at_stage = at_stages(games.ledger, [stage])
    done = np.flatnonzero(at_stage[champion.settled.row])
    if not len(done):
        return None
    last = champion.settled.time[done[-1]]
    # A ledger that grows by the day does not yet list the stage's other games.
    is_over = (
        len(done) >= STAGE_GAMES.get(plain(stage).removesuffix("s"), np.inf)
        or done[-1] < len(champion.settled) - 1
        or (champion.unsettled.time > last).any()
    ) and not at_stage[champion.unsettled.row].any()
    return int(done[-1]) + 1 if is_over or now >= last + GRACE else None
