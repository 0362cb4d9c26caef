"""Finds the members that nobody writes: an enum's, a record's, Lombok's, and the accessors between Java and Kotlin.

A field that is called is given as a function, and a getter that is read as a variable. Both then give the right value.
"""

from typing import TYPE_CHECKING

from store.code.model.accessors import BUILDER_METHODS, fields_behind, getter_of, setter_of
from store.code.resolution.values import Unit, Value, Values, instance_of, substitute

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation


def called_field(evaluator: "Evaluation", owner: Value, name: str) -> Values:
    """Finds the field behind a method that its type does not declare.

    Lombok's builder is taken for the object that it builds, so `builder()` and `build()` lead to the class.
    """
    if name in BUILDER_METHODS:
        evaluator.note_details(owner)
        return (owner.seen_as("function"),) if "builder" in owner.entity.traits else ()
    for field in fields_behind(name):
        for level in evaluator.members.levels(owner, field):
            found = [each for each in level if each.kind == "variable" and _has_accessors(evaluator, each, field, name)]
            if found:
                return evaluator.members.bound(owner, (found[0].seen_as("function"),))
    return ()


def read_getter(evaluator: "Evaluation", owner: Value, name: str) -> Values:
    """Finds the Java getter that Kotlin reads as a property."""
    return tuple(each.seen_as("variable") for each in _java_methods(evaluator, owner, getter_of(name), 0))


def java_setter(evaluator: "Evaluation", owner: Value, name: str) -> Values:
    """Finds the Java setter that Kotlin calls to assign a property."""
    return _java_methods(evaluator, owner, setter_of(name), 1)


def unwritten_member(evaluator: "Evaluation", unit: Unit, owner: Value, name: str) -> Values:
    """Finds a named part of a tuple, or what a compiler adds to an enum or a data class, which the prelude outlines."""
    if owner.kind == "tuple":
        return dict(owner.given).get(name, ())
    if owner.kind not in ("class", "instance", "self") or not owner.unit.is_file:
        return ()
    evaluator.note_details(owner)
    for trait in ("enum", "data"):
        for outline in evaluator.namespaces.builtin(unit, f"{trait}_") if trait in owner.entity.traits else ():
            given = evaluator.bind_generics(outline, [(instance_of(owner),)])
            return substitute(evaluator.namespaces.own(outline, name), given)
    return ()


def _java_methods(evaluator: "Evaluation", owner: Value, name: str, count: int) -> Values:
    found = (each for each in evaluator.members.of(owner, name) if each.kind == "function")
    return tuple(each for each in found if each.unit.language.generated_accessors and evaluator.calls.fits(each, count))


def unpacked(evaluator: "Evaluation", owner: Value, position: int) -> Values:
    """Returns a part of a value that is destructured, which for a data class or a record is a constructor's input."""
    name, calls = owner.unit.language.unpacks, evaluator.calls
    methods = [each for each in evaluator.members.of(owner, name.format(position + 1)) if each.kind == "function"]
    if methods and "{}" in name:
        return evaluator.outcome(methods[0])
    evaluator.note_details(owner)
    if not methods and "data" in owner.entity.traits:
        methods = list(calls.initialisers(owner))
    return calls.input_at(methods[0], position) if methods else ()


def _has_accessors(evaluator: "Evaluation", field: Value, own_name: str, called: str) -> bool:
    evaluator.note_details(field)
    if field.unit.language.reads_getters:
        return called != own_name or called.startswith("is")
    return "accessors" in field.entity.traits or ("property" in field.entity.traits and called == own_name)
