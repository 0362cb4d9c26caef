"""Completes the edits of a tool call from the disk, drops those that it does not bear out, and adds the unnamed."""

import time
from collections.abc import Collection, Sequence

from sidecar.capture.activity import Activity
from sidecar.capture.disk import sweep
from sidecar.capture.disk.hunks import hunk_between
from sidecar.capture.disk.locator import DiskLocator, knows_files
from sidecar.capture.disk.sweep import TICK_SECONDS, Interval
from sidecar.capture.disk.versions import Revision, Version, Versions
from store.code.model.differences import differences, essential
from store.code.model.languages import language_of
from store.code.model.limits import MAX_FILES
from store.code.model.text import content_digest, is_binary, latest_change_time
from store.code.query.reader import IndexReader
from store.sessions.events import Change, Edited, Event, Evidence, Ran, SymbolChange
from store.sessions.session import Session

MAX_EDITS = 5000
"""The most edits of one call that are read and recorded. The last of them counts the rest."""
LEAST_PARSED_FILES = 100
PARSING_SECONDS = 1.0
"""Past this time and that many files, edits are recorded without their symbols, and checked when the turn ends."""
MAX_SYMBOLS = 40
STAGING = frozenset(["add", "commit", "mv", "rm"])
"""The git commands after which git's copy of a file may be the edited one."""
NEAR_FILES = 20
"""How many of the files last opened say where a script is likely to have written."""


class Observer:
    """Finds one tool call's edits on disk, by comparing with what the session knew before it."""

    def __init__(
        self,
        locator: DiskLocator,
        code: IndexReader,
        session: Session,
        others: Sequence[Edited] = (),
        foreign: Sequence[Edited] = (),
    ) -> None:
        """Takes the edits that `others` recorded during the call, and all of other sessions that it may build on."""
        self.revisions: dict[str, Revision] = {}
        self.unswept: Interval | None = None
        """The call's run, if the project was too large to look through."""
        self._locator = locator
        self._code = code
        self._session = session
        self._claims = {(edit.path, edit.digest): edit.certainty for edit in sorted(others, key=lambda e: e.certainty)}
        self._foreign = foreign
        self._versions = Versions(code)
        self._stages = False
        self._unread = 0
        self._deadline = time.monotonic() + PARSING_SECONDS

    def observe(self, activity: Activity, interval: Interval) -> list[Event]:
        interval = interval if activity.certain else sweep.after_branch_moves(self._locator.project, interval)
        self._stages = any(isinstance(event, Ran) and _may_stage(event.command) for event in activity.events)
        self._versions.expect(event.path for event in activity.events if isinstance(event, Edited))
        originals = dict(activity.originals)
        events: list[Event] = []
        named: dict[str, None] = {}
        for event in activity.events:
            if isinstance(event, Ran):
                events += self._unnamed(activity, named, interval)
            if not isinstance(event, Edited):
                events.append(event)
            elif activity.certain:
                events.append(self._edit(event.path, event.change, interval, originals.get(event.path)))
            elif event.path not in named and len(named) >= MAX_EDITS:
                named[event.path] = None
                self._unread += self._is_touched(event.path, interval)
            elif event.path not in named:
                named[event.path] = None
                events += self._confirmed([event.path] if self._is_touched(event.path, interval) else [], interval)
        if events and not any(isinstance(event, Ran) for event in events):  # A tool that has shown itself to be local.
            events += self._unnamed(activity, named, interval)
        for position, event in reversed(list(enumerate(events)) if self._unread else []):
            if isinstance(event, Edited):
                events[position] = event._replace(unrecorded=self._unread)
                break
        return events

    def overlooked(self, intervals: Sequence[Interval]) -> list[Edited]:
        """Finds what earlier commands changed beyond the part of a large project that their hooks had time for."""
        changed = sweep.changed_files(self._locator.project, sweep.project_files(self._code), intervals)
        edits = self._confirmed([path for path in changed if path not in self._session.edits.files], intervals[0])
        return self._unclaimed([edit._replace(evidence="run") for edit in edits])

    def _unnamed(self, activity: Activity, named: Collection[str], interval: Interval) -> list[Edited]:
        if activity.reach == "named":
            return []
        project, edits = self._locator.project, self._session.edits.files
        opened = list(reversed(self._session.files.opened))
        known = dict.fromkeys([*edits, *opened])
        if activity.reach != "own":
            limit = sweep.QUICK_FILES if activity.reach == "possible" else MAX_FILES
            listed = sweep.project_files(self._code, [*activity.mentioned, *opened[:NEAR_FILES]], limit)
            self.unswept = interval if len(listed) == limit else None
            indexed = [path for path in activity.mentioned if self._code.file(path)] if self.unswept else []
            known.update(dict.fromkeys([*listed, *indexed, *self._code.changed_since(interval.start)]))
        found = sweep.changed_files(project, known, [interval])
        new = sweep.new_files(project, known, interval) if activity.reach != "own" else []
        found += new[: sweep.MAX_NEW_FILES]
        self._unread += sum(path not in named for path in [*found[MAX_EDITS:], *new[sweep.MAX_NEW_FILES :]])
        texts = [path for path in found[:MAX_EDITS] if not is_binary(self._locator.content(path) or b"")]
        edits_found = self._confirmed([path for path in texts if path not in named], interval)
        return self._unclaimed([edit._replace(evidence=_evidence(activity, edit.path)) for edit in edits_found])

    def _unclaimed(self, edits: Sequence[Edited]) -> list[Edited]:
        """Drops the edits that another agent has recorded on evidence that is at least as good.

        While another session edits this work tree, what changed during a run is likelier its, and not yet recorded.
        """
        claimed = {edit.path for edit in edits if self._claims.get((edit.path, edit.digest), -1) >= edit.certainty}
        claimed |= {edit.path for edit in edits if self._foreign and edit.evidence == "run"}
        self.revisions = {path: revision for path, revision in self.revisions.items() if path not in claimed}
        return [edit for edit in edits if edit.path not in claimed]

    def _is_touched(self, path: str, interval: Interval) -> bool:
        try:
            changed = latest_change_time(self._locator.project.absolute(path))
        except OSError:
            return sweep.removal_time(self._locator.project, path) >= interval.start
        return self._locator.is_file(path) and changed >= interval.start

    def _confirmed(self, paths: Sequence[str], interval: Interval) -> list[Edited]:
        """Returns the edits to those of the paths whose content is not what it was."""
        self._versions.expect(paths)
        edits = []
        for path in paths:
            before, data = self._digest_before(path, interval), self._locator.content(path)
            is_new = not before and knows_files(self._code)
            change: Change = "removed" if not self._locator.is_file(path) else "added" if is_new else "modified"
            if (before or change != "removed") and (data is None or content_digest(data) != before):
                edits.append(self._edit(path, change, interval, before=before))
        return edits

    def _edit(
        self, path: str, change: Change, interval: Interval, original: str | None = None, before: str = ""
    ) -> Edited:
        data = self._locator.content(path)
        digest = "" if data is None else content_digest(data)
        old_data = None if original is None or change == "added" else as_saved(original, data or b"")
        if change != "added" and not before:
            before = self._digest_before(path, interval) if old_data is None else content_digest(old_data)
        lines = changed_span(old_data, data) if old_data is not None and data else None
        edit = Edited(path, change, (), lines, "" if before == digest else before, digest)
        if len(self.revisions) >= LEAST_PARSED_FILES and time.monotonic() > self._deadline:
            if language_of(path, data):
                self.revisions[path] = Revision((), (), Version(before))
            return edit
        old = None if change == "added" else Version(before, old_data)
        revision = self._versions.compared(path, old, None if change == "removed" else Version(digest, data))
        if revision is None:
            return edit
        self.revisions[path] = revision
        shown = essential(differences(revision.old, revision.new))
        spans = [(found.new.start_line, found.new.end_line) for found in shown if found.new]
        if spans and not lines:
            edit = edit._replace(lines=(min(spans)[0], max(end for _, end in spans)))
        return edit._replace(symbols=tuple(SymbolChange(found.key, found.change) for found in shown[:MAX_SYMBOLS]))

    def _digest_before(self, path: str, interval: Interval) -> str:
        """Finds a file's hash when the call began. A file that was not there has none."""
        digest = self._last_seen(path, interval)
        theirs = [edit for edit in self._foreign if edit.path == path]
        data = self._locator.content(path) if theirs else None
        for edit in () if data is not None and content_digest(data) == digest else theirs:
            if digest == edit.before and (digest or edit.change == "added"):
                digest = edit.digest
        return digest

    def _last_seen(self, path: str, interval: Interval) -> str:
        """Finds a file's hash from whichever saw it last: this session, the index or git."""
        edit, opened = self._session.edits.files.get(path), self._session.files.opened.get(path)
        if edit and edit["change"] == "removed":
            return ""
        seen = opened["digest"] if opened else edit["digest"] if edit else ""
        indexed = self._code.digest_at(path, interval.start)
        if seen and indexed and indexed != seen:
            # Either the index lags behind the agent, or it has seen someone else's change that the agent has not.
            return indexed if self._code.replaced(path, seen, interval.start) else seen
        return seen or indexed or self._tracked(path, interval)

    def _tracked(self, path: str, interval: Interval) -> str:
        """Returns the hash that git had for a file. The command itself may have handed git the present content."""
        present = self._locator.content(path)
        staged = self._versions.as_checked_out(self._versions.staged(path), path, present)
        if not self._stages or staged not in ("", content_digest(present or b"")):
            return staged
        began = interval.start + TICK_SECONDS  # A commit made just before the command is not the command's.
        return self._versions.as_checked_out(self._versions.committed(path, began), path, present)


def _evidence(activity: Activity, path: str) -> Evidence:
    """Says how good a sign it is that a file changed while a command ran which does not name it as its target."""
    ran = next((event for event in activity.events if isinstance(event, Ran)), None)
    if activity.reach == "possible" and ran and ran.runs:
        from store.sessions.commands.invocation import steps

        if len(steps(ran.command)) <= len(ran.runs):
            return "run"
    return "mentioned" if path in activity.mentioned else "script"


def _may_stage(command: str) -> bool:
    words = command.split()
    return any(word.endswith("git") for word in words) and not STAGING.isdisjoint(words)


def as_saved(text: str, present: bytes) -> bytes:
    """Clients send text with `\\n` line ends, whatever the file has."""
    data = text.encode("utf-8", "replace")
    return data.replace(b"\n", b"\r\n") if b"\r\n" in present and b"\r" not in data else data


def changed_span(old: bytes, new: bytes) -> tuple[int, int] | None:
    after = new.splitlines()
    start, removed, added = hunk_between(old.splitlines(), after)
    start = min(start, len(after))
    return (start, max(start, start + len(added) - 1)) if removed or added else None
