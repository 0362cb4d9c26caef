"""Evaluates a file's expressions, lazily and across files. Members and calls have modules of their own."""

from collections.abc import Callable, Sequence
from functools import partial

from store.code.model.facts import ANY_COUNT, OPAQUE, UNKNOWN, Expression
from store.code.resolution import keys, operators
from store.code.resolution.accessors import java_setter, read_getter, unwritten_member
from store.code.resolution.calls import Calls
from store.code.resolution.candidates import Candidates
from store.code.resolution.conversions import for_argument
from store.code.resolution.extensions import Extensions
from store.code.resolution.inference import Inference
from store.code.resolution.members import Members
from store.code.resolution.memo import Memo
from store.code.resolution.namespaces import Namespaces
from store.code.resolution.overloads import Overloads
from store.code.resolution.suitability import Suitability
from store.code.resolution.values import (
    Given,
    Unit,
    Value,
    Values,
    bounded,
    class_of,
    external,
    instance_of,
    library_type,
    merged,
    plain,
    substitute,
)
from store.code.resolution.workspace import Workspace

_TYPES = ("class", "alias", "typevar")


class Evaluator:
    def __init__(self, workspace: Workspace, memo: Memo, infers: bool) -> None:
        self.workspace = workspace
        self.memo = memo
        self.namespaces = Namespaces(self)
        self.members = Members(self)
        self.calls = Calls(self)
        self.overloads = Overloads(self)
        self.suitability = Suitability(self)
        self.candidates = Candidates(self)
        self.extensions = Extensions(self)
        self.inference = Inference(self) if infers else None
        self._operations: dict[str, Callable[[Unit, Expression], Values]] = {
            "free": self._free,
            "free_type": self.namespaces.free,
            "builtin": lambda unit, each: self.namespaces.builtin(unit, each[1]),
            "import": lambda unit, each: self.namespaces.imported(unit, each[1]),
            "endpoint": lambda unit, each: self.namespaces.endpoint(unit, each[1]),
            "injected": self.namespaces.injected,
            "untyped": lambda unit, each: (),
            "member": self._member,
            "call": self.calls.call,
            "implied": self.calls.implied,
            "operator": partial(operators.operator, self),
            "object": partial(operators.object_of, self),
            "followed": partial(operators.followed, self),
            "qualified": lambda unit, each: self.named(unit, each[2]),
            "functions": lambda unit, each: tuple(one for one in self.named(unit, each[2]) if one.kind == "function"),
            "dispatched": self._dispatched,
            "callee": self._callee,
            "expected": self.calls.expected,
            "input": self.calls.input,
            "output": lambda unit, each: merged(map(self.outcome, self.calls.function_types(unit, each[2]))),
            "setter": lambda unit, each: merged(java_setter(self, one, each[1]) for one in self.held(unit, each[2])),
            "step": lambda unit, each: self.calls.step(self.held(unit, each[2]), each[1]),
            "element": lambda unit, each: self.calls.element(self.held(unit, each[2]), each[1]),
            "keyword": lambda unit, each: self.named(unit, each[2]),
            "specialize": self._specialize,
            "instance": self._instance,
            "class_of": lambda unit, each: merged(map(class_of, self.held(unit, each[2]))),
            "self": self._self,
            "super": lambda unit, each: tuple(value.seen_as("super") for value in self.held(unit, each[2])),
            "narrowed": self._narrowed,
            "union": lambda unit, each: merged([self.named(unit, operand) for operand in each[2:]]),
            "first": lambda unit, each: next(filter(None, (self.named(unit, operand) for operand in each[2:])), ()),
            "tuple": self._tuple,
        }

    def named(self, unit: Unit, position: int) -> Values:
        """Returns what an expression names: a variable stays a variable."""
        if position <= OPAQUE:
            return external(unit) if position == OPAQUE else ()
        expression = unit.facts.expressions[position]
        if expression[0] == "entity":
            return (plain(unit.facts.entities[expression[1]].kind, unit, expression[1]),)
        return self.memo.ask_in(unit.answers, position, self._operations[expression[0]], (unit, expression))

    def held(self, unit: Unit, position: int) -> Values:
        """Returns what an expression is worth at run time."""
        return self.contents(self.named(unit, position))

    def contents(self, values: Values) -> Values:
        """Replaces variables and properties by what they hold."""
        for value in values:
            if value.kind in ("variable", "function", "missing", "alias"):
                return merged(map(self._content, values))
        return values

    def outcome(self, value: Value) -> Values:
        """Returns what a variable holds, a function returns or a type parameter is bound by."""
        self.note_details(value)
        position = value.entity.value
        if position == UNKNOWN:
            return ()
        found = self.memo.ask_in(value.unit.answers, -position, self.held, (value.unit, position))
        return substitute(found, value.given)

    def note_details(self, value: Value) -> None:
        _, unit, index, _ = value
        noted = unit.detail_keys.get(index)
        if noted is None:
            key = unit.keys[index]
            if key is None:
                return
            noted = unit.detail_keys[index] = keys.symbol_key(unit.path, key)
        self.memo.note(noted)

    def instantiate(self, value: Value, arguments: list[Values]) -> Values:
        """Returns the values that a type describes."""
        kind = value.kind
        if kind == "variable":
            return self.memo.ask(("as type", value, *arguments), self._variable_as_type, value, arguments)
        if kind == "alias":
            return self.outcome(value._replace(given=self.bind_generics(value, arguments) + value.given))
        if kind == "class":
            return (Value("instance", value.unit, value.index, self.bind_generics(value, arguments) or value.given),)
        if kind == "module":  # CommonJS: the class that is the module's whole value.
            return merged([self.instantiate(each, arguments) for each in self.calls.exported_value(value)])
        if kind == "function":  # A constructor function.
            return (Value("instance", value.unit, value.index),) if value.entity.members else ()
        return (instance_of(value),) if kind in ("typevar", "external", "own_class", "class_of") else ()

    def bind_generics(self, generic: Value, arguments: list[Values]) -> Given:
        if not arguments:
            return ()
        parameters = self.members.generics(generic)
        pairs = list(zip(parameters, arguments, strict=False))
        if generic.unit.language.overloads:  # For a wildcard, the parameter stays and offers its bound.
            pairs = [(each, given) for each, given in pairs if given or each.entity.value == UNKNOWN]
        return bounded(tuple(((each.unit, each.index), given) for each, given in pairs))

    def _content(self, value: Value) -> Values:
        kind = value.kind
        if kind == "variable":
            found = self.outcome(value)
            return (value.seen_as("object"), *found) if value.entity.members else found
        if kind == "function":
            self.note_details(value)
            entity = value.entity
            return self.outcome(value) if "property" in entity.traits and entity.kind == kind else (value,)
        return () if kind in ("missing", "alias") else (value,)

    def _callee(self, unit: Unit, expression: Expression) -> Values:
        if len(expression) == 3 or unit.language.overloads:
            return self.overloads.callee(unit, expression)
        found = self.overloads.callee(unit, expression[:3])
        if not found or any(each.kind != "function" for each in found):
            return found
        return for_argument(self, found, self.held(unit, expression[3]), is_written=expression[1] != ANY_COUNT)

    def _member(self, unit: Unit, expression: Expression) -> Values:
        owners = self.held(unit, expression[2])
        if not owners and unit.language.shared_names:  # Here an alias offers the static members of its type.
            aliases = (each for each in self.named(unit, expression[2]) if each.kind == "alias")
            owners = merged(class_of(each) for alias in aliases for each in self.outcome(alias))
        if unit.language.overloads:
            return self._typed_member(unit, expression, owners)
        if len(owners) == 1:
            added = unit.language.forwarder and self.members.added_to_primitive(unit, owners[0], expression[1])
            found = added or self.members.of(owners[0], expression[1])
        else:
            found = merged([self.members.of(owner, expression[1]) for owner in owners]) if owners else ()
        if self.inference and unit.language.inference and not (found and found[0].kind != "missing"):
            return self.inference.member(unit, expression, owners, found) or found
        return found

    def _free(self, unit: Unit, expression: Expression) -> Values:
        found = self.namespaces.free(unit, expression)
        if len(expression) > 2 and self.inference and unit.language.inference and found[0].kind == "external":
            return self.inference.own_member(unit, expression) or found
        return found

    def _dispatched(self, unit: Unit, expression: Expression) -> Values:
        target, *written = (self.named(unit, operand) for operand in expression[2:])
        is_ours = any(each.kind in ("function", "variable") and each.unit.is_file for each in merged(written))
        return () if is_ours else tuple(each for each in target if each.kind == "function")

    def _typed_member(self, unit: Unit, expression: Expression, owners: Values) -> Values:
        """Looks a member up, then what else its spelling may be: a qualified name, a getter or an extension."""
        name = expression[1]
        found = merged([self.members.of(owner, name) for owner in owners])
        if _is_absent(found):
            found = merged(unwritten_member(self, unit, owner, name) for owner in owners) or found
        if unit.language.reads_getters and all(map(_may_hide_getter, found)):
            ours = (owner for owner in owners if owner.kind in ("instance", "self") and owner.unit.is_file)
            found = merged(read_getter(self, owner, name) for owner in ours) or found
            found = (_is_absent(found) and self.extensions.properties(unit, name, owners)) or found
        return (owners and _is_absent(owners) and self.namespaces.qualified(unit, expression)) or found

    def _instance(self, unit: Unit, expression: Expression) -> Values:
        named = self.named(unit, expression[2])
        types = [value for value in named if value.kind in _TYPES] or named
        arguments = [self.held(unit, operand) for operand in expression[3:]]
        if unit.language.overloads:
            written = unit.facts.expressions[expression[2]]
            written = unit.facts.expressions[written[-1]] if written[0] in ("union", "first") else written
            if named and all(value.kind == "external" for value in named) and isinstance(written[1], str):
                return library_type(unit, written[1].rpartition(".")[2])
            types = self._with_arity(unit, types, len(arguments)) or types
        return merged([self.instantiate(value, arguments) for value in types])

    def _with_arity(self, unit: Unit, types: Sequence[Value], count: int) -> Values:
        """Keeps the types with this many type parameters, since `Box` and `Box<T>` may be different ones."""
        found = tuple(value for value in types if len(self.members.generics(value)) == count)
        if found or not unit.language.prefers_generics or not types or types[0].entity.definition <= 0:
            return found
        name = types[0].unit.facts.definitions[types[0].entity.definition].name
        others = merged(self.namespaces.outside_types(unit, name))
        return tuple(each for each in others if each.kind in _TYPES and len(self.members.generics(each)) == count)

    def _variable_as_type(self, variable: Value, arguments: list[Values]) -> Values:
        self.note_details(variable)
        if variable.entity.bases:
            return self.held(variable.unit, variable.entity.bases[0])
        return merged([self.instantiate(value, arguments) for value in self.outcome(variable)])

    def _specialize(self, unit: Unit, expression: Expression) -> Values:
        arguments = [self.held(unit, operand) for operand in expression[3:]]
        return tuple(
            value._replace(given=self.bind_generics(value, arguments) + value.given)
            for value in self.held(unit, expression[2])
        )

    def _self(self, unit: Unit, expression: Expression) -> Values:
        owners = self.held(unit, expression[2])
        return tuple(value.seen_as("self") if value.kind in ("class", "function") else value for value in owners)

    def _narrowed(self, unit: Unit, expression: Expression) -> Values:
        """Evaluates a value after a type test.

        A test for a base class tells nothing new about a value that is known to be of a subclass.
        """
        tested = self.held(unit, expression[3])
        bases = {(each.unit, each.index) for each in tested}
        known = tuple(
            value
            for value in self.held(unit, expression[2])
            if value.kind in ("instance", "self")
            and any((each.unit, each.index) in bases for each in self.members.lineage(value))
        )
        return known or tested or self.held(unit, expression[2])

    def _tuple(self, unit: Unit, expression: Expression) -> Values:
        parts = [self.held(unit, each) for each in expression[2:]]
        named = zip(expression[1].split(","), parts, strict=False) if expression[1] else ()
        return (Value("tuple", unit, 0, bounded((*enumerate(parts), *named))),)


def _is_absent(values: Values) -> bool:
    return all(value.kind in ("missing", "external") for value in values)


def _may_hide_getter(value: Value) -> bool:
    """Says whether Kotlin cannot mean this by a property's name: it is absent, or Java's field or method."""
    return value.kind in ("missing", "external") or (value.kind != "class" and value.unit.language.separate_methods)
