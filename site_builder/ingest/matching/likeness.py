"""Which names look alike. Looks alone never join two teams; they only say where the schedule is consulted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping

Words = tuple[str, ...]

FILLERS = frozenset(("fc", "afc", "cf", "sc", "ac", "fk", "the", "of", "and", "de", "university"))
SHORT_FORMS = {"state": "st", "saint": "st", "utd": "united", "fort": "ft", "mount": "mt"}
# A name that adds one of these is another team's: Michigan State, West Virginia, Arsenal Women.
QUALIFIERS = re.compile(
    r"st|tech|am|central|(north|south)?(east|west)?(ern)?|w|women|womens|ladies|b|ii|u?\d\d?|reserves|youth"
)


def words_of(name: str) -> Words:
    """Without case, accents, punctuation or words such as FC."""
    bare = re.sub(r"[\u0300-\u036f'\u2019.&]", "", unicodedata.normalize("NFKD", name).casefold())
    words = [SHORT_FORMS.get(word, word) for word in re.findall(r"[^\W_]+", bare)]
    return tuple([word for word in words if word not in FILLERS] or words)


def alike_pairs(ones: Mapping[int, str], others: Mapping[int, str]) -> set[tuple[int, int]]:
    """The keys of each two names of which one shortens the other, as "Man Utd" does "Manchester United"."""
    left, right = ({key: words_of(name) for key, name in names.items()} for names in (ones, others))
    return {*_shortenings(left, right), *((one, other) for other, one in _shortenings(right, left))}


def are_alike(one: str, other: str) -> bool:
    words = words_of(one), words_of(other)
    return all(words) and (_shortens(*words) or _shortens(*words[::-1]))


def _shortenings(short: Mapping[int, Words], long: Mapping[int, Words]) -> Iterator[tuple[int, int]]:
    # An index of the words' beginnings saves comparing every name with every other.
    beginning_with = defaultdict(set)
    for key, words in long.items():
        for word in (*words, _initials(words)):
            for start in _beginnings(word):
                beginning_with[start].add(key)
    for key, words in short.items():
        candidates = min((beginning_with[word] for word in words), key=len, default=())
        yield from ((key, other) for other in candidates if _shortens(words, long[other]))


def _initials(words: Words) -> str:
    return "".join(word[0] for word in words)


def _beginnings(word: str) -> list[str]:
    """Team 1 is not short for Team 12."""
    return [word[:end] for end in range(1, len(word) + 1) if not word[end : end + 1].isdigit()]


def _shortens(short: Words, long: Words) -> bool:
    if len(short) == 1 and len(short[0]) > 1 and _initials(long).startswith(short[0]):
        return True
    found = 0
    for position, word in enumerate(long):
        if found < len(short) and short[found] in _beginnings(word):
            found += 1
        elif QUALIFIERS.fullmatch(word) and not (word == "st" and position == 0):
            return False
    return found == len(short)
