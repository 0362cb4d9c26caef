"""Transcript files: their records, which client wrote one, and the whole of one as steps."""

import json
import os
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import BinaryIO, NamedTuple

from sidecar.capture.activity import Place
from sidecar.capture.transcripts.reader import Progress, Reader, Setting, Step, new_progress
from sidecar.clients.moments import Payload, record, text
from store.errors import SidecarError

MAX_RECORD_BYTES = 64 << 20
"""Far above a record with an image in it. A longer one counts as damaged."""
READERS = {"claude": "ClaudeReader", "gemini": "GeminiReader", "codex": "CodexReader"}


class Record(NamedTuple):
    fields: Payload | None
    """None for a damaged line."""
    end: int
    """The offset of the next one."""
    whole: bool = True
    """False for a last line that the client may still be writing."""


class Transcript(NamedTuple):
    client: str
    root: str
    steps: list[Step]
    damaged: int
    """Lines that could not be read."""


def transcript_of(lines: Sequence[Payload | None], path: str) -> Transcript:
    """From a file's records, with None for each damaged one. Its root is the first working directory."""
    intact = [fields for fields in lines if fields is not None]
    client = next(filter(None, map(client_of, intact)), "")
    if not client:
        raise SidecarError(f"{path} is not a transcript of Claude Code, gemini-cli or Codex.")
    folders = (text(fields, "cwd") or text(record(fields, "payload"), "cwd") for fields in intact)
    root = next(filter(None, folders), "") or _gemini_root(path)

    def place_of(cwd: str) -> Place:
        """A session that was resumed in another checkout goes on there."""
        place = Place(root, cwd or root)
        return place if place.locate(".") is not None else Place(cwd, cwd)

    reader = reader_for(client, Setting(place_of), new_progress())
    steps = [step for fields in intact for step in reader.read(fields)]
    return Transcript(client, root, steps, len(lines) - len(intact))


def client_of(fields: Payload) -> str:
    """Empty for a record that does not tell."""
    if "parentUuid" in fields or (text(fields, "type") in ("user", "assistant") and record(fields, "message")):
        return "claude"
    if "projectHash" in fields or text(fields, "type") == "gemini":
        return "gemini"
    return "codex" if text(fields, "type") in ("session_meta", "response_item") else ""


def reader_for(client: str, setting: Setting, progress: Progress) -> Reader:
    reader: Reader = getattr(import_module(f"{__package__}.{client}"), READERS[client])(setting, progress)
    return reader


def records(file: BinaryIO) -> Iterator[Record]:
    """From where the file stands. One that is a single indented document is one record."""
    at_start = file.tell() == 0
    while line := file.readline(MAX_RECORD_BYTES):
        if at_start and line.strip(b"\xef\xbb\xbf \r\n") == b"{":
            if (document := _parsed(line + file.read(MAX_RECORD_BYTES))) is not None:
                yield Record(document, 0)
                return
            file.seek(len(line))
        at_start = False
        if line.strip():
            fields = _parsed(line)
            yield Record(fields, file.tell(), fields is not None or line.endswith(b"\n"))


def _parsed(data: bytes) -> Payload | None:
    try:
        fields = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _gemini_root(path: str) -> str:
    """gemini-cli names the project beside its folder of chats, and not in them."""
    try:
        with open(os.path.join(os.path.dirname(path), os.pardir, ".project_root"), encoding="utf-8") as file:
            return file.readline().strip() or "/"
    except (OSError, ValueError):
        return "/"
