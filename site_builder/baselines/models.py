"""The models by name: what each needs of its input, and running it over every pool."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from site_builder.baselines import elo, kalman
from site_builder.baselines.draws import MAX_MEAN_GOALS
from site_builder.baselines.goal_rates import expected_goals
from site_builder.baselines.pools import pools_of
from site_builder.baselines.schedule import Forecasts, Schedule
from site_builder.baselines.scorelines import fitted_rho, score_forecasts
from site_builder.errors import InputError, quoted, suggest
from site_builder.schema import fields as f

MODELS = ("kalman", "elo", "poisson", "dixon-coles")
GOALS_MODELS = ("poisson", "dixon-coles")
MAX_TEAMS = 2000  # in one pool; all but Elo keep a number for every pair of teams
PROGRESS_EVERY = 5000  # matches


def check_names(models: Sequence[str]) -> None:
    for name in models:
        if name not in MODELS:
            raise InputError(f"--model: there is no model {quoted(name)}. {suggest(name, MODELS)}")


def check_input(matches: pd.DataFrame, models: Sequence[str]) -> None:
    check_names(models)
    if matches.empty or matches[["home", "away"]].isna().any(axis=None):
        raise InputError("A replay needs matches, each with a home and an away team.")
    scores = matches[["home_score", "away_score"]].dropna()
    if np.isnan(f.margin_of(matches)).all() and matches["outcome"].notna().any() and set(models) != {"elo"}:
        raise InputError(
            "These results have outcomes but no scores, so only --model elo can learn from them."
        )
    if scores.empty and matches["actual_margin"].notna().any() and set(models) & set(GOALS_MODELS):
        raise InputError("These results have margins but no scores. Use --model kalman or --model elo.")
    for model in (name for name in models if name in GOALS_MODELS):
        for competition, goals in scores.groupby(matches["competition"], observed=True, dropna=False):
            # One rout in a minor cup does not make a sport high-scoring; both teams' scores must be high.
            if goals.min(axis=1).median() > MAX_MEAN_GOALS / 2:
                fault = f"teams average {goals.mean(axis=None):.0f} points a match"
            elif ((goals < 0) | (goals % 1 != 0)).any(axis=None):
                fault = "some scores are negative or not whole numbers"
            else:
                continue
            raise InputError(
                f"The {model} model counts goals, as in football or hockey, but in {quoted(competition)} "
                f"{fault}. Use --model kalman or --model elo."
            )


def run_models(
    schedule: Schedule, models: Sequence[str], progress: Callable[[str], None]
) -> dict[str, Forecasts]:
    """Each model's forecasts, in the order of the schedule's rows."""
    forecasts: dict[str, Forecasts] = {model: {} for model in models}
    done = 0
    for pool, wanted in pools_of(schedule):
        if pool.teams > MAX_TEAMS and set(models) != {"elo"}:
            raise InputError(
                f"{pool.teams:,} teams are linked by these matches, and only --model elo takes more than "
                f"{MAX_TEAMS:,}. Use it, or replay fewer competitions."
            )
        rates = None
        for model in models:
            if len(pool) >= PROGRESS_EVERY:
                progress(f"{model}: matches {done + 1:,} to {done + wanted.sum():,} of {len(schedule):,}")
            if model in GOALS_MODELS:
                # Both models have the same rates.
                rates = expected_goals(pool) if rates is None else rates
                home, away = rates
                rho = fitted_rho(pool, home, away) if model == "dixon-coles" else 0.0
                fields = score_forecasts(home, away, rho)
            else:
                fields = kalman.forecast(pool) if model == "kalman" else elo.forecast(pool)
            for field, values in fields.items():
                if field not in forecasts[model]:
                    forecasts[model][field] = np.full(len(schedule), np.nan)
                forecasts[model][field][pool.row[wanted]] = values[wanted]
        done += wanted.sum()
    return forecasts
