"""A row may say who is favoured up to four times: by its chance, margin, predicted scores and pick."""

from collections.abc import Mapping

import numpy as np

from site_builder.errors import quoted
from site_builder.ingest.columns.candidates import FLAG
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import parse_flags
from site_builder.ingest.doubt import Doubt, Way, show_rows
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.stats import Bools, Floats

Stated = Mapping[str, Floats]

# Two scores that are each rounded to a whole number may be this far from their margin.
ROUNDED_SCORES = 1.05
# A pick may go either way where one side's chance is no more than this above the other's.
TOSS_UP = 0.1
# Chances and margins often come from two models, which part on a few games.
TWO_MODELS = 0.1
# In more games than this, some visitor is the favourite.
A_SLATE = 30


def check_forecasts_agree(layout: Layout, stated: Stated) -> None:
    if layout.preset.has_forecasts:
        return
    if stated.keys() >= {"pred_margin", "pred_home_score", "pred_away_score"}:
        _margin_with_scores(layout, stated)
    lead = _lead_in_chances(stated)
    for_home = f.DRAW - stated["pick"] if "pick" in stated else None
    if lead is not None and for_home is not None:
        _chance_with_pick(layout, lead, for_home)
    if "pred_margin" not in stated or layout.label("pred_margin") == "pred_margin":
        return
    margin = stated["pred_margin"]
    if lead is not None:
        _margin_with(layout, margin, np.where(np.abs(lead) > 2 * TOSS_UP, lead, np.nan), "p_home")
    elif for_home is not None and (_is_the_models_winner(layout) or _has_one_sign(margin)):
        _margin_with(layout, margin, for_home, "pick")


def check_marks_agree(layout: Layout, favoured: Floats, outcome: Floats) -> None:
    """A column of right and wrong shows whether a lone `winner` is the result, or only the pick."""
    marks = [one.column for one in layout.spare("pick_won") if one.is_sure]
    if not (marks and layout.is_guessed("outcome")) or "actual" in layout.says("outcome"):
        return
    if layout.has_any("pick", "home_score", "score", "actual_margin") or layout.mentions("spread", "bet"):
        return
    is_marked_wrong = parse_flags(layout.sheet, marks[0]) == 0
    differs = is_marked_wrong & (favoured == outcome)
    if 2 * differs.sum() > is_marked_wrong.sum():
        winner, mark = layout.label("outcome"), layout.name_of(marks[0])
        raise Doubt(
            f"{layout.sheet.name}: column {quoted(winner)} names the favourite where {quoted(mark)} says "
            "that the forecast was wrong, so it seems to be the pick. If not, map it as outcome."
            + show_rows(layout.sheet, differs, [layout.columns["outcome"], marks[0]]),
            {"pick": winner, "pick_won": mark},
        )


def turned_margins(options: Reading) -> Way:
    is_turned = options.margin_sign == "away_minus_home"
    return {"--margin-sign": "home_minus_away" if is_turned else "away_minus_home"}


def _lead_in_chances(stated: Stated) -> Floats | None:
    if not stated.keys() & {"p_home", "p_away"}:
        return None
    return f.lead_in_chances(*(stated.get(field, np.array(np.nan)) for field in f.PROBABILITY_FIELDS))


def _is_the_models_winner(layout: Layout) -> bool:
    """Beside a market, a "pick" may be a bet on the underdog, and a "favourite" the market's."""
    says = layout.says("pick")
    return ("forecast" in says and "pick" not in says) or not layout.mentions(
        "market", "odds", "ml", "spread", "bet"
    )


def _is_graded(layout: Layout) -> bool:
    """Whether the result is known only by a mark of right or wrong, which cannot do without its pick."""
    has_marks = layout.has("pick_won") or bool(layout.spare("pick_won", FLAG))
    return has_marks and not layout.without("pick_won").has_any(*f.RESULT_COLUMNS)


def _has_one_sign(values: Floats) -> bool:
    return not ((values > 0).any() and (values < 0).any())


def _margin_with_scores(layout: Layout, stated: Stated) -> None:
    margin, implied = stated["pred_margin"], stated["pred_home_score"] - stated["pred_away_score"]
    differs = np.abs(margin - implied) > ROUNDED_SCORES
    if not differs.any():
        return
    unmirrored = np.abs(margin + implied) > ROUNDED_SCORES
    scores = [field for field in ("pred_home_score", "pred_away_score", "pred_score") if layout.has(field)]
    if not unmirrored.any():
        way = turned_margins(layout.options)
    elif not (differs & unmirrored).any():
        way = {layout.key("pred_margin"): ""}
    else:
        way = {layout.key(field): "" for field in scores}
    raise _disagreement(
        layout, differs, "pred_margin", scores, "is not the difference of the predicted scores", way
    )


def _chance_with_pick(layout: Layout, lead: Floats, for_home: Floats) -> None:
    differs, agrees = lead * for_home < -TOSS_UP, lead * for_home > TOSS_UP
    field = "p_home" if layout.has("p_home") else "p_away"
    is_the_picks = _has_one_sign(lead) and not layout.has("p_home", "p_away") and not layout.has("p_draw")
    if not differs.any() or not (_is_the_models_winner(layout) or (is_the_picks and len(lead) >= A_SLATE)):
        return
    way: Way = {}
    is_apart = layout.mentions("market", "bet") or layout.has("p_home", "p_away")
    if is_the_picks:
        way = {layout.key("p_pick"): layout.label(field)}
    elif layout.has("matchup") and not agrees.any():
        way = {"matchup_away_first": layout.label("matchup")}
    elif differs.sum() <= (1 if is_apart else 2 * TWO_MODELS) * agrees.sum():
        if _is_graded(layout):
            return
        # Where they differ more often, and no bet explains it, the chance is as likely to be at fault.
        way = {layout.key("pick"): ""}
    raise _disagreement(layout, differs, "pick", [field], "names the side with the lower chance", way)


def _margin_with(layout: Layout, margin: Floats, lead: Floats, witness: str) -> None:
    is_unsigned = _has_one_sign(margin) and not _has_one_sign(lead)
    is_clear = np.abs(margin) > TOSS_UP * np.nanmax(np.abs(margin), initial=0)
    differs, agrees = is_clear & (margin * lead < 0), is_clear & (margin * lead > 0)
    is_rare = agrees.any() and differs.sum() <= 1 + TWO_MODELS * agrees.sum()
    if not differs.any() or (is_rare and not is_unsigned):
        return
    if is_unsigned:
        problem = f"is never {'negative' if (margin > 0).any() else 'positive'}, whichever side is favoured"
        way: Way = {layout.key("pick_margin"): layout.label("pred_margin")}
    elif agrees.sum() <= TWO_MODELS * differs.sum():
        problem, way = "has its sign reversed", turned_margins(layout.options)
    elif layout.options.margin_sign:
        return
    else:
        problem = "often favours the other side (if that is meant, add --margin-sign home_minus_away)"
        way = {layout.key("pred_margin" if witness == "p_home" else "pick"): ""}
    others = [field for field in (witness, "p_away") if layout.has(field)]
    raise _disagreement(layout, differs, "pred_margin", others, problem, way)


def _disagreement(
    layout: Layout, rows: Bools, field: str, others: list[str], problem: str, *ways: Way
) -> Doubt:
    shown = [layout.columns[name] for name in ("home", "away", field, *others) if layout.has(name)]
    return Doubt(
        f"{layout.sheet.name}: column {quoted(layout.label(field))} {problem}. Correct it, or leave it "
        f"unread with --map {layout.key(field)}=" + show_rows(layout.sheet, rows, shown),
        *ways,
    )
