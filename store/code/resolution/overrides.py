"""Finds what a method overrides: along its type's bases, in interfaces that the type satisfies, and in a header."""

from collections.abc import Iterator

from store.code.resolution import keys
from store.code.resolution.evaluator import Evaluator
from store.code.resolution.values import Unit, Value, Values, merged


def detached_methods(unit: Unit) -> Iterator[Value]:
    """Yields the methods that are written outside the body of their type."""
    for index, entity in enumerate(unit.facts.entities):
        if entity.kind == "function" and entity.definition >= 0 and "detached" in entity.traits:
            yield Value("function", unit, index)


def overridden_from_outside(evaluator: Evaluator, method: Value) -> Values:
    unit = method.unit
    name = unit.facts.definitions[method.entity.definition].name
    if len(method.entity.bases) > 1:  # It names the interface that it implements.
        interfaces = evaluator.held(unit, method.entity.bases[1])
        return merged(evaluator.members.of(each, name) for each in interfaces)
    groups = []
    for owner in evaluator.held(unit, method.entity.bases[0]):
        if owner.kind == "class":
            declared = evaluator.namespaces.own(owner, name) if owner.unit is not unit else ()
            inherited = evaluator.members.inherited(owner, name)
            groups += [same_shape(evaluator, method, declared or inherited), _satisfied(evaluator, owner, name)]
    return merged(groups)


def same_shape(evaluator: Evaluator, method: Value, candidates: Values) -> Values:
    if method.unit.language.overloads:
        return evaluator.overloads.alike(method, candidates)
    if method.unit.language.separate_methods:
        candidates = tuple(each for each in candidates if each.kind == "function")
    return evaluator.calls.fitting(candidates, len(method.entity.inputs))


def _satisfied(evaluator: Evaluator, owner: Value, name: str) -> Values:
    """Finds this method in each interface that the type implements without saying so."""
    unit = owner.unit
    return merged(
        evaluator.namespaces.own(interface, name)
        for place in unit.modules.interfaces(unit.path, name)
        for interface in evaluator.namespaces.at(unit, [place])
        if evaluator.memo.ask(("satisfies", owner, interface), _satisfies, evaluator, owner, interface)
    )


def _satisfies(evaluator: Evaluator, owner: Value, interface: Value) -> bool:
    evaluator.note_details(interface)
    if "interface" not in interface.entity.traits:
        return False
    for part in evaluator.members.lineage(interface):
        if part.kind == "external" or part.key is None:
            continue
        evaluator.memo.note(keys.roster_key(part.unit.path, part.key))
        for name in part.entity.members:
            offered = evaluator.members.of(owner.seen_as("instance"), name)
            if not any(_agrees(evaluator, wanted, offered) for wanted in evaluator.namespaces.own(part, name)):
                return False
    return True


def _agrees(evaluator: Evaluator, wanted: Value, offered: Values) -> bool:
    return any(
        _results(evaluator, each) == _results(evaluator, wanted) for each in evaluator.overloads.alike(wanted, offered)
    )


def _results(evaluator: Evaluator, function: Value) -> list[object]:
    """Returns the project's own types among what a function returns."""
    results = evaluator.outcome(function)
    items = merged(values for each in results if each.kind == "tuple" for _, values in each.given)
    return [each[1:3] for each in (*results, *items) if each.kind == "instance" and each.unit.is_file]
