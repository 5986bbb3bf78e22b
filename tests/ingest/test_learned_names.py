"""Two spellings are one team when the schedule says so."""

import pandas as pd
import pytest
from reading import dataset_of, quotes

from site_builder.ingest.matching.likeness import alike_pairs

FORECASTS, RESULTS = "date,home,away,p_home\n", "date,home,away,home_score,away_score\n"


def read(project, ours, theirs):
    """Each game is written "day home away", with _ for a space."""
    files = [
        header + "".join(f"2026-01-{','.join(game.split()).replace('_', ' ')},{rest}\n" for game in games)
        for header, games, rest in ((FORECASTS, ours, "0.6"), (RESULTS, theirs, "2,1"))
    ]
    return dataset_of(project.write("l.csv", files[0]), results=[project.write("r.csv", files[1])])


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        ("Yale", "Yale Bulldogs", True),
        ("Celtics", "Boston Celtics", True),
        ("Man Utd", "Manchester United FC", True),
        ("Atlético Madrid", "Atletico", True),
        ("Ohio St.", "Ohio State Buckeyes", True),
        ("GSW", "Golden State Warriors", True),
        ("Michigan", "Michigan State Spartans", False),
        ("Virginia", "West Virginia", False),
        ("Arsenal", "Arsenal Women", False),
        ("Man City", "Manchester United", False),
        ("Team 1", "Team 12", False),
        ("SD", "SF", False),
    ],
)
def test_likeness(one, other, is_alike):
    assert bool(alike_pairs({0: one}, {1: other})) == bool(alike_pairs({0: other}, {1: one})) == is_alike


@pytest.mark.parametrize(
    ("ours", "theirs", "learned", "proposed"),
    [
        (["10 Ayr Bath", "14 Cork Ayr"], ["10 Gulls Bath", "14 Cork Gulls"], {"Gulls": "Ayr"}, {}),
        (["10 Ayr Bath"], ["10 Gulls Bath"], {}, {"Gulls": "Ayr"}),
        (["10 Ayr Bath", "14 Bath Ayr"], ["10 Gulls Bath", "14 Bath Gulls"], {}, {"Gulls": "Ayr"}),
        (["10 Ayr Bath"], ["09 Gulls Bath"], {}, {}),
        (["10 Ayr Bath", "14 Cork Ayr"], ["10 Gulls Bath", "14 Cork Gulls", "20 Gulls Ayr"], {}, {}),
        (
            ["10 Ayr Bath", "14 Cork Ayr", "20 Ayr Bath"],
            ["10 Gulls Bath", "14 Cork Gulls", "20 Gulls Cork"],
            {},
            {},
        ),
        (["10 Ayr Bath"], ["10 Bath_Owls Ayr_Gulls"], {"Ayr Gulls": "Ayr", "Bath Owls": "Bath"}, {}),
        (["10 Ayr Bath"], ["10 Ayr_Gulls Bath_Owls", "10 Ayr_Hares Bath_Foxes"], {}, {}),
        (["10 Ayr Bath"], ["10 Ayr_Gulls Cork_Owls"], {}, {}),
        (
            ["10 Ayr Bath", "14 Ayr Cork", "18 Cork Bath"],
            ["10 Ayr_FC Bath_FC", "14 Ayr_FC Rebels", "18 Rebels Bath_FC"],
            {"Ayr FC": "Ayr", "Bath FC": "Bath", "Rebels": "Cork"},
            {},
        ),
    ],
    ids=[
        *("two opponents", "one opponent", "one opponent twice", "another day", "they meet", "they clash"),
        *("alike on both sides", "two fixtures alike", "alike on one side", "one name leads to the next"),
    ],
)
def test_rules(project, ours, theirs, learned, proposed):
    dataset = read(project, ours, theirs)
    assert (dataset.learned_names, dataset.suggested_aliases) == (learned, proposed)
    forecasts = dataset.ledger.dropna(subset="p_home")
    assert forecasts["home_score"].count() == (len(ours) if learned else 0)


def test_shared_id_teaches_a_name_that_joins_a_game_with_no_id(project):
    project.write("l.csv", "match_id," + FORECASTS + "7,2026-01-10,Ayr,Bath,0.6\n,2026-01-20,Bath,Ayr,0.6\n")
    project.write(
        "r.csv", "match_id," + RESULTS + "7,2026-01-10,Gulls,Bath,2,1\n8,2026-01-20,Bath,Gulls,0,3\n"
    )
    assert dataset_of("l.csv", results=["r.csv"]).ledger["away_score"].tolist() == [1, 3]


@pytest.mark.parametrize(("other", "learned"), [("Bath Owls", {"Bath": "Bath Owls"}), ("Cork", {})])
def test_id_alone_does_not_merge_two_names_that_both_files_use(project, other, learned):
    both = f"2,2026-01-14,Bath,Deal,REST\n3,2026-01-18,{other},Deal,REST\n"
    project.write(
        "l.csv", "match_id," + FORECASTS + f"1,2026-01-10,Ayr,Bath,REST\n{both}".replace("REST", "0.6")
    )
    project.write(
        "r.csv", "match_id," + RESULTS + f"1,2026-01-10,Ayr,{other},REST\n{both}".replace("REST", "2,1")
    )
    assert dataset_of("l.csv", results=["r.csv"]).learned_names == learned


def test_files_that_number_their_own_rows_join_by_teams(project):
    games = [("Ayr", "Bath"), ("Cork", "Deal"), ("Ely", "Frome")]
    ours = [f"{n},2026-01-10,{home},{away},0.6\n" for n, (home, away) in enumerate(games)]
    theirs = [f"{n},2026-01-10,{home} Town,{away} City,{n},9\n" for n, (home, away) in enumerate(games[::-1])]
    project.write("l.csv", "match_id," + FORECASTS + "".join(ours))
    project.write("r.csv", "match_id," + RESULTS + "".join(theirs))
    assert dataset_of("l.csv", results=["r.csv"]).ledger["home_score"].tolist() == [2, 1, 0]


def test_proposal_joins_once_it_is_pasted(project):
    project.write("l.csv", "date,home,away,p_home,score\n2026-01-10,Ayr,Bath,0.6,2-1\n")
    project.write("o.csv", "date,home,away,spread_line\n2026-01-10,Gulls,Bath,-2\n")
    notes = project.ok("report", "l.csv", "--odds", "o.csv").err
    assert "1 of 1 quotes join no match: Gulls v Bath (2026-01-10)" in notes
    project.write("site.yaml", "\n".join(notes[notes.index("\naliases:") :].splitlines()[:3]))
    assert quotes(project.tables("l.csv", "--odds", "o.csv")) == {"usable": 1}


def test_side_of_a_quote_may_have_the_learned_spelling(project):
    project.write("l.csv", FORECASTS + "2026-01-10,Ayr,Bath,0.6\n")
    rows = [f"2026-01-10,Bath Owls,Ayr Gulls,h2h,{side}\n" for side in ("Ayr Gulls,1.5", "Bath Owls,2.8")]
    project.write("o.csv", "date,home,away,market,side,price\n" + "".join(rows))
    found = dataset_of("l.csv", odds=["o.csv"]).quotes
    assert dict(zip(found["side"], found["price"], strict=True)) == {"home": 1.5, "away": 2.8}


def test_every_premier_league_game_joins_with_no_aliases(real_data):
    odds = [real_data / f"football-data/E0-{season}.csv" for season in (1617, 1718, 1819)]
    dataset = dataset_of(real_data / "fivethirtyeight/spi_matches.csv", odds=odds)
    assert (dataset.quotes["match"].min() >= 0, dataset.quotes["match"].nunique()) == (True, 1140)
    assert len(dataset.learned_names) == 14 and dataset.learned_names["Wolves"] == "Wolverhampton"


def without_mascot(names):
    """The last word, and the one before it where that is a colour or the like."""
    first = "Blue|Golden|Red|Fighting|Crimson|Black|Big|Green|Mean|Tar|Demon|Yellow|Horned|Sun|Scarlet|Purple"
    return names.str.replace(rf"( ({first}))? \S+$", "", regex=True)


@pytest.mark.parametrize(
    ("first", "last", "share"), [("2025-01-01", "2025-01-31", 0.98), ("2025-02-08", "2025-02-08", 0.8)]
)
def test_college_games_join_without_their_mascots(project, real_data, first, last, share):
    games = pd.read_csv(real_data / "ncaa-men/ledger.csv")
    games["date"] = pd.to_datetime(games["kickoff"]).dt.tz_convert("America/New_York").dt.strftime("%Y-%m-%d")
    games = games[games["date"].between(first, last)]
    forecasts = games.assign(home=without_mascot(games["home"]), away=without_mascot(games["away"]))
    project.write("l.csv", forecasts[["date", "home", "away", "pred_margin"]])
    results = pd.read_parquet(real_data / "ncaa-men/results.parquet").query("season == 2025")
    project.write(
        "r.csv",
        results[["game_datetime", "home_team", "away_team", "home_score", "away_score"]].rename(
            columns={"game_datetime": "kickoff"}
        ),
    )
    found = dataset_of("l.csv", results=["r.csv"]).ledger.dropna(subset="pred_margin").sort_values("line")
    scores, truth = (table[["home_score", "away_score"]].to_numpy() for table in (found, games))
    is_joined = found["home_score"].notna().to_numpy()
    assert is_joined.mean() >= share and (scores == truth)[is_joined].all()


def test_team_that_the_ledger_renames_keeps_its_newer_name(project):
    games = [(f"2026-01-{day:02}", f"Rival {day}") for day in range(1, 27, 3)]
    names = ["Kent"] * 6 + ["Kent State"] * 3
    rows = "".join(f"{day},{name},{rival},0.6\n" for (day, rival), name in zip(games, names, strict=True))
    results = "".join(f"{day},Kites,{rival},{n}-0\n" for n, (day, rival) in enumerate(games, 1))
    project.write("l.csv", "date,home,away,p_home\n" + rows)
    ledger = dataset_of("l.csv", results=[project.write("r.csv", "date,home,away,score\n" + results)]).ledger
    assert ({*ledger["home"]}, ledger["home_score"].count()) == ({"Kent State"}, 9)
