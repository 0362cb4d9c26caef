"""Defines all that a hint rule or the summary may know, and what a rule gives back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol, TypeVar

from store.code.model.view import CodeView
from store.memory.model import Memory
from store.records import NamedTuple
from store.sessions.events import Event
from store.sessions.session import Session

if TYPE_CHECKING:
    from hints.peers import Peers
    from hints.ranking.model import Weights

E = TypeVar("E")


class HintSettings(Protocol):
    """Gives the user's settings that decide how much is said."""

    @property
    def hints(self) -> str: ...

    @property
    def hint_tokens(self) -> int: ...

    @property
    def session_hint_tokens(self) -> int: ...


class Disk(Protocol):
    def digest(self, path: str) -> str | None:
        """Returns the content hash of a file as it is now: None when it is absent, and empty when it cannot be read."""

    def tree_holding(self, path: str, digest: str) -> str:
        """Returns the folder of another work tree of the repository in which the file has these contents, if any."""

    def exists(self, path: str) -> bool:
        """Tells whether a file is there, inside the work tree or outside it."""

    def branch(self) -> str | None:
        """Returns the branch that the work tree is on: empty if it is on none, and None if that is not known."""

    def history(self, branch: str = "") -> list[tuple[str, str]] | None:
        """Returns the hash and subject of the latest commits here or on a branch, or None if they cannot be read."""

    def committed(self, paths: Sequence[str]) -> dict[str, str] | None:
        """Returns the content hash of each of these files that the latest commit has, or None if it cannot be read."""


class Sources(NamedTuple):
    """Holds what is known beyond the session and the graph. A caller gives what it has."""

    disk: Disk | None = None
    memory: Memory | None = None
    weights: "Weights | None" = None
    """A replay gives these in place of the shipped weights."""
    log_failure: Callable[[str], None] | None = None
    """This is called while the exception is being handled. A replay gives none: it must not score a faulty run."""
    peers: "Peers | None" = None
    """This is given only while other sessions are at work."""

    @contextmanager
    def containing(self, part: str) -> Iterator[None]:
        """Logs a failure in one part of a reply, so that the other parts are still given."""
        try:
            yield
        except Exception:
            if self.log_failure is None:
                raise
            self.log_failure(f"{part} failed")


NO_SOURCES = Sources()


class Situation(NamedTuple):
    session: Session
    """The session has already applied `events`."""
    events: Sequence[Event]
    """This is what has just happened: one tool call, or one prompt."""
    code: CodeView
    settings: HintSettings
    sources: Sources

    def latest(self, kind: type[E]) -> E | None:
        return next((event for event in reversed(self.events) if isinstance(event, kind)), None)


class Hint(NamedTuple):
    key: str
    """Two hints of a rule with one key are the same hint."""
    text: str
    files: tuple[str, ...] = ()
    """These are the files that it suggests opening."""
