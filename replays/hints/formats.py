"""Tells what a file of recorded sessions is, and reads it. A damaged line costs only itself, and is reported."""

import gzip
import io
import json
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import dropwhile
from pathlib import Path
from tempfile import TemporaryDirectory

from replays.hints import dataset, trajectories
from replays.hints.recording import TASK_STEP, Loaded, Recording, Step
from replays.hints.trajectories import Task
from sidecar.capture.payloads import Payload
from sidecar.capture.transcripts.reader import TranscriptStep
from sidecar.capture.transcripts.records import records
from sidecar.clients.detection import client_of, transcript_of
from store.code.model.text import decode_source
from store.errors import SidecarError
from store.project import Project
from store.sessions.events import CaughtUp, Hinted, Prompted, Recovered, Started, Surveyed
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal

KNOWN = (
    "the session format of docs/contributing/replays.md, a client's transcript,"
    " a mini-swe-agent trajectory, or a journal.db"
)
SUFFIXES = (".jsonl", ".json", ".gz", ".db")
GZIP, SQLITE = b"\x1f\x8b", b"SQLite format 3\0"
MAX_BYTES = 1 << 30
"""One file may have this many bytes when unpacked."""
CHUNK = 1 << 14
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError)


class UnknownFormatError(SidecarError):
    pass


def load(paths: Sequence[Path], tasks: Mapping[str, Task]) -> Loaded:
    """Reads the recordings in files and folders.

    A folder stands for the files below it. Those of an unknown format are reported there, and refused if named.
    """
    loaded = Loaded([], [])
    for path in paths:
        if not path.is_dir():
            _load_file(path, tasks, loaded)
            continue
        for file in sorted(file for file in path.rglob("*") if file.suffix in SUFFIXES and file.is_file()):
            try:
                _load_file(file, tasks, loaded)
            except UnknownFormatError:
                loaded.damaged.append(f"{file}: unknown format")
    if not loaded.recordings:
        found = f" ({loaded.damaged[0]})" if loaded.damaged else ""
        raise SidecarError(f"No session was found in {', '.join(map(str, paths))}{found}. Give {KNOWN}.")
    return loaded


def load_tasks(path: Path) -> dict[str, Task]:
    """Reads SWE-bench rows, as JSON lines or one list. The session format serves too."""
    text = decode_source(_contents(path, []))
    try:
        rows = (
            json.loads(text) if text.lstrip().startswith("[") else map(json.loads, filter(str.strip, text.split("\n")))
        )
        return {row["instance_id"]: trajectories.task_of(row) for row in rows}
    except MALFORMED as error:
        raise SidecarError(
            f"{path} is not a list of tasks ({error!r}). Give JSON rows with instance_id, repo, base_commit and patch."
        ) from error


def _load_file(path: Path, tasks: Mapping[str, Task], loaded: Loaded) -> None:
    data = _contents(path, loaded.damaged)
    if data.startswith(SQLITE):
        loaded.recordings.extend(_journal(path))
        return
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = decode_source(data).encode()
    lines = [(record.fields, record.end) for record in records(io.BytesIO(data))]
    intact = [fields for fields, _ in lines if fields is not None]
    convert: Callable[[Payload], Recording] | None = None
    if any(map(dataset.is_session, intact)):
        convert = dataset.recording_of
    elif any(map(trajectories.is_trajectory, intact)):
        convert = lambda fields: trajectories.recording_of(fields, path.name.partition(".")[0], tasks)  # noqa: E731
    elif any(map(client_of, intact)):
        client, root, steps, _ = transcript_of([fields for fields, _ in lines], str(path))
        loaded.recordings.extend(recordings_of(path.name.partition(".")[0], root, client, steps))
    else:
        raise UnknownFormatError(f"{path} is of an unknown format. Give {KNOWN}.")
    for fields, end in lines:
        try:
            if fields is None:
                raise ValueError("not a JSON object")
            loaded.recordings.extend([convert(fields)] if convert else [])
        except MALFORMED as error:
            problem = f"no field {error}" if isinstance(error, KeyError) else str(error)
            loaded.damaged.append(f"{path}, line {data.count(10, 0, max(0, end - 1)) + 1}: {problem}")


def _contents(path: Path, damaged: list[str]) -> bytes:
    """Returns a file's unpacked bytes. Of an archive that was cut short, it returns what comes before the cut."""
    data = bytearray()
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(len(GZIP)).startswith(GZIP) else raw
            while len(data) <= MAX_BYTES and (chunk := file.read1(CHUNK)):
                data += chunk
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        damaged.append(f"{path}: the archive is damaged after {len(data):,} bytes ({error})")
    except OSError as error:
        raise SidecarError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise SidecarError(f"{path} holds more than {MAX_BYTES >> 30} GiB. Split it, and give the parts.")
    return bytes(data)


def _journal(path: Path) -> Iterator[Recording]:
    """Reads a journal's sessions from a copy, since opening a journal may migrate or mend it."""
    with TemporaryDirectory(prefix="sidecar-journal-") as scratch:
        project = Project(scratch, scratch, scratch)
        project.make_dirs()
        for suffix in ("", "-wal"):
            if Path(f"{path}{suffix}").exists():
                shutil.copyfile(f"{path}{suffix}", project.journal_path + suffix)
        with Journal(project) as journal:
            for info in reversed(journal.sessions()):
                entries = sorted(journal.entries(info.key), key=lambda entry: entry.at)
                yield from recordings_of("/".join(filter(None, info.key)), info.root, info.client, entries)


def recordings_of(name: str, root: str, client: str, entries: Sequence[Entry | TranscriptStep]) -> list[Recording]:
    """Turns a session's entries into a recording, unless nothing happened in it.

    What we said at the time is left out: the replay says it anew.
    """
    calls = [
        [e for e in entry.events if not isinstance(e, Hinted | Recovered | Surveyed | CaughtUp)] for entry in entries
    ]
    calls = list(dropwhile(lambda events: all(isinstance(event, Started) for event in events), filter(None, calls)))
    if not calls:
        return []
    calls = calls if isinstance(calls[0][0], Prompted) else [[], *calls]
    steps = [Step(number, events) for number, events in enumerate(calls, TASK_STEP)]
    times = [entry.at for entry in entries if entry.at >= 1] or [0.0]
    return [Recording(name, steps, repo=root, began=times[0], ended=times[-1], agent=client)]
