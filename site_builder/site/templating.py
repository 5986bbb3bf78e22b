"""Jinja, set up for pages, with its errors turned into messages that name a line."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, TemplateSyntaxError, Undefined, pass_context
from jinja2.bccache import Bucket, BytecodeCache
from markupsafe import Markup, escape

from site_builder.errors import InputError, printable
from site_builder.site import formats
from site_builder.site.compile_ahead import Compiled
from site_builder.site.template_files import TemplateFile

# These bring in Markdown and pandas, which the process that compiles ahead does without.
if TYPE_CHECKING:
    from site_builder.site.prose import Stash
    from site_builder.site.sources import SiteSources

# The stash of the page being written.
current_stash: ContextVar["Stash"] = ContextVar("current_stash")


class Templates:
    """`prose` renders Markdown pages and `html` the templates. Each recompiles only what has changed."""

    def __init__(self, sources: "SiteSources", compiled: Compiled | None = None) -> None:
        self.sources = sources
        self.prose, self.html = environments(lambda name: self.sources.templates.get(name), compiled).values()
        self.condition = cache(self.html.compile_expression)

    @contextmanager
    def reporting_errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError):
            raise
        except TemplateSyntaxError as error:
            raise InputError(
                f"{error.filename or self.sources.paths[name]}, line {error.lineno}: {error.message}"
            ) from None
        except Exception as error:
            # A page may run any expression, so any exception can be its author's to fix.
            written = set(map(str, self.sources.paths.values()))
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in written
            ]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else self.sources.paths[name]
            raise InputError(
                f"{place}: {error} ({type(error).__name__}). Check the names and filters used there."
            ) from None


class _InMemory(BytecodeCache):
    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._compiled.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        assert bucket.code
        self._compiled[bucket.key, bucket.checksum] = bucket.code


def environments(
    find: Callable[[str], TemplateFile | None], compiled: Compiled | None
) -> dict[str, Environment]:
    """For each folder. They take code from `compiled`, and add to it."""

    def environment(folder: str, finalize: Callable[..., Any]) -> Environment:
        def load(name: str) -> tuple[str, str, Callable[[], bool]] | None:
            file = find(f"{folder}/{name}")
            return (file.text, str(file.path), lambda: find(f"{folder}/{name}") == file) if file else None

        made = Environment(
            loader=FunctionLoader(load),
            bytecode_cache=None if compiled is None else _InMemory(compiled),
            undefined=StrictUndefined,
            autoescape=True,
            finalize=finalize,
            trim_blocks=True,
            lstrip_blocks=True,
            optimized=False,
            # Jinja's own "{#" is how Markdown gives a heading its id.
            comment_start_string="{##",
            comment_end_string="##}",
        )
        made.filters |= formats.FILTERS
        return made

    return {"content": environment("content", _as_token), "templates": environment("templates", _as_text)}


def _as_text(value: Any) -> Any:
    if isinstance(value, Markup | Undefined):
        return value
    if value is None or isinstance(value, float):
        return formats.num(value, 2 if abs(value or 0) >= 10 else 3)
    return formats.count(value) if type(value) is int else printable(str(value))


@pass_context
def _as_token(_: Any, value: Any) -> Any:
    """What a macro returns is Markdown, and stays. Taking the context stops Jinja from calling this early."""
    return value if isinstance(value, Markup) else current_stash.get().keep(str(escape(_as_text(value))))
