"""Compiling the templates in another process, while the figures are made."""

import marshal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType

from site_builder.project import helper_process

# By the hashes of a template's name and of its text, so code is never used for a text that has changed.
Compiled = dict[tuple[str, str], CodeType]


@contextmanager
def compile_ahead(project: Path) -> Iterator[Callable[[], Compiled]]:
    """Gives a function that waits for the code. Whatever that lacks is compiled when it is needed."""

    def wait() -> Compiled:
        sent = process.communicate()[0]
        return {} if process.returncode else marshal.loads(sent)

    with helper_process.start(__name__, str(project), stdin=None) as process:
        try:
            yield wait
        finally:
            process.kill()


def work(project: str) -> None:
    # The charts have further to go, so they come first.
    helper_process.give_way(10)
    from site_builder.site.template_files import read_templates, site_files
    from site_builder.site.templating import environments

    compiled: Compiled = {}
    # The build meets any fault in a template for itself, and reports it.
    with suppress(Exception):
        files = read_templates(site_files(Path(project)))
        of_folder = environments(files.get, compiled)
        for name in files:
            folder, _, within = name.partition("/")
            of_folder[folder].get_template(within)
    with suppress(BrokenPipeError):
        sys.stdout.buffer.write(marshal.dumps(compiled))
        sys.stdout.flush()
