"""Describes the edit of one file, and finds the runs of lines that it replaced."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from hints.leftovers.source import FileText
from store.code.model.graph import Definition
from store.records import NamedTuple

MAX_DEPTH = 4


class LineChange(NamedTuple):
    """One run of lines that was replaced. Either side may be empty, and then starts at the line after the gap."""

    old_start: int
    removed: Sequence[str]
    new_start: int
    added: Sequence[str]


class Edit(NamedTuple):
    """One file before and after a change. A side on which it does not exist has no text."""

    old: FileText
    new: FileText
    changes: Sequence[LineChange]
    old_definitions: Sequence[Definition] = ()
    new_definitions: Sequence[Definition] = ()
    is_deleted: bool = False

    @property
    def path(self) -> str:
        return self.new.path

    def wrote(self, first: int, last: int) -> bool:
        """Tells whether the edit added any of these lines of the new text."""
        return any(
            change.added and change.new_start <= last and first < change.new_start + len(change.added)
            for change in self.changes
        )

    def line_after(self, old_line: int) -> int:
        """Returns where a line of the old text now stands, or 0 if it was removed."""
        shift = 0
        for change in (change for change in self.changes if change.old_start <= old_line):
            if old_line < change.old_start + len(change.removed):
                return 0
            shift += len(change.added) - len(change.removed)
        return old_line + shift


def line_changes(old: Sequence[str], new: Sequence[str]) -> list[LineChange]:
    """Compares two texts by the patience method, which is several times quicker than `difflib` on a long file."""
    return list(_between(old, new, 1, 1, MAX_DEPTH))


def _between(old: Sequence[str], new: Sequence[str], old_at: int, new_at: int, depth: int) -> Iterator[LineChange]:
    shortest = min(len(old), len(new))
    head = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    tail = next((at for at in range(shortest - head) if old[-1 - at] != new[-1 - at]), shortest - head)
    old, new, old_at, new_at = old[head : len(old) - tail], new[head : len(new) - tail], old_at + head, new_at + head
    anchors = _anchors(old, new) if old and new and depth else []
    if not anchors:
        if old or new:
            yield LineChange(old_at, old, new_at, new)
        return
    left = right = 0
    for before, after in [*anchors, (len(old), len(new))]:
        if old[left:before] != new[right:after]:
            yield from _between(old[left:before], new[right:after], old_at + left, new_at + right, depth - 1)
        left, right = before + 1, after + 1


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Finds the longest series of lines that each text has once, and both have in the same order."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if new_counts[line] == 1 and old_counts.get(line) == 1}
    pairs = [(at, places[line]) for at, line in enumerate(old) if line in places and line.strip()]
    ends: list[int] = []
    lengths = []
    for _, place in pairs:
        lengths.append(bisect_left(ends, place))
        ends[lengths[-1] : lengths[-1] + 1] = [place]
    series: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(series) - 1:
            series.append(pair)
    return series[::-1]
