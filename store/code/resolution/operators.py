"""Finds what C++ chooses by the types of the operands: operators, and functions from an argument's namespace."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from store.code.model.facts import POINTER, Expression
from store.code.resolution.arguments import Fit, WrittenCall
from store.code.resolution.values import Unit, Value, Values, merged

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation


def operator(evaluator: "Evaluation", unit: Unit, expression: Expression) -> Values:
    """Returns the operator that suits its operands best, be it a member of the first or a function outside it."""
    name, member, operands = expression[1], expression[2], expression[3:]
    if name == "operator=":
        return _assignment(evaluator, unit, operands)
    outside = associated(evaluator, unit, name, operands)
    best, fit = evaluator.candidates.best(outside, WrittenCall(unit, 0, len(operands), operands))
    inside = evaluator.named(unit, member)
    inside = tuple(each for each in inside if "friend" not in each.entity.traits)
    own, own_fit = evaluator.candidates.best(inside, WrittenCall(unit, 0, len(operands) - 1, operands[1:]))
    return best if fit >= Fit.UNSURE and fit > own_fit else own if own_fit >= Fit.UNLIKELY else ()


def _assignment(evaluator: "Evaluation", unit: Unit, operands: Sequence[int]) -> Values:
    """Looks in the class alone, since the compiler writes an assignment that hides those of the bases."""
    owners = (each for each in evaluator.held(unit, operands[0]) if _is_ours(each))
    own = merged(evaluator.members.at_level(Value("class", each.unit, each.index), "operator=") for each in owners)
    best, fit = evaluator.candidates.best(own, WrittenCall(unit, 0, 1, operands[1:]))
    return best if fit >= Fit.UNSURE else ()


def associated(evaluator: "Evaluation", unit: Unit, name: str, operands: Sequence[int]) -> Values:
    """Finds the functions of this name that take one of the project's types where these arguments have it."""
    groups = []
    table = evaluator.memo.ask(("associated", unit, name), _by_input, evaluator, unit, name)
    for position, operand in enumerate(operands if table else ()):
        for value in filter(_is_ours, evaluator.held(unit, operand)):
            groups += [table.get((position, each.unit, each.index), ()) for each in evaluator.members.lineage(value)]
    return merged(groups)


def _by_input(evaluator: "Evaluation", unit: Unit, name: str) -> dict[tuple[int, Unit, int], Values]:
    table: dict[tuple[int, Unit, int], Values] = {}
    for location in unit.modules.extensions(unit.path, name):
        for function in evaluator.namespaces.at(unit, [location]):
            evaluator.note_details(function)
            for position, declared in enumerate(function.entity.inputs if _is_free(function) else ()):
                for each in filter(_is_ours, evaluator.held(function.unit, declared)):
                    key = (position, each.unit, each.index)
                    table[key] = (*table.get(key, ()), function)
    return table


def _is_free(function: Value) -> bool:
    entity = function.entity
    if function.kind != "function" or entity.definition < 0:
        return False
    return "friend" in entity.traits or function.unit.facts.definitions[entity.definition].kind == "function"


def object_of(evaluator: "Evaluation", unit: Unit, expression: Expression) -> Values:
    """Returns what a variable holds or a call gives, unless that may be a pointer. A type parameter may be one."""
    sources = _sources(evaluator, unit, expression[2])
    for each in (each for each in sources if each.kind in ("variable", "function")):
        declared = evaluator.held(each.unit, each.entity.value)
        if POINTER in each.entity.traits or any(one.kind == "typevar" for one in declared):
            return ()
    return evaluator.held(unit, expression[2])


def followed(evaluator: "Evaluation", unit: Unit, expression: Expression) -> Values:
    """Takes a step such as `->` or `[]`. On a pointer or an array, that calls nothing and keeps the type."""
    values = evaluator.held(unit, expression[2])
    if any(POINTER in each.entity.traits for each in _sources(evaluator, unit, expression[2])):
        return values
    return evaluator.calls.step(values, expression[1])


def _sources(evaluator: "Evaluation", unit: Unit, position: int) -> Values:
    """Returns the variables that an expression names, or the functions that it calls."""
    expression = unit.facts.expressions[position]
    found = evaluator.named(unit, expression[2] if expression[0] == "call" else position)
    for each in found:
        evaluator.note_details(each)
    return tuple(each for each in found if each.kind in ("variable", "function"))


def _is_ours(value: Value) -> bool:
    return value.kind in ("instance", "self") and value.unit.is_file
