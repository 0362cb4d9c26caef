"""Looks ahead in a transcript that is too long for one reading, so that the latest request is known all the same."""

import time
from collections.abc import Callable
from typing import BinaryIO

from sidecar.capture.transcripts.reader import TranscriptReader, TranscriptStep
from sidecar.capture.transcripts.records import records
from store.sessions.events import Prompted
from store.sessions.prose.pieces import is_client_command, is_nudge

SECONDS = 0.7
FIRST_STRETCH = 1 << 19
"""Bytes. Each stretch before it is twice as long."""


def last_request(
    file: BinaryIO, start: int, end: int, new_reader: Callable[[], TranscriptReader]
) -> TranscriptStep | None:
    """Returns the last prompt between two offsets that asks for something, or None if none is found in time."""
    deadline, stretch = time.monotonic() + SECONDS, FIRST_STRETCH
    while end > start:
        begin = max(start, end - stretch)
        file.seek(begin)
        reader, found = new_reader(), None
        for fields, offset, _ in records(file):
            if stretch > FIRST_STRETCH and time.monotonic() > deadline:
                return None
            for step in reader.read(fields) if fields else ():
                found = step if _is_request(step) else found
            if offset > end:  # The record that the later stretch began in has now been read whole.
                break
        if found:
            return found
        end, stretch = begin, stretch * 2
    return None


def _is_request(step: TranscriptStep) -> bool:
    texts = [event.text for event in step.events if isinstance(event, Prompted)]
    return any(not is_nudge(text) and not is_client_command(text) for text in texts)
