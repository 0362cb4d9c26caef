"""Checks what a payload says that a tool call did against the disk."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sidecar.capture.disk.locator import knows_files
from sidecar.capture.payloads import ToolCall
from sidecar.hook.context import HookContext
from sidecar.hook.recording import announcement
from store.sessions.events import Edited, Event, Read
from store.sessions.session import Session
from store.sessions.storage.entries import all_redacted

if TYPE_CHECKING:
    from sidecar.capture.disk.edits import EditCapture
    from sidecar.capture.disk.versions import Revision


def captured(hook: HookContext, call: ToolCall, session: Session) -> tuple[list[Event], "dict[str, Revision]"]:
    """Returns a call's events as the disk bears them out, and the parsed files that it changed."""
    activity, events = hook.activity, hook.activity.events
    revisions: dict[str, Revision] = {}
    if activity.reach != "named" or any(isinstance(event, Edited) for event in events):
        capture = _edit_capture(hook, session)
        events, revisions = capture.after_call(activity, announcement(hook, call), hook.input.seconds)
    events = hook.locator.with_digests(events)
    _keep_outlines(hook, [event for event in events if isinstance(event, Read)])
    return all_redacted(events), revisions


def overlooked_edits(hook: HookContext, session: Session) -> Sequence[Event]:
    """Finds the edits of earlier commands that their hooks had no time to look for."""
    return _edit_capture(hook, session).overlooked()


def _edit_capture(hook: HookContext, session: Session) -> "EditCapture":
    from sidecar.capture.disk.edits import EditCapture

    foreign = hook.peers.edits_here if hook.peers else ()
    return EditCapture(hook.journal, hook.key, session, hook.locator, hook.code, foreign)


def _keep_outlines(hook: HookContext, reads: Sequence[Read]) -> None:
    """Caches the outlines of read files. With neither git nor an index, nothing else shows them before an edit."""
    if reads and not knows_files(hook.code):
        from sidecar.capture.disk.versions import Version, Versions

        for read in reads:
            Versions(hook.code).note(read.path, Version(read.digest, hook.locator.content(read.path)))
