"""Holds what the steps of one hook share: the payload's meaning, its work tree, and the open databases."""

import os
import re
from functools import cached_property
from typing import TYPE_CHECKING, Self

from sidecar.capture.actions import prompted
from sidecar.capture.activity import Activity
from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.payloads import ToolCall
from sidecar.clients.contract import EDITING_TOOL, HookInput
from sidecar.clients.table import client_named, hook_adapter
from sidecar.state.pins import session_project
from store.code.query.reader import open_index
from store.records import NamedTuple
from store.sessions.events import Prompted
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal
from store.settings import Settings, read_settings

if TYPE_CHECKING:
    from sidecar.peers.live import LivePeers

OWED_BRIEFING = "owed briefing"
"""The mark of a subagent that has started and still lacks the user's rules. It names the tool that started it."""


class Envelope(NamedTuple):
    """A payload as it arrived."""

    client: str
    installation: str
    """The words that tell one installation of our hooks from another."""
    payload: bytes
    at: float


class HookContext:
    """Opens the journal and the index of the work tree that a payload is about, and closes them on exit."""

    def __init__(self, envelope: Envelope, hook_input: HookInput) -> None:
        self.envelope, self.input, self.key = envelope, hook_input, hook_input.key
        self.client, self.adapter = client_named(envelope.client), hook_adapter(envelope.client)
        cwd = hook_input.cwd if hook_input.cwd and "\0" not in hook_input.cwd else os.getcwd()
        self.locator = DiskLocator(session_project(self.key.session_id, cwd), cwd)
        self.activity = self._read_activity()
        self.project = self.locator.project
        self.journal = Journal(self.project)
        if self.client.nests_subagents and self.key.agent_id:
            self._join_outermost_session()
        self.code = open_index(self.project, brief=True)
        self.notices: list[str] = []
        """The lines that the steps have for the user."""
        self.is_recorded = False
        """Whether the payload's own events have reached the journal or its spool."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.journal.close()
        self.code.close()

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.project)[0]

    @cached_property
    def peers(self) -> "LivePeers | None":
        """Gives the other sessions that are at work. With none, it costs one query."""
        company = self.journal.run(operations.company(self.key, self.envelope.at))
        if not any(company):
            return None
        from sidecar.peers.live import LivePeers

        return LivePeers(self.journal, self.code, self.key, company, self.envelope.at)

    def _join_outermost_session(self) -> None:
        """Files a subagent that another subagent has started under the session of both."""
        for info in self.journal.run(operations.sessions()):
            if info.key.agent_id == self.key.session_id:
                self.key = self.key._replace(session_id=info.key.session_id)

    def _read_activity(self) -> Activity:
        """Reads what the payload says happened, and moves to another work tree if all of its paths lie there."""
        call = self.input.call
        if self.input.kind != "after" or call is None:
            prompt = next((event for event in self.input.events if isinstance(event, Prompted)), None)
            if prompt is None:
                return Activity(self.input.events)
            return prompted(prompt.text, self.locator, delegated=bool(self.key.agent_id))
        activity = self._tool_activity(call)
        if other := self.locator.other_work_tree():
            self.locator = DiskLocator(other, self.locator.cwd)
            return self._tool_activity(call)
        return activity

    def _tool_activity(self, call: ToolCall) -> Activity:
        """Reads a call. That of another MCP server is read only here, where the disk can show what it did."""
        mark = self.client.server_tool_mark
        activity = self.adapter.tool_activity(call, self.locator)
        if activity.events or call.failed or not (mark and mark in call.name and re.match(EDITING_TOOL, call.name)):
            return activity
        from sidecar.capture.other_servers import possible_edits

        return possible_edits(call, self.locator)
