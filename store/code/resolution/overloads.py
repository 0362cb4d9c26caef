"""Chooses what a call runs where methods have names of their own: among overloads, along the bases, and extensions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from store.code.contract.modules import shared_folders
from store.code.model.facts import ANY_COUNT, Expression
from store.code.resolution.values import RECEIVER, Unit, Value, Values, external, merged, substitute

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation

_EXACT, _CONVERTS, _UNSURE, _UNLIKELY, _WRONG = 3, 2, 1, 0, -100
"""How well an argument suits a parameter. The overloads with the highest sum are chosen."""

_WITH_METHODS = ("instance", "self", "class", "own_class", "super")


class Overloads:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator
        self.trusts_foreign_bases = True
        """Whether a call that fits none of a type's methods is taken for one that it inherits from a library."""

    def callee(self, unit: Unit, expression: Expression) -> Values:
        evaluator, count, position = self._evaluator, expression[1], expression[2]
        operation, name, *operands = unit.facts.expressions[position]
        found: Values = ()
        for operand in operands if operation in ("member", "free") else ():
            owners = evaluator.held(unit, operand)
            methods = self._methods(owners, name, count)
            if not self._any_fits(methods, count):
                methods = self._extensions(unit, owners, name, count) or methods
            found = found or methods
            if self._any_fits(methods, count):
                return self.choose(methods, unit, expression)
        if not found or operation == "free":
            named = self._plain(unit, position)
            found = named if self._any_fits(named, count) else found or named
        return self.choose(found, unit, expression)

    def choose(self, values: Values, unit: Unit, callee: Expression) -> Values:
        """Keeps the overloads that suit the arguments best."""
        if len(values) > 1 and callee[1] != ANY_COUNT:
            values = self._evaluator.calls.fitting(values, callee[1])
        if sum(each.kind == "function" for each in values) > 1:
            named = (unit.facts.expressions[operand][0] == "keyword" for operand in callee[3:])
            arguments = [
                () if is_named else self._evaluator.held(unit, operand)
                for operand, is_named in zip(callee[3:], named, strict=True)
            ]
            scores = {each: self._score(each, arguments) for each in values if each.kind == "function"}
            values = tuple(each for each in values if scores.get(each) in (None, max(scores.values())))
        return values

    def alike(self, function: Value, others: Values) -> Values:
        """Keeps the overloads that have the same parameters as this function, as far as their types are known."""
        evaluator = self._evaluator
        evaluator.note_details(function)
        inputs = [evaluator.held(function.unit, position) for position in function.entity.inputs]
        scores = {}
        for each in others:
            evaluator.note_details(each)
            if each.kind == "function" and len(each.entity.inputs) == len(inputs):
                scores[each] = self._score(each, inputs)
        return tuple(each for each, score in scores.items() if score == max(scores.values()) and score >= 0)

    def bodies(self, function: Value, caller: str) -> Values:
        """Finds the definitions of a function that is only declared here.

        Where each platform has one, it takes the caller's own.
        """
        unit, key = function.unit, function.key
        self._evaluator.note_details(function)
        if "signature" not in function.entity.traits or not key:
            return ()
        found = self._evaluator.namespaces.at(unit, unit.modules.bodies(unit.path, key.partition("#")[0]))
        closest = max((shared_folders(caller, each.unit.path) for each in found), default=0)
        found = tuple(each for each in found if shared_folders(caller, each.unit.path) == closest)
        return self.alike(function, found) if unit.language.overloads and len(found) > 1 else found

    def _plain(self, unit: Unit, position: int) -> Values:
        """Returns what a name means when it is no method of the receiver: a function, a class or a variable's value."""
        evaluator, operation = self._evaluator, unit.facts.expressions[position][0]
        found = evaluator.named(unit, position)
        for each in found:
            evaluator.note_details(each)
        if operation == "member" and unit.language.separate_methods and found:
            return tuple(each for each in found if not _is_field(each)) or external(unit)
        if operation == "free" and sum("extension" in each.entity.traits for each in found) > 1:
            return tuple(each for each in found if "extension" not in each.entity.traits)  # The receiver is unknown.
        return found

    def _methods(self, owners: Values, name: str, count: int) -> Values:
        groups = []
        for owner in owners:
            if owner.kind in _WITH_METHODS:
                groups.append(self._visible(owner, name, count))
        return merged(groups)

    def _visible(self, owner: Value, name: str, count: int) -> Values:
        """Finds the nearest methods of this name.

        An overload of a base counts too, unless a nearer one has its shape.
        """
        members = self._evaluator.members
        levels = [tuple(each for each in level if each.kind == "function") for level in members.levels(owner, name)]
        levels = [level for level in levels if level]
        if not levels or not owner.unit.language.overloads or count == ANY_COUNT:
            return members.bound(owner, levels[0]) if levels else ()
        found: Values = ()
        for level in levels:
            fitting = tuple(each for each in level if self._evaluator.calls.fits(each, count))
            hidden = {base for each in found for base in self.alike(each, fitting)}
            found += tuple(each for each in fitting if each not in hidden)
        if not found and self.trusts_foreign_bases and any(map(self._extends_outside, members.lineage(owner))):
            return external(owner.unit)
        return members.bound(owner, found or levels[0])

    def _extends_outside(self, ancestor: Value) -> bool:
        """Says whether a type inherits methods that the project does not declare.

        Those of an interface it must declare.
        """
        evaluator, entity = self._evaluator, ancestor.entity
        if ancestor.kind == "external" or not entity.bases or {"subclass", "interface"}.isdisjoint(entity.traits):
            return False
        return not any(each.key for each in evaluator.held(ancestor.unit, entity.bases[0]) if each.kind != "external")

    def _any_fits(self, values: Values, count: int) -> bool:
        calls = self._evaluator.calls
        return any(each.kind == "function" and (count == ANY_COUNT or calls.fits(each, count)) for each in values)

    def _extensions(self, unit: Unit, receivers: Values, name: str, count: int) -> Values:
        evaluator = self._evaluator
        receivers = tuple(each for each in receivers if each.kind in ("instance", "self", "external", "typevar"))
        locations = unit.modules.extensions(unit.path, name) if receivers else ()
        scores = {}
        for function in evaluator.calls.fitting(evaluator.namespaces.at(unit, locations), count):
            evaluator.note_details(function)
            if "extension" in function.entity.traits:
                wanted = evaluator.held(function.unit, function.entity.bases[0])
                is_foreign = bool(wanted) and all(each.kind == "external" for each in wanted)
                if not is_foreign or any(map(self._may_be_foreign, receivers)):
                    scores[function] = self._suits(wanted, receivers)
        best = tuple(each for each, score in scores.items() if score == max(scores.values()) and score > _UNLIKELY)
        return substitute(best, ((RECEIVER, receivers[:1]),))

    def _may_be_foreign(self, value: Value) -> bool:
        if value.kind in ("external", "typevar"):
            return True
        return any(each.kind == "external" for each in self._evaluator.members.lineage(value))

    def _score(self, function: Value, arguments: Sequence[Values]) -> int:
        evaluator = self._evaluator
        evaluator.note_details(function)
        wanted = (substitute(evaluator.held(function.unit, each), function.given) for each in function.entity.inputs)
        suits = sum(self._suits(*pair) for pair in zip(wanted, arguments, strict=False))
        return 2 * suits + ("variadic" not in function.entity.traits)

    def _suits(self, wanted: Values, actual: Values) -> int:
        return max((self._suits_one(one, other) for one in wanted for other in actual), default=_UNSURE)

    def _suits_one(self, wanted: Value, actual: Value) -> int:
        if actual.kind == "function":
            return _CONVERTS if wanted.kind == "function" else _UNSURE if self._is_abstract(wanted) else _UNLIKELY
        if wanted.kind == "instance" and actual.kind in ("instance", "self"):
            ancestors = [each[1:3] for each in self._evaluator.members.lineage(actual) if each.kind != "external"]
            if wanted[1:3] in ancestors:
                return _EXACT if ancestors[0] == wanted[1:3] else _CONVERTS
            if _are_parts_of_one(wanted, actual):
                return _EXACT
            return _UNLIKELY if wanted.unit.is_prelude and actual.unit.is_prelude else _WRONG
        if wanted.kind == "instance" and actual.kind == "external":
            return _UNSURE if wanted.unit.is_prelude else _UNLIKELY
        return _UNLIKELY if wanted.kind == "function" and actual.kind == "instance" else _UNSURE

    def _is_abstract(self, value: Value) -> bool:
        self._evaluator.note_details(value)
        return value.kind != "instance" or "interface" in value.entity.traits


def _are_parts_of_one(one: Value, other: Value) -> bool:
    """Tells whether two files declare a type of one name in one package, as they do a partial class."""
    packages = one.unit.facts.packages
    return bool(one.key and packages) and (one.key, packages) == (other.key, other.unit.facts.packages)


def _is_field(value: Value) -> bool:
    definition = value.entity.definition
    is_plain = value.kind == "variable" and definition >= 0 and "property" not in value.entity.traits
    return is_plain and value.unit.facts.definitions[definition].kind == "field"
