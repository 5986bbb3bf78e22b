"""Putting the files together as one ledger and one table of quotes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from site_builder.ingest.files import FORECASTS, RESULTS, File
from site_builder.ingest.matching.as_of import known_at
from site_builder.ingest.matching.competitions import UNNAMED
from site_builder.ingest.matching.join import Joined
from site_builder.ingest.matching.kickoffs import check_quote_times, check_zones, with_exact_kickoffs
from site_builder.ingest.matching.learned_names import join_learning, propose_names
from site_builder.ingest.matching.logs import one_ledger
from site_builder.ingest.matching.match_ids import SORT_KEYS, in_order_with_quotes
from site_builder.ingest.matching.repeats import mark_repeats
from site_builder.ingest.matching.results import with_results
from site_builder.ingest.matching.team_names import as_categories, followed_by, renamed, resolve_sides
from site_builder.ingest.matching.undated import check_told_apart, with_next_meetings
from site_builder.ingest.matching.unjoined import report_names, report_quotes, report_results
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset, one_row_a_match

DEFAULT_NAMES = {"competition": UNNAMED, "model": "model"}
WORKING_COLUMNS = ["row", "swapped", "file_day", "is_graded", "is_relogged"]


@dataclass
class _Joiner:
    """Joins one file after another to the ledger, and gathers the spellings that they teach."""

    files: list[File]
    options: Reading
    learned: dict[str, str]
    proposed: dict[str, str] = field(default_factory=dict)

    def join(self, file: File, ledger: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, Joined]:
        """The ledger and the file's rows, spelt alike, and each row's match."""
        matches = one_row_a_match(ledger)
        rows = renamed(file.rows, self.learned)
        joined, names = join_learning(rows, matches, self.options.same_dates)
        check_zones(file, joined.match, matches, self.files, self.options.timezone)
        rows = renamed(rows, names)
        self.learned = followed_by(self.learned, names)
        self.proposed |= propose_names(rows, renamed(matches, names), joined)
        return renamed(ledger, names), rows, joined


def assemble(files: Sequence[File], options: Reading) -> Dataset:
    """Each ledger row keeps its `origin` and `line`. Rows and quotes keep `file`, a position in `files`."""
    files = _with_shared_names(_with_a_ledger(files), options.aliases)
    free_spent_text()
    ledger, learned = one_ledger(_forecasts(files), files, options)
    joiner = _Joiner(files, options, learned)
    ledger, quotes = _quoted(_settled(mark_repeats(ledger), joiner), joiner)
    proposed = {other: ours for other, ours in joiner.proposed.items() if other not in joiner.learned}
    report_names(joiner.learned, proposed)
    ledger = ledger.drop(columns=WORKING_COLUMNS, errors="ignore")
    dataset = Dataset(ledger, quotes, options.aliases, proposed, joiner.learned)
    return dataset if options.as_of is None else known_at(dataset, options.as_of)


def free_spent_text() -> None:
    """Arrow keeps the memory that held a file's text, which NumPy cannot reuse."""
    pa.default_memory_pool().release_unused()


def _with_a_ledger(files: Sequence[File]) -> list[File]:
    """Where nobody forecasts, the results stand as the ledger of the model "market"."""
    if any(file.holds == FORECASTS for file in files):
        return list(files)
    return [
        replace(file, holds=FORECASTS, rows=file.rows.assign(model=f.MARKET_MODEL))
        if file.holds == RESULTS
        else file
        for file in files
    ]


def _with_shared_names(files: list[File], aliases: Mapping[str, str]) -> list[File]:
    """Each row also gains its `file`, `origin` and `row`, so that it can be traced once it is sorted."""
    origins = [
        file.rows["origin"].array
        if "origin" in file.rows
        else pd.Categorical.from_codes(np.zeros(len(file.rows), np.int8), [file.name])
        for file in files
    ]
    in_order = list(dict.fromkeys(name for origin in origins for name in origin.categories))
    groups = {name for file in files for name in f.group_fields(file.rows)}
    tables = [
        file.rows.assign(
            file=index,
            origin=pd.Categorical(origin.set_categories(in_order), ordered=False),
            row=np.arange(len(file.rows)),
            **dict.fromkeys(groups - {*file.rows}),
        )
        for index, (file, origin) in enumerate(zip(files, origins, strict=True))
    ]
    tables = as_categories(tables, [file.holds == FORECASTS for file in files], aliases, DEFAULT_NAMES)
    return [replace(file, rows=table) for file, table in zip(files, tables, strict=True)]


def _forecasts(files: list[File]) -> pd.DataFrame:
    rows = pd.concat([file.rows for file in files if file.holds == FORECASTS], ignore_index=True)
    results = [file.rows for file in files if file.holds == RESULTS]
    return with_next_meetings(rows, pd.concat(results)) if results else rows


def _settled(ledger: pd.DataFrame, joiner: _Joiner) -> pd.DataFrame:
    """With the results that other files give."""
    given, found = [file for file in joiner.files if file.holds == RESULTS and len(file.rows)], 0
    spare = []
    for file in given:
        ledger, rows, joined = joiner.join(file, ledger)
        ledger = with_results(ledger, rows, joined)
        found += int((joined.match >= 0).sum())
        spare.append(rows[joined.match < 0])
    if given:
        name = given[0].name if len(given) == 1 else f"{len(given)} files of results"
        report_results(name, pd.concat(file.rows for file in given), found, one_row_a_match(ledger))
        check_told_apart(ledger, renamed(pd.concat(spare, ignore_index=True), joiner.learned))
    return ledger


def _quoted(ledger: pd.DataFrame, joiner: _Joiner) -> tuple[pd.DataFrame, pd.DataFrame]:
    """With the kickoffs that the odds give, and every file's quotes."""
    parts, before = [], ledger[SORT_KEYS]
    for index, file in enumerate(joiner.files):
        # The first file gives the table its columns, even with no quotes.
        if index and file.quotes.empty:
            continue
        if file.holds == FORECASTS:
            joined = _own_matches(ledger, index, len(file.rows))
        else:
            ledger, rows, joined = joiner.join(file, ledger)
            ledger = with_exact_kickoffs(ledger, rows, joined.match)
        parts.append(_placed(file.quotes.assign(file=index), file.rows, joined))
    matches = one_row_a_match(ledger)
    quotes = resolve_sides(pd.concat(parts, ignore_index=True), matches, joiner.options.aliases)
    quotes = renamed(quotes, joiner.learned)
    check_quote_times(quotes, matches, joiner.files, joiner.options.timezone)
    missed = quotes[quotes["match"] < 0]
    report_quotes(missed, matches, f"{len(missed):,} of {len(quotes):,} quotes join no match")
    return (ledger, quotes) if ledger[SORT_KEYS].equals(before) else in_order_with_quotes(ledger, quotes)


def _own_matches(ledger: pd.DataFrame, file: int, length: int) -> Joined:
    own = ledger.loc[ledger["file"] == file, ["row", "match", "swapped"]]
    joined = Joined(np.empty(length, np.intp), np.empty(length, bool))
    joined.match[own["row"]], joined.swapped[own["row"]] = own["match"], own["swapped"]
    return joined


def _placed(quotes: pd.DataFrame, rows: pd.DataFrame, joined: Joined) -> pd.DataFrame:
    row = quotes["row"].to_numpy()
    keys = {key: rows[key].array.take(row) for key in (*f.MATCH_KEYS, "kickoff_is_date")}
    return quotes.drop(columns="row").assign(**keys, match=joined.match[row], swapped=joined.swapped[row])
