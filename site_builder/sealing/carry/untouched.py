"""The settled matches that today's files lack or merely repeat. In a long record, that is nearly all."""

import numpy as np
import pandas as pd

from site_builder.schema import fields as f
from site_builder.stats import Bools


def untouched_matches(old: pd.DataFrame, new: pd.DataFrame, size: int) -> Bools:
    """By match. Both ledgers number their matches alike, and share their categories."""

    def count(matches: pd.Series) -> np.ndarray:
        return np.bincount(matches, minlength=size)

    is_plain = old["left_out"].isna() & f.has_forecast(old) & f.has_any(old, f.RESULT_FIELDS)
    n_old, n_new = count(old["match"]), count(new["match"])
    is_settled = (n_old > 0) & (count(old["match"][is_plain]) == n_old)
    is_repeated = is_settled & (n_new == n_old)
    ours, theirs = (
        pd.Series(match)[is_repeated[match]].sort_values(kind="stable").index.to_numpy()
        for match in (old["match"].to_numpy(), new["match"].to_numpy())
    )
    for name in old.columns.drop("first_sealed"):
        was, now = old[name].array.take(ours), new[name].array.take(theirs)
        differs = np.asarray(was != now) & ~(was.isna() & now.isna())
        is_repeated[old["match"].to_numpy()[ours[differs]]] = False
    return np.asarray(is_repeated | (is_settled & (n_new == 0)))
