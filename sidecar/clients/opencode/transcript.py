"""Reads an OpenCode session: the one document of `opencode export`, or its `info` and then each of its messages."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property

from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, items, record, text
from sidecar.capture.transcripts.catchup import edits_by
from sidecar.capture.transcripts.reader import TranscriptReader, TranscriptStep
from sidecar.clients.opencode.hooks import own_words, tool_activity
from store.sessions.events import Compacted

SUBAGENT = "subagent"
"""The field by which `history` marks a message from the session of a subagent, with that session's id."""
_LATEST_MILLISECOND = 2**45


class OpenCodeReader(TranscriptReader):
    @staticmethod
    def recognizes(line: Payload) -> bool:
        info = record(line, "info")
        return "projectID" in info or ("sessionID" in info and "parts" in line)

    @staticmethod
    def root_of(lines: Sequence[Payload], path: str) -> str:
        return next(filter(None, (text(record(line, "info"), "directory") for line in lines)), "")

    def tool_activity(self, call: ToolCall, locator: Locator) -> Activity:
        return tool_activity(call, locator)

    def read(self, line: Payload) -> Iterator[TranscriptStep]:
        info = record(line, "info")
        if "parts" not in line:
            self.state["cwd"] = text(info, "directory") or self.state["cwd"]
            self.state["delegated"] = bool(text(info, "parentID"))
            for message in items(line, "messages"):
                yield from self.read(message) if items(message, "parts") else ()
        elif agent := text(line, SUBAGENT):
            steps = (step for part in items(line, "parts") for step in self._call(part))
            yield from (step._replace(events=told) for step in steps if (told := edits_by(agent, step.events)))
        elif text(info, "role") == "user":
            parts = [part for part in _parts(line, "text") if not (part.get("synthetic") or part.get("ignored"))]
            words = own_words("\n".join(text(part, "text") for part in parts))
            yield from self.prompt(_dated(info, "created"), self._origin(info, "id"), words, text(info, "id"))
        else:
            yield from self._assistant(line, info)

    def _assistant(self, line: Payload, info: Payload) -> Iterator[TranscriptStep]:
        self.state["cwd"] = text(record(info, "path"), "cwd") or self.state["cwd"]
        words = "\n".join(text(part, "text") for part in _parts(line, "text"))
        if info.get("summary") is True:
            if text(info, "finish") and not info.get("error"):
                yield self.step(_dated(info, "completed"), self._origin(info, "id"), [Compacted()], words)
            return
        calls = _parts(line, "tool")
        yield from self.remark(_dated(info, "created"), words)
        for part in calls:
            yield from self._call(part)
        if calls or info.get("error"):
            self.last_words = None
        elif text(info, "finish") == "stop":
            yield from self.end_turn()

    def _call(self, part: Payload) -> Iterator[TranscriptStep]:
        state = record(part, "state")
        if text(state, "status") == "completed":
            call = ToolCall(text(part, "tool"), record(state, "input"), state)
            after = record(record(state, "metadata"), "filediff").get("after")
            written = call.arguments.get("content") if call.name == "write" else after
            origin = self._origin(part, "callID")
            yield from self.call(_dated(state, "end"), origin, call, written if isinstance(written, str) else None)

    def _origin(self, fields: Payload, name: str) -> str:
        """Returns an id, or nothing for one that has been used: some providers number each message's calls anew."""
        origin = text(fields, name)
        is_new = origin not in self._used_origins
        self._used_origins.add(origin)
        return origin if is_new else ""

    @cached_property
    def _used_origins(self) -> set[str]:
        return set()


READER = OpenCodeReader


def _parts(message: Payload, kind: str) -> list[Payload]:
    return [part for part in items(message, "parts") if text(part, "type") == kind]


def _dated(fields: Payload, moment: str) -> Payload:
    """Gives one of a record's times, which are in milliseconds, in the form that a step takes."""
    at = record(fields, "time").get(moment)
    if isinstance(at, int | float) and 0 < at < _LATEST_MILLISECOND:
        return {"timestamp": datetime.fromtimestamp(at / 1000, UTC).isoformat()}
    return {}
