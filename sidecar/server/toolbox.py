"""Runs a tool call for the server or the command line: it joins a session, updates the index, answers and records.

This is also the one place where a tool's failure is caught and becomes a reply.
"""

import asyncio
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from threading import Thread
from typing import TYPE_CHECKING

from sidecar.delivery.sources import sources_for
from sidecar.delivery.tokenizer import token_counter
from sidecar.peers.live import LivePeers
from sidecar.server.joining import Joined, Joiner
from sidecar.server.sent import SentSources
from sidecar.state.failures import log_failure
from sidecar.state.housekeeping import tidy_daily
from sidecar.tools.framework.answering import Finished, FittedAnswer, Reply, argument_error, draft, error_reply, finish
from sidecar.tools.framework.arguments import Request, check
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.early import early_notice, is_for_early_reader
from sidecar.tools.framework.indexes import Index, Indexes, notice, work_tree
from sidecar.tools.table import tool_named
from store.code.db.connection import DamagedIndexError
from store.code.db.removal import OPEN_FILES_STAY
from store.code.index.focus import set_focus
from store.code.query.reader import IndexReader
from store.errors import SidecarError
from store.project import Project, find_project
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal
from store.settings import read_settings

if TYPE_CHECKING:
    from store.code.early.reader import EarlyReader

RECENT_EDITS = 8
"""Files of the session's latest edits that are checked on every call, in case the watcher lags."""


class Toolbox:
    """Answers one call at a time, on one thread, so that the event loop stays free. Must be closed."""

    def __init__(self, project: Project, *, live: bool) -> None:
        self._project = project
        self._live = live
        self._joiner = Joiner(project)
        self._indexes = Indexes(live=live)
        self._journals: dict[str, Journal] = {}
        """By work tree, for notes. They belong to the worker's thread."""
        self._sent = SentSources()
        self._turn = asyncio.Lock()
        self._worker = ThreadPoolExecutor(1, "tools")

    def warm(self) -> None:
        """Starts indexing and does the chores. A failure to index comes again, and is reported, at the first call."""
        self._worker.submit(self._indexes.of, self._project)
        self._worker.submit(token_counter, self._project.home)
        Thread(target=tidy_daily, args=[self._project.home], daemon=True).start()

    async def call(
        self, name: str, given: Mapping[str, object], meta: Mapping[str, object] | None = None, session_id: str = ""
    ) -> Reply:
        """Answers a call. `meta` comes with an MCP call, and `session_id` from the command line."""
        request = None
        async with self._turn:
            try:
                joining = self._joiner.join(name, given, meta) if self._live else self._joiner.join_command(session_id)
                joined = await joining
                request = check(tool_named(name), given, self._joiner.added_arguments)
                finished = await asyncio.wrap_future(self._worker.submit(self._answer, request, joined))
                self._sent.note(joined, finished.sources)
                await self._joiner.record(joined, finished.events)
                return finished.reply
            except SidecarError as error:
                failure = error
            except Exception as error:  # noqa: BLE001 - the agent gets a reply whatever is broken
                log_failure(self._project.home, "tool failed", stderr=True, tool=name)
                message = f"{name} failed: {type(error).__name__}: {error}. Use other tools; `sidecar doctor` may help."
                failure = SidecarError(message)
            finally:
                if OPEN_FILES_STAY:  # An open journal could be neither repaired nor erased.
                    self._close_worker_journals()
                    await self._joiner.journal.close()
        return error_reply(failure, request, self._project.home) if request else argument_error(failure, given)

    async def close(self) -> None:
        self._close_worker_journals()
        self._worker.shutdown(wait=False)
        self._indexes.close()
        await self._joiner.close()

    def _close_worker_journals(self) -> None:
        for journal in list(self._journals.values()):
            self._worker.submit(journal.close)

    def _answer(self, request: Request, joined: Joined) -> Finished:
        project = work_tree(joined.project, request.project)
        index = self._indexes.of(project)
        if (progress := index.progress) and is_for_early_reader(request, progress):
            with index.early() as early:
                if early and (finished := self._answer_early(request, joined, index, early)):
                    return finished
        code = index.fresh(islice(reversed(joined.session.edits.files), RECENT_EDITS))
        call, problems = self._context(request, joined, code)
        admitted = f"{notice(index)} {problems}".strip()
        try:
            first = _current_draft(request, call, index, admitted)
        except SidecarError as error:
            return Finished(error_reply(error, request, project.home, admitted))
        return self._finished(request, joined, call, first)

    def _answer_early(self, request: Request, joined: Joined, index: Index, code: "EarlyReader") -> Finished | None:
        """Answers without the index. It gives None if that can do better: it is whole now, or may know the symbol."""
        call, problems = self._context(request, joined, code)
        try:
            first = draft(request, call, problems)
            code.stop()
            if code.lacks:
                if not (progress := index.progress):
                    return None
                first = draft(request, call, f"{early_notice(progress, code.lacks)} {problems}".strip())
        except SidecarError:
            return None
        set_focus(code.project, [*first.files[:1], *reversed(joined.session.files.opened), *first.files])
        return self._finished(request, joined, call, first)

    def _context(self, request: Request, joined: Joined, code: IndexReader) -> tuple[ToolContext, str]:
        """Returns what a tool may know, and what its answer must admit apart from the state of the index."""
        project = code.project
        journal = self._journals.setdefault(project.root, Journal(project))
        settings, problems = read_settings(project)
        sources, sent = sources_for(journal, code), self._sent.of(joined)
        if any(company := journal.run(operations.company(joined.key, now := time.time()))):
            sources = sources._replace(peers=LivePeers(journal, code, joined.key, company, now))
        call = ToolContext(
            project,
            code,
            joined.session,
            joined.key,
            settings,
            sources,
            request.max_tokens,
            sent,
            joined.records,
            journal,
        )
        return call, " ".join(filter(None, [code.meta("partial"), joined.problem, *problems[:1]]))

    def _finished(self, request: Request, joined: Joined, call: ToolContext, first: FittedAnswer) -> Finished:
        if not joined.records:
            return Finished(Reply(first.fitted.text))
        return finish(request, call, first, partial(self._joiner.preview, joined))


def call_once(root: str, name: str, given: Mapping[str, object], session_id: str = "") -> Reply:
    """Answers one call for the command line."""

    async def run() -> Reply:
        toolbox = Toolbox(find_project(root), live=False)
        try:
            return await toolbox.call(name, given, session_id=session_id)
        finally:
            await toolbox.close()

    return asyncio.run(run())


def _current_draft(request: Request, call: ToolContext, index: Index, admitted: str) -> FittedAnswer:
    """Answers again if a file that the answer names has changed on disk, or the index had to be rebuilt."""
    try:
        version = call.code.version()
        first = draft(request, call, admitted)
        if not request.tool.read_only or index.progress or index.fresh(first.files).version() == version:
            return first
    except DamagedIndexError:
        index.fresh()
    return draft(request, call, notice(index) or admitted)
