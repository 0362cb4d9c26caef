"""Represents a change as the old and the new version of each file, and derives the lines that differ."""

from collections.abc import Sequence
from functools import cached_property

from hints.leftovers.edits import LineChange, line_changes
from store.code.model.languages import language_of
from store.code.model.text import decode_code, is_binary
from store.code.query.reader import IndexReader
from store.records import NamedTuple


class ChangedFile:
    """One file before and after a change. A side on which it does not exist is None."""

    def __init__(self, path: str, old: bytes | None, new: bytes | None) -> None:
        self.path, self.old, self.new = path, old, new

    @cached_property
    def old_text(self) -> str:
        """The old version with `\\n` line ends. It is empty for an absent or a binary file."""
        return _text(self.path, self.old)

    @cached_property
    def new_text(self) -> str:
        return _text(self.path, self.new)

    @cached_property
    def line_changes(self) -> list[LineChange]:
        return line_changes(_lines(self.old_text), _lines(self.new_text))

    @property
    def differs(self) -> bool:
        """Tells whether more has changed than the line ends or the encoding."""
        if self.old is None or self.new is None or is_binary(self.new):
            return self.old != self.new
        return self.old_text != self.new_text


class ChangeSet(NamedTuple):
    files: Sequence[ChangedFile]
    unread: Sequence[str] = ()
    """The changed files that were too many or too large to read, or whose old version is not to be had."""

    @property
    def paths(self) -> list[str]:
        return [*(file.path for file in self.files), *self.unread]

    def without_ignored(self, code: IndexReader) -> "ChangeSet":
        """Leaves out the new files that a current index does not list, since they are no part of the project."""
        if code.meta("progress"):
            return self
        return self._replace(files=[file for file in self.files if file.old is not None or code.file(file.path)])


def _text(path: str, data: bytes | None) -> str:
    text = "" if data is None or is_binary(data) else decode_code(language_of(path), data)
    return text.encode("utf-8", "replace").decode()


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []
