"""A table's rows as cells for a page, laid out by `content/_tables.yaml`."""

import html
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from markupsafe import Markup, escape

from site_builder.errors import printable
from site_builder.project.wording import Wording
from site_builder.project.yaml_nodes import Node, read_yaml
from site_builder.report.rows import Row
from site_builder.report.verdicts import Verdict
from site_builder.site import formats as fmt

# However long the ledger, a page stays small. The CSV has every row.
MAX_ROWS = 200
MAX_CELL = 160
EMPTY: tuple[object, ...] = (None, [], "no_sigma")
# A row may hold a second verdict, on the market, which has its own evidence.
EVIDENCE_OF = {"market": "market_evidence", "market_verdict": "market_evidence"}


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    format: str


@dataclass(frozen=True)
class TableLayout:
    caption: str = ""
    columns: tuple[Column, ...] = ()
    rows: list[Row] | None = None
    # Rows that share these cells stand together, under one heading made of them.
    group: tuple[Column, ...] = ()


def _digits(row: Row) -> int:
    return fmt.SCORE_DIGITS.get(row.get("metric", ""), 4)


def _fixed(digits: int, sign: bool) -> Callable[[Row, str], str]:
    return lambda row, key: fmt.num(row[key], digits, sign)


def _chances(row: Row, _: str) -> str:
    return " / ".join(fmt.pct(row[key], 0) for key in ("p_home", "p_draw", "p_away") if row[key] is not None)


NUMBER_FORMATS: dict[str, Callable[[Row, str], str]] = {
    "count": lambda row, key: fmt.count(row[key]),
    "percent": lambda row, key: fmt.pct(row[key]),
    "percent2": lambda row, key: fmt.pct(row[key], 2),
    "signed_points": lambda row, key: fmt.signed(100 * row[key], 1),
    "points": lambda row, key: fmt.points(row[key]),
    "bias": lambda row, key: (
        f"{fmt.signed(100 * row[key], 1)} pp" if row["metric"] == "chance_bias" else fmt.signed(row[key])
    ),
    "record": lambda row, key: "–".join(map(fmt.count, row[key])),
    "score": lambda row, key: fmt.num(row[key], _digits(row)),
    "signed_score": lambda row, key: fmt.signed(row[key], _digits(row)),
    "score_span": lambda row, key: fmt.interval(row, key, _digits(row)),
    "ratio_span": lambda row, key: fmt.interval(row, key, 3, target=1),
    "percent_span": lambda row, key: fmt.interval(row, key, 1, target=-1, percent=True),
    "chances": _chances,
    **{f"fixed{digits}": _fixed(digits, sign=False) for digits in range(1, 5)},
    **{f"signed{digits}": _fixed(digits, sign=True) for digits in range(1, 5)},
}
LABEL_FORMATS: dict[str, Callable[[Row, str], str]] = {
    "label": lambda row, key: str(row[key]),
    "at_least": lambda row, key: f"gp ≥ {row[key]}" if row[key] else "all games",
    "bucket": lambda row, key: f"gp {row[key]}{'+' * row['pooled']}",
    "percent_bin": lambda row, key: f"{100 * row['low']:.0f}–{row['high']:.0%}",
    "sigma_band": lambda row, key: (
        fmt.num(row[key]) if row["sigma_low"] == row["sigma_high"] else fmt.interval(row, "sigma")
    ),
}
TIME_FORMATS = ("time", "day")
# These may wrap.
TEXT_FORMATS = (
    "side",
    "outcome",
    "result",
    "text",
    "word",
    "convention",
    "match",
    "fixture",
    "verdict",
    "lean",
    "gate",
)


def load_layouts(paths: Iterable[Path]) -> dict[str, TableLayout]:
    """A later file adds tables, or changes only the keys that it gives."""
    entries: dict[str, dict[str, Node]] = {}
    for path in paths:
        for name, node in read_yaml(path).mapping().items():
            entries[name] = entries.get(name, {}) | node.mapping(("caption", "columns", "group", "rows"))
    return {name: _layout(keys) for name, keys in entries.items()}


def _layout(entries: dict[str, Node]) -> TableLayout:
    columns, group = (
        tuple(map(_column, entries[key].items())) if key in entries else () for key in ("columns", "group")
    )
    rows = [dict(row.text_mapping()) for row in entries["rows"].items()] if "rows" in entries else None
    return TableLayout(entries["caption"].text() if "caption" in entries else "", columns, rows, group)


def _column(node: Node) -> Column:
    if len(parts := node.items()) != 3:
        raise node.error("a column is written [key, heading, format].")
    return Column(
        parts[0].text(),
        parts[1].text(),
        parts[2].choice([*NUMBER_FORMATS, *LABEL_FORMATS, *TIME_FORMATS, *TEXT_FORMATS]),
    )


def plain_columns(rows: Sequence[Row]) -> tuple[Column, ...]:
    """For a table whose layout names none."""
    kinds = {
        key: type(value)
        for row in rows
        for key, value in row.items()
        if value is not None and key not in ("competition", "model")
    }
    return tuple(
        Column(key, key.replace("_", " "), {int: "count", float: "fixed3"}.get(kind, "word"))
        for key, kind in kinds.items()
    )


def filled(columns: Iterable[Column], rows: Sequence[Row]) -> list[Column]:
    return [column for column in columns if any(row.get(column.key) not in EMPTY for row in rows)]


def kind_of(column: Column) -> str:
    return (
        "number" if column.format in NUMBER_FORMATS else "text" if column.format in TEXT_FORMATS else "label"
    )


def table_body(
    rows: Sequence[Row], columns: Sequence[Column], group: Sequence[Column], words: Wording, zone: str
) -> Markup:
    """Written here and not in a template, because a site has thousands of cells."""

    starts = [
        "<td>" if kind_of(column) == "number" else f'<td class="{kind_of(column)}">' for column in columns
    ]
    starts[0] = f'<th scope="row" class="{kind_of(columns[0])}">'
    ends = ["</th>", *["</td>"] * (len(columns) - 1)]
    parts = list(zip(starts, columns, ends, strict=True))

    def line(row: Row) -> str:
        cells = "".join([f"{start}{_cell(row, column, words, zone)}{end}" for start, column, end in parts])
        return f"<tr>{cells}</tr>\n"

    def heading(row: Row) -> str:
        cells = "".join(
            f"<span>{escape(column.heading)} {_cell(row, column, words, zone)}</span>" for column in group
        )
        spanning = f'<th scope="rowgroup" colspan="{len(columns)}"><div>{cells}</div></th>'
        return cells and f'<tr class="group">{spanning}</tr>\n'

    return Markup(
        "".join(
            f"<tbody>\n{top}{''.join(map(line, members))}</tbody>" for top, members in groupby(rows, heading)
        )
    )


def _cell(row: Row, column: Column, words: Wording, zone: str) -> str:
    value = row.get(column.key)
    if value is None:
        return "not known" if column.format == "bucket" else fmt.NOTHING
    if isinstance(value, Markup):
        return value
    if figure := NUMBER_FORMATS.get(column.format):
        return html.escape(figure(row, column.key))
    match column.format:
        # For a share that is set against a half, to be near it is neither good nor bad.
        case "lean" if value == Verdict.NOT_MEASURABLY_OFF:
            return badge(Verdict.CANT_TELL_YET, words)
        case "verdict" | "lean":
            if row.get(EVIDENCE_OF.get(column.key, "evidence")) == "suggestive":
                return badge(value, words, "neutral") + _small("<br>", words("suggestive"))
            return badge(value, words)
        case "gate":
            rules = ", ".join(map(words, row["rules"]))
            return badge(value, words) + _small(" ", rules) + _small("<br>", _age(row["quote_age_hours"]))
        case "convention":
            return escape(words(value)) + _small("<br>", words(row["convention"]))
        case "fixture":
            return escape(printable(fmt.match_name(row)[:MAX_CELL])) + _small(
                "<br>", row["kickoff"] and fmt.when(row["kickoff"], zone=zone)
            )
        case "word":
            text = ", ".join(map(words, value)) if isinstance(value, list) else words(value)
        case "match":
            text = fmt.match_name(row)
        case "time" | "day":
            text = fmt.when(value, column.format == "time", zone)
        case "side":
            text = row.get(value) or words(f"outcome.{value}")
        case "outcome":
            text = words(f"outcome.{value}")
        case "result":
            text = _result(row, words)
        case "text":
            text = str(value)
        case name:
            text = LABEL_FORMATS[name](row, column.key)
    return escape(printable(text if len(text) <= MAX_CELL else text[:MAX_CELL] + "…"))


def _result(row: Row, words: Wording) -> str:
    if row["home_score"] is not None:
        return f"{row['home_score']:g}–{row['away_score']:g}"
    team = row.get(row["result"])
    won = f"{team} won" if team else words(f"outcome.{row['result']}")
    return won + (f" by {abs(row['margin']):g}" if row["margin"] else "")


def _age(hours: float | None) -> str | None:
    if hours is None:
        return None
    age = (
        "under an hour"
        if hours < 1
        else fmt.count(round(hours), "hour")
        if hours < 48
        else fmt.count(round(hours / 24), "day")
    )
    return f"odds {age} old"


def _small(before: str, text: str | None = None) -> Markup:
    return Markup(f"{before}<small>{escape(text)}</small>") if text else Markup()


def badge(verdict: object, words: Wording, tone: str | None = None) -> Markup:
    tone = tone or words.tones.get(str(verdict).lower(), "neutral")
    return Markup(f'<span class="verdict {tone}">{escape(words(verdict))}</span>')
