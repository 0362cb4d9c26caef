"""Matches a call's arguments to a function's parameters, by position and by name. It knows nothing of types."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from store.code.model.facts import ANY_COUNT, OPTIONAL, REST, TRAILING, Expression
from store.code.resolution.values import Unit, Value


class Fit(IntEnum):
    """Says how well an argument suits a parameter."""

    WRONG = 0
    UNLIKELY = 1
    """Only a conversion or a base that we do not know could make it fit."""
    UNSURE = 2
    CONVERTS = 3
    GENERIC = 4
    """A type parameter takes it, in a language that prefers that to a conversion."""
    EXACT = 5


class WrittenCall(NamedTuple):
    """Describes a call as a `callee` expression gives it."""

    unit: Unit
    named: int
    """The expression that names what is called."""
    count: int  # type: ignore[assignment]
    operands: Sequence[int]
    """The first arguments, which are enough to choose an overload."""
    type_arguments: Sequence[int] = ()

    @classmethod
    def of(cls, unit: Unit, callee: Expression) -> "WrittenCall":
        inner = unit.facts.expressions[callee[2]]
        if inner[0] == "specialize":
            return cls(unit, inner[2], callee[1], callee[3:], inner[3:])
        return cls(unit, callee[2], callee[1], callee[3:])


def passes_receiver(function: Value) -> bool:
    """Says whether an extension is called as the static method that it also is, with its receiver as an argument."""
    traits = function.entity.traits
    if "extension" not in traits or "receiver" not in traits:
        return False
    receiver = function.receiver
    return receiver is None or receiver.kind in ("class", "own_class")


def parameter_positions(function: Value, unit: Unit, operands: Sequence[int]) -> list[int | None]:
    """Gives the parameter that takes each argument: None if there is none, and -1 for an extension's receiver."""
    slots = function.entity.slots
    positions: list[int | None] = []
    following = -passes_receiver(function)
    for operand in operands:
        operation, label = unit.facts.expressions[operand][:2]
        if operation != "keyword" or not slots:
            position = following if following < len(slots) else None
            following += position is None or position < 0 or not slots[position].endswith(REST)
        elif label == TRAILING:
            position = len(slots) - 1
        else:
            position = next((at for at, slot in enumerate(slots) if slot.rstrip(OPTIONAL + REST) == label), None)
            following = following if position is None else position + 1
        positions.append(position)
    return positions


def is_complete(function: Value, call: WrittenCall, positions: Sequence[int | None]) -> bool:
    """Says whether each argument has a parameter and each required parameter an argument."""
    slots = function.entity.slots
    if not slots or call.count == ANY_COUNT:
        return True
    if None in positions:
        return "variadic" in function.entity.traits and not any(slot.endswith(REST) for slot in slots)
    lacking = (at for at, slot in enumerate(slots) if at not in positions and not slot.endswith((OPTIONAL, REST)))
    return sum(1 for _ in lacking) <= call.count - len(positions)
