"""Splits a transcript file into JSON records, and tells the damaged ones from those still being written."""

import json
import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from sidecar.capture.payloads import Payload

MAX_RECORD_BYTES = 64 << 20
"""The longest record, far above one with an image in it. A longer one counts as damaged."""


class Record(NamedTuple):
    fields: Payload | None
    """None for a damaged line."""
    end: int
    """The offset of the next one."""
    whole: bool = True
    """False for a last line that the client may still be writing."""


def records(file: BinaryIO) -> Iterator[Record]:
    """Yields the records from where the file stands. A file that is a single indented document is one record."""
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


def last_records(path: str, size: int) -> list[Payload]:
    """Returns the whole records in the last `size` bytes of a file."""
    with open(path, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - size))
        return [each.fields for each in records(file) if each.fields]


def _parsed(data: bytes) -> Payload | None:
    try:
        fields = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
