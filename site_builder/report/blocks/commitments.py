"""The pre-registered champion, and its kill criterion."""

from datetime import datetime, timedelta
from enum import StrEnum, auto
from functools import reduce
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from site_builder.errors import InputError, quoted, suggest
from site_builder.report.rows import TABLES, Declared, Row, TypedRow, strict, table
from site_builder.schema.fields import MARKET_MODEL, Times
from site_builder.schema.spelling import plain
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.paired import pair_chances
from site_builder.scoring.scored import Scored
from site_builder.snapshot import Snapshot
from site_builder.snapshot.manifest import Verdict
from site_builder.snapshot.preregistration import UNIFORM, Preregistration
from site_builder.stats import Bools, Floats, scores
from site_builder.stats.statistics import average, sd

STANDARD_ERRORS = 2
# How long a checkpoint waits for a missing result, or for more games of its stage.
GRACE = np.timedelta64(7, "D")
STAGE_GAMES = {"roundof32": 16, "roundof16": 8, "quarterfinal": 4, "semifinal": 2, "final": 1}


class Status(StrEnum):
    PENDING = auto()
    FIRED = auto()
    PASSED = auto()


@table("kill_criterion")
class KillCriterion(TypedRow, kw_only=True):
    status: Status
    n: int
    difference: float
    standard_error: float
    limit: float
    over_limit: bool
    champion_log_loss: float
    baseline_log_loss: float
    baseline: str
    is_chosen: bool
    lacks_probabilities: bool
    first_game: str | None


@table("champion_candidates", "candidate")
class Candidate(TypedRow, kw_only=True):
    candidate: str
    n: int
    log_loss: float
    chosen: bool


class Champion(NamedTuple):
    competition: str
    model: str
    test: KillCriterion
    # Those that it was chosen from, if it was chosen by rule.
    candidates: list[Candidate]


def champions(games: Games, snapshot: Snapshot) -> list[Champion]:
    """Each competition's. A sealed verdict stands, and only a newly named champion gets another test."""
    found = [
        Champion(
            verdict.competition,
            verdict.model,
            _unsealed(KillCriterion, verdict.test),
            [_unsealed(Candidate, row) for row in verdict.candidates],
        )
        for verdict in snapshot.verdicts
    ]
    if not (promised := snapshot.preregistration):
        return found
    for competition in dict.fromkeys(one.competition for one in games.slices):
        judged = [verdict.model for verdict in snapshot.verdicts if verdict.competition == competition]
        if judged and promised.champion in (None, *judged):
            continue
        one, candidates = _choose(games.rivals(competition), promised)
        if one:
            test = _kill_criterion(games, one, promised, snapshot.time)
            found.append(Champion(competition, one.model, test, candidates))
    return found


def verdicts(games: Games, snapshot: Snapshot, judged_at: str) -> tuple[Verdict, ...]:
    """Those sealed already, and those of the checkpoints that this snapshot reaches."""
    terms = snapshot.preregistration.terms() if snapshot.preregistration else {}
    return snapshot.verdicts + tuple(
        Verdict(competition, model, judged_at, terms, _sealed(test), tuple(map(_sealed, candidates)))
        for competition, model, test, candidates in champions(games, snapshot)[len(snapshot.verdicts) :]
        if test.status != Status.PENDING
    )


def _sealed(row: TypedRow) -> Row:
    return {name: strict(value) for name, value in msgspec.structs.asdict(row).items()}


def _unsealed(kind: type[Declared], row: Row) -> Declared:
    """JSON has null for NaN, and text for infinity."""
    undefined = {
        name: np.nan for name, of in TABLES[kind].fields.items() if of is float and row.get(name) is None
    }
    try:
        return msgspec.convert(row | undefined, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(
            f"A verdict in manifest.json is damaged ({quoted(error)}). Restore the file."
        ) from None


def why_never_judged(games: Games, promised: Preregistration) -> str | None:
    """What would keep the checkpoint pending for ever, and what to do about it."""
    stage, baseline = promised.checkpoint_stage, promised.baseline
    if not (stage or promised.checkpoint_games or promised.checkpoint_date):
        return None
    if stage:
        listed = games.ledger["stage"].dropna().unique().tolist()
        if not listed:
            return "the checkpoint is a stage, but the ledger has no `stage` column. Add one, or use a date."
        # A knockout round is not in the ledger until its teams are known.
        known = [*listed, *games.scoring.tournament_stages]
        if plain(stage) not in map(plain, known):
            hint = suggest(stage, known)
            return f"the stage {quoted(stage)} is not in the ledger or in `tournament_stages`. {hint}"
    for competition in dict.fromkeys(one.competition for one in games.slices):
        champion, _ = _choose(games.rivals(competition), promised)
        if baseline in (*promised.candidates, champion and champion.model):
            return f"the baseline {quoted(baseline)} could be the champion. Name another `champion`."
    chances = [
        _chances(part) if one.model == baseline else part.market_chances
        for one in games.slices
        for part in (one.settled, one.unsettled)
        if baseline in (one.model, MARKET_MODEL)
    ]
    if baseline != UNIFORM and all(np.isnan(part).all() for part in chances):
        needs = "moneyline odds" if baseline == MARKET_MODEL else "probabilities, or a σ with its margins"
        return f"the baseline {quoted(baseline)} has no probabilities. Give it {needs}, or name another."
    return None


def _chances(games: Scored) -> Floats:
    """Margin and σ always give a chance here, so that later ties cannot undo what a verdict rested on."""
    return np.where(
        games.has_chances, games.chances, scores.gaussian_chances(games.spread.predicted / games.sigma)
    )


def _choose(rivals: list[Slice], promised: Preregistration) -> tuple[Slice | None, list[Candidate]]:
    """The champion among one competition's models, and each candidate's score if it was chosen by rule."""
    if promised.champion:
        return next((one for one in rivals if one.model == promised.champion), None), []
    candidates = [one for one in rivals if one.model in promised.candidates or not promised.candidates]
    if promised.chosen_before is None:
        return max(candidates, key=lambda one: len(one.settled), default=None), []
    end = np.datetime64(promised.chosen_before)
    early = {
        one.model: one.settled.take((one.settled.time < end) & ~np.isnan(_chances(one.settled)[0]))
        for one in candidates
    }
    early = {model: games for model, games in early.items() if len(games)}
    common = reduce(np.intersect1d, [games.match for games in early.values()]) if early else np.empty(0)
    if not len(common):
        return None, []
    loss = {
        model: average(scores.log_loss(_chances(games), games.observed)[np.isin(games.match, common)])
        for model, games in early.items()
    }
    best = min(loss, key=lambda model: loss[model])
    rows = [
        Candidate(candidate=model, n=len(common), log_loss=loss[model], chosen=model == best)
        for model in loss
    ]
    return next(one for one in candidates if one.model == best), rows


def _kill_criterion(
    games: Games, champion: Slice, promised: Preregistration, time: datetime | None
) -> KillCriterion:
    """Judged once, on the games up to the checkpoint. Later games change nothing."""
    settled = champion.settled
    chances = _chances(settled)
    paired = pair_chances(settled, _baseline(games, champion, promised.baseline, "settled"), ours=chances)
    counts = ~np.isnan(paired.ours)
    if promised.chosen_before:
        # The games that chose the champion cannot also test it.
        counts &= settled.time >= np.datetime64(promised.chosen_before)
    counts, reached = _to_checkpoint(champion, promised, counts, time)
    ours, theirs, times = paired.ours[counts], paired.theirs[counts], settled.time[counts]
    with np.errstate(invalid="ignore"):
        gaps = np.where(np.isinf(ours), np.inf, ours - theirs)
    gap, error, over_limit = _tested(gaps)
    if reached and len(gaps) and not over_limit:
        reached = not _missing_results_could_fire(games, champion, promised, gaps, times)
    is_judged = reached and len(ours) and champion.model != promised.baseline
    return KillCriterion(
        status=(Status.FIRED if over_limit else Status.PASSED) if is_judged else Status.PENDING,
        n=len(ours),
        difference=gap,
        standard_error=error,
        limit=STANDARD_ERRORS * error,
        over_limit=over_limit,
        champion_log_loss=average(ours),
        baseline_log_loss=average(theirs),
        baseline=promised.baseline,
        is_chosen=promised.chosen_before is None or (time is not None and time >= promised.chosen_before),
        lacks_probabilities=len(settled) > 0 and bool(np.isnan(chances[0]).all()),
        first_game=f"{times[0].astype('datetime64[m]')}Z" if len(times) and not np.isnat(times[0]) else None,
    )


def _tested(gaps: Floats) -> tuple[float, float, bool]:
    """The mean gap in log-loss, its standard error, and whether it is over the limit."""
    if (gaps == np.inf).any():
        return np.inf, np.nan, True
    gap = average(gaps)
    error = sd(gaps).value / np.sqrt(len(gaps)) if np.isfinite(gap) else np.nan
    return gap, error, bool(gap > STANDARD_ERRORS * error)


def _missing_results_could_fire(
    games: Games, champion: Slice, promised: Preregistration, gaps: Floats, times: Times
) -> bool:
    """Were each to go the worst way for the champion. So holding back the losers' results passes nothing."""
    waiting = champion.unsettled
    ours, theirs, _ = scores.over_same_outcomes(
        _chances(waiting), _baseline(games, champion, promised.baseline, "unsettled")
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        worst = np.fmax.reduce(np.log(theirs) - np.log(ours))
    is_due = (
        waiting.time < _end_of(promised.checkpoint_date)
        if promised.checkpoint_date
        else waiting.time <= times[-1]
    )
    if promised.checkpoint_stage:
        is_due |= waiting.at_stages([promised.checkpoint_stage])
    if promised.chosen_before:
        is_due &= waiting.time >= np.datetime64(promised.chosen_before)
    is_due &= ~np.isnan(worst) & np.isnan(waiting.field("called_off"))
    order = np.argsort(np.append(waiting.time[is_due], times), kind="stable")
    return _tested(np.append(worst[is_due], gaps)[order][: promised.checkpoint_games])[2]


def _baseline(games: Games, champion: Slice, name: str, part: Literal["settled", "unsettled"]) -> Floats:
    ours: Scored = getattr(champion, part)
    if name == UNIFORM:
        return scores.uniform(_chances(ours))
    for rival in games.rivals(champion.competition):
        if rival.model == name:
            return ours.aligned(theirs := getattr(rival, part), _chances(theirs))
    return ours.market_chances if name == MARKET_MODEL else np.full_like(ours.chances, np.nan)


def _end_of(date: datetime) -> np.datetime64:
    """A bare date includes its day."""
    return np.datetime64(date + timedelta(days=1) if date.time() == datetime.min.time() else date)


def _to_checkpoint(
    champion: Slice, promised: Preregistration, counts: Bools, time: datetime | None
) -> tuple[Bools, bool]:
    played = champion.settled.time
    if games := promised.checkpoint_games:
        return counts & (counts.cumsum() <= games), bool(counts.sum() >= games)
    now = np.datetime64(time or "NaT", "us")
    if date := promised.checkpoint_date:
        end = _end_of(date)
        is_waiting = (champion.unsettled.time < end).any() and now < end + GRACE
        return counts & (played < end), bool(now >= end and not is_waiting)
    if promised.checkpoint_stage and (
        games_to_end := _end_of_stage(champion, promised.checkpoint_stage, now)
    ):
        return counts & (np.arange(len(played)) < games_to_end), True
    return counts, False


def _end_of_stage(champion: Slice, stage: str, now: np.datetime64) -> int | None:
    """How many settled games there are up to the stage's last, once it is known to be over."""
    done = np.flatnonzero(champion.settled.at_stages([stage]))
    if not len(done):
        return None
    last = champion.settled.time[done[-1]]
    # A ledger that grows by the day does not yet list the stage's other games.
    is_over = (
        len(done) >= STAGE_GAMES.get(plain(stage).removesuffix("s"), np.inf)
        or done[-1] < len(champion.settled) - 1
        or (champion.unsettled.time > last).any()
    ) and not champion.unsettled.at_stages([stage]).any()
    return int(done[-1]) + 1 if is_over or now >= last + GRACE else None
