"""Ways to read the forecasts in ignored columns: each model's chances, margin, total and σ."""

from collections.abc import Iterator

import numpy as np

from site_builder.ingest.checks.agreement import AGAINST, MIN_GAMES, agreement, correlation
from site_builder.ingest.checks.forecast_witnesses import turned_margins
from site_builder.ingest.columns.chance_ways import THE_MARKETS, Offer, chance_offers, unnamed_chance
from site_builder.ingest.columns.evidence import FEWEST, Evidence, are_alike, are_copies, margin_in
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.names import words_of
from site_builder.ingest.doubt import Way
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.schema import fields as f
from site_builder.stats import Floats

CHANCES = ("p_home", "p_away", "p_pick", "p_yes")
MARGINS = ("pred_margin", "pred_home_score", "pred_away_score", "pred_score", "pick_margin")
FORMS = (("pred_margin",), ("pred_home_score", "pred_away_score"), ("pred_score",), ("pick_margin",))
# No honest σ is further than this factor from the size of the errors.
SIGMA_SLACK = 2
# A model's margins are this well correlated with the market, and its errors and edges are not.
CLOSELY = 0.8
MEAN = frozenset(("avg", "average", "mean"))


def forecast_ways(layout: Layout) -> list[Way]:
    """For a file with no forecast. The first way reads every model, and the rest one each."""
    evidence = Evidence(layout)
    chances = chance_offers(evidence)
    questions = [way for one in chances if "p_yes" in one.way for way in (one.way, *one.others)]
    chances = [one for one in chances if "p_yes" not in one.way]
    margins = _margins(evidence, chances[0].lead if chances else evidence.chance)
    if not (chances or margins or questions):
        chances = unnamed_chance(evidence)
    offers = [*chances, *margins] or list(_totals(evidence))
    if not offers:
        # A forecast of the total that can be settled outranks the chance of a bet on it.
        return [] if layout.has("pred_total") and np.isfinite(evidence.total).any() else questions
    alone = [*(way for one in offers for way in (one.way, *one.others)), *questions]
    is_one_model = len(offers) == 1 or len(chances) == len(margins) == 1
    models = [] if is_one_model else _as_models(layout, offers)
    return [_joined(models or [one.way for one in offers]), *models, *alone]


def further_ways(layout: Layout) -> list[Way]:
    """For a file with a forecast: the rest of that forecast, and any other models."""
    evidence = Evidence(layout)
    has_chances, has_margins = layout.forecasts(*CHANCES), layout.forecasts(*MARGINS)
    chances = [one for one in chance_offers(evidence) if "p_yes" not in one.way]
    margins = [one for one in _margins(evidence, evidence.forecast) if one.tag or not has_margins]
    if has_chances and has_margins:
        margins = [one for one in margins if one.tag in {other.tag for other in chances}]
    ways = []
    if chances and not (has_chances or layout.models):
        ways.append(chances.pop(0).way)
    if margins and not (has_margins or layout.models):
        way, lead = margins[0].way, margins[0].lead
        is_handicap = "pred_margin" in way and agreement(lead, evidence.forecast) < AGAINST
        ways.append(_joined([way, turned_margins(layout.options) if is_handicap else {}]))
        margins = []
    margins = [one for one in margins if not are_copies(one.lead, evidence.forecast, 0.1)]
    models = _as_models(layout, [*chances, *margins])
    ways += _mean_totals(evidence)
    return [*ways, *([_joined(models)] if len(models) > 1 else []), *models]


def sigma_ways(layout: Layout) -> list[Way]:
    """But not `ens_spread_std`, where there is an `ens_spread` that is not the margin that we read."""
    spare = layout.spare("margin_sigma")
    if layout.has("margin_sigma") or not (spare and layout.has_any(*MARGINS)):
        return []
    evidence = Evidence(layout.without(*CHANCES))
    words = {at: set(words_of(layout.name_of(at))) for at in layout.ignored()}
    return [
        layout.way_of({"margin_sigma": one.column})
        for one in spare
        if not (one.tag and any(set(one.tag.split("_")) <= words[at] for at in words if at != one.column))
        and _fits_the_errors(evidence, evidence.forecast, one.column)
    ]


def _joined(ways: list[Way]) -> Way:
    return {key: label for way in ways for key, label in way.items()}


def _fits_the_errors(evidence: Evidence, margin: Floats, sigma: int) -> bool:
    # The margin's sign may not be settled yet.
    errors = np.sign(correlation(margin, evidence.margin)[0] or 1) * margin - evidence.margin
    sigmas = parse_numbers(evidence.layout.sheet, sigma)[0]
    known = np.isfinite(errors + sigmas)
    if known.sum() < FEWEST:
        return True
    return bool(1 / SIGMA_SLACK < sigmas[known].mean() / (errors[known].std() + 1e-9) < SIGMA_SLACK)


def _as_models(layout: Layout, offers: list[Offer]) -> list[Way]:
    evidence, sigmas = Evidence(layout), layout.spare_by_tag("margin_sigma")
    models: dict[str, dict[str, str]] = {}
    for one in offers:
        is_taken = not one.tag and layout.has_any(*f.FORECAST_COLUMNS)
        name = "_".join(words_of(next(iter(one.way.values())))) if is_taken else one.tag or "model"
        way = dict(one.way)
        if layout.has("pick") and way.keys() & {"p_pick", "pick_margin"}:
            way.setdefault("pick", layout.label("pick"))
        sigma = sigmas.get(one.tag, {}).get("margin_sigma")
        if one.tag and sigma and way.keys() & MARGINS and _fits_the_errors(evidence, one.lead, sigma):
            way["margin_sigma"] = layout.name_of(sigma)
        model = models.setdefault(name, {})
        own = {f"{name}.{field}": label for field, label in way.items()}
        model |= {} if (own.keys() & model.keys()) - {f"{name}.pick"} else own
    return list(models.values())


def _margins(evidence: Evidence, forecast: Floats) -> list[Offer]:
    layout = evidence.layout
    found = layout.spare_by_tag(*MARGINS)
    is_alone = layout.is_narrow and not (found or layout.has_any(*CHANCES, *MARGINS))
    unnamed = layout.unknown("win", "spread") if is_alone else []
    if len(unnamed := [at for at in unnamed if layout.looks(at) >= {"signed", "uneven"}]) == 1:
        found = {"": {"pred_margin": unnamed[0]}}
    # A column that calls itself a forecast outranks one that is only some margin.
    named = {one.tag for one in layout.spare(*MARGINS) if one.name.says & {"forecast", "guess"}}
    side = np.sign(np.where(np.isnan(forecast), evidence.pick, forecast))
    offers = []
    for tag, columns in found.items():
        for form in (
            {field: columns[field] for field in form} for form in FORMS if columns.keys() >= {*form}
        ):
            lead = margin_in(layout, form)
            is_constant = np.isfinite(lead).sum() > 2 and np.nanmin(lead) == np.nanmax(lead)
            lead = lead if (lead > 0).any() and (lead < 0).any() else lead * side
            # Scores cannot have their sign reversed, though each side's fair odds would seem to.
            is_reversed = min(agreement(lead, forecast), agreement(lead, evidence.result)) < AGAINST
            if is_constant or ("pred_home_score" in form and is_reversed):
                continue
            if ("pick_margin" not in form or layout.has("pick")) and _fits(
                evidence, lead, forecast, tag in named
            ):
                offers.append(Offer(tag, layout.way_of(form), lead))
                break
    return [one for one in offers if one.tag in named] or offers or list(_like_the_market(evidence))


def _like_the_market(evidence: Evidence) -> Iterator[Offer]:
    """A model's column, whatever else its name says, that follows the market and foretells the margins."""
    layout = evidence.layout
    if layout.forecasts(*MARGINS) or layout.is_switched_off("pred_margin"):
        return
    # A line that is left unread for its sign is still a witness.
    lines = [] if layout.has("spread_line") else layout.spare("spread_line")
    market = Evidence(layout.reading(lines[0].column, "spread_line")).market if lines else evidence.market
    for at in layout.ignored():
        if "forecast" in layout.name(at).says and "signed" in layout.looks(at):
            lead = parse_numbers(layout.sheet, at)[0]
            r, n = correlation(lead, market)
            errors = (lead - evidence.margin)[~np.isnan(lead + evidence.margin)]
            if min(n, len(errors)) >= MIN_GAMES and CLOSELY < abs(r) < THE_MARKETS:
                # A number on another scale, such as a log of odds, is no nearer than a constant.
                is_nearer = np.sqrt(np.mean(errors**2)) < 0.95 * np.nanstd(evidence.margin)
                yield from [Offer("", layout.way_of({"pred_margin": at}), lead)] if is_nearer else []


def _fits(evidence: Evidence, margin: Floats, forecast: Floats, is_named: bool) -> bool:
    """A margin is closer to the model's other forecast than to the result. Measured xG is not."""
    r, n = correlation(margin, forecast)
    if n < MIN_GAMES or not np.nanstd(forecast):
        return is_named or not evidence.tells_against(margin)
    return are_alike(margin, forecast) and abs(r) > abs(correlation(margin, evidence.result)[0])


def _mean_totals(evidence: Evidence) -> Iterator[Way]:
    """An `avg_total` may be of past games, but beside `std_total` it is the mean that the σ belongs to."""
    layout = evidence.layout
    has_total = layout.has_any("pred_total", "pred_home_score", "pred_score")
    if has_total or not layout.has("total_sigma") or layout.is_switched_off("pred_total"):
        return
    subject = {word for word, kind in layout.name(layout.columns["total_sigma"]).words if kind != "sigma"}
    for at in filter(layout.sheet.is_flat, layout.ignored()):
        if set(words_of(layout.name_of(at))) - MEAN == subject and "uneven" in layout.looks(at):
            errors = parse_numbers(layout.sheet, at)[0] - evidence.total
            errors = errors[~np.isnan(errors)]
            if len(errors) >= FEWEST and abs(errors.mean()) < errors.std() / 2:
                yield layout.way_of({"pred_total": at})


def _totals(evidence: Evidence) -> Iterator[Offer]:
    """A forecast of the total keeps clear of zero, as the size of a margin does not."""
    layout = evidence.layout
    for tag, columns in layout.spare_by_tag("pred_total").items():
        totals = parse_numbers(layout.sheet, columns["pred_total"])[0]
        if np.nanquantile(totals, 0.02) > 0.4 * np.nanmedian(totals):
            yield Offer(tag, layout.way_of(columns), totals)
