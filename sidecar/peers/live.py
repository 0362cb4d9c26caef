"""Gathers the news of other live sessions for one hook or call. It is imported only when there are some."""

from collections.abc import Container, Sequence
from functools import cached_property

from hints.peers import News, Sweep
from sidecar.peers.history import by_file
from sidecar.peers.shared_files import changed_files, opened_files, undone_files, unseen_edits
from sidecar.peers.workspace import Workspace
from store.code.query.reader import IndexReader
from store.sessions.events import Disowned, Edited, Event, Ran, SessionKey
from store.sessions.session import Session
from store.sessions.storage import peers
from store.sessions.storage.entries import Entry, storable
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import Company
from store.sessions.storage.peers import DatedEdit


class LivePeers:
    def __init__(self, journal: Journal, code: IndexReader, key: SessionKey, company: Company, now: float) -> None:
        self._journal, self._code, self._key, self._now = journal, code, key, now
        self._peers, self._sweeps = company.peers, list(company.sweeps)
        self._root = storable(code.project.root)
        self._space: Workspace | None = None
        self._swept: set[str] = set()

    @property
    def edits_here(self) -> list[DatedEdit]:
        """Lists what the peers have edited in this work tree, the earliest first."""
        return [dated for dated in self._edits if dated.root == self._root]

    def claim(self, events: Sequence[Event]) -> None:
        """Takes back from a peer the edits that its command's sweep found on the disk, and that were this call's."""
        latest = {path: history[-1] for (_, path), history in by_file(self.edits_here).items()}
        for edit in (event for event in events if isinstance(event, Edited)):
            theirs = latest.get(edit.path)
            is_same = theirs and theirs.edit.digest == edit.digest and (edit.before or edit.change == "added")
            if theirs and is_same and theirs.edit.certainty < edit.certainty:
                for key in {theirs.key, SessionKey(theirs.key.session_id)}:
                    # It takes the time of the peer's last entry, since it is no sign of life.
                    at = self._journal.run(peers.previous_time(key, float("inf")))
                    self._journal.append(Entry(key, [Disowned(edit.path, edit.digest)], at))

    def note_sweeps(self, session: Session, events: Sequence[Event], seconds: float | None) -> None:
        """Leaves word for both sides if a command that ran for so long has swept up a peer's work."""
        if _runs_git(events):
            from sidecar.capture.disk.edits import START_UP_SECONDS
            from sidecar.peers.sweeps import note_sweeps

            began = self._journal.run(peers.previous_time(self._key, self._now))
            began = began if seconds is None else max(began, self._now - seconds - START_UP_SECONDS)
            self._sweeps += note_sweeps(self._workspace(session), self._key, events, began, self._now)

    def news(self, session: Session, events: Sequence[Event], said: Container[str]) -> list[News]:
        space = self._workspace(session)
        sweeps: list[Sweep] = []
        if self._sweeps:
            from sidecar.peers.sweeps import noted_sweeps

            sweeps = list(noted_sweeps(space, self._key, self._sweeps, said))
        self._swept = {path for sweep in sweeps if sweep.command != "commit" for path in sweep.paths}
        changed = list(changed_files(space, session, said, self._now))
        # A file that git put back has been changed too, which the sweep's line settles.
        settled = tuple(key for each in changed if each.path in self._swept for key in each.keys)
        found: list[News] = [sweep._replace(keys=sweep.keys + settled) for sweep in sweeps]
        found += [each for each in changed if each.path not in self._swept]
        if not _runs_git(events):  # What git takes out is a sweep.
            found += undone_files(space, events, self._now)
        told = {key for each in found for key in each.keys}
        found += [each for each in opened_files(space, events, said, self._now) if each.keys[0] not in told]
        if any(root != self._root for root, _ in space.histories):
            from sidecar.peers.other_trees import OtherTrees

            found += OtherTrees(space, session, self._now).news(self._key, events, said)
        return found

    def explains(self, session: Session, path: str) -> bool:
        space = self._workspace(session)
        later, _ = unseen_edits(space, session, path)
        return path in self._swept or (bool(later) and later[-1].edit.digest == space.digest(path))

    @cached_property
    def _edits(self) -> list[DatedEdit]:
        return self._journal.run(peers.edits(self._peers))

    def _workspace(self, session: Session) -> Workspace:
        """Adds the session's own edits to the peers'. It is asked for only once the call at hand is journalled."""
        if self._space is None:
            main = self._journal.session(SessionKey(self._key.session_id)) if self._key.agent_id else session
            self._space = Workspace(self._journal, self._code, self._key.session_id, main, self._edits)
        return self._space


def _runs_git(events: Sequence[Event]) -> bool:
    return any(isinstance(event, Ran) and "git" in event.command for event in events)
