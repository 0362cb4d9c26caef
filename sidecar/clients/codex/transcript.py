"""Codex's rollout file: the items of the model's conversation, mixed with the client's own events."""

import json
from collections.abc import Iterator, Sequence

from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, items, number, record, text
from sidecar.capture.transcripts.reader import Step, TranscriptReader, joined_text
from sidecar.clients.codex.hooks import SHELL_TOOL, tool_activity
from store.sessions.events import Compacted

SHELL_TOOLS = ("exec_command", "shell", "shell_command")


class CodexReader(TranscriptReader):
    @staticmethod
    def recognizes(line: Payload) -> bool:
        return text(line, "type") in ("session_meta", "response_item")

    @staticmethod
    def root_of(lines: Sequence[Payload], path: str) -> str:
        return next(filter(None, (text(record(line, "payload"), "cwd") for line in lines)), "")

    def tool_activity(self, call: ToolCall, locator: Locator) -> Activity:
        return tool_activity(call, locator)

    def read(self, line: Payload) -> Iterator[Step]:
        payload = record(line, "payload")
        kind, item, origin = text(payload, "type"), record(payload, "item"), text(payload, "call_id")
        if text(line, "type") in ("session_meta", "turn_context"):
            self.state["cwd"] = text(payload, "cwd") or self.state["cwd"]
        elif text(line, "type") == "compacted":
            yield self.step(line, "", [Compacted()], text(payload, "message"))
        elif kind == "user_message" or text(item, "type") == "UserMessage":
            words = text(payload, "message") or joined_text(item.get("content"))
            yield from self.prompt(line, text(item, "id"), words, text(item, "id") or text(line, "timestamp"))
        elif kind == "agent_message" or text(item, "type") == "AgentMessage":
            yield from self.remark(line, text(payload, "message") or joined_text(item.get("content")))
        elif kind == "task_complete":
            yield from self.end_turn()
        elif kind == "turn_aborted":
            self.last_words = None
        elif kind == "thread_rolled_back" and (turns := number(payload, "num_turns")):
            for anchor, _ in self.state["prompts"][-turns:][:1]:
                yield from self.rewind(anchor)
        elif kind in ("function_call", "custom_tool_call"):
            self.last_words = None
            self.pending[origin] = _as_hooks_see(text(payload, "name"), payload)
        elif kind in ("function_call_output", "custom_tool_call_output") and origin in self.pending:
            yield from self.call(line, origin, ToolCall(*self.pending.pop(origin), joined_text(payload.get("output"))))


READER = CodexReader


def _as_hooks_see(name: str, payload: Payload) -> tuple[str, Payload]:
    try:
        arguments = record({"given": json.loads(text(payload, "arguments"))}, "given")
    except (ValueError, RecursionError):
        arguments = {"input": text(payload, "input")}
    if name not in SHELL_TOOLS:
        return name, arguments
    script = [word for word in items(arguments, "command")[-1:] if isinstance(word, str)]
    return SHELL_TOOL, {"command": script[0]} if script else arguments
