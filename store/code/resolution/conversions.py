"""Chooses among the namesakes that a type has from several implementations of one trait, such as Rust's `from`."""

from typing import TYPE_CHECKING

from store.code.resolution.values import Value, Values, external

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation


def for_argument(evaluator: "Evaluation", functions: Values, given: Values, is_written: bool) -> Values:
    """Keeps the functions that take this value. Those that a macro or a library implements are not among them.

    A call that is not written is made only if the types differ, so it needs a known type that fits exactly.
    """
    types = {each[1:3] for each in given if each.kind in ("instance", "self")}
    if not functions or not (types or is_written):
        return ()
    wanted = {each: _input(evaluator, each) for each in functions}
    if not types:
        is_number = any(each.kind == "external" for each in given)  # Or anything else that is not the project's.
        kept = [each for each in functions if not (is_number and any(one.unit.is_file for one in _types(wanted[each])))]
    else:
        kept = [each for each in functions if any(one[1:3] in types for one in _types(wanted[each]))]
        kept = kept or [each for each in functions if is_written and _is_generic(wanted[each])]
    return tuple(kept) or external(functions[0].unit)


def _input(evaluator: "Evaluation", function: Value) -> Values:
    evaluator.note_details(function)
    return evaluator.held(function.unit, function.entity.inputs[0]) if function.entity.inputs else ()


def _types(values: Values) -> Values:
    return tuple(each for each in values if each.kind in ("instance", "self"))


def _is_generic(values: Values) -> bool:
    return any(each.kind == "typevar" or ("interface" in each.entity.traits and each.unit.is_file) for each in values)
