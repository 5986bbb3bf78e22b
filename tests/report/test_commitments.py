"""The volatility gate and the kill criterion."""

import json

import numpy as np
import pandas as pd
import pytest

NOW = "2026-06-10T12:00Z"
# Hours to kickoff, volume, and the home side's first price. The latest prices are 2.0 and 2.0.
UPCOMING = {
    "calm": (24, 60_000, 2.0),
    "named": (24, 60_000, 2.0),
    "early": (48.5, 60_000, 2.0),
    "just in": (48, 50_000, 2.0),
    "thin": (24, 49_999, 2.0),
    "moved": (24, 60_000, 1.6),
    "late": (2, 60_000, 2.0),
    "no volume": (24, None, None),
}


def write_upcoming(project):
    ledger, odds = [], []
    for name, (hours, volume, first) in UPCOMING.items():
        ledger.append(
            {"match_id": name, "kickoff": pd.Timestamp(NOW) + pd.Timedelta(hours=hours), "p_home": 0.6}
        )
        for time, price in (
            ("2026-06-09T12:00Z", first),
            ("2026-06-10T11:00Z", 2.0),
            ("2026-06-10T13:00Z", 9.0),
        ):
            sides = (("home", price), ("away", price / (price - 1))) if price else ()
            odds += [
                {
                    "match_id": name,
                    "quoted_at": time,
                    "market": "moneyline",
                    "side": side,
                    "price": at,
                    "volume": volume,
                }
                for side, at in sides
            ]
    return (
        project.write("ledger.csv", pd.DataFrame(ledger)),
        "--odds",
        project.write("odds.csv", pd.DataFrame(odds)),
        "--as-of",
        NOW,
    )


def test_each_rule_fires_alone_and_a_missing_input_is_not_a_pass(project):
    project.write("preregistration.yaml", "excluded_matches: [named]\n")
    rows = {
        row["match_id"]: row
        for row in project.tables(*write_upcoming(project))["divergence"]
        if row["side"] == "home"
    }
    assert {name: row["rules"] for name, row in rows.items()} == {
        **{name: [] for name in ("calm", "just in", "no volume")},
        **{"named": ["named_event"], "early": ["price_discovery"], "thin": ["liquidity"]},
        **{"moved": ["line_move"], "late": ["settlement_proximity"]},
    }
    assert all(row["gate"] == ("FIRED" if row["rules"] else "OPEN") for row in rows.values())
    assert (rows["calm"]["not_checked"], rows["no volume"]["not_checked"]) == ([], ["liquidity", "line_move"])
    assert (rows["calm"]["q_market"], rows["calm"]["edge"]) == pytest.approx((0.5, 0.1))


def test_sealed_thresholds_win_over_settings(project):
    project.write("site.yaml", "gate: {min_volume: 10, settlement_hours: 1}\n")
    project.write("preregistration.yaml", "gate: {min_volume: 55000}\n")
    fired = {
        row["match_id"] for row in project.tables(*write_upcoming(project))["divergence"] if row["rules"]
    }
    assert fired == {"early", "just in", "thin", "moved"}


def record(p_home, model="ours"):
    """The home side wins every game, a day apart."""
    days = pd.date_range("2026-05-01", periods=len(p_home)) + pd.Timedelta(hours=18)
    stage = np.where(np.arange(len(p_home)) < 6, "group", "final")
    return pd.DataFrame(
        {
            "match_id": days.strftime("%m%d"),
            "kickoff": days,
            "stage": stage,
            "model": model,
            "p_home": p_home,
            "outcome": "home",
        }
    )


def kill(project, promise, *ledgers):
    project.write("preregistration.yaml", promise)
    (row,) = project.tables(project.write("ledger.csv", pd.concat(ledgers)))["kill_criterion"]
    return row


@pytest.mark.parametrize("checkpoint", ["games: 6", "date: 2026-05-06", "stage: Group"])
def test_criterion_is_judged_on_the_games_to_the_checkpoint_only(project, checkpoint):
    bad_start = [0.3, 0.4, 0.2, 0.35, 0.3, 0.45]
    row = kill(project, f"champion: ours\ncheckpoint: {{{checkpoint}}}\n", record(bad_start + [0.99] * 20))
    gaps = np.log(0.5 / np.array(bad_start))
    assert (row["status"], row["n"]) == ("fired", 6)
    assert (row["difference"], row["standard_error"]) == pytest.approx(
        (gaps.mean(), gaps.std(ddof=1) / np.sqrt(6))
    )


@pytest.mark.parametrize(
    ("p_home", "games", "status"),
    [([0.3, 0.7, 0.4, 0.5], 4, "passed"), ([0.2, 0.21, 0.2], 4, "pending"), ([0.9, 0.9, 0.9, 0], 4, "fired")],
)
def test_status(project, p_home, games, status):
    assert kill(project, f"checkpoint: {{games: {games}}}\n", record(p_home))["status"] == status


def test_baseline_may_be_another_model(project):
    row = kill(
        project,
        "champion: ours\nbaseline: sharp\ncheckpoint: {games: 3}\n",
        record([0.6, 0.62, 0.61]),
        record([0.9] * 3, "sharp"),
    )
    assert row["status"] == "fired"


def test_champion_is_chosen_on_earlier_games_and_tested_on_later_ones(project):
    promise = "champion: {lowest_log_loss_before: 2026-05-04}\ncandidates: [a, b]\ncheckpoint: {games: 2}\n"
    row = kill(
        project,
        promise,
        record([0.6, 0.6, 0.6, 0.99, 0.99], "a"),
        record([0.7, 0.7, 0.7, 0.5, 0.5], "b"),
        record([0.9] * 5, "c"),
    )
    assert (row["model"], row["n"], row["difference"]) == ("b", 2, 0)


def test_a_fired_criterion_publishes_the_null_result_and_freezes_divergence(project):
    options = write_upcoming(project)
    project.write("preregistration.yaml", "champion: model\ncheckpoint: {games: 3}\n")
    project.ok("build", project.write("past.csv", record([0.2, 0.21, 0.2], "model")), *options)
    published = json.loads(project.read("site/divergence.json"))
    assert published["frozen"] and published["divergence"] == []
    assert "frozen" in project.read("site/divergence.html")
    assert "null result" in project.read("site/index.html")


def test_ties_in_later_games_do_not_undo_a_verdict(project):
    games = record([0.5] * 10).drop(columns=["p_home", "outcome"])
    games = games.assign(pred_margin=np.linspace(-9, -7, 10), margin_sigma=10, actual_margin=[3] * 8 + [0, 0])
    assert [kill(project, "checkpoint: {games: 6}\n", games[:n])["status"] for n in (8, 10)] == ["fired"] * 2


def test_a_checkpoint_is_not_judged_while_its_games_are_still_to_come(project):
    games = record([0.6] * 8)
    late_result = games.assign(outcome=games["outcome"].mask(games.index == 2))
    assert kill(project, "checkpoint: {date: 2026-05-06}\n", late_result)["status"] == "pending"
    statuses = [kill(project, "checkpoint: {stage: group}\n", games[:n])["status"] for n in (3, 6, 7)]
    assert statuses == ["pending", "pending", "passed"]


def test_a_champion_is_provisional_until_the_date_that_chooses_it(project):
    assert not kill(project, "champion: {lowest_log_loss_before: 2026-06-01}\n", record([0.6] * 3))[
        "is_chosen"
    ]
