"""Works out what calls give: overloads, inferred type arguments, callbacks' types, and steps such as iteration."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from store.code.model.facts import RECEIVER_INPUT, REST, Expression
from store.code.resolution.accessors import unpacked
from store.code.resolution.arguments import parameter_positions, passes_receiver
from store.code.resolution.values import Given, Unit, Value, Values, bounded, external, instance_of, merged, substitute

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation

_MAX_UNIFY_DEPTH = 3
_MAX_OVERLOADS = 2  # Of an interface's call signatures. Long lists of them differ only in their type parameters.
_INSTANCES = ("instance", "self", "object", "typevar")
_RECEIVERS = (*_INSTANCES, "function")
_Inferred = dict[object, Values]


class Calls:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator

    def call(self, unit: Unit, expression: Expression) -> Values:
        operands = expression[3:]
        results: list[Values] = []
        for callee in self._callees(unit, expression):
            if callee.kind in ("class", "own_class", "class_of"):
                results.append(self._construct(callee, unit, operands))
            elif callee.kind == "function" and expression[1] and callee.entity.members:
                results.append((Value("instance", callee.unit, callee.index),))
            elif callee.kind == "function":
                results.append(self._result(callee, unit, operands))
            elif callee.kind == "external" and expression[1]:
                results.append((callee,))
        return merged(results)

    def implied(self, unit: Unit, expression: Expression) -> Values:
        """Finds the project's methods that a construct runs. For an unknown or a library's receiver there are none."""
        evaluator = self._evaluator
        if any(each.kind in _RECEIVERS and each.unit.is_file for each in evaluator.held(unit, expression[2])):
            for callee in expression[3:]:
                if methods := tuple(each for each in evaluator.named(unit, callee) if each.kind == "function"):
                    return methods
        return ()

    def callables(self, values: Values) -> Values:
        """Replaces modules and instances by what runs when they are called."""
        evaluator = self._evaluator
        groups = []
        for value in values:
            if value.kind == "module":
                groups.append(self.exported_value(value))
            elif value.kind in ("instance", "self", "object") and (name := value.unit.language.call_member):
                found = evaluator.contents(evaluator.members.of(value, name))
                is_delegate = not found and value.unit.language.overloads and "type" in value.entity.traits
                groups.append(evaluator.suitability.signatures(value) if is_delegate else found)
            else:
                groups.append((value,))
        return merged(groups)

    def exported_value(self, module: Value) -> Values:
        """Returns the value that a CommonJS module exports, also when it only passes another on."""
        return self._evaluator.memo.ask(("exported value", module), self._exported_value, module)

    def initialisers(self, owner: Value) -> Values:
        members = self._evaluator.members
        instance = owner.seen_as("super" if owner.kind == "super" else "instance")
        language = owner.unit.language
        if not language.inherits_constructors:
            level = members.lineage(owner)[1:2] if owner.kind == "super" else (Value("class", owner.unit, owner.index),)
            ours = (each for each in level if each.kind != "external")
            found = merged(substitute(members.at_level(each, language.constructors[0]), each.given) for each in ours)
            return members.bound(instance, found)
        for name in language.constructors:
            if functions := tuple(each for each in members.of(instance, name) if each.kind == "function"):
                return functions
        return ()

    def factories(self, owner: Value) -> Values:
        """Finds the methods with which a class replaces its own construction."""
        name = owner.unit.language.factory_member
        found = self._evaluator.members.of(owner, name) if name and owner.kind != "super" else ()
        return tuple(each for each in found if each.kind == "function")

    def fitting(self, functions: Values, count: int) -> Values:
        """Keeps the overloads that take this many arguments, or all of them if none does."""
        if len(functions) < 2:
            return functions
        return tuple(each for each in functions if each.kind != "function" or self.fits(each, count)) or functions

    def expected(self, unit: Unit, expression: Expression) -> Values:
        position, call = expression[1], unit.facts.expressions[expression[2]]
        if call[0] != "call":
            return ()
        groups: list[Values] = []
        for callee in self._callees(unit, call):
            if callee.kind == "class" and self._converts_lambda(callee):
                groups.append((instance_of(callee),))
            for function in self._chosen_initialisers(callee, unit, call) if callee.kind == "class" else (callee,):
                if function.kind == "function" and (wanted := self._wanted_at(function, unit, call[3:], position)):
                    groups.append(substitute(wanted, self._infer(function, unit, call[3 : 3 + position])))
        return merged(groups)

    def input(self, unit: Unit, expression: Expression) -> Values:
        functions = self.function_types(unit, expression[2])
        if expression[1] == RECEIVER_INPUT:
            typed = (each for each in functions if each.kind == "function" and each.entity.bases)
            return merged(
                substitute(self._evaluator.held(each.unit, each.entity.bases[0]), each.given) for each in typed
            )
        return merged(self.input_at(each, expression[1]) for each in functions if each.kind == "function")

    def function_types(self, unit: Unit, position: int) -> Values:
        """Returns the functions that an expression's types stand for."""
        wanted = self._evaluator.held(unit, position)
        held = merged(self._evaluator.outcome(each) if each.kind == "typevar" else (each,) for each in wanted)
        if unit.language.overloads and (found := merged(map(self._evaluator.suitability.signatures, held))):
            return found
        return tuple(each for each in self.callables(held) if each.kind == "function")

    def element(self, values: Values, position: int) -> Values:
        return merged(
            value.given[position][1]
            if value.kind == "tuple" and position < len(value.given)
            else self._part(value, position)
            for value in values
        )

    def _part(self, value: Value, position: int) -> Values:
        is_unpacked = value.kind == "instance" and value.unit.language.unpacks
        if is_unpacked and ((found := unpacked(self._evaluator, value, position)) or value.unit.is_file):
            return found
        return self._numbered(value, position) or self._step(value, "index") or self._step(value, "item")

    def step(self, values: Values, label: str) -> Values:
        return merged([self._step(value, label) for value in values])

    def as_sequence(self, value: Value) -> Value:
        evaluator = self._evaluator
        items = merged(values for _, values in value.given)
        types = evaluator.namespaces.builtin(value.unit, value.unit.language.sequence)
        return (merged([evaluator.instantiate(each, [items]) for each in types]) or external(value.unit))[0]

    def _numbered(self, value: Value, position: int) -> Values:
        """Returns a field that has a number for its name."""
        if value.kind not in _INSTANCES or not value.unit.language.syntax.unnamed_members:
            return ()
        return self._evaluator.contents(self._evaluator.members.of(value, str(position)))

    def _callees(self, unit: Unit, call: Expression) -> Values:
        callees = self.fitting(self.callables(self._evaluator.held(unit, call[2])), len(call) - 3)
        return callees[:_MAX_OVERLOADS] if callees and callees[0].key is None else callees

    def _chosen_initialisers(self, owner: Value, unit: Unit, call: Expression) -> Values:
        found, callee = self.initialisers(owner), unit.facts.expressions[call[2]]
        return self._evaluator.overloads.choose(found, unit, callee) if callee[0] == "callee" else found

    def _wanted_at(self, function: Value, unit: Unit, operands: Sequence[int], position: int) -> Values:
        """Returns the type that is asked of an argument."""
        self._evaluator.note_details(function)
        if function.entity.slots and position < len(operands):
            placed = parameter_positions(function, unit, operands)[position]
            return () if placed is None or placed < 0 else self.input_at(function, placed)
        return self.input_at(function, position)

    def _exported_value(self, module: Value) -> Values:
        return merged(
            self.exported_value(each) if each.kind == "module" else (each,) for each in self._evaluator.outcome(module)
        )

    def _step(self, value: Value, label: str) -> Values:
        evaluator = self._evaluator
        if value.kind == "tuple" and label != "await":
            return merged(values for _, values in value.given)
        if value.kind == "function" and label == "item":  # Go ranges over what a function passes to its parameter.
            takers = (each for each in self.input_at(value, 0) if each.kind == "function")
            given = (tuple((place, self.input_at(each, place)) for place in (0, 1)) for each in takers)
            return tuple(Value("tuple", value.unit, 0, bounded(each)) for each in given)
        if value.kind == "class" and label == "index":  # `Box[int]` is still the class.
            return (value,)
        if value.kind in _INSTANCES:
            for chain in value.unit.language.steps.get(label, ((f"${label}",),)):
                found: Values = (value,)
                for name in chain:
                    methods = evaluator.contents(merged([evaluator.members.of(each, name) for each in found]))
                    functions = [each for each in methods if each.kind == "function"]
                    found = merged(map(evaluator.outcome, functions))
                if name == value.unit.language.cursor and methods:
                    return _known(methods)
                if functions:
                    return _known(found)
        return (value,) if label in value.unit.language.optional_steps else ()

    def _construct(self, callee: Value, unit: Unit, operands: Sequence[int]) -> Values:
        instance = instance_of(callee)
        if made := merged(map(self._evaluator.outcome, self.factories(callee))):
            return made
        if callee.kind == "class" and "interface" in callee.entity.traits and not callee.unit.is_prelude:
            return (instance,) if self._converts_lambda(callee) else ()
        if callee.kind == "class" and operands and not callee.given and self._evaluator.members.generics(callee):
            for initialiser in self.fitting(self.initialisers(callee), len(operands))[:1]:
                return (instance._replace(given=self._infer(initialiser, unit, operands)),)
        return (instance,)

    def _converts_lambda(self, callee: Value) -> bool:
        self._evaluator.note_details(callee)
        return "interface" in callee.entity.traits and callee.unit.language.functional_interfaces

    def _result(self, function: Value, unit: Unit, operands: Sequence[int]) -> Values:
        if function.entity.kind == "class":
            return (function.seen_as("instance"),)
        if function.entity.kind == "variable" and operands and function.receiver:  # A setter that can be chained.
            return (instance_of(function.receiver),)
        results = self._evaluator.outcome(function)
        if operands and any(map(_is_open, results)):
            return substitute(results, self._infer(function, unit, operands))
        return results

    def input_at(self, function: Value, position: int) -> Values:
        """Returns the type of the argument at a position, which may be one item of a rest parameter."""
        self._evaluator.note_details(function)
        inputs, slots = function.entity.inputs, function.entity.slots
        in_rest = "variadic" in function.entity.traits and position >= len(inputs) - 1 >= 0
        if position >= len(inputs) and not in_rest:
            return ()
        declared = min(position, len(inputs) - 1)
        wanted = self.input_types(function, declared)
        if slots and slots[declared].endswith(REST):  # A step would drop the type parameter of a prelude's function.
            return self.step(wanted, "item") or merged(values for each in wanted for _, values in each.given)
        if slots:
            return wanted
        return self.element(wanted, position - len(inputs) + 1) if in_rest else wanted

    def input_types(self, function: Value, position: int) -> Values:
        """Returns the type that a parameter is declared with."""
        return substitute(self._evaluator.held(function.unit, function.entity.inputs[position]), function.given)

    def inferred(self, wanted: Values, actual: Values) -> Given:
        """Infers the type parameters that one value decides."""
        inferred: _Inferred = {}
        for each in filter(_is_open, wanted):
            self._unify(each, actual, inferred, 0)
        return bounded(tuple(inferred.items()))

    def fits(self, function: Value, count: int) -> bool:
        self._evaluator.note_details(function)
        entity = function.entity
        count -= bool(entity.bases) and passes_receiver(function)
        return entity.required <= count and (count <= len(entity.inputs) or "variadic" in entity.traits)

    def _infer(self, function: Value, unit: Unit, operands: Sequence[int]) -> Given:
        """Infers the type parameters that these arguments decide."""
        evaluator = self._evaluator
        evaluator.note_details(function)
        inferred: _Inferred = {}
        for position, operand in enumerate(operands):
            if function.entity.slots:
                wanted = self._wanted_at(function, unit, operands, position)
            elif position < len(function.entity.inputs) and unit.facts.expressions[operand][0] != "keyword":
                wanted = self.input_types(function, position)
            else:
                break
            for each in filter(_is_open, wanted):
                self._unify(each, evaluator.held(unit, operand), inferred, 0)
        return bounded(tuple(inferred.items()))

    def _unify(self, wanted: Value, actual: Values, inferred: _Inferred, depth: int) -> None:
        if not actual or depth > _MAX_UNIFY_DEPTH:
            return
        if wanted.kind == "typevar":
            inferred.setdefault((wanted.unit, wanted.index), actual)
        elif wanted.kind == "class_of":
            inferred.setdefault((wanted.unit, wanted.index), tuple(map(instance_of, actual)))
        else:
            for inner, values in self._counterparts(wanted, actual):
                for each in inner:
                    self._unify(each, values, inferred, depth + 1)

    def _counterparts(self, wanted: Value, actual: Values) -> list[tuple[Values, Values]]:
        """Pairs each part of a wanted type with the same part of the actual values."""
        evaluator = self._evaluator
        if wanted.kind == "instance" and wanted.unit.language.overloads and actual[0].kind == "function":
            wanted = next(iter(evaluator.suitability.signatures(wanted)), wanted)
        if wanted.kind == "function":
            results = (
                evaluator.outcome(each) if each.kind == "function" else (instance_of(each),)
                for each in actual
                if each.kind in ("function", "class")
            )
            return [(evaluator.outcome(wanted), merged(results))]
        pairs = []
        for value in actual:
            if value.kind == wanted.kind == "tuple":
                pairs += [(one[1], other[1]) for one, other in zip(wanted.given, value.given, strict=False)]
            elif value.kind in ("instance", "self"):
                for ancestor in evaluator.members.lineage(value):
                    if ancestor[1:3] == wanted[1:3]:
                        known = dict(value.given if ancestor[1:3] == value[1:3] else ancestor.given)
                        pairs += [(inner, substitute(known.get(key, ()), value.given)) for key, inner in wanted.given]
        if not pairs and wanted.kind == "instance" and wanted.unit.is_prelude:
            return [(inner, self.step(actual, "item")) for _, inner in wanted.given[:1]]
        return pairs


def _is_open(value: Value) -> bool:
    """Says whether a value may mention a type parameter."""
    if value.kind in ("typevar", "class_of", "function", "object"):
        return True
    return any(_is_open(each) for _, values in value.given for each in values)


def _known(values: Values) -> Values:
    """Drops the prelude's type parameters from some values.

    A container whose items were never declared holds unknown values, not the prelude's own type parameter.
    """
    return tuple(value for value in values if value.kind != "typevar" or not value.unit.is_prelude)
