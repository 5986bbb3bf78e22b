"""The project as a whole: the direction of its imports, its wheel, and the examples in its docs."""

import ast
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from pages import page_text

ROOT = Path(__file__).parents[1]
# Each may import only from those before it.
LAYERS = [
    *("errors", "project", "stats", "schema", "ingest", "scoring", "snapshot", "report", "diff", "charts"),
    *("site", "baselines", "pipeline", "api", "cli", "__main__"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_only_backwards():
    for path in (ROOT / "site_builder").rglob("*.py"):
        layer = path.relative_to(ROOT / "site_builder").parts[0].removesuffix(".py")
        names = [name.split(".") for name in imports(path)]
        ours = {name[1] for name in names if name[0] == "site_builder"} - {"__version__"}
        assert all(LAYERS.index(other) <= LAYERS.index(layer) for other in ours), path
        assert "baselines" not in ours or layer == "baselines" or path.name == "replay.py", path
        if layer == "stats":
            assert ours <= {"stats"} and not {"pandas", "pathlib"} & {name[0] for name in names}, path


def test_help_imports_nothing_heavy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "site_builder", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "snapshot" in run.stdout and not re.search("numpy|pandas|jinja2|yaml", run.stderr)


def test_the_wheel_builds_a_site_outside_the_checkout(project, league):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", project.folder],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(project.folder.glob("*.whl"))) as wheel:
        wheel.extractall("installed")
    project.write("work/ledger.csv", league)
    script = (
        "import sys, site_builder.cli as cli; assert 'installed' in cli.__file__; "
        "sys.exit(cli.main(['init']) or cli.main(['build', 'ledger.csv']))"
    )
    subprocess.run(
        [sys.executable, "-c", script],
        cwd="work",
        env=os.environ | {"PYTHONPATH": str(project.folder / "installed")},
        check=True,
    )
    assert "Brier score" in page_text("work/site/about.html")
    assert list(project.folder.glob("work/site/static/fonts/*.woff2"))


@pytest.mark.parametrize("page", ["guide.md", "customising.md"])
def test_examples_in_the_docs_run(project, page):
    """A block whose title names a file is written, and shell and Python blocks are run, in order."""
    project.write("picks.csv", (ROOT / "examples/picks.csv").read_bytes())
    blocks = re.findall(
        r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```',
        (ROOT / "docs" / page).read_text(encoding="utf-8"),
        re.DOTALL | re.MULTILINE,
    )
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed, ran = "", 0
    for language, title, body in blocks:
        if title:
            project.write(title, body)
        elif language in ("sh", "python"):
            run = subprocess.run(
                ["sh", "-ec", body] if language == "sh" else [sys.executable, "-c", body],
                env=environment,
                capture_output=True,
                text=True,
            )
            assert run.returncode == (2 if "# stops" in body else 0), run.stderr
            printed, ran = run.stderr + run.stdout, ran + 1
        elif language == "text":
            assert all(line in printed for line in body.splitlines()), printed
    assert ran and (project.folder / "site/index.html").exists()


def test_links_between_the_docs_resolve():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / link).exists(), (page.name, link)
