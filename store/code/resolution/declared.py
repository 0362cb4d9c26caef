"""What a file adds to the names that it shares with others: those of its package, namespace or program."""

from collections.abc import Iterable, Iterator
from posixpath import dirname
from typing import NamedTuple

from store.code.contract.language import Place
from store.code.model.facts import ADDED_BASE, Entity, Facts
from store.code.resolution import keys


class Declared(NamedTuple):
    place: Place
    package: str
    kind: str
    traits: tuple[str, ...]
    has_bases: bool
    local_name: str
    qualified_name: str

    @property
    def path(self) -> str:
        return self.place.path


def declarations(path: str, facts: Facts) -> Iterator[Declared]:
    """The members of the module, and of the namespaces and types inside it. Imported names are not among them."""
    pending: list[tuple[tuple[str, ...], Entity]] = [((), facts.entities[0])]
    seen = set()
    for names, owner in pending:
        for name, position in owner.members.items():
            for index in _entities(facts, position):
                entity, place = facts.entities[index], Place(path, (*names, name))
                if index not in seen and (entity.definition > 0 or name.endswith(ADDED_BASE)):
                    seen.add(index)
                    pending += [(place.names, entity)] if entity.members else []
                    local = ".".join(place.names)
                    for package in facts.packages or ("",):
                        whole = f"{package}.{local}" if package else local
                        yield Declared(place, package, entity.kind, entity.traits, bool(entity.bases), local, whole)


def by_ending(declared: Iterable[Declared]) -> dict[str, list[Declared]]:
    """Each under all the ends of its qualified name: `a.b.c`, `b.c` and `c`."""
    table: dict[str, list[Declared]] = {}
    for each in declared:
        ending = each.qualified_name
        while ending:
            table.setdefault(ending, []).append(each)
            ending = ending.partition(".")[2]
    return table


def keys_of(declared: Declared) -> set[str]:
    """Of all the searches that find it."""
    name = declared.qualified_name
    in_folder = keys.declared_in_key(dirname(declared.path), declared.local_name)
    return {keys.declared_key(name), keys.declared_key(name.rpartition(".")[2]), in_folder}


def nearest(path: str, candidates: Iterable[Declared]) -> list[Declared]:
    """Those that share the most folders with this file: namesakes in another program of the repository drop out."""
    ranked = [(shared_folders(path, each.path), each) for each in candidates]
    best = max((rank for rank, _ in ranked), default=0)
    return [each for rank, each in ranked if rank == best]


def shared_folders(one: str, other: str) -> int:
    pairs = list(zip(one.split("/")[:-1], other.split("/")[:-1], strict=False))
    return next((count for count, (mine, theirs) in enumerate(pairs) if mine != theirs), len(pairs))


def places_of(found: Iterable[Declared]) -> list[Place]:
    return list(dict.fromkeys(each.place for each in found))


def _entities(facts: Facts, position: int) -> list[int]:
    expression = facts.expressions[position]
    alternatives = map(facts.expressions.__getitem__, expression[2:]) if expression[0] == "union" else (expression,)
    return [each[1] for each in alternatives if each[0] == "entity"]
