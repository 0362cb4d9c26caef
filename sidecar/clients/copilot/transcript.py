"""Reads Copilot CLI's log of a session's events, in which those of its subagents stand among its own."""

import os
import time
from collections.abc import Iterator, Sequence

from sidecar.capture.activity import Activity, Locator
from sidecar.capture.answers import report_origin, subagent_replied
from sidecar.capture.payloads import Payload, ToolCall, items, record, text
from sidecar.capture.transcripts.reader import TranscriptReader, TranscriptStep
from sidecar.capture.transcripts.records import last_records
from sidecar.clients.copilot.hooks import own_words
from sidecar.clients.copilot.tools import arguments_of, tool_activity
from store.sessions.commands.outcomes import passes_for_parent
from store.sessions.events import Branched, Compacted, Edited, Event

MAX_NAME = 200
ANSWER_BYTES = 1 << 19
"""How much of the log's end is searched for the turn's last message."""
LOG_SECONDS = 1.0
POLL_SECONDS = 0.03
_CONTEXTS = ("session.start", "session.resume", "session.context_changed")


class CopilotReader(TranscriptReader):
    @staticmethod
    def recognizes(line: Payload) -> bool:
        return text(line, "type") in ("session.start", "user.message", "tool.execution_start") and "data" in line

    @staticmethod
    def root_of(lines: Sequence[Payload], path: str) -> str:
        return next(filter(None, (text(_context(line), "gitRoot", "cwd") for line in lines)), "")

    @staticmethod
    def last_answer(path: str) -> str:
        """Waits for the log, which the client writes a moment after the events, and reads the answer from it."""
        deadline = time.monotonic() + LOG_SECONDS
        while _is_behind(lines := _last_lines(path)):
            if time.monotonic() > deadline:
                return ""  # The last message that it holds may be an earlier turn's.
            time.sleep(POLL_SECONDS)
        for line in reversed(lines):
            if text(line, "type") in ("user.message", "assistant.message", "session.task_complete"):
                return "" if items(record(line, "data"), "toolRequests") else _agents_words(line)
        return ""

    def tool_activity(self, call: ToolCall, locator: Locator) -> Activity:
        return tool_activity(call, locator)

    def read(self, line: Payload) -> Iterator[TranscriptStep]:
        kind, data = text(line, "type"), record(line, "data")
        if agent := _subagent(line):
            yield from self._of_subagent(line, agent)
        elif kind in _CONTEXTS:
            self.state["cwd"] = text(_context(line), "cwd") or self.state["cwd"]
            if (branch := text(_context(line), "branch")[:MAX_NAME]) and self.is_news("branch", branch):
                yield self.step(line, "", [Branched("" if branch == "HEAD" else branch)])
        elif kind == "user.message":
            yield from self._user(line, data)
        elif kind in ("assistant.message", "session.task_complete"):
            yield from self.remark(line, _agents_words(line))
            if items(data, "toolRequests"):
                self.last_words = None
        elif kind == "session.compaction_start":  # The summary comes later, and replaces only the messages up to here.
            yield from self.end_turn()
            yield self.step(line, text(line, "id"), [Compacted()])
        elif kind == "session.shutdown":
            yield from self.end_turn()
        elif kind == "abort":
            self.last_words = None
        else:
            yield from self._tool(line)

    def _user(self, line: Payload, data: Payload) -> Iterator[TranscriptStep]:
        """Takes a message that the user typed. Skills, autopilot and other agents write in the user's role too."""
        if text(data, "source") in ("", "user") and not data.get("isAutopilotContinuation"):
            anchor = None if text(data, "delivery") == "steering" else text(line, "id")
            yield from self.prompt(line, text(line, "id"), own_words(text(data, "content")), anchor)

    def _tool(self, line: Payload) -> Iterator[TranscriptStep]:
        kind, data = text(line, "type"), record(line, "data")
        origin = text(data, "toolCallId")
        if kind == "tool.execution_start":
            self.pending[origin] = (text(data, "toolName"), arguments_of(data.get("arguments")))
        elif kind == "tool.execution_complete" and origin in self.pending:
            name, arguments = self.pending.pop(origin)
            call = ToolCall(name, arguments, text(record(data, "result"), "content"), data.get("success") is not True)
            yield from self.call(line, origin, call, text(arguments, "file_text") or None)

    def _of_subagent(self, line: Payload, agent: str) -> Iterator[TranscriptStep]:
        """Yields what a parent is told of a subagent: its edits, the runs that passed, and its report."""
        data = record(line, "data")
        for step in self._tool(line):
            edits: list[Event] = [event._replace(agent=agent) for event in step.events if isinstance(event, Edited)]
            if shared := [*edits, *(passed for event in step.events for passed in passes_for_parent(event))]:
                yield step._replace(events=shared)
        if not items(data, "toolRequests"):
            _, task = self.pending.get(text(data, "parentToolCallId"), ("", {}))
            for report in subagent_replied(_agents_words(line), text(task, "description", "agent_type")):
                yield self.step(line, report_origin(agent, report), [report])


READER = CopilotReader


def _last_lines(path: str) -> list[Payload]:
    """Reads the log's end. After a quick first turn, the session has its folder and no log yet."""
    if os.path.isdir(os.path.dirname(path)) and not os.path.exists(path):
        return []
    return [line for line in last_records(path, ANSWER_BYTES) if not _subagent(line)]


def _is_behind(lines: Sequence[Payload]) -> bool:
    """Tells whether the log has yet to record the hook at this turn's end or, if it records no hooks, any answer."""
    hooks = [line for line in lines if text(line, "type") in ("hook.start", "hook.end")]
    if not hooks:
        return not any(text(line, "type") == "assistant.message" for line in lines)
    stops = [text(line, "type") for line in hooks if text(record(line, "data"), "hookType") == "agentStop"]
    return stops[-1:] != ["hook.start"]


def _context(line: Payload) -> Payload:
    """Returns the folder and the branch that a record says the session is in."""
    data = record(line, "data")
    return record(data, "context") or data if text(line, "type") in _CONTEXTS else {}


def _subagent(line: Payload) -> str:
    """Names the subagent that a record is of. Earlier versions name only the call that started it."""
    return text(line, "agentId") or text(record(line, "data"), "parentToolCallId")


def _agents_words(line: Payload) -> str:
    field = {"assistant.message": "content", "session.task_complete": "summary"}.get(text(line, "type"))
    return text(record(line, "data"), field) if field else ""
