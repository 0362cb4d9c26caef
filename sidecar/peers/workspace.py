"""Holds what is known of the edits of one session and its live peers, and checks those against the files."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hints.peers import Peer
from sidecar.capture.disk.locator import DiskLocator
from sidecar.peers.history import Share, by_file, is_attributable, shares, version_before
from store.code.model.graph import Definition
from store.code.model.text import content_digest
from store.code.query.reader import IndexReader
from store.project import git_dir_of
from store.records import NamedTuple
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.sessions.storage import operations, peers
from store.sessions.storage.entries import storable
from store.sessions.storage.journal import Journal
from store.sessions.storage.peers import DatedEdit
from store.sessions.storage.session_ids import short_id

if TYPE_CHECKING:
    from sidecar.capture.disk.versions import Versions


class Contribution(NamedTuple):
    """What one session's edits add to a version of a file."""

    session_id: str
    path: str
    symbols: list[str]
    edits: list[DatedEdit]


class Workspace:
    """Serves one hook or call, since it reads each file once. What compares versions loads only for a shared file."""

    def __init__(
        self, journal: Journal, code: IndexReader, session_id: str, session: Session, others: Sequence[DatedEdit]
    ) -> None:
        """Takes a main agent's session, and the edits of its live peers."""
        self.journal, self.code = journal, code
        live = {dated.key.session_id for dated in others}
        taken = journal.run(peers.inheritance(session_id)) if live.intersection(session.lineage.names) else {}
        self._foreign_since = {name: taken.get(name, 0.0) for name in live}
        own = journal.run(peers.edits(name for name in (session_id, *session.lineage.names) if name not in live))
        self.project = code.project
        self.root = storable(self.project.root)
        self.locator = DiskLocator(self.project, self.project.root)
        self.histories = by_file([*others, *own])

    @cached_property
    def here(self) -> dict[str, list[DatedEdit]]:
        """Holds the history of each file of this work tree that a peer has edited."""
        return {
            path: history
            for (root, path), history in self.histories.items()
            if root == self.root and any(map(self.is_foreign, history))
        }

    @cached_property
    def versions(self) -> "Versions":
        from sidecar.capture.disk.versions import Versions

        return Versions(self.code)

    @cached_property
    def is_in_git(self) -> bool:
        return git_dir_of(self.project.root) is not None

    def is_own(self, dated: DatedEdit) -> bool:
        """Tells whether the session made or inherited an edit. It inherits none that is later than the take-over."""
        return dated.at <= self._foreign_since.get(dated.key.session_id, dated.at)

    def is_foreign(self, dated: DatedEdit) -> bool:
        return not self.is_own(dated) and is_attributable(dated)

    def digest(self, path: str) -> str:
        data = self.locator.content(path)
        return "" if data is None else content_digest(data)

    def checked_out(self, name: str, path: str) -> str:
        """Turns git's name for a version into the hash that it has in the work tree, as where line ends differ."""
        return self.versions.as_checked_out(name, path, self.locator.content(path))

    def uncommitted(self, paths: Collection[str]) -> list[Contribution]:
        """Lists the peers' changes that these files hold and the last commit lacks. Without git, all are listed."""
        altered = [path for path in paths if self.digest(path) != version_before(self.here[path][0].edit)]
        bases = self._bases(altered).items()  # A file that is back as they found it needs no word from git.
        return [each for path, base in bases for each in self.between(path, base, self.digest(path))]

    def undone(self, paths: Collection[str]) -> Iterator[Contribution]:
        """Yields the peers' uncommitted changes that the latest edit of each of these files took out of it."""
        for path, base in self._bases(paths).items():
            *earlier, last = self.here[path]
            before = version_before(last.edit) or (earlier[-1].edit.digest if earlier else "")
            kept = {each.session_id: each.symbols for each in self.between(path, base, last.edit.digest)}
            for each in self.between(path, base, before):
                lost = [key for key in each.symbols if key not in kept.get(each.session_id, ())]
                if lost or each.session_id not in kept:
                    yield each._replace(symbols=lost)

    def between(self, path: str, base: str, tip: str) -> list[Contribution]:
        """Lists, for each peer, the changes that the version `tip` of a file has and `base` lacks."""
        if base == tip:
            return []
        authors: dict[str, list[Share]] = {}
        for share in shares(self.here[path], base, tip):
            if self.is_foreign(share.dated):
                authors.setdefault(share.dated.key.session_id, []).append(share)
        differing = self._differing(path, base, tip) if authors else None
        found = []
        for session_id, theirs in authors.items():
            edits = [share.dated for share in theirs]
            keys = list(dict.fromkeys(symbol.key for dated in edits for symbol in dated.edit.symbols if symbol.key))
            symbols = keys if differing is None else [key for key in keys if key in differing]
            is_borne_out = differing is not None and bool(symbols)
            if is_borne_out or any(
                each.is_sure and (differing is None or not each.dated.edit.symbols) for each in theirs
            ):
                found.append(Contribution(session_id, path, symbols, edits))
        return found

    def outline(self, path: str, digest: str, data: bytes | None = None) -> list[Definition] | None:
        """Returns the definitions of a version, from a cache, the disk or git. None means that none of them has it."""
        from sidecar.capture.disk.versions import Version
        from store.code.model.languages import language_of

        if not language_of(path):
            return None
        if not digest:
            return []
        if (known := self.versions.outline(path, Version(digest))) is not None:
            return known
        if data is None:
            data = self.locator.content(path) if digest == self.digest(path) else self.versions.blob(digest)
        return self.versions.outline(path, Version(digest, data))

    def peer(self, session_id: str, asked_before: float | None = None) -> Peer:
        """Describes a session, with the request that it was working on at a time."""
        request = ""
        if asked_before is not None:
            from store.sessions.prose.titles import latest_purpose

            request = latest_purpose(self.journal.run(peers.course(session_id, asked_before)))
        return Peer(short_id(session_id, (key.session_id for key in self._clients)), self._client(session_id), request)

    def _bases(self, paths: Collection[str]) -> dict[str, str]:
        """Returns each file's version in the last commit, or nothing if git does not answer."""
        if not (paths and self.is_in_git):
            return {path: version_before(self.here[path][0].edit) or "" for path in paths}
        from sidecar.peers.commits import uncommitted

        names = uncommitted(self.root, paths)
        if names is None:
            return {}
        return {path: self.checked_out(names[path], path) if path in names else self.digest(path) for path in paths}

    def _client(self, session_id: str) -> str:
        return next((client for key, client in self._clients.items() if key.session_id == session_id and client), "")

    @cached_property
    def _clients(self) -> dict[SessionKey, str]:
        return {info.key: info.client for info in self.journal.run(operations.sessions())}

    def _differing(self, path: str, base: str, tip: str) -> set[str] | None:
        from store.code.model.differences import differences

        old, new = self.outline(path, base), self.outline(path, tip)
        return None if old is None or new is None else {each.key for each in differences(old, new)}
