"""Ways to read ignored columns as what tells the rows apart: the teams, the day and the model."""

from itertools import combinations

from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.sides import are_opponents
from site_builder.ingest.doubt import Way
from site_builder.schema import fields as f

MOST_MODELS = 30


def team_ways(layout: Layout) -> list[Way]:
    """Two columns that never agree in a row, and share their names with each other or with a third."""
    if layout.has("home") or layout.is_switched_off("home", "away"):
        return []
    sample = layout.sheet.head(2000)
    cells = {at: sample.text(at).to_pandas() for at in layout.ignored() if "text" in layout.looks(at)}
    texts = [
        at for at in cells if not layout.name(at).says & {"forecast", "pick", "winner", "actual", "result"}
    ]
    for a, b in combinations(texts[:12], 2):
        thirds = (third for at, third in cells.items() if at not in (a, b))
        is_paired = cells[a].isin(cells[b].dropna()).mean() > 0.5 or any(
            min((cells[a] == third).mean(), (cells[b] == third).mean()) > 0.15 for third in thirds
        )
        if is_paired and cells[a].nunique() > 3 and are_opponents(layout.sheet, a, b):
            return [layout.way_of({"home": home, "away": away}) for home, away in ((a, b), (b, a))]
    return []


def day_ways(layout: Layout) -> list[Way]:
    """No game starts at an odd second: such a time is a script's look at the clock."""
    if layout.has("kickoff") or layout.is_switched_off("kickoff"):
        return []
    named = [one.column for one in layout.spare("kickoff")]
    days = [at for at in (*named, *layout.unknown()) if layout.looks(at) & {"date", "stamp"} == {"date"}]
    return [layout.way_of({"kickoff": at}) for at in days[:1]]


def model_ways(layout: Layout) -> list[Way]:
    """A column of a few words that tells apart the forecasts which one run made of each game."""
    is_settled = layout.models or layout.has_any("model", "p_yes") or layout.is_switched_off("model")
    if is_settled or not layout.has_any("match_id", "home"):
        return []
    texts = {at: layout.sheet.text(at) for at in layout.unknown("forecast", "id", "team", "other")}
    most = min(MOST_MODELS, len(layout.sheet) / 3)
    texts = {at: cells for at, cells in texts.items() if 1 < len(cells.unique()) <= most}
    texts = {at: texts[at] for at in texts if "text" in layout.looks(at) and not layout.names_sides(at)}
    if not texts:
        return []
    run = [field for field in (*f.MATCH_KEYS, "issued_at") if layout.has(field)]
    rows = layout.cells(*run, *filter(layout.has, f.FORECAST_COLUMNS))
    if layout.has("issued_at"):
        # Forecasts that were made in different hours are one model's updates.
        rows["issued_at"] = rows["issued_at"].str[:13]

    def share_repeated(model: object) -> float:
        return float(rows.assign(model=model).drop_duplicates().duplicated([*run, "model"]).mean())

    if share_repeated("") < 1 / 3:
        return []
    return [layout.way_of({"model": at}) for at in texts if share_repeated(texts[at].to_pandas()) < 0.05]
