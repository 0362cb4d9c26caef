"""Represents a change as the old and the new version of each file, and derives the lines that differ."""

from collections.abc import Sequence
from functools import cached_property

from sidecar.capture.disk.hunks import hunk_between
from store.code.model.text import decode_source, is_binary
from store.code.query.reader import IndexReader
from store.records import NamedTuple


class LineChange(NamedTuple):
    """One run of lines that was replaced. Either side may be empty, and then starts at the line after the gap."""

    old_start: int
    removed: Sequence[str]
    new_start: int
    added: Sequence[str]


class ChangedFile:
    """One file before and after a change. A side on which it does not exist is None."""

    def __init__(self, path: str, old: bytes | None, new: bytes | None) -> None:
        self.path, self.old, self.new = path, old, new

    @cached_property
    def old_text(self) -> str:
        """The old version with `\\n` line ends. It is empty for an absent or a binary file."""
        return _text(self.old)

    @cached_property
    def new_text(self) -> str:
        return _text(self.new)

    @cached_property
    def line_changes(self) -> list[LineChange]:
        start, removed, added = hunk_between(self.old_text.encode().splitlines(), self.new_text.encode().splitlines())
        old, new = [line.decode() for line in removed], [line.decode() for line in added]
        if len(old) < 2 or len(new) < 2:
            return [LineChange(start, old, start, new)] if old or new else []
        from difflib import SequenceMatcher

        return [
            LineChange(start + old_from, old[old_from:old_to], start + new_from, new[new_from:new_to])
            for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]

    @property
    def differs(self) -> bool:
        """Tells whether more has changed than the line ends or the encoding."""
        if self.old is None or self.new is None or is_binary(self.new):
            return self.old != self.new
        return self.old_text != self.new_text


class Change(NamedTuple):
    files: Sequence[ChangedFile]
    unread: Sequence[str] = ()
    """The changed files that were too many or too large to read, or whose old version is not to be had."""

    @property
    def paths(self) -> list[str]:
        return [*(file.path for file in self.files), *self.unread]

    def without_ignored(self, code: IndexReader) -> "Change":
        """Leaves out the new files that a current index does not list, since they are no part of the project."""
        if code.meta("progress"):
            return self
        return self._replace(files=[file for file in self.files if file.old is not None or code.file(file.path)])


def _text(data: bytes | None) -> str:
    return "" if data is None or is_binary(data) else decode_source(data).encode("utf-8", "replace").decode()
