"""From the user's files to a dataset: read, assemble and check, and on a doubt try the ways on."""

from collections.abc import Callable
from functools import partial

from site_builder.ingest.checks.plausibility import check_plausible
from site_builder.ingest.checks.spreads import check_spreads
from site_builder.ingest.doubt import Doubt, Way
from site_builder.ingest.files import File, Sources, read_forecast_files, read_result_files
from site_builder.ingest.matching.assemble import assemble, free_spent_text
from site_builder.ingest.suggestions import point_out, with_tried_line
from site_builder.project.settings import Reading
from site_builder.schema.dataset import Dataset


def read_dataset(sources: Sources, options: Reading) -> Dataset:
    dataset = read_checked(sources, options)[1]
    free_spent_text()
    return dataset


def read_checked(
    sources: Sources, options: Reading, may_be_too_good: bool = False
) -> tuple[list[File], Dataset]:
    """`may_be_too_good` is for files that are only a part of the record, which may lack its losers."""
    return _read(partial(read_forecast_files, sources), options, may_be_too_good)


def read_results(sources: Sources, options: Reading) -> Dataset:
    """For bare results: each match is a row of the model "market", with no forecast."""
    return _read(partial(read_result_files, sources), options)[1]


def _read(
    read_files: Callable[[Reading], list[File]], given: Reading, may_be_too_good: bool = False
) -> tuple[list[File], Dataset]:
    def checked(options: Reading) -> tuple[list[File], Dataset]:
        files = read_files(options)
        dataset = assemble(files, options)
        # Only what the user has stated waives a check. A suggestion has to earn its place.
        check_plausible(dataset.ledger, files, given, may_be_too_good)
        check_spreads(dataset, [file.name for file in files], given)
        return files, dataset

    def attempt(options: Reading) -> list[Way]:
        return _unread(checked(options)[0])

    try:
        files, dataset = checked(given)
    except Doubt as doubt:
        raise with_tried_line(doubt, attempt, given) from None
    point_out(_unread(files), attempt, given)
    return files, dataset


def _unread(files: list[File]) -> list[Way]:
    return [way for file in files for way in file.unread]
