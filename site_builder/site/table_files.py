"""The CSV files of a site's tables."""

import csv
import io
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count
from types import NoneType

from markupsafe import Markup

from site_builder.report.rows import Row, Tables
from site_builder.schema.csv_form import FORMULA_START
from site_builder.site import LEDGER_DOWNLOAD
from site_builder.site.glossary import slug
from site_builder.site.views import View

FORMULA = re.compile(FORMULA_START)
NEVER_TEXT = {float, int, bool, NoneType}


class TableFiles:
    """The leading model has a file for every table, and another model for each that its pages show.

    With several models, `data/all/` has every table whole.
    """

    def __init__(self, tables: Tables, views: Sequence[View]) -> None:
        self.files: dict[str, bytes] = {}
        self._table_of = {
            id(row): (view.folder, name)
            for view in views
            for name, rows in view.tables.items()
            for row in rows
        }
        self._paths: dict[tuple[str, str], str] = {}
        self._path_of_content: dict[bytes, str] = {}
        for name, rows in views[0].tables.items():
            if rows:
                self._paths["", name] = path = f"data/{name}.csv"
                self.files[path] = table_csv(rows)
        if len(views) > 1:
            self.files |= {f"data/all/{name}.csv": table_csv(rows) for name, rows in tables.items() if rows}

    def shown(self, view: View, name: str, rows: Sequence[Row]) -> str:
        """The path of a file that holds these rows. Rows from one of the view's tables share its file."""
        source, *others = {self._table_of.get(id(row)) for row in rows}
        if others or source is None or source[0] != view.folder:
            return self._add(view, name, rows)
        if source not in self._paths:
            self._paths[source] = self._add(view, source[1], view.tables[source[1]])
        return self._paths[source]

    def _add(self, view: View, name: str, rows: Sequence[Row]) -> str:
        """A table that is the same for every model is written once."""
        if (content := table_csv(rows)) not in self._path_of_content:
            stem = f"{view.folder}data/{slug(name).replace('-', '_')}"
            paths = (f"{stem}_{number}.csv" if number > 1 else f"{stem}.csv" for number in count(1))
            path = next(path for path in paths if path not in self.files and path != LEDGER_DOWNLOAD)
            self.files[path], self._path_of_content[content] = content, path
        return self._path_of_content[content]


def table_csv(rows: Sequence[Row]) -> bytes:
    keys = list(dict.fromkeys(chain.from_iterable(rows)))
    out = io.StringIO()
    csv.writer(out).writerows(
        [value if type(value) in NEVER_TEXT else _cell(value) for value in line]
        for line in (keys, *(map(row.get, keys) for row in rows))
    )
    return out.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _guarded(value)
    return _guarded(" ".join(value)) if isinstance(value, list) else value


@lru_cache(maxsize=2**12, typed=True)
def _guarded(text: str) -> str:
    text = text.striptags() if isinstance(text, Markup) else text
    return "'" + text if FORMULA.match(text) and text != "-inf" else str(text)
