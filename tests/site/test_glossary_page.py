"""A reader keeps their competition and model on the way through the Glossary."""

from pathlib import Path

import pandas as pd
import pytest
from pages import parse, text_of

TERM = "terms:\n  - {term: Hunch, formal: 'See [how](methods.html).', plain: '![A](a.png)', where: [WHERE]}"
ESSAY = """---
each_model: true
---
# Essay
{% if competition == "Main" %}
## Only here {#only}
Its RMSE.
{% endif %}
"""


@pytest.fixture
def two_leagues(project, league):
    project.write("content/essay.md", ESSAY)
    project.write("content/a.png", b"picture")
    games = pd.concat([league.assign(competition="Main"), league[:300].assign(competition="Serie A")])
    return project.write("ledger.csv", games)


def where_links(page):
    lines = (line for line in parse(page).iter("p") if line.get("class") == "where")
    return [link.get("href") for line in lines for link in line.iter("a")]


def test_a_views_glossary_names_it_and_leads_only_to_its_own_sections(project, two_leagues):
    project.write("glossary.yaml", TERM.replace("WHERE", "'essay.html#only', methods.html"))
    project.ok("build", two_leagues)
    (folder,) = Path("site").glob("serie-a-*")
    terms = [link for link in parse(folder / "calibration.html").iter("a") if link.get("class") == "term"]
    assert {link.get("href").partition("#")[0] for link in terms} == {"glossary.html"}

    glossary = parse(folder / "glossary.html")
    assert text_of(glossary.find(".//main")).startswith("Serie A")
    assert glossary.find(".//img").get("src") == "../a.png"
    links = where_links(folder / "glossary.html")
    pages = {link.partition("#")[0] for link in links}
    assert {"calibration.html", "../methods.html"} <= pages
    assert not {"../calibration.html", "../ledger.html", "../index.html"} & pages
    assert "essay.html#only" not in links
    assert "essay.html#only" in where_links("site/glossary.html")


def test_a_packaged_link_to_an_absent_block_is_dropped_but_a_projects_own_is_an_error(project, two_leagues):
    project.write("content/calibration.md", "---\neach_model: true\n---\n# Nothing yet")
    project.write("content/ledger.md", "---\neach_model: true\nin_nav: 'false'\n---\n# Unlisted\nRMSE")
    project.ok("build", two_leagues)
    for page in Path("site").rglob("glossary.html"):
        links = where_links(page)
        assert links and not [link for link in links if "calibration.html#" in link or "ledger.html" in link]
    project.write("glossary.yaml", TERM.replace("WHERE", "'essay.html#nowhere'"))
    assert "glossary.yaml, line 2" in project.error("build", two_leagues)


def test_a_glossary_page_that_is_not_for_each_model_serves_them_all(project, two_leagues):
    entries = "{% for term in glossary.terms %}\n### {{ term.name }} {#{{ term.anchor|safe }}}\n"
    links = "{% for url, title in where(term) %}[{{ title }}]({{ url }}) {% endfor %}\n\n{% endfor %}"
    project.write("content/glossary.md", "# Terms\n" + entries + links)
    project.ok("build", two_leagues)
    assert list(Path("site").rglob("glossary.html")) == [Path("site/glossary.html")]
    assert 'href="calibration.html#' in project.read("site/glossary.html")
    assert 'href="../glossary.html#' in project.read(next(Path().glob("site/serie-a-*/calibration.html")))
