"""The columns that the user has named, with `--map FIELD=COLUMN` or `--map MODEL.FIELD=COLUMN`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from site_builder.errors import InputError, quoted, suggest
from site_builder.ingest.columns.names import field_names
from site_builder.ingest.doubt import as_options
from site_builder.ingest.formats.sheet import Sheet
from site_builder.project.settings import Reading
from site_builder.schema import fields as f

# A model's name may have a dot in it, and so has `p_over_2.5`.
KEY = re.compile(rf"(?:(?P<model>.+?)\.)??(?P<field>{f.QUESTION_FIELD.pattern}|[^.]*)")


def split_key(key: str) -> tuple[str, str]:
    """The model, or "" for none, and the field."""
    parts = KEY.fullmatch(key)
    return (parts["model"] or "", parts["field"]) if parts else ("", key)


def mapped_columns(sheet: Sheet, options: Reading) -> dict[str, int]:
    """The column of each key. A later `FIELD=` takes back what came before it."""
    mapped: dict[str, int] = {}
    for key, label in options.map:
        if not label:
            mapped.pop(key, None)
        elif columns := sheet.find(label):
            if any(not sheet.text(other).equals(sheet.text(columns[0])) for other in columns[1:]):
                raise InputError(f"{sheet.name}: two columns are named {quoted(label)}. Rename one.")
            mapped[key] = columns[0]
    return mapped


def without_forecasts(options: Reading) -> Reading:
    """For results and odds, whose own `home_score` or `date` may share its name with a forecast's column."""
    fields = (*f.FORECAST_COLUMNS, "pick", "issued_at")
    return replace(options, map=tuple(pair for pair in options.map if split_key(pair[0])[1] not in fields))


def check_map(options: Reading, sheets: Sequence[Sheet]) -> None:
    """Each mapped field exists, and some file has a column for it."""
    header = dict.fromkeys(name.strip() for sheet in sheets for name in sheet.header)
    found = {key for key, label in options.map if not label or any(one.find(label) for one in sheets)}
    problems = []
    for key, label in options.map:
        model, field = split_key(key)
        fields = (*f.FORECAST_COLUMNS, "pick", "pick_won") if model else field_names()
        if field not in fields and not f.QUESTION_FIELD.fullmatch(field):
            problem = (
                f"{'a model has' if model else 'there is'} no field {quoted(field)}. {suggest(field, fields)}"
            )
        elif key not in found:
            problem = f"no file has a column {quoted(label)}. {suggest(label, header)}"
        else:
            continue
        problems.append(f"{as_options({key: label})}: {problem}")
    if problems:
        raise InputError(*problems)
