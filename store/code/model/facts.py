"""Defines what one file says, independent of its path and of every other file, and how that is stored.

Extraction writes these records and resolution reads them. Local variables are already gone: each use of one was
replaced by the expression that it holds.
"""

import marshal
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, Literal

from store.code.model.graph import Arguments, Definition, EdgeKind, Parameter
from store.records import NamedTuple

VERSION = 18
"""Raise it whenever the same source would give other facts, so that stored ones are dropped."""
UNDECODABLE = (zlib.error, EOFError, ValueError)
"""What decoding raises for damaged bytes."""

Expression = tuple[Any, ...]
"""`(operation, label, *operands)`. An operand is the position of an earlier expression in the same table."""

Operation = Literal[
    "unknown",
    "opaque",  # A literal, or anything else that is certainly no part of the project.
    "entity",  # label: a position in `Facts.entities`.
    "free",  # label: a name that no local scope binds. Operands: the enclosing types and namespaces, innermost first.
    "free_type",  # The same, where only a type or a module can be meant.
    "builtin",  # label: a name in the language's prelude.
    "import",  # label: a module specifier.
    "member",  # label: a name. Operand: its owner.
    "call",  # label: `new` if it certainly constructs. Operands: the callee, then the arguments.
    "callee",  # label: how many arguments there are. Operands: a name that is called, then the arguments.
    "keyword",  # label: the name of an argument. Operand: its value.
    "specialize",  # Operands: a generic function or class, then its type arguments.
    "instance",  # Operands: a type, then its type arguments.
    "class_of",  # Operand: an instance.
    "self",  # Operand: the type whose method is running.
    "super",  # Operand: the same.
    "narrowed",  # Operands: a value, then the type that a test has shown it to have.
    "union",
    "first",  # The first operand of which anything is known.
    "tuple",
    "element",  # label: a position. Operand: the sequence that is unpacked.
    "step",  # label: `item`, `index`, `enter` or `await`. Operand: what it is applied to.
    "expected",  # label: the position of an argument. Operand: the call. Gives the type that is asked for there.
    "input",  # label: the position of a parameter. Operand: a function type.
    "output",  # Operand: a function type. Gives its result.
    "setter",  # label: a property that Kotlin assigns. Operand: its owner. Gives the Java setter.
    "implied",  # Operands: a receiver, then the callees that the language tries on it, in that order.
    "operator",  # label: its name. Operands: the `implied` member of the first operand, then the operands.
    "object",  # Operand: a variable or a call, which counts unless it is declared as a pointer.
    "followed",  # As `step`, but a variable or a call that is declared as a pointer stays as it is.
    "qualified",  # label: `const` or `mutable`. Operand: the receiver of a call, which has that qualifier.
    "functions",  # Operand: a name, which counts if it is a function's.
    "dispatched",  # Operands: a function that a library runs, then any callee that prevents it by being ours.
    "endpoint",  # label: the family and the name of an endpoint, with a space between.
    "untyped",  # label: the names of a variable without a type and its function. Operands: what the file passes it.
    "injected",  # label: the name of a parameter that a framework fills in by that name.
]

UNKNOWN, OPAQUE = 0, 1
"""The first two expressions of every table."""

ANY_COUNT = -1
"""The label of a `callee` whose arguments are spread, or that is only referred to."""

RECEIVER_INPUT = -1
"""The label of the `input` that is a function type's receiver."""

TRAILING = "{}"
"""The label of the `keyword` that is a lambda after the parentheses. It goes to the last parameter."""

OPTIONAL, REST = "?", "*"
"""These end a name in `Entity.slots`."""

IN_PACKAGE = "in "
"""Begins the trait that gives a type's namespace, where a file may have several."""
CONSTANT = "const"
"""The trait of a method that a constant receiver may call."""

VARIANT = "variant"
"""The trait of a function that its file has again for another build. A call does not choose between them."""

SHIM = "shim"
"""The trait of a macro that replaces a library's function in some builds, so that a call of it is only possible."""

POINTER = "pointer"
"""The trait of a variable that holds a pointer or an array, and of a function that returns one."""

ADDED_BASE = "$base"
"""The member under which a type gains a base outside its own declaration. It is a function that returns the base."""

EntityKind = Literal["module", "class", "object", "function", "variable", "alias", "typevar"]


class Entity(NamedTuple):
    """Describes what an expression can stand for: a definition, or an unnamed function, object or type parameter."""

    kind: EntityKind
    definition: int
    """Its position in `Facts.definitions`, or -1."""
    members: dict[str, int]
    value: int = UNKNOWN
    """What a variable holds, a function returns, an alias or a module stands for, or a type parameter is bound by."""
    bases: tuple[int, ...] = ()
    """Base types; for a module, the modules whose names it passes on; for a variable, its reading as a type;
    for a detached method or an extension, the type that it belongs to."""
    generics: tuple[int, ...] = ()
    inputs: tuple[int, ...] = ()
    """The types of a function's parameters, without the receiver."""
    required: int = 0
    traits: tuple[str, ...] = ()
    slots: tuple[str, ...] = ()
    """The names of a function's parameters, in a language with overloads."""


class Use(NamedTuple):
    source: int
    kind: EdgeKind
    line: int
    expression: int
    arguments: Arguments | None = None


class Uses:
    """Keeps a file's uses as columns. They outnumber all other facts, and only linking that file goes through them."""

    __slots__ = ("packed",)

    def __init__(self, packed: bytes) -> None:
        self.packed = packed

    @classmethod
    def of(cls, rows: Sequence[tuple[int, EdgeKind, int, int, Arguments | None]]) -> "Uses":
        *columns, arguments = zip(*rows, strict=True) if rows else [()] * len(Use._fields)
        shapes = {shape: position for position, shape in enumerate(dict.fromkeys(arguments))}
        sources, *others = columns
        positions = list(map(shapes.__getitem__, arguments))
        table = [_narrow(sources), *others, _narrow(positions), [shape and tuple(shape) for shape in shapes]]
        return cls(marshal.dumps(table, _MARSHAL_FORMAT))

    def __iter__(self) -> Iterator[Use]:
        *columns, positions, shapes = marshal.loads(self.packed)
        arguments = [shape and Arguments._make(shape) for shape in shapes]
        return map(_record, repeat(Use), zip(*columns, map(arguments.__getitem__, positions), strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Uses) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


class Facts(NamedTuple):
    definitions: list[Definition]
    entities: list[Entity]
    """The module comes first."""
    expressions: list[Expression]
    uses: Iterable[Use]
    packages: tuple[str, ...] = ()
    """The dotted packages or namespaces that the file says it belongs to."""


def encode(facts: Facts) -> bytes:
    """Packs facts into bytes. The definitions come first, after their size, so that they can be read alone."""
    rows = [(*row[:10], _plain(row.parameters), *row[11:]) if row.parameters else row[:] for row in facts.definitions]
    definitions = marshal.dumps(rows, _MARSHAL_FORMAT)
    uses = facts.uses if isinstance(facts.uses, Uses) else Uses.of(list(facts.uses))
    tables = (list(map(tuple, facts.entities)), facts.expressions, uses.packed, facts.packages)
    packed = zlib.compress(definitions + marshal.dumps(tables, _MARSHAL_FORMAT), _COMPRESSION)
    return len(definitions).to_bytes(_SIZE_BYTES) + packed


def decode(data: bytes) -> Facts:
    whole = zlib.decompress(data[_SIZE_BYTES:])
    entities, expressions, uses, packages = marshal.loads(whole[int.from_bytes(data[:_SIZE_BYTES]) :])
    return Facts(_definitions(whole), list(map(_record, repeat(Entity), entities)), expressions, Uses(uses), packages)


def decode_definitions(data: bytes) -> list[Definition]:
    return _definitions(zlib.decompress(data[_SIZE_BYTES:]))


def _definitions(unpacked: bytes) -> list[Definition]:
    return [
        _record(Definition, (*row[:10], tuple(map(_parameter, row[10])), *row[11:]) if row[10] else row)
        for row in marshal.loads(unpacked)
    ]


def _narrow(column: Sequence[int]) -> Sequence[int]:
    """Gives each number one byte instead of five, if all of them fit."""
    return bytes(column) if column and min(column) >= 0 and max(column) < 256 else column


def _plain(parameters: tuple[Parameter, ...]) -> object:
    return tuple(map(tuple, parameters))


_record: Callable[..., Any] = tuple.__new__  # Twice as fast as the records' own constructors.
_parameter = lru_cache(maxsize=4096)(Parameter._make)  # Most parameters are like many others.
_SIZE_BYTES = 4
_MARSHAL_FORMAT = 4  # Every supported Python reads it.
_COMPRESSION = 3  # A tenth smaller than the fastest, at about its speed.
