"""YAML (and so JSON) with line numbers.

Scalars stay text until a caller asks for a type, because YAML 1.1 reads the team `NO` as false and the
time `03:47` as a number.
"""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from site_builder.errors import InputError, quoted, suggest
from site_builder.project.text import read_text

MAX_DEPTH = 20


@dataclass(frozen=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    file: str
    line: int
    key: str = ""

    @classmethod
    def of(cls, value: object, source: str, key: str = "") -> "Node":
        """Python values, so that options are checked by the same code as a file."""
        if isinstance(value, Node):
            return replace(value, key=key)
        if isinstance(value, Mapping):
            return cls(
                {str(name): cls.of(item, source, str(name)) for name, item in value.items()}, source, 0, key
            )
        if isinstance(value, list | tuple):
            return cls([cls.of(item, source, key) for item in value], source, 0, key)
        return cls(None if value is None else str(value), source, 0, key)

    def error(self, problem: str) -> InputError:
        line = f", line {self.line}" if self.line else ""
        key = f", key {quoted(self.key)}" if self.key else ""
        return InputError(f"{self.file}{line}{key}: {problem}")

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error("expected one value here, such as a name or a number.")
        return self.value

    def number(self, low: float = -math.inf, high: float = math.inf) -> float:
        try:
            number = float(self.text())
        except ValueError:
            raise self.error(f"{quoted(self.value)} is not a number. Write it in digits.") from None
        if not (math.isfinite(number) and low <= number <= high):
            wanted = f"of {low:g} or more" if math.isinf(high) else f"from {low:,} to {high:,}"
            raise self.error(f"{quoted(self.value)} is out of range. Use a number {wanted}.")
        return number

    def integer(self, low: int = 0) -> int:
        number = self.number(low, 10**9)
        if not number.is_integer():
            raise self.error(f"{quoted(self.value)} is not a whole number. Round it.")
        return int(number)

    def choice(self, choices: Collection[str]) -> str:
        if self.text() not in choices:
            raise self.error(f"{quoted(self.value)} is not known. {suggest(self.text(), choices)}")
        return self.text()

    def flag(self) -> bool:
        word = self.text().lower()
        if word not in ("true", "yes", "on", "false", "no", "off"):
            raise self.error(f"{quoted(self.value)} is neither true nor false. Use one of those.")
        return word in ("true", "yes", "on")

    def items(self) -> "list[Node]":
        """A list; one value stands for a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.value is None else [self]

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def mapping(
        self, allowed: Collection[str] | None = None, required: Collection[str] = ()
    ) -> "dict[str, Node]":
        """The entries that have a value."""
        if not isinstance(self.value, dict | None):
            raise self.error("expected `key: value` lines here, with a space after each colon.")
        entries = self.value or {}
        if allowed is not None:
            unknown = [
                str(node.error(f"there is no such key. {suggest(key, allowed)}"))
                for key, node in entries.items()
                if key not in allowed
            ]
            if unknown:
                raise InputError(*unknown)
        filled = {key: node for key, node in entries.items() if node.value is not None}
        for key in required:
            if key not in filled:
                raise self.error(f"`{key}` is missing. Add it.")
        return filled

    def text_mapping(self) -> dict[str, str]:
        return {key: node.text() for key, node in self.mapping().items()}


def read_yaml(path: Path) -> Node:
    return parse_yaml(read_text(path), str(path))


def parse_yaml(text: str, file: str) -> Node:
    # A web page's no-break spaces look like spaces, but neither indent a line nor end a key.
    text = re.sub(r"(?m)^[ \xa0]+|:\xa0", lambda found: found[0].replace("\xa0", " "), text)
    try:
        events = yaml.parse(text, Loader=yaml.CSafeLoader)
        documents = [
            _node(next(events), events, file, "", 0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{file}, line {line}: {error.problem}. Indent with spaces, close every bracket, and put "
            "quotes around text that holds a colon."
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise InputError(f"{file}, line {line}: there is a control character here. Delete it.") from None
    filled = [document for document in documents if document.value is not None]
    if len(filled) > 1:
        raise filled[1].error("a second document starts here. Delete the `---` above it.")
    return filled[0] if filled else Node(None, file, 1)


def _node(event: yaml.Event, events: Iterator[yaml.Event], file: str, key: str, depth: int) -> Node:
    line = event.start_mark.line + 1 if event.start_mark else 1
    here = Node(None, file, line, key)
    if isinstance(event, yaml.ScalarEvent):
        is_null = not event.style and event.value in ("", "~", "null")
        return here if is_null else Node(event.value, file, line, key)
    if isinstance(event, yaml.AliasEvent):
        raise here.error("YAML aliases (*name) are not read. Write the value out, in quotes if it is text.")
    if depth > MAX_DEPTH:
        raise here.error(f"this is nested past the limit of {MAX_DEPTH} levels.")
    items: list[Node] = []
    entries: dict[str, Node] = {}
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        first = _node(child, events, file, key, depth + 1)
        if isinstance(event, yaml.SequenceStartEvent):
            items.append(first)
            continue
        name = first.text()
        if name in entries:
            raise first.error(f"{quoted(name)} is already set on line {entries[name].line}. Keep one.")
        entries[name] = Node(_node(next(events), events, file, name, depth + 1).value, file, first.line, name)
    return Node(items if isinstance(event, yaml.SequenceStartEvent) else entries, file, line, key)
