"""Two columns that could each be one field are witnesses to each other: they agree, or the user chooses."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from site_builder.errors import quoted
from site_builder.ingest.checks.agreement import MIN_GAMES, agreement, correlation
from site_builder.ingest.columns.candidates import AS_FORECAST, Candidate
from site_builder.ingest.columns.evidence import FOLLOWS, Evidence
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import chances_in
from site_builder.ingest.columns.sides import parse_side
from site_builder.ingest.doubt import Doubt, show_rows
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.ingest.values.scores import parse_scores
from site_builder.schema import fields as f
from site_builder.stats import Bools, Floats

RESULTS = ("home_score", "away_score", "score", "actual_margin", "outcome")
OFTEN, CLOSE = 0.2, 0.8
# One column may be the other, rounded for show.
ROUNDING = {"p": 0.0051, "pred": 0.51}


def choose_between_rivals(layout: Layout) -> Layout:
    for field in (*f.FORECAST_COLUMNS, *RESULTS):
        rivals = [one for one in layout.candidates if one.is_sure and one.field == field]
        is_settled = layout.is_mapped(field) or (field not in RESULTS and not layout.is_guessed(field))
        if layout.has(field) and len(rivals) > 1 and not is_settled and not layout.preset.fields.get(field):
            layout = _choose(layout, field, rivals)
    return layout


def _choose(layout: Layout, field: str, rivals: list[Candidate]) -> Layout:
    sheet = layout.sheet
    best, *others = sorted(rivals, key=lambda one: _doubtfulness(layout, one))
    for other in others:
        differ = _differ(layout, field, best.column, other.column)
        if field in AS_FORECAST and "actual" in best.name.says - other.name.says and differ.mean() > OFTEN:
            # Beside `actual_home_score`, another `home_score` is the forecast.
            layout = layout.as_forecast(other.column)
            continue
        # A spread beside a margin is that margin as a handicap, and the score has the last word on a winner.
        is_handicap = "spread" in other.name.says - best.name.says and not _are_unrelated(layout, best, other)
        if is_handicap or (differ.any() and field in ("outcome", "score") and layout.has("home_score")):
            continue
        if differ.any():
            a, b = layout.name_of(best.column), layout.name_of(other.column)
            raise Doubt(
                f"{sheet.name}: columns {quoted(a)} and {quoted(b)} could both be {field}, and they differ. "
                + ("Rename one." if a == b else f"Choose one with --map {field}=COLUMN.")
                + show_rows(sheet, differ, [best.column, other.column]),
                *(
                    {field: layout.name_of(one.column)}
                    for one in _likeliest_first(layout, [best, *others])
                    if a != b
                ),
            )
        if field != "outcome" or not any("flag" in layout.looks(one.column) for one in (best, other)):
            # A log whose script renamed a column has the older rows in one, and the newer in the other.
            both = pc.coalesce(sheet.text(best.column), sheet.text(other.column))
            sheet = sheet.with_cells(best.column, both)
    return replace(layout, sheet=sheet).reading(best.column, field)


def _are_unrelated(layout: Layout, *margins: Candidate) -> bool:
    r, n = correlation(*(parse_numbers(layout.sheet, one.column)[0] for one in margins))
    return n >= MIN_GAMES and abs(r) < CLOSE


def _likeliest_first(layout: Layout, rivals: list[Candidate]) -> list[Candidate]:
    """Only a forecast that has nothing to do with the results goes down the list: the best is not sought."""
    if rivals[0].field in RESULTS:
        return rivals
    result = Evidence(layout).result
    return sorted(
        rivals, key=lambda one: abs(agreement(_numbers(layout, one.field, one.column), result)) < FOLLOWS
    )


def _doubtfulness(layout: Layout, one: Candidate) -> tuple[bool, ...]:
    says, looks = one.name.says, layout.looks(one.column)
    if one.field in RESULTS:
        is_flag = one.field == "outcome" and "flag" in looks
        return "empty" in looks, "actual" not in says, is_flag, "result" not in says
    return "empty" in looks, "spread" in says, "forecast" not in says, "chance" not in says


def _differ(layout: Layout, field: str, a: int, b: int) -> Bools:
    if field == "outcome":
        first, second = (parse_side(layout.sheet, at, layout.sides)[0] for at in (a, b))
        if any("flag" in layout.looks(at) for at in (a, b)):
            # "The home side did not win" covers a draw.
            first, second = np.minimum(first, f.DRAW), np.minimum(second, f.DRAW)
    else:
        first, second = (_numbers(layout, field, at) for at in (a, b))
    return np.asarray(np.abs(first - second) > ROUNDING.get(field.partition("_")[0], 0))


def _numbers(layout: Layout, field: str, column: int) -> Floats:
    if field == "score":
        first, second, *_ = parse_scores(layout.sheet, column)
        return first * 10_000 + second
    return (
        chances_in(layout.sheet, column) if field.startswith("p_") else parse_numbers(layout.sheet, column)[0]
    )
