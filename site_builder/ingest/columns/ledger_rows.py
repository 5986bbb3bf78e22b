"""One file's rows as ledger rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.checks.forecast_witnesses import check_marks_agree
from site_builder.ingest.checks.impossible_values import mark_impossible
from site_builder.ingest.checks.unreadable import few_unreadable
from site_builder.ingest.columns.forecasts import favoured_side, read_forecasts
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.results import Columns, cross_examine, read_results
from site_builder.ingest.columns.sides import visitor_is_first
from site_builder.ingest.columns.team_rows import as_games, is_from_one_side
from site_builder.ingest.columns.typed_fields import read_fields
from site_builder.ingest.columns.unplayed import without_unplayed
from site_builder.ingest.formats.limits import MAX_LEDGER_ROWS, check_rows
from site_builder.ingest.formats.sheet import as_mask
from site_builder.ingest.values.words import parse_words, read_text
from site_builder.schema import fields as f
from site_builder.stats import Bools

FACTS = (
    *(field for field in f.LEDGER_FIELDS if field not in (*f.FORECAST_FIELDS, *f.RESULT_FIELDS, "overtime")),
    *("game_number", "pick_won"),
)


def read_ledger_rows(layout: Layout) -> pd.DataFrame:
    """Every ledger field, and where each row is from. A file with a column a model gives a block each."""
    layout = _without_other_markets(layout)
    sheet, models = layout.sheet, layout.by_model()
    check_rows(len(sheet) * len(models), MAX_LEDGER_ROWS, sheet.name)
    facts = read_fields(layout, (*FACTS, *layout.groups))
    facts |= _from_preset(layout, facts) | _from_layout(layout) | read_results(layout)
    facts = cross_examine(layout, without_unplayed(layout, facts))
    blocks = [_block(model, facts) for model in models]
    if few_unreadable(layout).any():
        blocks = [
            _left_out(block, _unreadable(model, models)) for model, block in zip(models, blocks, strict=True)
        ]
    if layout.has("home", "away") and not layout.has("p_yes") and is_from_one_side(layout, blocks[0]):
        blocks = [as_games(model, block) for model, block in zip(models, blocks, strict=True)]
    if len(blocks) == 1:
        return blocks[0]
    blocks = [block for block in blocks if f.has_forecast(block).any()] or blocks[:1]
    return pd.concat(_with_shared_ids(layout, blocks), ignore_index=True)


def _block(layout: Layout, facts: Columns) -> pd.DataFrame:
    own = read_fields(layout, ["pick_won"]) if layout.model else {}
    sheet, columns = layout.sheet, facts | own | read_forecasts(layout)
    pick, pick_won = columns.pop("pick", None), columns.pop("pick_won", None)
    if layout.model:
        columns["model"] = pd.array(pa.repeat(layout.model, len(sheet)), dtype="str")
    if layout.has("outcome"):
        check_marks_agree(layout, favoured_side(columns), columns["outcome"])
    if pick_won is not None:
        side = f.HOME if layout.has("p_yes") else favoured_side(columns) if pick is None else pick
        columns["outcome"] = np.select([pick_won == 1, pick_won == 0], [side, f.AWAY - side], np.nan)
    rows = f.complete(columns, f.LEDGER_FIELDS, len(sheet))
    rows = rows.assign(line=sheet.lines, origin=sheet.origin, file_day=sheet.file_day)
    mark_impossible(layout, rows)
    if layout.has("p_yes"):
        return _as_yes_or_no(rows, f.HOME if pick is None or pick_won is not None else pick)
    return _with_reasons(layout, rows)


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


def _from_preset(layout: Layout, facts: Columns) -> Columns:
    preset, sheet = layout.preset, layout.sheet
    added: Columns = {
        field: pd.array(pa.repeat(value, len(sheet)), dtype="str")
        for field, value in preset.defaults.items()
        if field not in facts
    }
    if preset.competition_prefix and "competition" in facts:
        for prefix in sheet.find(preset.competition_prefix):
            added["competition"] = read_text(sheet, prefix, {}) + " " + facts["competition"]
    return added


def _from_layout(layout: Layout) -> Columns:
    """What no column says: the day in the file's name, and that no side is at home."""
    added: Columns = {}
    if not layout.has("kickoff") and not layout.is_switched_off("kickoff"):
        days = layout.sheet.file_day
        added |= {"kickoff": days, "kickoff_is_date": ~np.isnat(days)} if not np.isnat(days).all() else {}
    if not layout.has("neutral") and _has_no_home_side(layout):
        added["neutral"] = np.ones(len(layout.sheet))
    return added


def _has_no_home_side(layout: Layout) -> bool:
    """Bare results keep their first side at home, as fixture lists with team1 and team2 mean it."""
    if layout.preset.name or layout.sides.scheme in ("team", "winner") or layout.mentions("home"):
        return False
    if not (layout.models or layout.has_any(*f.FORECAST_COLUMNS)):
        return False
    if layout.has("matchup"):
        return not visitor_is_first(layout.sheet, layout.columns["matchup"]).any()
    if layout.has("home"):
        return layout.sides.scheme != "home"
    return layout.has("p_home", "outcome") and not layout.has_any("pred_margin", "p_away", "p_draw")


def _with_reasons(layout: Layout, rows: pd.DataFrame) -> pd.DataFrame:
    """Why the file's publisher leaves a row out. A site's own download is such a file."""
    if layout.preset.leave_out == "cancelled":
        is_cancelled = (rows["home_score"] == 0) & (rows["away_score"] == 0)
        return rows.assign(left_out=np.where(is_cancelled, f.CANCELLED, np.nan))
    if layout.preset.leave_out == "decided_after_draw":
        is_undecided = (rows["p_draw"] == 0) & (f.margin_of(rows) == 0)
        return rows.assign(left_out=np.where(is_undecided, f.DECIDED_AFTER_DRAW, np.nan))
    if layout.is_download:
        return rows.assign(left_out=parse_words(layout.sheet, layout.sheet.find("status")[0], "left_out")[0])
    return rows


def _as_yes_or_no(rows: pd.DataFrame, asked: np.ndarray | int) -> pd.DataFrame:
    """Each row asks whether one thing happened. Yes is held as a win for the first of two unnamed sides."""
    outcome = f.outcome_of(rows)
    answer = np.where(np.isnan(outcome + asked), np.nan, np.where(outcome == asked, f.HOME, f.AWAY))
    unnamed = f.complete({}, ("home", "away", *f.SCORE_FIELDS, "overtime"), len(rows))
    return rows.assign(**{str(field): unnamed[field] for field in unnamed}, outcome=answer, neutral=1.0)


def _unreadable(model: Layout, models: list[Layout]) -> Bools:
    """A bad cell in another model's column costs this one nothing."""
    others = {at for one in models for at in one.columns.values()} - {*model.columns.values()}
    return replace(
        model.sheet, faults=[one for one in model.sheet.faults if one.column not in others]
    ).unreadable()


def _left_out(rows: pd.DataFrame, unreadable: np.ndarray) -> pd.DataFrame:
    figures = (*f.FORECAST_FIELDS, *f.question_fields(rows), *f.RESULT_FIELDS, *f.GAMES_PLAYED_FIELDS)
    emptied = {field: rows[field].mask(unreadable) for field in figures}
    return rows.assign(**emptied, left_out=rows["left_out"].mask(unreadable, f.UNREADABLE))


def _with_shared_ids(layout: Layout, blocks: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """With no date, only an id can show that the models' blocks are about the same games."""
    rows = blocks[0]
    is_unnamed = rows["match_id"].isna() & (rows["kickoff"].isna() | rows["home"].isna())
    if not (is_unnamed.any() and layout.has_results):
        return blocks
    field = layout.preset.model_field if layout.preset.model_columns else "p_home"
    forecasts = pd.DataFrame(
        {block["model"].iloc[0]: block[field].fillna(block["pred_margin"]) for block in blocks}
    )
    content = pd.concat([rows[["home", "away", *f.SCORE_FIELDS]], forecasts.sort_index(axis=1)], axis=1)
    digest = (pd.util.hash_pandas_object(content, index=False) % 10**8).astype("str")
    names = (rows["home"] + " v " + rows["away"] + " " + digest).fillna(
        "row " + rows.index.astype("str").to_series(index=rows.index)
    )
    return [block.assign(match_id=rows["match_id"].mask(is_unnamed, names)) for block in blocks]
