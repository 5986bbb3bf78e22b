"""One file's rows as ledger rows, whichever way it states its forecasts and results."""

import logging
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.errors import InputError, Problems, quoted
from site_builder.ingest.checks.impossible_values import NOT_A_PROBABILITY, check_values
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.typed_fields import read_fields
from site_builder.ingest.formats.opening import MAX_LEDGER_ROWS, check_rows
from site_builder.ingest.formats.sheet import as_mask
from site_builder.ingest.values.numbers import NOT_PLAYED_WORDS, SCORE, read_numbers, tidy
from site_builder.ingest.values.words import read_text
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain

log = logging.getLogger(__name__)

PICK_FIELDS = ("p_pick", "pick_margin")
CONVERTED_FIELDS = ("pred_home_score", "pred_away_score", *PICK_FIELDS, "winning_margin")

Columns = dict[str, Any]


def read_ledger_rows(layout: Layout, with_models: bool) -> pd.DataFrame:
    """Every ledger field, and each row's `line`. A file with a column a model gives a block each."""
    layout, problems = _without_other_markets(layout), Problems()
    wanted = (*f.LEDGER_FIELDS, "game_number", *CONVERTED_FIELDS, *["pick"] * layout.has_any(*PICK_FIELDS))
    columns = read_fields(layout, (*wanted, *layout.questions, *layout.groups), problems)
    # What a file states outright comes before what can be worked out from it.
    columns |= _from_percentages(layout, columns)
    for convert in (_from_score_text, _from_winning_margin, _from_predicted_scores, _from_pick):
        with problems:
            columns = convert(layout, columns) | columns
    with problems:
        columns |= _from_preset(layout, columns)
    columns = {field: values for field, values in columns.items() if field not in ("pick", *CONVERTED_FIELDS)}
    rows = f.complete(columns, f.LEDGER_FIELDS, len(layout.sheet))
    rows = rows.assign(line=layout.sheet.lines, origin=layout.sheet.origin, file_day=layout.sheet.file_day)
    check_values(layout, rows, columns, problems)
    problems.raise_any()

    is_turned = layout.options.margin_sign == "away_minus_home" and not layout.preset.has_forecasts
    if is_turned and layout.has("pred_margin"):
        rows["pred_margin"] = 0 - rows["pred_margin"]
    rows = _mark_left_out(rows, layout.preset.leave_out)
    return _one_block_a_model(layout, rows) if with_models and layout.preset.model_columns else rows


def _without_other_markets(layout: Layout) -> Layout:
    """Their rows stay, to be counted as holding no forecast."""
    sheet = layout.sheet
    columns = [
        at for field, at in layout.columns.items() if field in (*f.FORECAST_COLUMNS, *f.RESULT_COLUMNS)
    ]
    for name, wanted in layout.preset.only.items():
        for column in sheet.find(name):
            sheet = sheet.blank(as_mask(pc.not_equal(pc.utf8_upper(sheet.text(column)), wanted)), columns)
    return replace(layout, sheet=sheet)


def _mark_left_out(rows: pd.DataFrame, rule: str | None) -> pd.DataFrame:
    if rule == "cancelled":
        is_cancelled = (rows["home_score"] == 0) & (rows["away_score"] == 0)
        return rows.assign(left_out=np.where(is_cancelled, f.CANCELLED, np.nan))
    if rule == "decided_after_draw":
        is_undecided = (rows["p_draw"] == 0) & (f.margin_of(rows) == 0)
        return rows.assign(left_out=np.where(is_undecided, f.DECIDED_AFTER_DRAW, np.nan))
    return rows


def _from_percentages(layout: Layout, columns: Columns) -> Columns:
    """Read 55 as 55% where the header or the whole column says so, but never for one stray value."""
    present = [field for field in (*f.PROBABILITY_FIELDS, "p_pick", *layout.questions) if field in columns]
    values = np.concatenate([columns[field] for field in present] or [np.empty(0)])
    if not (values > 1).any():
        return {}
    labelled = any(re.search("%|pct|percent", plain(layout.label(field))) for field in present)
    # Decimal odds taken for probabilities lie mostly below 10.
    if np.nanmedian(values) <= (1 if labelled else 10):
        return {}
    log.info(f"{layout.sheet.name}: probabilities are read as percentages")
    converted = {}
    for field in present:
        has_sign = as_mask(pc.ends_with(layout.sheet.text(layout.columns[field]), "%"))
        converted[field] = np.where(has_sign, columns[field], np.round(columns[field] / 100, 15))
    return converted


def _from_score_text(layout: Layout, _: Columns) -> Columns:
    if not layout.has("score"):
        return {}
    column = layout.columns["score"]
    text = tidy(layout.sheet.text(column), (*NOT_PLAYED_WORDS, "v", "vs"))
    parts = pc.extract_regex(text, SCORE)
    unreadable = as_mask(text.is_valid()) & as_mask(parts.is_null())
    layout.sheet.reject(unreadable, column, "is not a score. Write it like 2-1, home side first.")
    home, away = (np.asarray(pc.struct_field(parts, side).cast(pa.float64())) for side in ("home", "away"))
    return {"home_score": home, "away_score": away}


def _from_winning_margin(layout: Layout, columns: Columns) -> Columns:
    if "winning_margin" not in columns:
        return {}
    _check_beside(layout, "winning_margin", "outcome", "the winner")
    return {"actual_margin": (f.DRAW - columns.get("outcome", np.nan)) * np.abs(columns["winning_margin"])}


def _from_predicted_scores(_: Layout, columns: Columns) -> Columns:
    home, away = columns.get("pred_home_score"), columns.get("pred_away_score")
    if home is None or away is None:
        return {}
    return {"pred_margin": np.round(home - away, 10), "pred_total": np.round(home + away, 10)}


def _from_pick(layout: Layout, columns: Columns) -> Columns:
    """A chance or a margin for the picked team, turned to the home side's view."""
    for field in columns.keys() & PICK_FIELDS:
        _check_beside(layout, field, "pick", "the picked team")
    if "pick" not in columns:
        return {}
    sheet, for_home, converted = layout.sheet, f.DRAW - columns["pick"], {}
    if "pick_margin" in columns:
        converted["pred_margin"] = for_home * columns["pick_margin"] + 0
    if "p_pick" in columns and not layout.has_any(*f.PROBABILITY_FIELDS):
        chance = columns["p_pick"]
        sheet.reject((chance < 0) | (chance > 1), layout.columns["p_pick"], NOT_A_PROBABILITY)
        problem = "is a draw, and one chance does not cover three outcomes. Give p_home, p_draw and p_away."
        sheet.reject(for_home == 0, layout.columns["pick"], problem)
        converted["p_home"] = np.select(
            [for_home > 0, for_home < 0], [chance, np.round(1 - chance, 15)], np.nan
        )
    return converted


def _check_beside(layout: Layout, field: str, needed: str, what: str) -> None:
    if not layout.has(needed):
        raise InputError(
            f"{layout.sheet.name}: column {quoted(layout.label(field))} needs a column that names {what}. "
            f"Add --map {needed}=COLUMN."
        )


def _from_preset(layout: Layout, columns: Columns) -> Columns:
    preset, sheet = layout.preset, layout.sheet
    added: Columns = {
        field: pd.array(pa.repeat(value, len(sheet)), dtype="str")
        for field, value in preset.defaults.items()
        if field not in columns
    }
    if preset.competition_prefix and "competition" in columns:
        for prefix in sheet.find(preset.competition_prefix):
            added["competition"] = read_text(sheet, prefix, {}) + " " + columns["competition"]
    sides = [read_numbers(sheet, column) for name in preset.outcome_from for column in sheet.find(name)]
    if len(sides) == 2:
        added["outcome"] = f.DRAW - np.sign(sides[0] - sides[1])
    return added


def _one_block_a_model(layout: Layout, rows: pd.DataFrame) -> pd.DataFrame:
    sheet, field, problems = layout.sheet, layout.preset.model_field, Problems()
    forecasts = {}
    for model, column in layout.preset.find_models(sheet).items():
        with problems:
            values = read_numbers(sheet, column)
            sheet.reject(((values < 0) | (values > 1)) & (field == "p_home"), column, NOT_A_PROBABILITY)
            if not np.isnan(values).all():
                forecasts[model] = values
    problems.raise_any()
    check_rows(len(rows) * len(forecasts), MAX_LEDGER_ROWS, sheet.name)
    if forecasts and rows["kickoff"].isna().any():
        # With no date, only an id can show that the blocks are about the same games.
        content = pd.concat(
            [rows[["home", "away", *f.SCORE_FIELDS]], pd.DataFrame(forecasts).sort_index(axis=1)], axis=1
        )
        digest = (pd.util.hash_pandas_object(content, index=False) % 10**8).astype("str")
        names = (rows["home"] + " v " + rows["away"] + " " + digest).where(rows["kickoff"].isna())
        rows = rows.assign(match_id=rows["match_id"].fillna(names))
    blocks = [rows.assign(model=model, **{field: values}) for model, values in forecasts.items()]
    return pd.concat(blocks or [rows], ignore_index=True)
