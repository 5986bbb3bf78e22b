"""The columns that the user chose to group the games by."""

from collections.abc import Sequence

import pandas as pd

from site_builder.errors import InputError, quoted, suggest
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.words import read_ids
from site_builder.project.settings import Reading
from site_builder.schema.fields import GROUP_PREFIX

MAX_GROUPS = 100


def group_columns(sheet: Sheet, options: Reading) -> dict[str, int]:
    """The field of each. A column headed `group:NAME`, as in a site's own download, needs no setting."""
    headed = {label.strip(): at for at, label in enumerate(sheet.header) if label.startswith(GROUP_PREFIX)}
    chosen = {GROUP_PREFIX + name: found[0] for name in options.group_by if (found := sheet.find(name))}
    return chosen | headed


def check_group_by(options: Reading, ledgers: Sequence[Sheet]) -> None:
    found = {field for sheet in ledgers for field in group_columns(sheet, options)}
    header = dict.fromkeys(label.strip() for sheet in ledgers for label in sheet.header)
    problems = [
        f"group_by: no file of forecasts has a column {quoted(name)}. {suggest(name, header)}"
        for name in options.group_by
        if GROUP_PREFIX + name not in found
    ]
    if problems:
        raise InputError(*problems)


def read_group(sheet: Sheet, column: int) -> pd.api.extensions.ExtensionArray:
    labels = read_ids(sheet, column)
    if (count := len(labels.dropna().unique())) > MAX_GROUPS:
        raise InputError(
            f"{sheet.name}: column {quoted(sheet.header[column])} has {count:,} different values, and a "
            f"group_by column may have {MAX_GROUPS}. Choose one with fewer, such as a conference."
        )
    return labels
