"""Tournament chances against exact probabilities, and brackets against what has been played."""

import json
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from benchmarks.baselines import (
    SPELLINGS,
    WORLD_CUP,
    as_matches,
    internationals,
    quiet_replay,
    simulated_internationals,
    simulated_league,
)
from site_builder.baselines import MODELS
from site_builder.errors import InputError

NOISE = 0.015  # three standard errors of 10,000 runs, at the most
FOUR = "starts: 2016-06-01\nknockout: [[A, B], [C, D]]\n"
GROUP = "starts: 2016-06-01\ngroups: {X: [A, B, C, D]}\nknockout: [[1X, 2X]]\n"


def history():
    league = simulated_league("football", teams=8, seasons=1)
    return league.assign(
        **{side: league[side].cat.rename_categories(list("ABCDEFGH")) for side in ("home", "away")}
    )


def with_cup(*matches, **columns):
    """The history, then a match a day from 1 June: "AB21" is A 2–1 B, and "AB" is still to be played."""
    if not matches:
        return history()
    cup = as_matches(
        kickoff=pd.date_range("2016-06-01", periods=len(matches)),
        home=[match[0] for match in matches],
        away=[match[1] for match in matches],
        home_score=[match[2:3] or np.nan for match in matches],
        away_score=[match[3:4] or np.nan for match in matches],
        **{"competition": "Cup", "neutral": 1} | columns,
    )
    return as_matches(**pd.concat([history(), cup], ignore_index=True))


@pytest.fixture
def chances(tmp_path):
    def simulate(bracket, matches, model="dixon-coles", **options):
        path = bracket
        if not isinstance(bracket, Path):
            path = tmp_path / ("cup.yaml" if isinstance(bracket, str) else "cup.json")
            path.write_text(bracket if isinstance(bracket, str) else json.dumps(bracket), encoding="utf-8")
        tournament = quiet_replay(matches, model, bracket=path, **options).tournament
        return pd.DataFrame(tournament["teams"], index=tournament["rounds"]).T

    return simulate


@pytest.mark.parametrize("model", MODELS)
def test_four_teams_match_their_exact_probabilities(chances, model):
    pairs = ["".join(pair) for pair in combinations("ABCD", 2)]
    ledger = quiet_replay(with_cup(*pairs), model).ledger[-6:]
    beats = dict(zip(pairs, ledger["p_home"] + ledger["p_draw"] / 2, strict=True))
    beats |= {pair[::-1]: 1 - chance for pair, chance in beats.items()}
    final = {pair[0]: beats[pair] for pair in ("AB", "BA", "CD", "DC")}
    other_half = {"A": "CD", "B": "CD", "C": "AB", "D": "AB"}
    title = {team: final[team] * sum(final[o] * beats[team + o] for o in other_half[team]) for team in final}
    table = chances(FOUR, history(), model)
    assert table["Final"].to_dict() == pytest.approx(final, abs=NOISE)
    assert table["Champion"].to_dict() == pytest.approx(title, abs=NOISE)


@pytest.mark.parametrize("model", ["elo", "dixon-coles"])
def test_a_last_group_match_decides_with_the_models_own_chances(chances, model):
    # A is through, B is out, and D needs only a draw with C.
    matches = with_cup("AB10", "AC10", "AD10", "CB10", "DB50", "CD")
    decider = quiet_replay(matches, model).ledger.iloc[-1]
    expected = {"A": 1, "B": 0, "C": decider["p_home"], "D": 1 - decider["p_home"]}
    assert chances(GROUP, matches, model)["Final"].to_dict() == pytest.approx(expected, abs=NOISE)


@pytest.mark.parametrize(("rule", "second"), [("goal-difference", "C"), ("head-to-head", "B")])
def test_tiebreak(chances, rule, second):
    matches = with_cup("AB10", "AC00", "AD10", "BC10", "BD00", "CD90")
    assert chances(GROUP + f"tiebreak: {rule}", matches).loc[second, "Final"] == 1


def test_a_dead_heat_goes_to_lots_until_the_next_match_is_known(chances):
    group = ["AB10", "AC10", "AD10", "BC00", "BD10", "CD10"]
    assert chances(GROUP, with_cup(*group)).loc["B", "Final"] == pytest.approx(0.5, abs=NOISE)
    assert chances(GROUP, with_cup(*group, "AC")).loc["C", "Final"] == 1


def test_only_the_best_third_goes_through(chances):
    bracket = "starts: 2016-06-01\ngroups: {X: [A, B, C], Y: [D, E, F]}\nknockout: [[1X, 3X/Y], [1Y, bye]]"
    table = chances(bracket, with_cup("AB10", "AC10", "BC50", "DE10", "DF10", "EF10"))
    assert table["Semi-finals"].to_dict() == {"A": 1, "B": 0, "C": 0, "D": 1, "E": 0, "F": 1}
    assert table.loc["D", "Final"] == 1


def test_each_round_of_the_world_cup_has_its_number_of_teams(chances):
    table = chances(WORLD_CUP, simulated_internationals()[:1000], "elo")
    assert table.sum().to_numpy() == pytest.approx([32, 16, 8, 4, 2, 1])
    assert (table.diff(axis=1).iloc[:, 1:] <= 0).all(axis=None)
    assert table.max(axis=None) < 1


def test_a_host_has_home_advantage(chances):
    home_match = quiet_replay(with_cup("BA", neutral=0), "elo").ledger.iloc[-1]
    title = chances("hosts: [B]\nknockout: [[A, B]]", history(), "elo").loc["B", "Champion"]
    assert title == pytest.approx(home_match["p_home"] + home_match["p_draw"] / 2, abs=NOISE)


def test_a_bracket_is_repeatable_and_leaves_the_ledger_alone(tmp_path):
    (path := tmp_path / "cup.yaml").write_text(GROUP)
    matches = with_cup("AB10", "CD", "AC")
    first, second = (quiet_replay(matches, *MODELS, bracket=path) for _ in range(2))
    assert first.tournament == second.tournament
    assert first.tournament["model"] == MODELS[0]
    assert_frame_equal(first.ledger, quiet_replay(matches, *MODELS).ledger)


@pytest.mark.parametrize(
    ("matches", "extra"),
    [
        (with_cup("AB01"), ""),
        (with_cup("AB11", outcome=2), ""),
        (with_cup("AB11"), "shootouts: [[B, A]]"),
        (with_cup("AB11", "CD10", "BC"), ""),
        (with_cup("AB11", "CD11", "AD10", "BC"), ""),  # A plays on too, for third place
    ],
)
def test_a_played_knockout_match_is_fixed(chances, matches, extra):
    assert chances(FOUR + extra, matches).loc[["A", "B"], "Final"].tolist() == [0, 1]


def test_matches_outside_the_tournament_are_not_fixed(chances):
    for bracket in (
        "knockout: [[A, B], [C, D]]",
        FOUR + "competition: football",
        FOUR.replace("06-01", "06-02"),
    ):
        assert 0 < chances(bracket, with_cup("AB01")).loc["A", "Final"] < 1


def schedule(finished):
    """Two groups of three, then semi-finals, in openfootball's layout. Earlier letters win."""
    matches = [
        {
            "team1": one,
            "team2": other,
            "group": f"Group {name}",
            "date": "2016-06-01",
            "score": {"ft": [1, 0]},
        }
        for name, teams in (("X", "ABC"), ("Y", "DEF"))
        for one, other in combinations(teams, 2)
    ]
    knockout = [("1X", "2Y"), ("1Y", "2X"), ("L7", "L8"), ("W7", "W8")]
    for day, (one, other) in enumerate(["AE", "DB", "ED", "AB"] if finished else knockout, start=7):
        stage = "Match for third place" if day == 9 else "Knockout"
        matches.append({"round": stage, "team1": one, "team2": other, "date": f"2016-06-{day:02}"})
    return {"matches": matches}


def test_a_finished_schedule_gives_nothing_away(chances):
    by_hand = "groups: {X: [A, B, C], Y: [D, E, F]}\nknockout: [[1X, 2Y], [1Y, 2X]]"
    for finished, fixtures in product(
        [False, True], [(), ("AB", "AC", "BC", "DE", "DF", "EF", "AE", "DB", "AB")]
    ):
        assert_frame_equal(chances(schedule(finished), with_cup(*fixtures)), chances(by_hand, history()))


def test_an_unknown_team_gets_the_alias_to_paste(chances):
    matches = history().astype({"home": str, "away": str}).replace("A", "United States")
    with pytest.raises(InputError, match='aliases:\n  "USA": "United States"'):
        chances("knockout: [[USA, B]]", matches)
    assert "United States" in chances("knockout: [[USA, B]]", matches, aliases={"USA": "United States"}).index


@pytest.mark.parametrize(
    ("bracket", "played", "message"),
    [
        (FOUR, ["AB11"], r"A v B on 2016-06-01 ended level.*shootouts: \[\[A, B\]\]"),
        (FOUR, ["AC10"], "A beating C, but the bracket does not pair"),
        (FOUR, ["AB10", "BA10"], "already out"),
        (FOUR + "competition: Cups", ["AB"], 'Did you mean "Cup"'),
        (FOUR + "host: [A]", [], 'line 3.*Did you mean "hosts"'),
        (FOUR + "hosts: [Z]", [], 'line 3.*"Z"'),
        (FOUR + "tiebreak: coin", [], "line 3.*head-to-head"),
        (FOUR + "ends: 2016-05-01", [], "line 3.*before"),
        ("knockout:\n- [A, B]\n- [C]", [], "line 3.*two"),
        ("knockout:\n- [A, B]\n- [C, A]", [], 'line 3.*"A" appears 2 times'),
        ("knockout: [[A, B], [C, D], [E, F]]", [], "line 1.*has 3 matches"),
        ("knockout: [[bye, bye]]", [], "two teams"),
        ("starts: June\nknockout: [[A, B]]", [], "line 1.*date"),
        ("groups: {X: [A, B]}\nknockout: [[1X, 1Y]]", [], "line 2.*group Y"),
        ("groups: {X: [A, B]}\nknockout: [[1X, 3X]]", [], "line 2.*has 2 teams"),
        ("groups: [A, B]\nknockout: [[A, B]]", [], "line 1"),
        ("groups: {X: [A, B]}", [], "knockout"),
        ({"matches": [{"team1": "A"}]}, [], "team2"),
        ({"matches": schedule(finished=False)["matches"][:8]}, [], "does not lead to the final"),
    ],
)
def test_a_bad_bracket_is_explained(chances, bracket, played, message):
    with pytest.raises(InputError, match=message):
        chances(bracket, with_cup(*played), "elo")


@pytest.mark.parametrize(
    ("year", "finalists"), [(2022, ["Argentina", "France"]), (2026, ["Spain", "Argentina"])]
)
def test_a_finished_world_cup_is_fixed_from_start_to_end(real_data, chances, year, finalists):
    matches = internationals(real_data, since="2022", as_of="2027")
    table = chances(real_data / "internationals" / f"worldcup-{year}.json", matches, "elo", aliases=SPELLINGS)
    assert table.isin([0, 1]).all(axis=None)
    assert table.index[:2].tolist() == finalists


@pytest.mark.parametrize(("as_of", "tolerance"), [("2026-06-11", 0.03), ("2026-06-28", 0), ("2026-07-06", 0)])
def test_the_finished_2026_schedule_agrees_with_the_bracket_written_by_hand(
    real_data, chances, as_of, tolerance
):
    matches = internationals(real_data, since="2022", as_of=as_of)
    schedule = chances(real_data / "internationals" / "worldcup-2026.json", matches, "elo", aliases=SPELLINGS)
    by_hand = chances(WORLD_CUP, matches, "elo")
    assert (schedule - by_hand).abs().max(axis=None) <= tolerance
    assert schedule["Champion"].max() < 0.5
