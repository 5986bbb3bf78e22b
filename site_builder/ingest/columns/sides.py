"""The two sides of each game: which columns name them, and which of them another cell names."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.columns.looks import (
    MATCHUP,
    MOST,
    NO_RESULT_WORDS,
    filled_rows,
    looks_of,
    parse_flags,
)
from site_builder.ingest.columns.names import SIDES, field_names, parse_name, words_of
from site_builder.ingest.formats.sheet import Sheet, as_mask
from site_builder.ingest.matching.likeness import are_alike
from site_builder.ingest.values.words import parse_words
from site_builder.schema import fields as f
from site_builder.stats import Bools, Floats


def _words(home: str, away: str, other: str = "") -> dict[str, str]:
    kinds = {"home": home, "away": away, "other": other, "draw": "x d"}
    return {word: kind for kind, words in kinds.items() for word in words.split()}


# What files call the sides that we hold as home and away. The first that names two columns is taken.
SCHEMES = {
    "home": _words("h 1", "a v 2"),
    "a": _words("a 1", "b 2"),
    "red": _words("red r", "blue b"),
    "white": _words("white", "black"),
    "favourite": _words("favourite favorite fav", "underdog dog und"),
    "team": _words("", "opponent opp oppt", "home away"),
    "winner": _words("winner winning win w", "loser losing lose l", "home away"),
}
NAME_WORDS = {"team", "id", "pick", "chance"}


@dataclass(frozen=True)
class Sides:
    """A side may have several columns, such as a name and a code. Its first is the one that is read."""

    scheme: str = "home"
    columns: Mapping[str, list[int]] = field(default_factory=dict)
    # The kinds of the words by which only this file tells its sides apart.
    own_words: Mapping[str, str] = field(default_factory=dict)

    @property
    def words(self) -> Mapping[str, str]:
        return {**SCHEMES[self.scheme], **self.own_words}


def find_sides(sheet: Sheet, mapped: Mapping[str, int]) -> Sides:
    given = {side: [mapped[side]] for side in ("home", "away") if side in mapped}
    taken = {column for name, column in mapped.items() if name not in given}
    names = {tuple(words_of(label)) for label in sheet.header}
    # Where a name is there with an `a` and again with a `b`, that `a` is not the away side.
    has_a_and_b = any(
        tuple("a" if word == "b" else word for word in name) in names for name in names if "b" in name
    )
    for scheme in SCHEMES:
        found = {side: _name_columns(sheet, scheme, side, taken) for side in ("home", "away")}
        if all(found.values()) and all(given[side][0] in found[side] for side in given):
            columns = {side: given.get(side, []) + found[side] for side in found}
            return Sides(scheme, columns, {"a": "home", "b": "away"} if has_a_and_b else {})
    # With no names to go by, an `a` is still not the away side where there is a `b`.
    has_b = any("b" in words_of(label) for label in sheet.header)
    named = {side: given.get(side) or _name_columns(sheet, "home", side, taken) for side in ("home", "away")}
    own_words = {}
    if len(given) == 2:
        # With teams under `high_seed` and `low_seed`, `high_seed_prob` is the first side's chance.
        teams = (parse_name(sheet.header[columns[0]], {}) for columns in given.values())
        kinds = ("", "other", "likeliest")
        home, away = ({word for word, kind in name.words if kind in kinds} for name in teams)
        own_words = (
            dict.fromkeys(home, "home") | dict.fromkeys(away, "away") | dict.fromkeys(home & away, "team")
        )
    return Sides("a" if has_b else "home", named if all(named.values()) else {}, own_words)


def twin_sides(sheet: Sheet, taken: Collection[int]) -> Sides:
    """Two columns of the same names, headed alike but for the side: `home_en` and `away_en`."""
    twins: dict[str, dict[str, list[int]]] = {}
    for column, label in enumerate(sheet.header):
        name = parse_name(label, {})
        sides = name.says & {"home", "away"}
        if (
            column not in taken
            and len(sides) == 1
            and name.says - sides <= {"", "team", "forecast", "game", "time"}
        ):
            twins.setdefault(name.words_outside(sides), {})[min(sides)] = [column]
    for columns in twins.values():
        if len(columns) == 2 and are_opponents(sheet, columns["home"][0], columns["away"][0]):
            return Sides("home", columns)
    return Sides()


def are_opponents(sheet: Sheet, one: int, other: int) -> bool:
    """Whether they hold names, and never the same one in a row."""
    if not all("text" in looks_of(sheet, column) for column in (one, other)):
        return False
    return not pc.any(pc.equal(sheet.text(one), sheet.text(other))).as_py()


def _name_columns(sheet: Sheet, scheme: str, side: str, taken: set[int]) -> list[int]:
    """Names come before numbers."""
    # A chance or a score may call the home side 1, but teams that are called 1 and 2 have no home.
    words = {word: kind for word, kind in SCHEMES[scheme].items() if scheme != "home" or not word.isdigit()}
    found = {}
    for column, label in enumerate(sheet.header):
        says = parse_name(label, words).says
        is_bare_team = (scheme, side) == ("team", "home") and "team" in says and says <= {"team", "id"}
        if column not in taken and (is_bare_team or says - NAME_WORDS == {side}):
            looks = looks_of(sheet, column)
            if "text" in looks or ("chance" not in says and not looks & {"fraction", "uneven", "flag"}):
                found[column] = ("text" not in looks, "id" in says)
    return sorted(found, key=found.__getitem__)


def with_opponents(sheet: Sheet) -> Sheet | None:
    """Where each game's id has two rows with a team each, columns for the other row's team and score."""
    ids = [column for name in field_names()["match_id"] for column in sheet.find(name)]
    teams = _name_columns(sheet, "team", "home", set())
    if not (ids and teams and len(sheet)):
        return None
    rows = pd.DataFrame({"id": sheet.text(ids[0]).to_pandas(), "team": sheet.text(teams[0]).to_pandas()})
    games = rows.assign(row=np.arange(len(rows))).groupby("id", dropna=False)
    if not ((games.size() == 2) & (games["team"].nunique() == 2)).all():
        return None
    other = games["row"].transform("sum").to_numpy() - np.arange(len(rows))
    says = [parse_name(label, {}).says - {"team", "actual"} for label in sheet.header]
    added = {"opponent": teams[0]} | (
        {"opponent score": says.index(frozenset({"score"}))} if {"score"} in says else {}
    )
    return sheet.with_columns({label: sheet.columns[column].take(other) for label, column in added.items()})


def split_matchup(sheet: Sheet, column: int, away_first: bool) -> tuple[Sheet, dict[str, list[int]]]:
    """The sheet with a column added for each side. In "A @ B" and "A at B", B is at home."""
    parts = pc.extract_regex(sheet.text(column), MATCHUP)
    first, second = (pc.struct_field(parts, part) for part in ("first", "second"))
    is_turned = pa.array(visitor_is_first(sheet, column) | away_first)
    sides = [pc.if_else(is_turned, second, first), pc.if_else(is_turned, first, second)]
    width, label = len(sheet.header), sheet.header[column]
    wider = replace(sheet, header=[*sheet.header, label, label], columns=[*sheet.columns, *sides])
    return wider, {"home": [width], "away": [width + 1]}


def visitor_is_first(sheet: Sheet, column: int) -> Bools:
    return as_mask(pc.match_substring_regex(sheet.text(column), r"(?i)@|\sat\s"))


def parse_side(sheet: Sheet, column: int, sides: Sides) -> tuple[Floats, Bools]:
    """Home, draw or away, from such words or a team's name; and which cells are none of them."""
    cells = pc.utf8_lower(sheet.text(column))
    values, unknown = parse_words(sheet, column, "outcome")
    distinct = cells.combine_chunks().dictionary_encode(null_encoding="encode")
    by_word = np.array([_side_word(cell or "", sides) for cell in distinct.dictionary.to_pylist()], float)
    by_word = by_word[distinct.indices.to_numpy()]
    is_word = ~np.isnan(by_word)
    values = np.where(is_word, by_word, values)
    unknown = unknown & ~is_word & ~as_mask(pc.is_in(cells, pa.array(NO_RESULT_WORDS)))

    by_name = np.full(len(sheet), np.nan)
    for side, columns in sides.columns.items():
        for team in columns:
            by_name[as_mask(pc.equal(cells, pc.utf8_lower(sheet.text(team))))] = f.OUTCOMES.index(side)
    # Only where names explain the column: a team may be called "A".
    if unknown.any() or not (np.isnan(by_name) & ~np.isnan(values) & (values != f.DRAW)).any():
        if (unknown & ~np.isnan(by_name)).any():
            values = np.where(_is_placeholder(cells), np.nan, values)
        values = np.where(np.isnan(by_name), values, by_name)
        unknown &= np.isnan(by_name)
    if unknown.any() and sides.columns:
        values[unknown] = _by_other_spelling(sheet.keep(unknown), column, sides)
    if (unknown & np.isnan(values)).any() and "flag" in looks_of(sheet, column):
        values = np.where(np.isnan(values), f.AWAY - 2 * parse_flags(sheet, column), values)
    return values, unknown & np.isnan(values)


def names_sides(sheet: Sheet, column: int, sides: Sides) -> bool:
    """Whether most of its cells name one of their row's teams, or home, draw or away."""
    sample = filled_rows(sheet, column)
    named, unknown = parse_side(sample, column, sides)
    if unknown.mean() <= 1 - MOST:
        return True
    # One phrase may stand for any number of games to come. They lie together, as draws would not.
    is_one_phrase = len(sample.keep(unknown).text(column).unique()) == 1
    lie_together = np.count_nonzero(np.diff(unknown)) < unknown.sum() / 2
    has_both = {f.HOME, f.AWAY} <= set(named.tolist()) and np.isnan(parse_flags(sample, column)).all()
    return bool(is_one_phrase and lie_together and has_both)


def _is_placeholder(cells: pa.ChunkedArray) -> Bools:
    """Among teams' names, a 0 is a script's "none yet", unless a 1 shows that it is part of a code."""
    no, yes = (
        as_mask(pc.match_substring_regex(cells, word)) for word in (r"^(0(\.0)?|false)$", r"^(1(\.0)?|true)$")
    )
    return no & ~yes.any()


def _side_word(cell: str, sides: Sides) -> float:
    """For cells such as `HOME_WIN`, `fighter_a`, `Red` and `Away (Owls)`."""
    if len(cell) == 1 and (cell.isdigit() or sides.scheme == "home"):
        return np.nan
    says = parse_name(re.sub(r"\(.*\)$", "", cell), sides.words).says - {"win", "winner", "team", "ml"}
    return f.OUTCOMES.index(min(says)) if len(says) == 1 and says <= SIDES else np.nan


def _by_other_spelling(sheet: Sheet, column: int, sides: Sides) -> Floats:
    """`Owls` and `Cedar Owls to win` both name Cedar Owls, but `Cedar Owls -3.5` is another bet.

    So does any other name, if Cedar Owls are the only team to play in all of its rows.
    """
    columns = (column, sides.columns["home"][0], sides.columns["away"][0])
    rows = pd.MultiIndex.from_arrays([sheet.text(at).fill_null("").to_pandas() for at in columns])
    codes, distinct = rows.factorize()
    always: dict[str, set[str]] = {}
    for cell, *teams in distinct:
        always[cell] = always.get(cell, set(teams)).intersection(teams)

    def side(cell: str, home: str, away: str) -> float:
        words = set(words_of(cell)) - {"to", "win", "wins", "won", "ml"}
        is_home, is_away = (bool(words) and words <= set(words_of(team)) for team in (home, away))
        if is_home == is_away and not re.search(r"[-+]\d|\d\.5", cell):
            is_home, is_away = (always[cell] == {team} for team in (home, away))
            if is_home == is_away:
                is_home, is_away = (are_alike(cell, team) for team in (home, away))
        return np.nan if is_home == is_away else f.HOME if is_home else f.AWAY

    return np.asarray(np.array([side(*row) for row in distinct], float)[codes])
