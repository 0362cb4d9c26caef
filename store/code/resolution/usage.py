"""Reads from one file's facts what inference weighs: the members that are asked of each value, and those offered."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from store.code.contract.language import InferenceRules
from store.code.model.facts import ANY_COUNT, UNKNOWN, Facts
from store.code.model.graph import CALLABLE, Arguments

NOT_CALLED = -2
"""The count of a member that is only named."""

_KNOWN_RECEIVERS = frozenset({"self", "super", "class_of", "free", "entity", "import", "instance", "injected"})


class Asked(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]  # Of its arguments, or `ANY_COUNT`, or `NOT_CALLED`.


class Offer(NamedTuple):
    """Says that a type declares a member of some name, or has that name itself."""

    owner: int
    """The type's position among the entities."""
    role: str
    """`type`, `method`, `data` for a field or a generated accessor, or `private`."""
    definition: int = -1
    """The member's position among the definitions."""


class Demands(NamedTuple):
    asked: dict[int, tuple[Asked, ...]]
    """By the position of the receiver's expression."""
    forwarders: frozenset[int]
    """The definitions that use a member of their own name on another value, as a wrapper of a library's object does."""


class Usage(NamedTuple):
    demands: Demands
    offers: dict[str, list[Offer]]
    """By the name of their definition, which is what a codebase can search for."""


NO_USAGE = Usage(Demands({}, frozenset()), {})


def usage_of(facts: Facts, rules: InferenceRules) -> Usage:
    offers: dict[str, list[Offer]] = defaultdict(list)
    for owner, entity in enumerate(facts.entities):
        if entity.kind == "class" and entity.definition >= 0:
            offers[facts.definitions[entity.definition].name].append(Offer(owner, "type"))
        for name in entity.members if entity.kind != "module" else ():
            if found := _member_offers(facts, owner, name):
                offers[name] += found
    return Usage(demands_of(facts, rules), dict(offers))


def offers_named(facts: Facts, name: str) -> list[Offer]:
    """Gives what `Usage.offers` has for one name, without reading the rest."""
    offers = []
    for owner, entity in enumerate(facts.entities):
        if entity.kind == "class" and entity.definition >= 0 and facts.definitions[entity.definition].name == name:
            offers.append(Offer(owner, "type"))
        if name in entity.members and entity.kind != "module":
            offers += _member_offers(facts, owner, name)
    return offers


def demands_of(facts: Facts, rules: InferenceRules) -> Demands:
    asked: dict[int, set[Asked]] = defaultdict(set)
    forwarders = set()
    expressions = facts.expressions
    for source, _, _, position, arguments in facts.uses:
        expression = expressions[position]
        if expression[0] == "callee":
            expression = expressions[expression[2]]
        if expression[0] == "member" and expressions[expression[2]][0] not in _KNOWN_RECEIVERS:
            if expression[2] != UNKNOWN:
                asked[expression[2]].add(_asked(expression[1], arguments, rules.counts_arguments))
            if facts.definitions[source].name == expression[1]:
                forwarders.add(source)
    return Demands({receiver: tuple(sorted(each)) for receiver, each in asked.items()}, frozenset(forwarders))


@lru_cache(maxsize=4096)
def _asked(name: str, arguments: Arguments | None, counts_arguments: bool) -> Asked:
    if arguments is None:
        return Asked(name, NOT_CALLED)
    is_counted = counts_arguments and not (arguments.keywords or arguments.spread)
    return Asked(name, arguments.positional if is_counted else ANY_COUNT)


def _member_offers(facts: Facts, owner: int, name: str) -> list[Offer]:
    offers = []
    position = facts.entities[owner].members[name]
    expression = facts.expressions[position]
    for part in expression[2:] if expression[0] == "union" else (position,):
        each = facts.expressions[part]
        member = facts.entities[each[1]] if each[0] == "entity" else None
        if member and member.definition >= 0 and facts.definitions[member.definition].name == name:
            definition = facts.definitions[member.definition]
            is_method = definition.kind in CALLABLE and not definition.signature.startswith(":")
            role = "private" if "private" in definition.traits else "method" if is_method else "data"
            offers.append(Offer(owner, role, member.definition))
    return offers
