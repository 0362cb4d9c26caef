"""Describes a session that a client has kept, as `sidecar import` is told of it by the client's package."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from sidecar.capture.payloads import Payload
from sidecar.capture.transcripts.reader import TranscriptReader
from sidecar.capture.transcripts.records import records

OPENING_RECORDS = 200
"""How far into a transcript its folder is looked for. Bookkeeping may come first."""


class StoredSession(NamedTuple):
    session_id: str
    """The id by which the client's hooks name it."""
    folder: str
    """Where it began, or nothing if that is not known."""
    path: str
    """Its transcript in JSON lines, or the database that holds it."""
    reader: type[TranscriptReader]
    records: Callable[[], Iterable[Payload | None]] | None = None
    """Gives what to feed the reader, if `path` is no transcript. None is a damaged record. It may raise `OSError`."""
    modified: float = 0.0
    """With `records`, when the session last changed."""


def opening_records(path: str) -> Iterator[Payload]:
    """Yields the first sound records of a transcript, each read only when it is asked for."""
    with suppress(OSError), open(path, "rb") as file:
        yield from (record.fields for record in islice(records(file), OPENING_RECORDS) if record.fields)


def starting_folder(path: str, reader: type[TranscriptReader]) -> str:
    """Finds where a session began, and reads no further: it may be another repository's."""
    return next(filter(None, (reader.root_of([fields], path) for fields in opening_records(path))), "")
