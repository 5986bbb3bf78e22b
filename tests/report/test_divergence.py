"""Gaps to the market in matches that are still to come. The games are made up."""

import pytest
from pages import page_text

MATCH = "match_id,kickoff,home,away,{}\nM1,2026-05-02T19:00Z,Ayr,Bath,{}\n"
NOW = "--as-of", "2026-05-01T19:00Z"


def test_goal_questions_have_their_edges(project):
    project.write("l.csv", MATCH.format("p_over_2.5,p_btts", "0.8,0.4"))
    project.write(
        "o.csv",
        "match_id,total_line,over_price,under_price,btts_yes_price,btts_no_price\nM1,2.5,1.9,1.9,1.9,1.9\n",
    )
    edges = project.tables("l.csv", "--odds", "o.csv", *NOW)["question_divergence"]
    assert {row["question"]: row["edge"] for row in edges} == pytest.approx({"over_2.5": 0.3, "btts": -0.1})
    project.ok("build", "l.csv", "--odds", "o.csv", *NOW)
    said = "Over 2.5 goals: in Ayr v Bath, the model gives it 80.0% and the market 50.0%"
    assert said in page_text("site/divergence.html")


@pytest.mark.parametrize(("still_quoting", "lines"), [("old", [3]), ("new", [])])
def test_a_line_goes_with_the_book_that_stopped_quoting_the_match(project, still_quoting, lines):
    project.write("l.csv", MATCH.format("pred_margin,p_home", "1,0.6"))
    project.write(
        "o.csv",
        "match_id,book,quoted_at,spread_line,home_price,away_price\nM1,old,2026-03-01T10:00Z,-3,1.5,2.6\n"
        f"M1,{still_quoting},2026-05-01T10:00Z,,1.9,1.9\n",
    )
    tables = project.tables("l.csv", "--odds", "o.csv", *NOW)
    assert [row["market_line"] for row in tables["line_divergence"]] == lines
    assert tables["divergence"][0]["q_market"] == pytest.approx(0.5)
