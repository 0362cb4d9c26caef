"""Judges how well a value suits the type that is asked for, as far as the project and the prelude show."""

import re
from typing import TYPE_CHECKING

from store.code.model.facts import UNKNOWN
from store.code.resolution import keys
from store.code.resolution.arguments import Fit
from store.code.resolution.values import Value, Values, merged, substitute

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation

_MAX_DEPTH = 2  # Of type arguments and bounds, which may mention their own type.
_INTERFACE = r"I[A-Z]|\w+able$"
_NO_RESULT = ("$void", "Void_")
"""What the preludes call the result of a function that has none."""


class Suitability:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator

    def of(self, wanted: Values, actual: Values, depth: int = 0) -> Fit:
        """Returns the best fit among the alternatives. No wanted type at all stands for the one that takes anything."""
        if not wanted:
            return Fit.CONVERTS
        if depth > _MAX_DEPTH:
            return Fit.UNSURE
        return max(self._one(one, other, depth) for one in wanted for other in actual or (None,))

    def takes_anything(self, wanted: Values) -> bool:
        return all(each.kind == "typevar" and not self._evaluator.outcome(each) for each in wanted)

    def is_narrower(self, one: Values, other: Values) -> bool:
        """Says whether every value of one type suits the other, and not the other way round."""
        if self.takes_anything(one) or self.takes_anything(other):
            return not self.takes_anything(one)
        return self.of(other, one) >= Fit.CONVERTS > self.of(one, other)

    def signatures(self, value: Value) -> Values:
        """Returns the function that a lambda stands for where this type is asked for."""
        if value.kind != "instance":
            return (value,) if value.kind == "function" else ()
        return self._evaluator.members.bound(
            value, self._evaluator.memo.ask(("signatures", value.unit, value.index), self._signatures, value)
        )

    def _signatures(self, value: Value) -> Values:
        """Finds a delegate's signature, or the only abstract method of an interface."""
        evaluator = self._evaluator
        for ancestor in (each for each in evaluator.members.lineage(value) if each.kind != "external"):
            evaluator.note_details(ancestor)
            found = evaluator.namespaces.own(ancestor, "$call")
            if not found and ancestor.unit.is_prelude:
                found = evaluator.namespaces.own(ancestor, ancestor.unit.language.call_member)
            elif not found and "interface" in ancestor.entity.traits and ancestor.unit.language.functional_interfaces:
                found = self._abstract_methods(ancestor)
            if found:
                return substitute(found, ancestor.given) if len(found) == 1 else ()
        return ()

    def _abstract_methods(self, interface: Value) -> Values:
        evaluator = self._evaluator
        evaluator.memo.note(keys.roster_key(interface.unit.path, interface.key or ""))
        members = merged(evaluator.namespaces.own(interface, name) for name in interface.entity.members)
        for each in members:
            evaluator.note_details(each)
        return tuple(each for each in members if "bodiless" in each.entity.traits)

    def _one(self, wanted: Value, actual: Value | None, depth: int) -> Fit:
        evaluator = self._evaluator
        if wanted.kind == "typevar":
            if actual and actual[:3] == wanted[:3]:
                return Fit.EXACT
            fit = self.of(evaluator.outcome(wanted), (actual,) if actual else (), depth + 1)
            best = Fit.GENERIC if wanted.unit.language.prefers_generics else Fit.CONVERTS
            return best if fit >= Fit.CONVERTS else fit
        if actual is None:
            return Fit.UNSURE
        if actual.kind == "typevar":
            return min(self.of((wanted,), evaluator.outcome(actual), depth + 1), Fit.CONVERTS)
        if actual.kind == "function":
            return self._function(wanted, actual, depth)
        evaluator.note_details(actual)
        if actual.kind == "external":
            return _library_value(wanted, actual)
        if actual.kind in ("instance", "self") or (actual.kind == "class" and "singleton" in actual.entity.traits):
            return self._instance(wanted, actual, depth)
        return Fit.UNSURE

    def _instance(self, wanted: Value, actual: Value, depth: int) -> Fit:
        lineage = self._evaluator.members.lineage(actual)
        foreign = [each for each in lineage if each.kind == "external"]
        if wanted.kind == "external":
            if wanted.given and any(each.given == wanted.given for each in foreign):
                return Fit.CONVERTS
            if actual.unit.is_prelude and any(re.match(_INTERFACE, str(name)) for name, _ in wanted.given):
                return Fit.UNSURE  # An outline lists few of its type's interfaces.
            bases = lineage[:1] if actual.unit.is_prelude else lineage  # A string is no library's collection.
            may_be = foreign or not wanted.given or "enum" in actual.entity.traits or any(map(_is_container, bases))
            return Fit.UNSURE if may_be else Fit.UNLIKELY
        if wanted.kind != "instance":
            return Fit.UNLIKELY if wanted.kind == "function" and not foreign else Fit.UNSURE
        for ancestor in (each for each in lineage if each.kind != "external" and _is_same_type(wanted, each)):
            if ancestor is lineage[0]:
                return min(Fit.EXACT, self._type_arguments(wanted, actual, depth))
            (seen,) = substitute((ancestor,), actual.given)
            return min(Fit.CONVERTS, self._type_arguments(wanted, seen, depth))
        if self._converts(wanted) or self._converts(actual):
            return Fit.UNSURE
        if not wanted.unit.is_prelude:
            return Fit.WRONG
        if foreign or any(each.unit.is_prelude and each.unit is not wanted.unit for each in lineage):
            return Fit.UNSURE if _is_container(wanted) else Fit.UNLIKELY
        return Fit.UNLIKELY if any(each.unit.is_prelude for each in lineage) else Fit.WRONG

    def _type_arguments(self, wanted: Value, actual: Value, depth: int) -> Fit:
        """Compares the arguments of one generic type. Variance is not known, so either may be the wider."""
        known, worst = dict(actual.given), Fit.EXACT
        for key, asked in wanted.given:
            given = known.get(key, ())
            fit = self.of(asked, given, depth + 1)
            if fit <= Fit.UNLIKELY:
                fit = Fit.UNLIKELY if self.of(given, asked, depth + 1) <= Fit.UNLIKELY else Fit.UNSURE
            worst = min(worst, fit)
        return worst

    def _converts(self, value: Value) -> bool:
        return value.unit.is_file and bool(self._evaluator.namespaces.own(value, "implicit operator"))

    def _function(self, wanted: Value, actual: Value, depth: int) -> Fit:
        evaluator = self._evaluator
        for signature in self.signatures(wanted):
            evaluator.note_details(signature)
            evaluator.note_details(actual)
            count = len(signature.entity.inputs)
            if actual.entity.definition < 0 and "bodiless" not in actual.entity.traits:
                return self._lambda(signature, actual, depth)
            if evaluator.calls.fits(actual, count):
                return min(self._inputs(signature, actual, depth), self._result(signature, actual, depth))
            return Fit.UNSURE if abs(count - len(actual.entity.inputs)) == 1 else Fit.WRONG  # One may be a receiver.
        if wanted.kind != "instance":
            return Fit.UNSURE
        evaluator.note_details(wanted)
        may_be = "interface" in wanted.entity.traits and wanted.unit.language.functional_interfaces
        return Fit.UNSURE if may_be else Fit.UNLIKELY

    def _lambda(self, signature: Value, function: Value, depth: int) -> Fit:
        entity, count = function.entity, len(signature.entity.inputs)
        has_implicit = function.unit.language.implicit_parameter
        if len(entity.inputs) != count and not (has_implicit and count == 1 and not entity.inputs):
            return Fit.WRONG
        # A result that depends on the parameters depends on the overload that is being chosen.
        is_apart = function.unit.facts.expressions[entity.value][0] == "instance" or UNKNOWN not in entity.inputs
        result = self._result(signature, function, depth) if is_apart and not has_implicit else Fit.CONVERTS
        return min(self._inputs(signature, function, depth), result)

    def _inputs(self, signature: Value, function: Value, depth: int) -> Fit:
        calls = self._evaluator.calls
        for position in range(len(signature.entity.inputs)):
            passed, taken = calls.input_at(signature, position), calls.input_at(function, position)
            if passed and max(self.of(taken, passed, depth + 1), self.of(passed, taken, depth + 1)) <= Fit.UNLIKELY:
                return Fit.UNLIKELY
        return Fit.EXACT

    def _result(self, signature: Value, function: Value, depth: int) -> Fit:
        asked, given = self._evaluator.outcome(signature), self._evaluator.outcome(function)
        if not given:
            return Fit.CONVERTS
        if any(map(_is_no_result, given)):
            return Fit.EXACT if any(map(_is_no_result, asked)) else Fit.UNLIKELY
        if any(map(_is_no_result, asked)):
            return Fit.CONVERTS
        fit = self.of(asked, given, depth + 1)
        return fit if fit <= Fit.UNLIKELY else Fit.EXACT


def _library_value(wanted: Value, actual: Value) -> Fit:
    if wanted.kind == "external":
        return Fit.EXACT if wanted.given and wanted.given == actual.given else Fit.UNSURE
    if wanted.kind != "instance":
        return Fit.UNSURE
    return Fit.UNSURE if wanted.unit.is_prelude and (_is_container(wanted) or not actual.given) else Fit.UNLIKELY


def _is_container(value: Value) -> bool:
    """Tells a type of the prelude that a library may extend from a string or a number."""
    entity = value.entity
    return value.unit.is_prelude and bool(entity.generics or "interface" in entity.traits)


def _is_no_result(value: Value) -> bool:
    return value.kind == "instance" and value.unit.is_prelude and _name(value) in _NO_RESULT


def _name(value: Value) -> str:
    return value.unit.facts.definitions[value.entity.definition].name


def _is_same_type(one: Value, other: Value) -> bool:
    """Also takes the parts of a partial class for one type, and Java's and Kotlin's outlines of a standard type."""
    if one.unit is other.unit:
        return one.index == other.index
    if one.unit.is_prelude and other.unit.is_prelude:
        return _name(one).lstrip("$").lower() == _name(other).lstrip("$").lower()
    packages = one.unit.facts.packages
    is_namesake = bool(one.key and packages) and (one.key, packages) == (other.key, other.unit.facts.packages)
    return is_namesake and len(one.entity.generics) == len(other.entity.generics)
