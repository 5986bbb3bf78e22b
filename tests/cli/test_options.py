from argparse import Namespace

import pytest

from site_builder.cli.options import settings_of
from site_builder.errors import InputError


def test_set_gives_any_setting_as_yaml_over_the_projects(project):
    project.write("site.yaml", "title: Mine\nmin_games: 3")
    settings = settings_of(Namespace(set=[("min_games", "18"), ("aliases", "{NO: New Orleans}")]))
    assert (settings.appearance.title, settings.scoring.min_games) == ("Mine", 18)
    assert dict(settings.reading.aliases) == {"NO": "New Orleans"}
    for name, text in (("min_games", "many"), ("min_gmes", "5")):
        with pytest.raises(InputError, match=f"--set {name}"):
            settings_of(Namespace(set=[(name, text)]))
