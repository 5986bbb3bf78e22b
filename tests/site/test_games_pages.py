"""`games.html` and the teams' pages."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.charts.studio import Studio
from site_builder.project.settings import load_settings
from site_builder.site.games import listing, pages
from site_builder.site.games.slugs import team_slug
from site_builder.site.preview import Preview
from tests.pages import page_text, parse, text_of

HEADER = "kickoff,home,away,pred_margin,p_home,home_score,away_score\n"
LEDGER = HEADER + (
    "2025-01-04T19:00Z,Duke,Yale,6.5,0.72,71,64\n"
    "2025-02-05T01:30Z,Yale,Duke,-2.25,0.4,80,78\n"
    "2025-02-06T19:00Z,Duke,Navy,31,0.998,90,50\n"
    "2025-02-07T19:00Z,Navy,Yale,0.4,0.48,60,61\n"
    "2025-02-08T19:00Z,Yale,Navy,0,0.5,70,66\n"
    "2025-02-20T19:00Z,Navy,Duke,-12,0.1,,\n"
)


def build(project, ledger, *options):
    project.ok("build", project.write("ledger.csv", ledger), *options)
    return project.folder / "site"


def tables(path):
    """Each table's rows as lists of text, by the middle of its id. Every row must fit the headings."""
    found = {}
    for table in parse(path).iter("table"):
        headings, *rows = ([text_of(cell) for cell in row] for row in table.iter("tr"))
        assert {len(row) for row in rows} == {len(headings)}
        found[table.get("id").removeprefix("table-").removesuffix("-games")] = rows
    return found


def links(path, within=".//main"):
    return {
        text_of(link): (path.parent / link.get("href").partition("#")[0]).resolve()
        for link in parse(path).find(within).iter("a")
        if not link.get("href").startswith("#")
    }


def test_rows_say_what_was_forecast_and_what_happened(project):
    site = build(project, LEDGER)
    assert tables(site / "games.html") == {
        "upcoming": [["20 Feb 2025, 19:00", "Navy v Duke", "Duke by 12.0, 90%"]],
        "recent": [
            ["8 Feb 2025, 19:00", "Yale v Navy", "Even, 50%", "70–66", "–"],
            ["7 Feb 2025, 19:00", "Navy v Yale", "Navy by 0.4; Yale 52%", "60–61", "Right"],
            ["6 Feb 2025, 19:00", "Duke v Navy", "Duke by 31.0, >99%", "90–50", "Right"],
            ["5 Feb 2025, 01:30", "Yale v Duke", "Duke by 2.2, 60%", "80–78", "Wrong"],
        ],
        "all-teams": [["Duke", "2–1", "67%"], ["Navy", "0–3", "100%"], ["Yale", "3–1", "67%"]],
    }
    assert tables(site / "teams/duke.html")["results"] == [
        ["6 Feb 2025, 19:00", "Duke v Navy", "Duke by 31.0, >99%", "90–50 W", "Right"],
        ["5 Feb 2025, 01:30", "Yale v Duke", "Duke by 2.2, 60%", "80–78 L", "Wrong"],
        ["4 Jan 2025, 19:00", "Duke v Yale", "Duke by 6.5, 72%", "71–64 W", "Right"],
    ]
    duke = page_text(site / "teams/duke.html")
    assert "too few games to tell" in duke and "No forecast here is shown to have been sealed" in duke
    assert "teams/" not in project.read("site/report.json")


@pytest.mark.parametrize(
    ("columns", "values", "said"),
    [
        (
            "p_home,p_draw,p_away,home_score,away_score",
            "0.25,0.27,0.48,1,1",
            ["B 48%, draw 27%", "1–1", "Wrong"],
        ),
        ("p_home,outcome", "0.6,away", ["A 60%", "B won", "Wrong"]),
        ("p_home,home_score,away_score", "0.6,20,20", ["A 60%", "20–20"]),
        ("pred_margin,actual_margin", "-3,-7", ["B by 3.0", "B by 7", "Right"]),
        ("pred_margin,actual_margin", "0.04,0", ["A by <0.1", "Draw"]),
        ("pred_total,home_score,away_score", "141.46,70,68", ["Total 141.5", "70–68"]),
        ("p_over_2.5,p_btts,home_score,away_score", "0.55,0.6,2,1", ["Both score 60%, over 2.5 55%", "2–1"]),
        (
            "p_home,home_score,away_score,outcome",
            "0.6,1,1,home",
            ["A 60%", "1–1 A won the tiebreak", "Right"],
        ),
    ],
)
def test_each_kind_of_forecast_and_result_is_put_plainly(project, columns, values, said):
    site = build(project, f"kickoff,home,away,{columns}\n2025-03-01,A,B,{values}\n")
    assert tables(site / "games.html")["recent"] == [["1 Mar 2025", "A v B", *said]]


def test_times_are_local_but_a_bare_date_stays_and_no_neutral_side_is_at_home(project):
    project.write("site.yaml", "timezone: America/New_York\n")
    games = "2025-02-05T01:30Z,A,B,3,0.6,80,78,true\n2025-02-03,C,D,3,0.6,70,60,true\n"
    site = build(project, HEADER.replace("\n", ",neutral\n") + games)
    assert [row[0] for row in tables(site / "games.html")["recent"]] == ["4 Feb 2025, 20:30", "3 Feb 2025"]
    assert "Times are in America/New York" in page_text(site / "teams/a.html")
    assert "Times are in" not in page_text(site / "teams/c.html")
    assert not re.search(
        "(?i)home|neutral", page_text(site / "games.html") + page_text(site / "teams/a.html")
    )


def test_timing_is_given_for_each_row_where_rows_differ(project):
    games = (
        "2025-02-01T19:00Z,A,B,3,0.6,80,78,2025-02-01T12:00Z\n"
        "2025-02-02T19:00Z,A,C,3,0.6,80,78,2025-02-02T20:00Z\n"
        "2025-02-03T19:00Z,A,D,3,0.6,80,78,\n"
        "2099-02-04T19:00Z,A,E,3,0.6,,,\n"
        "2025-01-04T19:00Z,A,F,3,0.6,,,\n"
    )
    project.ok("snapshot", project.write("ledger.csv", HEADER.replace("\n", ",issued_at\n") + games))
    project.ok("build")
    page = project.folder / "site/teams/a.html"
    assert [row[-2:] for row in tables(page)["results"]] == [
        ["Right", "Unproven"],
        ["Not scored", "Late"],
        ["Right", "Stated"],
    ]
    assert tables(page)["no-result"] == [["4 Jan 2025, 19:00", "A v F", "A by 3.0, 60%", "Overdue"]]
    assert "Every forecast here was sealed before its game" in page_text(project.folder / "site/teams/e.html")

    project.ok("verify", "--site", "site")
    page.write_bytes(page.read_bytes().replace(b">Late", b">Sealed"))
    inventory = json.loads(project.read("site/.site-builder.json"))
    del inventory["files"]["teams/a.html"]
    project.write("site/.site-builder.json", json.dumps(inventory))
    run = project.run("verify", "--site", "site")
    assert run.status == 1 and "a.html" in run.out + run.err


def test_games_that_were_called_off_are_findable(project):
    games = (
        "2025-02-01,A,B,3,0.6,,,postponed\n2025-02-02,A,C,3,0.6,,,cancelled\n"
        "2025-02-03,A,D,3,0.6,,,scheduled\n2025-02-09,A,E,3,0.6,80,78,final\n"
    )
    site = build(project, HEADER.replace("\n", ",status\n") + games)
    assert [(row[1], row[-1]) for row in tables(site / "games.html")["no-result"]] == [
        ("A v D", "Awaited"),
        ("A v C", "Cancelled"),
        ("A v B", "Postponed"),
    ]


def test_every_game_is_two_clicks_from_the_overview_and_every_link_lands(project, league):
    project.write("site.yaml", "base_url: https://example.org/\n")
    site = build(project, league).resolve()
    teams = links(links(site / "index.html", ".//nav")["Games"])
    sitemap = project.read("site/sitemap.xml")
    for name in sorted(set(league["home"]))[::4]:
        own = league[(league["home"] == name) | (league["away"] == name)]
        expected = [
            f"{game.home} v {game.away} {game.home_score:g}–{game.away_score:g}" for game in own.itertuples()
        ]
        rows = tables(teams[name])["results"]
        assert sorted(f"{row[1].removesuffix(' neutral')} {row[3][:-2]}" for row in rows) == sorted(expected)
        won = (np.sign(own["home_score"] - own["away_score"]) == np.where(own["home"] == name, 1, -1)).sum()
        assert sum(row[3].endswith("W") for row in rows) == won
        assert all(target.is_file() for target in links(teams[name], ".//body").values())
        assert f"https://example.org/teams/{teams[name].name}" in sitemap


def test_a_planted_misjudgement_is_named_and_luck_is_not(project):
    random = np.random.default_rng(5)
    home, away = np.array([random.choice(20, 2, replace=False) for _ in range(2000)]).T
    games = pd.DataFrame(
        {
            "kickoff": pd.date_range("2020-01-01", periods=2000, freq="D"),
            "home": [f"Club {team}" for team in home],
            "away": [f"Club {team}" for team in away],
            "pred_margin": 8.0 * (home == 7) - 8.0 * (away == 7) + random.normal(0, 1, 2000).round(1),
            "actual_margin": random.normal(0, 11, 2000).round(),
        }
    )
    site = build(project, games)
    error = (games["pred_margin"] - games["actual_margin"]) * np.where(home == 7, 1, -1)
    said = page_text(site / "teams/club-7.html")
    assert "The model overrates this team." in said
    assert f"{error[(home == 7) | (away == 7)].mean():.1f} points too high" in said
    marked = [row[0] for row in tables(site / "games.html")["all-teams"] if "rated" in row[-1]]
    assert marked == ["Club 7"]
    assert "No fault is found" in page_text(site / "teams/club-8.html")


def test_a_teams_bias_is_said_to_be_of_the_games_that_have_a_margin(project):
    days = pd.date_range("2020-01-01", periods=50, freq="D")
    games = pd.DataFrame({"kickoff": days, "home": "Ash Vale", "away": "Elm Park", "p_home": 0.6})
    games = games.assign(pred_margin=[3.0] * 35 + [None] * 15, actual_margin=[9, -7, 4, -2, 5] * 10)
    assert "Over 35 games it put their margin 1.2 points too high" in page_text(
        build(project, games) / "teams/ash-vale.html"
    )


def test_a_log_of_totals_alone_shows_their_error_and_no_record(project):
    days = pd.date_range("2020-01-01", periods=40, freq="D")
    games = pd.DataFrame({"kickoff": days, "home": "Ash Vale", "away": "Elm Park", "pred_total": 44.0})
    site = build(project, games.assign(actual_total=[43, 51] * 20))
    # The errors are 1 and −7, whose mean square is 25.
    assert "5.00" in page_text(site / "index.html") and "5.000" in page_text(site / "ledger.html")
    assert tables(site / "games.html")["all-teams"] == [["Ash Vale", "−3.0"], ["Elm Park", "−3.0"]]
    assert "Record" not in page_text(site / "teams/ash-vale.html")


def test_another_model_links_to_the_pages_of_its_own_competitions_leader(project):
    rows = [
        f"2025-02-0{day},{competition},{model},A,B,{margin},80,78\n"
        for competition in ("East", "West")
        for model, margin in (("mine", 3), ("elo", 9))
        for day in (1, 5)
    ]
    site = build(
        project, "kickoff,competition,model,home,away,pred_margin,home_score,away_score\n" + "".join(rows)
    )
    assert len(list(site.rglob("games.html"))) == len(list(site.rglob("a.html"))) == 2
    for competition in ("East", "West"):
        overview = next(site.glob(f"{competition.lower()}-elo-*/index.html"))
        team = links(links(overview, ".//nav")["Games"])["A"]
        assert f"{competition} · mine" in page_text(team)
        assert {row[2] for row in tables(team)["results"]} == {"A by 3.0"}
        assert "A by 3.0" not in page_text(overview)


def test_past_the_limit_the_oldest_games_are_only_in_the_download(project, monkeypatch):
    for module in (listing, pages):
        monkeypatch.setattr(module, "MAX_GAMES", 4)
    site = build(project, LEDGER)
    assert "lists its 4 newest games. The 2 oldest games here are only in the download" in page_text(
        site / "games.html"
    )
    duke = site / "teams/duke.html"
    assert [row[1] for rows in tables(duke).values() for row in rows] == ["Navy v Duke", "Duke v Navy"]
    assert "2–1" in page_text(duke) and "has 2 more, only in the download" in page_text(duke)


def test_a_withheld_line_is_absent_and_so_is_its_pick(project):
    project.write(
        "odds.csv",
        "kickoff,home,away,market,side,line\n2025-02-01,A,B,spread,home,-13.5\n2025-02-09,A,C,spread,home,-4.5\n",
    )
    results = "kickoff,home,away,home_score,away_score\n2025-02-01,A,B,80,78\n2025-02-09,A,C,,\n"
    site = build(project, results, "--odds", "odds.csv")
    assert tables(site / "teams/a.html") == {
        "upcoming": [["9 Feb 2025", "A v C", "A by 4.5"]],
        "results": [["1 Feb 2025", "A v B", "80–78 W"]],
    }
    for page in (site / "games.html", *site.glob("teams/*")):
        assert not re.search(r"1[13]\.5|Right|right", page_text(page))


def test_a_ledger_without_teams_or_dates_lists_its_games(project):
    site = build(project, "match_id,pred_margin,actual_margin\nfirst,3,5\nsecond,-2,4\n")
    assert tables(site / "games.html") == {
        "earlier": [
            ["second", "Away by 2.0", "Home by 4", "Wrong"],
            ["first", "Home by 3.0", "Home by 5", "Right"],
        ]
    }
    assert "team" not in page_text(site / "games.html").lower() and not (site / "teams").exists()


def test_names_are_text_in_pages_and_in_file_names(project):
    names = [
        "<b>A</b> & *B*",
        "{{ 7 }}",
        "../up",
        "CON",
        "東京",
        "大阪",
        "!!!",
        "x" * 300,
        pages.BODY,
        "A\ue002B",
    ]
    games = pd.DataFrame({"home": names, "away": "Index", "pred_margin": 3, "actual_margin": 5})
    site = build(project, games).resolve()
    assert len(list(site.glob("teams/*.html"))) == len(names) + 1
    teams = links(site / "games.html")
    for name in (name.replace("\ue002", " ") for name in names):
        assert text_of(parse(teams[name]).find(".//title")).startswith(f"{name} · ")
        assert tables(teams[name])["results"] == [
            [f"{name} v Index", f"{name} by 3.0", f"{name} by 5", "Right"]
        ]


@given(
    st.text(min_size=1) | st.sampled_from(["Ajax", "NUL", "Com1", "Index", "St. John's", "Long Name " * 40])
)
def test_slugs_are_safe_and_tell_near_twins_apart(name):
    twins = {
        name,
        name.upper(),
        name.lower(),
        name.title(),
        f"{name}.",
        f"{name} 1",
        team_slug(name).replace("-", " ").title(),
    }
    slugs = set(map(team_slug, twins))
    assert len(slugs) == len(twins) and not slugs & {"nul", "com1", "index"}
    assert all(re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", slug) and len(slug) < 80 for slug in slugs)


def test_slugs_do_not_change():
    assert [team_slug(name) for name in ("Duke Blue Devils", "KC", "UConn Huskies")] == [
        "duke-blue-devils",
        "kc",
        "uconn-huskies-fd4e54",
    ]


def test_a_project_may_have_its_own_frame_games_page_and_team_pages(project):
    project.write(
        "templates/page.html", "<!doctype html><title>{{ title|upper }}</title><main>{{ body }}</main>"
    )
    project.write("content/games.md", "# My favourite games\n\n[Navy]({{ team_url('Navy') }})\n")
    project.write("content/teams/yale.md", "# All about Yale\n")
    site = build(project, LEDGER).resolve()
    navy = links(site / "games.html")["Navy"]
    assert len(tables(navy)["results"]) == 3 and links(navy)["All games and teams"] == site / "games.html"
    assert page_text(site / "teams/yale.html") == "All about Yale"
    project.write("templates/team.html", "<h1>{{ team.name }}</h1>\n{{ team.coach }}")
    assert "team.html, line 2" in project.error("build", "ledger.csv")


def test_the_preview_makes_team_pages_again_only_if_they_would_differ(project):
    project.write("ledger.csv", LEDGER)
    project.write("content/essay.md", "# Essay\n")
    with Studio() as studio:
        preview = Preview(project.folder, ["ledger.csv"], lambda: load_settings(project.folder, {}), studio)
        preview.refresh()
        first = preview.files["teams/duke.html"]
        project.write("content/essay.md", "# Essay\n\nMore words.\n")
        assert preview.refresh() and preview.files["teams/duke.html"] is first
        project.write("content/essay.md", "# A new title\n")
        assert preview.refresh() and b"A new title" in preview.files["teams/duke.html"]


def test_every_real_basketball_game_is_on_both_its_teams_pages(project, real_data):
    path = real_data / "ncaa-men/ledger.csv"
    project.ok("build", path)
    games, site = pd.read_csv(path), project.folder / "site"
    found = [
        score
        for page in re.findall(r'<tr><th><a href="([^"]+)', project.read("site/games.html"))
        for score in re.findall(r"<td class=s>(\S+)", (site / page).read_text(encoding="utf-8"))
    ]
    assert sorted(found) == sorted(
        2 * list(games["home_score"].astype(str) + "–" + games["away_score"].astype(str))
    )
