from contextlib import nullcontext

import pytest

from site_builder.charts.studio import Studio


@pytest.fixture(scope="session")
def studio():
    with Studio() as studio:
        yield studio


@pytest.fixture(autouse=True)
def builds_share_a_studio(monkeypatch, studio):
    """Starting one takes longer than building a small site."""
    monkeypatch.setattr("site_builder.cli.build.Studio", lambda: nullcontext(studio))
