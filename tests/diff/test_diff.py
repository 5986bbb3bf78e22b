import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from examples.simulate import simulate_ledger, simulate_odds
from site_builder.diff.figures import key_of

EARLY, LATE = "2026-02-01T12:00Z", "2026-02-15T12:00Z"
GLOSSARY = "terms: [{term: Upset, formal: A win by the outsider., plain: A surprise., where: index.html}]"
NOTHING = {"added": 0, "removed": 0, "settled": 0, "results_corrected": 0, "forecasts_rewritten": 0}


@pytest.fixture
def season():
    return simulate_ledger(seasons=1, teams=12).drop(columns=["true_margin", "true_total", "issued_at"])


def seal(project, ledger, time, *options):
    project.ok("snapshot", project.write("ledger.csv", ledger), "--as-of", time, *options)


def compare(project, *pair):
    run = project.run("diff", *pair, "--json")
    found = json.loads(run.out)
    assert run.status == found["differs"]
    return found


def figures(ledger, floor=0):
    """The five headline figures, from their definitions."""
    margin = ledger["home_score"] - ledger["away_score"]
    error = (ledger["pred_margin"] - margin)[ledger["home_games_played"] >= floor]
    right = np.where(margin > 0, ledger["p_home"], 1 - ledger["p_home"])
    return {
        "rmse": np.sqrt((error**2).mean()),
        "bias": error.mean(),
        "sd_z": (error / ledger["margin_sigma"]).std(),
        "brier": ((1 - right) ** 2).mean(),
        "log_loss": -np.log(right).mean(),
    }


def fits_one_screen(text):
    return len(text.splitlines()) <= 23 and max(map(len, text.splitlines())) <= 100


def test_nothing_changed_when_only_the_files_order_did(project, season):
    seal(project, season, "2026-05-01")
    seal(project, season.sample(frac=1, random_state=1), "2026-05-02")
    found = compare(project)
    assert (found["differs"], found["changes"], found["games"]) == (False, [], NOTHING)
    assert "Nothing changed" in project.ok("diff").out


def test_wrong_use_is_status_2(project, season):
    seal(project, season, EARLY)
    assert "needs two" in project.error("diff")
    assert "not a snapshot or a built site" in project.error("diff", EARLY, "ledger.csv")
    assert "ends in .html" in project.error("diff", EARLY, EARLY, "--html", "ledger.csv")


def test_each_cause_is_counted_and_its_part_of_each_move_is_right(project, season):
    seal(project, season.drop(index=[50, 51]), EARLY)
    edited = season.drop(index=[40])
    edited.loc[[60, 61, 62], ["pred_margin", "p_home"]] = 20, 0.97
    edited.loc[[70, 71], "home_score"] += 40
    seal(project, edited, LATE, "--amend", "Typos", "--drop", "match_id=S41")
    found = compare(project)

    is_early, is_late = season["kickoff"] <= EARLY, season["kickoff"] <= LATE
    assert found["games"] == {
        "added": 2,
        "removed": 1,
        "settled": (is_late & ~is_early).sum(),
        "results_corrected": 2,
        "forecasts_rewritten": 3,
    }
    played = season[is_early]
    rewritten = played.drop(index=[40])
    rewritten.loc[[60, 61, 62]] = edited.loc[[60, 61, 62]]
    steps = {
        "start": played.drop(index=[50, 51]),
        "removed": played.drop(index=[40, 50, 51]),
        "added": played.drop(index=[40]),
        "forecasts_rewritten": rewritten,
        "results_corrected": edited[edited["kickoff"] <= EARLY],
        "settled": edited[edited["kickoff"] <= LATE],
    }
    expected = pd.DataFrame({cause: figures(games) for cause, games in steps.items()}).T
    new_games = season[is_late & ~is_early | season.index.isin([50, 51])]
    assert len(found["moves"]) == 5
    for move in found["moves"]:
        path = expected[move["figure"]]
        assert (move["before"], move["after"]) == pytest.approx((path["start"], path["settled"]))
        assert move["causes"] == pytest.approx(path.diff()[1:].to_dict())
        assert move["new_games"] == pytest.approx(figures(new_games)[move["figure"]])
    worst = (new_games["p_home"] - (new_games["home_score"] > new_games["away_score"])).abs().idxmax()
    assert [miss["match_id"] for miss in found["biggest_misses"]] == [season["match_id"][worst]]
    assert fits_one_screen(project.run("diff").out)


def test_floor_that_rises_as_the_season_ages_moves_no_headline_figure(project, season):
    early, late = (season["kickoff"][season["home_games_played"] == played].max() for played in (6, 20))
    seal(project, season, early.isoformat())
    seal(project, season, late.isoformat())
    found = compare(project)
    rmse = next(move for move in found["moves"] if move["figure"] == "rmse")
    games = season[season["kickoff"] <= late]
    assert rmse["after"] == pytest.approx(figures(games)["rmse"])
    assert rmse["causes"] == pytest.approx({"settled": rmse["move"]})
    assert ("min_games", 0, 5) in [(flip["column"], flip["before"], flip["after"]) for flip in found["flips"]]


def test_flipped_verdict_and_a_figure_outside_its_interval_lead(project, season):
    seal(project, season.assign(margin_sigma=30), "2026-05-01")
    seal(project, season.assign(margin_sigma=4), "2026-05-02", "--amend", "Typo")
    found = compare(project)
    flip, move = (
        next(flip for flip in found["flips"] if flip["key"].get("topic") == "sigma"),
        found["moves"][0],
    )
    assert (flip["before"], flip["after"], flip["evidence"]) == ("too_wide", "too_narrow", ["clear", "clear"])
    assert found["flips"][0]["table"] == "findings"
    assert (move["figure"], move["outside_interval"]) == ("sd_z", True)
    text = project.run("diff").out
    assert (
        text.index("AUDIT") < text.index("σ too wide (clear) → σ too narrow (clear)") < text.index("OUTSIDE")
    )
    assert fits_one_screen(text)


def test_log_loss_that_becomes_infinite_is_reported(project, season):
    lost = season.index[(season["home_score"] < season["away_score"]) & (season["kickoff"] > EARLY)][0]
    season.loc[lost, "p_home"] = 1
    seal(project, season, EARLY)
    seal(project, season, LATE)
    assert re.search(r"Log-loss: 0\.\d+ → infinite", project.run("diff").out)
    assert compare(project)["biggest_misses"][0]["match_id"] == season["match_id"][lost]


def test_many_models_with_long_names_and_many_findings_fit_one_screen(project, season):
    season = season.assign(home=season["home"] * 6, away=season["away"] * 6)
    models = pd.concat([season.assign(model=f"{name} " * 9) for name in ("north", "south", "east")])
    seal(project, models, EARLY)
    edited = models.drop(index=[3]).assign(margin_sigma=4)
    edited.loc[9, "home_score"] += 1
    seal(project, edited, LATE, "--amend", "Typos", "--drop", "match_id=S4")
    text = project.run("diff").out
    assert fits_one_screen(text)
    assert all(kind in text for kind in ("Forecast changed", "Forecast removed", "Result corrected"))
    games = compare(project)["games"]
    assert (games["removed"], games["results_corrected"]) == (1, 1)
    assert games["forecasts_rewritten"] == 3 * ((season["kickoff"] <= EARLY).sum() - 1)


def test_every_row_of_every_table_has_a_key_of_its_own(project):
    ledger = simulate_ledger(seasons=2, teams=64)
    project.write("preregistration.yaml", "champion: {lowest_log_loss_before: 2026-01-01}")
    project.write(
        "chances.json",
        '{"runs": 9, "rounds": ["Final", "Win"], "teams": {"Alder Bay": [1, 0.5], "Alder Hill": [1, 0.5]}}',
    )
    tables = project.tables(
        project.write("l.csv", pd.concat([ledger, ledger.assign(model="rival", p_home=0.6)])),
        *("--odds", project.write("o.csv", simulate_odds(ledger)), "--tournament", "chances.json"),
        *("--as-of", "2026-03-19T12:00Z"),
    )
    repeats = [
        name for name, rows in tables.items() if len({repr(key_of(name, row)) for row in rows}) < len(rows)
    ]
    assert repeats == []
    assert tables["divergence"]


def test_built_sites_compare_like_their_snapshots_and_say_what_else_changed(project, season):
    seal(project, season, EARLY)
    project.ok("build", "--out", "old")
    assert not compare(project, "old", EARLY)["differs"]
    seal(project, season, LATE)
    assert compare(project, "old", LATE) == compare(project)

    project.write("site.yaml", "min_games: 10\ntitle: Mine")
    project.write("content/essay.md", "# Essay")
    project.write("glossary.yaml", GLOSSARY)
    project.ok("build", EARLY, "--out", "new")
    report = json.loads(project.read("old/report.json"))
    project.write("old/report.json", json.dumps(report | {"builder": "0.0.1"}))
    found = compare(project, "old", "new")
    assert {change["what"] for change in found["setup"]} == {
        "builder",
        "min_games",
        "title",
        "prose",
        "glossary",
    }
    assert found["games"] == NOTHING
    assert found["moves"] == []
    rmse = next(
        change for change in found["changes"] if (change["table"], change["column"]) == ("summary", "rmse")
    )
    played = season[season["kickoff"] <= EARLY]
    assert rmse["key"] == {"competition": "Simulated basketball", "model": "power-rating"}
    assert (rmse["before"], rmse["after"]) == pytest.approx(
        [figures(played, floor)["rmse"] for floor in (5, 10)]
    )

    project.write("old/report.json", json.dumps(report | {"format": 99}))
    assert "format 99 is newer" in project.error("diff", "old", "new")
    for part in ("snapshot", "tables", "primary", "preregistration"):
        project.write("old/report.json", json.dumps(report | {part: [1]}))
        assert "damaged" in project.error("diff", "old", "new")
    shutil.rmtree(project.folder / "snapshots")
    assert not compare(project, "new", "new")["differs"]


def test_html_is_one_page_with_charts_and_names_as_text(project, season):
    season = season.assign(home=season["home"] + "<script>", away=season["away"] + "<script>")
    seal(project, season, EARLY)
    season.loc[7, "home_score"] += 1
    seal(project, season, LATE)
    assert project.run("diff", "--html", "out/diff.html").status == 1
    page = project.read("out/diff.html")
    assert page.count("<svg") == 2
    project.ok("build")
    index = project.read("site/index.html")
    assert "built site" in project.error("diff", "--html", "site/index.html")
    assert project.read("site/index.html") == index
    assert f"S8 {season['home'][7].replace('<script>', '&lt;script&gt;')}" in page
    assert not re.search(r"<script|\bsrc=|url\((?!#)|href=\"(?!#|data:)", page)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
