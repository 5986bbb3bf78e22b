"""A comparison in words, for the terminal and the diff page."""

from collections import Counter
from typing import Any

from site_builder.diff.compare import Diff
from site_builder.errors import printable
from site_builder.report.rows import Row
from site_builder.wording import Wording

SCREEN_LINES = 24
MOST_FINDINGS, MOST_FLIPS = 8, 5


def label(snapshot: Row) -> str:
    notes = (
        ""
        if snapshot["sealed"] and not snapshot["backdated"]
        else " (backdated)"
        if snapshot["sealed"]
        else " (unsealed)"
    )
    return f"{snapshot['id'] or 'undated'}{notes}"


def games_line(diff: Diff, word: Wording) -> str:
    counts = [
        f"{word(name)} {n:,}"
        for name, n in (*diff["games"].items(), ("forecasts_revised", diff["forecasts_revised"]))
        if n
    ]
    return "; ".join(counts) or "no game changed"


def finding_line(finding: Row, word: Wording) -> str:
    teams = f"{finding['home']} v {finding['away']}" if finding.get("home") and finding.get("away") else ""
    match_id = finding.get("match_id") or ""
    match = match_id if teams in match_id else f"{match_id} {teams}"
    model = f" ({finding['model']})" if finding.get("model") else ""
    return printable(
        f"{word(finding['kind'])}: {match}{model}{': ' * bool(match)}{finding['before'] or 'none'} → {finding['after'] or 'none'}"
    )


def flip_subject(flip: Row, word: Wording) -> str:
    details = [
        f"gp ≥ {value}"
        if name == "cutoff"
        else str(value)
        if name in ("match_id", "season") or flip["table"] == "versus_models"
        else word(value)
        for name, value in flip["key"].items()
        if name not in ("competition", "model", "side")
    ]
    return word(f"{flip['table']}.{flip['column']}") + (f" ({', '.join(details)})" if details else "")


def flip_value(value: Any, word: Wording) -> str:
    return "not identified" if value is None else word(value)


def setup_line(change: Row, word: Wording) -> str:
    if "before" not in change:
        return f"{word(change['what'])} edited"
    return printable(f"{change['what']} {change['before']} → {change['after']}".replace("None", "unset"))[
        :100
    ]


def causes_line(move: Row, word: Wording) -> str:
    return ", ".join(f"{part:+.{digits(move)}f} {word(cause)}" for cause, part in move["causes"].items())


def digits(move: Row) -> int:
    """Enough to show the move."""
    return next((places for places in (3, 4, 5) if abs(move["move"]) >= 10 ** (1 - places)), 6)


def reading(move: Row) -> str:
    return {None: "no_interval", True: "outside_interval", False: "inside_interval"}[move["outside_interval"]]


def screen(diff: Diff, word: Wording) -> str:
    lines = [f"{label(diff['before'])} → {label(diff['after'])}"]
    if not diff["differs"]:
        return f"{lines[0]}\nNothing changed."
    lines.append(games_line(diff, word).capitalize() + ".")
    if diff["setup"]:
        lines.append("Also changed: " + "; ".join(setup_line(change, word) for change in diff["setup"]) + ".")
    if diff["n_findings"]:
        lines += _listed(
            f"Audit: {diff['n_findings']:,} to check",
            [finding_line(finding, word) for finding in one_of_each_first(diff["audit"])],
            MOST_FINDINGS,
            diff["n_findings"],
        )
    several = len({(change["key"]["competition"], change["key"]["model"]) for change in diff["changes"]}) > 1

    def whose(row: Row) -> str:
        return f"{row['competition']}, {row['model']}: " if several else ""

    flips = [
        f"{whose(flip['key'])}{flip_subject(flip, word)}: {flip_value(flip['before'], word)} → {flip_value(flip['after'], word)}"
        for flip in diff["flips"]
    ]
    lines += (
        _listed("Verdicts and gates that flipped", flips, MOST_FLIPS, len(flips))
        if flips
        else ["No verdict or gate flipped."]
    )
    shown = diff["moves"][: max((SCREEN_LINES - len(lines) - 2) // 2, 1)]
    lines += ["Figures that moved most"] if shown else []
    for move in shown:
        places = digits(move)
        lines.append(
            f"  {whose(move)}{word(move['figure'])} {move['before']:.{places}f} → {move['after']:.{places}f}, {word(reading(move))}"
        )
        lines.append(f"    {causes_line(move, word)}")
    tables = Counter(change["table"] for change in diff["changes"])
    lines += (
        [f"{tables.total():,} cells changed in {len(tables)} tables; --html FILE or --json lists them."]
        if tables
        else []
    )
    return "\n".join(map(printable, lines))


def one_of_each_first(findings: list[Row]) -> list[Row]:
    """So that a hundred findings of one kind cannot push the only one of another off the screen."""
    seen: Counter[str] = Counter()

    def turn(finding: Row) -> int:
        seen[finding["kind"]] += 1
        return seen[finding["kind"]] // 4

    return sorted(findings, key=turn)


def _listed(heading: str, items: list[str], most: int, total: int) -> list[str]:
    more = f" (the first {most})" if total > most else ""
    return [heading + more, *(f"  {item}" for item in items[:most])]
