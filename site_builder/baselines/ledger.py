"""Replay results through the models, and lay the forecasts out as a ledger."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from site_builder.baselines.bracket import Tournament
from site_builder.baselines.elo import k_by_match
from site_builder.baselines.models import check_input, run_models
from site_builder.baselines.schedule import Forecasts, schedule_of
from site_builder.schema import fields as f
from site_builder.stats import Floats

MARGIN_DECIMALS, CHANCE_DECIMALS = 3, 5


@dataclass(frozen=True)
class Replay:
    ledger: pd.DataFrame
    tournament: dict[str, Any] | None


def replay(
    matches: pd.DataFrame,
    models: Sequence[str],
    *,
    elo_k: Mapping[str, float],
    progress: Callable[[str], None],
    bracket: Path | None = None,
    aliases: Mapping[str, str] | None = None,
) -> Replay:
    """Forecast every match from earlier results, and with a bracket simulate it by the first model."""
    models = list(dict.fromkeys(models))
    check_input(matches, models)
    schedule = schedule_of(matches, k_by_match(matches["stage"], elo_k))
    tournament = Tournament.read(bracket, matches, aliases or {}) if bracket else None
    if tournament:
        progress(tournament.summary())
        schedule = tournament.add_pairings(schedule)
    forecasts = run_models(schedule, models, progress)

    # The input may itself be a ledger, and its author's forecasts must not pass for ours.
    own = ["model", "issued_at", *f.FORECAST_FIELDS, *f.question_fields(matches)]
    results = matches.drop(columns=own, errors="ignore")
    ledger = pd.concat(
        [results.assign(model=model, **_columns(forecasts[model], len(matches))) for model in models],
        ignore_index=True,
    )
    if not tournament:
        return Replay(ledger, None)
    pairings = {field: values[len(matches) :] for field, values in forecasts[models[0]].items()}
    return Replay(ledger, {"model": models[0], **tournament.simulate(pairings)})


def _columns(forecasts: Forecasts, matches: int) -> Forecasts:
    """Rounded, and without the bracket's pairings, which follow the `matches`."""
    columns = {field: values[:matches] for field, values in forecasts.items()}
    for field, values in columns.items():
        if field in f.MARGIN_FIELDS:
            # Adding 0 turns −0 into 0.
            columns[field] = values.round(MARGIN_DECIMALS) + 0.0
        elif f.QUESTION_FIELD.fullmatch(field):
            columns[field] = _rounded_chances(np.column_stack([values, 1 - values]))[:, 0]
    chances = _rounded_chances(np.column_stack([columns[field] for field in f.PROBABILITY_FIELDS]))
    columns.update(zip(f.PROBABILITY_FIELDS, chances.T, strict=True))
    return {field: values for field, values in columns.items() if not np.isnan(values).all()}


def _rounded_chances(chances: Floats) -> Floats:
    """None is 0, which would make a log-loss infinite; the largest absorbs the rounding."""
    units = np.maximum(np.round(chances * 10**CHANCE_DECIMALS), 1)
    shortfall = 10**CHANCE_DECIMALS - np.nansum(units, axis=1)
    units[np.arange(len(units)), np.nanargmax(units, axis=1)] += shortfall
    return np.asarray(units / 10**CHANCE_DECIMALS)
