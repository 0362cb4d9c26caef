"""Declares what the evaluator's parts may ask of it and of each other.

Evaluation is mutually recursive: a member needs a call's result, which needs a member. The parts depend on these
protocols, and only `Evaluator` knows the classes that implement and document them.
"""

from collections.abc import Iterable, Iterator
from typing import Protocol

from store.code.contract.modules import Location
from store.code.model.facts import Expression
from store.code.resolution.arguments import Fit, WrittenCall
from store.code.resolution.memo import Memo
from store.code.resolution.values import Given, Unit, Value, Values
from store.code.resolution.workspace import Workspace


class NamespaceEvaluation(Protocol):
    """Looks names up in modules."""

    def member(self, module: Value, name: str) -> Values: ...

    def builtin(self, unit: Unit, name: str) -> Values: ...

    def outside_types(self, unit: Unit, name: str) -> Iterator[Values]: ...

    def own(self, owner: Value, name: str) -> Values: ...

    def at(self, asker: Unit, locations: Iterable[Location]) -> Values: ...


class MemberEvaluation(Protocol):
    """Looks members up in types and objects."""

    def of(self, owner: Value, name: str) -> Values: ...

    def lineage(self, value: Value) -> Values: ...

    def generics(self, generic: Value) -> Values: ...

    def levels(self, owner: Value, name: str) -> Iterator[Values]: ...

    def at_level(self, owner: Value, name: str) -> Values: ...

    def of_side(self, namesakes: Values, on_class: bool) -> Values: ...

    def bound(self, owner: Value, found: Values) -> Values: ...


class CallEvaluation(Protocol):
    """Works out what calls give."""

    def exported_value(self, module: Value) -> Values: ...

    def fitting(self, functions: Values, count: int) -> Values: ...

    def step(self, values: Values, label: str) -> Values: ...

    def as_sequence(self, value: Value) -> Value: ...

    def fits(self, function: Value, count: int) -> bool: ...

    def initialisers(self, owner: Value) -> Values: ...

    def input_at(self, function: Value, position: int) -> Values: ...

    def input_types(self, function: Value, position: int) -> Values: ...

    def inferred(self, wanted: Values, actual: Values) -> Given: ...


class OverloadEvaluation(Protocol):
    """Finds what a call runs."""

    def choose(self, values: Values, unit: Unit, callee: Expression) -> Values: ...


class SuitabilityEvaluation(Protocol):
    """Judges how well a value suits a type."""

    def of(self, wanted: Values, actual: Values) -> Fit: ...

    def takes_anything(self, wanted: Values) -> bool: ...

    def is_narrower(self, one: Values, other: Values) -> bool: ...

    def signatures(self, value: Value) -> Values: ...


class CandidateEvaluation(Protocol):
    """Keeps the functions that suit a call best."""

    def best(self, values: Values, call: WrittenCall, receivers: Values | None = None) -> tuple[Values, Fit]: ...


class ExtensionEvaluation(Protocol):
    """Finds a receiver's extensions."""

    def functions(self, call: WrittenCall, name: str, owners: Values) -> tuple[Values, Fit]: ...


class Evaluation(Protocol):
    """Evaluates expressions, and leads to the other parts."""

    workspace: Workspace
    memo: Memo

    @property
    def namespaces(self) -> NamespaceEvaluation: ...

    @property
    def members(self) -> MemberEvaluation: ...

    @property
    def calls(self) -> CallEvaluation: ...

    @property
    def overloads(self) -> OverloadEvaluation: ...

    @property
    def suitability(self) -> SuitabilityEvaluation: ...

    @property
    def candidates(self) -> CandidateEvaluation: ...

    @property
    def extensions(self) -> ExtensionEvaluation: ...

    def bind_generics(self, generic: Value, arguments: list[Values]) -> Given: ...

    def named(self, unit: Unit, position: int) -> Values: ...

    def held(self, unit: Unit, position: int) -> Values: ...

    def contents(self, values: Values) -> Values: ...

    def outcome(self, value: Value) -> Values: ...

    def note_details(self, value: Value) -> None: ...

    def instantiate(self, value: Value, arguments: list[Values]) -> Values: ...
