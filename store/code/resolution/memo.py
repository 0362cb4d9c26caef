"""Remembers answers together with what they were derived from, so that no result depends on the order of questions.

An answer that met a cycle depends on where the cycle was entered. It is kept only while one file is being resolved,
which always asks the same questions in the same order. Every other answer is kept for good.
"""

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

T = TypeVar("T")

MAX_DEPTH = 90  # Nested questions. Each takes up to ten frames of Python's thousand.
MANY_SOURCES = 8


class TooDeepError(Exception):
    """Says that an answer needs a longer chain of questions than is followed, whether or not some are remembered."""


class _Entry:
    __slots__ = ("answer", "height", "is_firm", "keys", "sources")

    def __init__(self) -> None:
        self.answer: Any = ()
        self.sources: list[_Entry] = []
        self.keys: list[str] = []
        self.height = 0
        self.is_firm = False


Answers = dict[Any, _Entry]
"""By question. Emptying one changes no result."""


class Memo:
    def __init__(self) -> None:
        self._answers: Answers = {}
        self._passing: list[tuple[Answers, Hashable]] = []
        self._asker = _Entry()
        self._depth = 0

    def ask(self, question: Hashable, compute: Callable[..., T], *arguments: object) -> T:
        """Returns the remembered answer to a question, computing it the first time.

        A question that comes up again while it is being answered gets the empty tuple.
        """
        entry = self._answers.get(question)
        if entry is None or self._depth + entry.height > MAX_DEPTH:
            return self.ask_in(self._answers, question, compute, arguments)
        self._asker.sources.append(entry)  # As `ask_in` would. Most questions have been answered before.
        answer: T = entry.answer
        return answer

    def ask_in(self, answers: Answers, question: Hashable, compute: Callable[..., T], arguments: Iterable[object]) -> T:
        """Does what `ask` does, with answers that the caller keeps."""
        asker = self._asker
        entry = answers.get(question)
        if entry is None:
            if self._depth >= MAX_DEPTH:
                raise TooDeepError
            entry = answers[question] = self._asker = _Entry()
            asker.sources.append(entry)
            self._depth += 1
            try:
                entry.answer = compute(*arguments)
            except TooDeepError:
                del answers[question]
                raise
            finally:
                self._asker = asker
                self._depth -= 1
            height, is_firm = 0, True
            if len(entry.sources) > MANY_SOURCES:  # Each file that rests on this answer walks them again.
                entry.sources = list(set(entry.sources))
            for source in entry.sources:
                is_firm = is_firm and source.is_firm
                if source.height > height:
                    height = source.height
            entry.height, entry.is_firm = height + 1, is_firm
            if not is_firm:
                self._passing.append((answers, question))
        else:
            asker.sources.append(entry)
            if self._depth + entry.height > MAX_DEPTH:
                raise TooDeepError
        answer: T = entry.answer
        return answer

    def note(self, key: str) -> None:
        """Notes that the answer being computed holds only until this key changes."""
        self._asker.keys.append(key)

    def finish_file(self) -> set[str]:
        """Returns the keys behind everything asked since the last call."""
        seen: set[_Entry] = set()
        keys: set[str] = set()
        reached = {self._asker}
        while reached:
            seen |= reached
            keys.update(chain.from_iterable(map(attrgetter("keys"), reached)))
            reached = set(chain.from_iterable(map(attrgetter("sources"), reached))) - seen
        for answers, question in self._passing:
            answers.pop(question, None)
        self._passing, self._asker = [], _Entry()
        return keys
