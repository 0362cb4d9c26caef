"""Keeps the symbols whose name or parameters the session changed, and the uses that do not fit them yet."""

from typing import Any

from store.code.model.graph import Parameter
from store.sessions.events import Event, Misfit, Reshaped
from store.sessions.parts.part import Position, SessionPart, put_last

MAX_OPEN = 20
MAX_SETTLED = 40
"""The most symbols without misfits that are kept. Their earlier parameters matter if they change again."""


class Contracts(SessionPart):
    def __init__(self) -> None:
        self.unmended: dict[str, list[Any]] = {}
        """The fields of each symbol's latest `Reshaped`, the latest last."""
        self.settled: dict[str, list[Any]] = {}

    def open(self) -> list[Reshaped]:
        return [_revived(fields) for fields in self.unmended.values()]

    def of(self, path: str, key: str) -> Reshaped | None:
        fields = self.unmended.get(f"{path}::{key}") or self.settled.get(f"{path}::{key}")
        return _revived(fields) if fields else None

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Reshaped):
            name = f"{event.path}::{event.key}"
            (self.settled if event.misfits else self.unmended).pop(name, None)
            table, limit = (self.unmended, MAX_OPEN) if event.misfits else (self.settled, MAX_SETTLED)
            put_last(table, name, list(event), limit)


def _revived(fields: list[Any]) -> Reshaped:
    event = Reshaped(*fields)
    earlier = tuple(tuple(map(Parameter._make, parameters)) for parameters in event.earlier)
    return event._replace(earlier=earlier, misfits=tuple(Misfit(*misfit) for misfit in event.misfits))
