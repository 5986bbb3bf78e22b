"""The check on the assembled ledger stops what cannot be a real record, and hardly anything else."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from suggested import pasted

from site_builder.ingest.checks.plausibility import USED, check_plausible
from site_builder.ingest.columns.labels import Labels
from site_builder.ingest.doubt import Doubt
from site_builder.ingest.files import FORECASTS, File
from site_builder.project.settings import Reading
from site_builder.schema import fields as f

# The spread of the teams' true margins, that of the model's errors, and how much of the truth it sees.
MODELS = {
    "honest": (7, 0, 1),
    "sharp": (16, 0, 1),
    "noisy": (7, 10, 1),
    "timid": (9, 0, 0.4),
    "blind": (7, 6, 0),
}


def simulate(random, games, truth=7, noise=0, skill=1):
    true = random.normal(2, truth, games)
    margin = 2 + skill * (true - 2) + random.normal(0, noise, games)
    actual = np.round(random.normal(true, 11))
    actual[actual == 0] = 1
    sigma = random.uniform(9, 13, games)
    return {
        "pred_margin": margin,
        "margin_sigma": sigma,
        "p_home": norm.cdf(margin / sigma),
        "actual_margin": actual,
    }


def is_stopped(columns):
    games = len(columns["p_home"])
    facts = {
        "file": 0,
        "model": "model",
        "competition": "All",
        "match": np.arange(games),
        "line": np.arange(games),
    }
    ledger = f.complete(columns | facts, (*USED, "issued_at", "left_out"), games)
    # As loosely named as columns can be without leaving their direction open.
    labels = Labels(
        {name: name for name in columns}, "", frozenset({"p_home", "pred_margin"}), frozenset(), False
    )
    try:
        check_plausible(ledger, [File("l.csv", FORECASTS, ledger, ledger, labels={"": labels})], Reading())
    except Doubt:
        return True
    return False


@pytest.mark.parametrize("model", MODELS)
def test_honest_poor_and_small_ledgers_pass_over_99_times_in_100(model):
    random = np.random.default_rng(list(MODELS).index(model))
    sizes = [3, 12, 30, 30, 45, 100, 400, 1230] * 26
    assert sum(is_stopped(simulate(random, games, *MODELS[model])) for games in sizes) < 0.01 * len(sizes)


@pytest.fixture
def games():
    return pd.DataFrame(simulate(np.random.default_rng(0), 400))


@pytest.mark.parametrize(
    ("change", "cause", "line"),
    [
        ("pred_margin = -pred_margin", "run against", "--margin-sign away_minus_home"),
        ("p_home = 1 - p_home", "run against", "--map p_away=p_home"),
        ("pred_margin = pred_margin * (2 * (index < 250) - 1)", "one side of about line", ""),
        ("margin_sigma = abs(pred_margin - actual_margin)", "size of each error", "--map margin_sigma="),
        ("pred_margin = actual_margin + 0.5", "too good to be true", ""),
        ("p_home = 0.3 + 0.4 * (actual_margin > 0)", "the favourite loses 0 of 400", ""),
        ("pred_margin = pred_margin * 25", "another scale", "--map pred_margin="),
        ("p_home = p_home * (1 + 99 * (index > 20))", "one scale", ""),
        ("p_draw = 0.01 + (1 - p_home) / 2", "draws, and", ""),
    ],
)
def test_each_stop_names_its_cause_and_offers_only_a_line_that_passes(project, games, change, cause, line):
    message = project.error("report", project.write("l.csv", games.eval(change)))
    assert cause in message
    assert pasted(message) == line.split()
    assert not line or project.run("report", "l.csv", *line.split()).status == 0


def test_check_holds_for_columns_that_the_user_chose(project, games):
    project.write("l.csv", games.eval("miss = abs(pred_margin - actual_margin)"))
    assert "size of each error" in project.error("report", "l.csv", "--map", "margin_sigma=miss")


def test_stating_the_sign_lets_a_dreadful_model_through(project, games):
    project.write("l.csv", games.eval("pred_margin = -pred_margin"))
    assert project.tables("l.csv", "--margin-sign", "home_minus_away")["scores"][0]["n"] == 400


def test_all_of_a_files_doubts_are_settled_by_one_line(project, games):
    columns = {"kalman_line": -games["pred_margin"], "what_happened": games["actual_margin"], "kalman_sd": 11}
    message = project.error(
        "report",
        project.write("l.csv", pd.DataFrame(columns).rename(columns={"kalman_line": "kalman_pred_line"})),
    )
    assert all(words in message for words in ("as a forecast", "as a result", "run against"))
    row = project.tables("l.csv", *pasted(message))["scores"][0]
    assert row["rmse"] == pytest.approx(
        np.sqrt(((games["pred_margin"] - games["actual_margin"]) ** 2).mean())
    )
    assert row["crps"] > 0


def test_reading_that_fails_is_not_offered_and_its_columns_are_shown(project, games):
    project.write(
        "l.csv", pd.DataFrame({"xgb_pred": games["actual_margin"], "actual_margin": games["actual_margin"]})
    )
    message = project.error("report", "l.csv")
    assert not pasted(message)
    assert f'Column "xgb_pred": {games["actual_margin"][0]}' in message and "too good" in message
