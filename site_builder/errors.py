"""The one error type that users see, and the pieces its messages are made of."""

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

MAX_LISTED = 10


class InputError(Exception):
    """Something the user can fix. Each problem says where it is and what to do."""

    def __init__(self, *problems: str, total: int = 0) -> None:
        self.problems = problems[:MAX_LISTED]
        self.total = max(total, len(problems))
        unlisted = self.total - len(self.problems)
        super().__init__("\n".join([*self.problems, *([f"… and {unlisted:,} more."] if unlisted else [])]))


class NewerFormatError(InputError):
    """The file may be sound, but a later release wrote it."""


class Problems:
    """Gathers the errors raised in `with` blocks, so that one run reports several."""

    def __init__(self) -> None:
        self._errors: list[InputError] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, InputError):
            self._errors.append(error)
        return isinstance(error, InputError)

    def raise_any(self) -> None:
        if self._errors:
            listed = [problem for error in self._errors for problem in error.problems]
            raise InputError(*listed, total=sum(error.total for error in self._errors))


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back the notes about reading files, where they were printed when the files were first read."""
    log = logging.getLogger("site_builder")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        yield
    finally:
        log.setLevel(level)


def printable(text: str) -> str:
    """Replace what could move a terminal's cursor or break a page."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def quoted(value: object) -> str:
    text = printable(str(value))
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'s' * (n != 1)}"


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists them."""
    options = list(choices)
    nearest = difflib.get_close_matches(word, options, n=1)
    if nearest:
        return f"Did you mean {quoted(nearest[0])}?"
    return f"Choose from: {printable(', '.join(options[:40]))}."
