"""Which column of a sheet is which field, and how that is told to the user."""

import re
from dataclasses import dataclass, replace

import pyarrow.compute as pc

from site_builder.errors import printable
from site_builder.ingest.columns.preset import Preset
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.times import ZONES
from site_builder.project.settings import Reading
from site_builder.schema import fields as f

ZONE_SUFFIX = re.compile(rf"[ _(]+(utc|{'|'.join(ZONES)})\)?(?:[ _]24h)?$", re.IGNORECASE)
BARE_CLOCK = r"(?i)(^|[t ])\d\d?([:h]\d\d(:[\d.]+)? ?([ap]\.?m\.?)?| ?[ap]\.?m\.?)$"


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    preset: Preset
    options: Reading
    columns: dict[str, int]
    # The fields that were recognised by another of their names, and so may be wrong.
    guessed: frozenset[str]
    is_long_odds: bool

    @property
    def questions(self) -> list[str]:
        return [field for field in self.columns if f.QUESTION_FIELD.fullmatch(field)]

    @property
    def groups(self) -> list[str]:
        return [field for field in self.columns if field.startswith(f.GROUP_PREFIX)]

    def label(self, field: str) -> str:
        return self.sheet.header[self.columns[field]].strip()

    def has(self, *fields: str) -> bool:
        return all(field in self.columns for field in fields)

    def has_any(self, *fields: str) -> bool:
        return any(field in self.columns for field in fields)

    def is_switched_off(self, *fields: str) -> bool:
        """Whether the user has said, with `--map FIELD=`, that the files lack one of these."""
        return any(field in fields and not label for field, label in self.options.map)

    def without(self, *fields: str) -> "Layout":
        columns = {field: column for field, column in self.columns.items() if field not in fields}
        return replace(self, columns=columns, guessed=self.guessed.difference(fields))

    def moved(self, field: str, to: str) -> "Layout":
        """With one field's column read as another."""
        return replace(self, columns=self.columns | {to: self.columns[field]}).without(field)

    def zone_of(self, *columns: int | None) -> str:
        for column in columns:
            if column is not None and (suffix := ZONE_SUFFIX.search(self.sheet.header[column].strip())):
                return ZONES.get(suffix[1].lower(), "UTC")
        return self.preset.timezone or self.options.timezone

    def is_zoneless(self) -> bool:
        """Whether its kickoffs have a time of day that only the `timezone` setting places."""
        columns = [self.columns[field] for field in ("kickoff", "kickoff_time") if self.has(field)]
        if self.preset.timezone or any(ZONE_SUFFIX.search(self.sheet.header[at].strip()) for at in columns):
            return False
        first_rows = self.sheet.head(500)
        return any(
            pc.any(pc.match_substring_regex(first_rows.text(at), BARE_CLOCK)).as_py() for at in columns
        )

    def ignored(self) -> list[int]:
        used = {*self.columns.values(), *self.preset.purposes(self.sheet)}
        return [
            column for column, name in enumerate(self.sheet.header) if column not in used and name.strip()
        ]

    def describe(self) -> str:
        if self.has("pick") and not self.has_any("p_pick", "pick_margin"):
            return self.without("pick").describe()
        header = [name.strip() for name in self.sheet.header]
        read = [
            field if header[column] == field else f"{header[column]} → {field}"
            for field, column in sorted(self.columns.items(), key=lambda pair: pair[1])
        ]
        purposes = self.preset.purposes(self.sheet)
        for purpose in dict.fromkeys(purposes.values()):
            names = [header[column] for column, use in purposes.items() if use == purpose]
            read.append(f"{some_of(names, 4, ' ')} → {purpose}")
        preset = f", preset {self.preset.name}" if self.preset.name else ""
        lines = [
            f"{self.sheet.name}: {len(self.sheet):,} rows{preset}",
            f"  read: {', '.join(read) or 'nothing'}",
        ]
        if ignored := self.ignored():
            lines.append(f"  ignored: {some_of([header[column] for column in ignored], 30)}")
        return "\n".join(map(printable, lines))


def some_of(names: list[str], most: int, separator: str = ", ") -> str:
    return separator.join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
