"""Finds the files of this work tree that both this session and a live peer work on."""

from collections.abc import Container, Iterator, Sequence
from typing import Literal
from zlib import crc32

from hints.peers import SharedFile
from sidecar.peers.history import is_attributable, version_before
from sidecar.peers.workspace import Workspace
from store.sessions.events import Edited, Event, Queried, Read
from store.sessions.session import Session
from store.sessions.storage.peers import DatedEdit

MOST_CHECKED = 30
"""The most files of one call that are set against git. The others are, when they are next opened."""


def opened_files(space: Workspace, events: Sequence[Event], said: Container[str], now: float) -> Iterator[SharedFile]:
    """Yields the peers' uncommitted changes in the files that the agent has just opened, edited or looked up."""
    paths = [event.path for event in events if isinstance(event, Read | Edited)]
    paths += [event.target[0] for event in events if isinstance(event, Queried) and event.target]
    due = [
        path
        for path in dict.fromkeys(paths)
        if any(_key(space, path, author) not in said for author in _authors(space, space.here.get(path, ())))
    ]
    for found in space.uncommitted(due[:MOST_CHECKED]):
        if (key := _key(space, found.path, found.session_id)) not in said:
            peer, age = space.peer(found.session_id, found.edits[0].at), now - found.edits[-1].at
            yield SharedFile((key,), peer, found.path, found.symbols, age, "opened", is_in_git=space.is_in_git)


def undone_files(space: Workspace, events: Sequence[Event], now: float) -> Iterator[SharedFile]:
    """Yields the peers' uncommitted changes that the agent has just overwritten or deleted."""
    edits = [event for event in events if isinstance(event, Edited) and event.evidence == "named"]
    written = {edit.digest for edit in edits if edit.digest}  # A file that was moved has lost nothing.
    shared = (edit for edit in edits if edit.path in space.here and edit.before not in written)
    paths = [edit.path for edit in shared if space.here[edit.path][-1].edit == edit]
    for found in space.undone(paths[:MOST_CHECKED]):
        keys = (f"undone {found.session_id} {found.path} {now}", _key(space, found.path, found.session_id))
        peer = space.peer(found.session_id, found.edits[0].at)
        yield SharedFile(keys, peer, found.path, found.symbols, now - found.edits[-1].at, "undid")


def changed_files(space: Workspace, session: Session, said: Container[str], now: float) -> Iterator[SharedFile]:
    """Yields the files that peers have changed since the agent edited or read them."""
    for path in space.here:
        later, relation = unseen_edits(space, session, path)
        for author in _authors(space, later):
            theirs = [dated for dated in later if dated.key.session_id == author]
            key = f"changed {author} {path} {theirs[0].edit.digest[:8]}"
            if key not in said and later[-1].edit.digest == space.digest(path):
                symbols = [symbol.key for dated in theirs for symbol in dated.edit.symbols if symbol.key]
                keys, peer = (key, _key(space, path, author)), space.peer(author, theirs[0].at)
                yield SharedFile(keys, peer, path, symbols, now - theirs[-1].at, relation, not later[-1].edit.digest)


def unseen_edits(space: Workspace, session: Session, path: str) -> tuple[list[DatedEdit], Literal["edited", "read"]]:
    """Returns the peers' edits since the agent last knew a file, if it has edited that, or read it in this window."""
    history, opened = space.here.get(path, []), session.files.opened.get(path)
    own = [at for at, dated in enumerate(history) if space.is_own(dated) and is_attributable(dated)]
    seen = own[-1:]
    if opened and opened["digest"] and (own or opened["window"] == session.now.window):
        seen += [at for at, dated in enumerate(history) if dated.edit.digest == opened["digest"]]
        seen = seen or [at - 1 for at, dated in enumerate(history) if version_before(dated.edit) == opened["digest"]]
    later = history[max(seen) + 1 :] if seen else []
    return [dated for dated in later if space.is_foreign(dated)], "edited" if own else "read"


def _authors(space: Workspace, edits: Sequence[DatedEdit]) -> list[str]:
    return list(dict.fromkeys(dated.key.session_id for dated in edits if space.is_foreign(dated)))


def _key(space: Workspace, path: str, author: str) -> str:
    """Identifies a peer's work on a file, which is news again only when it reaches other symbols."""
    edits = (dated.edit for dated in space.here[path] if dated.key.session_id == author)
    symbols = sorted({symbol.key for edit in edits for symbol in edit.symbols})
    return f"opened {author} {path} {crc32(repr(symbols).encode()):x}"
