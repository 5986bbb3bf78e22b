"""A project's own files: what is published of them, and what they change."""

import csv
import json
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
from jinja2 import Environment
from pages import parse, text_of

from site_builder.charts import RECIPES
from site_builder.site.assets import DOCUMENTS
from site_builder.site.compile_ahead import compile_ahead
from site_builder.site.sources import load_sources
from site_builder.site.templating import Templates

GAMES = "pred_margin,actual_margin\n3,7\n-2,1\n"
PRIVATE = [
    *(
        "content/essay.md~",
        "content/essay.md.bak",
        "content/#draft.md#",
        "content/notes.txt",
        "content/odds.csv",
    ),
    *("content/photo.png~", "content/NOTES", "templates/static/site.css.orig", "templates/static/odds.xlsx"),
]


def rows_of(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_only_assets_and_linked_documents_are_published_and_the_rest_is_named(project):
    for name in PRIVATE:
        project.write(name, "top secret")
    public = ["photo.JPG", "img/plot.svg", "robots.txt", "my picks.csv"]
    for name in public:
        project.write(f"content/{name}", "public")
    project.write("content/essay.md", "# Essay\n[My picks](my%20picks.csv)")
    said = project.ok("build", project.write("games.csv", GAMES)).err
    assert [name for name in PRIVATE if f"Skipped {name}:" not in said] == []
    assert said.count("Skipped") == len(PRIVATE)
    assert not any(b"top secret" in path.read_bytes() for path in Path("site").rglob("*") if path.is_file())
    assert [project.read(f"site/{name}") for name in public] == ["public"] * 4
    project.write("content/essay.md", "[Old](essay.md.bak)")
    assert "kind of file that is not published" in project.error("build", "games.csv")


def test_a_caption_alone_and_a_small_style_sheet_change_only_themselves(project, league):
    project.write("content/_tables.yaml", "cumulative: {caption: Mine}\ngates: {caption: Also mine}")
    project.write("content/essay.md", '{{ table("cumulative") }}\n\n{{ table("gates") }}')
    project.write("templates/static/custom.css", ":root { --accent: teal }")
    project.ok("build", project.write("ledger.csv", league))
    page = parse("site/essay.html")
    cumulative, gates = map(text_of, page.iter("table"))
    assert cumulative.startswith("Mine") and "RMSE" in cumulative
    assert gates.startswith("Also mine") and "mean gate" in gates
    styles = [link.get("href") for link in page.iter("link") if link.get("rel") == "stylesheet"]
    assert styles == ["static/site.css", "static/custom.css"]


@pytest.mark.parametrize("call", ['summary|span("rmsee")', 'tables.left_out[0]|span("n")'])
def test_an_interval_that_a_row_lacks_is_an_error(project, league, call):
    project.write("content/essay.md", "# Essay\n{{ " + call + " }}")
    assert "essay.md, line 2: this row has no interval" in project.error(
        "build", project.write("l.csv", league)
    )


def test_every_row_of_the_report_can_be_downloaded_and_a_pages_table_is_written_once(project, league):
    project.write("content/essay.md", '{{ table("picked", tables.buckets[:2]) }}')
    project.ok("build", project.write("ledger.csv", pd.concat([league, league[:400].assign(model="other")])))
    for name, rows in json.loads(project.read("site/report.json"))["tables"].items():
        assert not rows or len(rows_of(f"site/data/all/{name}.csv")) == len(rows), name
    assert parse("site/essay.html").find(".//a[@download]").get("href") == "data/buckets.csv"
    assert {row["model"] for row in rows_of(next(Path("site").glob("*/data/buckets.csv")))} == {"other"}


def test_an_essay_may_show_any_table_of_the_report(project, league):
    project.write("content/essay.md", "{% for name in tables %}\n{{ table(name) }}\n\n{% endfor %}")
    project.ok("build", project.write("ledger.csv", league))
    shown = {table.get("id"): text_of(table) for table in parse("site/essay.html").iter("table")}
    assert "excess kurtosis" in shown["table-tails"] and "power-rating" in shown["table-scoreboard"]


def test_a_large_download_comes_in_parts_of_whole_rows(project, league, monkeypatch):
    project.write("content/essay.md", "{% for part in ledger_parts %}[Part]({{ part }}) {% endfor %}")
    project.write("ledger.csv", league.assign(note='A "quoted",\nbroken line'))
    project.ok("build", "ledger.csv", "--group-by", "note")
    whole = rows_of("site/data/ledger.csv")
    monkeypatch.setattr("site_builder.site.download.PART_BYTES", 20_000)
    monkeypatch.setattr("site_builder.schema.csv_form.BATCH_ROWS", 7)
    project.ok("build", "ledger.csv", "--group-by", "note")
    parts = [Path("site", link.get("href")) for link in parse("site/essay.html").findall(".//main//a")]
    assert len(parts) > 2 and max(part.stat().st_size for part in parts) < 21_000
    assert [row for part in parts for row in rows_of(part)] == whole


def test_docs_name_every_chart_and_kind_of_document():
    manual = (Path(__file__).parents[2] / "docs/customising.md").read_text(encoding="utf-8")
    assert [name for name in (*RECIPES, *DOCUMENTS) if f"`{name}`" not in manual] == []


def test_a_link_to_a_section_that_the_data_leaves_out_goes_to_the_top_of_its_page(project):
    project.write("content/_part.md", "## Included {#included}")
    project.write(
        "content/other.md",
        '# Other\n{% if false %}\n## Later {#later}\n{% include "_part.md" %}\n{% endif %}',
    )
    project.write("content/essay.md", "[A](other.html#later) [B](other.html#included)")
    project.ok("build", project.write("games.csv", GAMES))
    assert [link.get("href") for link in parse("site/essay.html").findall(".//main//a")] == ["other.html"] * 2
    project.write("content/essay.md", "[A](other.html#latre) [B](essay.html#included)")
    assert project.error("build", "games.csv").count("goes to an anchor") == 2


def test_a_projects_frame_may_link_to_the_same_page_in_every_view(project):
    links = '{% for other in views %}<a href="{{ root }}{{ other.folder }}{{ page.url }}">A</a>{% endfor %}'
    project.write("templates/page.html", "{% if page.each_model %}" + links + "{% endif %}{{ body }}")
    project.ok("build", project.write("l.csv", "model,pred_margin,actual_margin\na,3,7\nb,-2,1\n"))
    assert project.read("site/ledger.html").count('ledger.html">A') == 2
    assert project.read("site/games.html").count('games.html">A') == 1


def test_templates_compiled_ahead_are_used_only_while_their_text_is_the_same(project):
    project.write("templates/chart.html", "First {{ 1 + 1 }}")
    with compile_ahead(Path()) as wait:
        compiled = wait()
    sources = load_sources(Path())
    assert len(compiled) == len(sources.templates)
    with patch.object(Environment, "compile", side_effect=AssertionError):
        assert Templates(sources, compiled).html.get_template("chart.html").render() == "First 2"
    project.write("templates/chart.html", "Second")
    assert Templates(load_sources(Path()), compiled).html.get_template("chart.html").render() == "Second"
