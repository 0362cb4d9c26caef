"""Reads Claude Code's transcript, a tree of records in which a rewind shows as a prompt with a sibling."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, checksum, items, record, text
from sidecar.capture.transcripts.reader import MAX_REMEMBERED, TranscriptReader, TranscriptStep, joined_text
from sidecar.capture.transcripts.records import last_records
from sidecar.clients.claude.conclusions import landmark_steps, report_steps
from sidecar.clients.claude.hooks import tool_activity
from sidecar.clients.claude.queued import handed_over
from sidecar.clients.claude.shell import notification_call
from sidecar.clients.common_hooks import own_words
from store.sessions.commands.outcomes import passes_for_parent
from store.sessions.events import Compacted, Edited, Event

REFUSAL = "The user doesn't want to proceed with this tool use"
FEEDBACK = "the user said:\n"
"""In a refusal, before what the user typed. No hook sees those words."""
INTERRUPTION = "[Request interrupted"
NOT_RUN = (REFUSAL, "<tool_use_error>", "Permission ", INTERRUPTION)
TURN_ENDS = ("stop_hook_summary", "turn_duration")
"""The records that follow an answer. Earlier versions do not give the answer itself a `stop_reason`."""
REPLY_BYTES = 1 << 20
"""How far back the calls of one reply are looked for. The result of each edit may hold its whole file."""
_BOUNDARY = "compaction"
_SUBAGENT_PREFIX, _SUFFIX = "agent-", ".jsonl"


class ClaudeReader(TranscriptReader):
    @staticmethod
    def recognizes(line: Payload) -> bool:
        return "parentUuid" in line or (text(line, "type") in ("user", "assistant") and bool(record(line, "message")))

    @staticmethod
    def root_of(lines: Sequence[Payload], path: str) -> str:
        return next(filter(None, (text(line, "cwd") for line in lines)), "")

    @staticmethod
    def subagent_transcripts(path: str) -> dict[str, str]:
        """Looks in the folder that is named after the session's own transcript."""
        is_own = os.path.basename(path).startswith(_SUBAGENT_PREFIX)
        folder = os.path.dirname(path) if is_own else os.path.join(path.removesuffix(_SUFFIX), "subagents")
        names: list[str] = []
        with suppress(OSError, ValueError):
            names = sorted(os.listdir(folder))
        return {
            name[len(_SUBAGENT_PREFIX) : -len(_SUFFIX)]: os.path.join(folder, name)
            for name in names
            if name.startswith(_SUBAGENT_PREFIX) and name.endswith(_SUFFIX)
        }

    @staticmethod
    def calls_made_with(path: str, call: str) -> set[str]:
        """Joins the calls by their message's id, since each is written as a record of its own."""
        replies = {
            text(block, "id"): text(message, "id")
            for message in (record(line, "message") for line in last_records(path, REPLY_BYTES))
            for block in items(message, "content")
            if text(block, "type") == "tool_use"
        }
        return {each for each, reply in replies.items() if reply and reply == replies.get(call)}

    def tool_activity(self, call: ToolCall, locator: Locator) -> Activity:
        return tool_activity(call, locator)

    def read(self, line: Payload) -> Iterator[TranscriptStep]:
        if line.get("isSidechain") is True and not self.options.delegated:
            yield from self._of_subagent(line, text(line, "agentId") or "subagent")
            return
        if text(line, "subtype") == "compact_boundary" and self.state["prompts"]:
            self.state.setdefault("latest", {})[_BOUNDARY] = text(line, "uuid")
        if text(line, "copyOf") and (boundary := self.state.get("latest", {}).get(_BOUNDARY)):
            # A compaction that masks results has no summary, and writes the whole conversation out again.
            yield from [self.step(line, boundary, [Compacted()])] if text(line, "parentUuid") == boundary else ()
        else:
            yield from self._original(line)

    def _original(self, line: Payload) -> Iterator[TranscriptStep]:
        self.state["cwd"] = text(line, "cwd") or self.state["cwd"]
        self.state["linked"] |= bool(text(line, "parentUuid"))
        kind, content = text(line, "type"), record(line, "message").get("content")
        if kind == "user" and joined_text(content).startswith(INTERRUPTION):
            self.last_words = None
        elif text(line, "subtype") in TURN_ENDS or (kind == "user" and not self.pending):
            yield from self.end_turn()
        news = joined_text(
            content if kind == "user" else record(line, "attachment").get("prompt") or line.get("content")
        )
        yield from landmark_steps(self, line)
        yield from report_steps(self, line, news)
        if kind == "queue-operation":
            yield from self._handed_over(line)
        if ended := notification_call(news):
            yield from self._job_ended(line, *ended)
        elif kind == "assistant":
            is_clients = line.get("isApiErrorMessage") or text(record(line, "message"), "model") == "<synthetic>"
            yield from self.remark(line, "" if is_clients else joined_text(content))
            self._note_calls(line)
            if any(text(block, "type") == "tool_use" for block in items(record(line, "message"), "content")):
                self.last_words = None
            elif text(record(line, "message"), "stop_reason") == "end_turn":
                yield from self.end_turn()
        elif kind == "user" and line.get("isCompactSummary"):
            self.pending.clear()
            yield self.step(line, text(line, "uuid"), [Compacted()], joined_text(content))
        elif kind == "user":
            yield from self._results(line)
            yield from self._typed(line, "" if _loads_tools(line) else own_words(joined_text(content)))
        elif kind == "attachment" and text(queued := record(line, "attachment"), "type") == "queued_command":
            yield from self._queued(line, queued)
        elif kind == "progress" and text(data := record(line, "data"), "type") == "agent_progress":
            yield from self._of_subagent(record(data, "message"), text(data, "agentId") or "subagent")

    def _handed_over(self, line: Payload) -> Iterator[TranscriptStep]:
        """Takes a prompt that was typed in mid-turn from the queue, and notes it in case an attachment repeats it."""
        words = own_words(handed_over(line, self.pending))
        if words and not words.startswith("/"):
            self.state["calls"] = [*self.state["calls"], checksum(words)][-MAX_REMEMBERED:]
            yield from self.prompt(line, f"queued-{text(line, 'timestamp')}-{checksum(words)}", words)

    def _queued(self, line: Payload, attachment: Payload) -> Iterator[TranscriptStep]:
        words = own_words(joined_text(attachment.get("prompt")))
        if checksum(words) in self.state["calls"]:
            self.state["calls"] = [call for call in self.state["calls"] if call != checksum(words)]
        elif _is_human(attachment):
            yield from self.prompt(line, text(line, "uuid"), words)

    def _typed(self, line: Payload, words: str) -> Iterator[TranscriptStep]:
        if words and not line.get("isMeta") and _is_human(line):
            parent = text(line, "parentUuid")
            if self.state["linked"] and "parentUuid" in line:
                yield from self.rewind(parent)
            yield from self.prompt(line, text(line, "uuid"), words, parent)

    def _job_ended(self, line: Payload, origin: str, call: ToolCall) -> Iterator[TranscriptStep]:
        """Takes the first of the records that tell of a job's end: it is queued, and later delivered."""
        if self.is_first(origin):
            yield from self.call(line, origin, call)

    def _note_calls(self, line: Payload) -> None:
        for block in items(record(line, "message"), "content"):
            if text(block, "type") == "tool_use":
                self.pending[text(block, "id")] = (text(block, "name"), record(block, "input"))

    def _results(self, line: Payload) -> Iterator[TranscriptStep]:
        for block in items(record(line, "message"), "content"):
            origin = text(block, "tool_use_id")
            if text(block, "type") != "tool_result" or origin not in self.pending:
                continue
            name, arguments = self.pending.pop(origin)
            shown, failed = joined_text(block.get("content")), bool(block.get("is_error"))
            if failed and shown.startswith(NOT_RUN):
                feedback = shown.partition(FEEDBACK)[2] if shown.startswith(REFUSAL) else ""
                yield from self.prompt(line, f"{origin}-feedback", own_words(feedback))
                continue
            response = record(line, "toolUseResult")
            call = ToolCall(name, arguments, shown if failed or not response else response, failed)
            yield from self.call(line, origin, call, _written(call))

    def _of_subagent(self, line: Payload, agent: str) -> Iterator[TranscriptStep]:
        """Yields the edits and passes of a subagent whose calls are in its parent's transcript, as in old versions."""
        self._note_calls(line)
        for step in self._results(line):
            edits: list[Event] = [event._replace(agent=agent) for event in step.events if isinstance(event, Edited)]
            if shared := [*edits, *(passed for event in step.events for passed in passes_for_parent(event))]:
                yield step._replace(events=shared)


READER = ClaudeReader


def _loads_tools(line: Payload) -> bool:
    """Tells whether a line answers a search for tools. The text beside that result is the client's own."""
    results = items(record(line, "message"), "content")
    return any(text(part, "type") == "tool_reference" for block in results for part in items(block, "content"))


def _is_human(fields: Payload) -> bool:
    return text(record(fields, "origin"), "kind") in ("", "human")


def _written(call: ToolCall) -> str | None:
    if call.name == "Write":
        return text(call.arguments, "content")
    content = call.response.get("originalFile") if isinstance(call.response, dict) else None
    if not isinstance(content, str):
        return None
    for change in items(call.arguments, "edits") or [call.arguments]:
        old, new = text(change, "old_string"), text(change, "new_string")
        if old not in content:
            return None
        content = content.replace(old, new, -1 if old and change.get("replace_all") else 1)
    return content
