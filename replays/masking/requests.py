"""Reads a transcript of Claude Code or OpenCode as the requests that its model was sent."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hints.masking import Result
from hints.tokens import MARGIN, estimate
from replays.conversations.messages import Record, object_at, objects_in, records_of
from sidecar.capture.payloads import number, text
from sidecar.capture.transcripts.reader import TranscriptStep, joined_text
from sidecar.clients.claude import hooks as claude
from sidecar.clients.detection import client_of, transcript_of
from sidecar.clients.masking import Maskable, result_of
from sidecar.clients.opencode import hooks as opencode


class Request(NamedTuple):
    """The model was called with all that came before."""

    tokens: int
    """The input tokens that the provider counted, cached or not."""


class Said(NamedTuple):
    """A message of the user's or the agent's, or the arguments of a call."""

    size: int


class Returned(NamedTuple):
    result: Result
    """Its id and its round are not filled in."""
    tokens: int


class Summarised(NamedTuple):
    """The client compacted the conversation."""


Item = Request | Said | Returned | Summarised


class Recording(NamedTuple):
    client: str
    items: Sequence[Item]
    steps: Sequence[TranscriptStep]
    """What the journal would hold."""


def recording_of(transcript: bytes) -> Recording | None:
    """Reads a transcript, or returns None if its client cannot mask."""
    records = records_of(transcript)
    client = next(filter(None, map(client_of, records)), "")
    if client not in _READERS:
        return None
    for position, part in enumerate(part for record in records for part in objects_in(record.get("parts"))):
        part["callID"] = str(position)  # The recorder takes some of OpenCode's ids for secrets, and removes them.
    return Recording(client, list(_READERS[client](records)), transcript_of(records, "", with_symbols=False).steps)


def tokens_in(words: str) -> int:
    """Estimates tokens without the margin that a budget needs, which would overstate a saving."""
    return round(estimate(words) / MARGIN)


def _claude(records: Sequence[Record]) -> Iterator[Item]:
    calls: dict[str, Record] = {}
    last = 0
    for record in records:
        message = object_at(record, "message")
        if record.get("isSidechain") or record.get("copyOf") or text(record, "type") not in ("user", "assistant"):
            continue
        if record.get("isCompactSummary"):
            yield Summarised()
        fields = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        tokens = sum(number(object_at(message, "usage"), field) or 0 for field in fields)
        if tokens not in (0, last):  # Each block of a reply is a record, and repeats the reply's usage.
            yield Request(last := tokens)
        yield Said(len(joined_text(message.get("content"))))
        for block in objects_in(message.get("content")):
            if text(block, "type") == "tool_use":
                calls[text(block, "id")] = block
                yield Said(len(json.dumps(block.get("input"))))
            elif call := calls.pop(text(block, "tool_use_id"), None):
                described = {"tool_use_id": call["id"], "tool_name": call.get("name"), "tool_input": call.get("input")}
                output = joined_text(block.get("content"))
                yield _returned(described | {"failed": block.get("is_error")}, output, claude.MASKABLE)


def _opencode(records: Sequence[Record]) -> Iterator[Item]:
    for record in records:
        info, parts = object_at(record, "info"), objects_in(record.get("parts"))
        used = object_at(info, "tokens")
        cache = object_at(used, "cache")
        tokens = (number(used, "input") or 0) + (number(cache, "read") or 0) + (number(cache, "write") or 0)
        if info.get("summary") is True:
            yield Summarised()
        elif tokens:
            yield Request(tokens)
        for part in parts:
            state, metadata = object_at(part, "state"), object_at(part, "state", "metadata")
            yield Said(len(json.dumps(state.get("input")) if state else text(part, "text")))
            if text(state, "status") == "completed":
                described = {"tool_use_id": part["callID"], "tool_name": part.get("tool")}
                described |= {"tool_input": state.get("input"), "failed": metadata.get("exit")}
                yield _returned(described | {"keep": metadata.get("loaded")}, text(state, "output"), opencode.MASKABLE)


def _returned(described: Record, output: str, maskable: Maskable) -> Returned:
    """Reads a result as the hook does from a plugin's description of it. No recorded session had our tools."""
    return Returned(result_of(described | {"size": len(output)}, maskable, lambda name: ""), tokens_in(output))


_READERS: dict[str, Callable[[Sequence[Record]], Iterator[Item]]] = {"claude": _claude, "opencode": _opencode}
