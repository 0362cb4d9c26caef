"""Finds what a call runs where methods have names of their own: along the bases, among extensions, and outwards."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from store.code.contract.modules import shared_folders
from store.code.model.facts import ANY_COUNT, CONSTANT, TRAILING, Expression
from store.code.resolution.accessors import called_field
from store.code.resolution.arguments import Fit, WrittenCall
from store.code.resolution.operators import associated
from store.code.resolution.values import Unit, Value, Values, class_of, external, merged

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation

_WITH_METHODS = ("instance", "self", "class", "own_class", "super")

_Choice = tuple[Values, Fit]


class Overloads:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator
        self.trusts_foreign_bases = True
        """Whether a call that fits none of a type's methods is taken for one that it inherits from a library."""

    def callee(self, unit: Unit, expression: Expression) -> Values:
        """Returns the first candidates that the arguments suit. Failing that, it returns the nearest and least bad."""
        call = WrittenCall.of(unit, expression)
        found: Values = ()
        least_bad = -1
        for values, fit in self._choices(call):
            rank = fit + any(self._takes(each, call.count) for each in values)
            if values and rank > least_bad:
                found, least_bad = values, rank
            if values and fit >= Fit.UNSURE:
                found = values
                break
        else:
            found = external(unit) if found and _is_universal(call) else found
        return tuple(self._specialized(each, call) for each in found) if call.type_arguments else found

    def choose(self, values: Values, unit: Unit, callee: Expression) -> Values:
        """Keeps the overloads that suit the arguments best."""
        return self._choose(values, WrittenCall.of(unit, callee))[0] if len(values) > 1 else values

    def alike(self, function: Value, others: Values) -> Values:
        """Keeps the overloads that have the same parameters as this function, as far as their types are known."""
        evaluator = self._evaluator
        evaluator.note_details(function)
        inputs = [evaluator.calls.input_types(function, at) for at in range(len(function.entity.inputs))]
        scores = {}
        for each in others:
            evaluator.note_details(each)
            if each.kind == "function" and len(each.entity.inputs) == len(inputs):
                fits = [self._likeness(evaluator.calls.input_types(each, at), own) for at, own in enumerate(inputs)]
                if Fit.WRONG not in fits:
                    scores[each] = 2 * sum(fits) + (_is_constant(each) == _is_constant(function))
        return tuple(each for each, score in scores.items() if score == max(scores.values()))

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

    def _choices(self, call: WrittenCall) -> Iterator[_Choice]:
        """Yields the best candidates of each place in which a language looks, in its order."""
        evaluator, unit = self._evaluator, call.unit
        operation, name, *operands = unit.facts.expressions[call.named]
        is_any_unknown = False
        for operand in operands if operation in ("member", "free") else ():
            owners = evaluator.held(unit, operand)
            methods, fit = self._methods(owners, name, call)
            yield _for_receiver(methods, unit.facts.expressions[operand]), fit
            is_any_unknown |= not owners
            if owners and unit.language.extensions and not _names_library_type(unit, operand, owners):
                yield evaluator.extensions.functions(call, name, owners)
        named = self._plain(unit, call.named)
        if operation == "member" and unit.language.generated_accessors:
            named = self._generated(unit, operands, name) or named
        yield self._choose(named, call, may_be_foreign=True)
        if operation == "free" and unit.language.generated_accessors:
            yield self._generated(unit, operands, name), Fit.UNSURE
        if operation == "free" and unit.language.overloads:
            for values in evaluator.namespaces.outside_types(unit, name):
                yield self._choose(self._without_extensions(values), call, may_be_foreign=True)
        if operation == "free" and unit.language.argument_lookup:
            yield self._choose(self._elsewhere_in_namespaces(unit, operands, name), call, may_be_foreign=True)
            yield self._choose(associated(evaluator, unit, name, call.operands), call, may_be_foreign=True)
        if is_any_unknown and unit.language.extensions:
            yield evaluator.extensions.functions(call, name, ())

    def _elsewhere_in_namespaces(self, unit: Unit, operands: list[int], name: str) -> Values:
        """Finds the overloads that other files add to the namespaces around a call."""
        around = (each for operand in operands for each in self._evaluator.held(unit, operand) if each.kind == "module")
        names = (f"{each.key.partition('#')[0]}.{name}" for each in around if each.key)
        return merged(self._evaluator.namespaces.at(unit, unit.modules.around(unit.path, each)) for each in names)

    def _choose(self, values: Values, call: WrittenCall, may_be_foreign: bool = False) -> _Choice:
        evaluator = self._evaluator
        if not any(each.kind in ("function", "class") and each.entity.kind == each.kind for each in values):
            is_found = not may_be_foreign or any(each.kind not in ("external", "missing") for each in values)
            return values, Fit.UNSURE if is_found else Fit.WRONG
        if not call.unit.language.overloads:
            values = values if call.count == ANY_COUNT else evaluator.calls.fitting(values, call.count)
            return values, Fit.UNSURE if any(self._takes(each, call.count) for each in values) else Fit.WRONG
        best, fit = evaluator.candidates.best(values, call)
        if fit < Fit.UNSURE:
            others = tuple(each for each in values if each.kind == "variable")
            invoked = merged(self._invoked(each, call) for each in values if each.kind == "class")
            if others or invoked:
                return others or invoked, Fit.UNSURE
        return best or values, fit

    def _invoked(self, owner: Value, call: WrittenCall) -> Values:
        """Finds what runs when a class's name is called and no constructor fits: its companion's `invoke`."""
        if not call.unit.language.reads_getters:
            return ()
        best, fit = self._methods((owner,), call.unit.language.call_member, call)
        return best if fit >= Fit.UNSURE else ()

    def _plain(self, unit: Unit, position: int) -> Values:
        """Returns what a name means when it is no method of the receiver: a function, a class or a variable's value."""
        evaluator, operation = self._evaluator, unit.facts.expressions[position][0]
        found = evaluator.named(unit, position)
        for each in found:
            evaluator.note_details(each)
        if unit.language.argument_lookup and found and all(each.kind == "alias" for each in found):
            return merged(map(class_of, merged(map(evaluator.outcome, found))))
        if operation == "member" and unit.language.separate_methods and found:
            return tuple(each for each in found if not _is_field(each)) or external(unit)
        return self._without_extensions(found) if operation == "free" else found

    def _without_extensions(self, values: Values) -> Values:
        for each in values:
            self._evaluator.note_details(each)
        return tuple(
            each for each in values if "extension" not in each.entity.traits or "receiver" in each.entity.traits
        )

    def _generated(self, unit: Unit, operands: list[int], name: str) -> Values:
        evaluator = self._evaluator
        owners = (owner for operand in operands for owner in evaluator.held(unit, operand))
        ours = (owner for owner in owners if owner.kind in _WITH_METHODS and owner.unit.is_file)
        return next(filter(None, (called_field(evaluator, owner, name) for owner in ours)), ())

    def _methods(self, owners: Values, name: str, call: WrittenCall) -> _Choice:
        evaluator = self._evaluator
        owners = merged(evaluator.outcome(each) if each.kind == "typevar" else (each,) for each in owners)
        choices = [self._of_one(each, name, call) for each in owners if each.kind in _WITH_METHODS]
        fit = max((fit for values, fit in choices if values), default=Fit.WRONG)
        return merged(values for values, each in choices if each >= min(fit, Fit.UNSURE)), fit

    def _of_one(self, owner: Value, name: str, call: WrittenCall) -> _Choice:
        """Chooses among a type's methods. An overload of a base counts too, unless a nearer one has its shape."""
        members = self._evaluator.members
        levels = [tuple(each for each in level if each.kind == "function") for level in members.levels(owner, name)]
        levels = [self._bound(owner, level) for level in levels if level]
        if not levels:
            return (), Fit.WRONG
        if not owner.unit.language.overloads or call.count == ANY_COUNT:
            return self._choose(levels[0], call)
        found: Values = ()
        for level in levels:
            fitting = tuple(each for each in level if self._takes(each, call.count))
            hidden = {base for each in found for base in self.alike(each, fitting) if self._hides(each, base)}
            found += tuple(each for each in fitting if each not in hidden)
        if not found and self.trusts_foreign_bases and any(map(self._extends_outside, members.lineage(owner))):
            return external(owner.unit), Fit.WRONG
        best, fit = self._choose(found or levels[0], call)
        return tuple(self._override(each, levels) for each in best), fit

    def _bound(self, owner: Value, functions: Values) -> Values:
        for each in functions:
            self._evaluator.note_details(each)
        is_static = owner.kind == "self" and all({"extension", "receiver"} <= set(e.entity.traits) for e in functions)
        return self._evaluator.members.bound(owner.seen_as("class") if is_static else owner, functions)

    def _override(self, function: Value, levels: list[Values]) -> Value:
        """Returns the nearest override of a function, which may take its default values without repeating them."""
        if function.entity.required < len(function.entity.inputs):
            for level in levels:
                if function in level:
                    break
                for each in self.alike(function, level):
                    if each.entity.required > function.entity.required and self._hides(each, function):
                        return each
        return function

    def _hides(self, function: Value, base: Value) -> bool:
        types = self._evaluator.calls.input_types
        pairs = ((types(function, at), types(base, at)) for at in range(len(function.entity.inputs)))
        return all(self._likeness(*pair) >= Fit.UNSURE for pair in pairs)

    def _likeness(self, one: Values, other: Values) -> Fit:
        """Says how surely two parameters have the same type."""
        suitability = self._evaluator.suitability
        if suitability.takes_anything(one) or suitability.takes_anything(other):
            return Fit.EXACT if suitability.takes_anything(one + other) else Fit.UNSURE
        forth, back = suitability.of(one, other), suitability.of(other, one)
        return Fit.WRONG if max(forth, back) == Fit.WRONG else max(min(forth, back), Fit.UNLIKELY)

    def _extends_outside(self, ancestor: Value) -> bool:
        """Says whether a type inherits methods that the project does not declare.

        Those of an interface it must declare.
        """
        evaluator, entity = self._evaluator, ancestor.entity
        if ancestor.kind == "external" or not entity.bases or {"subclass", "interface"}.isdisjoint(entity.traits):
            return False
        return not any(each.key for each in evaluator.held(ancestor.unit, entity.bases[0]) if each.kind != "external")

    def _takes(self, value: Value, count: int) -> bool:
        return value.kind == "function" and (count == ANY_COUNT or self._evaluator.calls.fits(value, count))

    def _specialized(self, value: Value, call: WrittenCall) -> Value:
        evaluator = self._evaluator
        if value.kind not in ("function", "class"):
            return value
        given = evaluator.bind_generics(value, [evaluator.held(call.unit, each) for each in call.type_arguments])
        return value._replace(given=given + value.given)


def _is_universal(call: WrittenCall) -> bool:
    """Says whether a call gives only a block to a function that the language has for every value."""
    expressions = call.unit.facts.expressions
    is_named_so = expressions[call.named][1] in call.unit.language.universal
    return is_named_so and [expressions[each][:2] for each in call.operands] == [("keyword", TRAILING)]


def _for_receiver(methods: Values, receiver: Expression) -> Values:
    """Chooses between a `const` method and its twin, if the call knows which its receiver takes."""
    if len(methods) != 2 or receiver[0] != "qualified":
        return methods
    return tuple(each for each in methods if _is_constant(each) == (receiver[1] == CONSTANT)) or methods


def _is_constant(method: Value) -> bool:
    return CONSTANT in method.entity.traits


def _names_library_type(unit: Unit, position: int, owners: Values) -> bool:
    """Tells `Math.abs(x)` from a call on a library's value."""
    operation, label = unit.facts.expressions[position][:2]
    is_capitalised = operation in ("free", "import") and label.rpartition(".")[2][:1].isupper()
    return is_capitalised and owners[0].kind == "external" and not owners[0].given


def _is_field(value: Value) -> bool:
    definition = value.entity.definition
    is_plain = value.kind == "variable" and definition >= 0 and "property" not in value.entity.traits
    return is_plain and value.unit.facts.definitions[definition].kind == "field"
