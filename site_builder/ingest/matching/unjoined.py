"""Telling the user which rows joined no match, and the aliases that would join them."""

import difflib
import json
import logging
from collections.abc import Mapping

import pandas as pd

from site_builder.errors import printable

log = logging.getLogger(__name__)

MAX_SUGGESTIONS = 40


def report_misses(missed: pd.DataFrame, matches: pd.DataFrame, what: str) -> dict[str, str]:
    """Returns the aliases that it suggests."""
    if missed.empty:
        return {}
    aliases = _nearest_names(missed, matches)
    if aliases:
        lines = [f"  {_as_yaml(theirs)}: {_as_yaml(ours)}" for theirs, ours in aliases.items()]
        log.warning(
            "\n".join(
                [f"{what}. If these are the same teams, paste this into site.yaml:", "aliases:", *lines]
            )
        )
    elif missed["kickoff_is_date"].any():
        log.info(
            f"{what}. If teams meet on adjacent days and the files date games alike, set `same_dates: true`."
        )
    else:
        log.info(f"{what}.")
    return aliases


def _as_yaml(name: str) -> str:
    return printable(json.dumps(name, ensure_ascii=False))


def _nearest_names(missed: pd.DataFrame, matches: pd.DataFrame) -> dict[str, str]:
    """For each team that the ledger lacks, the one that it most likely means."""
    ours = pd.concat([matches["home"], matches["away"]]).dropna().unique().tolist()
    theirs = pd.concat([missed["home"], missed["away"]]).value_counts()
    unknown = sorted(set(theirs[theirs > 0].index) - set(ours), key=lambda name: (-theirs[name], name))[
        :MAX_SUGGESTIONS
    ]
    if not unknown or not ours:
        return {}
    stand_ins = _in_the_same_fixtures(missed, matches)
    suggestions = {
        name: stand_ins.get(name) or next(iter(difflib.get_close_matches(name, ours, 1, 0.5)), None)
        for name in sorted(unknown)
    }
    return {name: ours_name for name, ours_name in suggestions.items() if ours_name}


def _in_the_same_fixtures(missed: pd.DataFrame, matches: pd.DataFrame) -> Mapping[str, str]:
    """Who the ledger says played that opponent on that day, which finds "Wolves" where spelling cannot."""
    theirs, ours = (
        table[["home", "away"]].assign(day=table["kickoff"].dt.floor("D")).dropna().drop_duplicates()
        for table in (missed, matches)
    )
    votes = pd.concat(
        theirs.merge(ours, on=["day", opponent])[[f"{side}_x", f"{side}_y"]].set_axis(
            ["theirs", "ours"], axis=1
        )
        for side, opponent in (("home", "away"), ("away", "home"))
    )
    counted = votes.astype("str").value_counts().sort_index().sort_values(kind="stable")
    return dict(counted.index.tolist())
