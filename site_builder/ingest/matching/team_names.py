"""One spelling for each team, competition and side, across all the files."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from site_builder.ingest.values.words import SIDE_SPELLINGS
from site_builder.schema import fields as f
from site_builder.stats import Ints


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
    for fields in (("home", "away"), ("competition",), ("model",), ("season",), ("stage",)):
        coded = {
            (index, field): pd.factorize(tables[index][field])
            for index in order
            for field in fields
            if field in tables[index]
        }
        spell = _team_speller(aliases) if "home" in fields else str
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


def _fold(name: str) -> str:
    return " ".join(name.casefold().split())


def _team_speller(aliases: Mapping[str, str]) -> Callable[[str], str]:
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
        spell, teams = _team_speller(aliases), matches["home"].cat.categories
        position = {_fold(team): code for code, team in enumerate(teams)}
        team = np.array([*(position.get(_fold(spell(name)), -2) for name in distinct.tolist()), -2])[codes]
        for name, code in (("home", f.HOME), ("away", f.AWAY)):
            ours = np.where(match >= 0, matches[name].cat.codes.to_numpy()[match], quotes[name].cat.codes)
            side = np.where(team == ours, code, side)
    return quotes.drop(columns="swapped").assign(side=pd.Categorical.from_codes(side, categories=f.SIDES))
