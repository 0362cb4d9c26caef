"""Lists a repository's sessions: what each was for, who is active where, and where their work overlaps."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from hints.quoting import listing, plain
from hints.wording import counted
from sidecar.commands.columns import aligned
from sidecar.peers.overlaps import Overlap, overlaps_of
from sidecar.report.usage import SessionUsage, usage_of
from store.project import current_branch
from store.sessions.prose.titles import title_of
from store.sessions.storage import peers
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import SessionInfo
from store.sessions.storage.session_ids import short_id

TITLE_SHOWN = 60
SYMBOLS_SHOWN = 4


class ListedSession(NamedTuple):
    usage: SessionUsage
    title: str
    state: peers.State
    work_tree: str
    overlaps: list[Overlap]

    def as_json(self, *, with_hints: bool) -> dict[str, object]:
        own = {"title": self.title, "state": self.state, "work_tree": self.work_tree}
        return self.usage.as_json(with_hints=with_hints) | own | {"overlaps": [it._asdict() for it in self.overlaps]}


def listed(info: SessionInfo, known: Sequence[SessionInfo], journal: Journal, now: float) -> ListedSession:
    session_id = info.key.session_id
    state = journal.run(peers.state(session_id, now))
    overlaps = overlaps_of(journal, info, now) if state == "active" else []
    title = title_of(journal.run(peers.course(session_id)))
    return ListedSession(usage_of(info, known, journal), title, state, info.root, overlaps)


def session_lines(sessions: Sequence[ListedSession], ids: Sequence[str]) -> Iterator[str]:
    """Yields the table, and below it the active sessions of each work tree and their overlaps."""
    heading = ["Session", "Client", "State", "Last active", "Read", "Edited", "Hints", "Used", "Tokens", "Title"]
    yield from aligned([heading, *(_row(session, ids) for session in sessions)])
    if len(ids) > len(sessions):
        yield f"{counted(len(ids) - len(sessions), 'older session')} not shown: raise --limit."
    active = [session for session in sessions if session.state == "active" and session.work_tree]
    if active:
        yield ""
    for tree in dict.fromkeys(session.work_tree for session in active):
        names = [short_id(session.usage.session_id, ids) for session in active if session.work_tree == tree]
        branch = f" ({plain(name)})" if (name := current_branch(tree)) else ""
        yield f"Active in {plain(tree, len(tree))}{branch}: {listing(names, len(names))}"
    if lines := [_overlap(session, overlap, ids) for session in active for overlap in session.overlaps]:
        yield from ["", "Overlaps:", *lines]


def _row(session: ListedSession, ids: Sequence[str]) -> list[str]:
    usage = session.usage
    return [
        plain(short_id(usage.session_id, ids)),
        usage.client or "-",
        session.state,
        datetime.fromtimestamp(usage.updated).strftime("%Y-%m-%d %H:%M"),
        *map(str, (usage.files_read, usage.files_edited, len(usage.hints))),
        f"{usage.used} of {usage.volunteered}" if usage.volunteered else "-",
        str(sum(usage.tokens.values())),
        plain(session.title, TITLE_SHOWN),
    ]


def _overlap(session: ListedSession, overlap: Overlap, ids: Sequence[str]) -> str:
    name, other = (plain(short_id(each, ids)) for each in (session.usage.session_id, overlap.session_id))
    path, symbols = plain(overlap.file_path), listing(overlap.symbols, SYMBOLS_SHOWN)
    if overlap.change == "changed":
        return f"  {name} {overlap.kind} {path}, where {other} has uncommitted changes{f' ({symbols})' * bool(symbols)}"
    return (
        f"  {name} {overlap.kind} {symbols} ({path}), which {other} has {overlap.change} in {plain(overlap.work_tree)}"
    )
