"""`NamedTuple` for the modules that hooks import, where defining sixty records took an eighth of a run.

The standard one compiles a constructor for each class and inspects each annotation. This one compiles a constructor
for each number of fields, and renames its parameters. Type checkers see the standard one.
"""

import sys
from collections import namedtuple
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]


class _RecordMaker(type):
    """Turns the body of `class Point(NamedTuple)` into a subclass of the plain named tuple of its length."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = tuple(body.setdefault("__annotations__", {}))
        defaults = {field: body[field] for field in fields if field in body}
        if tuple(defaults) != fields[len(fields) - len(defaults) :]:
            raise TypeError(f"The fields of {name} that have defaults must come last.")
        shape = _shape(len(fields))
        members = {
            "__slots__": (),
            "__new__": _constructor(shape, name, fields, tuple(defaults.values())),
            "__repr__": _repr,
            "__replace__": _replace,
            "__match_args__": fields,
            "_fields": fields,
            "_field_defaults": defaults,
            "_replace": _replace,
        }
        getters = {field: getattr(shape, position) for field, position in zip(fields, shape._fields, strict=True)}
        return type(name, (shape,), members | body | getters)


if TYPE_CHECKING or sys.version_info >= (3, 14):  # From 3.14 on, a class body no longer holds its annotations.
    from typing import NamedTuple
else:
    NamedTuple = _RecordMaker("NamedTuple", (), {})


@cache
def _shape(length: int) -> Any:
    return namedtuple("Record", ["_"] * length, rename=True)


def _constructor(shape: Any, name: str, fields: tuple[str, ...], defaults: tuple[object, ...]) -> FunctionType:
    model = shape.__new__
    code = model.__code__.replace(co_varnames=("_cls", *fields), co_qualname=f"{name}.__new__")
    return FunctionType(code, model.__globals__, "__new__", defaults)


def _replace(self: Any, /, **changes: object) -> Any:
    changed = self._make(map(changes.pop, self._fields, self))
    if changes:
        raise ValueError(f"{type(self).__name__} has no field {', '.join(changes)}.")
    return changed


def _repr(self: Any) -> str:
    fields = ", ".join(f"{field}={value!r}" for field, value in self._asdict().items())
    return f"{type(self).__name__}({fields})"
