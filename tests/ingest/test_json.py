"""Which records of a JSON file are its rows."""

import json

import pytest

from site_builder.ingest.formats.json_text import FAST_WAY_BYTES, read_json

KNOWN = {"id", "date", "home", "away", "phome", "model", "name", "team", "score", "price", "homescore"}
FIRST, SECOND = {"home": "Ash", "away": "Elm", "p_home": 0.7}, {"home": "Oak", "away": "Yew", "p_home": 0.4}
ONE, TWO = "2026-04-01", "2026-04-02"


def read(document, *names):
    text = document if isinstance(document, str) else json.dumps(document)
    sheet = read_json(text.encode(), "l.json", KNOWN, 10**6)
    return list(zip(*(sheet.text(sheet.header.index(name)).to_pylist() for name in names), strict=True))


@pytest.mark.parametrize(
    "document",
    [
        {"days": [{"date": ONE, "games": [FIRST]}, {"date": TWO, "games": [SECOND]}]},
        [
            {"date": ONE, "games": [FIRST]},
            {"date": "2026-04-05", "games": []},
            {"date": TWO, "games": [SECOND]},
        ],
        {ONE: [FIRST], TWO: [SECOND]},
        {ONE: {"games": [FIRST]}, TWO: {"games": [SECOND]}},
        {"completed": [FIRST | {"date": ONE}], "upcoming": [SECOND | {"date": TWO}]},
        {"ok": True, "data": {"games": [FIRST | {"date": ONE}, SECOND | {"date": TWO}]}},
        {"date": "2026-05-01", "games": [FIRST | {"date": ONE}, SECOND | {"date": TWO}]},
        {"teams": [{"name": "Ash"}] * 9, "games": [FIRST | {"date": ONE}, SECOND | {"date": TWO}]},
        json.dumps({"date": ONE, "games": [FIRST]}) + "\n" + json.dumps({"date": TWO, "games": [SECOND]}),
        {"by": "me", "games": {"g1": FIRST | {"date": ONE}, "g2": SECOND | {"date": TWO}}},
        {"by": "me", "days": {ONE: {"401": FIRST}, TWO: {"402": SECOND}}},
    ],
    ids=range(11),
)
def test_every_game_is_a_row_with_its_day(document):
    assert read(document, "date", "home", "p_home") == [(ONE, "Ash", "0.7"), (TWO, "Oak", "0.4")]


def test_list_of_forecasts_in_a_game_gives_a_row_each():
    forecasts = [{"model": "a", "p_home": 0.5}, {"model": "b", "p_home": 0.6}]
    game = {"date": ONE, "home": "Ash", "away": "Elm", "home_score": 2, "forecasts": forecasts}
    assert read([game], "home", "model") == [("Ash", "a"), ("Ash", "b")]


@pytest.mark.parametrize(
    "game",
    [
        FIRST | {"players": [{"name": "A", "team": "Ash", "score": 9}] * 3},
        {"date": ONE, "home": "Ash", "away": "Elm", "goals": [{"name": "A", "minute": 9}] * 3},
    ],
)
def test_details_of_a_game_are_not_rows(game):
    assert read([game], "home") == [("Ash",)]


@pytest.mark.parametrize("as_lines", [False, True])
@pytest.mark.parametrize("odd", [{}, {"p_home": "55%"}, {"late": 1}, {"p_home": float("nan")}], ids=str)
def test_large_file_keeps_times_as_written_and_what_one_record_alone_has(as_lines, odd, monkeypatch):
    monkeypatch.setattr("site_builder.ingest.formats.json_text.BATCH_RECORDS", 900)
    games = [FIRST | {"id": n, "date": ONE} for n in range(4000)]
    games[1001] |= odd
    text = "\n".join(map(json.dumps, games)) if as_lines else json.dumps(games, indent=1)
    assert len(text) > FAST_WAY_BYTES
    assert read(text, "id", "date") == [(str(n), ONE) for n in range(4000)]
    for key, value in odd.items():
        assert read(text, key)[1001] == (None if str(value) == "nan" else str(value),)


def test_key_of_each_record_is_a_column():
    assert read({"Ash v Elm": FIRST, "Oak v Yew": SECOND}, "key") == [("Ash v Elm",), ("Oak v Yew",)]


def test_list_of_words_in_a_game_neither_repeats_nor_drops_it():
    known = {*KNOWN, "team", "status"}
    game = {"date": ONE, "home": "Ash", "away": "Elm", "p_home": 70}
    games = [game | {"news": [{"team": "Ash", "status": "out"}] * 3}, game | {"news": []}]
    assert len(read_json(json.dumps(games).encode(), "l.json", known, 10)) == 2


def test_game_with_an_empty_list_of_forecasts_is_counted(project):
    game = {"date": ONE, "home": "Ash", "away": "Elm", "home_score": 2, "away_score": 1}
    games = [game | {"forecasts": [{"model": "a", "p_home": 0.6}]}, game | {"date": TWO, "forecasts": []}]
    assert (
        'skipped 1 record with no "forecasts"'
        in project.ok("report", project.write("l.json", json.dumps(games))).err
    )
