"""What expressions evaluate to, and how type parameters in a value are filled in."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from store.code.facts import Entity, Facts
from store.code.languages.language import PRELUDE, Language, Modules

MAX_VALUES = 16  # A longer union is cut: it comes from code too dynamic to say anything about.
_MAX_NESTING = 4  # Of type arguments; it stops types that grow with every substitution.


class Unit:
    """A file, a folder that acts as a module, or a language's prelude."""

    __slots__ = ("facts", "is_file", "language", "modules", "path")

    def __init__(self, path: str, facts: Facts, language: Language, modules: Modules, is_file: bool) -> None:
        self.path = path
        self.facts = facts
        self.language = language
        self.modules = modules
        self.is_file = is_file

    @property
    def is_prelude(self) -> bool:
        return self.path == PRELUDE


ValueKind = Literal[
    "module", "class", "object", "function", "variable", "alias", "typevar",  # An entity itself.
    "instance",
    "self",  # An instance that stands for whichever receiver the method is called on.
    "own_class",  # The class of such an instance.
    "class_of",  # The class of whatever a type parameter turns out to be.
    "super",
    "tuple",
    "missing",  # A name that the entity lacks; it is the only key of `given`.
    "external",
]  # fmt: skip

Values = tuple["Value", ...]
"""The alternatives. None at all means unknown."""

Given = tuple[tuple[object, Values], ...]
"""What is known of type parameters, by `(unit, index)`; of the receiver, by `RECEIVER`; of a tuple, by position."""

RECEIVER = "receiver"


class Value(NamedTuple):
    kind: ValueKind
    unit: Unit
    index: int  # type: ignore[assignment]  # Of its entity.
    given: Given = ()

    @property
    def entity(self) -> Entity:
        return self.unit.facts.entities[self.index]

    @property
    def key(self) -> str | None:
        """The key of its definition, if it is one of the project's."""
        position = self.unit.facts.entities[self.index].definition
        return self.unit.facts.definitions[position].key if position >= 0 and self.unit.is_file else None

    @property
    def receiver(self) -> "Value | None":
        return next((values[0] for key, values in self.given if key == RECEIVER), None)

    def seen_as(self, kind: ValueKind) -> "Value":
        return Value(kind, self.unit, self.index, self.given)


def external(unit: Unit) -> Values:
    return (Value("external", unit, 0),)


def merged(groups: Iterable[Values]) -> Values:
    values = [value for group in groups for value in group]
    return tuple(values) if len(values) < 2 else tuple(dict.fromkeys(values))[:MAX_VALUES]


def class_of(value: Value) -> Values:
    kind = _CLASS_KINDS.get(value.kind)
    return (value.seen_as(kind),) if kind else ()


def instance_of(value: Value) -> Value:
    return value.seen_as(_INSTANCE_KINDS.get(value.kind, value.kind))


def substitute(values: Values, given: Given, depth: int = 0) -> Values:
    if not given or not values:
        return values
    return merged([_substitute(value, given, depth) for value in values])


def _substitute(value: Value, given: Given, depth: int) -> Values:
    kind = value.kind
    if kind in ("typevar", "class_of"):
        found = next((values for key, values in given if key == (value.unit, value.index)), None)
        if found is None:
            return (value,)
        return found if kind == "typevar" else merged(map(class_of, found))
    if kind in ("self", "own_class"):
        receiver = next((instance_of(values[0]) for key, values in given if key == RECEIVER), None)
        if receiver is None:
            return (value,)
        return (receiver,) if kind == "self" else class_of(receiver)
    if kind in ("external", "missing", "module") or (kind in ("instance", "class") and not value.given):
        return (value,)
    if depth >= _MAX_NESTING:
        return (Value(kind, value.unit, value.index),)
    own = tuple((key, substitute(values, given, depth + 1)) for key, values in value.given)
    if kind in ("function", "object", "variable"):  # These close over the parameters around them.
        known = {key for key, _ in own}
        own += tuple(pair for pair in given if pair[0] not in known)
    return (Value(kind, value.unit, value.index, own),)


_CLASS_KINDS: dict[str, ValueKind] = {
    "instance": "class",
    "self": "own_class",
    "typevar": "class_of",
    "external": "external",
}
_INSTANCE_KINDS: dict[str, ValueKind] = {
    "class": "instance",
    "own_class": "self",
    "class_of": "typevar",
    "super": "self",
}
