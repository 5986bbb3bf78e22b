"""Names that mean different things in different files, placed by what else the file holds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from site_builder.ingest.checks.agreement import MIN_GAMES
from site_builder.ingest.checks.rivals import choose_between_rivals
from site_builder.ingest.columns.candidates import AS_FORECAST, CHANCE, FLAG, Candidate
from site_builder.ingest.columns.class_labels import with_labels_decoded
from site_builder.ingest.columns.clocks import place_times
from site_builder.ingest.columns.evidence import Evidence, are_copies, share_agreeing
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import ROUNDED_CHANCES, chances_in, says_something, sums_to_one
from site_builder.ingest.columns.names import parse_name
from site_builder.ingest.columns.quote_rows import QUOTE_COLUMNS
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.ingest.values.words import parse_words
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain
from site_builder.stats import Floats

FIXTURE = ("kickoff", "home", "away")
EVENTS = ("event", "eventname", "tournament")
PREDICTED_SCORES = ("pred_home_score", "pred_away_score")
SCORES = ("home_score", "away_score", "score", "score_away_first")


def place_loose_names(layout: Layout) -> Layout:
    if layout.is_long_odds:
        return layout
    layout = _without_copies(_place_overtime(layout))
    layout = _place_pick(_without_win_shares(_place_model(_place_event(_place_id(layout)))))
    layout = _place_results(choose_between_rivals(_place_sideless(with_labels_decoded(layout))))
    for side, other in (PREDICTED_SCORES, PREDICTED_SCORES[::-1]):
        if layout.is_guessed(side) and not (layout.has(other) or layout.spare(other)):
            layout = layout.without(side)
    is_lone = not (layout.has_any("away_score", "outcome") or layout.spare("away_score"))
    if is_lone and layout.is_guessed("home_score") and "flag" in layout.looks(layout.columns["home_score"]):
        # An `actual_home` of 1 or 0 is no score.
        layout = layout.reading(layout.columns["home_score"], "outcome")
    # What is left of a forecast whose main column has become a model's is no forecast of its own.
    if layout.models and not layout.has_any("p_home", "pred_margin", "pred_home_score", "p_pick"):
        layout = layout.without(*f.FORECAST_COLUMNS)
    # A log of bets has a game's total in a row of its own, which would supersede the row with its margin.
    if layout.is_guessed("pred_total") and layout.has_any("pred_margin", "p_home") and layout.is_bet_log:
        layout = layout.without("pred_total")
    return _for_yes_or_no(layout) if layout.has("p_yes") else place_times(layout)


def with_ids_of(ledger: "pd.Series[str]", layout: Layout) -> Layout:
    """For results or odds with no id that we know, a column such as `espn_game_id` that has the ledger's."""
    if layout.has("match_id") or layout.is_switched_off("match_id"):
        return layout
    for column in layout.ignored():
        if layout.name(column).says >= {"game", "id"} and layout.sheet.is_flat(column):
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
    return layout.without("model") if layout.cells("model")["model"].nunique() == 1 else layout


def without_results_foretold(layout: Layout, is_alone: bool) -> Layout:
    """Where the results are in a file of their own, a bare winner or score with no upsets is a forecast."""
    fields = [field for field in AS_FORECAST if layout.has(field)]
    if any(layout.is_mapped(field) or layout.says(field) & {"actual", "result"} for field in fields):
        return layout
    if not fields or layout.preset.name or layout.is_download:
        return layout
    evidence = Evidence(layout)
    follows = evidence.forecast * evidence.result
    if fields == ["outcome"]:
        is_pick = layout.says("outcome") == {"winner"} and not (
            layout.has("pick") or layout.is_switched_off("pick")
        )
        is_pick &= bool((follows > 0).any() and not (follows < 0).any()) and not layout.has_any(
            *f.SCORE_FIELDS
        )
        return layout.reading(layout.columns["outcome"], "pick") if is_pick else layout
    has_no_other = is_alone and not (layout.models or layout.has_any(*f.FORECAST_COLUMNS, *QUOTE_COLUMNS))
    is_foretold = np.isfinite(follows).sum() >= MIN_GAMES and evidence.is_a_forecast(evidence.result)
    for column in [layout.columns[field] for field in fields] if has_no_other or is_foretold else ():
        layout = layout.as_forecast(column)
    return layout


def _is_named_by_source(layout: Layout) -> bool:
    return layout.is_guessed("model") and plain(layout.label("model")) == "source"


def _without_copies(layout: Layout) -> Layout:
    """A margin that is the gap between two chances, or is the market's line, is no forecast of its own."""
    margins = {one.column for one in layout.candidates if one.field in ("pred_margin", "pick_margin")}
    margins -= {at for at in margins if layout.name_of(at) == "pred_margin"}
    if not margins:
        return layout
    sheet = layout.sheet.head(2000)
    homes, aways, others = (
        [chances_in(sheet, one.column) for one in layout.candidates if one.field in fields]
        for fields in (("p_home",), ("p_away",), ("p_pick", CHANCE))
    )
    gaps = [*(2 * chance - 1 for chance in (*homes, *aways, *others)), *map(np.subtract, homes, aways)]
    markets = [at for at in layout.ignored() if layout.name(at).says >= {"market", "spread"}]
    lines = [parse_numbers(sheet, at)[0] for at in markets if sheet.is_flat(at)]

    def is_copy(margin: Floats) -> bool:
        is_gap = any(are_copies(margin / scale, gap, ROUNDED_CHANCES) for gap in gaps for scale in (1, 100))
        return is_gap or any(are_copies(margin, line, 1e-6) for line in lines)

    return layout.ruling_out({at for at in margins if is_copy(parse_numbers(sheet, at)[0])})


def _place_id(layout: Layout) -> Layout:
    """An "id" may number the rows, and an "event_id" may cover a night of fights."""
    if not layout.is_guessed("match_id"):
        return layout
    name = plain(layout.label("match_id"))
    fixture = [field for field in FIXTURE if layout.has(field)]
    cells = layout.cells("match_id", *fixture).dropna(subset="match_id")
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
    has_forecasts = layout.forecasts(*f.FORECAST_COLUMNS)
    is_toured = has_forecasts and layout.is_guessed("competition") and not layout.mentions("home")
    if is_toured and plain(layout.label("competition")) == "tournament":
        # Players go from one to the next each week, and their season is one record.
        layout = layout.without("competition")
    if not layout.has("home") or layout.has_any("kickoff", "stage") or layout.is_switched_off("stage"):
        return layout
    events = [at for at in layout.ignored() if plain(layout.name_of(at)) in EVENTS]
    is_shared = bool(events) and 2 * len(layout.sheet.text(events[0]).unique()) <= len(layout.sheet)
    return layout.reading(events[0], "stage") if is_shared else layout


def _place_overtime(layout: Layout) -> Layout:
    """A column of REG, OT and SO needs no known name. Only a forecast of a draw has a use for it."""
    has_draws = layout.forecasts("p_draw")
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
    cells = layout.cells("model", *match)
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
    return layout.ruling_out({*shares.values()})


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
    if layout.has("p_pick") and not layout.is_mapped("p_pick") and (is_unusable or layout.is_bet_log):
        return layout.without("p_pick")
    return layout


def _place_sideless(layout: Layout) -> Layout:
    """`Win prob` and a `Result` of 1 or 0 are the first side's, where no pick or bet could own them."""
    sideless = [one for one in layout.spare(CHANCE, FLAG) if one.is_sure and "status" not in one.name.says]
    if not sideless or layout.names_a_team or layout.is_bet_log:
        return layout
    placed = {}
    for one in sideless:
        field = "p_home" if one.field == CHANCE else "outcome"
        if one.field == CHANCE:
            is_free = not (layout.models or layout.has_any("p_home", "p_away", "p_pick", "p_yes"))
        else:
            has_results = layout.without("pick_won", "actual_total").has_results
            is_free = not (has_results or _may_be_a_bet(layout, one.column))
        if is_free and not layout.is_switched_off(field):
            placed[one] = replace(one, field=field)
    for one in reversed(placed.values()):
        layout = layout.reading(one.column, one.field)
    return replace(layout, candidates=[placed.get(one, one) for one in layout.candidates])


def _may_be_a_bet(layout: Layout, column: int) -> bool:
    """Beside stakes, a bare `won` is the bet's."""
    has_stakes = layout.mentions("bet") and layout.name(column).says <= {"win", "result"}
    is_unclear = layout.is_graded_in_words(column) or (has_stakes and layout.sides.scheme == "home")
    return (is_unclear and layout.name_of(column) != "outcome") or Evidence(layout).marks_the_pick(column)


def _place_results(layout: Layout) -> Layout:
    """The most exact result is read. Another is kept only where it can bear witness."""
    marks = [one.column for one in layout.candidates if one.field == "pick_won" and one.is_sure]
    if marks and layout.is_guessed("outcome") and not layout.has_any(*SCORES):
        # A column that a script gained late may settle only the last few of the games that are marked.
        marked, won = (says_something(layout.sheet, at).sum() for at in (marks[0], layout.columns["outcome"]))
        layout = layout.ruling_out({layout.columns["outcome"]}) if marked > 2 * won else layout
    if layout.has("home_score", "away_score"):
        layout = layout.without("score", "score_away_first")
    elif layout.has("score_away_first"):
        layout = layout.without("score")
    if layout.has_any(*SCORES) and not (layout.is_mapped("actual_total") or layout.is_download):
        layout = layout.without("actual_total")
    if layout.has("outcome"):
        layout = layout.without("away_won")
    if layout.has_any(*SCORES, "actual_margin"):
        layout = layout.without("winning_margin")
    if layout.has("actual_margin"):
        layout = _place_margin(layout)
    if layout.has("pick_won") and not layout.is_mapped("pick_won"):
        # A wrong pick of three does not tell the result, and beside a spread it may be a lost bet.
        is_unclear = layout.has("p_draw") or not layout.has("pick") or layout.mentions("spread")
        if is_unclear or layout.models or layout.without("pick_won").has_results:
            layout = layout.without("pick_won")
    return layout


def _place_margin(layout: Layout) -> Layout:
    column = layout.columns["actual_margin"]
    is_loose = layout.is_guessed("actual_margin") and "actual" not in layout.says("actual_margin")
    if layout.has_any(*SCORES):
        return layout.without("actual_margin") if is_loose or layout.preset.name else layout
    if not layout.has("outcome") or layout.is_mapped("actual_margin"):
        return layout
    margins = parse_numbers(layout.sheet, column)[0]
    if not (margins < 0).any():
        return layout.reading(column, "winning_margin")
    # A `goal_diff` that often parts from the winner is the season's.
    is_another = is_loose and 0.05 < share_agreeing(margins, layout.for_home(layout.columns["outcome"])) < 0.9
    return layout.ruling_out({column}) if is_another else layout


def _for_yes_or_no(layout: Layout) -> Layout:
    """Each row is a question of its own, so nothing about a whole game is read but its result."""
    unread = {*f.FORECAST_COLUMNS, *layout.questions, *QUOTE_COLUMNS, "match_id", "at_home"} - {"p_yes"}
    if layout.is_mapped("outcome") or layout.is_mapped("pick_won"):
        unread |= {*f.RESULT_COLUMNS, "home", "away", "matchup", "pick", "overtime"}
        unread -= {"outcome" if layout.is_mapped("outcome") else "pick_won"}
    return replace(layout.without(*unread), models={})
