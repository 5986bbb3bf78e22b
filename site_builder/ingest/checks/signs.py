"""Stopping on a reversed sign, which would publish a good model as a terrible one."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from site_builder.errors import InputError, quoted
from site_builder.schema import fields as f
from site_builder.stats import Floats

log = logging.getLogger(__name__)

MIN_GAMES = 30
T_LIMIT = -3


def correlation(forecast: Floats, result: Floats) -> tuple[float, int]:
    """Over the rows that have both, with their number. It is 0 where either is constant."""
    known = ~np.isnan(forecast + result)
    if not known.any():
        return 0, 0
    x, y = forecast[known] - forecast[known].mean(), result[known] - result[known].mean()
    scale = np.sqrt((x * x).sum() * (y * y).sum())
    return (x * y).sum() / scale if scale > 1e-9 else 0, len(x)


def runs_against(forecast: Floats, result: Floats) -> bool:
    """Whether the correlation has a t statistic below −3. A model with no skill passes."""
    r, n = correlation(forecast, result)
    return bool(n >= MIN_GAMES and r * np.sqrt(n - 2) < T_LIMIT * np.sqrt(max(1 - r * r, 0)))


def check_margins(ledger: pd.DataFrame, files: Mapping[int, str], stated: str | None) -> None:
    """Each model's forecasts in each of `files`. Stating the default convention waives the check."""
    result = f.lead_of(ledger)
    predicted, p_home = ledger["pred_margin"].to_numpy(), ledger["p_home"].to_numpy()
    for (file, model), rows in ledger.groupby(["file", "model"], observed=True).indices.items():
        if file not in files:
            continue
        if stated != "home_minus_away" and runs_against(predicted[rows], result[rows]):
            what = f"{files[file]}: the predicted margins of {quoted(model)}"
            raise _reversed(what, "margin_sign", stated, "away_minus_home", "home_minus_away")
        if runs_against(p_home[rows], result[rows]):
            log.warning(
                f"{files[file]}: the higher p_home is for {quoted(model)}, the less often the hosts win. "
                "If that column is the away side's chance, add --map p_away=COLUMN."
            )


def check_spreads(
    matches: pd.DataFrame, quotes: pd.DataFrame, files: Sequence[str], stated: str | None
) -> None:
    """Each file's spreads. Stating the default convention waives the check against the results."""
    is_spread = (quotes["market"] == f.SPREAD) & (quotes["match"] >= 0)
    result = f.lead_of(matches)
    for file, spreads in quotes.loc[is_spread, ["file", "match", "side", "line"]].groupby("file"):
        home, away = (
            spreads[spreads["side"] == side].groupby("match")["line"].mean().reindex(matches.index).to_numpy()
            for side in ("home", "away")
        )
        if 2 * np.count_nonzero((home == away) & (home != 0)) > np.count_nonzero(~np.isnan(home + away)):
            raise InputError(
                f"{files[file]}: both sides of a spread have the same line. Give each side its own handicap, "
                "as in -3.5 and +3.5, or keep only the home side's rows."
            )
        if stated != "favourite_negative" and runs_against(np.where(np.isnan(home), away, -home), result):
            what = f"{files[file]}: the spreads"
            raise _reversed(what, "spread_sign", stated, "favourite_positive", "favourite_negative")


def _reversed(what: str, setting: str, stated: str | None, turned: str, default: str) -> InputError:
    if stated:
        fix = f"{setting} is set to {stated}, which seems wrong for this file. Remove that setting."
    else:
        fix = (
            f"If so, add --{setting.replace('_', '-')} {turned}, or set `{setting}: {turned}` in site.yaml. "
            f"If the file is right as it is, set `{setting}: {default}`."
        )
    return InputError(f"{what} run against the results, so the sign looks reversed. {fix}")
