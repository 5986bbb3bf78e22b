"""Games as table rows. End tags that HTML does not need are left out, since rows are many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from markupsafe import escape

from site_builder.errors import printable
from site_builder.schema import fields as f
from site_builder.scoring.groupings import local_days
from site_builder.scoring.statuses import LATE, SETTLED
from site_builder.site.formats import match_name, num, pct, when
from site_builder.site.games.listing import NO_RESULT, UPCOMING, Listing
from site_builder.site.games.phrases import Phrases
from site_builder.stats import Floats, Ints

# A row differs a little with where it is shown.
ON_HOME_PAGE, ON_AWAY_PAGE, ON_GAMES_PAGE = range(3)
TIMINGS = {"sealed": "Sealed", "stated": "Stated", "late": "Late", "unproven": "Unproven"}
# A table's shape is the set of these that hold for any of its rows.
FACTS = ("date", "clock", "home", "neutral", "forecast", "withheld", "result", "pick", *TIMINGS)


@dataclass(frozen=True)
class Rows:
    shape: frozenset[str]
    html: memoryview


def text(name: str) -> str:
    return str(escape(printable(name)))


class GameRows:
    """`team` gives each game's home and away side's place in `names` and `slugs`, or −1."""

    def __init__(self, listing: Listing, team: Ints, names: Sequence[str], slugs: Sequence[str]) -> None:
        self._listing, self._games, self._team = listing, listing.games, team
        self._say = say = Phrases()
        self._names, self._slugs = list(map(text, names)), slugs
        is_neutral = self._games.is_neutral
        unnamed = [
            say.first([(is_neutral, "First side")], "Home"),
            say.first([(is_neutral, "Second side")], "Away"),
        ]
        self._sides = np.where(team < 0, unnamed, say.add(self._names)[team])
        self._facts = np.zeros(len(listing), np.int16)
        cells = {
            "date": self._date(),
            "game": self._game(),
            "neutral": [say.first([(is_neutral, " <small>neutral</small>")])],
            "forecast": self._forecast(),
            "result": self._result(),
            "pick": self._pick(),
            "timing": self._timing(),
        }
        self._note(home=~is_neutral, neutral=is_neutral)
        pieces = [(cell, piece) for cell, column in cells.items() for piece in column if piece.any()]
        self._cells = [cell for cell, _ in pieces]
        self._numbers = np.empty((3, len(listing), len(pieces) + 1), np.int32)
        self._numbers[..., 0] = say.add(["\n<tr>"])[0]
        for column, (_, piece) in enumerate(pieces, 1):
            self._numbers[..., column] = piece
        self._layout = cache(self._layout_of)

    def table(self, games: Ints, shown_on: Ints | int) -> Rows:
        shape, columns = self._layout(int(np.bitwise_or.reduce(self._facts[games])))
        return Rows(shape, self._say.join(self._numbers[shown_on, games].take(columns, axis=1)))

    def _layout_of(self, facts: int) -> tuple[frozenset[str], Ints]:
        """A column that would be empty is left out, and so is what every row would say alike."""
        shape = frozenset(fact for bit, fact in enumerate(FACTS) if facts >> bit & 1)
        shown = {"game", *shape}
        shown -= set() if "home" in shape else {"neutral"}
        shown |= {"timing"} if len(shape & TIMINGS.keys()) > 1 else set()
        return shape, np.flatnonzero([True, *(cell in shown for cell in self._cells)])

    def _note(self, **facts: np.ndarray) -> None:
        for fact, holds in facts.items():
            self._facts |= holds.astype(np.int16) << FACTS.index(fact)

    def _side(self, lead: Floats) -> Ints:
        """The name of whichever side leads."""
        return np.select([lead > 0, lead < 0], list(self._sides))

    def _date(self) -> Iterator[Ints]:
        games, days = self._games, local_days(self._games)
        kickoff = np.where(games.field("kickoff_is_date"), f.NO_TIME, games.field("kickoff"))
        local = pd.DatetimeIndex(kickoff, tz="UTC").tz_convert(games.scoring.timezone).tz_localize(None)
        minutes = np.floor((local.to_numpy() - days) / np.timedelta64(1, "m"))
        self._note(date=~np.isnat(days), clock=~np.isnan(minutes))
        dated = self._say.of(days, lambda day: f"<td>{when(day.isoformat())}")
        yield np.where(dated, dated, self._say.add(["<td>"])[0])
        yield self._say.of(minutes, lambda minute: f", {minute // 60:02.0f}:{minute % 60:02.0f}")

    def _game(self) -> Iterator[Ints]:
        say, team = self._say, self._team
        has_teams = (team >= 0).any(axis=0)
        ids = self._games.ledger["match_id"].take(self._games.row[~has_teams])
        by_id = np.zeros(len(self._games), np.int32)
        by_id[~has_teams] = say.add(f"<th>{text(match_name({'match_id': id_}))}" for id_ in ids)[:-1]
        for side, before in enumerate(("<th>", " v ")):
            unnamed = np.where(has_teams, self._sides[side], by_id if side == 0 else 0)
            yield say.first([(has_teams & (team[side] < 0), before)]) * (has_teams & (team[side] < 0))
            own = say.add(before + name for name in self._names)
            beside, below = (
                say.add(
                    f'{before}<a href="{folder}{slug}.html">{name}</a>'
                    for name, slug in zip(self._names, self._slugs, strict=True)
                )
                for folder in ("", "teams/")
            )
            places = np.array([own, beside, below] if side == 0 else [beside, own, below])
            yield np.where(team[side] < 0, unnamed, places[:, team[side]])

    def _forecast(self) -> Iterator[Ints]:
        """As in "Duke by 6.5, 72%", or "Mexico 48%, draw 27%"."""
        say, games, lean = self._say, self._games, self._listing.lean
        known = self._listing.forecast
        margin = known(games.field("pred_margin"))
        chance = known(np.where(lean < 0, games.chances[f.AWAY], games.chances[f.HOME]))
        # A margin can favour one side, and the chances the other.
        is_split, has_margin = margin * lean < 0, np.abs(margin) > 0
        self._note(forecast=~self._listing.withheld, withheld=self._listing.withheld)
        yield say.first([(lean == 0, "<td>Even")], "<td>")
        yield self._side(np.where(is_split, margin, lean))
        yield say.of(
            np.where(has_margin, _rounded(np.abs(margin), 1), np.nan),
            lambda by: f" by {num(by, 1) if by else '&lt;0.1'}",
        )
        has_chance = ~np.isnan(chance)
        yield say.first([(is_split, "; "), (has_chance & (has_margin | (lean == 0)), ",")])
        yield self._side(np.where(is_split, lean, 0))
        yield self._percent(chance, " ")
        yield self._percent(known(np.where(games.two_way, np.nan, games.chances[f.DRAW])), ", draw ")
        # What is forecast of the score alone is shown where nothing is said of the sides.
        others = {"Total": games.field("pred_total")} | {
            "Both score" if name == "p_btts" else name[2:].replace("_", " ").capitalize(): games.field(name)
            for name in f.question_fields(games.ledger)
        }
        is_first = np.isnan(lean)
        for label, given in others.items():
            if (is_given := np.isnan(lean) & ~np.isnan(known(given))).any():
                values = np.where(is_given, given, np.nan)
                yield say.first([(is_given & is_first, label), (is_given, f", {label.lower()}")])
                is_first = is_first & ~is_given
                if label == "Total":
                    yield say.of(_rounded(values, 1), lambda total: f" {num(total, 1)}")
                else:
                    yield self._percent(values, " ")

    def _percent(self, chances: Floats, before: str) -> Ints:
        whole = np.round(chances * 100)
        # Kept off 0 and 100, so that what is nearly certain is not called certain.
        near = np.where((chances > 0) & (chances < 1), np.clip(whole, 0.1, 99.9), whole)
        return self._say.of(near / 100, lambda chance: before + text(pct(chance, 0)))

    def _result(self) -> Iterator[Ints]:
        """The score, or failing that the winner; or else why there is neither."""
        say, games, listing = self._say, self._games, self._listing
        is_played, lead = ~np.isnan(listing.result), f.DRAW - listing.result
        has_score = is_played & ~np.isnan(games.points)
        self._note(result=listing.kind != UPCOMING)
        yield say.first(
            [
                (has_score, "<td class=s>"),
                (listing.result == f.DRAW, "<td class=r>Draw"),
                (listing.kind != NO_RESULT, "<td class=r>"),
                (listing.is_cancelled, "<td class=r>Cancelled"),
                (games.field("called_off") == 0, "<td class=r>Postponed"),
                (listing.is_overdue, "<td class=r>Overdue"),
            ],
            "<td class=r>Awaited",
        )
        for before, side in (("", "home_score"), ("–", "away_score")):
            yield say.of(np.where(has_score, games.field(side), np.nan), f"{before}{{:.12g}}".format)
        by = np.where(is_played & ~has_score & (lead != 0), np.abs(games.margin), np.nan)
        yield self._side(np.where(has_score, 0, lead))
        yield say.first([(is_played & ~has_score & (lead != 0) & ~(by > 0), " won")])
        yield say.of(np.where(by > 0, by, np.nan), " by {:.12g}".format)
        lost, drawn, won, _ = say.add(f" <b>{letter}</b>" for letter in "LDW")
        letters = [
            np.select([own > 0, own < 0, own == 0], [won, lost, drawn]) * has_score for own in (lead, -lead)
        ]
        yield np.array([*letters, np.zeros_like(letters[0])])
        is_tiebreak = has_score & (games.margin == 0) & (np.abs(f.DRAW - games.winner) == 1)
        in_overtime = is_played & (games.field("overtime") == 1) & ~is_tiebreak
        yield say.first([(is_tiebreak, " <small>"), (in_overtime, " <small>overtime</small>")])
        yield self._side(np.where(is_tiebreak, f.DRAW - games.winner, 0))
        yield say.first([(is_tiebreak, " won the tiebreak</small>")])

    def _pick(self) -> Iterator[Ints]:
        listing = self._listing
        is_unscored = ~np.isnan(listing.result) & (listing.status != SETTLED)
        self._note(pick=listing.is_judged | is_unscored)
        yield self._say.first(
            [
                (listing.is_right, "<td class=y>Right"),
                (listing.is_judged, "<td class=n>Wrong"),
                (is_unscored, "<td class=p>Not scored"),
            ],
            "<td class=p>–",
        )

    def _timing(self) -> Iterator[Ints]:
        games = self._games
        late, sealed = self._listing.status == LATE, games.sealed_in_time
        timing = np.select([late, sealed, games.issued_in_time], [2, 0, 1], 3)
        timing[self._listing.withheld] = -1
        self._note(**{name: timing == code for code, name in enumerate(TIMINGS)})
        yield self._say.add(f"<td class=t>{word}" for word in (*TIMINGS.values(), ""))[:-1][timing]


def _rounded(values: Floats, digits: int) -> Floats:
    """Few distinct values, each of which prints as those that it stands for do."""
    rounded = np.round(values, digits)
    # NumPy and printing can round a half differently, so those are left as they are.
    return np.where(np.abs(values - rounded) > 0.499 / 10**digits, values, rounded)
