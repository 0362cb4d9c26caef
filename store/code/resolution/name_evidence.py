"""Says what names alone tell inference: the type that a value is named for, and the members that libraries have too."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from store.code.contract.language import read_resource
from store.code.resolution.values import Unit, Value, Values


class StandardMembers(NamedTuple):
    universal: frozenset[str]
    """Those of every object."""
    names: frozenset[str]


@cache
def standard_members(resource: str) -> StandardMembers:
    """Reads the file that `InferenceRules.standard` names."""
    text = re.sub(r"#.*\n", "", read_resource(resource))
    return StandardMembers(frozenset(text.partition("\n\n")[0].split()), frozenset(text.split()))


def value_name(unit: Unit, position: int) -> str:
    """Returns the name under which a value is held or fetched."""
    expression = unit.facts.expressions[position]
    while expression[0] in ("call", "callee", "union"):
        expression = unit.facts.expressions[expression[2]]
    return str(expression[1]).partition(" ")[0] if expression[0] in ("untyped", "member", "free") else ""


def named_like(words: Sequence[str], lineages: Mapping[Value, Values]) -> list[Value]:
    """Keeps the types that a value may be named for, and their subtypes.

    `country` suits a `Country`, and then a `CountryInfo` too.
    """
    if not words:
        return []
    names = {owner: [_spaced(key) for each in lineage if (key := each.key)] for owner, lineage in lineages.items()}
    for ending in (f" {' '.join(words[start:])} " for start in range(len(words))):
        if any(name.endswith(ending) for group in names.values() for name in group):
            return [owner for owner, group in names.items() if any(ending in name for name in group)]
    return []


@lru_cache(maxsize=4096)
def _spaced(key: str) -> str:
    return f" {' '.join(words_of(key.rpartition('.')[2]))} "


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+", name))
