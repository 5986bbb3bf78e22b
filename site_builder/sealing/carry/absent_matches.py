"""Reading today's files so that their results and odds also reach the sealed matches that they lack."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd

from site_builder.errors import InputError, quietly
from site_builder.ingest.files import FORECASTS, ODDS, RESULTS, File, Sources, read_forecast_files
from site_builder.ingest.matching import unjoined
from site_builder.ingest.matching.assemble import assemble
from site_builder.ingest.read import read_checked
from site_builder.project.settings import Reading
from site_builder.schema import fields as f
from site_builder.schema.dataset import Dataset, one_row_a_match
from site_builder.snapshot.datasets import SEALED_MATCH, comparable
from site_builder.snapshot.pairing.likeness import forecast_codes
from site_builder.snapshot.pairing.renames import with_new_names
from site_builder.snapshot.pairing.rounds import pair_matches
from site_builder.stats import Bools

log = logging.getLogger(__name__)

FEW_OF_THEM = 0.05
FIXTURE = (*f.MATCH_KEYS, "kickoff_is_date", "season", "neutral", "model")


def read_beside(sealed: Dataset, sources: Sources, options: Reading, amend: bool) -> Dataset:
    """A row that stands for a sealed match has no forecast, and has that match's number in `sealed_match`."""
    is_market = not f.has_any(sealed.ledger, (*f.FORECAST_FIELDS, *f.question_fields(sealed.ledger))).any()
    matches = one_row_a_match(sealed.ledger)
    is_wanted = ~matches["left_out"].isin([f.NOT_FORECAST, f.UNREADABLE])
    with _held_back(unjoined.log) as joins:
        try:
            files, today = read_checked(sources, options) if amend else _read_over(sealed, sources, options)
        except InputError:
            if not (files := _day_off(sources, options)):
                raise
            absent = matches[is_wanted]
        else:
            holds_forecasts = [file.holds == FORECASTS for file in files]
            if all(holds_forecasts):
                return today
            may_hold_some = is_market or any(holds_forecasts)
            absent = (
                _absent(sealed, today, matches["match"][is_wanted]) if may_hold_some else matches[is_wanted]
            )
            if absent.empty:
                return today
        # Without the sealed matches, what joined and what did not is only half the story.
        joins.clear()
    fixtures = _as_file(absent, files[0], RESULTS if is_market else FORECASTS)
    with _hearing_only(unjoined.log):
        return assemble([*files, fixtures], options)


@contextmanager
def _held_back(logger: logging.Logger) -> Iterator[list[logging.LogRecord]]:
    """Its notes are printed at the end, unless they have been taken from the list."""
    held: list[logging.LogRecord] = []

    def hold(record: logging.LogRecord) -> bool:
        held.append(record)
        return False

    logger.addFilter(hold)
    try:
        yield held
    finally:
        logger.removeFilter(hold)
        for record in held:
            logger.handle(record)


@contextmanager
def _hearing_only(logger: logging.Logger) -> Iterator[None]:
    logger.setLevel(logger.getEffectiveLevel())
    try:
        with quietly():
            yield
    finally:
        logger.setLevel(logging.NOTSET)


def _read_over(sealed: Dataset, sources: Sources, options: Reading) -> tuple[list[File], Dataset]:
    """Files that drop or rewrite sealed losers look too good to be true. The record puts that right."""
    try:
        return read_checked(sources, options)
    except InputError:
        with suppress(InputError), quietly():
            files, today = read_checked(sources, options, may_be_too_good=True)
            if _departs_from(sealed, today):
                return files, today
        raise


def _departs_from(sealed: Dataset, today: Dataset) -> bool:
    """Whether many of the forecasts that were sealed for the days of its results are not in the files."""
    old, new = (dataset.ledger for dataset in comparable(sealed, today))
    old = old[old["left_out"].isna() & f.has_forecast(old)]
    played = new["kickoff"][f.has_any(new, f.RESULT_FIELDS)]
    partner = pair_matches(old, new)
    both = pd.concat([old, new.assign(match=partner[new["match"]])], ignore_index=True)
    is_given = both.assign(forecast=forecast_codes(both)[0]).duplicated(["match", "forecast"], keep="last")
    is_due = ~(old["kickoff"] < played.min()) & ~(old["kickoff"] > played.max())
    return bool((is_due.to_numpy() & ~is_given[: len(old)]).sum() > FEW_OF_THEM * len(played))


def _day_off(sources: Sources, options: Reading) -> list[File]:
    """The files, if their only fault is to have no game to forecast, and otherwise none."""
    with quietly():
        files = read_forecast_files(sources, options, forecasts_needed=False)
    games = [file for file in files if file.holds != ODDS and len(file.rows)]
    if any(file.holds == FORECASTS for file in games):
        return []
    # A game with no result in the ledger suggests a column of forecasts that was not recognised.
    if not sources.results and not all(f.has_any(file.rows, f.RESULT_FIELDS).all() for file in games):
        return []
    log.warning("Note: the files hold no forecast, so only their results and odds are added to the record.")
    return files


def _absent(sealed: Dataset, today: Dataset, among: pd.Series) -> pd.DataFrame:
    """A row for each sealed match that the files lack, with an id that none of theirs has."""
    old, new = (dataset.ledger for dataset in comparable(sealed, today))
    new = new[new["left_out"] != f.NOT_FORECAST]
    held = pair_matches(old, new, among.to_numpy())
    # The files' results will use the files' names.
    old, _ = with_new_names(old, new.assign(match=held[new["match"]]))
    absent = old[old["match"].isin(among) & ~old["match"].isin(held)].drop_duplicates("match")
    rows = pd.concat([absent, new.assign(match=-1 - new["match"])], ignore_index=True)
    return with_distinct_ids(rows, gives_way=rows["match"].to_numpy() >= 0)[: len(absent)]


def _as_file(matches: pd.DataFrame, like: File, holds: str) -> File:
    columns: dict[str, object] = {
        name: matches[name].astype("str" if name in f.TEXT_FIELDS else matches[name].dtype).array
        for name in FIXTURE
    }
    columns["game_number"] = np.asarray(matches.get("game_number", np.full(len(matches), np.nan)))
    columns |= {SEALED_MATCH: matches["match"].to_numpy(float), "line": np.arange(len(matches))}
    rows = f.complete(columns, f.LEDGER_FIELDS, len(matches))
    return File("the latest snapshot", holds, rows, like.quotes[:0])


def with_distinct_ids(rows: pd.DataFrame, gives_way: Bools) -> pd.DataFrame:
    """Files may use an id again for another match. The match that gives way has its date added."""
    matches = rows[["match", "competition", "match_id", "kickoff"]].assign(gives_way=gives_way)
    matches = matches.drop_duplicates("match").sort_values("gives_way", kind="stable")
    ids = matches["match_id"]
    while (is_repeat := pd.concat([matches["competition"], ids], axis=1).duplicated()).any():
        day = matches["kickoff"][is_repeat].dt.strftime("%Y-%m-%d").fillna(matches["match"].astype("str"))
        ids = ids.mask(is_repeat, ids[is_repeat] + " (" + day + ")")
    match_id = pd.Series(ids.array, matches["match"]).reindex(rows["match"]).set_axis(rows.index)
    return rows.assign(match_id=match_id, id_given=rows["id_given"] & (match_id == rows["match_id"]))
