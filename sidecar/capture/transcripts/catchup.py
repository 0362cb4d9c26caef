"""Brings a session's journal up to its client's transcript: what came before we were installed, what a hook missed,
what no hook is told, and rewinds. Each call reads only what the client has written since the last.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO, TypedDict

from sidecar.capture.activity import Place
from sidecar.capture.disk.places import DiskPlace
from sidecar.capture.transcripts.files import reader_for, records
from sidecar.capture.transcripts.merging import Alignment, Recorded, merge, recorded
from sidecar.capture.transcripts.reader import Progress, Reader, Setting, Step, new_progress
from store.code.query.worktree import read_bytes
from store.memory.tombstones import forgotten_until
from store.project import Project, find_project
from store.sessions.events import CaughtUp, Compacted, Edited, Event, SessionKey, Stated
from store.sessions.storage import operations
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal

SECONDS = 2.0
"""Well inside a hook's deadline. What is left of a very long transcript waits for the next call."""
MARK = "transcript"
UNDER_WAY = "reading transcript"
INSTALLATION = "transcript"
"""Marks the entries that came from here."""
_SUBAGENT_PREFIX, _SUFFIX = "agent-", ".jsonl"


class Mark(TypedDict):
    path: str
    read: int
    """Bytes."""
    resume: int
    """Where the earliest call that has no result yet begins."""
    entry: int
    """The last of the journal's entries that `alignment` knows of."""
    damaged: int
    progress: Progress
    alignment: Alignment


def catch_up(journal: Journal, key: SessionKey, client: str, transcript: str, project: Project) -> None:
    """Call it after the payload at hand is in the journal. Does nothing without a transcript that can be read."""
    deadline = time.monotonic() + SECONDS
    subagents = _subagent_transcripts(transcript) if client == "claude" else {}
    if not key.agent_id:
        _catch_up(journal, key, client, transcript, project, deadline)
    for agent, path in subagents.items():
        if key.agent_id in ("", agent):
            steps = _catch_up(journal, key._replace(agent_id=agent), client, path, project, deadline)
            edits = [step._replace(events=_edits_by(agent, step.events)) for step in steps]
            edits = [step for step in edits if step.events]
            _append(journal, SessionKey(key.session_id), client, project, edits, late=bool(edits))


def damaged_lines(journal: Journal, key: SessionKey) -> int:
    """How many lines of a session's transcript could not be read."""
    mark: Mark | None = journal.mark(key, MARK)
    return mark["damaged"] if mark else 0


def _catch_up(
    journal: Journal, key: SessionKey, client: str, path: str, project: Project, deadline: float
) -> list[Step]:
    """Returns the steps that were missing."""
    size = os.path.getsize(path) if os.path.isfile(path) else 0
    mark: Mark | None = journal.mark(key, MARK) if size else None
    if not size or time.monotonic() > deadline or (mark and (mark["path"], mark["read"]) == (path, size)):
        return []
    if mark is None or mark["path"] != path or size < mark["read"] or not mark["read"]:
        mark = _fresh_mark(path)
    alignment = mark["alignment"]
    alignment["unmatched"] = [Recorded(*entry) for entry in alignment["unmatched"]]
    for number, entry in journal.run(operations.numbered_entries(key, mark["entry"])):
        mark["entry"] = number
        if entry.installation != INSTALLATION or not mark["read"]:
            alignment["unmatched"] += filter(None, [recorded(entry)])
    known = {entry.origin for entry in alignment["unmatched"] if not entry.unsure}
    # If the last reading never ended, a grammar may have crashed or hung on an edit, and would do so again.
    parse_until = 0.0 if journal.mark(key, UNDER_WAY) else deadline - SECONDS / 2
    journal.set_mark(key, UNDER_WAY, True)
    reader = reader_for(client, _setting(project, known, bool(key.agent_id), parse_until), mark["progress"])
    try:
        with open(path, "rb") as file:
            steps = list(_read_on(file, reader, mark, deadline))
    except OSError:
        return []
    missing, late = merge(_with_last_status(steps), alignment, time.time())
    erased = forgotten_until(project, key.session_id)
    missing = [step for step in missing if step.at > erased]
    if reader.summary_lingers:
        latest = [step.origin for step in steps if any(isinstance(event, Compacted) for event in step.events)][-1:]
        missing = [step for step in missing if step.origin not in latest]
    _append(journal, key, client, project, missing, late and bool(missing))
    journal.set_mark(key, MARK, mark)
    journal.set_mark(key, UNDER_WAY, False)
    return missing


def _fresh_mark(path: str) -> Mark:
    """For a transcript that is new to us or was written anew. All of the journal is then set against it."""
    alignment = Alignment(at=0.0, unmatched=[], prompts=[])
    return Mark(path=path, read=0, resume=0, entry=0, damaged=0, progress=new_progress(), alignment=alignment)


def _read_on(file: BinaryIO, reader: Reader, mark: Mark, deadline: float) -> Iterator[Step]:
    """Calls are not stored with the mark, as they may hold a file's body: those still open are read again."""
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
        if not reader.pending:
            mark["resume"] = end


def _setting(project: Project, known: set[str], delegated: bool, parse_until: float) -> Setting:
    places: dict[str, DiskPlace] = {}

    def place_of(cwd: str) -> Place:
        if cwd not in places:
            tree = find_project(cwd, project.home) if cwd and "\0" not in cwd else project
            places[cwd] = DiskPlace(tree if tree.repository == project.repository else project, cwd or project.root)
        return places[cwd]

    def is_hurried() -> bool:
        return time.monotonic() > parse_until

    return Setting(place_of, known, delegated, lambda path: read_bytes(project, path), is_hurried)


def _with_last_status(steps: Sequence[Step]) -> list[Step]:
    """Only the agent's last word on the work is wanted."""

    def is_status(event: Event) -> bool:
        return isinstance(event, Stated) and event.kind == "status"

    last = next((step for step in reversed(steps) if any(map(is_status, step.events))), None)
    return [s if s is last else s._replace(events=[e for e in s.events if not is_status(e)]) for s in steps]


def _append(journal: Journal, key: SessionKey, client: str, project: Project, steps: list[Step], late: bool) -> None:
    """The sign of lateness comes last, so that no reader folds anew before all are in."""
    signs = [Step(steps[-1].at, f"after-{steps[-1].origin}", [CaughtUp()])] if late else []
    for step in [*steps, *signs]:
        journal.append(Entry(key, step.events, step.at, step.origin, client, project.root, installation=INSTALLATION))


def _edits_by(agent: str, events: Sequence[Event]) -> list[Event]:
    return [event._replace(agent=agent) for event in events if isinstance(event, Edited)]


def _subagent_transcripts(transcript: str) -> dict[str, str]:
    """By agent id. Claude Code keeps them in a folder named after the session's own transcript."""
    is_own = os.path.basename(transcript).startswith(_SUBAGENT_PREFIX)
    folder = os.path.dirname(transcript) if is_own else os.path.join(transcript.removesuffix(_SUFFIX), "subagents")
    names: list[str] = []
    with suppress(OSError, ValueError):
        names = [name for name in os.listdir(folder) if name.startswith(_SUBAGENT_PREFIX) and name.endswith(_SUFFIX)]
    return {name[len(_SUBAGENT_PREFIX) : -len(_SUFFIX)]: os.path.join(folder, name) for name in sorted(names)}
