"""The project as a whole: the direction of its imports, and the links in its docs."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Each may import only from those before it.
LAYERS = [
    *("errors", "project", "stats", "schema", "ingest", "scoring", "snapshot", "report", "diff", "sealing"),
    *("charts", "site", "baselines", "pipeline", "api", "cli", "__main__"),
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


def test_links_between_the_docs_resolve():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / link).exists(), (page.name, link)
