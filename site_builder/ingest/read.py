"""From the user's files to a dataset: read, assemble, check."""

from site_builder.ingest.checks.signs import check_margins, check_spreads
from site_builder.ingest.files import File, Sources, read_forecast_files, read_result_files
from site_builder.ingest.matching.assemble import assemble, free_spent_text
from site_builder.project.settings import Reading
from site_builder.schema.dataset import Dataset, one_row_a_match


def read_dataset(sources: Sources, options: Reading) -> Dataset:
    dataset = read_checked(sources, options)[1]
    free_spent_text()
    return dataset


def read_checked(sources: Sources, options: Reading) -> tuple[list[File], Dataset]:
    files = read_forecast_files(sources, options)
    dataset = assemble(files, options)
    unknown = {index: file.name for index, file in enumerate(files) if not file.margins_are_known}
    check_margins(dataset.ledger, unknown, options.margin_sign)
    names = [file.name for file in files]
    check_spreads(one_row_a_match(dataset.ledger), dataset.quotes, names, options.spread_sign)
    return files, dataset


def read_results(sources: Sources, options: Reading) -> Dataset:
    """For bare results: each match is a row of the model "market", with no forecast."""
    return assemble(read_result_files(sources, options), options)
