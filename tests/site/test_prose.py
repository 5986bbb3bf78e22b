"""A project's own essays, terms and templates."""

import pytest
from pages import page_text, parse, terms_linked, text_of

from site_builder.project.overrides import DEFAULTS
from site_builder.site.glossary import load_glossary

ESSAY = r"""# My essay

We scored {{ summary.n_scored }} games, for $50k to $60k. The volatility gate is a gate. A pit is no PIT.
RMSE twice: RMSE. `log-loss` in code, \(\text{bias} * a_1 * b_2\) in a formula,
[Brier score](ledger.html) in a link.
The model is {{ model }}, and here is the [[edge]] and my Hunch, café σ.

## Bias in a heading

RMSE again.

$$\frac{a}{b}$$

```
\(not maths\) and [[no link]] <a href="nowhere.html">
```

{{ table("cumulative") }}

![A picture](dot.svg)
"""
TERMS = """revised: 2030-01-05
terms:
  - {term: Hunch, formal: A prior., plain: A feeling., where: essay.html}
  - {term: rmse, formal: Mine., plain: My own meaning.}
"""


@pytest.fixture
def ledger(project, league):
    return project.write("ledger.csv", league.assign(model="Elo"))


def test_an_essay_gets_live_figures_formulas_and_glossary_links(project, ledger):
    project.write("content/essay.md", ESSAY.replace("\n", "\r\n"))
    project.write("content/dot.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    project.write("glossary.yaml", TERMS)
    project.ok("build", ledger)
    essay = parse("site/essay.html").find(".//main")
    assert "We scored 560 games, for $50k to $60k." in text_of(essay)
    assert terms_linked(essay) == [
        *[("volatility gate", "volatility-gate"), ("PIT", "pit"), ("RMSE", "rmse"), ("edge", "edge")],
        *[("Hunch", "hunch"), ("σ", "sigma"), ("RMSE", "rmse")],
    ]
    assert essay.find(".//a[@href='glossary.html#rmse']").get("data-plain") == "My own meaning."
    assert len(essay.findall(".//{http://www.w3.org/1998/Math/MathML}math")) == 2
    assert r"\(not maths\) and [[no link]]" in text_of(essay)
    assert (project.folder / "site/dot.svg").exists()
    assert "My essay" in text_of(parse("site/index.html").find(".//header/nav"))
    glossary = project.read("site/glossary.html")
    assert "Last revised 2030-01-05" in glossary and 'href="essay.html#bias-in-a-heading"' in glossary


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("[a](missing.html)", "missing.html"),
        ("[a](calibration.html#sigmma)", 'Did you mean "sigma"'),
        ("[[Brier scoer]]", 'Did you mean "Brier score"'),
        (r"\(\fracc{a}{b}\)", "fracc"),
        ("{{ summary.rsme }}", "rsme"),
        ("{{ table('cumulatve') }}", 'Did you mean "cumulative"'),
        ("{% if %}", "Expected an expression"),
        ("{{ 1 / 0 }}", "division by zero"),
    ],
)
def test_a_mistake_in_a_page_fails_the_build_and_names_its_line(project, ledger, line, says):
    project.write("content/essay.md", f"---\ntitle: Mine\n---\n# Essay\n\n{line}\n")
    message = project.error("build", ledger)
    assert "essay.md, line 6" in message and says in message
    assert not (project.folder / "site").exists()


def test_a_broken_link_in_the_glossary_names_its_line(project, ledger):
    project.write(
        "glossary.yaml",
        "terms:\n  - term: Hunch\n    formal: A.\n    plain: B.\n    where: ledger.html#nothing\n",
    )
    assert "glossary.yaml, line 5" in project.error("build", ledger)


def test_pages_words_and_templates_are_replaced_file_by_file(project, ledger):
    project.write("content/calibration.md", "# Mine\n\n{{ badge('not_measurably_off') }}\n")
    project.write("content/_words.yaml", "good: {not_measurably_off: fine by me}\n")
    project.write("templates/static/site.css", "body { color: teal }")
    project.ok("build", ledger)
    assert page_text("site/calibration.html") == "Mine fine by me"
    assert project.read("site/static/site.css") == "body { color: teal }"
    assert "Scores" in page_text("site/ledger.html")
    assert "calibration.html#" not in project.read("site/glossary.html")


def test_glossary_defines_the_fields_terms_under_distinct_stable_anchors():
    glossary = load_glossary([DEFAULTS / "glossary.yaml"])
    names = [
        "Brier score",
        "Calibration",
        "CLV",
        "Confidence interval",
        "De-vigging",
        "Dixon-Coles correction",
        "Divergence",
        "Edge",
        "Elo rating",
        "Gate",
        "Kill criterion",
        "Log-loss",
        "M★",
        "Monte Carlo simulation",
        "Poisson model",
        "Pre-registration",
        "RPS",
        "Snapshot",
        "Volatility gate",
        "RMSE",
        "Bias",
        "sd(z)",
        "Mean gate",
        "σ gate",
        "Bootstrap",
        "Walk-forward",
        "PIT",
        "CRPS",
    ]
    assert len({glossary.find(name).anchor for name in names}) == len(names)
    assert [glossary.find(name).anchor for name in ("M★", "σ gate", "gate")] == [
        "m-star",
        "sigma-gate",
        "gate",
    ]
