"""What each cell of a game's row says. End tags that HTML does not need are left out, since rows are many."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from markupsafe import escape

from site_builder.errors import printable
from site_builder.schema import fields as f
from site_builder.scoring.groupings import local_days
from site_builder.scoring.statuses import LATE, SETTLED
from site_builder.site.formats import num, pct, when
from site_builder.site.games.listing import NO_RESULT, UPCOMING, Listing
from site_builder.site.games.phrases import Phrases
from site_builder.stats import Bools, Floats, Ints

TIMINGS = ("late", "sealed", "stated", "unproven")


def text(name: str) -> str:
    return str(escape(printable(name)))


class Cells:
    """Each cell's method yields its phrases in order, for every game at once.

    A phrase that depends on where it is shown has three rows: for the home side's page, the away side's, and
    any other. `team` gives each game's home and away side's place in `names` and `slugs`, or −1.
    """

    def __init__(
        self, listing: Listing, team: Ints, names: Sequence[str], slugs: Sequence[str], say: Phrases
    ) -> None:
        self._listing, self._games, self._team, self._say = listing, listing.games, team, say
        self._names, self._slugs = list(map(text, names)), slugs
        unnamed = [
            say.first([(listing.games.is_neutral, "First side")], "Home"),
            say.first([(listing.games.is_neutral, "Second side")], "Away"),
        ]
        self._sides = np.where(team < 0, unnamed, say.add(self._names)[team])
        # What a table's headings and caption depend on, for each game.
        self.facts: dict[str, Bools] = {}

    def _side(self, lead: Floats) -> Ints:
        """The name of whichever side leads."""
        return np.select([lead > 0, lead < 0], list(self._sides))

    def date(self) -> Iterator[Ints]:
        games, days = self._games, local_days(self._games)
        kickoff = np.where(games.field("kickoff_is_date"), f.NO_TIME, games.field("kickoff"))
        local = pd.DatetimeIndex(kickoff, tz="UTC").tz_convert(games.scoring.timezone).tz_localize(None)
        minutes = np.floor((local.to_numpy() - days) / np.timedelta64(1, "m"))
        self.facts.update(date=~np.isnat(days), clock=~np.isnan(minutes))
        dated = self._say.of(days, lambda day: f"<td>{when(day.isoformat())}")
        yield np.where(dated, dated, self._say.add(["<td>"])[0])
        yield self._say.of(minutes, lambda minute: f", {minute // 60:02.0f}:{minute % 60:02.0f}")

    def game(self) -> Iterator[Ints]:
        """A team is linked, except on its own page. A game with no names goes by its id, if given one."""
        say, team, is_neutral = self._say, self._team, self._games.is_neutral
        is_nameless = (team[0] < 0) & (team[1] < 0) & (self._games.field("id_given") == 1)
        ids = self._games.ledger["match_id"].take(self._games.row[is_nameless])
        by_id = np.zeros(len(self._games), np.int32)
        by_id[is_nameless] = say.add(map(text, ids))[:-1]
        beside, below = (
            say.add(
                f'<a href="{folder}{slug}.html">{name}</a>'
                for name, slug in zip(self._names, self._slugs, strict=True)
            )[team]
            for folder in ("", "teams/")
        )
        beside, below = (np.where(team < 0, self._sides, links) for links in (beside, below))
        self.facts.update(home=~is_neutral)
        yield say.add(["<th>"])[:1]
        yield np.where(is_nameless, by_id, [self._sides[0], beside[0], below[0]])
        yield say.first([(~is_nameless, " v ")])
        yield np.where(is_nameless, 0, [beside[1], self._sides[1], below[1]])

    def neutral(self) -> Iterator[Ints]:
        yield self._say.first([(self._games.is_neutral, " <small>neutral</small>")])

    def forecast(self) -> Iterator[Ints]:
        """As in "Duke by 6.5, 72%", or "Mexico 48%, draw 27%"."""
        say, games, lean = self._say, self._games, self._listing.lean
        known = self._listing.forecast
        margin = known(games.field("pred_margin"))
        chance = known(np.where(lean < 0, games.chances[f.AWAY], games.chances[f.HOME]))
        # A margin can favour one side, and the chances the other.
        is_split, has_margin = margin * lean < 0, np.abs(margin) > 0
        self.facts.update(forecast=~self._listing.withheld, withheld=self._listing.withheld)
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
        yield from self._forecast_of_score(np.isnan(lean))

    def _forecast_of_score(self, says_no_more: Bools) -> Iterator[Ints]:
        """A total or a goal question is shown where nothing is forecast of the sides."""
        say, games = self._say, self._games
        others = {"Total": games.field("pred_total")} | {
            "Both score" if name == "p_btts" else name[2:].replace("_", " ").capitalize(): games.field(name)
            for name in f.question_fields(games.ledger)
        }
        is_first = says_no_more
        for label, given in others.items():
            if (is_given := says_no_more & ~np.isnan(self._listing.forecast(given))).any():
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

    def result(self) -> Iterator[Ints]:
        """The score, or failing that the winner; or else why there is neither."""
        say, games, listing = self._say, self._games, self._listing
        is_played, lead = ~np.isnan(listing.result), f.DRAW - listing.result
        has_score = is_played & ~np.isnan(games.field("home_score"))
        self.facts.update(result=listing.kind != UPCOMING)
        yield say.first(
            [
                (has_score, "<td class=s>"),
                (listing.result == f.DRAW, "<td class=r>Draw"),
                (listing.kind != NO_RESULT, "<td class=r>"),
                (listing.is_cancelled, "<td class=r>Cancelled"),
                (listing.is_postponed, "<td class=r>Postponed"),
                (listing.is_overdue, "<td class=r>Overdue"),
            ],
            "<td class=r>Awaited",
        )
        for before, side in (("", "home_score"), ("–", "away_score")):
            yield say.of(np.where(has_score, games.field(side), np.nan), f"{before}{{:.12g}}".format)
        yield say.of(np.where(is_played, np.nan, games.field("actual_total")), "Total {:.12g}".format)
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

    def pick(self) -> Iterator[Ints]:
        listing = self._listing
        is_unscored = ~np.isnan(listing.result) & (listing.status != SETTLED)
        self.facts.update(pick=listing.is_judged | is_unscored)
        yield self._say.first(
            [
                (listing.is_right, "<td class=y>Right"),
                (listing.is_judged, "<td class=n>Wrong"),
                (is_unscored, "<td class=p>Not scored"),
            ],
            "<td class=p>–",
        )

    def timing(self) -> Iterator[Ints]:
        """The first of `TIMINGS` that holds."""
        games, listing = self._games, self._listing
        holds = [
            listing.status == LATE,
            games.sealed_in_time,
            games.issued_in_time,
            np.ones(len(games), bool),
        ]
        timing = np.where(listing.withheld, -1, np.argmax(holds, axis=0))
        cases = {name: timing == place for place, name in enumerate(TIMINGS)}
        self.facts |= cases
        yield self._say.first(
            [(case, f"<td class=t>{name.title()}") for name, case in cases.items()], "<td class=t>"
        )


def _rounded(values: Floats, digits: int) -> Floats:
    """Few distinct values, each of which prints as those that it stands for do."""
    rounded = np.round(values, digits)
    # NumPy and printing can round a half differently, so those are left as they are.
    return np.where(np.abs(values - rounded) > 0.499 / 10**digits, values, rounded)
