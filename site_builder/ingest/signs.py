"""Stopping on a reversed sign, which would publish a good model as a terrible one."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from site_builder.config import Reading
from site_builder.errors import InputError, quoted
from site_builder.ingest import fields as f
from site_builder.stats import Floats

log = logging.getLogger(__name__)

MIN_GAMES = 30
T_LIMIT = -3


def runs_against(forecast: Floats, result: Floats) -> bool:
    """Whether the correlation has a t statistic below −3. A model with no skill passes."""
    known = ~np.isnan(forecast + result)
    n = int(known.sum())
    if n < MIN_GAMES:
        return False
    x, y = forecast[known] - forecast[known].mean(), result[known] - result[known].mean()
    scale = np.sqrt((x * x).sum() * (y * y).sum())
    if scale < 1e-9:
        return False
    r = (x * y).sum() / scale
    return bool(r * np.sqrt(n - 2) < T_LIMIT * np.sqrt(max(1 - r * r, 0)))


def check_signs(ledger: pd.DataFrame, quotes: pd.DataFrame, files: Sequence[str], options: Reading) -> None:
    """Each file's margins, by model, and each file's spreads. Stating the default convention waives the check."""
    margin = f.margin_of(ledger)
    result = np.where(np.isnan(margin), f.DRAW - ledger["outcome"].to_numpy(), margin)
    predicted, p_home = ledger["pred_margin"].to_numpy(), ledger["p_home"].to_numpy()
    for (file, model), rows in ledger.groupby(["file", "model"], observed=True).indices.items():
        if options.margin_sign != "home_minus_away" and runs_against(predicted[rows], result[rows]):
            what = f"{files[file]}: the predicted margins of {quoted(model)}"
            raise _reversed(what, "margin_sign", options.margin_sign, "away_minus_home", "home_minus_away")
        if runs_against(p_home[rows], result[rows]):
            log.warning(
                f"{files[file]}: the higher p_home is for {quoted(model)}, the less often the home side wins. "
                "If that column is the away side's chance, add --map p_away=COLUMN."
            )
    if options.spread_sign == "favourite_negative":
        return
    by_match = np.full(ledger["match"].max() + 1, np.nan)
    by_match[ledger["match"]] = result
    spreads = quotes.loc[
        (quotes["market"] == f.SPREAD) & (quotes["match"] >= 0), ["file", "match", "side", "line"]
    ]
    favoured_by = spreads["line"].where(spreads["side"] == "away", -spreads["line"])
    for file, lines in favoured_by.groupby([spreads["file"], spreads["match"]]).mean().groupby(level=0):
        if runs_against(lines.to_numpy(), by_match[lines.index.get_level_values(1)]):
            raise _reversed(
                f"{files[file]}: the spreads",
                "spread_sign",
                options.spread_sign,
                "favourite_positive",
                "favourite_negative",
            )


def _reversed(what: str, setting: str, stated: str | None, turned: str, default: str) -> InputError:
    if stated:
        fix = f"{setting} is set to {stated}, which seems wrong for this file. Remove that setting."
    else:
        fix = (
            f"If so, add --{setting.replace('_', '-')} {turned}, or set `{setting}: {turned}` in site.yaml. "
            f"If the file is right as it is, set `{setting}: {default}`."
        )
    return InputError(f"{what} run against the results, so the sign looks reversed. {fix}")
