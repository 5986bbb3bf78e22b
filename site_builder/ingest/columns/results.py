"""Each game's result, from all the ways in which a row may state it. They are witnesses, and must agree."""

from typing import Any

import numpy as np

from site_builder.errors import quoted
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import looks_of
from site_builder.ingest.columns.sides import visitor_is_first
from site_builder.ingest.columns.typed_fields import read_fields
from site_builder.ingest.doubt import Doubt, Way, show_rows
from site_builder.ingest.values.numbers import read_numbers
from site_builder.ingest.values.scores import read_scores
from site_builder.schema import fields as f
from site_builder.stats import Bools, Floats

Columns = dict[str, Any]

# This many games that all went to one side were given to it by a script's `else`.
ONE_SIDED_GAMES = 8
A_FEW_SLIPS, MOSTLY = 0.05, 0.75


def read_results(layout: Layout) -> Columns:
    """Every result field, and `overtime`."""
    stated = read_fields(layout, (*f.RESULT_FIELDS, "overtime", "winning_margin", "away_won"))
    nothing = np.broadcast_to(np.nan, len(layout.sheet))
    results = {field: stated.get(field, nothing) for field in (*f.RESULT_FIELDS, "overtime")}
    if "away_won" in stated:
        results["outcome"] = f.AWAY * stated["away_won"]
    if layout.sides.scheme == "winner":
        results["outcome"] = np.full(len(nothing), float(f.HOME))
    if sides := [
        read_numbers(layout.sheet, at)
        for name in layout.preset.outcome_from
        for at in layout.sheet.find(name)
    ]:
        results["outcome"] = f.DRAW - np.sign(sides[0] - sides[-1])
    if layout.has_any("score", "score_away_first"):
        results |= _from_score_text(layout, results)
    if "winning_margin" in stated:
        if not layout.has_any("outcome", "away_won") and layout.sides.scheme != "winner":
            raise needs_beside(layout, "winning_margin", "outcome", "the winner")
        results["actual_margin"] = (f.DRAW - results["outcome"]) * np.abs(stated["winning_margin"])
    if layout.has("overtime") and (results["overtime"] == 1).any():
        # Where only the games that ran over are marked, the other results were reached in time.
        has_result = ~np.isnan(results["home_score"]) | ~np.isnan(results["outcome"])
        results["overtime"] = np.where(has_result, np.nan_to_num(results["overtime"]), np.nan)
    return results


def cross_examine(layout: Layout, results: Columns) -> Columns:
    """The margin and the winner against the score."""
    margin = results["home_score"] - results["away_score"]
    if layout.has("actual_total"):
        stated, total = results["actual_total"], results["home_score"] + results["away_score"]
        problem = "is not the sum of the scores"
        _agree(layout, np.abs(stated - total) > 1e-9, "actual_total", problem, {"actual_total": ""})
        # Where totals run to dozens, a 0 is a game to come.
        is_news = np.isnan(total) & (
            (stated > 0) | (np.sum(stated > 12) <= np.sum((stated > 0) & (stated <= 12)))
        )
        results = results | {"actual_total": np.where(is_news, stated, np.nan)}
    if layout.has("actual_margin"):
        stated, is_loose = results["actual_margin"], layout.is_guessed("actual_margin")
        differs = np.abs(np.abs(margin) - np.abs(stated) if is_loose else margin - stated) > 1e-9
        problem = "is not home_score minus away_score"
        _agree(layout, differs, "actual_margin", problem, {"actual_margin": ""})
        results = results | {"actual_margin": np.where(is_loose & ~np.isnan(margin), np.nan, stated)}
        margin = np.where(np.isnan(margin), stated, margin)
    field = "away_won" if layout.has("away_won") else "outcome"
    if not layout.has(field) or layout.has("winning_margin") or np.isnan(margin).all():
        return results
    outcome, is_flag = results["outcome"], "flag" in looks_of(layout.sheet, layout.columns[field])
    differs = (np.abs(margin) > 0) & (np.abs(outcome - f.DRAW + np.sign(margin)) > 0)
    if differs.any() and (outcome[differs] == f.DRAW).all() and layout.has("p_draw"):
        # A draw after normal time, beside the score after extra time.
        results = results | {"overtime": np.where(differs, 1, results["overtime"])}
        outcome = np.where(differs, np.nan, outcome)
    elif differs.any():
        share = differs.sum() / np.count_nonzero(np.abs(margin * (outcome + 1)) > 0)
        _agree(layout, differs, field, "disagrees with the score", _trusting_one(layout, field, share))
    return results | {"outcome": _beyond_the_score(outcome, margin, is_flag, layout.is_guessed(field))}


def _trusting_one(layout: Layout, winner: str, share_differing: float) -> Way:
    """Either the winner or the score may be a forecast. If they nearly always differ, one is reversed."""
    if share_differing >= MOSTLY:
        return {}
    has_scores = layout.has("home_score", "away_score")
    if "actual" not in layout.says(winner) or (has_scores and "actual" in layout.says("home_score")):
        return {winner: ""}
    if share_differing < A_FEW_SLIPS:
        return {winner: ""} if has_scores or layout.has_any("score", "score_away_first") else {}
    return {f"pred_{field}": layout.label(field) for field in ("home_score", "away_score") if has_scores}


def needs_beside(layout: Layout, field: str, needed: str, what: str) -> Doubt:
    return Doubt(
        f"{layout.sheet.name}: column {quoted(layout.label(field))} needs a column that names {what}. "
        f"Add --map {needed}=COLUMN.",
        *({needed: layout.name_of(one.column)} for one in layout.spare(needed)),
    )


def lists_visitor_first(layout: Layout) -> bool:
    if layout.has("matchup"):
        return bool(visitor_is_first(layout.sheet, layout.columns["matchup"]).any())
    return layout.has("matchup_away_first") or layout.columns.get("away", 0) < layout.columns.get("home", 0)


def _from_score_text(layout: Layout, results: Columns) -> Columns:
    """The winner shows which number is whose. With none, the order of the teams must leave no doubt."""
    field = "score" if layout.has("score") else "score_away_first"
    first, second, overtime = read_scores(layout.sheet, layout.columns[field])
    # Positive where the winner's number is first if that is the home side's.
    agrees = (first - second) * (f.DRAW - results["outcome"])
    straight, crossed = np.sum(agrees > 0), np.sum(agrees < 0)
    is_turned: Any = field == "score_away_first"
    if crossed and not (first < second).any():
        is_turned = results["outcome"] == f.AWAY
    elif straight or crossed:
        is_turned = crossed > straight and (is_turned or not straight or lists_visitor_first(layout))
    elif (
        not layout.is_mapped(field)
        and field == "score"
        and lists_visitor_first(layout)
        and np.any(first >= 0)
    ):
        label = layout.label(field)
        raise Doubt(
            f"{layout.sheet.name}: the visitor is named first, so column {quoted(label)} may give its score "
            "first too. Map it as score_away_first if so, and as score if not.",
            *({meaning: label} for meaning in ("score_away_first", "score")),
        )
    home, away = np.where(is_turned, second, first), np.where(is_turned, first, second)
    return {"home_score": home, "away_score": away, "overtime": np.fmax(overtime, results["overtime"])}


def _beyond_the_score(outcome: Floats, margin: Floats, is_flag: bool, is_loose: bool) -> Floats:
    """A winner beside a level score won a shoot-out, and one beside no score is all that is known.

    But a script's `1 if home > away else 0` fills those rows too, and always with the same side.
    """
    for rows in (margin == 0, np.isnan(margin)):
        given = outcome[rows & ~np.isnan(outcome)]
        is_filler = (
            len(np.unique(given)) == 1 and given[0] != f.DRAW and (is_flag or len(given) >= ONE_SIDED_GAMES)
        )
        is_default_draw = is_loose and np.isnan(margin[rows]).all() and (given == f.DRAW).all()
        outcome = np.where(rows & (is_filler or is_default_draw), np.nan, outcome)
    is_news = np.isnan(margin) | ((margin == 0) & (outcome != f.DRAW))
    return np.where(is_news, outcome, np.nan) if is_loose else outcome


def _agree(layout: Layout, differs: Bools, field: str, problem: str, *ways: Way) -> None:
    if differs.any():
        shown = [layout.columns[name] for name in ("home", "away", *f.RESULT_COLUMNS) if layout.has(name)]
        raise Doubt(
            f"{layout.sheet.name}: column {quoted(layout.label(field))} {problem}. Correct one of them, or "
            f"leave that column unread with --map {field}=" + show_rows(layout.sheet, differs, shown),
            *ways,
        )
