"""Reads Codex's rollout file: the items of the model's conversation, mixed with the client's own events."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, number, record, text
from sidecar.capture.transcripts.reader import TranscriptReader, TranscriptStep, joined_text
from sidecar.clients.codex.calls import CallTracker
from sidecar.clients.codex.conclusions import conclusion_steps
from sidecar.clients.codex.hooks import tool_activity
from store.sessions.events import Compacted


class CodexReader(TranscriptReader):
    @staticmethod
    def recognizes(line: Payload) -> bool:
        return text(line, "type") in ("session_meta", "response_item")

    @staticmethod
    def root_of(lines: Sequence[Payload], path: str) -> str:
        return next(filter(None, (text(record(line, "payload"), "cwd") for line in lines)), "")

    @cached_property
    def _calls(self) -> CallTracker:
        return CallTracker(self.pending)

    def tool_activity(self, call: ToolCall, locator: Locator) -> Activity:
        return tool_activity(call, locator)

    def read(self, line: Payload) -> Iterator[TranscriptStep]:
        payload = record(line, "payload")
        kind, item = text(payload, "type"), record(payload, "item")
        yield from conclusion_steps(self, line)
        if text(line, "type") in ("session_meta", "turn_context"):
            self.state["cwd"] = text(payload, "cwd") or self.state["cwd"]
            if "subagent" in record(payload, "source"):
                self.state["delegated"] = True
        elif text(line, "type") == "compacted":
            yield self.step(line, "", [Compacted()], text(payload, "message"))
        elif kind == "user_message" or text(item, "type") == "UserMessage":
            words = text(payload, "message") or joined_text(item.get("content"))
            yield from self.prompt(line, text(item, "id"), words, text(item, "id") or text(line, "timestamp"))
        elif kind == "agent_message" or text(item, "type") == "AgentMessage":
            yield from self.remark(line, text(payload, "message") or joined_text(item.get("content")))
        elif kind == "task_complete":
            yield from self.end_turn()
        elif kind in ("turn_aborted", "function_call", "custom_tool_call"):
            self.last_words = None
        elif kind == "thread_rolled_back" and (turns := number(payload, "num_turns")):
            for anchor, _ in self.state["prompts"][-turns:][:1]:
                yield from self.rewind(anchor)
        for origin, call in self._calls.read(payload):
            yield from self.call(line, origin, call)


READER = CodexReader
