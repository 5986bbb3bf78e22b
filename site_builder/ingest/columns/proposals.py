"""Ways to read the columns that were ignored, for a file that lacks a forecast, a result or its teams."""

from collections import ChainMap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from site_builder.ingest.checks.agreement import MIN_GAMES, agreement, correlation
from site_builder.ingest.columns.candidates import CHANCE, FLAG, Candidate
from site_builder.ingest.columns.chance_sets import NOT_A_FORECAST, unnamed_sets
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import filled_rows, looks_of, parse_flags, sums_to_one
from site_builder.ingest.columns.loose_names import is_bet_log, names_a_team, pick_columns
from site_builder.ingest.columns.names import parse_name, words_of
from site_builder.ingest.columns.sides import are_opponents, parse_side
from site_builder.ingest.doubt import Way
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.schema import fields as f
from site_builder.stats import Floats

CHANCES = ("p_home", "p_away", "p_pick", "p_yes")
MARGINS = ("pred_margin", "pred_home_score", "pred_away_score", "pred_score", "pick_margin")
# In a wider file, a column that merely looks like a forecast is more likely an input to one.
NARROW_FILE = 12
UNDERDOG = frozenset(("underdog", "dog", "outsider", "longshot"))


def forecast_ways(layout: Layout) -> list[Way]:
    """Where several models each have their columns, the first way reads them all."""
    chances = {} if layout.has_any(*CHANCES) else _sided_chances(layout)
    margins = {} if layout.has_any(*MARGINS) else _margins(layout)
    if not (chances or layout.has_any(*CHANCES)) and (sets := three_chances(layout)):
        chances = {"": sets[0]}
    sideless = {} if chances or layout.has_any(*CHANCES) else _sideless_chances(layout)
    chances |= {tag: ways[0] for tag, ways in sideless.items()}
    alone = [*chances.values(), *margins.values(), *(way for ways in sideless.values() for way in ways[1:])]
    if any("p_yes" in way for way in chances.values()):
        return alone
    if len(chances) <= 1 and len(margins) <= 1:
        return [dict(ChainMap(*map(dict, [*margins.values(), *chances.values()]))), *alone] if alone else []
    models = {
        f"{tag or 'model'}.{field}": label
        for tag in (*chances, *margins)
        for field, label in {**chances.get(tag, {}), **margins.get(tag, {})}.items()
    }
    sigmas = [one for one in layout.spare("margin_sigma") if one.tag and one.tag in margins]
    return [models | {f"{one.tag}.margin_sigma": layout.name_of(one.column) for one in sigmas}, *alone]


def sigma_ways(layout: Layout) -> list[Way]:
    """But not `ens_spread_std`, where there is an `ens_spread` that is not the margin that we read."""
    words = {at: set(words_of(layout.name_of(at))) for at in layout.ignored()}
    return [
        {"margin_sigma": layout.name_of(one.column)}
        for one in layout.spare("margin_sigma")
        if not (one.tag and any(set(one.tag.split("_")) <= words[at] for at in words if at != one.column))
    ]


def draw_ways(layout: Layout) -> list[Way]:
    """For a lone chance: two neighbours that bring it to 1, or the columns for a draw on its scale."""
    chances = [layout.columns[field] for field in ("p_home", "p_away") if layout.has(field)]
    is_fraction = any("fraction" in looks_of(layout.sheet, column) for column in chances)
    sets = [
        one for one in unnamed_sets(layout.sheet, [*chances, *layout.ignored()]) if chances[0] in one.values()
    ]
    return [_as_chances(layout, columns) for columns in sets] or [
        {"p_draw": layout.name_of(one.column)}
        for one in layout.spare("p_draw")
        if _is_named_a_chance(one) and ("fraction" in looks_of(layout.sheet, one.column)) == is_fraction
    ]


def three_chances(layout: Layout) -> list[Way]:
    """Columns whose names say no side, but whose values sum to 1."""
    says = {at: parse_name(layout.name_of(at), {}).says for at in layout.ignored()}
    sets = unnamed_sets(layout.sheet, [at for at in says if not says[at] & NOT_A_FORECAST])
    return [_as_chances(layout, columns) for columns in sets]


def _as_chances(layout: Layout, columns: dict[str, int]) -> Way:
    return {f"p_{side}": layout.name_of(at) for side, at in columns.items()}


def _above_even(chances: Floats) -> Floats:
    """On their own scale, whether of fractions or of percentages."""
    return chances - (50 if (chances > 1).any() else 0.5)


def result_ways(layout: Layout) -> list[Way]:
    """The most exact first."""
    ways = [
        way for way in _by_tag(layout, layout.spare("home_score", "away_score")).values() if len(way) == 2
    ]
    # A winner with a model's name, beside that model's mark of right or wrong, is its pick.
    graded = {one.tag: one for one in layout.spare("pick_won") if one.tag}
    for field in ("score", "actual_margin", "outcome", "away_won"):
        spare = [one for one in layout.spare(field) if one.tag not in graded and not _may_be_a_tip(one)]
        if field == "actual_margin":
            # A number that is never negative is as likely to be the total.
            spare = [one for one in spare if "signed" in looks_of(layout.sheet, one.column)]
        ways += [{field: layout.name_of(one.column)} for one in spare]
    if graded.keys() & layout.models.keys() and not layout.mentions("draw", "spread"):
        marks = [*graded.values(), *(replace(one, field="pick") for one in layout.spare("pick", "outcome"))]
        ways.append(
            {
                f"{one.tag}.{one.field}": layout.name_of(one.column)
                for one in marks
                if one.tag in layout.models
            }
        )
    if not layout.is_switched_off("outcome"):
        flags = [*layout.spare("pick_won"), *layout.spare(FLAG)]
        ways += [way for one in flags if (way := _read_flag(layout, one))]
    return ways


def long_shots(layout: Layout, *fields: str) -> list[Way]:
    """Columns whose names say nothing, but whose values fit one of these fields."""
    unknown = [
        at for at in layout.ignored() if parse_name(layout.name_of(at), {}).says <= {"", "win", "spread"}
    ]
    if len(layout.sheet.header) > NARROW_FILE or layout.is_switched_off(*fields):
        return []
    looks = {at: looks_of(layout.sheet, at) for at in unknown}
    fits = {"p_home": {"fraction"}, "pred_margin": {"signed", "uneven"}, "actual_margin": {"signed", "whole"}}
    fits |= {"score": {"score"}, "kickoff": {"date"}}
    found = {field: [at for at in unknown if looks[at] >= fits[field]] for field in fields if field in fits}
    texts = [at for at in unknown if "text" in looks[at]]
    if "outcome" in fields and layout.has("home"):
        rows = {at: filled_rows(layout.sheet, at) for at in texts}
        found["outcome"] = [at for at in texts if not parse_side(rows[at], at, layout.sides)[1].any()]
    ways: list[Way] = [{field: layout.name_of(at[0])} for field, at in found.items() if len(at) == 1]
    return [*ways, *_opponents(layout, texts)] if "home" in fields else ways


def _opponents(layout: Layout, columns: list[int]) -> Iterator[Way]:
    """Two columns that share their names, but never within a row."""
    cells = {at: layout.sheet.head(2000).text(at).to_pandas() for at in columns}
    for a, b in combinations(columns, 2):
        if cells[a].isin(cells[b].dropna()).mean() > 0.5 and are_opponents(layout.sheet, a, b):
            yield {"home": layout.name_of(a), "away": layout.name_of(b)}


def _by_tag(layout: Layout, candidates: Iterable[Candidate]) -> dict[str, Way]:
    ways: dict[str, dict[str, str]] = {}
    for one in sorted(candidates, key=lambda one: one.column):
        ways.setdefault(one.tag, {}).setdefault(one.field, layout.name_of(one.column))
    return dict(ways)


def _may_be_a_tip(one: Candidate) -> bool:
    """A `most_likely_score` or an `elo_winner` does not say that it is what happened."""
    return bool(one.tag) and one.field != "actual_margin" and not one.name.says & {"actual", "result"}


def _may_be_measured(one: Candidate) -> bool:
    """A `stats_home_xg` is as likely to be counted from the game's shots as to be another model's."""
    return bool(one.tag) and "xg" in dict(one.name.words) and "forecast" not in one.name.says


def _is_named_a_chance(one: Candidate) -> bool:
    """A bare percentage or fraction may be any of a team's statistics."""
    return bool(one.name.says & {"chance", "forecast", "guess", "confidence"}) or not one.tag


def _sided_chances(layout: Layout) -> dict[str, Way]:
    spare = layout.spare(*f.PROBABILITY_FIELDS)
    graded = {one.tag for one in layout.spare("pick_won")}
    named = {
        one.tag
        for one in spare
        if one.field != "p_draw"
        and (_is_named_a_chance(one) or one.tag in graded)
        and "chance" in looks_of(layout.sheet, one.column)
    }
    ways = {
        tag: _summing_to_one(layout, way)
        if way.keys() >= {"p_home", "p_away"}
        else way
        if tag in named
        else {}
        for tag, way in _by_tag(layout, spare).items()
    }
    return {tag: way for tag, way in ways.items() if way}


def _summing_to_one(layout: Layout, way: Way) -> Way:
    """A neighbour that makes up the rest is the draw's chance, whatever its name: `p_ot`, for one."""
    columns = [layout.sheet.find(label)[0] for label in way.values()]
    if sums_to_one(layout.sheet, columns):
        return way
    beside = {at + step for at in columns for step in (-1, 1)}.intersection(layout.ignored()) - {*columns}
    for at in sorted(beside) if "p_draw" not in way else ():
        if "chance" in looks_of(layout.sheet, at) and sums_to_one(layout.sheet, [*columns, at]):
            return {**way, "p_draw": layout.name_of(at)}
    return {}


def _margins(layout: Layout) -> dict[str, Way]:
    spare = [one for one in layout.spare(*MARGINS) if one.field != "pick_margin" or layout.has("pick")]
    if layout.has_any(*CHANCES):
        spare = [one for one in spare if not _may_be_measured(one)]
    ways: dict[str, Way] = {}
    for tag, way in _by_tag(layout, spare).items():
        for fields in (
            ("pred_margin",),
            ("pred_home_score", "pred_away_score"),
            ("pred_score",),
            ("pick_margin",),
        ):
            if way.keys() >= set(fields):
                ways.setdefault(tag, {field: way[field] for field in fields})
    # A column that calls itself a forecast outranks one that is only some margin.
    forecasts = {one.tag for one in spare if one.name.says & {"forecast", "guess"}} & ways.keys()
    return {tag: way for tag, way in ways.items() if tag in forecasts or not forecasts}


def _sideless_chances(layout: Layout) -> dict[str, list[Way]]:
    spare = [one for one in layout.spare(CHANCE, "p_pick") if _is_named_a_chance(one)]
    spare = [one for one in spare if "chance" in one.name.says] or spare
    spare = [one for one in spare if not one.tag] or spare
    columns = {
        one.tag: one.column
        for one in sorted(spare, key=lambda one: ("forecast" in one.name.says, -one.column))
    }
    if not (columns or layout.has_any("home", *MARGINS)):
        # With no sides and no model, a market's price for yes is all there is to score.
        prices = [
            at for at in layout.ignored() if parse_name(layout.name_of(at), {}).says == {"market", "chance"}
        ]
        columns = {"": prices[0]} if prices else {}
    found = {tag: _whose_chance(layout, at) for tag, at in sorted(columns.items(), key=lambda pair: pair[1])}
    return {tag: ways for tag, ways in found.items() if ways}


def _whose_chance(layout: Layout, column: int) -> list[Way]:
    """The home side's, the visitor's, the pick's or the row's own, by how it goes with the pick."""
    sheet, label = layout.sheet, layout.name_of(column)
    values = parse_numbers(sheet, column)[0]
    lead = _above_even(values)
    says = parse_name(label, {}).says
    if UNDERDOG.intersection(words_of(label)):
        # It is at home in some games and away in others, so only its own yes or no can settle it.
        return [{"p_yes": label, "outcome": layout.name_of(at)} for at in _answers_to(layout, label)]
    flags = [layout.columns[field] for field in ("pick_won",) if layout.has(field)]
    flags += [one.column for one in (*layout.spare("pick_won"), *layout.spare(FLAG))]
    as_asked: list[Way] = [{"p_yes": label, "outcome": layout.name_of(at)} for at in flags[:1]]
    # Beside a spread, a pick's chance and its W or L may be about covering.
    may_be_covering = layout.mentions("spread") and layout.spare(FLAG) and not says & {"win", "winner"}
    if is_bet_log(layout) or (may_be_covering and names_a_team(layout)):
        return as_asked
    if not (says & {"win", "winner"} or names_a_team(layout)) and _ignores_the_spread(layout, values):
        covers = [at for at in layout.ignored() if "cover" in layout.name_of(at).lower()]
        covers = [at for at in covers if "flag" in looks_of(sheet, at)]
        return [{"p_yes": label, "outcome": layout.name_of(at)} for at in covers[:1]]
    picks = pick_columns(layout)
    is_the_favourites = np.sum(lead < 0) <= 0.02 * np.sum(lead >= 0)
    if is_the_favourites and not picks:
        picks = _winners_that_lose(layout)
    if not picks:
        if says & {"confidence", "pick"}:
            return as_asked
        return (
            [*as_asked, {"p_home": label}] if is_the_favourites and len(sheet) >= 10 else [{"p_home": label}]
        )
    for_home = layout.for_home(picks[0])
    pick = {} if layout.has("pick") else {"pick": layout.name_of(picks[0])}
    if (for_home == 0).any():
        return as_asked or [{"p_yes": label} | pick]
    agrees, disagrees = np.sum(lead * for_home > 0), np.sum(lead * for_home < 0)
    if not is_the_favourites and min(agrees, disagrees) <= 0.05 * (agrees + disagrees):
        return [{"p_home" if agrees > disagrees else "p_away": label}]
    if not is_the_favourites and _is_the_home_sides(layout, values, for_home):
        return [{"p_home": label}]
    # A confidence below one half is some other measure, such as the distance from a toss-up.
    is_a_chance = is_the_favourites or "chance" in says
    return [{"p_pick": label} | pick, *as_asked] if is_a_chance else []


def _answers_to(layout: Layout, label: str) -> list[int]:
    """The columns of yes and no that are named for the same thing: `dog_won`, for `p_dog_win`."""

    def topic(name: str, *aside: str) -> set[str]:
        return {kind or word for word, kind in parse_name(name, {}).words} - {"filler", "win", *aside}

    asked = topic(label, "chance", "percent", "forecast")
    alike = [at for at in layout.ignored() if topic(layout.name_of(at), "actual", "result") == asked]
    # A bare `is_underdog` says who it is, and not that it won.
    told = [at for at in alike if parse_name(layout.name_of(at), {}).says & {"win", "actual", "result"}]
    return [at for at in told if "flag" in looks_of(layout.sheet, at)]


def _is_the_home_sides(layout: Layout, chances: Floats, for_home: Floats) -> bool:
    """For a chance beside bets on value. Where the bet is on the visitor, the two readings are opposite."""
    says = {at: parse_name(layout.name_of(at), {}).says for at in layout.ignored()}
    if markets := [at for at in says if says[at] == {"market", "chance"}]:
        # Nobody bets on a side that they rate below the market.
        edges = (chances - parse_numbers(layout.sheet, markets[0])[0])[for_home < 0]
        return bool(np.sum(edges < 0) > np.sum(edges > 0))
    return agreement(np.where(for_home < 0, chances, np.nan), _home_leads(layout)) > 1


def _winners_that_lose(layout: Layout) -> list[int]:
    """A `winner` that another column often contradicts is a pick."""
    winners = [
        one.column for one in layout.candidates if one.field == "outcome" and one.name.says == {"winner"}
    ]
    leads = _home_leads(layout)
    for_home = {at: layout.for_home(at) for at in winners}
    return [at for at in winners if np.sum(for_home[at] * leads < 0) > 0.1 * np.sum(for_home[at] * leads > 0)]


def _home_leads(layout: Layout) -> Floats:
    """By the scores, or else the winner. NaN where the file has neither."""
    sheet, columns = layout.sheet, layout.columns
    if layout.has("home_score", "away_score"):
        return parse_numbers(sheet, columns["home_score"])[0] - parse_numbers(sheet, columns["away_score"])[0]
    if layout.has("outcome"):
        return layout.for_home(columns["outcome"])
    return np.full(len(sheet), np.nan)


def _ignores_the_spread(layout: Layout, chances: Floats) -> bool:
    """A chance of winning moves with the market's spread, and a chance of covering it does not."""
    if not layout.has("spread_line"):
        return False
    r, n = correlation(chances, parse_numbers(layout.sheet, layout.columns["spread_line"])[0])
    return n >= MIN_GAMES and abs(r) < 0.3


def _read_flag(layout: Layout, flag: Candidate) -> Way:
    """Whether a yes or no is about the pick or about the home side."""
    label, is_a_picks = layout.name_of(flag.column), flag.field == "pick_won"
    picks = pick_columns(layout) if names_a_team(layout) else []
    if picks and not is_a_picks:
        is_words = "number" not in looks_of(layout.sheet, flag.column)
        is_a_picks = is_words or (
            "actual" not in flag.name.says and _fits_the_pick(layout, flag.column, picks[0])
        )
        # In a team's own row, win, loss and draw are that team's: a pick is never drawn.
        has_draws = (parse_side(layout.sheet, flag.column, layout.sides)[0] == f.DRAW).any()
        is_a_picks &= not (layout.sides.scheme == "team" and has_draws)
    if not is_a_picks:
        return {} if is_bet_log(layout) else {"outcome": label}
    may_be_a_bet = is_bet_log(layout) or (layout.mentions("spread") and "correct" not in flag.name.says)
    if may_be_a_bet or layout.has("p_draw") or layout.models or layout.is_switched_off("pick"):
        return {}
    return {"pick_won": label} | (
        {"pick": layout.name_of(picks[0])} if picks and not layout.has("pick") else {}
    )


def _fits_the_pick(layout: Layout, flag: int, pick: int) -> bool:
    """The readings part only where the visitor is picked. There, is a yes as likely as the visitor's win?"""
    for_away = parse_side(layout.sheet, pick, layout.sides)[0] == f.AWAY
    # With no chances to go by, picks win more often than not.
    lead = np.ones(len(for_away))
    for field, sign in (("p_home", -1), ("p_away", 1), ("p_pick", 1)):
        if layout.has(field):
            lead = sign * _above_even(parse_numbers(layout.sheet, layout.columns[field])[0])
    return bool(np.nansum(((parse_flags(layout.sheet, flag) - 0.5) * lead)[for_away]) >= 0)
