"""Reads a whole transcript of unknown origin, by finding the client that wrote it."""

from collections.abc import Sequence
from typing import NamedTuple

from sidecar.capture.activity import Locator
from sidecar.capture.payloads import Payload
from sidecar.capture.transcripts.reader import ReaderOptions, TranscriptReader, TranscriptStep, new_state
from sidecar.clients.table import CLIENTS, client_named, transcript_reader
from store.errors import SidecarError


class Transcript(NamedTuple):
    client: str
    root: str
    steps: list[TranscriptStep]
    damaged: int
    """The number of lines that could not be read."""


def transcript_of(lines: Sequence[Payload | None], path: str, *, with_symbols: bool = True) -> Transcript:
    """Turns a file's records, with None for each damaged one, into steps. The root is the first working directory."""
    intact, readers = [fields for fields in lines if fields is not None], _readers()
    client = next(filter(None, map(client_of, intact)), "")
    if not client:
        *others, last = (client_named(name).title for name in readers)
        raise SidecarError(f"{path} is not a transcript of {', '.join(others)} or {last}.")
    root = readers[client].root_of(intact, path) or "/"

    def locator_for(cwd: str) -> Locator:
        """Follows a session that was resumed in another checkout to that checkout."""
        locator = Locator(root, cwd or root)
        return locator if locator.locate(".") is not None else Locator(cwd, cwd)

    reader = readers[client](ReaderOptions(locator_for, is_hurried=lambda: not with_symbols), new_state())
    steps = [step for fields in intact for step in reader.read(fields)]
    return Transcript(client, root, steps, len(lines) - len(intact))


def client_of(fields: Payload) -> str:
    """Names the client that wrote a record, or nothing if the record does not tell."""
    return next((name for name, reader in _readers().items() if reader.recognizes(fields)), "")


def _readers() -> dict[str, type[TranscriptReader]]:
    return {name: reader for name in CLIENTS if (reader := transcript_reader(name))}
