"""Every kind of page of the example site, in Chromium."""

import os
import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

PAGES = [
    "index",
    "games",
    "teams/copper-creek",
    "calibration",
    "ledger",
    "weak-spots",
    "divergence",
    "preregistration",
    "models",
    "methods",
    "history",
    "glossary",
    "three-way",
    "diff",
]
# Between them, these have all the colours and the wide layout's parts.
EVERY_STYLE = ["index", "calibration", "diff"]
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
HIDDEN_VERDICTS = """rows => rows
    .filter(row => row.querySelector('.verdict')?.getBoundingClientRect().right > 345)
    .map(row => row.textContent)"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Chromium is not installed, so pages cannot be tried in a browser"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, example_site):
    """Opens a page from disk. Afterwards, nothing may have failed or come from outside the site."""
    contexts, faults = [], []
    paths = {
        "three-way": next(example_site.glob("serie-a-poisson*/ledger.html")),
        "diff": example_site.parent / "diff.html",
    }

    def open_page(name, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page, path = contexts[-1].new_page(), paths.get(name, example_site / f"{name}.html")
        inside = (path.as_uri(), "data:") if name == "diff" else example_site.as_uri()
        page.on("request", lambda request: request.url.startswith(inside) or faults.append(request.url))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.mark.parametrize(
    ("name", "scheme", "width"),
    [(name, "dark", 360) for name in PAGES] + [(name, "light", 1280) for name in EVERY_STYLE],
)
def test_page_is_accessible_and_never_scrolls_sideways(visit, name, scheme, width):
    page = visit(name, color_scheme=scheme, viewport={"width": width, "height": 800})
    if name != "diff":
        page.evaluate(UNFOLD)
    assert page.evaluate(OVERFLOW) == 0
    violations = (
        Axe()
        .run(page, options={"runOnly": WCAG, "preload": False, "resultTypes": ["violations"]})
        .response["violations"]
    )
    assert [(violation["id"], violation["nodes"][0]["html"]) for violation in violations] == []


def test_without_script_tables_unfold_and_terms_explain_themselves_by_keyboard(visit):
    page = visit("calibration", java_script_enabled=False, viewport={"width": 360, "height": 800})
    page.locator("summary", has_text="buckets").press("Enter")
    assert page.locator("#table-buckets").is_visible()
    term = page.locator("a.term").first
    hint = "term => getComputedStyle(term, '::after').content"
    assert term.evaluate(hint) == "none"
    term.focus()
    assert term.get_attribute("data-plain") in term.evaluate(hint)
    assert page.evaluate(OVERFLOW) == 0


def test_tab_reaches_every_link_and_escape_dismisses_a_hint(visit):
    page = visit("index")
    page.evaluate("addEventListener('focusin', event => event.target.dataset.reached = 1)")
    for _ in range(page.locator("a:visible, summary, [tabindex]").count()):
        page.keyboard.press("Tab")
    assert page.locator("a:not([data-reached]):visible").count() == 0
    term = page.locator("a.term").first
    term.focus()
    page.keyboard.press("Escape")
    assert term.evaluate("term => getComputedStyle(term, '::after').display") == "none"


def test_a_phones_first_screen_has_the_answer_and_the_worst_flaw(visit):
    flaw = visit("index", viewport={"width": 360, "height": 740}).locator(".answer + .flaw").bounding_box()
    assert flaw["y"] + flaw["height"] <= 740


@pytest.mark.parametrize(
    "name", ["index", "calibration", "ledger", "three-way", "weak-spots", "divergence", "models", "history"]
)
def test_on_a_phone_verdicts_are_in_view_and_charts_are_legible(visit, name):
    page = visit(name, viewport={"width": 360, "height": 800})
    page.evaluate(UNFOLD)
    assert page.locator("tbody tr").evaluate_all(HIDDEN_VERDICTS) == []
    charts = page.locator("figure svg").all()
    assert charts or name == "divergence"
    for chart in charts:
        assert chart.get_attribute("aria-label") and chart.locator("title").count()
        boxes = chart.evaluate(
            "svg => [...svg.querySelectorAll('text')].map(text => text.getBoundingClientRect().toJSON())"
        )
        assert all(
            box["height"] >= 11 and box["left"] >= 0 and box["right"] <= 360 for box in boxes if box["width"]
        )


def column(page, table, place):
    return page.locator(f"#table-{table} tbody tr:visible > :nth-child({place})").all_inner_texts()


def test_the_filter_keeps_rows_with_every_word_and_hides_emptied_tables(visit):
    page = visit("games", viewport={"width": 360, "height": 800})
    every = column(page, "upcoming-games", 2)
    page.get_by_role("searchbox").fill("CREEK copper")
    wanted = [game for game in every if "Copper" in game and "Creek" in game]
    assert wanted and column(page, "upcoming-games", 2) == wanted
    assert column(page, "all-teams", 1) == ["Copper Creek"]
    page.get_by_role("searchbox").fill("nobody")
    assert page.locator("output").inner_text() == "0 found" and not page.locator("h2:visible").count()
    page.get_by_role("searchbox").fill("")
    assert column(page, "upcoming-games", 2) == every


def test_columns_sort_by_keyboard(visit):
    page = visit("games")
    teams = page.locator("#table-all-teams")
    for order in ("ascending", "descending"):
        teams.get_by_role("button", name="Bias").press("Enter")
        biases = [float(cell.split()[-1].replace("−", "-")) for cell in column(page, "all-teams", 4)]
        assert biases == sorted(biases, reverse=order == "descending") and min(biases) < 0 < max(biases)
        assert teams.locator("[aria-sort]").get_attribute("aria-sort") == order
    upcoming, dates = page.locator("#table-upcoming-games"), column(page, "upcoming-games", 1)
    upcoming.get_by_role("button", name="Forecast").press("Space")
    chances = [int(re.search(r"(\d+)%", cell)[1]) for cell in column(page, "upcoming-games", 3)]
    assert chances == sorted(chances)
    upcoming.get_by_role("button", name="Date").press("Enter")
    assert column(page, "upcoming-games", 1) == dates


def test_without_script_a_phone_reaches_a_teams_games_in_two_taps(visit):
    page = visit("index", java_script_enabled=False, viewport={"width": 360, "height": 800})
    page.locator(".masthead").get_by_role("link", name="Games").click()
    assert not page.locator("input, button").count()
    page.locator("#table-all-teams").get_by_role("link", name="Copper Creek").click()
    page.wait_for_url("**/copper-creek.html")
    assert page.locator("#table-results-games td.s").last.is_visible() and page.evaluate(OVERFLOW) == 0


def test_on_paper_tables_fit_and_the_page_is_light(visit):
    page = visit("calibration", color_scheme="dark", viewport={"width": 700, "height": 900})
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert not page.locator(".masthead nav").is_visible()
    assert page.locator("#table-buckets").evaluate("table => table.checkVisibility()")
    assert page.evaluate(OVERFLOW) == 0
