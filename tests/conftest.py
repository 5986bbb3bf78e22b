import gc
import json
import os
from contextlib import chdir, nullcontext
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings
from jinja2 import Environment

# As the command has it. It must be set before NumPy is imported, or the workers' threads fight for the cores.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from examples.simulate import simulate_ledger
from site_builder.charts.studio import Studio
from site_builder.cli import main

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

# pandas makes many objects and little garbage.
gc.set_threshold(100_000)

REAL_DATA = Path(__file__).parents[2] / "shared" / "data"


@dataclass
class Run:
    status: int
    out: str
    err: str


class Project:
    """An empty project folder, which is also the working directory."""

    def __init__(self, folder, capture):
        self.folder, self._capture = folder, capture

    def write(self, name, content):
        """Text, bytes or a DataFrame. Returns the name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if hasattr(content, "to_csv"):
            content = content.to_csv(index=False)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def run(self, *arguments):
        self._capture.readouterr()
        status = main([str(argument) for argument in arguments])
        return Run(status, *self._capture.readouterr())

    def ok(self, *arguments):
        run = self.run(*arguments)
        assert run.status == 0, run.err
        return run

    def error(self, *arguments):
        """The message of a command that must be refused."""
        run = self.run(*arguments)
        assert run.status == 2, run.err
        return run.err

    def tables(self, *arguments):
        return json.loads(self.ok("report", *arguments).out)["tables"]


@pytest.fixture(scope="session", autouse=True)
def templates_compiled_once():
    """Compiling them is most of a small build."""
    compile_afresh, compiled = Environment.compile, {}

    def compile_once(environment, source, *where, **options):
        key = (environment.finalize, repr(source), where, *options.items())
        if key not in compiled:
            compiled[key] = compile_afresh(environment, source, *where, **options)
        return compiled[key]

    with patch.object(Environment, "compile", compile_once):
        yield


@pytest.fixture(scope="session")
def studio():
    with Studio() as studio:
        yield studio


@pytest.fixture
def project(tmp_path, monkeypatch, capsys, studio):
    monkeypatch.chdir(tmp_path)
    # Starting other processes takes longer than building a small site.
    for module in ("cli.build", "cli.diff", "site.verify"):
        monkeypatch.setattr(f"site_builder.{module}.Studio", lambda: nullcontext(studio))
    monkeypatch.setattr("site_builder.cli.build.compile_ahead", lambda _: nullcontext(dict))
    return Project(tmp_path, capsys)


@pytest.fixture
def league():
    """A small simulated ledger in our own fields: two seasons of 20 teams, 660 games."""
    return simulate_ledger(seasons=2, teams=20).drop(columns=["true_margin", "true_total"])


@pytest.fixture
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the real data files are not on this machine")
    return REAL_DATA


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """What `make site` builds, with the page of `diff --html` beside it."""
    site = tmp_path_factory.mktemp("example").resolve() / "site"
    with chdir(Path(__file__).parents[1]):
        assert main(["build", "--out", str(site)]) == 0
        assert main(["diff", "--html", str(site.parent / "diff.html")]) == 1
    return site
