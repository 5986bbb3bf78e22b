"""`site.yaml`, `preregistration.yaml` and `tournament.json`."""

import re
from pathlib import Path

import pytest
from reading import quotes

from site_builder.ingest.columns.preset import presets
from site_builder.ingest.columns.recognise import field_names
from site_builder.project.settings import PARSERS


@pytest.fixture(autouse=True)
def ledger(project):
    project.write("l.csv", "date,home,away,model,pred_margin,actual_margin\n2024-05-01,NO,Bath,elo,1,3\n")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        (
            "site.yaml",
            "title: x\nmin_gams: 3\n",
            'line 2, key "min_gams": there is no such key. Did you mean "min_games"?',
        ),
        ("site.yaml", "min_games: 2.5\n", "whole number"),
        ("site.yaml", "min_games: -1\n", "out of range"),
        ("site.yaml", "title: a\ntitle: b\n", "already set on line 1"),
        ("site.yaml", "timezone: Eastern\n", "America/New_York"),
        ("site.yaml", "date_order: dayfirst\n", '"day_first"'),
        ("site.yaml", "season_starts: July\n", "07-01"),
        ("site.yaml", "as_of: 01/02/2024\n", "is not a time"),
        ("site.yaml", "gate: {min_volum: 1}\n", '"min_volume"'),
        ("site.yaml", "aliases: [a, b]\n", "key: value"),
        ("site.yaml", "base_url: example.org\n", "web address"),
        ("site.yaml", "gate:\n\tmin_volume: 1\n", "line 2"),
        ("site.yaml", "a: &x [1]\nb: *x\n", "aliases (*name)"),
        ("preregistration.yaml", "baseline: uniform\nchampion: elp\n", 'line 2, key "champion"'),
        ("preregistration.yaml", "baseline: unifrom\n", 'Did you mean "uniform"?'),
        ("preregistration.yaml", "checkpoint: {games: 9, date: 2024-01-01}\n", "more than one checkpoint"),
        ("preregistration.yaml", "champion: elo\nbaseline: elo\n", "its own baseline"),
        ("preregistration.yaml", "champion: [elo\n", "line 2"),
    ],
    ids=range(18),
)
def test_bad_setting_is_refused_with_the_fix(project, name, text, words):
    project.write(name, text)
    message = project.error("report", "l.csv")
    assert name in message
    assert words in message


def test_unknown_keys_and_bad_values_are_reported_together(project):
    project.write("site.yaml", "titel: x\nmin_games: many\ntimezone: Mars\n")
    assert re.findall(r"line (\d)", project.error("report", "l.csv")) == ["1", "2", "3"]


def test_site_yaml_can_hold_the_whole_command_and_options_override_it(project):
    project.write("mine.csv", "date,home,away,A,B,actual_margin\n2024-05-01,NO,Bath,1,7,3\n")
    project.write("o.csv", "date,home,away,spread_line\n2024-05-01,Saints,Bath,-3\n")
    text = "ledger: mine.csv\nodds:\xa0[o.csv]\nmap: {pred_margin: A}\naliases:\n\xa0\xa0Saints: NO\n"
    project.write("site.yaml", text.encode("utf-16"))
    tables = project.tables()
    assert (tables["summary"][0]["bias"], quotes(tables)) == (-2, {"usable": 1})
    assert project.tables("--map", "pred_margin=B")["summary"][0]["bias"] == 4


@pytest.mark.parametrize(
    ("teams", "words"),
    [
        ('{"Ayr": [0.5]}', "1 chances for 2 rounds"),
        ('{"Ayr": [0.5, 31]}', "from 0 to 1"),
        ("{", "not valid JSON"),
    ],
)
def test_bad_tournament_is_refused(project, teams, words):
    project.write("t.json", f'{{"runs": 10, "rounds": ["Final", "Winner"], "teams": {teams}}}')
    assert words in project.error("report", "l.csv", "--tournament", "t.json")


def test_docs_name_every_setting_field_and_preset():
    page = "".join(
        path.read_text(encoding="utf-8") for path in (Path(__file__).parents[2] / "docs").glob("*.md")
    )
    assert [name for name in (*PARSERS, *field_names(), *presets()) if f"`{name}`" not in page] == []
