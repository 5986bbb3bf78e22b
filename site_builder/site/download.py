"""The ledger as readers download it, cut into files that a host will take."""

from collections.abc import Iterator
from itertools import chain, groupby

import pandas as pd

from site_builder.schema.csv_form import csv_blocks
from site_builder.schema.fields import FORECAST_FIELDS, ledger_fields
from site_builder.scoring.games import Games
from site_builder.scoring.statuses import STATUSES
from site_builder.site import LEDGER_DOWNLOAD

# GitHub refuses a file of over 100 MiB.
PART_BYTES = 90_000_000


def download_parts(games: Games) -> Iterator[tuple[str, Iterator[bytes]]]:
    """`data/ledger.csv`, then `data/ledger-2.csv` and so on if need be. Each has a header and whole rows."""
    blocks = csv_blocks(_published(games), (*ledger_fields(games.ledger), "id_given", "status"))
    header, number, size = next(blocks), 1, 0

    def part_of(block: bytes) -> int:
        nonlocal number, size
        if size and size + len(block) > PART_BYTES:
            number, size = number + 1, 0
        size += len(block)
        return number

    for part, rows in groupby(blocks, part_of):
        yield LEDGER_DOWNLOAD.replace(".csv", f"-{part}.csv" if part > 1 else ".csv"), chain([header], rows)


def ledger_download(games: Games) -> dict[str, bytes]:
    return {name: b"".join(blocks) for name, blocks in download_parts(games)}


def _published(games: Games) -> pd.DataFrame:
    """With the derived fields, and what became of each row. It holds no quote."""
    ledger = games.ledger.assign(
        status=pd.Categorical.from_codes(games.ledger["status"], categories=STATUSES)
    )
    if not games.withheld.any():
        return ledger
    return ledger.assign(**{field: ledger[field].mask(games.withheld) for field in FORECAST_FIELDS})
