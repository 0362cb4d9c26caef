"""Finds what differs between two versions of a file's definitions."""

from collections.abc import Sequence
from typing import Literal

from store.code.model.graph import Definition
from store.records import NamedTuple


class Difference(NamedTuple):
    key: str
    old: Definition | None
    new: Definition | None

    @property
    def change(self) -> Literal["added", "modified", "removed", "signature"]:
        if self.old is None or self.new is None:
            return "removed" if self.old else "added"
        is_callable = self.old.parameters is not None and self.new.parameters is not None
        is_respelled = _bare(self.old.signature) != _bare(self.new.signature)
        return (
            "signature" if self.old.parameters != self.new.parameters or (is_callable and is_respelled) else "modified"
        )


def differences(old: Sequence[Definition], new: Sequence[Definition]) -> list[Difference]:
    """Lists every definition that came, went or changed, at any depth, other than the module."""
    before = {definition.key: definition for definition in old if definition.key}
    after = {definition.key: definition for definition in new if definition.key}
    pairs = [Difference(key, before.get(key), after.get(key)) for key in {**after, **before}]
    return [pair for pair in pairs if pair.change != "modified" or _checksum(pair.old) != _checksum(pair.new)]


def essential(found: Sequence[Difference]) -> list[Difference]:
    """Drops what follows from the rest: a class modified through its method, or the members of one added or removed."""
    whole = {difference.key for difference in found if difference.change in ("added", "removed")}
    owners = {owner for difference in found for owner in _owners(difference.key)}
    return [
        difference
        for difference in found
        if whole.isdisjoint(_owners(difference.key))
        and not (difference.change == "modified" and difference.key in owners)
    ]


def _owners(key: str) -> list[str]:
    return [key[:at] for at, letter in enumerate(key) if letter == "."]


def _checksum(definition: Definition | None) -> int:
    return definition.checksum if definition else 0


def _bare(signature: str) -> str:
    """Strips from a signature what a formatter may change."""
    return "".join(signature.split()).replace(",)", ")").replace("'", '"')
