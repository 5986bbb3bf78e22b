"""What a page can call: `table`, `chart` and `badge`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from markupsafe import Markup, escape

from site_builder.charts import RECIPES
from site_builder.charts.studio import Studio
from site_builder.errors import printable, quoted, suggest
from site_builder.project.wording import Wording
from site_builder.report.rows import Row
from site_builder.site.formats import count
from site_builder.site.glossary import slug
from site_builder.site.prose import Stash
from site_builder.site.table_files import TableFiles
from site_builder.site.tables import (
    MAX_ROWS,
    Column,
    TableLayout,
    badge,
    filled,
    kind_of,
    plain_columns,
    table_body,
)
from site_builder.site.templating import Templates
from site_builder.site.views import View


@dataclass
class Blocks:
    """For one page."""

    templates: Templates
    studio: Studio
    stash: Stash
    view: View
    root: str
    table_files: TableFiles
    _anchors: list[str] = field(default_factory=list)

    @cached_property
    def words(self) -> Wording:
        """A word `x.neutral` or `x.market` stands in for the word `x` in a view of that kind."""
        words, tables = self.templates.sources.words, self.view.tables
        holds = {
            "neutral": not tables["summary"][0]["has_home_side"],
            "market": tables["market_state"][0]["state"] == "is_market",
        }
        variants = {
            code: label
            for key, label in words.labels.items()
            for code, _, kind in [key.rpartition(".")]
            if holds.get(kind) and code in words.labels
        }
        return replace(words, labels=words.labels | variants)

    def functions(self) -> dict[str, Any]:
        return {
            "table": self.table,
            "chart": self.chart,
            "badge": self.badge,
            "link": self.link,
            "word": self.words,
            "the_model": escape(self.words("the_model")),
            "plain": self.stash.text_of,
        }

    def table(
        self,
        name: str,
        rows: Sequence[Row] | None = None,
        extra: Sequence[Sequence[str]] = (),
        most: int = MAX_ROWS,
        download: Sequence[Row] = (),
    ) -> Markup:
        """A table of the report by its name, or other `rows` in the layout of that name."""
        sources = self.templates.sources
        layout = sources.layouts.get(name, TableLayout())
        if rows is None:
            rows = layout.rows or self.view.tables.get(name)
        if rows is None:
            raise ValueError(f"there is no table {quoted(name)}. {suggest(name, self.view.tables)}")
        if not (rows := list(rows)):
            return Markup()
        # A layout may be meant for rows that its own page has rearranged, and not for the report's.
        fits = layout.columns and layout.columns[0].key in rows[0]
        listed = layout.columns if fits else plain_columns(rows)
        columns = filled((*listed[:1], *(Column(*column) for column in extra), *listed[1:]), rows)
        path = self.table_files.shown(self.view, name, download or rows)
        html = self.templates.html.get_template("table.html").render(
            anchor=self._anchor(name),
            caption=layout.caption or name.replace("_", " ").capitalize(),
            note=f"The first {count(most)} of {count(len(rows))} rows." if len(rows) > most else "",
            download=self.root + path,
            columns=[(column.heading, kind_of(column)) for column in columns],
            body=table_body(rows[:most], columns, layout.group, self.words, self.view.timezone),
        )
        return Markup(self.stash.keep(html))

    def chart(
        self, name: str, alt: str = "", key: Sequence[Sequence[str]] = (), rows: list[Row] | None = None
    ) -> Markup:
        """Nothing, where there is nothing to draw. `key` pairs a kind of mark with what it means."""
        if name not in RECIPES:
            raise ValueError(f"there is no chart {quoted(name)}. {suggest(name, RECIPES)}")
        drawn = self.studio.draw(name, self.view.tables if rows is None else {RECIPES[name].tables[0]: rows})
        if drawn is None:
            return Markup()
        alt = self.stash.text_of(alt) or f"Chart of {self.templates.sources.words(name)}"
        label = f'<svg role="img" aria-label="{escape(alt)}"'
        gap = Markup(self.stash.gap_for(lambda: drawn.result().replace("<svg", label, 1)))
        return Markup(
            self.stash.keep(self.templates.html.get_template("chart.html").render(svg=gap, key=key))
        )

    def badge(self, verdict: str) -> Markup:
        return Markup(self.stash.keep(str(badge(verdict, self.words))))

    def link(self, text: str, url: str) -> Markup:
        """For a table's cell."""
        return Markup('<a href="{}{}">{}</a>').format(self.root, url, printable(text))

    def _anchor(self, name: str) -> str:
        self._anchors.append(name)
        repeats = self._anchors.count(name)
        return f"table-{slug(name)}" + (f"-{repeats}" if repeats > 1 else "")
