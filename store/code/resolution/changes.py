"""Says which keys an edit touches, by comparing what other files can see of a file before and after it."""

from collections import defaultdict
from collections.abc import Sequence
from posixpath import dirname

from store.code.contract.language import InferenceRules, LoadLanguage
from store.code.contract.modules import folders_above
from store.code.model.facts import OPAQUE, UNKNOWN, Entity, Facts
from store.code.model.languages import language_of
from store.code.resolution import keys
from store.code.resolution.declared import declarations, keys_of
from store.code.resolution.usage import NO_USAGE, Usage, usage_of


def changed_keys(path: str, old: Facts | None, new: Facts | None, load_language: LoadLanguage) -> set[str]:
    """Returns the keys that differ between two versions of a file.

    None stands for a file that is absent or has no facts. An edit inside a body usually touches no key.
    """
    usages = [_usage(path, facts, load_language) for facts in (old, new)]
    if old and new and _is_same_inside(old, new) and usages[0] == usages[1]:
        return set()
    before, after = _surface(path, old, usages[0], load_language), _surface(path, new, usages[1], load_language)
    changed = {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    if old is None or new is None:
        parts = path.split("/")
        changed |= {keys.file_key(path), keys.listing_key(dirname(path)), *map(keys.tree_key, folders_above(path))}
        changed |= {keys.ending_key(parts[-1]), keys.ending_key("/".join(parts[-2:]))}
    return changed


def _usage(path: str, facts: Facts | None, load_language: LoadLanguage) -> Usage:
    if facts is None:
        return NO_USAGE
    language = language_of(path)  # A script's path does not tell its language, so all that may count is compared.
    rules = load_language(language).inference if language else InferenceRules(standard="")
    return usage_of(facts, rules) if rules else NO_USAGE


def _is_same_inside(old: Facts, new: Facts) -> bool:
    """Says quickly whether an edit touched only comments, literals and layout, as many do."""
    names = [
        [(each.key, each.kind, each.exported, each.decorators) for each in facts.definitions] for facts in (old, new)
    ]
    return names[0] == names[1] and old._replace(definitions=[], uses=[]) == new._replace(definitions=[], uses=[])


def _surface(path: str, facts: Facts | None, usage: Usage, load_language: LoadLanguage) -> dict[str, list[object]]:
    if facts is None:
        return {}
    surface: dict[str, list[object]] = defaultdict(list)
    if (language := language_of(path)) and load_language(language).shared_names:  # A script shares none.
        for declared in declarations(path, facts):
            for key in keys_of(declared):
                surface[key].append(declared)
        surface[keys.symbol_key(path, "")].append(facts.packages)
    for endpoint in (each for each in facts.definitions if each.kind == "endpoint"):
        surface[keys.declared_key(endpoint.name)].append((endpoint.key, endpoint.decorators))
    for entity in (each for each in facts.entities if each.definition >= 0):
        key = facts.definitions[entity.definition].key
        surface[keys.symbol_key(path, key)].append((key, _outside(entity), _describe(facts, usage, _parts(entity))))
        if "interface" in entity.traits:
            surface[keys.roster_key(path, key)].append(list(entity.members))
        for name, position in entity.members.items():
            surface[keys.member_key(path, key, name)].append((key, _describe(facts, usage, (position,))))
    for name, offers in usage.offers.items():
        surface[keys.offered_key(name)] += [
            (_key_of(facts, each.owner), each.role, each.definition in usage.demands.forwarders) for each in offers
        ]
    return surface


def _key_of(facts: Facts, index: int) -> str | None:
    position = facts.entities[index].definition
    return facts.definitions[position].key if position >= 0 else None


def _describe(facts: Facts, usage: Usage, roots: tuple[int, ...]) -> list[object]:
    """Describes expressions and all that they lead to, down to definitions, numbered in the order met."""
    numbers = {UNKNOWN: UNKNOWN, OPAQUE: OPAQUE}
    description: list[object] = []
    pending: list[tuple[object, Sequence[int]]] = [(None, roots)]
    for head, operands in pending:
        for position in operands:
            if position not in numbers:
                numbers[position] = len(numbers)
                pending.append(_open(facts, position))
                description += usage.demands.asked.get(position, ())  # They decide its type, if nothing else does.
        description += (head, *map(numbers.get, operands))
    return description


def _open(facts: Facts, position: int) -> tuple[object, Sequence[int]]:
    expression = facts.expressions[position]
    if expression[0] != "entity":
        return expression[:2], expression[2:]
    entity = facts.entities[expression[1]]
    if entity.definition >= 0:
        return (entity.kind, facts.definitions[entity.definition].key), ()
    return (_outside(entity), *entity.members), (*_parts(entity), *entity.members.values())


def _outside(entity: Entity) -> object:
    sizes = len(entity.bases), len(entity.generics), len(entity.inputs)
    return entity.kind, entity.required, entity.traits, entity.slots, sizes


def _parts(entity: Entity) -> tuple[int, ...]:
    return entity.value, *entity.bases, *entity.generics, *entity.inputs
