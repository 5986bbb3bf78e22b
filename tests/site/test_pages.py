"""The built site: its sentences, its links, and users' text in it."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from pages import page_text, parse, text_of

from examples.simulate import simulate_ledger, simulate_odds
from site_builder.site import formats

AWKWARD = [
    "<script>alert(1)</script>",
    "{{ 7*7 }}",
    "*A*",
    "../x",
    "=1+1",
    "Bell\x07 Town",
    "Elo",
    "[[Bias]] $$x$$",
    "A&amp;B",
    "\ue0000\ue001",
]


def site_files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def sample_of_pages(site):
    """Parsing is slow, so of the other models' folders only the last is taken, and one team of each."""
    for folder in (site, *sorted(path.parent for path in site.glob("*/index.html"))[-1:]):
        yield from folder.glob("*.html")
        yield from sorted(folder.glob("teams/*.html"))[:1]


def check_whole(site):
    """Pages parse, repeat no id, and link only to what exists within the site."""
    pages = {path: parse(path) for path in sample_of_pages(site)}
    source_of = cache(lambda path: path.read_text(encoding="utf-8"))
    for path, page in pages.items():
        anchors = [element.get("id") for element in page.iter() if element.get("id")]
        assert len(anchors) == len(set(anchors)), path
        assert not re.search(
            r"[a-z,] None\b(?! of)|\bnan\b|Ã|Ï|\*\*|\{[:#%]|\ue000\d", text_of(page.find(".//main"))
        ), path
        for link in {element.get("href") or element.get("src") for element in page.iter()} - {None}:
            address, _, anchor = link.partition("#")
            target = (path.parent / unquote(address)).resolve() if address else path
            assert target.is_file() and target.is_relative_to(site) and not link.startswith("/"), (path, link)
            assert not anchor or f' id="{anchor}"' in source_of(target), (path, link)
        for table in page.iter("table"):
            assert table.get("id") and table.find("caption//a[@download]") is not None, path
    for font in re.findall(r"url\((.*?)\)", (site / "static/site.css").read_text(encoding="utf-8")):
        assert (site / "static" / font).is_file()
    return pages


CASES = {
    "no settled games": (
        lambda games: games.drop(columns=["home_score", "away_score"]),
        "No forecast has a result",
    ),
    "one game": (
        lambda games: games[:1],
        "too few games to judge the model's stated uncertainty, with only 1 game",
    ),
    "probabilities only": (
        lambda games: games.drop(columns=["pred_margin", "margin_sigma"]),
        "Do the probabilities come true?",
    ),
    "margins only": (
        lambda games: games.drop(columns=["p_home", "margin_sigma"]),
        "How large are the errors?",
    ),
    "no teams or dates": (
        lambda games: games[["pred_margin", "margin_sigma", "home_score", "away_score"]],
        "a bootstrap of games",
    ),
    "one σ": (lambda games: games.assign(margin_sigma=11), "every game the same σ, so there is one band"),
    "wide σ": (lambda games: games.assign(margin_sigma=20), "σ is too wide: sd(z) is 0.5"),
    "narrow σ": (lambda games: games.assign(margin_sigma=7), "The σ gate is not identified"),
    "a few perfect forecasts": (
        lambda games: games.assign(pred_margin=games["home_score"] - games["away_score"])[:5],
        "the RMSE is 0.00",
    ),
    "a slice with no results": (
        lambda games: pd.concat(
            [games, games[:5].assign(competition="New", home_score=None, away_score=None)]
        ),
        "All of these forecasts are dated before kickoff",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_any_ledger_builds_a_whole_site_that_says_where_it_stands(project, league, case):
    change, sentence = CASES[case]
    project.ok("build", project.write("ledger.csv", change(league)))
    pages = check_whole(project.folder / "site")
    assert sentence in text_of(pages[project.folder / "site/calibration.html"])
    for path, page in pages.items():
        main = page.find(".//main")
        assert not re.search(r"--odds|\b(pred_margin|margin_sigma|p_home)\b", text_of(main)), path
        assert "h2 h2" not in " ".join([*(element.tag for element in main), "h2"]), path


def test_sentences_carry_the_figures(project, league):
    project.write("site.yaml", "declared_gates: {sigma: 18}\n")
    project.ok("build", project.write("ledger.csv", league))
    scored = league[league["home_games_played"] >= 5]
    error = scored["pred_margin"] - scored["home_score"] + scored["away_score"]
    text = page_text("site/calibration.html")
    assert f"sd(z) is {(error / scored['margin_sigma']).std():.3f}" in text
    assert (
        f"the bias is {(league['pred_margin'] - league['home_score'] + league['away_score']).mean():.2f}"
        in text
    )
    assert f"Predictions scored{len(scored)}of 660 rows" in text
    assert "declared 18, which the data does not bear out" in text
    assert "Unsealed build" in text_of(parse("site/calibration.html").find(".//footer"))
    with (project.folder / "site/data/cumulative.csv").open(encoding="utf-8") as file:
        assert float(next(csv.DictReader(file))["bias"]) == pytest.approx(error.mean())


def test_an_impossible_result_is_named(project, league):
    league.loc[3, ["p_home", "home_score", "away_score"]] = 1.0, 60, 70
    project.ok("build", project.write("ledger.csv", league))
    check_whole(project.folder / "site")
    assert f"no chance at all to the result of {league['home'][3]} v {league['away'][3]}" in page_text(
        "site/ledger.html"
    )


@pytest.mark.parametrize(
    ("games", "sentence"),
    [
        (29, "too few games to compare"),
        (30, "On the spread, the model's typical miss is"),
    ],
)
def test_vs_vegas_needs_thirty_games(project, league, games, sentence):
    lines = league[:games][["kickoff", "home", "away"]].assign(
        market="spread", side="home", line=-league["pred_margin"].round() + 0.5
    )[:games]
    project.ok("build", project.write("ledger.csv", league), "--odds", project.write("odds.csv", lines))
    text = page_text("site/calibration.html")
    assert sentence in text


def test_users_text_stays_text_in_pages_charts_downloads_and_paths(project, league):
    names = dict(zip(league["home"].unique(), AWKWARD * 2, strict=False))
    names = {team: name + " II" * (index >= len(AWKWARD)) for index, (team, name) in enumerate(names.items())}
    games = league[:330].replace({"home": names, "away": names})
    slices = [games.assign(competition=AWKWARD[0], model=AWKWARD[2])]
    slices += [
        games[:3].assign(competition=name, model=name)
        for name in ("Men's", "Mens", "Liga", "liga", "中超", *AWKWARD[1:6])
    ]
    chances = {"runs": 100, "rounds": ["<b>Final</b>"], "teams": dict.fromkeys(AWKWARD[:-1], 0.1)}
    project.ok(
        "build",
        project.write("ledger.csv", pd.concat(slices)),
        "--tournament",
        project.write("t.json", json.dumps(chances)),
    )

    site = project.folder / "site"
    assert sorted(path.name for path in project.folder.iterdir()) == ["ledger.csv", "site", "t.json"]
    assert len(list(site.glob("*/calibration.html"))) == 10
    assert all(
        re.fullmatch(r"[a-z0-9_./-]+", name, re.IGNORECASE) and ".." not in name for name in site_files(site)
    )
    for path in site.rglob("*.html"):
        html = path.read_text(encoding="utf-8")
        assert re.findall(r'(?i)<script(?: src="[./]*static/(site.js)")?', html) == ["site.js"]
        assert "\x07" not in html
    assert "the forecasts of *A* beat" in page_text("site/index.html")
    chart = text_of(parse("site/models.html").find(".//figure"))
    assert all(name in chart for name in ("<script>alert(1)</script>", "{{ 7*7 }}", "A&amp;B"))
    for path in site.rglob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row), path


def test_page_size_does_not_grow_with_the_ledger_and_no_quote_is_published(project):
    games = simulate_ledger(seasons=4, teams=150)
    odds = simulate_odds(games).assign(book="SecretBook")
    games.loc[games["season"] == 2026, ["home_score", "away_score"]] = np.nan
    project.ok(
        "build",
        project.write("ledger.csv", games.drop(columns="issued_at")),
        "--odds",
        project.write("odds.csv", odds.drop(columns="quoted_at")),
        "--as-of",
        "2025-10-01",
    )
    files = site_files(project.folder / "site")
    assert len(json.loads(files["divergence.json"])["divergence"]) > 4_000
    assert len(files["calibration.html"]) < 200_000
    assert len(files["index.html"]) < 100_000
    assert not any(b"SecretBook" in content for content in files.values())


def test_builds_are_byte_identical_in_any_folder_zone_locale_and_hash_seed(project, league):
    project.write("here/site.yaml", "base_url: https://example.org/my-site\n")
    project.write(
        "here/ledger.csv",
        pd.concat([league, league.assign(model="Málaga", pred_margin=league["pred_margin"] + 1)]),
    )
    shutil.copytree("here", "some/other place")
    for folder, zone, locale, seed in (
        ("here", "UTC", "C.UTF-8", "1"),
        ("some/other place", "Pacific/Auckland", "C", "2"),
    ):
        environment = os.environ | {"TZ": zone, "LC_ALL": locale, "PYTHONHASHSEED": seed, "PYTHONUTF8": "0"}
        subprocess.run(
            [sys.executable, "-m", "site_builder", "build", "ledger.csv"],
            cwd=folder,
            env=environment,
            check=True,
        )
    files = site_files(project.folder / "here/site")
    assert files == site_files(project.folder / "some/other place/site")
    assert b"<loc>https://example.org/my-site/calibration.html</loc>" in files["sitemap.xml"]
    assert (
        b'<meta property="og:url" content="https://example.org/my-site/ledger.html">' in files["ledger.html"]
    )


def test_example_site_shows_every_page_and_every_glossary_link_lands_on_a_section(example_site):
    pages = check_whole(example_site)
    home = pages[example_site / "index.html"]
    assert {link.get("href") for link in home.find(".//header/nav").iter("a")} == {
        path.name for path in example_site.glob("*.html")
    }
    assert "Simulated data" in text_of(home.find(".//main"))
    where = [
        paragraph
        for paragraph in pages[example_site / "glossary.html"].iter("p")
        if paragraph.get("class") == "where"
    ]
    assert len(where) == len(pages[example_site / "glossary.html"].findall(".//h3"))
    for link in (link for paragraph in where for link in paragraph.iter("a")):
        page, _, anchor = link.get("href").partition("#")
        assert not anchor or pages[example_site / page].find(f".//*[@id='{anchor}']").tag in ("h2", "h3")
    calibration = pages[example_site / "calibration.html"]
    assert "2026-03-19T15:00Z" in text_of(calibration.find(".//footer"))
    assert len(calibration.findall(".//figure")) == 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (formats.num(-0.001), "0.00"),
        (formats.signed(0.001), "0.00"),
        (formats.signed(-1234.5, 1), "−1,234.5"),
        (formats.num("inf"), "∞"),
        (formats.pct(0.99996), ">99.9%"),
        (formats.pct(0.00001), "<0.1%"),
        (formats.pct(1.0), "100.0%"),
        (formats.span({"x_low": 0.95, "x_high": 0.99996}, "x", 3, target=1), "0.95000 to 0.99996"),
        (formats.span({"x_low": 0.95, "x_high": 1.00004}, "x", 3, target=1), "0.950 to 1.000"),
        (formats.when("2026-06-05T03:47:00Z"), "5 Jun 2026, 03:47"),
    ],
)
def test_rounding_never_contradicts_a_verdict(text, expected):
    assert text == expected
