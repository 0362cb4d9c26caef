"""Declares what the evaluator's parts may ask of it and of each other.

Evaluation is mutually recursive: a member needs a call's result, which needs a member. The parts depend on these
protocols, and only `Evaluator` knows the classes that implement and document them.
"""

from collections.abc import Iterable, Iterator
from typing import Protocol

from store.code.contract.modules import Location
from store.code.resolution.memo import Memo
from store.code.resolution.values import Unit, Value, Values
from store.code.resolution.workspace import Workspace


class NamespaceEvaluation(Protocol):
    """Looks names up in modules."""

    def member(self, module: Value, name: str) -> Values: ...

    def builtin(self, unit: Unit, name: str) -> Values: ...

    def own(self, owner: Value, name: str) -> Values: ...

    def at(self, asker: Unit, locations: Iterable[Location]) -> Values: ...


class MemberEvaluation(Protocol):
    """Looks members up in types and objects."""

    def of(self, owner: Value, name: str) -> Values: ...

    def lineage(self, value: Value) -> Values: ...

    def generics(self, generic: Value) -> Values: ...

    def levels(self, owner: Value, name: str) -> Iterator[Values]: ...

    def bound(self, owner: Value, found: Values) -> Values: ...


class CallEvaluation(Protocol):
    """Works out what calls give."""

    def exported_value(self, module: Value) -> Values: ...

    def fitting(self, functions: Values, count: int) -> Values: ...

    def step(self, values: Values, label: str) -> Values: ...

    def as_sequence(self, value: Value) -> Value: ...

    def fits(self, function: Value, count: int) -> bool: ...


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

    def named(self, unit: Unit, position: int) -> Values: ...

    def held(self, unit: Unit, position: int) -> Values: ...

    def contents(self, values: Values) -> Values: ...

    def outcome(self, value: Value) -> Values: ...

    def note_details(self, value: Value) -> None: ...

    def instantiate(self, value: Value, arguments: list[Values]) -> Values: ...
