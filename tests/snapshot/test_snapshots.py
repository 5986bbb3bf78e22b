import hashlib
import json
import math
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from records import games, known_at, latest, seal_at

from examples.simulate import simulate_ledger, simulate_odds
from site_builder.project.settings import Reading
from site_builder.snapshot import parts
from site_builder.snapshot.read import load_bundle

GAMES = """match_id,kickoff,home,away,pred_margin,margin_sigma,home_score,away_score
G1,2026-03-01T18:00Z,Ash,Beech,3,10,70,60
G2,2026-03-02T18:00Z,Cedar,Ash,-2,10,61,66
G3,2026-03-03T18:00Z,Beech,Cedar,1,10,50,58
"""
STORED = Path(__file__).parents[1] / "bundles"
NEEDED = ("format", "id", "backdated", "previous", "files", "headline", "games", "findings", "n_findings")
FORMAT_1 = STORED / "2026-03-04T1200Z"


def bundle(project, day):
    return project.folder / "snapshots" / f"2026-03-{day:02}T1200Z"


def sealed(project, *days):
    """The last day's bundle."""
    project.write("games.csv", GAMES)
    for day in days:
        project.ok("snapshot", "games.csv", "--as-of", f"2026-03-{day:02}T12:00Z")
    return bundle(project, days[-1])


def parts_of(folder, stem="ledger"):
    names = json.loads((folder / "manifest.json").read_bytes())["files"]
    return [folder.parent / name for name in names if name.startswith(f"parts/{stem}")]


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_manifest_holds_the_hash_of_each_file_and_of_the_manifest_before(project):
    manifest = json.loads((sealed(project, 2, 3) / "manifest.json").read_bytes())
    (ledger,), earlier = parts_of(bundle(project, 3)), bundle(project, 2) / "manifest.json"
    assert manifest["files"] == {f"parts/{ledger.name}": hashlib.sha256(ledger.read_bytes()).hexdigest()}
    assert manifest["previous"] == {
        "id": "2026-03-02T12:00Z",
        "sha256": hashlib.sha256(earlier.read_bytes()).hexdigest(),
    }


def test_snapshot_gives_the_figures_of_its_files_and_holds_no_private_column(project):
    ledger = simulate_ledger(seasons=1, teams=12).assign(my_notes="hush")
    files = (
        project.write("l.csv", ledger),
        "--odds",
        project.write("o.csv", simulate_odds(ledger).assign(my_stake="hush")),
    )
    project.ok("snapshot", *files, "--as-of", "2026-03-10T12:00Z")
    assert project.tables() == project.tables(*files, "--as-of", "2026-03-10T12:00Z")
    stored = b"".join(contents(project.folder / "snapshots").values())
    assert not any(private in stored for private in (b"hush", b"my_notes", b"my_stake", b"true_margin"))


def test_opening_a_snapshot_runs_nothing_that_reads_users_files(project):
    project.write("site.yaml", "aliases: {Beech: Birch}")
    sealed(project, 4)
    command = [sys.executable, "-X", "importtime", "-m", "site_builder", "report"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ("Birch" in run.stdout, "site_builder.ingest" in run.stderr) == (True, False)


def test_quotes_keep_their_match_where_two_competitions_share_an_id(project):
    ledger = games(days=1).assign(match_id=["1", "1", "2"], competition=["Cup", "League", "League"])
    odds = ledger[["kickoff", "home", "away"]].assign(market="spread", side="home", line=[-1.5, -2.5, -3.5])
    seal_at(project, "2026-05-01T09:00", ledger, "--odds", project.write("o.csv", odds))
    dataset = load_bundle(latest(), Reading()).dataset
    homes = dataset.ledger.set_index("match")["home"][dataset.quotes["match"]]
    assert dict(zip(homes, dataset.quotes["line"], strict=True)) == odds.set_index("home")["line"].to_dict()


def test_long_file_of_odds_is_sealed_intact(project):
    quotes = "".join(f"G1,book {n},spread,home,-3.5\n" for n in range(50_000))
    project.write("odds.csv", f"match_id,book,market,side,line\n{quotes}")
    project.ok(
        "snapshot", project.write("g.csv", GAMES), "--odds", "odds.csv", "--as-of", "2026-03-04T12:00Z"
    )
    (part,) = parts_of(bundle(project, 4), "odds")
    assert sorted(part.read_text().splitlines()) == sorted(project.read("odds.csv").splitlines())


@pytest.mark.parametrize("written", [b"", GAMES.rsplit("G3")[0].encode()])
def test_bundle_that_does_not_read_back_is_not_sealed(project, monkeypatch, written):
    monkeypatch.setattr(parts, "to_csv", lambda *_: written)
    assert "Nothing was sealed" in project.error("snapshot", project.write("games.csv", GAMES))
    assert not list(project.folder.glob("snapshots/*"))


def test_snapshot_is_never_overwritten(project):
    before = contents(sealed(project, 4))
    project.write("games.csv", GAMES.replace("70,60", "71,60"))
    assert "never overwritten" in project.error("snapshot", "games.csv", "--as-of", "2026-03-04T12:00:30Z")
    assert contents(bundle(project, 4)) == before


def test_bad_input_seals_nothing(project):
    before = contents(sealed(project, 3).parent)
    project.write("games.csv", GAMES.replace("-2,10", "-2,0"))
    assert "line 3" in project.error("snapshot", "games.csv")
    assert contents(project.folder / "snapshots") == before


def test_only_a_snapshot_made_with_as_of_is_backdated(project):
    project.write("games.csv", GAMES)
    assert "backdated" in project.ok("snapshot", "games.csv", "--as-of", "2026-03-02").err
    start = datetime.now(UTC)
    live = project.ok("snapshot", "games.csv")
    assert "backdated" not in live.err
    assert start - timedelta(minutes=1) < datetime.fromisoformat(live.out.strip()) <= datetime.now(UTC)
    assert [link["backdated"] for link in json.loads(project.ok("report").out)["history"]] == [True, False]


def test_time_in_the_future_is_warned_of(project):
    assert "future" in project.ok("snapshot", project.write("g.csv", GAMES), "--as-of", "2200-01-01").err


def test_snapshot_out_of_order_is_warned_of_and_changes_no_other(project):
    sealed(project, 2, 4)
    report = project.ok("report").out
    assert "comes before" in project.ok("snapshot", "games.csv", "--as-of", "2026-03-03T12:00Z").err
    assert project.ok("report").out == report
    assert "backdated into it" in project.run("verify").err


def test_later_snapshots_do_not_change_an_earlier_ones_site(project):
    sealed(project, 2, 3)
    project.ok("build", "--out", "then")
    sealed(project, 4)
    project.ok("build", "2026-03-03T12:00Z", "--out", "now")
    assert contents(project.folder / "now") == contents(project.folder / "then")


def test_snapshot_is_named_by_its_id_day_or_folder(project):
    sealed(project, 2, 3)
    for name in ("2026-03-02T12:00Z", "2026-03-02T1200Z", "2026-03-02", "snapshots/2026-03-02T1200Z"):
        assert project.tables(name)["summary"][0]["n_settled"] == 1


def test_unknown_snapshot_and_options_for_files_are_refused(project):
    sealed(project, 2)
    assert "2026-03-02T1200Z" in project.error("report", "2026-03-09T12:00Z")
    assert "--odds is for reading files" in project.error("report", "--odds", "games.csv")


def test_changed_or_added_file_is_refused(project):
    folder = sealed(project, 4)
    (folder / "odds.csv").write_text("match_id,market,side,line\nG1,spread,home,-3\n")
    assert "added after" in project.error("report")
    (folder / "odds.csv").unlink()
    (ledger,) = parts_of(folder)
    ledger.write_text(ledger.read_text().replace("70,60", "71,60"))
    for command in (["report"], ["snapshot", "games.csv"], ["diff", folder, folder]):
        assert "hash does not match" in project.error(*command)


def test_newer_format_is_refused_by_name(project):
    (sealed(project, 4) / "manifest.json").write_text('{"format": 99}')
    for command in ("report", "verify"):
        assert "format 99 is newer" in project.error(command)


@pytest.mark.parametrize(
    "name", ["../../games.csv", "parts/../../games.csv", "ABSOLUTE", "..\\..\\games.csv"]
)
def test_manifest_cannot_name_a_path_outside_its_bundle(project, name):
    name = name.replace("ABSOLUTE", str(project.folder / "games.csv"))
    edit_manifest(sealed(project, 4), files={name: hashlib.sha256(GAMES.encode()).hexdigest()})
    assert "not a file that a bundle can hold" in project.error("report")


def test_link_in_a_bundle_is_refused(project):
    (ledger,) = parts_of(sealed(project, 4))
    ledger.symlink_to(ledger.rename(project.folder / "elsewhere.csv"))
    assert "is a link" in project.error("report")


def test_damaged_manifest_gives_a_message(project):
    path = sealed(project, 3, 4) / "manifest.json"
    sound = json.loads(path.read_bytes())
    wrong = [
        {"id": "yesterday"},
        {"id": "2026-03-05T12:00Z"},
        {"previous": {"id": 3}},
        {"headline": [{"rmse": float("nan")}]},
        {"headline": [{"model": "\ud800"}]},
        {"findings": [{"match_id": "G1"}]},
        {"games": {"added": "many"}},
        *({key: [[7]]} for key in sound),
    ]
    documents = [
        *(sound | change for change in wrong),
        *({k: sound[k] for k in sound if k != key} for key in NEEDED),
    ]
    for text in ("", "[]", json.dumps(sound)[:100], "[" * 100_000, *map(json.dumps, documents)):
        path.write_text(text)
        assert "manifest.json" in project.error("report")
        assert project.run("verify").status == 1


def test_history_reads_no_old_ledger_and_survives_pruning(project):
    sealed(project, 2, 3, 4)
    parts_of(bundle(project, 3))[0].unlink()
    shutil.rmtree(bundle(project, 2))
    project.ok("build")
    assert len(json.loads(project.read("site/report.json"))["history"]) == 2
    assert "no longer kept" in project.read("site/history.html")


def test_unchanged_months_are_stored_once_and_pruning_frees_the_rest(project):
    ledger = games(days=100, per_day=1)
    seal_at(project, "2026-05-20T09:00", known_at(ledger, "2026-05-20T09:00"))
    first = set(parts_of(old := latest()))
    seal_at(project, "2026-05-21T09:00", known_at(ledger, "2026-05-21T09:00"))
    (fresh,) = set(parts_of(latest())) - first
    assert fresh.name.startswith("ledger-2026-05-15-")
    assert [path.name[7:14] for path in parts_of(latest())] == [
        "2026-03",
        "2026-04",
        *["2026-05"] * 5,
        "2026-06",
    ]

    shutil.rmtree(old)
    (project.folder / "snapshots/parts/notes.txt").write_text("mine")
    assert "Nothing is new" in seal_at(project, "2026-05-21T10:00", known_at(ledger, "2026-05-21T09:00")).err
    assert {*Path("snapshots/parts").glob("*.csv")} == {*parts_of(latest())}
    assert project.read("snapshots/parts/notes.txt") == "mine"
    project.ok("verify")


def test_no_part_is_removed_while_a_manifest_cannot_be_read(project):
    (kept,) = parts_of(sealed(project, 2))
    shutil.copytree(bundle(project, 2), "snapshots/2026-01-01T0000Z")
    shutil.rmtree(sealed(project, 3).with_name("2026-03-02T1200Z"))
    sealed(project, 4)
    assert kept.exists()


def test_month_that_is_too_large_is_cut(project, monkeypatch):
    monkeypatch.setattr(parts, "MAX_PART_BYTES", 500)
    seal_at(project, "2026-05-01T09:00", ledger := games(days=7))
    assert len(sizes := [path.stat().st_size for path in parts_of(latest())]) > 2 and max(sizes) <= 500
    assert project.tables()["scores"] == project.tables(project.write("l.csv", ledger))["scores"]


def test_awkward_text_and_chosen_columns_are_sealed_as_they_are(project):
    project.write("site.yaml", "group_by: ['Version, or build']")
    ledger = games(days=2).assign(
        **{"p_over_2.5": 0.4, "Version, or build": ["=1", "'@x", "NA", 'a"b', "1,2", None]}
    )
    ledger.loc[:1, ["match_id", "home"]] = [["-1", "+Ash, B"], ["007", "null FC"]]
    seal_at(project, "2026-05-01T09:00", ledger)
    for source, out in (([], "sealed"), (["ledger.csv"], "straight")):
        project.ok("build", *source, "--out", out)
    assert project.read("sealed/data/ledger.csv") == project.read("straight/data/ledger.csv")
    assert '"group:Version, or build"' in project.read("sealed/data/ledger.csv")


def test_neither_backdating_nor_a_column_of_ones_own_counts_as_sealed_before_kickoff(project):
    header, *rows = GAMES.splitlines()
    project.write(
        "games.csv", "\n".join([f"{header},first_sealed", *(f"{row},2026-01-01T00:00Z" for row in rows)])
    )
    for day in ("2026-02-01", "2026-03-09"):
        project.ok("snapshot", "games.csv", "--as-of", day)
    for source in ([], ["games.csv"]):
        assert project.tables(*source)["summary"][0]["n_sealed_before_kickoff"] == 0


def test_stored_bundle_of_format_1_opens_whole(project):
    """Never remake this bundle: it stands for those that users have stored."""
    shutil.copytree(FORMAT_1, project.folder / "snapshots" / FORMAT_1.name)
    project.ok("verify")
    report = json.loads(project.ok("report").out)
    tables, link = report["tables"], report["history"][0]
    summary = tables["summary"][0]
    assert (summary["n_rows"], summary["n_settled"], summary["n_sealed_before_kickoff"]) == (4, 3, 2)
    # The errors are −8, 3 and 9.
    assert summary["rmse"] == pytest.approx((154 / 3) ** 0.5)
    assert link["headline"]["rmse"] == pytest.approx(summary["rmse"])
    assert [(found["match_id"], found["before"], found["after"]) for found in link["findings"]] == [
        ("G1", "70–60", "71–60")
    ]
    assert {row["side"]: row["q_market"] for row in tables["divergence"]}["home"] == pytest.approx(
        0.583983, abs=1e-6
    )
    assert {row["team"]: row["chance"] for row in tables["tournament_chances"]} == {
        "Ash": 0.75,
        "Beech": 0.25,
    }
    assert report["preregistration"]["checkpoint_games"] == 72
    assert report["preregistration"]["sealed_at"] == "2026-03-02T12:00Z"


def test_history_leaves_out_the_figures_that_format_1_kept_above_a_floor(project):
    shutil.copytree(FORMAT_1, folder := project.folder / "snapshots" / FORMAT_1.name)
    (figures,) = json.loads((folder / "manifest.json").read_bytes())["headline"]
    edit_manifest(folder, headline=[figures | {"min_games": 5, "rmse": 98.765}])
    project.ok("build")
    page = project.read("site/history.html")
    assert ("98.765" in page, "0.5998" in page) == (False, True)


def test_stored_chain_of_format_2_opens_whole_and_takes_another_snapshot(project):
    """Never remake these either."""
    shutil.copytree(STORED / "format-2", "snapshots")
    project.ok("verify")
    report = json.loads(project.ok("report").out)
    tables, record = report["tables"], report["record"]
    (scores,), (test,) = tables["scores"], tables["kill_criterion"]
    # The errors are −1, 0 and 4.5, and the winners were given 60%, 70% and 50%.
    assert (scores["n_settled"], scores["rmse"]) == (3, pytest.approx((21.25 / 3) ** 0.5))
    assert scores["log_loss"] == pytest.approx(-math.log(0.6 * 0.7 * 0.5) / 3)
    assert (test["status"], test["champion_log_loss"]) == ("passed", pytest.approx(-math.log(0.6 * 0.7) / 2))
    assert tables["question_scores"][0]["brier"] == pytest.approx((0.5**2 + 0.6**2 + 0.6**2) / 3)
    assert {row["group"]: row["n"] for row in tables["breakdowns"] if row["by"] == "version"} == {
        "one": 2,
        "two": 1,
    }
    assert {row["side"]: row["q_market"] for row in tables["divergence"]}["home"] == pytest.approx(0.8)
    assert {row["team"]: row["chance"] for row in tables["tournament_chances"]}["Ash"] == 0.75
    assert tables["summary"][0]["n_sealed_before_kickoff"] == 2
    assert record["totals"] == {"forecast_rewritten": 1, "superseded": 1, "moved": 1}
    assert record["amendments"][0]["reason"] == "A slip of the hand"
    # G4 was moved after its kickoff, so its sealed forecast stands though the new date is still to come.
    update = "match_id,competition,model,pred_margin\nG4,Made-up cup,trees,9\n"
    assert "superseded: 1 update" in seal_at(project, "2026-03-05T12:00", update).err
    project.ok("verify")


def test_alias_added_after_sealing_joins_the_quotes_of_a_bundle(project):
    project.write("odds.csv", "kickoff,home,away,market,side,line\n2026-03-01,Ash FC,Beech,spread,home,-3\n")
    project.ok("snapshot", project.write("g.csv", GAMES.replace("Beech", "Birch")), "--odds", "odds.csv")
    assert [row["reason"] for row in project.tables()["quotes"]] == ["no_match"]
    project.write("site.yaml", "aliases: {ash fc: Ash, Birch: Beech}")
    assert [row["reason"] for row in project.tables()["quotes"]] == ["usable"]


def test_format_2_follows_format_1_and_leaves_it_untouched(project):
    shutil.copytree(FORMAT_1, first := project.folder / "snapshots" / FORMAT_1.name)
    project.write(
        "today.csv",
        "match_id,competition,model,pred_margin,home_score,away_score\nG4,Made-up cup,trees,9,80,71\n",
    )
    project.ok("snapshot", "today.csv")
    project.ok("build")
    project.ok("verify", "--site", "site")
    assert contents(first) == contents(FORMAT_1)
    report = json.loads(project.read("site/report.json"))
    summary = report["tables"]["summary"][0]
    # G4's sealed margin of 7 stands, so the errors are −8, 3, 9 and −2.
    assert (summary["rmse"], summary["n_sealed_before_kickoff"]) == (pytest.approx((158 / 4) ** 0.5), 3)
    assert report["preregistration"]["sealed_at"] == "2026-03-02T12:00Z"
    assert report["record"]["totals"] == {"result_corrected": 1, "superseded": 1}
    assert {row["reason"]: row["n"] for row in report["tables"]["quotes"]} == {"usable": 3}
