"""Defines what an agent may be told of the other live sessions of its repository."""

from collections.abc import Container, Sequence
from typing import Literal, Protocol

from store.records import NamedTuple
from store.sessions.events import Event
from store.sessions.session import Session

Removal = Literal["stash", "reset", "restore", "checkout", "clean"]


class Peer(NamedTuple):
    name: str
    """The start of its session's id."""
    client: str
    request: str = ""
    """What it was asked to do, by a user who may not be ours."""


class SharedFile(NamedTuple):
    """A file of this work tree that a peer has changed."""

    keys: tuple[str, ...]
    """Saying it settles all of these. The first is its own."""
    peer: Peer
    path: str
    symbols: Sequence[str]
    age: float
    relation: Literal["opened", "undid", "edited", "read"]
    """The agent has just opened or undone the uncommitted change, or it edited or read the file before the change."""
    is_removed: bool = False
    is_in_git: bool = True


class Sweep(NamedTuple):
    """A git command of one session that took in or removed the uncommitted changes of another."""

    keys: tuple[str, ...]
    peer: Peer
    is_ours: bool
    """Whether the command was this session's, and so the changes were the peer's."""
    command: Removal | Literal["commit"]
    paths: Sequence[str]
    commit: str = ""
    is_stashed: bool = False
    """Whether the latest stash holds all of these files."""


class Divergence(NamedTuple):
    """A symbol that this session works with, and that a peer has renamed, reshaped or removed in another work tree."""

    keys: tuple[str, ...]
    peer: Peer
    tree: str
    path: str
    symbol: str
    fate: Literal["renamed", "moved", "reshaped", "removed"]
    outcome: str
    """Its new name, file or signature."""
    age: float
    contact: Literal["edits", "uses", "asks"]
    place: str = ""
    """Where this session uses it."""


News = SharedFile | Sweep | Divergence


class Peers(Protocol):
    def news(self, session: Session, events: Sequence[Event], said: Container[str]) -> list[News]:
        """Lists what is true now and whose key has not been `said`, the most urgent first."""

    def explains(self, session: Session, path: str) -> bool:
        """Tells whether the news covers how a file has changed since the agent saw it."""
