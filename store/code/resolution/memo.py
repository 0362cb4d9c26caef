"""Remembers answers together with what they were derived from, so that no result depends on the order of questions.

An answer that met a cycle depends on where the cycle was entered. It is kept only while one file is being resolved,
which always asks the same questions in the same order. Every other answer is kept for good.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

MAX_DEPTH = 110  # Nested questions. Each takes up to seven frames of Python's thousand.


class TooDeepError(Exception):
    """An answer needs a longer chain of questions than is followed, whether or not some are remembered."""


class _Entry:
    __slots__ = ("answer", "height", "is_firm", "sources")

    def __init__(self) -> None:
        self.answer: Any = ()
        self.sources: list[_Entry | str] = []
        self.height = 0
        self.is_firm = False


class Memo:
    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._passing: list[Hashable] = []
        self._asker = _Entry()
        self._depth = 0

    def ask(self, question: Hashable, compute: Callable[..., T], *arguments: object) -> T:
        """A question that comes up again while it is being answered gets the empty tuple."""
        asker = self._asker
        entry = self._entries.get(question)
        if entry is None:
            if self._depth >= MAX_DEPTH:
                raise TooDeepError
            entry = self._entries[question] = self._asker = _Entry()
            asker.sources.append(entry)
            self._depth += 1
            try:
                entry.answer = compute(*arguments)
            except TooDeepError:
                del self._entries[question]
                raise
            finally:
                self._asker = asker
                self._depth -= 1
            self._settle(question, entry)
        else:
            asker.sources.append(entry)
            if self._depth + entry.height > MAX_DEPTH:
                raise TooDeepError
        answer: T = entry.answer
        return answer

    def note(self, key: str) -> None:
        """The answer being computed holds only until this key changes."""
        self._asker.sources.append(key)

    def finish_file(self) -> set[str]:
        """The keys behind everything asked since the last call."""
        seen = set(self._asker.sources)
        pending = list(seen)
        keys = set()
        while pending:
            source = pending.pop()
            if isinstance(source, str):
                keys.add(source)
            else:
                for each in source.sources:
                    if each not in seen:
                        seen.add(each)
                        pending.append(each)
        for question in self._passing:
            self._entries.pop(question, None)
        self._passing, self._asker = [], _Entry()
        return keys

    def _settle(self, question: Hashable, entry: _Entry) -> None:
        height, is_firm = 0, True
        for source in entry.sources:
            if not isinstance(source, str):
                is_firm = is_firm and source.is_firm
                height = max(height, source.height)
        entry.height, entry.is_firm = height + 1, is_firm
        if not is_firm:
            self._passing.append(question)
