"""Reads gemini-cli's transcript, where messages are written again as they grow, and lines patch or rewind history."""

import os
from collections.abc import Iterator, Sequence

from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, items, record, text
from sidecar.capture.transcripts.reader import MAX_REMEMBERED, TranscriptReader, TranscriptStep, joined_text
from sidecar.clients.gemini.hooks import ACKNOWLEDGEMENT, is_tagged_summary, own_words, tool_activity
from store.sessions.events import Compacted

FINISHED = ("success", "error")


class GeminiReader(TranscriptReader):
    summary_lingers = True

    @staticmethod
    def recognizes(line: Payload) -> bool:
        return "projectHash" in line or text(line, "type") == "gemini"

    @staticmethod
    def root_of(lines: Sequence[Payload], path: str) -> str:
        """Reads the file beside the folder of chats, since the chats themselves do not name the project."""
        try:
            with open(os.path.join(os.path.dirname(path), os.pardir, ".project_root"), encoding="utf-8") as file:
                return file.readline().strip()
        except (OSError, ValueError):
            return ""

    def tool_activity(self, call: ToolCall, locator: Locator) -> Activity:
        return tool_activity(call, locator)

    def read(self, line: Payload) -> Iterator[TranscriptStep]:
        kind, origin = text(line, "type"), text(line, "id")
        if "$rewindTo" in line:
            yield from self.rewind(text(line, "$rewindTo"))
        elif "$patch" in line or "messages" in record(line, "$set"):
            self.state["copying"] = False
        elif kind == "user":
            yield from self._user(line, origin)
        elif kind == "gemini":
            yield from self._model(line, origin)
        for message in items(line, "messages"):  # Earlier versions wrote one document.
            if text(message, "type") in ("user", "gemini") and "messages" not in message:
                yield from self.read(message)

    def _user(self, line: Payload, origin: str) -> Iterator[TranscriptStep]:
        words = own_words(joined_text(line.get("displayContent") or line.get("content")))
        if self.state["copying"] or not words or not self._is_new(origin):
            return
        if is_tagged_summary(words):
            yield from self.end_turn()
            self.state["copying"] = True
            yield self.step(line, origin, [Compacted()], words)
        else:
            yield from self.prompt(line, origin, words, origin)

    def _model(self, line: Payload, origin: str) -> Iterator[TranscriptStep]:
        words, prompts = joined_text(line.get("content")), self.state["prompts"]
        if words.startswith(ACKNOWLEDGEMENT):
            if prompts and not self.state["copying"]:  # What we took for a prompt was a summary without its tag.
                yield from self.rewind(prompts[-1][0])
                yield self.step(line, origin, [Compacted()])
            self.state["copying"] = True
            return
        if line.get("tokens") or line.get("toolCalls"):  # Copies have neither.
            self.state["copying"] = False
        if words and not self.state["copying"] and self._is_new(origin):
            yield from self.remark(line, words)
        if not self.state["copying"]:  # A message that is written again may have grown, or gained calls.
            self.last_words = (line, words) if words and not line.get("toolCalls") else None
        for call in items(line, "toolCalls"):
            if text(call, "status") in FINISHED and self._is_new(text(call, "id")):
                yield from self._call(call)

    def _call(self, call: Payload) -> Iterator[TranscriptStep]:
        parts = items(call, "result")
        answer = record(record(parts[0], "functionResponse"), "response") if parts else {}
        shown = text(answer, "output", "error").partition("\n\n<hook_context>")[0]
        response = {"llmContent": shown, "returnDisplay": call.get("resultDisplay")}
        tool = ToolCall(text(call, "name"), record(call, "args"), response, text(call, "status") == "error")
        written = record(call, "resultDisplay").get("newContent")
        yield from self.call(call, text(call, "id"), tool, written if isinstance(written, str) else None)

    def _is_new(self, origin: str) -> bool:
        if origin and origin in self.state["calls"]:
            return False
        self.state["calls"] = [*self.state["calls"], origin][-MAX_REMEMBERED:]
        return True


READER = GeminiReader
