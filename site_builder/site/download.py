"""The ledger as readers download it."""

import io

import pandas as pd

from site_builder.project.disk import writing
from site_builder.schema.csv_form import Sink, write_csv
from site_builder.schema.fields import FORECAST_FIELDS, ledger_fields
from site_builder.scoring.games import Games
from site_builder.scoring.statuses import STATUSES
from site_builder.site import LEDGER_DOWNLOAD


def ledger_download(games: Games) -> bytes:
    return write_download(games, io.BytesIO()).getvalue()


def write_download(games: Games, sink: Sink) -> Sink:
    """The ledger with its derived fields, and what became of each row. It holds no quote."""
    status = pd.Categorical.from_codes(games.ledger["status"], categories=STATUSES)
    ledger = games.ledger.assign(status=status)
    if games.withheld.any():
        ledger = ledger.assign(**{field: ledger[field].mask(games.withheld) for field in FORECAST_FIELDS})
    with writing(f"A temporary copy of {LEDGER_DOWNLOAD}"):
        return write_csv(ledger, (*ledger_fields(games.ledger), "id_given", "status"), sink)
