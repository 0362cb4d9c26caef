"""Says which keys an edit touches, by comparing what other files can see of a file before and after it."""

from collections import defaultdict
from posixpath import dirname

from store.code.facts import Entity, Facts
from store.code.languages.language import folders_above
from store.code.languages.table import language_of, load_language
from store.code.resolution import keys
from store.code.resolution.declared import declarations, keys_of


def changed_keys(path: str, old: Facts | None, new: Facts | None) -> set[str]:
    """None stands for a file that is absent or has no facts. An edit inside a body usually touches no key."""
    before, after = _surface(path, old), _surface(path, new)
    changed = {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    if old is None or new is None:
        parts = path.split("/")
        changed |= {keys.file_key(path), keys.listing_key(dirname(path)), *map(keys.tree_key, folders_above(path))}
        changed |= {keys.ending_key(parts[-1]), keys.ending_key("/".join(parts[-2:]))}
    return changed


def _surface(path: str, facts: Facts | None) -> dict[str, list[object]]:
    if facts is None:
        return {}
    surface: dict[str, list[object]] = defaultdict(list)
    if load_language(language_of(path)).shared_names:
        for declared in declarations(path, facts):
            for key in keys_of(declared):
                surface[key].append(declared)
        surface[keys.symbol_key(path, "")].append(facts.packages)
    defined = [(index, entity) for index, entity in enumerate(facts.entities) if entity.definition >= 0]
    for _, entity in defined:
        key = facts.definitions[entity.definition].key
        surface[keys.symbol_key(path, key)].append((key, _describe(facts, entity._replace(members={}))))
        if "interface" in entity.traits:
            surface[keys.roster_key(path, key)].append(list(entity.members))
        for name, position in entity.members.items():
            surface[keys.member_key(path, key, name)].append(
                (key, _describe(facts, Entity("variable", -1, {}, position)))
            )
    return surface


def _describe(facts: Facts, entity: Entity) -> list[object]:
    """An entity and all that it leads to, down to other definitions, numbered in the order met and not by position."""
    numbers: dict[int, int] = {}
    pending: list[int] = []

    def number(position: int) -> int:
        if position not in numbers:
            numbers[position] = len(numbers)
            pending.append(position)
        return numbers[position]

    def shape(each: Entity) -> object:
        groups = ((each.value,), each.bases, each.generics, each.inputs, each.members.values())
        return each.kind, each.required, each.traits, list(each.members), [list(map(number, group)) for group in groups]

    description = [shape(entity)]
    for position in pending:
        operation, label, *operands = facts.expressions[position]
        if operation == "entity":
            inner = facts.entities[label]
            label = (inner.kind, facts.definitions[inner.definition].key) if inner.definition >= 0 else shape(inner)
        description.append((operation, label, list(map(number, operands))))
    return description
