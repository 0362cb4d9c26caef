"""Finds the lines that differ between two versions of a file."""

from collections.abc import Sequence

from store.records import NamedTuple


class Hunk(NamedTuple):
    """The one run of lines that differs between two texts."""

    start: int
    removed: Sequence[bytes]
    added: Sequence[bytes]


def hunk_between(before: Sequence[bytes], after: Sequence[bytes]) -> Hunk:
    shortest = min(len(before), len(after))
    head = next((at for at in range(shortest) if before[at] != after[at]), shortest)
    tail = next((at for at in range(shortest - head) if before[-1 - at] != after[-1 - at]), shortest - head)
    return Hunk(head + 1, before[head : len(before) - tail], after[head : len(after) - tail])
