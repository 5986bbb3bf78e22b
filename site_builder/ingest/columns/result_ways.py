"""Ways to read ignored columns as the results."""

from collections.abc import Iterator

import numpy as np

from site_builder.ingest.checks.agreement import agreement
from site_builder.ingest.columns.candidates import FLAG
from site_builder.ingest.columns.evidence import FOLLOWS, NEARLY_ALWAYS, Evidence, margin_in, share_agreeing
from site_builder.ingest.columns.forecast_ways import MARGINS
from site_builder.ingest.columns.layout import Layout
from site_builder.ingest.columns.looks import parse_flags
from site_builder.ingest.columns.results import lists_visitor_first
from site_builder.ingest.doubt import Way
from site_builder.ingest.values.numbers import parse_numbers
from site_builder.stats import Floats

OF_A_RESULT = {"actual", "result"}
Columns = dict[str, int]


def result_ways(layout: Layout) -> list[Way]:
    """The most exact first."""
    evidence = Evidence(layout)
    # A winner with a model's name, beside that model's mark of right or wrong, is its pick.
    graded = {one.tag for one in layout.spare("pick_won") if one.tag}
    named = [one for one in layout.spare("outcome") if one.tag not in graded or one.name.says & OF_A_RESULT]
    winners = [one.column for one in named if _is_the_winner(evidence, one.column)]
    witness = layout.for_home(winners[0]) if winners and np.isnan(evidence.result).all() else evidence.result
    found = [*_scores(evidence, witness), *({"outcome": at} for at in winners), *_totals(layout)]
    found += [{"away_won": one.column} for one in layout.spare("away_won")]
    if not layout.is_switched_off("outcome"):
        found += [*_marks_of_models(layout), *_flags(evidence)]
        unnamed = [at for at in layout.unknown() if layout.names_sides(at) and _is_the_winner(evidence, at)]
        found += [{"outcome": at} for at in unnamed if len(unnamed) == 1]
    return [layout.way_of(columns) for columns in found]


def exact_ways(layout: Layout) -> list[Way]:
    """Where only a mark of right or wrong is read, or only the winner of a game whose margin is forecast."""
    if layout.has_any("home_score", "score", "score_away_first", "actual_margin", "winning_margin"):
        return []
    evidence = Evidence(layout)
    asks_for_scores = layout.forecasts(*MARGINS, "pred_total")
    is_marked = layout.has("pick_won")
    found = list(_scores(evidence, evidence.result)) if asks_for_scores or is_marked else []
    winners = [one.column for one in layout.spare("outcome")] if is_marked else []
    found += [{"outcome": at} for at in winners if _is_the_winner(evidence, at)]
    return [layout.way_of(columns) for columns in found[:1]]


def _is_the_winner(evidence: Evidence, column: int) -> bool:
    """An `elo_winner` does not say that it happened, so it has to follow the forecast, but loosely."""
    sides, says = evidence.layout.for_home(column), evidence.layout.name(column).says
    if evidence.is_a_forecast(sides) or _parts_from(sides, evidence.result):
        return False
    is_witnessed = share_agreeing(sides, evidence.result) > 0
    # Another model's picks agree with this one's more often than any sport's results do.
    follows = any(0.5 < share_agreeing(sides, other) < 0.8 for other in (evidence.forecast, evidence.pick))
    return bool(says & OF_A_RESULT) or says == {"winner"} or is_witnessed or follows


def _scores(evidence: Evidence, winner: Floats) -> Iterator[Columns]:
    """Where the winners are known, whole numbers that always give the same winners need no name."""
    layout = evidence.layout
    is_witnessed = share_agreeing(winner, winner) > 0
    may_be_unnamed = is_witnessed or layout.is_narrow
    unknown = layout.unknown("home", "away", "score", "win", *OF_A_RESULT) if may_be_unnamed else []
    counts = [at for at in unknown if layout.looks(at) >= {"count", "whole", "positive"}]
    named = [one for one in layout.spare_by_tag("home_score", "away_score").values() if len(one) == 2]
    found = [{field: one.column} for field in ("score", "actual_margin") for one in layout.spare(field)]
    found += [{"score": at} for at in unknown if "score" in layout.looks(at)]
    found += [{"actual_margin": at} for at in unknown if layout.looks(at) >= {"signed", "whole"}]
    pairs = [(at, at + 1) for at in counts if at + 1 in counts]
    found += [{"home_score": a, "away_score": b} for pair in pairs for a, b in (pair, pair[::-1])]
    for columns in (*named, *found):
        margin, first = margin_in(layout, columns), next(iter(columns.values()))
        says = layout.name(first).says
        if "score" in columns:
            agrees = share_agreeing(margin, winner)
            if agrees < 0.5 or (np.isnan(agrees) and lists_visitor_first(layout)):
                columns, margin = {"score_away_first": first}, -margin
        if len(columns) == 1 and not layout.looks(first) & {"signed", "score"}:
            # A number that is never negative is as likely to be the total.
            is_vouched = False
        elif columns in named or (len(columns) == 1 and (says & OF_A_RESULT or says == {"score"})):
            is_vouched = not _parts_from(margin, winner)
        elif is_witnessed:
            is_vouched = share_agreeing(margin, winner) >= 0.99
        else:
            is_vouched = layout.is_narrow and agreement(evidence.forecast, margin) > FOLLOWS
        if is_vouched and not evidence.is_a_forecast(margin):
            yield columns


def _parts_from(sides: Floats, result: Floats) -> bool:
    return share_agreeing(sides, result) < NEARLY_ALWAYS


def _totals(layout: Layout) -> Iterator[Columns]:
    """Whole numbers that are about as large as the forecast totals."""
    for forecast in [one for one in layout.by_model() if one.has("pred_total")][:1]:
        expected = np.nanmedian(parse_numbers(layout.sheet, forecast.columns["pred_total"])[0])
        for at in layout.unknown("total", "score", *OF_A_RESULT):
            if layout.name(at).says & {"score", *OF_A_RESULT} and "count" in layout.looks(at):
                size = np.nanmedian(parse_numbers(layout.sheet, at)[0])
                yield from [{"actual_total": at}] if 0.75 * expected < size < 1.33 * expected else []


def _marks_of_models(layout: Layout) -> Iterator[Columns]:
    marks = [(one, one.field) for one in layout.spare("pick_won") if one.tag in layout.models]
    if marks and not layout.mentions("draw", "spread"):
        marks += [(one, "pick") for one in layout.spare("pick", "outcome") if one.tag in layout.models]
        yield {f"{one.tag}.{field}": one.column for one, field in marks}


def _flags(evidence: Evidence) -> Iterator[Columns]:
    """Whether each column of yes and no is about the pick or about the home side."""
    layout = evidence.layout
    marks = [one.column for one in layout.spare("pick_won")]
    flags = [one.column for one in layout.spare(FLAG)]
    unnamed = [at for at in layout.unknown("home") if "flag" in layout.looks(at)]
    if len(unnamed) == 1 and not (marks or flags) and _follows_the_forecast(evidence, unnamed[0]):
        yield {"outcome": unnamed[0]}
    for at in () if layout.is_bet_log else (*marks, *flags):
        says = layout.name(at).says
        if at in marks or evidence.marks_the_pick(at):
            # With no pick, a bare 1 that seems to mark one may be the home wins of a dreadful model.
            is_a_mark = at in marks or layout.names_a_team or layout.is_graded_in_words(at)
            has_bets = layout.mentions("spread") or (layout.mentions("bet") and not layout.names_a_team)
            is_unclear = layout.has("p_draw") or layout.models or layout.is_switched_off("pick")
            if is_a_mark and not is_unclear and ("correct" in says or not has_bets):
                has_pick = layout.has("pick") or not layout.names_a_team
                yield {"pick_won": at} | ({} if has_pick else {"pick": layout.picks[0]})
        elif "actual" in says or not layout.mentions("bet") or _follows_the_forecast(evidence, at):
            yield {"outcome": at}


def _follows_the_forecast(evidence: Evidence, flag: int) -> bool:
    """As the home side's wins do, and those of bets on either side do not."""
    said = parse_flags(evidence.layout.sheet, flag) - 0.5
    return agreement(evidence.forecast, said) > FOLLOWS and not evidence.is_a_forecast(said)
