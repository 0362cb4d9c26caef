"""Defines what a tool hands back: one typed result, in ever smaller forms, and its two renderings."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, is_dataclass
from typing import NamedTuple

from hints import quoting
from store.sessions.events import Event

WRAPPER_TAG = re.compile(quoting.WRAPPER_TAG)
"""Matches the tags that clients put round a result. Only these are disarmed: other markup in source must stay exact."""


class Cut(NamedTuple):
    """Says how much of the list that `offset` pages is shown. Equal counts mean that only detail was dropped."""

    shown: int
    total_results: int
    offset: int = 0
    unit: str = "results"
    paged: bool = True
    """Says whether the tool takes `offset`."""

    @property
    def next_offset(self) -> int | None:
        end = self.offset + self.shown
        return end if self.paged and self.shown and end < self.total_results else None

    def text(self) -> str:
        if self.shown == self.total_results:
            return "truncated: detail left out; raise max_tokens for all"
        span = f"{self.offset + 1}-{self.offset + self.shown}" if self.offset and self.shown else self.shown
        counts = f"truncated: shown {span} of {self.total_results} {self.unit}"
        if self.next_offset:
            return f"{counts}; offset={self.next_offset} for more"
        return counts if self.offset + self.shown >= self.total_results else f"{counts}; raise max_tokens for more"


@dataclass(frozen=True, kw_only=True)
class Result(ABC):
    """Holds one form of a tool's answer.

    A subclass's fields are its JSON, apart from those that start with an underscore.
    """

    cut: Cut | None = None

    @abstractmethod
    def text(self) -> str:
        """Returns the same content for a model to read, most important first."""

    def fields(self) -> dict[str, object]:
        return {name: value for name, value in _fields(self).items() if name != "cut"}

    def files(self) -> Iterable[str]:
        """Returns the files that this names. They are checked against the disk, and journalled."""
        return ()

    def symbols(self) -> Iterable[str]:
        """Returns the qualified names that this shows."""
        return ()

    def sources(self) -> Iterable[str]:
        """Returns the pieces of source that this sends whole. Later calls find them in `ToolContext.sent`."""
        return ()


class Step(NamedTuple):
    """Describes one level of detail.

    `build(n)` grows with n; the largest n from `most` down to `least` that fits is taken.
    """

    build: Callable[[int], Result]
    most: int = 0
    least: int = 0


class Answer(NamedTuple):
    steps: Iterable[Step]
    """The richest step comes first. A later one is asked for only when no form of the earlier ones fits."""
    subject: str = ""
    target: tuple[str, str] | None = None
    files: Sequence[str] | None = None
    """These are journalled as the answer's files, when it has more than those shown."""
    events: Sequence[Event] = ()
    """These are journalled with the call too."""


class Frame(NamedTuple):
    """Renders a result, with the notice and the hint that stand round it."""

    as_json: bool
    notice: str = ""
    """Says what the reader must know before trusting the result, such as that indexing is not finished."""
    hint: str = ""

    def render(self, result: Result) -> str:
        return self.json(result.fields(), result.cut) if self.as_json else self.text(result.text(), result.cut)

    def text(self, body: str, cut: Cut | None) -> str:
        lines = (self.notice, body, cut and cut.text(), self.hint and f"session_hint: {self.hint}")
        return WRAPPER_TAG.sub("‹", "\n".join(line for line in lines if line))

    def json(self, fields: dict[str, object], cut: Cut | None) -> str:
        if cut:
            fields = fields | {"truncated": True, "shown": cut.shown, "total_results": cut.total_results}
        extras = {"next_offset": cut and cut.next_offset, "notice": self.notice, "session_hint": self.hint}
        fields = fields | {name: value for name, value in extras.items() if value}
        return WRAPPER_TAG.sub(r"\\u003c", json.dumps(_plain(fields), ensure_ascii=False, separators=(",", ":")))


def _fields(record: object) -> dict[str, object]:
    items = record._asdict() if hasattr(record, "_asdict") else vars(record)
    return {name: value for name, value in items.items() if not name.startswith("_")}


def _plain(value: object) -> object:
    if value is None or isinstance(value, str | int | float):
        return value
    if is_dataclass(value) or hasattr(value, "_asdict"):
        value = _fields(value)
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, Iterable) else value
