"""Finding a reading that passes every check, so that the line we print is one that works."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from site_builder.errors import InputError, quietly
from site_builder.ingest.doubt import Doubt, Way, as_options
from site_builder.project.settings import Reading

log = logging.getLogger(__name__)

MAX_TRIALS = 24

# Reads and checks the files under some options. It returns the ways to read columns that it ignored.
Attempt = Callable[[Reading], Sequence[Way]]


def with_tried_line(doubt: Doubt, attempt: Attempt, given: Reading) -> InputError:
    """One message for this doubt and all those behind it."""
    search = _Search(attempt, given)
    if found := search.settle(doubt, {}):
        found = search.extend(found, found.unread)
        return InputError(
            "\n".join(dict.fromkeys(found.doubts))
            + "\nThis reading passes every check. If it is what you mean, add it to the command:"
            + f"\n    {as_options(found.way)}"
        )
    if not search.failures or search.failures[0].problems[0].splitlines()[0] in str(doubt):
        return InputError(str(doubt))
    # Another stage's line to paste would be only a part of the answer.
    blocker = str(search.failures[0]).replace("\n    --", " --")
    return InputError(f"{doubt}\nThe likeliest reading was tried, and does not pass:\n{blocker}")


def point_out(unread: Sequence[Way], attempt: Attempt, given: Reading) -> None:
    """For a reading that passed, but ignored columns that look useful."""
    if way := _Search(attempt, given).extend(_Passed({}, (), ()), unread).way:
        log.warning(f"Some ignored columns look useful. To read them, add:\n    {as_options(way)}")


@dataclass(frozen=True)
class _Passed:
    way: Way
    doubts: tuple[str, ...]
    unread: Sequence[Way]


@dataclass
class _Search:
    """Depth first, since settling one doubt brings the next to light."""

    attempt: Attempt
    given: Reading
    tried: list[Way] = field(default_factory=lambda: [{}])
    failures: list[InputError] = field(default_factory=list)

    def settle(self, doubt: Doubt, chosen: Way) -> _Passed | None:
        for way in doubt.ways:
            if found := self._try(self._merged(chosen, way)):
                return replace(found, doubts=(str(doubt), *found.doubts))
        return None

    def extend(self, passed: _Passed, unread: Sequence[Way]) -> _Passed:
        """With each further column that leaves the reading sound, and raises no new doubt."""
        queue = list(unread)
        for way in queue:
            is_free = not (way.keys() & passed.way.keys() or set(way.values()) & set(passed.way.values()))
            if is_free and (found := self._try(self._merged(passed.way, way), settles=False)):
                passed = replace(passed, way=found.way)
                # Reading one column may unsettle another, as a pick does a chance that names no side.
                queue += [other for other in found.unread if other not in queue]
        return passed

    def _try(self, way: Way, settles: bool = True) -> _Passed | None:
        if way in self.tried or len(self.tried) > MAX_TRIALS:
            return None
        self.tried.append(way)
        try:
            with quietly():
                return _Passed(way, (), self.attempt(_applied(self.given, way)))
        except InputError as error:
            # Without its traceback, which would keep the whole trial's tables alive.
            failure = error.with_traceback(None)
        if settles and isinstance(failure, Doubt) and (found := self.settle(failure, way)):
            return found
        self.failures.append(failure)
        return None

    def _merged(self, chosen: Way, way: Way) -> Way:
        """A column that gains a field loses the one that it had."""
        moved = {label for key, label in way.items() if label and not key.startswith("--")}
        undone = {key: "" for key, label in self.given.map if label in moved}
        return undone | {key: label for key, label in chosen.items() if label not in moved} | dict(way)


def _applied(given: Reading, way: Way) -> Reading:
    settings: dict[str, Any] = {
        key[2:].replace("-", "_"): value for key, value in way.items() if key.startswith("--")
    }
    columns = [(key, label) for key, label in way.items() if not key.startswith("--")]
    return replace(given, map=(*given.map, *columns), **settings)
