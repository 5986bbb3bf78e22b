"""Ways to read ignored columns as chances. A name puts one forward, and its values must vouch for it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from site_builder.ingest.checks.agreement import MIN_GAMES, agreement, correlation
from site_builder.ingest.columns.candidates import CHANCE, FLAG
from site_builder.ingest.columns.chance_sets import NOT_A_FORECAST, unnamed_sets
from site_builder.ingest.columns.evidence import (
    NEARLY_ALWAYS,
    Evidence,
    are_alike,
    are_copies,
    share_agreeing,
)
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import ROUNDED_CHANCES, chances_in, parse_flags, sums_to_one
from site_builder.ingest.columns.names import SIDES, words_of
from site_builder.ingest.doubt import Way
from site_builder.schema import fields as f
from site_builder.stats import Floats

OF_A_CHANCE = {"chance", "forecast", "guess", "confidence"}
UNDERDOG = frozenset(("underdog", "dog", "outsider", "longshot"))
# How far the home side's mean lead in the chances may be from its lead in wins. Both lie within ±1.
FAR_OFF = 0.5
# Chances that are this closely correlated with the odds were worked out from them.
THE_MARKETS = 0.995


@dataclass(frozen=True, eq=False)
class Offer:
    """One model's columns, and the lead that they give the home side. `others` are less likely ways."""

    tag: str
    way: Way
    lead: Floats
    others: tuple[Way, ...] = ()


def chance_offers(evidence: Evidence) -> list[Offer]:
    """One for each model that is not yet read."""
    is_read = not np.isnan(evidence.chance).all()
    sided = [*_sided(evidence), *_threes(evidence)]
    known = [evidence.chance, *(one.lead for one in sided)]
    offers = [one for one in sided if not are_copies(one.lead, evidence.chance, ROUNDED_CHANCES)]
    for one in _sideless(evidence, sided):
        is_known = any(are_copies(one.lead, lead, ROUNDED_CHANCES) for lead in known)
        offers += [] if is_known or (one.tag and any(one.tag == other.tag for other in offers)) else [one]
    offers = [one for one in offers if "p_yes" in one.way or not _is_far_off(evidence, one.lead)]
    named = [] if is_read else [*offers[:1], *sided]

    def is_vouched_for(one: Offer) -> bool:
        if abs(correlation(one.lead, evidence.market)[0]) > THE_MARKETS or evidence.tells_against(one.lead):
            return False
        is_whole = one in named or one.way.keys() >= {"p_home", "p_away"}
        others = (other.lead for other in offers if other is not one)
        return is_whole or evidence.bears_out(one.lead) or any(are_alike(one.lead, lead) for lead in others)

    # A file's only forecasts may be useless ones, so their names have to do.
    vouched = [one for one in offers if "p_yes" in one.way or is_vouched_for(one)]
    return vouched or [one for one in offers if one in named]


def unnamed_chance(evidence: Evidence) -> list[Offer]:
    """A name that says nothing: its column must favour the picks, or alone look like a chance."""
    layout = evidence.layout
    columns = [
        at for at in layout.unknown("win", "percent", *SIDES) if layout.looks(at) & {"fraction", "hundred"}
    ]
    found = {at: one for at in columns for one in _whose(evidence, layout.name(at).words_outside(SIDES), at)}
    found = {at: one for at, one in found.items() if not _is_far_off(evidence, one.lead)}
    picks = list(map(layout.for_home, layout.picks or filter(layout.names_sides, layout.unknown())))
    for at, one in found.items():
        lead = evidence.lead_in({"p_home": at})
        # Any number above a half favours the pick, if it is read as the pick's.
        for share in (
            [] if one.way.keys() & {"p_pick", "p_yes"} else (share_agreeing(lead, pick) for pick in picks)
        ):
            if max(share, 1 - share) >= NEARLY_ALWAYS:
                return [_offer(evidence, one.tag, {"p_home" if share > 0.5 else "p_away": at})]
    offers: list[Offer] = []
    for at, one in found.items():
        is_new = not any(are_copies(one.lead, other.lead, ROUNDED_CHANCES) for other in offers)
        fits = evidence.bears_out(one.lead) or (layout.is_narrow and not evidence.tells_against(one.lead))
        if "chance" in layout.looks(at) and "p_yes" not in one.way and is_new and fits:
            offers.append(one)
    # Several are models only if they agree with each other.
    return offers if all(are_alike(one.lead, offers[0].lead) for one in offers[1:]) else []


def draw_ways(layout: Layout) -> list[Way]:
    """For a lone chance: two neighbours that bring it to 1, or the columns for a draw on its scale."""
    column = layout.columns.get("p_home", layout.columns.get("p_away", 0))
    spare = [at for at in layout.ignored() if abs(at - column) <= 2]
    sets = [one for one in unnamed_sets(layout.sheet, [column, *spare]) if column in one.values()]
    return [layout.way_of({f"p_{side}": at for side, at in one.items()}) for one in sets] or [
        layout.way_of({"p_draw": one.column})
        for one in layout.spare("p_draw")
        if (one.name.says & OF_A_CHANCE or not one.tag)
        and ("fraction" in layout.looks(one.column)) == ("fraction" in layout.looks(column))
    ]


def _is_far_off(evidence: Evidence, lead: Floats) -> bool:
    """Whichever side's it is taken to be."""
    won = np.sign(evidence.result)
    known = ~np.isnan(lead + won)
    return bool(known.sum() >= MIN_GAMES and abs(abs(lead[known].mean()) - abs(won[known].mean())) > FAR_OFF)


def _offer(evidence: Evidence, tag: str, columns: dict[str, int]) -> Offer:
    return Offer(tag, evidence.layout.way_of(columns), evidence.lead_in(dict(columns)))


def _sided(evidence: Evidence) -> Iterator[Offer]:
    """Columns that name their sides. A bare fraction may be any of a team's statistics, but for its sum."""
    layout = evidence.layout
    graded = {one.tag for one in layout.spare("pick_won")}
    for tag, columns in layout.spare_by_tag(*f.PROBABILITY_FIELDS).items():
        if columns.keys() >= {"p_home", "p_away"}:
            # A neighbour that makes up the rest is the draw's chance, whatever its name: `p_ot`, for one.
            beside = {at + step for at in columns.values() for step in (-1, 1)} & {*layout.ignored()}
            wholes = [columns, *({"p_draw": at} | columns for at in sorted(beside - {*columns.values()}))]
            wholes = [one for one in wholes if sums_to_one(layout.sheet, list(one.values()))]
            yield from (_offer(evidence, tag, whole) for whole in wholes[:1])
        elif any(
            (layout.name(at).says & OF_A_CHANCE or not tag or tag in graded) and "chance" in layout.looks(at)
            for field, at in columns.items()
            if field != "p_draw"
        ):
            yield _offer(evidence, tag, columns)


def _threes(evidence: Evidence) -> Iterator[Offer]:
    """Three neighbours whose names say no side, but whose values sum to 1."""
    layout = evidence.layout
    sided = {one.column for one in layout.spare("p_home", "p_away")}
    spare = [at for at in layout.ignored() if at not in sided and not layout.name(at).says & NOT_A_FORECAST]
    if not np.isnan(evidence.chance).all():
        spare = [at for at in spare if layout.name(at).says & OF_A_CHANCE]
    for columns in unnamed_sets(layout.sheet, spare):
        if not any("odds" in layout.name(at).says for at in columns.values()):
            first, *others = (layout.name(at).words for at in columns.values())
            tag = "_".join(
                word for word, kind in first if not kind and all((word, "") in one for one in others)
            )
            yield _offer(evidence, tag, {f"p_{side}": at for side, at in columns.items()})


def _sideless(evidence: Evidence, sided: list[Offer]) -> Iterator[Offer]:
    """Beside another model's chances, only a home side's chance of two outcomes is clear enough."""
    layout = evidence.layout
    beside_others = bool(sided) or not np.isnan(evidence.chance).all()
    has_draws = layout.mentions("draw") or any("p_draw" in one.way for one in sided)
    spare = layout.spare(CHANCE, "p_pick")
    spare = [one for one in spare if one.name.says & OF_A_CHANCE or not one.name.says & {"", "bet"}]
    spare = [one for one in spare if "chance" in one.name.says] or ([] if beside_others else spare)
    spare.sort(key=lambda one: (bool(one.tag), "bet" in one.name.says, "forecast" not in one.name.says))
    columns = {one.tag: one.column for one in spare[::-1]}
    if not (columns or beside_others or layout.has_any("home", *f.FORECAST_COLUMNS)):
        # With no sides and no model, a market's price for yes is all there is to score.
        prices = [at for at in layout.ignored() if layout.name(at).says == {"market", "chance"}]
        columns = {"": prices[0]} if prices else {}
    for tag in dict.fromkeys(one.tag for one in spare) or columns:
        for offer in _whose(evidence, tag, columns[tag]):
            if not beside_others or ("p_home" in offer.way and not has_draws):
                yield offer


def _whose(evidence: Evidence, tag: str, column: int) -> Iterator[Offer]:
    """The home side's, the visitor's, the pick's or the row's own question's, if any."""
    layout = evidence.layout
    lead = 2 * chances_in(layout.sheet, column) - 1
    if ways := [layout.way_of(columns) for columns in _readings(evidence, tag, column, lead)]:
        pick = layout.for_home(layout.sheet.find(ways[0]["pick"])[0]) if "pick" in ways[0] else evidence.pick
        sign = pick if "p_pick" in ways[0] else -1 if "p_away" in ways[0] else 1
        yield Offer(tag, ways[0], sign * lead, tuple(ways[1:]))


def _readings(evidence: Evidence, tag: str, column: int, lead: Floats) -> list[dict[str, int]]:
    layout = evidence.layout
    says = layout.name(column).says
    if UNDERDOG.intersection(words_of(layout.name_of(column))):
        # It is at home in some games and away in others, so only its own yes or no can settle it.
        return [{"p_yes": column, "outcome": at} for at in _answers_to(layout, column)]
    flags = [layout.columns[field] for field in ("pick_won",) if layout.has(field)]
    flags += [one.column for one in (*layout.spare("pick_won"), *layout.spare(FLAG))]
    is_the_favourites = np.sum(lead < 0) <= 0.02 * np.sum(lead >= 0)
    as_asked = [{"p_yes": column, "outcome": at} for at in flags[:1]]
    if flags and "chance" not in says:
        gaps = pd.Series(lead + 1 - 2 * parse_flags(layout.sheet, flags[0])).dropna()
        as_asked = [] if len(gaps) >= MIN_GAMES and abs(gaps.mean()) > FAR_OFF else as_asked
    # Beside a spread, a pick's chance and its W or L may be about covering.
    may_be_covering = layout.mentions("spread") and layout.spare(FLAG) and not says & {"win", "winner"}
    if layout.is_bet_log or (may_be_covering and layout.names_a_team):
        return as_asked
    r, n = correlation(lead, evidence.market)
    if not (says & {"win", "winner"} or layout.names_a_team) and n >= MIN_GAMES and abs(r) < 0.3:
        # A chance of winning moves with the market, and a chance of covering does not.
        covers = [at for at in layout.ignored() if "cover" in layout.name_of(at).lower()]
        covers = [at for at in covers if "flag" in layout.looks(at)]
        if covers or (layout.has("spread_line") and "forecast" not in says):
            return [{"p_yes": column, "outcome": at} for at in covers[:1]]
    own = [one.column for one in layout.candidates if one.field == "pick" and one.tag == tag != ""]
    picks = own or layout.picks or (_teams_that_lose(evidence) if is_the_favourites else [])
    if not picks:
        if says & {"confidence", "pick"}:
            return as_asked
        return [*(as_asked if is_the_favourites and len(lead) >= 10 else []), {"p_home": column}]
    for_home, pick = (
        layout.for_home(picks[0]),
        {} if layout.columns.get("pick") == picks[0] else {"pick": picks[0]},
    )
    if (for_home == 0).any():
        return as_asked or [{"p_yes": column} | pick]
    agrees, disagrees = np.sum(lead * for_home > 0), np.sum(lead * for_home < 0)
    if not is_the_favourites and min(agrees, disagrees) <= (1 - NEARLY_ALWAYS) * (agrees + disagrees):
        return [{"p_home" if agrees > disagrees else "p_away": column}]
    if not is_the_favourites and _is_the_home_sides(evidence, lead, for_home):
        return [{"p_home": column}]
    # A confidence below one half is some other measure, such as the distance from a toss-up.
    return [{"p_pick": column} | pick, *as_asked] if is_the_favourites or "chance" in says else []


def _answers_to(layout: Layout, column: int) -> list[int]:
    """The columns of yes and no that are named for the same thing: `dog_won`, for `p_dog_win`."""

    def topic(at: int, *aside: str) -> set[str]:
        return {kind or word for word, kind in layout.name(at).words} - {"filler", "win", *aside}

    asked = topic(column, "chance", "percent", "forecast")
    alike = [at for at in layout.ignored() if topic(at, "actual", "result") == asked]
    # A bare `is_underdog` says who it is, and not that it won.
    told = [at for at in alike if layout.name(at).says & {"win", "actual", "result"}]
    return [at for at in told if "flag" in layout.looks(at)]


def _is_the_home_sides(evidence: Evidence, lead: Floats, for_home: Floats) -> bool:
    """For a chance beside bets on value. Where the bet is on the visitor, the two readings are opposite."""
    layout = evidence.layout
    if markets := [at for at in layout.ignored() if layout.name(at).says == {"market", "chance"}]:
        # Nobody bets on a side that they rate below the market.
        edges = (lead + 1 - 2 * chances_in(layout.sheet, markets[0]))[for_home < 0]
        return bool(np.sum(edges < 0) > np.sum(edges > 0))
    return agreement(np.where(for_home < 0, lead, np.nan), evidence.result) > 1


def _teams_that_lose(evidence: Evidence) -> list[int]:
    """A column of teams that the results often contradict is a pick, even if it is called `winner`."""
    layout = evidence.layout
    winners = [one.column for one in layout.candidates if one.field == "outcome"]
    columns = [*winners, *filter(layout.names_sides, layout.unknown())]
    went = {at: layout.for_home(at) * evidence.result for at in columns}
    return [at for at in columns if np.sum(went[at] > 0) > np.sum(went[at] < 0) > 0.1 * np.sum(went[at] > 0)]
