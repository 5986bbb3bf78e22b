"""Made-up files of the kinds that forecasters really keep, each with the figures of its right reading."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from reading import only, versus
from suggested import pasted

FOLDER = Path(__file__).with_name("cases")
CASES = yaml.safe_load((FOLDER / "expected.yaml").read_text(encoding="utf-8"))
# No setting can mend these files, so they stop, and the message has these words.
STOPS = {
    "percent-and-fraction.csv": ["line", "one scale"],
    "double-header-half-played.csv": ["line"],
}


def figures(tables):
    scores = tables["scores"]
    first = only(scores, model="elo") if len(scores) > 1 else scores[0]
    spreads = [row for row in tables["versus_market"] if row["market"] == "spread"]
    return first | {
        "models": len(scores),
        "market_rmse": spreads and versus(tables, "spread")["market_score"],
    }


@pytest.mark.parametrize("name", CASES)
def test_case_is_right_within_two_commands(project, name):
    case = CASES[name]
    arguments = [name, *case.get("with", ())]
    for file in arguments[::2]:
        shutil.copy(FOLDER / file, file)
    run = project.run("report", *arguments)
    if name in STOPS:
        assert case["or_stop"] and run.status == 2 and not pasted(run.err)
        assert all(words in run.err for words in STOPS[name])
        return
    assert "sigma=abs_error" not in run.err
    assert not ("SD" in run.err and "SF" in run.err)
    if run.status:
        assert pasted(run.err), run.err
        run = project.ok("report", *arguments, *pasted(run.err))
    right = dict(case["right"])
    if seasons := right.pop("seasons", None):
        assert f"Derived {seasons} season" in run.err
    found = figures(json.loads(run.out)["tables"])
    assert {figure: found[figure] for figure in right} == pytest.approx(right, abs=1e-6)
    assert "do not share" not in run.out


def test_the_odds_api_gives_one_even_moneyline(project):
    names = ("same-id-other-name.csv", "same-id-other-name.results.csv", "odds-api.json")
    ledger, results, odds = (FOLDER / name for name in names)
    moneyline = versus(project.tables(ledger, "--results", results, "--odds", odds), "moneyline")
    assert (moneyline["n"], moneyline["market_score"]) == (1, pytest.approx(0.693147, abs=1e-6))
