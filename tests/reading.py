"""Short ways to ask what a report made of some files."""

from pathlib import Path

import pandas as pd

from site_builder.ingest.files import Sources
from site_builder.ingest.read import read_dataset
from site_builder.project.settings import Reading


def dataset_of(*ledger, odds=(), results=(), **options):
    sources = Sources(*([Path(name) for name in names] for names in (ledger, odds, results)))
    return read_dataset(sources, Reading(**options))


def ledger_of(project, text, **options):
    """The canonical ledger that a CSV text gives, in the order of its lines."""
    path = project.folder / project.write("l.csv", text)
    return read_dataset(Sources([path]), Reading(**options)).ledger.sort_values("line")


def left_out(tables):
    return {row["reason"]: row["n"] for row in tables["left_out"]}


def quotes(tables):
    return {row["reason"]: row["n"] for row in tables["quotes"]}


def only(rows, **wanted):
    (row,) = (row for row in rows if wanted.items() <= row.items())
    return row


def versus(tables, market):
    return only(tables["versus_market"], market=market)


def as_text(league):
    """With its times as a script would write them."""
    times = league.select_dtypes(["datetime", "datetimetz"])
    return league.assign(
        **{name: pd.to_datetime(times[name]).dt.strftime("%Y-%m-%dT%H:%MZ") for name in times}
    )


def assert_sealing_changes_nothing(project, *arguments):
    straight = project.tables(*arguments, "--as-of", "2100-01-01")
    project.ok("snapshot", *arguments, "--as-of", "2026-12-31")
    sealed = project.tables()
    # Only a sealed forecast can be overdue.
    for row in (*straight["summary"], *sealed["summary"]):
        del row["n_overdue"]
    assert [name for name in straight if straight[name] != sealed[name]] == []
