"""gemini-cli's transcript: messages that are written again as they grow, and lines that patch or rewind the history."""

from collections.abc import Iterator

from sidecar.capture.transcripts.reader import MAX_REMEMBERED, Reader, Step, joined_text
from sidecar.clients.gemini.hooks import ACKNOWLEDGEMENT, is_tagged_summary, own_words
from sidecar.clients.moments import Payload, ToolCall, items, record, text
from store.sessions.events import Compacted

FINISHED = ("success", "error")


class GeminiReader(Reader):
    client = "gemini"
    summary_lingers = True

    def read(self, line: Payload) -> Iterator[Step]:
        kind, origin = text(line, "type"), text(line, "id")
        if "$rewindTo" in line:
            yield from self.rewind(text(line, "$rewindTo"))
        elif "$patch" in line or "messages" in record(line, "$set"):
            self.progress["copying"] = False
        elif kind == "user":
            yield from self._user(line, origin)
        elif kind == "gemini":
            yield from self._model(line, origin)
        for message in items(line, "messages"):  # Earlier versions wrote one document.
            if text(message, "type") in ("user", "gemini") and "messages" not in message:
                yield from self.read(message)

    def _user(self, line: Payload, origin: str) -> Iterator[Step]:
        words = own_words(joined_text(line.get("displayContent") or line.get("content")))
        if self.progress["copying"] or not words or not self._is_new(origin):
            return
        if is_tagged_summary(words):
            self.progress["copying"] = True
            yield self.step(line, origin, [Compacted()], words)
        else:
            yield from self.prompt(line, origin, words, origin)

    def _model(self, line: Payload, origin: str) -> Iterator[Step]:
        words, prompts = joined_text(line.get("content")), self.progress["prompts"]
        if words.startswith(ACKNOWLEDGEMENT):
            if prompts and not self.progress["copying"]:  # What we took for a prompt was a summary without its tag.
                yield from self.rewind(prompts[-1][0])
                yield self.step(line, origin, [Compacted()])
            self.progress["copying"] = True
            return
        if line.get("tokens") or line.get("toolCalls"):  # Copies have neither.
            self.progress["copying"] = False
        if words and not self.progress["copying"] and self._is_new(origin):
            yield from self.remark(line, words)
        for call in items(line, "toolCalls"):
            if text(call, "status") in FINISHED and self._is_new(text(call, "id")):
                yield from self._call(call)

    def _call(self, call: Payload) -> Iterator[Step]:
        parts = items(call, "result")
        answer = record(record(parts[0], "functionResponse"), "response") if parts else {}
        shown = text(answer, "output", "error").partition("\n\n<hook_context>")[0]
        response = {"llmContent": shown, "returnDisplay": call.get("resultDisplay")}
        tool = ToolCall(text(call, "name"), record(call, "args"), response, text(call, "status") == "error")
        written = record(call, "resultDisplay").get("newContent")
        yield from self.call(call, text(call, "id"), tool, written if isinstance(written, str) else None)

    def _is_new(self, origin: str) -> bool:
        if origin and origin in self.progress["calls"]:
            return False
        self.progress["calls"] = [*self.progress["calls"], origin][-MAX_REMEMBERED:]
        return True
