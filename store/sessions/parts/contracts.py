"""Keeps the symbols whose declaration the session changed, and the uses that do not fit them yet."""

from typing import Any

from store.code.model.graph import Parameter
from store.sessions.events import Contract, Event, Misfit, Reshaped
from store.sessions.parts.part import Position, SessionPart, put_last

MAX_OPEN = 200
MAX_SETTLED = 40
"""The most symbols without misfits that are kept. What they were matters if they change again, or gain a user."""


class Contracts(SessionPart):
    CONCERNS = (Reshaped,)

    def __init__(self) -> None:
        self.unmended: dict[str, list[Any]] = {}
        """The fields of each symbol's latest `Reshaped`, the latest last."""
        self.settled: dict[str, list[Any]] = {}
        self.forgotten = 0
        """How many of the oldest open changes made room for others."""

    def open(self) -> list[Reshaped]:
        """Lists the changes that have misfits, or users that are not checked yet."""
        return [_revived(fields) for fields in self.unmended.values()]

    def closed(self) -> list[Reshaped]:
        return [_revived(fields) for fields in self.settled.values()]

    def of(self, path: str, key: str) -> Reshaped | None:
        fields = self.unmended.get(f"{path}::{key}") or self.settled.get(f"{path}::{key}")
        return _revived(fields) if fields else None

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Reshaped):
            name = f"{event.path}::{event.key}"
            if event.misfits or event.unchecked:
                self.settled.pop(name, None)
                self.forgotten += put_last(self.unmended, name, list(event), MAX_OPEN)
            else:
                self.unmended.pop(name, None)
                put_last(self.settled, name, list(event), MAX_SETTLED)


def _revived(fields: list[Any]) -> Reshaped:
    event = Reshaped(*fields)
    return event._replace(
        earlier=tuple(tuple(map(Parameter._make, parameters)) for parameters in event.earlier),
        misfits=tuple(Misfit(*each) for each in event.misfits),
        original=tuple(_revived_contract(Contract(*each)) for each in event.original),
        packages=tuple(event.packages),
        waiting=tuple((path, digest) for path, digest in event.waiting),
    )


def _revived_contract(contract: Contract) -> Contract:
    parameters = None if contract.parameters is None else tuple(map(Parameter._make, contract.parameters))
    return contract._replace(parameters=parameters, traits=tuple(contract.traits), inputs=tuple(contract.inputs))
