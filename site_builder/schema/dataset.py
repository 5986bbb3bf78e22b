"""A ledger and its quotes, with the matches numbered."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from site_builder.stats import Ints


@dataclass(frozen=True)
class Dataset:
    """Both tables have `match`, a number from 0 for each match. A quote that joins none has −1."""

    ledger: pd.DataFrame
    quotes: pd.DataFrame
    # Other spellings of teams, each with the ledger's: the user's own, those proposed, and those learned.
    aliases: Mapping[str, str]
    suggested_aliases: Mapping[str, str]
    learned_names: Mapping[str, str] = field(default_factory=dict)


def one_row_a_match(ledger: pd.DataFrame) -> pd.DataFrame:
    """Row i is match i."""
    match = ledger["match"].to_numpy()
    if (match[1:] > match[:-1]).all():
        return ledger
    return ledger.take(np.unique(match, return_index=True)[1]).reset_index(drop=True)


def group_codes(table: pd.DataFrame, keys: list[str]) -> Ints:
    return np.asarray(table.groupby(keys, dropna=False, observed=True, sort=False).ngroup())
