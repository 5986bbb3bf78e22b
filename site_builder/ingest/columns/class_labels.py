"""Results in a code of the file's own, such as 0, 1 and 2, which the picks or the chances can decipher."""

import logging
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from site_builder.errors import quoted
from site_builder.ingest.checks.agreement import LEANS_AGAINST, MIN_GAMES, agreement
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import chances_in, says_something
from site_builder.ingest.columns.names import SIDES, parse_name
from site_builder.ingest.columns.sides import parse_side
from site_builder.ingest.doubt import Doubt, as_options
from site_builder.schema import fields as f
from site_builder.stats import Floats

log = logging.getLogger(__name__)

OF_A_RESULT = {"actual", "result", "winner"}
OF_A_PICK = {"forecast", "pick"}
# A pick may part from the chances in a few close games.
AGREEING = 0.95
# In standard errors, how far the home side's lead must rise from each label to the next, and over all three.
CLEAR_STEP, CLEAR_RISE = 1, 4
# In fewer games, a reversed code may fit the chances by luck.
FEW_GAMES = 100
FAR_LIKELIER = 10


def with_labels_decoded(layout: Layout) -> Layout:
    if layout.preset.name or layout.has_any("home_score", "score") or not layout.has("p_home"):
        return layout
    says = {at: parse_name(label, {}).says for at, label in enumerate(layout.sheet.header)}
    read = [layout.columns[field] for field in ("outcome", "actual_margin", "pick") if layout.has(field)]
    free = [at for at in (*read, *layout.ignored()) if layout.sheet.is_flat(at)]
    picks = [at for at in free if says[at] & OF_A_PICK and says[at] <= OF_A_PICK | OF_A_RESULT | {""}]
    results = [at for at in free if says[at] & OF_A_RESULT and says[at] <= OF_A_RESULT | {""}]
    for result in results:
        labels = _labels(layout, result)
        if labels.nunique() not in (2, 3):
            continue
        keys = chain(
            (_key_by_picks(layout, labels, pick) for pick in picks), [_key_by_fit(layout, labels, result)]
        )
        # Labels that we can read are decoded only if the picks show that they mean something else.
        if (key := next(filter(None, keys), None)) and not _reads_so(layout, result, labels.map(key)):
            return _decoded(layout, result, labels.map(key))
    return layout


def check_code_is_clear(layout: Layout) -> None:
    """For a result in digits that nothing has deciphered, under a name that says neither side nor margin."""
    field = "outcome" if layout.has("outcome") else "actual_margin"
    forecast = next((one for one in layout.by_model() if one.has("p_home")), None)
    if not (forecast and layout.has(field)) or layout.preset.name or layout.is_mapped(field):
        return
    if layout.says(field) & {*SIDES, "margin", "diff"} or layout.has_any("home_score", "score"):
        return
    digits = set(_labels(layout, layout.columns[field]).dropna().unique())
    if not digits or not digits <= set("0123"):
        return
    label = layout.label(field)
    problem = f"{layout.sheet.name}: column {quoted(label)} holds only {', '.join(sorted(digits))}"
    if field == "actual_margin" or (forecast.has("p_draw") and digits <= {"0", "1"}):
        meaning = "1 is a home win and 0 an away win" if field == "outcome" else "these are margins"
        raise Doubt(
            f"{problem}, and nothing shows what each stands for. Write home, draw or away. If {meaning}, "
            f"add {as_options({field: label})}"
        )
    if layout.is_guessed(field) and (digits <= {"0", "1"} or digits <= {"1", "2"}):
        _check_custom_fits(forecast, problem, "2" not in digits)


def _check_custom_fits(layout: Layout, problem: str, is_flag: bool) -> None:
    """By custom 1 is the first side's win, unless the chances make the other way far likelier."""
    home, _, away = _chances(layout)
    for_home = layout.for_home(layout.columns["outcome"])
    custom, label = "1 is a win for the home side, or the first named", layout.label("outcome")
    home, away = np.clip([home, away], 0.01, None)
    is_short = np.isfinite(for_home + home).sum() < MIN_GAMES
    is_likelier = np.nansum(np.log(away / home) * for_home) > np.log(FAR_LIKELIER)
    if is_likelier and (is_short or agreement(home - away, for_home) < LEANS_AGAINST):
        # No line is offered: an unlucky run is as likely as a reversed code, and only the user knows which.
        raise Doubt(
            f"{problem}. If {custom}, the favourites mostly lost. If that is so, add "
            f"{as_options({'outcome': label})}; if not, "
            + (f"add {as_options({'away_won': label})}" if is_flag else "write home, draw or away."),
        )
    if np.isfinite(for_home).sum() < FEW_GAMES:
        log.info(f"{problem}. It is read so that {custom}.")


def _labels(layout: Layout, column: int) -> "pd.Series[str]":
    cells = layout.sheet.text(column).to_pandas().str.removesuffix(".0")
    return cells.where(says_something(layout.sheet, column))


def _chances(layout: Layout) -> Floats:
    """A row for each outcome."""
    home, draw, away = (
        chances_in(layout.sheet, layout.columns[field]) if layout.has(field) else np.zeros(len(layout.sheet))
        for field in f.PROBABILITY_FIELDS
    )
    return np.array([home, draw, away if layout.has("p_away") else 1 - home - draw])


def _key_by_picks(layout: Layout, results: "pd.Series[str]", column: int) -> dict[str, str]:
    """Each label means the side that has the best chance wherever that label is picked."""
    picks, chances = _labels(layout, column), _chances(layout)
    if picks.nunique() not in (2, 3):
        return {}
    counts = pd.crosstab(
        picks, pd.Series(np.array(f.OUTCOMES)[chances.argmax(axis=0)]).where(chances[0] >= 0)
    )
    if not counts.size or counts.max(axis=1).sum() < AGREEING * counts.sum(axis=None):
        return {}
    key: dict[str, str] = counts.idxmax(axis=1).to_dict()
    # A draw is seldom anybody's pick.
    key |= dict.fromkeys(set(results.dropna().unique()) - key.keys(), "draw")
    sides = f.OUTCOMES if layout.has("p_draw") and len(key) == 3 else ("home", "away")
    return key if sorted(key.values()) == sorted(sides) and not _is_plain(key) else {}


def _key_by_fit(layout: Layout, results: "pd.Series[str]", column: int) -> dict[str, str]:
    """For three labels that mean nothing to us. The home side's lead is least before the visitor wins."""
    home, _, away = _chances(layout)
    leads = pd.Series(home - away).groupby(results).agg(["mean", "sem", "count"]).sort_values("mean")
    if len(leads) < 3 or not layout.has("p_draw") or leads["count"].sum() < MIN_GAMES:
        return {}
    steps = leads["mean"].diff() / np.hypot(leads["sem"], leads["sem"].shift())
    is_clear = (steps[1:] > CLEAR_STEP).all() and steps.sum() > CLEAR_RISE
    if not is_clear or not parse_side(layout.sheet, column, layout.sides)[1].any():
        return {}
    key = dict(zip(leads.index, f.OUTCOMES[::-1], strict=True))
    meanings = ", ".join(f"{quoted(label)} is {side}" for label, side in sorted(key.items()))
    log.info(f"{layout.sheet.name}: by the chances, in column {quoted(layout.name_of(column))} {meanings}")
    return key


def _reads_so(layout: Layout, column: int, outcomes: "pd.Series[str]") -> bool:
    read = parse_side(layout.sheet, column, layout.sides)[0]
    return np.array_equal(
        read, outcomes.map(f.OUTCOMES.index, na_action="ignore").astype(float), equal_nan=True
    )


def _is_plain(key: dict[str, str]) -> bool:
    """A 1 for a home pick does not show whether a 1 for the result is the home side's win or the pick's."""
    return {label.lower(): side for label, side in key.items()} in (
        {"1": "home", "0": "away"},
        {"true": "home", "false": "away"},
    )


def _decoded(layout: Layout, column: int, outcomes: "pd.Series[str]") -> Layout:
    cells = pa.chunked_array([pa.array(outcomes.tolist(), pa.large_string(), from_pandas=True)])
    decoded = replace(layout, sheet=layout.sheet.with_cells(column, cells))
    return decoded.without("pick", "pick_won").reading(column, "outcome")
