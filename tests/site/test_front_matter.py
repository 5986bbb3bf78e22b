"""The settings at the top of a page, as people type them."""

import pytest

from site_builder.site.sources import load_sources


@pytest.mark.parametrize("top", ["---\ntitle: Mine\n---\n", "\n--- \ntitle: Mine \n---\t\n"])
def test_stray_spaces_do_not_turn_front_matter_into_text(project, top):
    project.write("content/essay.md", f"{top}Above\n\n---\n\nBelow\n")
    sources = load_sources(project.folder)
    assert [page.title for page in sources.pages if page.url == "essay.html"] == ["Mine"]
    assert sources.templates["content/essay.md"].text == "\n" * top.count("\n") + "Above\n\n---\n\nBelow\n"
