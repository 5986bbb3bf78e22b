"""A comparison as one screen of text. Each part takes the lines that the parts above it leave."""

import textwrap
import unicodedata
from itertools import groupby

from site_builder.diff import summary
from site_builder.diff.compare import Diff
from site_builder.diff.headlines import is_leading
from site_builder.errors import counted, printable
from site_builder.project.wording import Wording
from site_builder.report.rows import Row

# Of a terminal's 24 lines, the next prompt takes one.
HEIGHT, WIDTH = 23, 100
MOST_AUDIT_LINES, MOST_FLIPS, LEAST_FLIPS = 10, 6, 2
# The least of a line that is kept for naming a match.
NAME_WIDTH = 30
LINES_FOR_FIGURES = 7
COLUMNS = "  {:<12}{:>10}{:>10}{:>10}{:>10}{:>11}  {}"


def screen(diff: Diff, word: Wording) -> str:
    lines = [f"{summary.label(diff['before'])} → {summary.label(diff['after'])}"]
    if not diff["differs"]:
        return f"{lines[0]}\nNothing changed."
    lines += _wrapped(f"{summary.games_line(summary.game_counts(diff), word)}.")
    if diff["setup"]:
        lines += _setup(diff["setup"], word)
    lines += _audit(diff, word)
    footer = _footer(diff)
    lines += _flips(diff, word, room=HEIGHT - len(lines) - len(footer) - LINES_FOR_FIGURES)
    lines += _figures(diff, word, room=HEIGHT - len(lines) - len(footer))
    return "\n".join(_clipped(printable(line), WIDTH) for line in lines + footer)


def _setup(changes: list[Row], word: Wording) -> list[str]:
    phrases = [summary.setup_line(change, word) for change in changes]
    if len("; ".join(phrases)) > WIDTH:
        phrases = list(dict.fromkeys(change["what"] for change in changes))
    return _wrapped(f"Also changed: {'; '.join(phrases)}.")


def _audit(diff: Diff, word: Wording) -> list[str]:
    lines = ["Audit: nothing in the past was altered."]
    if total := diff["n_findings"]:
        kinds = {finding["kind"] for finding in diff["audit"]}
        shown = summary.fair_share(diff["audit"], MOST_AUDIT_LINES - len(kinds))
        rest = f"; {len(shown)} are shown" if len(shown) < total else ""
        lines = [f"AUDIT: the record was altered in {counted(total, 'place')}{rest}."]
        for kind, findings in groupby(shown, lambda finding: finding["kind"]):
            lines += [f"  {word(kind)}", *(_finding(finding) for finding in findings)]
    if total := diff["n_unproven"]:
        ids = ", ".join(dict.fromkeys(edit["match_id"] for edit in diff["unproven"]))
        lines.append(f"{total:,} updated or withdrawn with no snapshot to show it was before kickoff: {ids}")
    return lines


def _finding(finding: Row) -> str:
    model = f" ({finding['model']})" if finding.get("model") else ""
    return _named("    ", summary.match_text(finding), f"{model}: {summary.change_text(finding)}")


def _flips(diff: Diff, word: Wording, room: int) -> list[str]:
    flips = summary.grouped_flips(list(filter(is_leading, diff["flips"])), word)
    if not flips:
        return ["No finding or gate changed."]
    shown = flips[: max(LEAST_FLIPS, min(MOST_FLIPS, room - 1))]
    primary = summary.whose(diff["primary"])
    is_all_primary = all(flip["whose"] == primary for flip in flips)
    rest = f" (the first {len(shown)} of {len(flips):,})" if len(shown) < len(flips) else ""
    return [
        f"FLIPPED{f' for {primary}' * is_all_primary}{rest}:",
        *(
            _named(
                "  ",
                f"{flip['whose']}: " * (not is_all_primary) + flip["subject"],
                f": {flip['before']} → {flip['after']}",
            )
            for flip in shown
        ),
    ]


def _figures(diff: Diff, word: Wording, room: int) -> list[str]:
    """As many whole models as fit, or else as much of the first as does."""
    blocks = [_block(diff, owner, moves, word) for owner, moves in summary.moves_by_model(diff).items()]
    if not blocks:
        return ["No headline figure moved."]
    lines = [COLUMNS.format("", "before", "after", "move", "95% ±", "new games", "").rstrip(), *blocks.pop(0)]
    if len(lines) + bool(blocks) > room:
        return [*lines[: room - 1], "  …"]
    while blocks and len(lines) + len(blocks[0]) + (len(blocks) > 1) <= room:
        lines += blocks.pop(0)
    return lines + [f"… and {counted(len(blocks), 'more model')} moved."] * bool(blocks)


def _block(diff: Diff, owner: str, moves: list[Row], word: Wording) -> list[str]:
    """A cause that explains every move is said once, in the heading."""
    cause = summary.sole_cause(moves)
    lines = [_named("", owner, f" (cause: {word(cause)})" if cause else "")]
    for move in moves:
        lines.append(_figure(move, word))
        lines += [] if cause else _wrapped(", ".join(summary.causes(move, word)), indent="      ")
    return lines + [
        _named("  Biggest miss: ", summary.match_text(miss), f": {summary.miss_text(miss)}")
        for miss in diff["biggest_misses"]
        if summary.whose(miss) == owner
    ]


def _figure(move: Row, word: Wording) -> str:
    half_width = None if move["size"] is None else (move["before_high"] - move["before_low"]) / 2
    before, after, margin, fresh = (
        f"{value:z.4f}" if isinstance(value, float) else value or ""
        for value in (move["before"], move["after"], half_width, move["new_games"])
    )
    step = f"{move['move']:+z.{summary.MOVE_DIGITS}f}"
    note = "OUTSIDE its earlier interval" if move["outside_interval"] else ""
    return COLUMNS.format(word(move["figure"]), before, after, step, margin, fresh, note).rstrip()


def _footer(diff: Diff) -> list[str]:
    others = sum(not is_leading(flip) for flip in diff["flips"])
    verdicts = f", with {counted(others, 'verdict')} in tables" * bool(others)
    cells = counted(len(diff["changes"]), "cell")
    return [f"{cells} changed{verdicts}. --html FILE or --json gives the rest."]


def _named(start: str, name: str, end: str) -> str:
    """The name gives way, so that what is said of it still fits."""
    if not name:
        return start + end.removeprefix(": ")
    return start + _clipped(name, max(WIDTH - _width(start + end), NAME_WIDTH)) + end


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        text, WIDTH, initial_indent=indent, subsequent_indent=indent, max_lines=2, placeholder="…"
    )


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _clipped(text: str, width: int) -> str:
    if _width(text) <= width:
        return text
    text = text[:width]
    while _width(text) >= width:
        text = text[:-1]
    return f"{text}…"
