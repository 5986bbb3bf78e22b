"""The phrases of a comparison, shared by the terminal, the diff page and the warnings of `snapshot`."""

from collections import defaultdict
from functools import partial
from typing import Any

from site_builder.diff.audit import plain_text
from site_builder.diff.causes import FIGURES
from site_builder.diff.compare import Diff
from site_builder.errors import printable
from site_builder.project.wording import Wording
from site_builder.report.rows import Row

COUNTS = ("settled", "added", "removed", "results_corrected", "forecasts_rewritten", "forecasts_revised")
MOST_DETAILS = 4
UNSAID = ("competition", "model", "side", "topic")
# A day's games move a long record very little.
MOVE_DIGITS = 5


def label(snapshot: Row) -> str:
    note = " (backdated)" if snapshot["backdated"] else "" if snapshot["sealed"] else " (unsealed)"
    return f"{snapshot['id'] or 'undated'}{note}"


def whose(row: Row) -> str:
    return f"{row['competition']}, {row['model']}"


def game_counts(diff: Diff) -> dict[str, int]:
    return {**diff["games"], "forecasts_revised": diff["forecasts_revised"]}


def games_line(counts: dict[str, int], word: Wording) -> str:
    phrases = [
        f"{n:,} {word(name + ('.one' if n == 1 else '.many'))}" for name in COUNTS if (n := counts.get(name))
    ]
    return ", ".join(phrases) or "No game changed"


def setup_line(change: Row, word: Wording) -> str:
    if "before" not in change:
        return f"{word(change['what'])} edited"
    return f"{change['what']} {plain_text(change['before'])} → {plain_text(change['after'])}"


def match_text(row: Row) -> str:
    teams = f"{row['home']} v {row['away']}" if row.get("home") and row.get("away") else ""
    match_id = row.get("match_id") or ""
    return match_id if teams in match_id else f"{match_id} {teams}"


def change_text(finding: Row) -> str:
    was, now = finding.get("was"), finding.get("now")
    if finding["kind"].startswith("forecast_") and was and now and was.keys() == now.keys():
        return ", ".join(f"{field} {was[field]:.10g} → {now[field]:.10g}" for field in was)
    return " → ".join(finding.get(when) or "none" for when in ("before", "after"))


def finding_line(finding: Row, word: Wording) -> str:
    match = match_text(finding) + (f" ({finding['model']})" if finding.get("model") else "")
    return printable(": ".join(filter(None, (word(finding["kind"]), match, change_text(finding)))))


def fair_share(findings: list[Row], most: int) -> list[Row]:
    """Kinds take turns, so that a hundred findings of one cannot push out the only one of another."""
    kinds = [finding["kind"] for finding in findings]
    by_turn = sorted(range(len(kinds)), key=lambda place: kinds[:place].count(kinds[place]))
    return [findings[place] for place in sorted(by_turn[:most])]


def grouped_flips(flips: list[Row], word: Wording) -> list[Row]:
    """Rows of one table that flipped the same way are said together."""
    groups = defaultdict(list)
    for flip in flips:
        if flip["table"] != "findings":
            subject = word(f"{flip['table']}.{flip['column']}")
            before, after = (_verdict(flip[when], word) for when in ("before", "after"))
        else:
            subject = word(f"topic.{flip['key']['topic']}")
            before, after = map(partial(_claim, word), (flip["before"], flip["after"]), flip["evidence"])
            if flip["before"] == flip["after"]:
                after = f"now {word(flip['evidence'][1])}"
        groups[whose(flip["key"]), subject, before, after].append(_which_row(flip, word))
    return [
        {"whose": owner, "subject": subject + _in_brackets(rows), "before": before, "after": after}
        for (owner, subject, before, after), rows in groups.items()
    ]


def _claim(word: Wording, verdict: str | None, evidence: str) -> str:
    return f"{word(verdict)} ({word(evidence)})" if verdict else "no sign"


def _verdict(value: Any, word: Wording) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    return {None: "not identified", "inf": "infinite"}.get(value) or word(value)


def _which_row(flip: Row, word: Wording) -> str:
    def text(name: str, value: Any) -> str:
        is_name = (
            name in ("match_id", "season")
            or (name == "subject" and flip["key"].get("by"))
            or (flip["table"], name) == ("versus_models", "against")
        )
        return f"gp ≥ {value}" if name == "cutoff" else str(value) if is_name else word(value)

    key = flip["key"]
    return " ".join(text(name, key[name]) for name in key if name not in UNSAID and key[name] is not None)


def _in_brackets(rows: list[str]) -> str:
    listed = ", ".join(rows) if len(rows) <= MOST_DETAILS else f"{rows[0]} and {len(rows) - 1:,} more"
    return f" ({listed})" if listed else ""


def moves_by_model(diff: Diff) -> dict[str, list[Row]]:
    """What left its interval leads, then the primary model, then the one that moved most."""
    primary = whose(diff["primary"])
    leading = sorted(diff["moves"], key=lambda move: (not move["outside_interval"], whose(move) != primary))
    models: dict[str, list[Row]] = {whose(move): [] for move in leading}
    for move in sorted(
        leading, key=lambda move: (not move["outside_interval"], list(FIGURES).index(move["figure"]))
    ):
        models[whose(move)].append(move)
    return models


def sole_cause(moves: list[Row]) -> str | None:
    named: set[str] = {cause for move in moves for cause in move["causes"]}
    return named.pop() if len(named) == 1 else None


def causes(move: Row, word: Wording) -> list[str]:
    """Largest first."""
    parts = sorted(move["causes"].items(), key=lambda part: -abs(part[1]))
    return [f"{part:+z.{MOVE_DIGITS}f} {word(cause)}" for cause, part in parts]


def miss_text(miss: Row) -> str:
    margin, chance = miss["pred_margin"], miss["p_home"]
    if margin is None and chance is None:
        return f"ended {miss['result']}"
    forecast = f"{margin:+.1f}" if chance is None else f"{100 * chance:.3g}%"
    return f"home {forecast}, ended {miss['result']}"
