"""Takes a session that no hook saw into the journal, from what its client has kept.

A session that has grown is read again from its start, and set against the journal. Its steps have the same origins each
time, so none is added twice.
"""

import os
import time
from collections.abc import Iterator, Sequence
from math import inf
from typing import Literal, NamedTuple

from sidecar.capture.activity import Locator
from sidecar.capture.payloads import Payload, checksum
from sidecar.capture.transcripts import catchup
from sidecar.capture.transcripts.merging import merge, recorded
from sidecar.capture.transcripts.reader import ReaderOptions, TranscriptStep
from sidecar.capture.transcripts.stored import StoredSession
from store.memory.learning import learn_from_errors
from store.memory.tombstones import forgotten_until
from store.project import Project, find_project, work_tree_at
from store.sessions.events import CaughtUp, Prompted, SessionKey, Started
from store.sessions.storage import operations
from store.sessions.storage.entries import Entry, storable
from store.sessions.storage.journal import Journal
from store.sessions.timeline import standing

Verdict = Literal["imported", "extended", "known", "recorded", "forgotten", "expired", "empty", "damaged"]
"""It is new; its new part was taken; it was imported before; hooks have it; `forget` erased it; it is past the
retention time; it holds no conversation; none of it can be read."""
UNDATED = 1.0
"""A step before this time comes from a record without a timestamp."""


class Imported(NamedTuple):
    verdict: Verdict
    damaged: int = 0
    """How many records could not be read."""


class _Reading(NamedTuple):
    steps: list[TranscriptStep]
    position: catchup.ReadPosition


def began_in(project: Project, folder: str, former_roots: Sequence[str]) -> bool:
    """Tells whether a session's folder belongs to the repository. One that is gone does if it lay in a former root."""
    if not os.path.isabs(folder) or "\0" in folder:
        return False
    found = find_project(folder, project.home)
    if found.repository == project.repository:
        return True
    # Outside git, every folder is a project of its own.
    is_in_a_repository = os.path.exists(os.path.join(found.root, ".git"))
    return not is_in_a_repository and bool(
        _root_holding(folder, [project.root] if os.path.isdir(folder) else former_roots)
    )


def import_session(
    journal: Journal,
    client: str,
    stored: StoredSession,
    not_before: float = -inf,
    former_roots: Sequence[str] = (),
    *,
    with_symbols: bool = True,
) -> Imported:
    """Journals what the journal lacks of a session, unless it ended before `not_before`."""
    key, mark = SessionKey(stored.session_id), f"imported {checksum(storable(stored.path))}"
    erased = forgotten_until(journal.project, stored.session_id)
    try:
        modified, size = (stored.modified, 0) if stored.records else _modified_and_size(stored.path)
        if journal.mark(key, mark) == [modified, size]:
            return Imported("known")
        present = journal.entries(key)
        if any(_is_from_hook(entry) for entry in present):
            return Imported("recorded")
        if modified < not_before:
            return Imported("expired")
        options = _options(journal.project, stored.folder, former_roots, with_symbols)
        own = _read(stored, options, modified)
    except OSError:
        return Imported("damaged")
    damaged = own.position["damaged"]
    if not own.steps:
        return Imported("damaged" if damaged else "empty")
    if own.steps[-1].at <= erased:
        return Imported("forgotten")
    if own.steps[-1].at < not_before:
        return Imported("expired")
    root = work_tree_at(journal.project, stored.folder).root
    steps = _missing(own, present, erased)
    readings = {key: own}
    for agent, path in ({} if stored.records else stored.reader.subagent_transcripts(stored.path)).items():
        subagent = key._replace(agent_id=agent)
        try:
            readings[subagent] = _read(stored._replace(path=path), options._replace(delegated=True), modified)
        except OSError:
            damaged += 1
            continue
        damaged += readings[subagent].position["damaged"]
        theirs = _missing(readings[subagent], journal.entries(subagent), erased)
        _append(journal, Entry(subagent, (), 0.0, client=client, root=root), theirs)
        steps += [step._replace(events=told) for step in theirs if (told := catchup.edits_by(agent, step.events))]
    steps.sort(key=lambda step: step.at)
    if steps and any(entry.at > steps[0].at for entry in present):
        steps.append(TranscriptStep(steps[-1].at, f"after-{steps[-1].origin}", [CaughtUp()]))
    added = _append(journal, Entry(key, (), 0.0, client=client, root=root), steps)
    if added:
        journalled = standing((entry.at, entry.events) for entry in journal.entries(key))
        learn_from_errors(journal, stored.session_id, journalled, steps[0].at)
    for owner, reading in ({} if stored.records else readings).items():  # Hooks go on from here if it is resumed.
        journal.set_mark(owner, catchup.MARK, reading.position)
    journal.set_mark(key, mark, [modified, size])
    return Imported(("extended" if present else "imported") if added else "known", damaged)


def complete_session(journal: Journal, client: str, stored: StoredSession) -> None:
    """Journals what the hooks have missed of a live session. One that takes too long to read is a `TimeoutError`."""
    key, deadline = SessionKey(stored.session_id), time.monotonic() + catchup.SECONDS

    def in_time() -> Iterator[Payload | None]:
        for fields in stored.records() if stored.records else ():
            if time.monotonic() > deadline:
                raise TimeoutError
            yield fields

    present = journal.entries(key)
    options = catchup.reader_options(journal.project, {entry.origin for entry in present}, False, 0.0)
    reading = _read(stored._replace(records=in_time), options, time.time())
    if steps := _missing(reading, present, forgotten_until(journal.project, stored.session_id)):
        steps.append(TranscriptStep(steps[-1].at, f"after-{steps[-1].origin}", [CaughtUp()]))
        _append(journal, Entry(key, (), 0.0, client=client, root=journal.project.root), steps)


def _modified_and_size(path: str) -> tuple[float, int]:
    status = os.stat(path)
    return status.st_mtime, status.st_size


def _is_from_hook(entry: Entry) -> bool:
    """Tells a hook's entry from a transcript's, and from that of a server which ran without hooks."""
    is_live = entry.installation != catchup.INSTALLATION
    return is_live and any(isinstance(event, Started | Prompted) for event in entry.events)


def _options(project: Project, folder: str, former_roots: Sequence[str], with_symbols: bool) -> ReaderOptions:
    """Reads paths against the disk or, for a work tree that is gone, by their spelling."""
    tree = work_tree_at(project, folder)
    options = catchup.reader_options(tree, set(), False, inf if with_symbols else 0.0)
    if os.path.isdir(folder):
        return options
    holder = _root_holding(folder, [tree.root, *former_roots])
    root = holder if holder and "worktree" not in folder[len(holder) :] else folder

    def locator_for(cwd: str) -> Locator:
        locator = Locator(root, cwd or folder)
        return locator if locator.locate(".") is not None else Locator(cwd, cwd)

    return options._replace(locator_for=locator_for)


def _root_holding(folder: str, roots: Sequence[str]) -> str:
    inside = os.path.normcase(os.path.join(os.path.normpath(folder), ""))
    holding = (root for root in roots if root and inside.startswith(os.path.normcase(os.path.join(root, ""))))
    return max(holding, key=len, default="")


def _read(stored: StoredSession, options: ReaderOptions, modified: float) -> _Reading:
    position = catchup.fresh_mark(stored.path)
    reader = stored.reader(options, position["progress"])
    steps: list[TranscriptStep] = []
    if stored.records:
        for fields in stored.records():
            position["damaged"] += fields is None
            steps += reader.read(fields) if fields else ()
    else:
        with open(stored.path, "rb") as file:
            steps += catchup.read_on(file, reader, position, inf)
    steps += reader.end_turn()  # Not every client marks the end of its last turn.
    if not reader.is_waiting:
        position["resume"] = position["read"]
    begun = next((step.at for step in steps if step.at > UNDATED), modified) - UNDATED
    return _Reading(
        [
            step._replace(origin=step.origin or f"at-{step.at}", at=step.at + begun * (step.at <= UNDATED))
            for step in catchup.with_last_status(steps)
        ],
        position,
    )


def _missing(reading: _Reading, present: Sequence[Entry], erased: float) -> list[TranscriptStep]:
    alignment, known = reading.position["alignment"], {entry.origin for entry in present}
    alignment["unmatched"] = list(filter(None, map(recorded, present)))
    missing, _ = merge([step for step in reading.steps if step.at > erased], alignment, time.time())
    return [step for step in missing if step.origin not in known]


def _append(journal: Journal, owner: Entry, steps: Sequence[TranscriptStep]) -> int:
    owner = owner._replace(installation=catchup.INSTALLATION)
    entries = [owner._replace(events=step.events, at=step.at, origin=step.origin) for step in steps]
    return journal.run(operations.append_all(entries))
