"""Defines what expressions evaluate to, and how type parameters in a value are filled in."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from store.code.contract.language import Language
from store.code.contract.modules import PRELUDE, Modules
from store.code.model.facts import Entity, Facts
from store.code.resolution.memo import Answers

MAX_VALUES = 16  # A longer union is cut: it comes from code too dynamic to say anything about.
_MAX_SIZE = 24  # Values in all the type arguments of one value, at any depth.


class Unit:
    """Stands for a file, a folder that acts as a module, or a language's prelude."""

    __slots__ = ("answers", "detail_keys", "external", "facts", "is_file", "keys", "language", "modules", "path")

    def __init__(self, path: str, facts: Facts, language: Language, modules: Modules, is_file: bool) -> None:
        self.path = path
        self.facts = facts
        self.language = language
        self.modules = modules
        self.is_file = is_file
        definitions = facts.definitions
        self.keys = [definitions[e.definition].key if e.definition >= 0 and is_file else None for e in facts.entities]
        """For each entity, the key of its definition, if it is one of the project's."""
        self.detail_keys: dict[int, str] = {}
        self.external: Values = (Value("external", self, 0),)
        self.answers: Answers = {}
        """What its expressions name, by position, and what they hold, by the negative of that."""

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
        return self.unit.keys[self.index]

    @property
    def receiver(self) -> "Value | None":
        return found[0] if (found := _look_up(self.given, RECEIVER)) else None

    def seen_as(self, kind: ValueKind) -> "Value":
        return _record(Value, (kind, self.unit, self.index, self.given))


_record: Callable[..., Value] = tuple.__new__  # Twice as fast as the constructor.


def plain(kind: ValueKind, unit: Unit, index: int) -> Value:
    """Makes a value without type arguments, quickly."""
    return _record(Value, (kind, unit, index, ()))


def external(unit: Unit) -> Values:
    return unit.external


def library_type(unit: Unit, name: str) -> Values:
    """Stands for a value of a library's type. Its name is the only key of `given`, and tells overloads apart."""
    return (Value("external", unit, 0, ((name, ()),) if name else ()),)


def missing(owner: Value, name: str) -> Values:
    return (_record(Value, ("missing", owner.unit, owner.index, ((name, ()),))),)


def merged(groups: Iterable[Values]) -> Values:
    values: Values = ()
    for group in groups:
        values += group
    return values if len(values) < 2 else tuple(dict.fromkeys(values))[:MAX_VALUES]


def class_of(value: Value) -> Values:
    kind = _CLASS_KINDS.get(value.kind)
    return (value.seen_as(kind),) if kind else ()


def instance_of(value: Value) -> Value:
    return value.seen_as(_INSTANCE_KINDS.get(value.kind, value.kind))


def substitute(values: Values, given: Given) -> Values:
    if not given or not values:
        return values
    if len(values) == 1:
        return _substitute(values[0], given)
    return merged([_substitute(value, given) for value in values])


def bounded(given: Given) -> Given:
    """Bounds the size of type arguments.

    Recursive generic types grow with every substitution, so the deepest arguments of a large one are forgotten.
    """
    for depth in (2, 1, 0):
        if _room_after(given, _MAX_SIZE) >= 0:
            break
        given = _pruned(given, depth)
    return given


def _substitute(value: Value, given: Given) -> Values:
    kind, unit, index, own = value
    if kind in ("typevar", "class_of"):
        found = _look_up(given, (unit, index))
        if found is None:
            return (value,)
        return found if kind == "typevar" else merged(map(class_of, found))
    if kind in ("self", "own_class"):
        found = _look_up(given, RECEIVER)
        if not found:
            return (value,)
        receiver = instance_of(found[0])
        if own and not receiver.given and receiver[1:3] == value[1:3]:  # As in `Stack::new(item)`, which infers them.
            receiver = receiver._replace(given=own)
        return (receiver,) if kind == "self" else class_of(receiver)
    closes = kind in ("function", "object", "variable", "alias")  # Over the type parameters around it.
    if not own:
        return (_record(Value, (kind, unit, index, given)),) if closes else (value,)
    own = tuple([(key, substitute(values, given)) for key, values in own])
    if closes:
        own += tuple([pair for pair in given if _look_up(value.given, pair[0]) is None])
    return (Value(kind, unit, index, bounded(own)),)


def _look_up(given: Given, wanted: object) -> Values | None:
    for key, values in given:
        if key == wanted:
            return values
    return None


def _room_after(given: Given, room: int) -> int:
    for _, values in given:
        room -= len(values)
        for value in values:
            if room < 0:
                return room
            if value.given:
                room = _room_after(value.given, room)
    return room


def _pruned(given: Given, depth: int) -> Given:
    return tuple(
        (key, merged([(each._replace(given=_pruned(each.given, depth - 1) if depth else ()),) for each in values]))
        for key, values in given[:_MAX_SIZE]
    )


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
