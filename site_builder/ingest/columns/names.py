"""What the words of a column's name say."""

import re
import unicodedata
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from site_builder.project.yaml_nodes import read_yaml
from site_builder.schema.spelling import plain, whole_letters

WORD = re.compile(r"(?<![A-Za-z])[vV]\d+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[%σ±]|[^\W\d_]+")
# Parts of a game and past meetings, whose letters would otherwise pass for a side.
NOT_THE_GAME = re.compile(r"(?<![a-z0-9])(h2h|[12][hx]|x2|f5|l\d+)(?![a-z0-9])", re.IGNORECASE)
# In `p1_win_prob` the p is a player, and in `p1` a probability.
NUMBERED_SIDE = re.compile(r"(?<![a-z])[ptf](?=[12][\W_])|(?<=[\W_])[ptf](?=[12]$)", re.IGNORECASE)
GOAL_LINE = re.compile(r"\b(?:over|o) (?:(\d+) |(\d))5\b")
LONGEST_WORD, LONGEST_NAME = 14, 200
SIDES = frozenset(("home", "draw", "away"))


@dataclass(frozen=True)
class Name:
    """Each word with its kind in words.yaml, or "" for none."""

    words: tuple[tuple[str, str], ...]

    @cached_property
    def says(self) -> frozenset[str]:
        return frozenset(kind for _, kind in self.words) - {"filler"}

    def words_outside(self, kinds: Set[str]) -> str:
        """What is left of `elo_home_prob` once it is known to be the home side's chance."""
        return "_".join(word for word, kind in self.words if kind not in kinds and kind != "filler")


@cache
def field_names() -> dict[str, list[str]]:
    """The plain names by which each field is commonly known, its own first."""
    listed = read_yaml(Path(__file__).with_name("names.yaml")).mapping()
    return {
        field: [plain(spelling) for spelling in (field, *others.texts())] for field, others in listed.items()
    }


@cache
def _kinds() -> dict[str, str]:
    listed = read_yaml(Path(__file__).with_name("words.yaml")).mapping()
    return {word: kind for kind, words in listed.items() for word in words.text().split()}


def _kind_of(word: str) -> str:
    return _kinds().get(word) or (_kinds().get(word.removesuffix("s"), "") if len(word) > 3 else "")


@lru_cache(4096)
def _unglued(word: str) -> list[str] | None:
    """The known words, of three letters or more, that make it up."""
    if word in _kinds():
        return [word]
    for end in range(min(len(word) - 3, LONGEST_WORD), 2, -1):
        if word[:end] in _kinds() and (rest := _unglued(word[end:])):
            return [word[:end], *rest]
    return None


def words_of(label: str) -> list[str]:
    """`homeWinProb`, `Home win prob` and `homewinprob` have the same words."""
    bare = "".join(
        c for c in unicodedata.normalize("NFKD", whole_letters(label)) if not unicodedata.combining(c)
    )
    bare = NOT_THE_GAME.sub("_half_", re.sub("(?i)1x2|money_? ?line", " ml ", bare))
    bare = re.sub("(?i)full[_ -]?time", " ft ", bare)
    bare = re.sub("(?i)ftag", " final away goals ", re.sub("(?i)fthg", " final home goals ", bare))
    words = map(str.lower, WORD.findall(bare[:LONGEST_NAME]))
    return [part for word in words for part in _unglued(word) or [word]]


def parse_name(label: str, sides: Mapping[str, str]) -> Name:
    """`sides` gives the kinds of the words by which this file tells its two sides apart."""
    words = words_of(NUMBERED_SIDE.sub("", label))
    # A letter or a digit is a side only where no word is: the 2 of `model_2_home_prob` is not.
    if any(len(word) > 1 and sides.get(word, _kinds().get(word)) in SIDES for word in words):
        sides = {word: kind for word, kind in sides.items() if len(word) > 1}
    # A side is a pick, unless it is the winning side.
    if {"result", "winner", "win", "actual"} & set(map(_kinds().get, words)):
        sides = {"side": "team", **sides}
    return Name(tuple((word, sides.get(word) or _kind_of(word)) for word in words))


def question_named(label: str) -> str | None:
    """The field that a name like `over_2.5_prob`, `p_over_25` or `p_btts` stands for."""
    text = " ".join(words_of(label))
    line = GOAL_LINE.search(text)
    says = parse_name(GOAL_LINE.sub("", text), {}).says - {"forecast", "score", "total"}
    if not says & {"chance", "percent"}:
        return None
    topic = says - {"chance", "percent"}
    if line and not topic:
        return f"p_over_{int(line[1] or line[2])}.5"
    return "p_btts" if topic == {"btts"} and not line else None
