"""From a command's options to its settings."""

from argparse import Namespace

from site_builder.cli import PROJECT
from site_builder.errors import InputError
from site_builder.project.settings import FILE_SETTINGS, Settings, load_settings
from site_builder.project.yaml_nodes import parse_yaml
from site_builder.snapshot.read import choose_bundle

# Options that stand for the setting of the same name.
SETTINGS = (*FILE_SETTINGS, "min_games", "group_by")


def settings_of(given: Namespace) -> Settings:
    """The project's, under the options that were given."""
    options = {name: value for name in SETTINGS if (value := getattr(given, name, None)) is not None}
    columns: dict[str, list[str]] = {}
    for field, column in options.get("map", ()):
        columns.setdefault(field, []).append(column)
    stated = {name: parse_yaml(text, f"--set {name}") for name, text in getattr(given, "set", None) or ()}
    return load_settings(PROJECT, stated | options | ({"map": columns} if columns else {}))


def settings_for_source(given: Namespace) -> Settings:
    """An option for reading files would do nothing to a snapshot, so it is refused there."""
    options = [name for name in FILE_SETTINGS if getattr(given, name) is not None]
    if options and (bundle := choose_bundle(PROJECT, given.source)):
        raise InputError(
            f"--{options[0].replace('_', '-')} is for reading files, but {bundle} is a sealed snapshot. "
            "Name your files, or drop the option."
        )
    return settings_of(given)


def settings_for_preview(given: Namespace) -> Settings:
    """With no source, a preview reads the files that site.yaml names, whatever is sealed."""
    settings = settings_of(given)
    return settings if settings.reading.ledger and not given.source else settings_for_source(given)
