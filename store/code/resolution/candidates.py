"""Keeps the functions that suit a call best. Where the known types do not decide, several remain."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

from store.code.model.facts import ANY_COUNT, REST
from store.code.resolution.arguments import Fit, WrittenCall, is_complete, parameter_positions, passes_receiver
from store.code.resolution.values import Value, Values, merged, substitute

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation


class _Candidate(NamedTuple):
    callee: Value
    """The function, or the class whose constructor it is."""
    function: Value
    wanted: list[Values]
    fits: list[Fit]
    """For an extension's receiver, then for each argument."""
    worst: Fit


class Candidates:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator

    def best(self, values: Values, call: WrittenCall, receivers: Values | None = None) -> tuple[Values, Fit]:
        """Returns the best functions and classes, with their worst fit. `receivers` are given for extensions."""
        judged = [each for value in values for each in self._judge(value, call, receivers)]
        if not judged:
            return (), Fit.WRONG
        floor = min(Fit.UNSURE, max(each.worst for each in judged))
        judged = [each for each in judged if each.worst >= floor]
        judged = [each for each in judged if not _is_private(each.function, call)] or judged
        if len(judged) > 1:
            judged = [each for each in judged if not any(self._beats(other, each) for other in judged)] or judged
        best = tuple(dict.fromkeys(each.callee for each in judged))
        return best, Fit.UNLIKELY if _is_private(judged[0].function, call) else min(each.worst for each in judged)

    def _judge(self, value: Value, call: WrittenCall, receivers: Values | None) -> list[_Candidate]:
        evaluator = self._evaluator
        evaluator.note_details(value)
        functions = evaluator.calls.initialisers(value) if value.kind == "class" else (value,)
        if not functions:
            is_made = call.count == 0 and "class" in value.entity.traits and "singleton" not in value.entity.traits
            return [_Candidate(value, value, [], [], Fit.EXACT)] if is_made else []
        return [
            self._candidate(value, each, call, receivers)
            for each in functions
            if each.kind == "function" and (call.count == ANY_COUNT or evaluator.calls.fits(each, call.count))
        ]

    def _candidate(self, callee: Value, function: Value, call: WrittenCall, receivers: Values | None) -> _Candidate:
        evaluator, entity = self._evaluator, function.entity
        evaluator.note_details(function)
        positions = parameter_positions(function, call.unit, call.operands)
        wanted = [] if receivers is None else [evaluator.held(function.unit, entity.bases[0])]
        fits = [evaluator.suitability.of(each, receivers or ()) for each in wanted]
        for position, operand in zip(positions, call.operands, strict=True):
            asked, fit = self._argument(function, position, evaluator.held(call.unit, operand))
            wanted.append(asked)
            fits.append(fit)
        has_generics = len(call.type_arguments) in (0, len(callee.entity.generics))
        is_constructor = callee is function and "constructor" in entity.traits
        is_valid = (has_generics or is_constructor) and is_complete(function, call, positions)
        return _Candidate(callee, function, wanted, fits, min(fits, default=Fit.EXACT) if is_valid else Fit.WRONG)

    def _argument(self, function: Value, position: int | None, actual: Values) -> tuple[Values, Fit]:
        evaluator, entity = self._evaluator, function.entity
        if position is None:
            return (), Fit.UNSURE
        declared = entity.bases[0] if position < 0 else entity.inputs[position]
        asked = substitute(evaluator.held(function.unit, declared), function.given)
        fit = evaluator.suitability.of(asked, actual)
        if position >= 0 and entity.slots[position].endswith(REST) and fit < Fit.CONVERTS:
            items = evaluator.calls.step(asked, "item")
            return items, max(fit if actual else Fit.WRONG, evaluator.suitability.of(items, actual))
        return asked, fit

    def _beats(self, one: _Candidate, other: _Candidate) -> bool:
        """Says whether a compiler prefers one: it suits no argument worse, and some argument or the count better."""
        if one is other or len(one.fits) != len(other.fits):
            return False
        is_better = False
        for mine, my_fit, theirs, their_fit in zip(one.wanted, one.fits, other.wanted, other.fits, strict=True):
            if my_fit == their_fit and self._shape(mine) == self._shape(theirs):
                continue
            if not self._is_better(mine, my_fit, theirs, their_fit):
                return False
            is_better = True
        return is_better or _looseness(one) < _looseness(other)

    def _is_better(self, mine: Values, my_fit: Fit, theirs: Values, their_fit: Fit) -> bool:
        suitability = self._evaluator.suitability
        if my_fit < Fit.CONVERTS or my_fit < their_fit:
            return False
        if their_fit == Fit.UNSURE:  # The other may yet be the closer, unless this one names what the value is.
            is_same_type = bool(mine and theirs) and mine[0][:3] == theirs[0][:3] and mine[0].kind != "external"
            return my_fit == Fit.EXACT or not (is_same_type or suitability.takes_anything(mine))
        return my_fit > their_fit or suitability.is_narrower(mine, theirs)

    def _shape(self, values: Values) -> Hashable:
        """Describes a type so that the type parameters of different functions are alike."""
        if self._evaluator.suitability.takes_anything(values):
            return ()
        return tuple(map(self._shape_of, values))

    def _shape_of(self, value: Value) -> Hashable:
        evaluator = self._evaluator
        if value.kind == "typevar":
            return tuple(each.given if each.kind == "external" else each[:3] for each in evaluator.outcome(value))
        if value.kind == "function":
            return len(value.entity.inputs), len(value.entity.bases)
        if value.kind == "external":
            return value.given
        return value[:3], tuple(self._shape(values) for _, values in value.given)


def _is_private(function: Value, call: WrittenCall) -> bool:
    return function.unit is not call.unit and "private" in function.entity.traits


def _looseness(candidate: _Candidate) -> tuple[bool, int, bool]:
    """Ranks functions with the same parameters: a rest parameter loses, then a default value, then a type parameter."""
    entity = candidate.function.entity
    if any(each.kind == "external" and not each.given for each in merged(candidate.wanted)):
        return "variadic" in entity.traits, 0, False  # Their parameters may only look the same.
    return "variadic" in entity.traits, len(entity.inputs) + passes_receiver(candidate.function), bool(entity.generics)
