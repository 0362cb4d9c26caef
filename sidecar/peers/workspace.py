"""Holds what is known of the edits of one session and its live peers, and checks those against the files."""

from collections.abc import Collection, Sequence
from functools import cached_property

from hints.peers import Peer
from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.versions import Version, Versions
from sidecar.peers.commits import uncommitted
from sidecar.peers.history import Share, by_file, is_attributable, shares, version_before
from store.code.model.differences import differences
from store.code.model.graph import Definition
from store.code.model.languages import language_of
from store.code.model.text import content_digest
from store.code.query.reader import IndexReader
from store.project import git_dir_of
from store.records import NamedTuple
from store.sessions.events import SessionKey
from store.sessions.storage import operations, peers
from store.sessions.storage.entries import storable
from store.sessions.storage.journal import Journal
from store.sessions.storage.peers import DatedEdit
from store.sessions.storage.session_ids import short_id


class Contribution(NamedTuple):
    """What one session's edits add to a version of a file."""

    session_id: str
    path: str
    symbols: list[str]
    edits: list[DatedEdit]


class Workspace:
    """Serves one hook or call, since it reads each file once."""

    def __init__(self, journal: Journal, code: IndexReader, edits: Sequence[DatedEdit], own: Collection[str]) -> None:
        """Takes as `own` the ids of the session and of those that it took over."""
        self.journal, self.code, self.own = journal, code, own
        self.project = code.project
        self.root = storable(self.project.root)
        self.locator = DiskLocator(self.project, self.project.root)
        self.versions = Versions(code)
        self.histories = by_file(edits)

    @cached_property
    def here(self) -> dict[str, list[DatedEdit]]:
        """Holds the history of each file of this work tree that a peer has edited."""
        return {
            path: history
            for (root, path), history in self.histories.items()
            if root == self.root and any(map(self.is_foreign, history))
        }

    @cached_property
    def is_in_git(self) -> bool:
        return git_dir_of(self.project.root) is not None

    def is_foreign(self, dated: DatedEdit) -> bool:
        return dated.key.session_id not in self.own and is_attributable(dated)

    def digest(self, path: str) -> str:
        data = self.locator.content(path)
        return "" if data is None else content_digest(data)

    def checked_out(self, name: str, path: str) -> str:
        """Turns git's name for a version into the hash that it has in the work tree, as where line ends differ."""
        return self.versions.as_checked_out(name, path, self.locator.content(path))

    def uncommitted(self, paths: Collection[str]) -> list[Contribution]:
        """Lists the peers' changes that these files hold and the last commit lacks. Without git, all are listed."""
        if self.is_in_git:
            bases = {path: self.checked_out(name, path) for path, name in (uncommitted(self.root, paths) or {}).items()}
        else:
            bases = {path: version_before(self.here[path][0].edit) or "" for path in paths}
        return [each for path, base in bases.items() for each in self.between(path, base, self.digest(path))]

    def between(self, path: str, base: str, tip: str) -> list[Contribution]:
        """Lists, for each peer, the changes that the version `tip` of a file has and `base` lacks."""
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

    def _client(self, session_id: str) -> str:
        return next((client for key, client in self._clients.items() if key.session_id == session_id and client), "")

    @cached_property
    def _clients(self) -> dict[SessionKey, str]:
        return {info.key: info.client for info in self.journal.run(operations.sessions())}

    def _differing(self, path: str, base: str, tip: str) -> set[str] | None:
        old, new = self.outline(path, base), self.outline(path, tip)
        return None if old is None or new is None else {each.key for each in differences(old, new)}
