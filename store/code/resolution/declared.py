"""Lists what a file adds to the names that it shares with others: those of its package, namespace or program."""

from collections.abc import Iterable, Iterator
from posixpath import dirname

from store.code.contract.modules import Declared, Location
from store.code.model.facts import ADDED_BASE, IN_PACKAGE, Entity, Facts
from store.code.resolution import keys


def declarations(path: str, facts: Facts) -> Iterator[Declared]:
    """Yields the members of the module, and of the namespaces and types inside it.

    Imported names are not among them.
    """
    pending: list[tuple[tuple[str, ...], Entity, tuple[str, ...]]] = [((), facts.entities[0], facts.packages or ("",))]
    seen = set()
    for names, owner, around in pending:
        for name, position in owner.members.items():
            for index in _entities(facts, position):
                entity, location = facts.entities[index], Location(path, (*names, name))
                if index not in seen and (entity.definition > 0 or name.endswith(ADDED_BASE)):
                    seen.add(index)
                    packages = around if names or not entity.traits else _own_package(entity) or around
                    pending += [(location.names, entity, packages)] if entity.members else []
                    local = ".".join(location.names)
                    for package in packages:
                        whole = f"{package}.{local}" if package else local
                        yield Declared(location, package, entity.kind, entity.traits, bool(entity.bases), local, whole)


def by_ending(declared: Iterable[Declared]) -> dict[str, list[Declared]]:
    """Files each declaration under all the ends of its qualified name: `a.b.c`, `b.c` and `c`."""
    table: dict[str, list[Declared]] = {}
    for each in declared:
        ending = each.qualified_name
        while ending:
            table.setdefault(ending, []).append(each)
            ending = ending.partition(".")[2]
    return table


def keys_of(declared: Declared) -> set[str]:
    """Returns the keys of all the searches that find a declaration."""
    name = declared.qualified_name
    in_folder = keys.declared_in_key(dirname(declared.path), declared.local_name)
    return {keys.declared_key(name), keys.declared_key(name.rpartition(".")[2]), in_folder}


def _own_package(entity: Entity) -> tuple[str, ...]:
    return tuple(trait.removeprefix(IN_PACKAGE) for trait in entity.traits if trait.startswith(IN_PACKAGE))


def _entities(facts: Facts, position: int) -> list[int]:
    expression = facts.expressions[position]
    alternatives = map(facts.expressions.__getitem__, expression[2:]) if expression[0] == "union" else (expression,)
    return [each[1] for each in alternatives if each[0] == "entity"]
