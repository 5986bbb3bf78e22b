"""Each competition's models, versions and lines in one table, in a fair order."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from site_builder.report.comparison import gap_of
from site_builder.report.rows import NO_INTERVAL, TypedRow, table
from site_builder.report.verdicts import COMPARISON, MIN_GAMES_FOR_VERDICT, Evidence
from site_builder.schema import fields as f
from site_builder.scoring.entries import Entry, Kind, entries_of, line_entries, market_lines
from site_builder.scoring.games import Games, Slice
from site_builder.scoring.paired import Paired
from site_builder.scoring.scored import Scored
from site_builder.scoring.yardstick import Yardstick, choose_yardstick
from site_builder.stats import Floats
from site_builder.stats.intervals import Interval
from site_builder.stats.sequential import game_interval
from site_builder.stats.statistics import average, difference, mean, root_mean_square

MARKET_OF_METRIC = {"log_loss": "moneyline", "mae": "spread", "total_mae": "total"}


@table("scoreboard", "entry")
class Standing(TypedRow, kw_only=True):
    """Its scores are of the entry's own games. Its rank goes by `gap`: its `metric` less the yardstick's."""

    entry: str
    kind: Kind
    n: int
    # A level result is a miss. A forecast that favours neither side is no pick.
    n_picks: int
    winners_picked: int
    winners_share: float
    # Against the last spread.
    ats_won: int
    ats_lost: int
    ats_pushed: int
    ats_share: float
    mae: float
    rmse: float
    bias: float
    total_mae: float
    log_loss: float
    # For the closing line: the games in which some market's last quote is marked as an earlier one.
    n_pre_closing: int = 0
    rank: int | None = None
    metric: str | None = None
    yardstick: str | None = None
    n_shared: int = 0
    gap: Interval = NO_INTERVAL
    # For the best model, and a model's best version: the next best, and whether the lead is more than luck.
    ahead_of: str | None = None
    evidence: Evidence | None = None


def rows(games: Games) -> Iterator[tuple[str, str, Standing]]:
    """With the competition and the model of each, in order of rank."""
    competitions: dict[str, list[Slice]] = {}
    for one in games.slices:
        if len(one.settled):
            competitions.setdefault(one.competition, []).append(one)
    lines = market_lines(games)
    for competition, rivals in competitions.items():
        entries = [entry for one in rivals for entry in entries_of(one) if entry.losses]
        scored = {metric for entry in entries for metric in entry.losses}
        entries += [line for line in line_entries(lines, rivals) if scored & line.losses.keys()]
        # One rule for all: an entry that offers no draw would otherwise gain every game won in overtime.
        in_the_end = not all(one.three_way for one in rivals)
        board = {entry: _record(entry, in_the_end) for entry in entries}
        yardstick = choose_yardstick(entries) if len(entries) > 1 else None
        for entry in entries:
            if entry.kind == Kind.CLOSING:
                _say_if_early(entry, board[entry], yardstick)
        if yardstick:
            _rank(board, yardstick)
        elif len(entries) == 1:
            board[entries[0]].rank = 1
        for entry in sorted(entries, key=lambda entry: board[entry].rank or np.inf):
            yield competition, entry.model, board[entry]


def _record(entry: Entry, in_the_end: bool) -> Standing:
    games, spread = entry.games, entry.games.spread
    lean = np.where(games.has_chances, games.chances[f.HOME] - games.chances[f.AWAY], spread.predicted)
    right, wrong, level = _tally(lean, f.DRAW - (games.winner if in_the_end else games.outcome))
    won, lost, pushed = _against_spread(games)
    picks = right + wrong + level
    return Standing(
        entry=entry.name,
        kind=entry.kind,
        n=len(games),
        n_picks=picks,
        winners_picked=right,
        winners_share=right / picks if picks else np.nan,
        ats_won=won,
        ats_lost=lost,
        ats_pushed=pushed,
        ats_share=won / (won + lost) if won + lost else np.nan,
        rmse=root_mean_square(games.error),
        bias=average(games.error),
        mae=_score(entry, "mae"),
        total_mae=_score(entry, "total_mae"),
        log_loss=_score(entry, "log_loss"),
    )


def _score(entry: Entry, metric: str) -> float:
    return average(entry.losses[metric]) if metric in entry.losses else np.nan


def _against_spread(games: Scored) -> tuple[int, int, int]:
    line = games.spread
    return (
        _tally(line.predicted - line.close, line.actual - line.close)
        if len(games.market.quote_status)
        else (0, 0, 0)
    )


def _tally(lean: Floats, result: Floats) -> tuple[int, int, int]:
    """Of the games with a lean: those that went its way, the other way, and neither."""
    went = (np.sign(lean) * result)[np.abs(lean) > 1e-9]
    return int((went > 1e-9).sum()), int((went < -1e-9).sum()), int((np.abs(went) <= 1e-9).sum())


def _say_if_early(entry: Entry, row: Standing, yardstick: Yardstick | None) -> None:
    """The line is not called closing if most of the quotes that it is ranked by are earlier ones."""
    games = entry.games
    early = {
        metric: games.of_match(games.market.is_pre_closing(MARKET_OF_METRIC[metric])) & ~np.isnan(losses)
        for metric, losses in entry.losses.items()
    }
    row.n_pre_closing = int(np.logical_or.reduce(list(early.values())).sum())
    metric = yardstick.metric if yardstick and yardstick.metric in early else next(iter(early))
    if 2 * early[metric].sum() > np.count_nonzero(~np.isnan(entry.losses[metric])):
        row.entry = "pre-closing line"


def _rank(board: dict[Entry, Standing], yardstick: Yardstick) -> None:
    pairs = {entry: yardstick.pair(entry) for entry in board if yardstick.can_measure(entry)}
    most = max((paired.n for entry, paired in pairs.items() if entry is not yardstick.entry), default=0)
    if not most:
        return
    for entry, row in board.items():
        row.metric, row.yardstick = yardstick.metric, board[yardstick.entry].entry
        # One game's gap would give away its line.
        if entry in pairs and pairs[entry].n >= max(min(MIN_GAMES_FOR_VERDICT, most / 2), 2):
            row.n_shared = pairs[entry].n
            row.gap = Interval(0.0, row.n_shared) if entry is yardstick.entry else gap_of(pairs[entry])
    gaps = {entry: round(row.gap.value, 12) for entry, row in board.items() if not np.isnan(row.gap.value)}
    in_order, peers = sorted(gaps.values()), dict[str | None, list[Entry]]()
    for entry in sorted(gaps, key=gaps.__getitem__):
        board[entry].rank = bisect_left(in_order, gaps[entry]) + 1
        if entry.kind in (Kind.MODEL, Kind.VERSION):
            peers.setdefault(entry.model if entry.kind == Kind.VERSION else None, []).append(entry)
    for best, *others in peers.values():
        if others:
            lead = _lead(pairs[best], pairs[others[0]])
            is_ahead = COMPARISON.judge(lead) == COMPARISON.below
            board[best].ahead_of = others[0].name
            board[best].evidence = COMPARISON.weigh(lead, len(others)) if is_ahead else Evidence.NONE


def _lead(best: Paired, second: Paired) -> Interval:
    """One gap less the other, paired in the games that both have."""
    matches, places = np.unique(np.append(best.games.match, second.games.match), return_inverse=True)
    gaps = np.full((2, len(matches)), np.nan)
    gaps[0, places[: len(best.games)]], gaps[1, places[len(best.games) :]] = best.gap, second.gap
    return replace(game_interval(difference(*map(mean, gaps))), n=min(best.n, second.n))
