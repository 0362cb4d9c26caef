"""Lists where the work of a live session meets that of the others, for the person who runs them."""

from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from sidecar.peers.other_trees import OtherTrees, foreign_changes
from sidecar.peers.workspace import Workspace
from store.code.query.reader import open_index
from store.project import work_tree_at
from store.sessions.session import Session
from store.sessions.storage import operations, peers
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import SessionInfo


class Overlap(NamedTuple):
    session_id: str
    """The other session."""
    kind: Literal["edited", "read", "edits", "uses"]
    """This session has edited or read a file in which the other has uncommitted changes. Or else it edits or uses a
    symbol that the other has changed in another work tree."""
    file_path: str
    symbols: list[str]
    change: str
    """What the other did: `changed`, `renamed`, `moved`, `reshaped` or `removed`."""
    work_tree: str
    """Where it did that."""


def overlaps_of(journal: Journal, info: SessionInfo, now: float) -> list[Overlap]:
    others = journal.run(operations.company(info.key, now)).peers
    if not others:
        return []
    with closing(open_index(work_tree_at(journal.project, info.root or journal.project.root), brief=True)) as code:
        session = journal.session(info.key)
        space = Workspace(journal, code, info.key.session_id, session, journal.run(peers.edits(others)))
        return [*_in_files(space, session), *_in_symbols(space, session, now)]


def _in_files(space: Workspace, session: Session) -> Iterator[Overlap]:
    edited = session.edits.files
    for found in space.uncommitted([path for path in space.here if path in edited or path in session.files.opened]):
        kind: Literal["edited", "read"] = "edited" if found.path in edited else "read"
        yield Overlap(found.session_id, kind, found.path, found.symbols, "changed", space.root)


def _in_symbols(space: Workspace, session: Session, now: float) -> Iterator[Overlap]:
    trees = OtherTrees(space, session, now)
    for change in foreign_changes(space):
        if (found := trees.in_edits(change)) and found.contact != "asks":
            yield Overlap(
                change.dated.key.session_id, found.contact, found.path, [found.symbol], found.fate, found.tree
            )
