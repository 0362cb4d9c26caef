"""Describes how far indexing is. The indexer keeps it in the index, where every process can see it."""

from collections.abc import Callable
from typing import NamedTuple

CURRENT = b"\0"
"""What a background refresh prints when the files are taken in and only ranks remain."""


class Progress(NamedTuple):
    stage: str
    """checking, reading, parsing, linking, ranking or embedding."""
    done: int = 0
    total: int = 0

    def __str__(self) -> str:
        return f"{self.stage} {self.done:,} of {self.total:,} files" if self.total else f"{self.stage} files"

    def pack(self) -> str:
        return f"{self.stage} {self.done} {self.total}"


OnProgress = Callable[[Progress], None]


def unpack_progress(packed: str | None) -> Progress | None:
    if not packed:
        return None
    stage, done, total = packed.split()
    return Progress(stage, int(done), int(total))
