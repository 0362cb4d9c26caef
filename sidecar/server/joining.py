"""Finds the session and the work tree that a call of one of our tools belongs to.

A hook announces the call before the client sends it, and the server claims the announcement: by the call's id where
the client sends one, otherwise by the tool and its arguments. Without hooks, the server keeps a session of its own.
"""

import os
import time
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

from sidecar.clients.contract import call_fingerprint
from sidecar.clients.table import all_clients
from store.project import Project, path_key, work_tree_at
from store.sessions import timeline
from store.sessions.events import Event, SessionKey, Started
from store.sessions.session import Session
from store.sessions.storage import operations
from store.sessions.storage.async_journal import AsyncJournal
from store.sessions.storage.entries import Entry, all_redacted, storable
from store.sessions.storage.journal import JournalError
from store.sessions.storage.session_ids import named_session
from store.sessions.storage.warm import WarmSession

OWN_PREFIX = "mcp-"
"""Starts the id of a session that a server made for itself."""
# A server that starts after a longer pause than a night's is more likely on a new task than restarted in an old one.
RESTART_SECONDS = 12 * 3600
_NOBODY = SessionKey("")


class Joined(NamedTuple):
    key: SessionKey
    project: Project
    """The work tree that the agent is in now."""
    session: Session
    """This call's own copy."""
    client: str = ""
    """Empty when no hooks journal the session."""
    records: bool = True
    """False for a person at the command line, whose questions are no part of the agent's session."""
    problem: str = ""
    """Why the session is empty, when the journal cannot be read."""


class Joiner:
    """Joins the calls of one server or command to their sessions, and records them. It must be closed."""

    def __init__(self, project: Project) -> None:
        self.journal = AsyncJournal(project)
        self._project = project
        self._warm = WarmSession(project)
        self._clients = all_clients()
        self.added_arguments = [name for client in self._clients for name in client.added_arguments]
        self._last = _NOBODY
        self._own: tuple[SessionKey, BaseFileLock | None] | None = None

    async def join(
        self, tool: str, arguments: Mapping[str, object], meta: Mapping[str, object] | None = None
    ) -> Joined:
        """Joins an MCP call by the request's `meta`. It never fails: an answer matters more than its record."""
        call_id = _first(meta or {}, (client.call_id_field for client in self._clients))
        named = _first(meta or {}, (client.session_id_field for client in self._clients))
        try:
            claim = operations.claim(call_id, call_fingerprint(tool, arguments, self.added_arguments), self._last)
            if call := await self.journal.run(claim):
                self._last = call.key
                return await self._joined(call.key, call.client, call.root)
            return await self._joined_as(await self._unannounced(named))
        except JournalError as error:
            key = SessionKey(named or self._last.session_id or f"{OWN_PREFIX}{os.getpid()}")
            return Joined(key, self._project, Session(), problem=str(error))

    async def join_command(self, session_id: str | None = None) -> Joined:
        """Joins a command to the session named (by a prefix), that of the agent who runs us, or the latest."""
        await self._take_in()
        known = [info for info in await self.journal.run(operations.sessions()) if not info.key.agent_id]
        in_shell = {os.environ.get(client.shell_session_variable) for client in self._clients}
        own = next((info for info in known if info.key.session_id in in_shell), None)
        latest = await self.journal.run(operations.latest_session(self._project.root))
        chosen = named_session(known, session_id) if session_id else own or latest
        if chosen is None:
            return Joined(_NOBODY, self._project, Session(), records=False)
        joined = await self._joined(chosen.key, chosen.client, chosen.root if session_id else self._project.root)
        return joined._replace(records=chosen == own)

    @staticmethod
    def preview(joined: Joined, events: Sequence[Event]) -> list[Event]:
        """Applies a call's events to its session ahead of `record`, as `advise` needs. Returns them redacted."""
        clean = all_redacted(events)
        joined.session.apply_all(clean)
        return clean

    async def record(self, joined: Joined, events: Sequence[Event]) -> None:
        if joined.records and events:
            entry = Entry(joined.key, events, time.time(), client=joined.client, root=joined.project.root)
            with suppress(JournalError):  # Not even the spool can be written, and the agent still wants its answer.
                await self.journal.run(operations.append(self._project, entry))
                self._warm.recorded(entry)
                if timeline.reorders(events):  # A hook's deadline may be too short for folding two long sessions.
                    await self.journal.run(operations.load(self._project, joined.key))

    async def close(self) -> None:
        await self.journal.close()
        if self._own and self._own[1]:
            self._own[1].release()

    async def _unannounced(self, named: str) -> SessionKey:
        if named:
            return SessionKey(named)
        if self._last != _NOBODY:  # The hooks work, and this one announcement was lost.
            return SessionKey(self._last.session_id)
        if self._own is None:
            self._own = await self._own_session()
        return self._own[0]

    async def _own_session(self) -> tuple[SessionKey, BaseFileLock | None]:
        """Takes the session that the client named at start-up, else one that an earlier server left, else a new one."""
        if named := _first(os.environ, (client.server_session_variable for client in self._clients)):
            return SessionKey(named), None
        await self._take_in()
        for info in await self.journal.run(operations.sessions()):
            is_ours = info.key.session_id.startswith(OWN_PREFIX) and info.root == storable(self._project.root)
            if is_ours and info.updated > time.time() - RESTART_SECONDS and (lock := self._occupy(info.key)):
                await self.record(Joined(info.key, self._project, Session()), [Started("resume")])
                return info.key, lock
        key = SessionKey(f"{OWN_PREFIX}{uuid.uuid4()}")
        return key, self._occupy(key)

    def _occupy(self, key: SessionKey) -> BaseFileLock | None:
        """Locks a session while the server lives, which keeps parallel servers out of each other's sessions."""
        lock = FileLock(os.path.join(self._project.cache_dir, f"server-{path_key(key.session_id)}.lock"), timeout=0)
        try:
            lock.acquire()
        except OSError:
            return None
        return lock

    async def _joined_as(self, key: SessionKey) -> Joined:
        is_own = key.session_id.startswith(OWN_PREFIX)  # No hook knows that id.
        for info in [] if is_own else await self.journal.run(operations.sessions(key)):
            if info.client:
                return await self._joined(key, info.client, info.root)
        return await self._joined(key, "", self._project.root)

    async def _joined(self, key: SessionKey, client: str, root: str) -> Joined:
        return Joined(key, work_tree_at(self._project, root), await self.journal.run(self._warm.load(key)), client)

    async def _take_in(self) -> None:
        with suppress(JournalError):
            await self.journal.run(operations.drain_spool(self._project))


def _first(values: Mapping[str, object], names: Iterable[str]) -> str:
    """Returns the first value that is set under one of these names."""
    return next((str(values[name]) for name in names if name and values.get(name)), "")
