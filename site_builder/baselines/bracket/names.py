"""Check a bracket's teams against the results, and work out what the unknown ones probably mean."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from pathlib import Path

import pandas as pd

from site_builder.errors import InputError, quoted
from site_builder.ingest.matching.team_names import alias_lines

MIN_LIKENESS = 0.6
PLAYING_BONUS = 0.25  # a team that is playing the bracket's others in those weeks is the likelier meaning


def check_teams(teams: Sequence[str], known: Collection[str], fixtures: pd.DataFrame, path: Path) -> None:
    unknown = [team for team in teams if team not in known]
    if not unknown:
        return
    spare = sorted(set(known) - set(teams))
    playing = {*fixtures["home"], *fixtures["away"]}
    lines, aliases = [], {}
    for team in unknown:
        likeness = {name: _likeness(team, name) + PLAYING_BONUS * (name in playing) for name in spare}
        nearest = max(spare, key=likeness.__getitem__, default=None)
        lines.append(f"{path}: the team {quoted(team)} is not in the results.")
        if nearest and likeness[nearest] >= MIN_LIKENESS:
            lines[-1] += f" Did you mean {quoted(nearest)}?"
            aliases[team] = nearest
        else:
            lines[-1] += " Spell it as they do, or add a match of its own to them."
    if aliases:
        lines += ["If so, correct the bracket or add to site.yaml:", alias_lines(aliases)]
    # One problem, not many: a list cut off at ten would lose the lines to paste.
    raise InputError("\n".join(lines))


def _likeness(spelling: str, name: str) -> float:
    """From 0 to 1. Initials count too, so that "USA" finds "United States"."""
    initials = "".join(filter(str.isupper, name)) if spelling.isupper() else ""
    return max(SequenceMatcher(None, spelling.lower(), form.lower()).ratio() for form in (name, initials))
