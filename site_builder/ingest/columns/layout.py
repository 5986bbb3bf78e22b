"""Which column of a sheet is which field, and how that is told to the user."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
import pyarrow.compute as pc

from site_builder.errors import printable
from site_builder.ingest.columns.candidates import AS_FORECAST, ZONE_SUFFIX, Candidate
from site_builder.ingest.columns.looks import looks_of
from site_builder.ingest.columns.names import Name, parse_name
from site_builder.ingest.columns.preset import Preset
from site_builder.ingest.columns.sides import Sides, names_sides, parse_side
from site_builder.ingest.doubt import Way
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.times import ZONES
from site_builder.ingest.values.words import parse_words
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain
from site_builder.stats import Floats

BARE_CLOCK = r"(?i)(^|[t ])\d\d?([:h]\d\d(:[\d.]+)? ?([ap]\.?m\.?)?| ?[ap]\.?m\.?)$"


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    preset: Preset
    options: Reading
    sides: Sides
    columns: dict[str, int]
    # The forecast's columns of each model, where a file has a column a model.
    models: Mapping[str, dict[str, int]]
    # All that each column could be, whether or not it is read so.
    candidates: Sequence[Candidate]
    is_long_odds: bool
    # Set in each layout of `by_model`.
    model: str = ""

    @property
    def questions(self) -> list[str]:
        return [field for field in self.columns if f.QUESTION_FIELD.fullmatch(field)]

    @property
    def groups(self) -> list[str]:
        return [field for field in self.columns if field.startswith(f.GROUP_PREFIX)]

    @property
    def has_results(self) -> bool:
        is_implied = bool(self.preset.outcome_from) or self.sides.scheme == "winner"
        is_graded = any("pick_won" in own for own in self.models.values())
        # A total tells nothing of who won.
        asks_who = self.forecasts(*(field for field in f.FORECAST_COLUMNS if "total" not in field))
        return (
            self.without(*["actual_total"] * asks_who).has_any(*f.RESULT_COLUMNS) or is_implied or is_graded
        )

    @property
    def is_download(self) -> bool:
        """Whether this is the ledger that one of our sites offers, whose `status` is ours."""
        header = self.sheet.header
        ours = {*f.LEDGER_FIELDS, *self.questions, *self.groups, "id_given"}
        return header[-1:] == ["status"] and {"competition", "model"} <= set(header[:-1]) <= ours

    @property
    def is_narrow(self) -> bool:
        """In a wider file, a column that merely looks like a forecast is more likely an input to one."""
        return len(self.sheet.header) <= 12

    @cached_property
    def picks(self) -> list[int]:
        return [self.columns["pick"]] if self.has("pick") else [one.column for one in self.spare("pick")]

    @property
    def names_a_team(self) -> bool:
        """Whether it has a pick that is a side, and not a 1 or a 0."""
        return any("flag" not in self.looks(column) for column in self.picks)

    @cached_property
    def is_bet_log(self) -> bool:
        """Whether its rows are about handicaps, totals or players, and not all about who wins."""
        for column in (one.column for one in self.candidates if one.field == "market"):
            markets, unknown = parse_words(self.sheet, column, "market")
            if "text" in self.looks(column) and (unknown | (markets > f.MONEYLINE)).any():
                return True
        bets = [at for at in self.ignored() if self.name(at).says in ({"pick"}, {"bet"})]
        has_pick = any(one.field == "pick" for one in self.candidates)
        return not has_pick and any("text" in self.looks(at) for at in bets)

    def by_model(self) -> list["Layout"]:
        """A layout for each forecast that a row holds."""
        shared = self.without(*f.FORECAST_COLUMNS, *self.questions, "pick", "pick_won")
        each = [
            replace(shared, columns=shared.columns | own, model=name) for name, own in self.models.items()
        ]
        return [self, *each] if self.has_any(*f.FORECAST_COLUMNS) or not each else each

    def key(self, field: str) -> str:
        """What `--map` calls a field of this layout's forecast."""
        return f"{self.model}.{field}" if self.model else field

    def for_home(self, column: int) -> Floats:
        """1 where the column names the home side, −1 for the visitor, 0 for a draw, and otherwise NaN."""
        return f.DRAW - parse_side(self.sheet, column, self.sides)[0]

    def names_sides(self, column: int) -> bool:
        return (
            self.has("home") and "text" in self.looks(column) and names_sides(self.sheet, column, self.sides)
        )

    def is_graded_in_words(self, column: int) -> bool:
        """Nobody writes W for "the home side won"."""
        is_words = pc.any(pc.match_substring_regex(self.sheet.text(column), "^[WwLl]")).as_py()
        return bool(is_words) and self.sides.scheme == "home" and self.has("home")

    def looks(self, column: int) -> set[str]:
        if column not in self._looks:
            self._looks[column] = looks_of(self.sheet, column)
        return self._looks[column]

    @cached_property
    def _looks(self) -> dict[int, set[str]]:
        return {}

    def name(self, column: int) -> Name:
        return parse_name(self.name_of(column), self.sides.words)

    def cells(self, *fields: str) -> pd.DataFrame:
        return pd.DataFrame({field: self.sheet.text(self.columns[field]).to_pandas() for field in fields})

    def way_of(self, columns: Mapping[str, int]) -> Way:
        return {field: self.name_of(column) for field, column in columns.items()}

    def name_of(self, column: int) -> str:
        return self.sheet.header[column].strip()

    def label(self, field: str) -> str:
        return self.name_of(self.columns[field])

    def says(self, field: str) -> frozenset[str]:
        """The kinds of word in the name of a field's column."""
        return self.name(self.columns[field]).says

    def has(self, *fields: str) -> bool:
        return all(field in self.columns for field in fields)

    def has_any(self, *fields: str) -> bool:
        return any(field in self.columns for field in fields)

    def forecasts(self, *fields: str) -> bool:
        """Whether any of its models has one of these fields."""
        return any(field in own for own in (self.columns, *self.models.values()) for field in fields)

    def mentions(self, *kinds: str) -> bool:
        """Whether any column's name has a word of one of these kinds."""
        return any(parse_name(label, {}).says.intersection(kinds) for label in self.sheet.header)

    def is_mapped(self, field: str) -> bool:
        return any(key == self.key(field) and self.sheet.find(label) for key, label in self.options.map)

    def is_guessed(self, field: str) -> bool:
        """Whether the field was recognised by another of its names, and so may be wrong."""
        is_given = not self.has(field) or self.is_mapped(field) or field in self.preset.fields
        return not is_given and plain(ZONE_SUFFIX.sub("", self.label(field))) != plain(field)

    def is_switched_off(self, *fields: str) -> bool:
        """Whether the user has said, with `--map FIELD=`, that the files lack one of these."""
        return any(field in fields and not label for field, label in self.options.map)

    def spare(self, *fields: str) -> list[Candidate]:
        """The ignored columns that could be one of these fields."""
        ignored = set(self.ignored())
        return [
            one
            for one in self.candidates
            if one.field in fields and one.column in ignored and not self.is_switched_off(one.field)
        ]

    def spare_by_tag(self, *fields: str) -> dict[str, dict[str, int]]:
        """For each model's name among those columns, its first column for each field."""
        found: dict[str, dict[str, int]] = {}
        for one in sorted(self.spare(*fields), key=lambda one: one.column):
            found.setdefault(one.tag, {}).setdefault(one.field, one.column)
        return found

    def unknown(self, *kinds: str) -> list[int]:
        """The ignored columns whose names have no word that we know, but of these kinds."""
        return [at for at in self.ignored() if self.name(at).says <= {"", *kinds} and self.sheet.is_flat(at)]

    def without(self, *fields: str) -> "Layout":
        return replace(self, columns={field: at for field, at in self.columns.items() if field not in fields})

    def ruling_out(self, columns: Set[int]) -> "Layout":
        """A field that one of them held goes to its next sure column."""
        layout = replace(self, candidates=[one for one in self.candidates if one.column not in columns])
        for field in (
            name for name, at in self.columns.items() if at in columns and not self.is_mapped(name)
        ):
            others = [one.column for one in layout.spare(field) if one.is_sure]
            layout = layout.reading(others[0], field) if others else layout.without(field)
        return layout

    def as_forecast(self, column: int) -> "Layout":
        """With a column that was taken for a result left to be suggested as a forecast."""
        candidates = [
            replace(one, field=AS_FORECAST[one.field], is_sure=False)
            if one.column == column and one.field in AS_FORECAST
            else one
            for one in self.candidates
        ]
        columns = {field: at for field, at in self.columns.items() if at != column}
        return replace(self, columns=columns, candidates=candidates)

    def reading(self, column: int, field: str) -> "Layout":
        """With a column read as that field, and as no other."""
        others = {name: at for name, at in self.columns.items() if at != column}
        return replace(self, columns=others | {field: column})

    def zone_of(self, *columns: int | None) -> str:
        for column in columns:
            if column is not None and (suffix := ZONE_SUFFIX.search(self.name_of(column))):
                return ZONES.get(suffix[1].lower(), "UTC")
        return self.preset.timezone or self.options.timezone

    def is_zoneless(self) -> bool:
        """Whether its kickoffs have a time of day that only the `timezone` setting places."""
        columns = [self.columns[field] for field in ("kickoff", "kickoff_time") if self.has(field)]
        if self.preset.timezone or any(ZONE_SUFFIX.search(self.name_of(at)) for at in columns):
            return False
        texts = map(self.sheet.head(500).text, columns)
        return any(pc.any(pc.match_substring_regex(text, BARE_CLOCK)).as_py() for text in texts)

    def ignored(self) -> list[int]:
        used = {*self.columns.values(), *self.preset.purposes(self.sheet)}
        used.update(column for own in self.models.values() for column in own.values())
        return [at for at, name in enumerate(self.sheet.header) if at not in used and name.strip()]

    def describe(self) -> str:
        """What was read and what was ignored."""
        purposes = self.preset.purposes(self.sheet)
        fields = {f"{name}.{field}": at for name, own in self.models.items() for field, at in own.items()}
        fields = {field: at for field, at in fields.items() if at not in purposes} | self.columns
        if self.has_any("matchup", "matchup_away_first"):
            del fields["home"], fields["away"]
        read = [
            field if self.name_of(column) == field else f"{self.name_of(column)} → {field}"
            for field, column in sorted(fields.items(), key=lambda pair: pair[1])
        ]
        for purpose in dict.fromkeys(purposes.values()):
            names = [self.name_of(column) for column, use in purposes.items() if use == purpose]
            read.append(f"{some_of(names, 4, ' ')} → {purpose}")
        lines = [f"  read: {', '.join(read) or 'nothing'}"]
        if ignored := self.ignored():
            lines.append(f"  ignored: {some_of(list(map(self.name_of, ignored)), 30)}")
        return "\n".join(map(printable, lines))


def some_of(names: list[str], most: int, separator: str = ", ") -> str:
    return separator.join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
