"""Brings a session's journal up to its client's transcript: what came before we were installed, what a hook missed,
what no hook is told, and rewinds. Each call reads only what the client has written since the last.
"""

import os
import time
from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple, NotRequired, TypedDict

from sidecar.capture.activity import Locator
from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.transcripts.merging import Alignment, Recorded, merge, recorded
from sidecar.capture.transcripts.reader import ReaderOptions, ReaderState, TranscriptReader, TranscriptStep, new_state
from sidecar.capture.transcripts.records import records
from store.code.query.worktree import read_bytes
from store.memory.tombstones import forgotten_until
from store.project import Project, find_project
from store.sessions.commands.outcomes import passes_for_parent
from store.sessions.events import CaughtUp, Compacted, Edited, Event, Prompted, SessionKey, Stated, Unread
from store.sessions.storage import operations
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal

SECONDS = 2.0
"""The time for one reading, well inside a hook's deadline. The rest of a long transcript waits for the next."""
CLOCK_SLACK = 5
"""Seconds. A client may write a prompt down this long after its hook ran."""
MARK = "transcript"
UNDER_WAY = "reading transcript"
INSTALLATION = "transcript"
"""Marks the entries that came from here."""


class TranscriptFile(NamedTuple):
    """A transcript, with the client that writes it and the class that reads it."""

    path: str
    client: str
    reader: type[TranscriptReader]


class ReadPosition(TypedDict):
    """How far a transcript has been read. It is stored beside the session."""

    path: str
    read: int
    """Bytes."""
    resume: int
    """Where the earliest call that has no result yet begins."""
    entry: int
    """The last of the journal's entries that `alignment` knows of."""
    damaged: int
    progress: ReaderState
    alignment: Alignment
    prompted: NotRequired[float]
    """When a hook last reported a prompt."""
    behind: NotRequired[bool]
    """Whether the last reading ran out of time."""


def catch_up(journal: Journal, key: SessionKey, transcript: TranscriptFile) -> None:
    """Journals what the transcript holds and the journal lacks. Call it after the payload at hand is in the journal."""
    deadline = time.monotonic() + SECONDS
    if not key.agent_id:
        _catch_up(journal, key, transcript, deadline)
    for agent, path in transcript.reader.subagent_transcripts(transcript.path).items():
        if key.agent_id in ("", agent):
            steps = _catch_up(journal, key._replace(agent_id=agent), transcript._replace(path=path), deadline)
            edits = [step._replace(events=edits_by(agent, step.events)) for step in steps]
            edits = [step for step in edits if step.events]
            _append(journal, SessionKey(key.session_id), transcript.client, edits, late=bool(edits))


def damaged_lines(journal: Journal, key: SessionKey) -> int:
    """Counts the lines of a session's transcript that could not be read."""
    mark: ReadPosition | None = journal.mark(key, MARK)
    return mark["damaged"] if mark else 0


def _catch_up(journal: Journal, key: SessionKey, transcript: TranscriptFile, deadline: float) -> list[TranscriptStep]:
    """Reads on in one agent's transcript, and returns the steps that were missing."""
    path, project = transcript.path, journal.project
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    mark: ReadPosition | None = journal.mark(key, MARK) if size else None
    if not size or time.monotonic() > deadline or (mark and (mark["path"], mark["read"]) == (path, size)):
        return []
    if mark is None or mark["path"] != path or size < mark["read"] or not mark["read"]:
        mark = fresh_mark(path)
    alignment = mark["alignment"]
    alignment["unmatched"] = [Recorded(*entry) for entry in alignment["unmatched"]]
    for number, entry in journal.run(operations.numbered_entries(key, mark["entry"])):
        mark["entry"] = number
        if entry.installation != INSTALLATION and any(isinstance(event, Prompted) for event in entry.events):
            mark["prompted"] = entry.at
        if entry.installation != INSTALLATION or not mark["read"]:
            alignment["unmatched"] += filter(None, [recorded(entry)])
    known = {entry.origin for entry in alignment["unmatched"] if not entry.unsure}
    # If the last reading never ended, a grammar may have crashed or hung on an edit, and would do so again.
    parse_until = 0.0 if journal.mark(key, UNDER_WAY) else deadline - SECONDS / 2
    journal.set_mark(key, UNDER_WAY, True)
    reader = transcript.reader(reader_options(project, known, bool(key.agent_id), parse_until), mark["progress"])
    try:
        with open(path, "rb") as file:
            steps = list(read_on(file, reader, mark, deadline))
            is_behind = time.monotonic() > deadline and 0 < mark["read"] < size
            unread = _unread(file, size, mark, transcript, reader.options) if is_behind else Unread(0)
    except OSError:
        return []
    missing, late = merge(with_last_status(steps), alignment, time.time())
    erased = forgotten_until(project, key.session_id)
    missing = [step for step in missing if step.at > erased]
    if reader.summary_lingers:
        latest = [step.origin for step in steps if any(isinstance(event, Compacted) for event in step.events)][-1:]
        missing = [step for step in missing if step.origin not in latest]
    _append(journal, key, transcript.client, missing, late and bool(missing))
    if is_behind or mark.get("behind"):
        journal.append(
            Entry(key, [unread._replace(text="") if erased > 0 else unread], time.time(), installation=INSTALLATION)
        )
    mark["behind"] = is_behind
    journal.set_mark(key, MARK, mark)
    journal.set_mark(key, UNDER_WAY, False)
    return missing


def _unread(
    file: BinaryIO, size: int, mark: ReadPosition, transcript: TranscriptFile, options: ReaderOptions
) -> Unread:
    """Describes the rest of a transcript for which there was no time, with its last request."""
    from sidecar.capture.transcripts.unread import last_request

    hurried = options._replace(is_hurried=lambda: True)
    last = last_request(file, mark["read"], size, lambda: transcript.reader(hurried, new_state()))
    heard = mark.get("prompted", 0.0)
    if last is None or last.at <= heard + CLOCK_SLACK:
        return Unread(size - mark["read"], is_current=bool(heard))
    return Unread(size - mark["read"], next(event.text for event in last.events if isinstance(event, Prompted)))


def fresh_mark(path: str) -> ReadPosition:
    """Starts over, for a transcript that is new or was written anew. All of the journal is then set against it."""
    alignment = Alignment(at=0.0, unmatched=[], prompts=[])
    return ReadPosition(path=path, read=0, resume=0, entry=0, damaged=0, progress=new_state(), alignment=alignment)


def read_on(file: BinaryIO, reader: TranscriptReader, mark: ReadPosition, deadline: float) -> Iterator[TranscriptStep]:
    """Yields the steps after the mark. Open calls are read again: they may hold a file's body, so none is stored."""
    file.seek(mark["resume"])
    done = mark["read"]
    for fields, end, whole in records(file):
        is_new = not 0 < end <= done
        if not whole or (is_new and time.monotonic() > deadline):
            return
        steps = list(reader.read(fields)) if fields is not None else []
        if is_new:
            mark["read"] = end
            mark["damaged"] += fields is None
            yield from steps
        if not reader.is_waiting:
            mark["resume"] = end


def reader_options(project: Project, known: set[str], delegated: bool, parse_until: float) -> ReaderOptions:
    """Sets a reader to resolve paths against the disk, in whichever work tree a record was made."""
    locators: dict[str, DiskLocator] = {}

    def locator_for(cwd: str) -> Locator:
        if cwd not in locators:
            tree = find_project(cwd, project.home) if cwd and "\0" not in cwd else project
            locators[cwd] = DiskLocator(tree if tree.repository == project.repository else project, cwd or project.root)
        return locators[cwd]

    def is_hurried() -> bool:
        return time.monotonic() > parse_until

    return ReaderOptions(locator_for, known, delegated, lambda path: read_bytes(project, path), is_hurried)


def with_last_status(steps: Sequence[TranscriptStep]) -> list[TranscriptStep]:
    """Drops every status but the last, since only the agent's last word on the work is wanted."""

    def is_status(event: Event) -> bool:
        return isinstance(event, Stated) and event.kind == "status"

    last = next((step for step in reversed(steps) if any(map(is_status, step.events))), None)
    return [s if s is last else s._replace(events=[e for e in s.events if not is_status(e)]) for s in steps]


def _append(journal: Journal, key: SessionKey, client: str, steps: list[TranscriptStep], late: bool) -> None:
    """Journals the steps. The sign of lateness comes last, so that no reader folds anew before all are in."""
    signs = [TranscriptStep(steps[-1].at, f"after-{steps[-1].origin}", [CaughtUp()])] if late else []
    for step in [*steps, *signs]:
        entry = Entry(key, step.events, step.at, step.origin, client, journal.project.root, installation=INSTALLATION)
        journal.append(entry)


def edits_by(agent: str, events: Sequence[Event]) -> list[Event]:
    """Returns what a parent is told of a subagent's step: its edits, and the runs that passed."""
    edits: list[Event] = [event._replace(agent=agent) for event in events if isinstance(event, Edited)]
    return edits + [passed for event in events for passed in passes_for_parent(event)]
