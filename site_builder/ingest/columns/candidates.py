"""Which fields each column could be, from the words of its name and the look of its values."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from site_builder.ingest.columns.chance_sets import named_sets
from site_builder.ingest.columns.looks import looks_of
from site_builder.ingest.columns.names import Name, field_names, parse_name, question_named
from site_builder.ingest.columns.sides import Sides, names_sides
from site_builder.ingest.formats.sheet import Sheet
from site_builder.ingest.values.times import ZONES
from site_builder.schema import fields as f
from site_builder.schema.spelling import plain

ZONE_SUFFIX = re.compile(rf"[ _(]+(utc|{'|'.join(ZONES)})\)?(?:[ _]24h)?$", re.IGNORECASE)
# Not fields, since the name does not say whose they are.
CHANCE, FLAG = "chance", "flag"
# What a column that is named as a result is, if it was filled in before the game.
AS_FORECAST = {
    "home_score": "pred_home_score",
    "away_score": "pred_away_score",
    "score": "pred_score",
    "outcome": "pick",
}


@dataclass(frozen=True)
class Candidate:
    """A sure one is read. Any other is at most suggested, and its `tag` may be a model's name."""

    field: str
    column: int
    name: Name
    is_sure: bool
    tag: str = ""


@dataclass(frozen=True)
class Rule:
    """A name fits if it has a word of each kind that it `needs`, and the values have one of the `looks`.

    It is sure if its other words are of the kinds that it `may` have, and likely if they are `loose`.
    """

    field: str
    needs: str
    may: str
    looks: str
    loose: str = ""
    can_be_sure: bool = True


def _sided(field: str, needs: str, may: str, looks: str, loose: str = "", sure: bool = True) -> list[Rule]:
    sides = ("home", "draw", "away") if field in ("p_{}", "{}_price") else ("home", "away")
    return [Rule(field.format(side), f"{side} {needs}", may, looks, loose, sure) for side in sides]


OF_A_WIN = "win winner forecast team result game percent chance"
OF_A_MARGIN = "home score made margin diff spread game team"
OF_A_RESULT = "actual result game team win winner"
A_MODEL = "guess ml actual"
# The first rule that fits a column is the one that counts.
RULES = (
    *_sided("p_{}", "chance|percent", OF_A_WIN, "chance empty", A_MODEL),
    *_sided("p_{}", "win|forecast", "win forecast team", "fraction", A_MODEL),
    *_sided("p_{}", "", f"{OF_A_WIN} confidence", "chance", A_MODEL, sure=False),
    Rule("p_pick", "pick chance|percent", OF_A_WIN, "chance", A_MODEL),
    Rule("p_pick", "forecast winner chance|percent", OF_A_WIN, "chance", A_MODEL),
    Rule(CHANCE, "win chance|percent", "chance percent", "chance"),
    Rule(
        CHANCE, "chance|forecast|guess|confidence|percent", f"{OF_A_WIN} pick bet", "chance", A_MODEL, False
    ),
    Rule("total_sigma", "sigma total", "forecast score", "positive"),
    Rule("margin_sigma", "sigma", "forecast margin spread diff score", "positive fraction", "guess"),
    Rule("pred_total", "forecast total", "score game", "positive", "guess"),
    Rule("pred_margin", "forecast margin|diff|spread", OF_A_MARGIN, "number", f"{A_MODEL} win"),
    Rule("pred_margin", "guess margin|diff|spread", OF_A_MARGIN, "number", can_be_sure=False),
    Rule("pick", "forecast|pick home", "win winner team", "flag"),
    *_sided("pred_{}_score", "forecast", "score team", "positive fraction", "guess"),
    *_sided("pred_{}_score", "guess", "score team", "positive", sure=False),
    Rule("pred_score", "forecast|guess", "score result actual pick likeliest", "score", can_be_sure=False),
    Rule("pred_score", "pick", "likeliest", "score", can_be_sure=False),
    Rule("pick", "forecast|pick", "win winner result team ml actual", "side", "bet"),
    Rule("pick", "forecast", "win winner result", "flag"),
    Rule("pick", "bet", "team", "side", can_be_sure=False),
    Rule("pred_margin", "forecast|guess", "result", "signed", "ml", False),
    Rule("pred_total", "forecast|guess", "", "positive", can_be_sure=False),
    Rule("outcome", "home win|winner", OF_A_RESULT, "flag"),
    Rule("away_won", "away win|winner", OF_A_RESULT, "flag"),
    *_sided("{}_score", "score|actual", "actual result team game", "count", "total"),
    *_sided("{}_score", "score actual", "result team game", "empty"),
    *_sided("p_{}", "", "win forecast", "hundred", A_MODEL, sure=False),
    Rule("score", "score|actual|result", "game", "score"),
    Rule("pick_won", "correct", "pick forecast winner win result ml", "flag", "bet team"),
    Rule("pick_won", "pick|forecast|bet win|result", "ml", "flag", can_be_sure=False),
    Rule(FLAG, "actual|result|win|winner|status", OF_A_RESULT, "flag"),
    Rule("outcome", "actual|result|winner|win", f"{OF_A_RESULT} id pick", "side sign"),
    Rule("outcome", "home result", OF_A_RESULT, "flag", can_be_sure=False),
    Rule("away_won", "away result", OF_A_RESULT, "flag", can_be_sure=False),
    *_sided("{}_score", "result", "team", "count"),
    Rule("actual_total", "actual total", "score game result", "count"),
    Rule("actual_margin", "margin|diff", f"{OF_A_MARGIN} actual result", "whole"),
    Rule("actual_margin", "result", "actual game home", "whole"),
    Rule("actual_margin", "actual", OF_A_MARGIN, "whole", can_be_sure=False),
    Rule("pred_margin", "margin", "home", "signed", "ml actual", False),
    Rule("pick_margin", "margin", "", "uneven", can_be_sure=False),
    *_sided("{}_price", "odds|ml", "team win", "price"),
    Rule("issued_at", "forecast|made time|stamp", "", "date"),
    Rule("issued_at", "made", "", "date"),
    Rule("kickoff", "time", "game", "date clock"),
    Rule("matchup", "game|team", "", "matchup"),
    Rule("pick", "team", "", "side", can_be_sure=False),
    Rule("status", "status", "game result", "text"),
    Rule("status", "done", "game", "flag"),
)
# These names mean other things too, so their values have to bear them out.
LOOKS_NEEDED = {
    "game_number": "small",
    "at_home": "venue flag",
    "matchup": "matchup",
    "pick": "side",
    "pred_score": "",
    "score": "score empty",
    "outcome": "side empty",
}


def find_candidates(sheet: Sheet, sides: Sides, taken: Collection[int]) -> list[Candidate]:
    """Those with a field's common name come first, best first. The rest are in the file's order."""
    common: dict[str, list[tuple[str, int]]] = {}
    for field, spellings in field_names().items():
        for rank, spelling in enumerate(spellings):
            common.setdefault(spelling, []).append((field, rank))
    labels = {
        at: ZONE_SUFFIX.sub("", label.strip()) for at, label in enumerate(sheet.header) if at not in taken
    }
    names = {column: parse_name(label, sides.words) for column, label in labels.items()}
    ranked = []
    for column, label in labels.items():
        subject = _Column(sheet, column, names[column], sides)
        named = [(field, rank) for field, rank in common.get(plain(label), ()) if subject.can_be(field, rank)]
        named += [(question, 0)] if (question := question_named(label)) else []
        ranked += [(rank, Candidate(field, column, subject.name, True)) for field, rank in named]
        # `side`, `line` and `price` have these names only in a file of odds.
        if all(field in ("side", "line", "price", "market") for field, _ in named) and (
            one := subject.by_rule()
        ):
            ranked.append((len(common), one))
    candidates = [one for _, one in sorted(ranked, key=lambda pair: pair[0])]
    return _with_chance_sets([_in_its_family(one, candidates) for one in candidates], sheet, names)


def _in_its_family(one: Candidate, candidates: list[Candidate]) -> Candidate:
    """Beside `winner_elo` and `winner_xgb`, the last word of `winner_player` is a model's name too."""
    for word in (word for word in one.name.words if one.is_sure and word[1] in ("team", "game")):
        rest = set(one.name.words) - {word}
        alike = [other for other in candidates if other.field == one.field and other.tag]
        if sum(rest == {word for word in other.name.words if word[1]} for other in alike) > 1:
            return replace(one, is_sure=False, tag=word[0])
    return one


def _with_chance_sets(
    candidates: list[Candidate], sheet: Sheet, names: Mapping[int, Name]
) -> list[Candidate]:
    """That values sum to 1 says more than a name such as `pred_home` does."""
    known = {one.column for one in candidates if one.is_sure and one.field in f.PROBABILITY_FIELDS}
    if known >= {column for column, name in names.items() if name.says & {"home", "away", "draw"}}:
        return candidates
    for columns, shared in named_sets(sheet, names):
        if not known.issuperset(columns.values()):
            # Bare odds may be a market's.
            is_sure = bool(shared.says & {"forecast", "chance"}) and shared.says <= set(OF_A_WIN.split())
            tag = shared.words_outside({*OF_A_WIN.split(), "odds"})
            candidates = [one for one in candidates if one.column not in columns.values()]
            candidates += [
                Candidate(f"p_{side}", at, names[at], is_sure, tag) for side, at in columns.items()
            ]
    return candidates


@dataclass
class _Column:
    sheet: Sheet
    column: int
    name: Name
    sides: Sides
    _looks: set[str] | None = None

    def can_be(self, field: str, rank: int) -> bool:
        """Whether a common name may be believed. Bad values under a clear name are reported later."""
        if field in ("home", "away") or (field == "at_home" and self.sides.scheme not in ("team", "winner")):
            return False
        if (
            self.sides.scheme in ("team", "winner")
            and field != "at_home"
            and {"home", "away"} & dict(self.name.words).keys()
        ):
            return False
        if field in ("home_score", "away_score", "actual_margin") and rank:
            return not self.has_look("uneven")
        if field == "outcome" and "home" in self.name.says:
            return self.has_look("flag") or not self.has_look("fraction hundred")
        if field == "outcome" and not rank and not self.has_look("score flag"):
            return True
        if field == "status":
            return not (self.has_look("flag") and not rank)
        return field not in LOOKS_NEEDED or self.has_look(LOOKS_NEEDED[field])

    def by_rule(self) -> Candidate | None:
        for rule in RULES:
            says = self.name.says
            # A `final_prob` or a `true_prob` is a forecast, but an `actual_spread` never is.
            if rule.field in (*f.FORECAST_COLUMNS, "pick") and "actual" in dict(self.name.words):
                continue
            # In a row for a team and its opponent, what is not the opponent's is the team's.
            if self.sides.scheme == "team" and rule.needs.startswith("home ") and "away" not in says:
                says |= {"home"} if says - {"", "team"} else set()
            needs = [set(kinds.split("|")) for kinds in rule.needs.split()]
            expected = set(rule.may.split()).union(*needs)
            rest = says - expected
            if (
                all(says & kinds for kinds in needs)
                and rest <= {"", *rule.loose.split()}
                and self.has_look(rule.looks)
            ):
                is_sure = rule.can_be_sure and not rest
                return Candidate(
                    rule.field, self.column, self.name, is_sure, self.name.words_outside(expected)
                )
        return None

    def has_look(self, looks: str) -> bool:
        if self._looks is None:
            self._looks = looks_of(self.sheet, self.column)
        if self._looks & set(looks.split()):
            return True
        if "side" not in looks.split() or self._looks & {"empty", "flag", "score", "signed", "uneven"}:
            return False
        return self.sheet.is_flat(self.column) and names_sides(self.sheet, self.column, self.sides)
