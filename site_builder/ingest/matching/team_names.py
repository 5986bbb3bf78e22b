"""One spelling for each team, competition and side, across all the files."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from site_builder.errors import printable
from site_builder.ingest.values.words import SIDE_SPELLINGS
from site_builder.schema import fields as f
from site_builder.stats import Ints

STRAIGHT = str.maketrans("‘’ʼ“”‐‑–—", "'''\"\"----")


def as_categories(
    tables: Sequence[pd.DataFrame],
    is_ledger: Sequence[bool],
    aliases: Mapping[str, str],
    defaults: Mapping[str, str],
) -> list[pd.DataFrame]:
    """Names as sorted categories that the tables share. `defaults` stand in for a ledger's empty names."""
    tables = [table.copy(deep=False) for table in tables]
    # The ledger comes first, so that its spelling of a team is the one kept.
    order = sorted(range(len(tables)), key=lambda index: not is_ledger[index])
    groups = sorted({field for table in tables for field in f.group_fields(table)})
    for fields in (("home", "away"), *zip(("competition", "model", "season", "stage", *groups))):
        coded = {
            (index, field): pd.factorize(tables[index][field])
            for index in order
            for field in fields
            if field in tables[index]
        }
        spell = team_speller(aliases) if "home" in fields else str
        spelt = {}
        for (index, field), (codes, distinct) in coded.items():
            spelling = {name: spell(name) for name in sorted(distinct.tolist())}
            default = defaults.get(field) if is_ledger[index] and (codes < 0).any() else None
            spelt[index, field] = [*map(spelling.get, distinct.tolist()), default]
        kind = pd.CategoricalDtype(
            pd.Index(sorted({name for names in spelt.values() for name in names if name}), dtype="str")
        )
        for (index, field), (codes, _) in coded.items():
            position = kind.categories.get_indexer(spelt[index, field])
            tables[index][field] = pd.Categorical.from_codes(position[codes], dtype=kind, validate=False)
    return tables


def renamed(table: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """With each team that is in `names` spelt the other way. Both spellings are among its categories."""
    if not names:
        return table
    kind = table["home"].dtype
    code = np.append(kind.categories.get_indexer([names.get(team, team) for team in kind.categories]), -1)
    return table.assign(
        **{
            side: pd.Categorical.from_codes(code[table[side].cat.codes], dtype=kind)
            for side in ("home", "away")
        }
    )


def followed_by(first: Mapping[str, str], then: Mapping[str, str]) -> dict[str, str]:
    """Two renamings as one."""
    both = dict(then) | {old: then.get(new, new) for old, new in first.items()}
    return {old: new for old, new in sorted(both.items()) if old != new}


def alias_lines(names: Mapping[str, str]) -> str:
    """The lines to paste into site.yaml."""
    lines = (": ".join(json.dumps(name, ensure_ascii=False) for name in pair) for pair in names.items())
    return "\n  ".join(["aliases:", *map(printable, lines)])


def _fold(name: str) -> str:
    """Without case, accents or the curls that a word processor gives to quotes and dashes."""
    if not name.isascii():
        name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)).translate(STRAIGHT)
    return " ".join(name.casefold().split())


def team_speller(aliases: Mapping[str, str]) -> Callable[[str], str]:
    renamed = {_fold(other): name for other, name in aliases.items()}
    seen: dict[str, str] = {}

    def spell(name: str) -> str:
        name = renamed.get(_fold(name), name)
        return seen.setdefault(_fold(name), name)

    return spell


def resolve_sides(quotes: pd.DataFrame, matches: pd.DataFrame, aliases: Mapping[str, str]) -> pd.DataFrame:
    """Each quote's side as the ledger has it, from a word or a team's name. An unknown side is left empty."""
    codes, distinct = pd.factorize(quotes["side"])
    words = [SIDE_SPELLINGS.get(word.casefold(), word.casefold()) for word in distinct.tolist()]
    side: Ints = np.array([f.SIDES.index(word) if word in f.SIDES else -1 for word in (*words, "")])[codes]
    swapped, match = quotes["swapped"].to_numpy(), quotes["match"].to_numpy()
    side = np.where(swapped & ((side == f.HOME) | (side == f.AWAY)), f.AWAY - side, side)
    if (side < 0).any():
        spell, teams = team_speller(aliases), matches["home"].cat.categories
        position = {_fold(team): code for code, team in enumerate(teams)}
        team = np.array([*(position.get(_fold(spell(name)), -2) for name in distinct.tolist()), -2])[codes]
        for name, code in (("home", f.HOME), ("away", f.AWAY)):
            # The team may be spelt as the ledger has it, or as the quote's own row does.
            side[(match >= 0) & (team == matches[name].cat.codes.to_numpy()[match])] = code
            is_own = team == quotes[name].cat.codes.to_numpy()
            side[is_own] = np.where(swapped[is_own], f.AWAY - code, code)
    return quotes.drop(columns="swapped").assign(side=pd.Categorical.from_codes(side, categories=f.SIDES))
