"""Provides a `NamedTuple` and a `TypedDict` that are quick to define, for the modules that hooks import.

The standard ones inspect each annotation, and `NamedTuple` compiles a constructor for each class, which for sixty
records takes an eighth of a hook's run. Ours compiles a constructor for each number of fields, once such a record has
been built many times, and renames its parameters. Type checkers see the standard ones.
"""

import sys
from collections import namedtuple
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count
from types import FunctionType
from typing import TYPE_CHECKING, Any, Self

__all__ = ["NamedTuple", "TypedDict"]

_SLOW_CALLS = 20
"""A hook builds most kinds of record fewer times than this, which costs less than compiling their constructor."""


class _RecordMaker(type):
    """Turns the body of `class Point(NamedTuple)` into a class that behaves as a named tuple does."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = tuple(body.setdefault("__annotations__", {}))
        defaults = {field: body[field] for field in fields if field in body}
        if tuple(defaults) != fields[len(fields) - len(defaults) :]:
            raise TypeError(f"The fields of {name} that have defaults must come last.")
        members = {
            "__slots__": (),
            "__new__": _stand_in(name, fields, defaults),
            "__match_args__": fields,
            "_fields": fields,
            "_field_defaults": defaults,
        }
        getters = {field: _Getter(position, None) for position, field in enumerate(fields)}
        return type(name, (_Record,), members | body | getters)


if TYPE_CHECKING or sys.version_info >= (3, 14):  # From 3.14 on, a class body no longer holds its annotations.
    from typing import NamedTuple
else:
    NamedTuple = _RecordMaker("NamedTuple", (), {})


class _DictMaker(type):
    """Makes `class Point(TypedDict)` a name for `dict`, which is what the standard one builds when it is called."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        return dict if bases else super().__new__(cls, name, bases, body)


if TYPE_CHECKING:
    from typing import TypedDict
else:
    TypedDict = _DictMaker("TypedDict", (), {})


_Getter: Any = type(vars(namedtuple("_Sample", ["field"]))["field"])


class _Record(tuple[Any, ...]):
    __slots__ = ()
    if TYPE_CHECKING:  # At run time it would pass for a field of every record.
        _fields: tuple[str, ...]

    @classmethod
    def _make(cls, values: Iterable[object]) -> Self:
        record = tuple.__new__(cls, values)
        if len(record) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(record)}")
        return record

    def _replace(self, /, **changes: object) -> Self:
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise ValueError(f"{type(self).__name__} has no field {', '.join(changes)}.")
        return changed

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        fields = ", ".join(f"{field}={value!r}" for field, value in self._asdict().items())
        return f"{type(self).__name__}({fields})"


def _stand_in(name: str, fields: tuple[str, ...], defaults: dict[str, object]) -> Callable[..., object]:
    """Returns a slow constructor. It gives way to the real one after many calls, or to let that refuse a wrong call."""
    calls = count()

    def construct(cls: Any, /, *values: object, **named: object) -> object:
        rest, given = fields[len(values) :], defaults | named
        if next(calls) < _SLOW_CALLS and len(values) <= len(fields) and named.keys() <= {*rest} <= given.keys():
            return tuple.__new__(cls, (*values, *map(given.get, rest)))
        model = _constructor(len(fields))
        code = model.__code__.replace(co_varnames=("_cls", *fields), co_qualname=f"{name}.__new__")
        cls.__new__ = FunctionType(code, model.__globals__, "__new__", tuple(defaults.values()))
        return cls.__new__(cls, *values, **named)

    return construct


@cache
def _constructor(length: int) -> Any:
    listed = "".join(f"_{position}, " for position in range(length))
    return eval(f"lambda _cls, {listed}: _new(_cls, ({listed}))", {"_new": tuple.__new__})
