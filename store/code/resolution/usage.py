"""Reads from one file's facts what inference weighs: the members that are asked of each value, and those offered."""

from collections import defaultdict
from typing import NamedTuple

from store.code.contract.language import InferenceRules
from store.code.model.facts import ANY_COUNT, UNKNOWN, Facts, Use
from store.code.model.graph import CALLABLE

NOT_CALLED = -2
"""The count of a member that is only named."""

_KNOWN_RECEIVERS = ("self", "super", "class_of", "free", "entity", "import", "instance", "injected")


class Asked(NamedTuple):
    name: str
    count: int  # type: ignore[assignment]  # Of its arguments, or `ANY_COUNT`, or `NOT_CALLED`.


class Offer(NamedTuple):
    """Says that a type declares a member of some name, or has that name itself."""

    owner: int
    """The type's position among the entities."""
    role: str
    """`type`, `method`, `data` for a field or a generated accessor, or `private`."""
    forwards: bool = False
    """The method calls one of its own name on another value, as a wrapper of a library's object does."""


class Usage(NamedTuple):
    asked: dict[int, tuple[Asked, ...]]
    """By the position of the receiver's expression."""
    offers: dict[str, list[Offer]]


def usage_of(facts: Facts, rules: InferenceRules) -> Usage:
    asked: dict[int, set[Asked]] = defaultdict(set)
    forwarders = set()
    expressions = facts.expressions
    for use in facts.uses:
        expression = expressions[use.expression]
        if expression[0] == "callee":
            expression = expressions[expression[2]]
        if expression[0] == "member" and expressions[expression[2]][0] not in _KNOWN_RECEIVERS:
            if expression[2] != UNKNOWN:
                asked[expression[2]].add(Asked(expression[1], _count(use, rules)))
            if facts.definitions[use.source].name == expression[1]:
                forwarders.add(use.source)
    return Usage({receiver: tuple(sorted(each)) for receiver, each in asked.items()}, _offers(facts, forwarders))


def _count(use: Use, rules: InferenceRules) -> int:
    arguments = use.arguments
    if arguments is None:
        return NOT_CALLED
    is_counted = rules.counts_arguments and not (arguments.keywords or arguments.spread)
    return arguments.positional if is_counted else ANY_COUNT


def _offers(facts: Facts, forwarders: set[int]) -> dict[str, list[Offer]]:
    """Lists the offers by the name of their definition, which is what a codebase can search for."""
    offers: dict[str, list[Offer]] = defaultdict(list)
    for owner, entity in enumerate(facts.entities):
        if entity.kind == "class" and entity.definition >= 0:
            offers[facts.definitions[entity.definition].name].append(Offer(owner, "type"))
        for name, position in entity.members.items() if entity.kind != "module" else ():
            expression = facts.expressions[position]
            for part in expression[2:] if expression[0] == "union" else (position,):
                each = facts.expressions[part]
                member = facts.entities[each[1]] if each[0] == "entity" else None
                if member and member.definition >= 0 and facts.definitions[member.definition].name == name:
                    definition = facts.definitions[member.definition]
                    is_method = definition.kind in CALLABLE and not definition.signature.startswith(":")
                    role = "private" if "private" in definition.traits else "method" if is_method else "data"
                    offers[name].append(Offer(owner, role, member.definition in forwarders))
    return dict(offers)
