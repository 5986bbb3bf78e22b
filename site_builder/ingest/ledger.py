"""One file's rows as ledger rows, checked."""

import logging
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import Problems
from site_builder.ingest import fields as f
from site_builder.ingest.cells import read_fields
from site_builder.ingest.formats import MAX_LEDGER_ROWS, check_rows
from site_builder.ingest.layout import Layout
from site_builder.ingest.numbers import NOT_PLAYED_WORDS, read_numbers, tidy
from site_builder.ingest.sheet import as_mask, plain
from site_builder.ingest.words import read_text

log = logging.getLogger(__name__)

SUM_TOLERANCE = 0.02 + 1e-9
SMALLEST_SIGMA = 1e-9
SCORE = r"^(?P<home>\d{1,4})[-:](?P<away>\d{1,4})(?:\(?(?:\d?ot|aet|so)\)?)?$"

Columns = dict[str, Any]


def read_ledger_rows(layout: Layout) -> pd.DataFrame:
    """A table with every ledger field and each row's `line`. A file with a column a model gives a block each."""
    sheet, problems = layout.sheet, Problems()
    _place_result_column(layout)
    columns = read_fields(layout, (*f.LEDGER_FIELDS, "pred_home_score", "pred_away_score"), problems)
    with problems:
        columns |= _split_scores(layout) | _preset_columns(layout, columns)
    columns = _from_predicted_scores(_from_percentages(layout, columns))
    rows = f.complete(columns, f.LEDGER_FIELDS, len(sheet)).assign(line=sheet.lines)
    for name, wanted in layout.preset.only.items():
        if (column := layout.find(name, "a filter")) is not None:
            rows.loc[
                as_mask(pc.not_equal(pc.utf8_upper(sheet.text(column)), wanted)), list(f.FORECAST_FIELDS)
            ] = np.nan
    _check(layout, rows, set(columns), problems)
    problems.raise_any()
    if (
        layout.options.margin_sign == "away_minus_home"
        and not layout.preset.name
        and "pred_margin" in layout.columns
    ):
        rows["pred_margin"] = 0 - rows["pred_margin"]
    if layout.preset.leave_out == "cancelled":
        rows.loc[(rows["home_score"] == 0) & (rows["away_score"] == 0), "left_out"] = f.CANCELLED
    if layout.preset.leave_out == "decided_after_draw":
        rows.loc[(rows["p_draw"] == 0) & (f.margin_of(rows) == 0), "left_out"] = f.DECIDED_AFTER_DRAW
    return _one_block_a_model(layout, rows) if layout.preset.model_columns else rows


def _place_result_column(layout: Layout) -> None:
    """A column named "result" may hold scores or margins instead of outcomes."""
    if "outcome" not in layout.guessed & layout.columns.keys():
        return
    text = tidy(layout.sheet.text(layout.columns["outcome"]))
    for field, pattern in (("score", SCORE), ("actual_margin", r"^(-\d|\+?([3-9]|[1-9]\d))")):
        if pc.any(pc.match_substring_regex(text, pattern)).as_py():
            layout.columns[field] = layout.columns.pop("outcome")
            return


def _split_scores(layout: Layout) -> Columns:
    if "score" not in layout.columns or "home_score" in layout.columns:
        layout.columns.pop("score", None)
        return {}
    text = tidy(layout.sheet.text(layout.columns["score"]), (*NOT_PLAYED_WORDS, "v", "vs"))
    parts = pc.extract_regex(text, SCORE)
    unreadable = as_mask(text.is_valid()) & as_mask(parts.is_null())
    layout.sheet.reject(
        unreadable, layout.columns["score"], "is not a score. Write it like 2-1, home side first."
    )
    return {
        f"{side}_score": np.asarray(pc.struct_field(parts, side).cast(pa.float64()))
        for side in ("home", "away")
    }


def _preset_columns(layout: Layout, columns: Columns) -> Columns:
    preset, sheet = layout.preset, layout.sheet
    added: Columns = {
        field: pd.array(pa.repeat(value, len(sheet)), dtype="str")
        for field, value in preset.defaults.items()
        if field not in columns
    }
    prefix = layout.find(preset.competition_prefix, "competition") if preset.competition_prefix else None
    if prefix is not None and "competition" in columns:
        added["competition"] = read_text(sheet, prefix, {}) + " " + columns["competition"]
    sides = [column for name in preset.outcome_from if (column := layout.find(name, "outcome")) is not None]
    if len(sides) == 2:
        added["outcome"] = f.DRAW - np.sign(read_numbers(sheet, sides[0]) - read_numbers(sheet, sides[1]))
    return added


def _from_percentages(layout: Layout, columns: Columns) -> Columns:
    """Read 55 as 55% where the header or the whole column says so, but never for one stray value."""
    present = [field for field in f.PROBABILITY_FIELDS if field in columns]
    values = np.concatenate([columns[field] for field in present] or [np.empty(0)])
    if not (values > 1).any():
        return columns
    labelled = any(
        re.search("%|pct|percent", plain(layout.sheet.header[layout.columns[field]])) for field in present
    )
    # Decimal odds taken for probabilities lie mostly below 10.
    if np.nanmedian(values) <= (1 if labelled else 10):
        return columns
    log.info(f"{layout.sheet.name}: probabilities are read as percentages")
    return columns | {field: np.round(columns[field] / 100, 15) for field in present}


def _from_predicted_scores(columns: Columns) -> Columns:
    home, away = columns.pop("pred_home_score", None), columns.pop("pred_away_score", None)
    if home is None or away is None:
        return columns
    return {"pred_margin": np.round(home - away, 10), "pred_total": np.round(home + away, 10)} | columns


def _check(layout: Layout, rows: pd.DataFrame, read: set[str], problems: Problems) -> None:
    def reject(bad: Any, field: str, problem: str) -> None:
        if field in read and field in layout.columns:
            with problems:
                layout.sheet.reject(np.asarray(bad), layout.columns[field], problem)

    for field in ("margin_sigma", "total_sigma"):
        reject(
            rows[field] < SMALLEST_SIGMA,
            field,
            "is not a standard deviation. Use a positive number, or leave it empty.",
        )
    for field in f.GAMES_PLAYED_FIELDS:
        count = rows[field].to_numpy()
        reject(
            (count < 0) | (count > np.floor(count)),
            field,
            "is not a count of games. Use a whole number, or leave it empty.",
        )
    for field, other in (("home_score", "away_score"), ("away_score", "home_score")):
        reject(rows[field] < 0, field, "is not a score. Leave the cell empty until the game is played.")
        if field in read or field not in layout.columns:
            reject(
                rows[field].isna() & rows[other].notna(),
                other,
                f"has no {field} beside it. Give both scores, or neither.",
            )

    home, draw, away = chances = [rows[field].to_numpy() for field in f.PROBABILITY_FIELDS]
    in_range = np.ones(len(rows), bool)
    for field, chance in zip(f.PROBABILITY_FIELDS, chances, strict=True):
        outside = (chance < 0) | (chance > 1)
        reject(outside, field, "is not a probability. Use 0 to 1, or a percentage like 55%.")
        in_range &= ~outside
    excess = np.nan_to_num(home) + np.nan_to_num(draw) + np.nan_to_num(away) - 1
    bad_sum = in_range & ((excess > SUM_TOLERANCE) | ((excess < -SUM_TOLERANCE) & ~np.isnan(home + away)))
    if read >= layout.columns.keys() & set(f.PROBABILITY_FIELDS):
        reject(
            bad_sum,
            "p_home" if "p_home" in read else "p_away",
            "and the row's other probabilities do not sum to within 0.02 of 1. Correct them, or map the "
            "draw's column with --map p_draw=COLUMN.",
        )

    margin = f.margin_of(rows)
    reject(
        np.abs(margin - rows["actual_margin"]) > 1e-9,
        "actual_margin",
        "is not home_score minus away_score. Correct one of them.",
    )
    # A level score may have a winner, from a shoot-out.
    contradicted = (np.abs(margin) > 0) & (np.abs(rows["outcome"] - (f.DRAW - np.sign(margin))) > 0)
    reject(contradicted, "outcome", "disagrees with the score. Correct one of them.")
    reject(
        (rows["home"] == rows["away"]) & (rows["home"].notna()) & ~np.isnan(margin),
        "away",
        "is also the home team. Correct one of them.",
    )


def _one_block_a_model(layout: Layout, rows: pd.DataFrame) -> pd.DataFrame:
    margins = {}
    for column, name in enumerate(layout.sheet.header):
        if system := re.fullmatch(layout.preset.model_columns or "", plain(name)):
            values = read_numbers(layout.sheet, column)
            if not np.isnan(values).all():
                margins[system[1]] = values
                layout.extra[column] = "one model each"
    check_rows(len(rows) * len(margins), MAX_LEDGER_ROWS, layout.sheet.name)
    blocks = [rows.assign(model=model, pred_margin=values) for model, values in margins.items()]
    return pd.concat(blocks or [rows], ignore_index=True)
