"""Names that mean different things in different files, placed by what else the file holds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.checks.rivals import choose_between_rivals
from site_builder.ingest.columns.candidates import CHANCE, FLAG, Candidate
from site_builder.ingest.columns.class_labels import with_labels_decoded
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import looks_of, sums_to_one
from site_builder.ingest.columns.names import parse_name
from site_builder.ingest.columns.quote_rows import QUOTE_COLUMNS
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.ingest.values.words import parse_words
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain
from site_builder.stats import Floats

FIXTURE = ("kickoff", "home", "away")
PREDICTED_SCORES = ("pred_home_score", "pred_away_score")
SCORES = ("home_score", "away_score", "score", "score_away_first")
# How far two chances, each rounded to a whole percent, may be from their gap.
ROUNDED_GAP = 0.011


def place_loose_names(layout: Layout) -> Layout:
    if layout.is_long_odds:
        return layout
    layout = _without_gaps_in_chances(_place_overtime(layout))
    layout = _place_pick(_without_win_shares(_place_model(_place_event(_place_id(layout)))))
    layout = _place_results(choose_between_rivals(_place_sideless(with_labels_decoded(layout))))
    for side, other in (PREDICTED_SCORES, PREDICTED_SCORES[::-1]):
        if layout.is_guessed(side) and not (layout.has(other) or layout.spare(other)):
            layout = layout.without(side)
    # What is left of a forecast whose main column has become a model's is no forecast of its own.
    if layout.models and not layout.has_any("p_home", "pred_margin", "pred_home_score", "p_pick"):
        layout = layout.without(*f.FORECAST_COLUMNS)
    # A log of bets has a game's total in a row of its own, which would supersede the row with its margin.
    if layout.is_guessed("pred_total") and layout.has_any("pred_margin", "p_home") and is_bet_log(layout):
        layout = layout.without("pred_total")
    return _for_yes_or_no(layout) if layout.has("p_yes") else layout


def with_ids_of(ledger: "pd.Series[str]", layout: Layout) -> Layout:
    """For results or odds with no id that we know, a column such as `espn_game_id` that has the ledger's."""
    if layout.has("match_id") or layout.is_switched_off("match_id"):
        return layout
    for column in layout.ignored():
        if parse_name(layout.name_of(column), {}).says >= {"game", "id"} and layout.sheet.is_flat(column):
            ids = layout.sheet.text(column)
            if pc.any(pc.is_in(ids, pa.array(ledger.dropna(), ids.type))).as_py():
                return layout.reading(column, "match_id")
    return layout


def without_stray_source(layout: Layout, sheets: Sequence[Sheet]) -> Layout:
    """One file a day is one log. A one-word `source` that some of its days lack is no second model."""
    days = np.array([origin.day for origin in layout.sheet.origins], "datetime64[D]")
    is_daily = not np.isnat(days).any() and len(np.unique(days)) == len(days)
    if not (is_daily and _is_named_by_source(layout)) or all(sheet.find("source") for sheet in sheets):
        return layout
    return layout.without("model") if _cells(layout, "model")["model"].nunique() == 1 else layout


def with_winner_as_pick(layout: Layout) -> Layout:
    """Where the results are in a file of their own, a bare `winner` that is never an upset is the pick."""
    if not layout.is_guessed("outcome") or layout.says("outcome") != {"winner"}:
        return layout
    if layout.has_any("pick", "actual_margin", *SCORES) or layout.is_switched_off("pick"):
        return layout
    sheet, columns = layout.sheet, layout.columns
    if layout.has("p_home"):
        home = _chances(sheet, columns["p_home"])
        lead = home - (_chances(sheet, columns["p_away"]) if layout.has("p_away") else 1 - home)
    elif layout.has("pred_margin"):
        lead = parse_numbers(sheet, columns["pred_margin"])[0]
    else:
        return layout
    follows = lead * layout.for_home(columns["outcome"])
    is_pick = (follows > 0).any() and not (follows < 0).any()
    return layout.reading(columns["outcome"], "pick") if is_pick else layout


def is_bet_log(layout: Layout) -> bool:
    """Whether its rows are about handicaps, totals or players, and not all about who wins."""
    sheet, picks = layout.sheet, {one.column for one in layout.candidates if one.field == "pick"}
    for column in (one.column for one in layout.candidates if one.field == "market"):
        markets, unknown = parse_words(sheet, column, "market")
        if "text" in looks_of(sheet, column) and (unknown | (markets > f.MONEYLINE)).any():
            return True
    bets = [at for at in layout.ignored() if parse_name(sheet.header[at], {}).says in ({"pick"}, {"bet"})]
    return not picks and any("text" in looks_of(sheet, at) for at in bets)


def pick_columns(layout: Layout) -> list[int]:
    return [layout.columns["pick"]] if layout.has("pick") else [one.column for one in layout.spare("pick")]


def names_a_team(layout: Layout) -> bool:
    """Whether it has a pick that is a side, and not a 1 or a 0."""
    return any("flag" not in looks_of(layout.sheet, column) for column in pick_columns(layout))


def _cells(layout: Layout, *fields: str) -> pd.DataFrame:
    return pd.DataFrame({name: layout.sheet.text(layout.columns[name]).to_pandas() for name in fields})


def _chances(sheet: Sheet, column: int) -> Floats:
    values = parse_numbers(sheet, column)[0]
    return np.where(values > 1, values / 100, values)


def _is_named_by_source(layout: Layout) -> bool:
    return layout.is_guessed("model") and plain(layout.label("model")) == "source"


def _without_gaps_in_chances(layout: Layout) -> Layout:
    """A `prediction_margin` that is one side's chance less the other's is no forecast of the score."""
    margins = [one.column for one in layout.candidates if one.field in ("pred_margin", "pick_margin")]
    if not margins:
        return layout
    sheet = layout.sheet.head(2000)
    homes, aways, others = (
        [_chances(sheet, one.column) for one in layout.candidates if one.field in fields]
        for fields in (("p_home",), ("p_away",), ("p_pick", CHANCE))
    )
    gaps = [np.abs(2 * chance - 1) for chance in (*homes, *aways, *others)]
    gaps += [np.abs(home - away) for home, away in zip(homes, aways, strict=False)]

    def is_gap(size: Floats, gap: Floats) -> bool:
        # In a toss-up, a margin and a gap are both near zero.
        is_clear = (gap > 10 * ROUNDED_GAP) & ~np.isnan(size)
        is_same = np.minimum(np.abs(size - gap), np.abs(size / 100 - gap)) <= ROUNDED_GAP
        return bool(is_clear.sum() >= 5 and is_same[is_clear].mean() > 0.8)

    sizes = {at: np.abs(parse_numbers(sheet, at)[0]) for at in margins}
    found = {at for at in sizes if any(is_gap(sizes[at], gap) for gap in gaps)}
    read = [field for field, at in layout.columns.items() if at in found and layout.is_guessed(field)]
    candidates = [one for one in layout.candidates if one.column not in found]
    return replace(layout.without(*read), candidates=candidates)


def _place_id(layout: Layout) -> Layout:
    """An "id" may number the rows, and an "event_id" may cover a night of fights."""
    if not layout.is_guessed("match_id"):
        return layout
    name = plain(layout.label("match_id"))
    fixture = [field for field in FIXTURE if layout.has(field)]
    cells = _cells(layout, "match_id", *fixture).dropna(subset="match_id")
    ids = cells["match_id"].nunique()
    if not layout.has("home", "away"):
        is_wrong = name == "eventid" and ids < len(cells) and not layout.has_any("model", "issued_at")
    elif name == "id" and ids == len(cells):
        is_wrong = layout.has("kickoff") and ids > 1.2 * len(cells.drop_duplicates(fixture))
        is_wrong &= layout.has_any("model", "issued_at")
    else:
        # One id with another spelling of a team is still one match.
        games = min(len(cells.drop_duplicates(["match_id", side])) for side in ("home", "away"))
        is_wrong = games > ids * (2 if layout.sides.scheme == "team" else 1.2)
    return layout.without("match_id") if is_wrong else layout


def _place_event(layout: Layout) -> Layout:
    """With no dates, only its event tells a fight from a rematch, or from a copy under another event."""
    if not layout.has("home") or layout.has_any("kickoff", "stage") or layout.is_switched_off("stage"):
        return layout
    events = [at for at in layout.ignored() if plain(layout.name_of(at)) in ("event", "eventname")]
    is_shared = bool(events) and 2 * len(layout.sheet.text(events[0]).unique()) <= len(layout.sheet)
    return layout.reading(events[0], "stage") if is_shared else layout


def _place_overtime(layout: Layout) -> Layout:
    """A column of REG, OT and SO needs no known name. Only a forecast of a draw has a use for it."""
    has_draws = any(one.has("p_draw") for one in layout.by_model())
    if not has_draws or layout.has("overtime") or layout.is_switched_off("overtime") or layout.preset.name:
        return layout
    for column in filter(layout.sheet.is_flat, layout.ignored()):
        is_marked = pc.any(pc.is_in(layout.sheet.text(column), pa.array(["OT", "ot", "AET"]))).as_py()
        if is_marked and not parse_words(layout.sheet, column, "overtime")[1].any():
            return layout.reading(column, "overtime")
    return layout


def _place_model(layout: Layout) -> Layout:
    """A "source" names the model only if it tells apart the rows of one match. Else it is a note."""
    if not _is_named_by_source(layout):
        return layout
    match = [field for field in ("match_id", *FIXTURE) if layout.has(field)]
    cells = _cells(layout, "model", *match)
    is_one_word = cells["model"].nunique() == 1 and not cells["model"].str.contains(" ").any()
    is_shared = bool(match) and cells.drop_duplicates().duplicated(match, keep=False).mean() > 0.5
    return layout if is_one_word or (is_shared and cells["model"].notna().all()) else layout.without("model")


def _without_win_shares(layout: Layout) -> Layout:
    """`home_win_pct` and `away_win_pct` are each side's record, unless they could be one game's chances."""
    shares = {
        one.field: one.column
        for one in layout.candidates
        if one.is_sure and one.field in ("p_home", "p_away") and not one.name.says & {"chance", "forecast"}
    }
    if len(shares) < 2 or sums_to_one(layout.sheet, list(shares.values()), or_less=True):
        return layout
    layout = replace(
        layout, candidates=[one for one in layout.candidates if one.column not in shares.values()]
    )
    for field in (field for field, column in shares.items() if layout.columns.get(field) == column):
        others = [one.column for one in layout.spare(field) if one.is_sure]
        layout = layout.reading(others[0], field) if others else layout.without(field)
    return layout


def _place_pick(layout: Layout) -> Layout:
    """Of several picks, `favourite_prob` goes with `favourite`; any other forecast with the model's own."""
    if layout.is_guessed("pick") or (layout.has("pick") and not layout.is_mapped("pick")):
        words = set(parse_name(layout.label("p_pick"), {}).words) if layout.has("p_pick") else set()

        def fit(one: Candidate) -> tuple[int, bool, bool]:
            says = one.name.says
            return (
                len(words & set(one.name.words)),
                "home" not in says,
                "forecast" in says and "pick" not in says,
            )

        picks = [one for one in layout.candidates if one.is_sure and one.field == "pick"]
        layout = layout.reading(max(picks, key=fit).column, "pick") if picks else layout
    is_unusable = not layout.has("pick") or layout.has_any(*f.PROBABILITY_FIELDS)
    if layout.has("p_pick") and not layout.is_mapped("p_pick") and (is_unusable or is_bet_log(layout)):
        return layout.without("p_pick")
    return layout


def _place_sideless(layout: Layout) -> Layout:
    """`Win prob` and a `Result` of 1 or 0 are the first side's, where no pick or bet could own them."""
    sideless = [one for one in layout.spare(CHANCE, FLAG) if one.is_sure and "status" not in one.name.says]
    if not sideless or names_a_team(layout) or is_bet_log(layout):
        return layout
    placed = {}
    for one in sideless:
        field = "p_home" if one.field == CHANCE else "outcome"
        if one.field == CHANCE:
            is_free = not (layout.models or layout.has_any("p_home", "p_away", "p_pick", "p_yes"))
        else:
            is_free = not layout.without("pick_won").has_results and not _may_be_a_bet(layout, one.column)
        if is_free and not layout.is_switched_off(field):
            placed[one] = replace(one, field=field)
    for one in reversed(placed.values()):
        layout = layout.reading(one.column, one.field)
    return replace(layout, candidates=[placed.get(one, one) for one in layout.candidates])


def _may_be_a_bet(layout: Layout, column: int) -> bool:
    """Nobody writes W for "the home side won"."""
    is_words = pc.any(pc.match_substring_regex(layout.sheet.text(column), "^[WwLl]")).as_py()
    return (
        bool(is_words)
        and layout.sides.scheme == "home"
        and layout.has("home")
        and layout.name_of(column) != "outcome"
    )


def _place_results(layout: Layout) -> Layout:
    """The most exact result is read. Another is kept only where it can bear witness."""
    if layout.has("home_score", "away_score"):
        layout = layout.without("score", "score_away_first")
    elif layout.has("score_away_first"):
        layout = layout.without("score")
    if layout.has("outcome"):
        layout = layout.without("away_won")
    if layout.has_any(*SCORES, "actual_margin"):
        layout = layout.without("winning_margin")
    if layout.has_any(*SCORES) and layout.has("actual_margin"):
        is_loose = layout.is_guessed("actual_margin") and "actual" not in layout.says("actual_margin")
        layout = layout.without("actual_margin") if is_loose or layout.preset.name else layout
    elif layout.has("actual_margin", "outcome") and not layout.is_mapped("actual_margin"):
        column = layout.columns["actual_margin"]
        if not np.any(parse_numbers(layout.sheet, column)[0] < 0):
            layout = layout.reading(column, "winning_margin")
    if layout.has("pick_won") and not layout.is_mapped("pick_won"):
        # A wrong pick of three does not tell the result, and beside a spread it may be a lost bet.
        is_unclear = layout.has("p_draw") or not layout.has("pick") or layout.mentions("spread")
        if is_unclear or layout.models or layout.without("pick_won").has_results:
            layout = layout.without("pick_won")
    return layout


def _for_yes_or_no(layout: Layout) -> Layout:
    """Each row is a question of its own, so nothing about a whole game is read but its result."""
    unread = {*f.FORECAST_COLUMNS, *layout.questions, *QUOTE_COLUMNS, "match_id", "at_home"} - {"p_yes"}
    if layout.is_mapped("outcome") or layout.is_mapped("pick_won"):
        unread |= {*f.RESULT_COLUMNS, "home", "away", "matchup", "pick", "overtime"}
        unread -= {"outcome" if layout.is_mapped("outcome") else "pick_won"}
    return replace(layout.without(*unread), models={})
