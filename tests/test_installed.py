"""The wheel as users get it: built from the sdist, and installed with only its declared dependencies."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from pages import parse, terms_linked
from repositories import run

from site_builder.project import overrides

ROOT = Path(__file__).parents[1]


def link_dependencies(distribution, packages):
    """From the tests' own environment, which is quick and needs no network."""
    for requirement in map(Requirement, distribution.requires or ()):
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        needed = metadata.distribution(requirement.name)
        assert requirement.specifier.contains(needed.version), requirement
        names = {file.parts[0] for file in needed.files} - {"..", "__pycache__"}
        if new := [name for name in names if not (packages / name).exists()]:
            for name in new:
                (packages / name).symlink_to(needed.locate_file(name))
            link_dependencies(needed, packages)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Environment variables under which `site-builder` and `python` are the installed ones."""
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT)
    shutil.unpack_archive(next(folder.glob("*.tar.gz")), folder / "source")
    run(
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "-t",
        "wheel",
        "-d",
        folder,
        cwd=next(folder.glob("source/*")),
    )
    shutil.rmtree(folder / "source")

    venv.create(folder / "venv", symlinks=True)
    scripts, packages = (
        Path(sysconfig.get_path(name, "venv", {"base": folder / "venv"})) for name in ("scripts", "purelib")
    )
    wheel = next(folder.glob("*.whl"))
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        scripts / "python",
        "install",
        "--no-deps",
        "--no-index",
        wheel,
    )
    assert {path.name.partition("-")[0] for path in packages.iterdir()} == {"site_builder"}
    link_dependencies(metadata.PathDistribution(next(packages.glob("*.dist-info"))), packages)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return environment | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_example_site_is_the_checkouts_byte_for_byte(project, installed):
    shutil.copytree(ROOT / "snapshots", "snapshots")
    shutil.copy(ROOT / "site.yaml", "site.yaml")
    assert subprocess.run(["python", "-c", "import pytest"], env=installed, capture_output=True).returncode
    run("site-builder", "build", env=installed)
    run(sys.executable, "-m", "site_builder", "build", "--out", project.folder / "expected", cwd=ROOT)
    built, expected = contents(Path("site")), contents(Path("expected"))
    assert [name for name in sorted({*built, *expected}) if built.get(name) != expected.get(name)] == []
    assert terms_linked(parse("site/calibration.html"))
    terms = (ROOT / "glossary.yaml").read_text(encoding="utf-8").count("- term:")
    assert len(parse("site/glossary.html").findall(".//h3")) == terms


@pytest.mark.parametrize("page", ["guide.md", "customising.md"])
def test_examples_in_the_docs_run(project, installed, page):
    """A block whose title names a file is written, and shell and Python blocks are run, in order."""
    project.write("picks.csv", (ROOT / "examples/picks.csv").read_bytes())
    blocks = re.findall(
        r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```',
        (ROOT / "docs" / page).read_text(encoding="utf-8"),
        re.DOTALL | re.MULTILINE,
    )
    printed, ran = "", 0
    for language, title, body in blocks:
        if title:
            project.write(title, body)
        elif language in ("sh", "python"):
            done = subprocess.run(
                [language, "-ec" if language == "sh" else "-c", body],
                env=installed,
                capture_output=True,
                text=True,
            )
            assert done.returncode == (2 if "# stops" in body else 0), done.stderr
            printed, ran = done.stderr + done.stdout, ran + 1
        elif language == "text":
            assert all(line in printed for line in body.splitlines()), printed
    assert ran and (project.folder / "site/index.html").exists()


@pytest.mark.parametrize("missing", ["glossary.yaml", "content/_tables.yaml", "templates"])
def test_missing_default_is_an_error(project, league, monkeypatch, missing):
    for name in ("content", "templates"):
        shutil.copytree(ROOT / name, f"defaults/{name}")
    shutil.copy(ROOT / "glossary.yaml", "defaults")
    Path("defaults", missing).rename("gone")
    monkeypatch.setattr(overrides, "DEFAULTS", project.folder / "defaults")
    assert f"lacks its own {missing}" in project.error("build", project.write("ledger.csv", league[:5]))


def test_init_leaves_a_wheel_that_installs_the_same_files(project, installed):
    project.write(".github/site_builder-0.0.1-py3-none-any.whl", "older")
    run("site-builder", "init", env=installed)
    project.ok("init", "from-checkout")
    package = run("python", "-c", "import site_builder; print(*site_builder.__path__)", env=installed).strip()
    expected = {name: content for name, content in contents(Path(package)).items() if name.suffix != ".pyc"}
    for folder in (Path(), Path("from-checkout")):
        (wheel,) = folder.glob(".github/*.whl")
        options = "--no-deps", "--no-index", "--no-compile", "--target", folder / "again"
        run(sys.executable, "-m", "pip", "install", *options, wheel)
        assert contents(folder / "again/site_builder") == expected
        assert list(folder.glob("again/*/site-builder*"))
