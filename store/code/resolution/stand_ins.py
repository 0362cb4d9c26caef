"""Puts a stand-in for a removed definition back into a file's facts, so that the resolver shows what used it."""

from collections.abc import Collection

from store.code.model.facts import Entity, EntityKind, Facts
from store.code.model.graph import Definition, plain_key

_ENTITY_KINDS: dict[str, EntityKind] = {
    **dict.fromkeys(("function", "method"), "function"),
    **dict.fromkeys(("class", "interface", "enum", "type"), "class"),
    "namespace": "module",
}
_MODULE = Definition("", "", "module", 1, 1, 1, "", "", -1, True, None)


def empty_file(packages: tuple[str, ...]) -> Facts:
    return Facts([_MODULE], [Entity("module", 0, {})], [("unknown", ""), ("opaque", "")], [], packages)


def with_stand_in(facts: Facts, key: str, kind: str, traits: Collection[str], extended: str = "") -> Facts:
    """Adds a definition that takes any arguments. A name that the file still offers in another way is left alone."""
    owner_key, _, name = key.rpartition(".")
    entities, expressions = list(facts.entities), list(facts.expressions)
    keys = [plain_key(facts.definitions[each.definition].key) if each.definition >= 0 else None for each in entities]
    is_detached = owner_key not in keys
    owner = 0 if is_detached else keys.index(owner_key)
    if entities[owner].kind == "function" and kind == "function":  # Its uses are now of a name that nothing binds.
        owner = 0
    member, entity_kind = key if is_detached else name, _ENTITY_KINDS.get(kind, "variable")
    if member in entities[owner].members:
        return facts
    own_traits = ["variadic", *(each for each in traits if each in ("static", "accessors"))]
    own_traits += ["property"] * (entity_kind == "variable" and "enum" in entities[owner].traits)
    bases: tuple[int, ...] = ()
    if extended or is_detached:
        expressions += [("free_type", extended or owner_key), ("instance", "", len(expressions))]
        bases = (len(expressions) - 1,)
        own_traits.append("extension" if extended else "detached")
    entities[owner] = entities[owner]._replace(members={**entities[owner].members, member: len(expressions)})
    expressions.append(("entity", len(entities)))
    entities.append(Entity(entity_kind, len(facts.definitions), {}, bases=bases, traits=tuple(own_traits)))
    definition = _MODULE._replace(key=key, name=name, kind="field" if kind == "field" else "variable", parent=0)
    return facts._replace(definitions=[*facts.definitions, definition], entities=entities, expressions=expressions)
