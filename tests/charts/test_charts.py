import re
from xml.etree import ElementTree

import pytest
import vl_convert

from site_builder import api
from site_builder.charts import RECIPES, inputs, kinds
from site_builder.charts.studio import Studio

CHANCES = '{"runs": 100, "rounds": ["Final"], "teams": {"A class=\\"x\\" 1.23456": [0.6], "B": [0.4]}}'
# Pages make these themselves, from a history or from two reports.
PAGE_TABLES = {
    "history_figure": [
        {"id": f"2026-03-0{day}T12:00Z", "metric": "rmse", "value": 10 + day / 10} for day in (1, 2, 5)
    ],
    "before_and_after": [
        {"metric": "sd_z", "when": when, "cutoff": cutoff, "value": value + cutoff / 100}
        for when, value in (("before", 1.0), ("after", 1.1))
        for cutoff in (5, 6, 7)
    ],
}


@pytest.fixture(scope="module")
def studio():
    with Studio() as studio:
        yield studio


@pytest.fixture
def tables(project, league):
    league = league.assign(home_price=1.9, away_price=1.9, **{"p_over_141.5": league["pred_total"] / 290})
    files = project.write("ledger.csv", league), "--tournament", project.write("t.json", CHANCES)
    return project.tables(*files) | PAGE_TABLES


def marks(svg):
    """Each text and outline, and its place to a tenth of a pixel or so."""
    drawn = (
        element
        for element in ElementTree.fromstring(svg).iter()
        if element.tag.endswith(("text", "line", "path")) and not element.get("class", "").endswith("ground")
    )
    return [
        (
            "".join(element.itertext()) or element.get("aria-label", ""),
            [
                float(n)
                for n in re.findall(
                    r"-?[\d.]+(?:e-\d+)?", element.get("transform", "") + element.get("d", "")
                )
            ],
        )
        for element in drawn
    ]


def test_every_kind_is_valid_vega_lite_and_is_drawn_as_altair_would_draw_it(studio, tables):
    """A build skips Altair's validation, and compiles each design once, to save time."""
    for name in RECIPES:
        spec = getattr(kinds, name)(*inputs(name, tables)).chart().to_dict(validate=True)
        expected = marks(vl_convert.vegalite_to_svg(spec))
        assert len(expected) > 10, name
        assert marks(studio.draw(name, tables).result()) == [
            (text, pytest.approx(place, abs=0.01)) for text, place in expected
        ], name


def test_charts_that_share_a_design_show_their_own_points(studio):
    for share, shown in ((0.25, "25.0%"), (0.4, "40.0%")):
        bins = [{"low": 0.0, "high": 0.5, "share": share}, {"low": 0.5, "high": 1.0, "share": 1 - share}]
        svg = studio.draw("pit", {"pit": bins}).result()
        assert re.findall("<title>0% to 50%: (.*?) of games", svg) == [shown]


def test_a_notebooks_chart_holds_its_data_and_is_its_own_to_change(project, league):
    report = api.report(league)
    chart = report.chart("pit")
    assert [bar["y"] for bar in chart.to_dict()["datasets"]["bars"]] == report["pit"]["share"].tolist()
    chart.layer[0].mark.color = "red"
    assert report.chart("pit").layer[0].mark.color != "red"


def test_a_history_of_one_day_names_that_day(studio):
    figures = [{"id": f"2026-03-02T{hour}:00Z", "metric": "rmse", "value": hour / 2} for hour in (10, 15)]
    assert ">2 Mar 2026<" in studio.draw("history", {"history_figure": figures}).result()
