"""A page on its way to being written."""

from dataclasses import dataclass
from typing import Any

from site_builder.site.prose import Section, Stash
from site_builder.site.sources import Page
from site_builder.site.views import View


@dataclass(frozen=True)
class Draft:
    """A page's body, with its values and charts still as tokens."""

    page: Page
    view: View
    html: str
    sections: list[Section]
    stash: Stash
    context: dict[str, Any]
    in_nav: bool

    @property
    def url(self) -> str:
        return self.view.folder + self.page.url

    @property
    def title(self) -> str:
        return self.page.title or next(
            (section.title for section in self.sections if section.level == 1),
            self.page.url.removesuffix(".html"),
        )
