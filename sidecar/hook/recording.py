"""Writes a hook's events to the journal."""

import os
import time
from collections.abc import Sequence
from zlib import crc32

from sidecar.capture.payloads import ToolCall
from sidecar.clients.contract import call_fingerprint
from sidecar.hook.context import HookContext
from store.sessions.commands.outcomes import passes_for_parent
from store.sessions.events import Edited, Event, Reshaped, SessionKey
from store.sessions.session import Session
from store.sessions.storage import operations, spool
from store.sessions.storage.entries import Entry, to_row
from store.sessions.storage.journal import JournalError
from store.sessions.storage.operations import AnnouncedCall


def record(hook: HookContext, events: Sequence[Event]) -> bool:
    """Journals the payload's events. Returns False if another installation got there first, and so does the talking."""
    is_new = _append(hook, _payload_entry(hook, events))
    hook.is_recorded = True
    return is_new


def record_derived(hook: HookContext, session: Session, events: Sequence[Event]) -> None:
    """Journals events that we worked out ourselves, and applies them to the session."""
    if events:
        _append(hook, Entry(hook.key, events, time.time()))
        session.apply_all(events)


def is_first_to(hook: HookContext, task: str) -> bool:
    """Claims a task for one of the hooks that run side by side."""
    return _append(hook, Entry(hook.key, [], time.time(), task))


def note_end(hook: HookContext) -> None:
    """Notes that the client has closed the session, so that others no longer take it to be at work."""
    if not hook.key.agent_id and os.path.exists(hook.project.journal_path):
        hook.journal.run(operations.end(hook.key.session_id, hook.envelope.at))


def salvage(hook: HookContext) -> None:
    """Spools the payload's own events, if the work failed before they were journalled. Another thread may call it."""
    certain = [event for event in hook.activity.events if hook.activity.certain or not isinstance(event, Edited)]
    if certain and not hook.is_recorded:
        spool.put(hook.project, to_row(_payload_entry(hook, certain)))


def announcement(hook: HookContext, call: ToolCall) -> AnnouncedCall:
    """Describes a tool call so that the hook after it, or our server, can find when and where it began."""
    client, _, _, at = hook.envelope
    tool = hook.adapter.our_tool(call.name) or call.name
    fingerprint = call_fingerprint(tool, call.arguments, hook.client.added_arguments)
    return AnnouncedCall(hook.key, hook.input.origin, fingerprint, client, hook.project.root, at)


def _payload_entry(hook: HookContext, events: Sequence[Event]) -> Entry:
    client, installation, payload, at = hook.envelope
    fingerprint = f"{crc32(payload):08x}"
    return Entry(hook.key, events, at, hook.input.origin, client, hook.project.root, fingerprint, installation)


def _append(hook: HookContext, entry: Entry) -> bool:
    """Appends an entry, and tells a subagent's parent what was edited, broken and tested. A full disk is no stop."""
    agent = hook.key.agent_id
    shared = [_for_parent(event, agent) for event in entry.events if isinstance(event, Edited | Reshaped)]
    shared += [passed for event in entry.events for passed in passes_for_parent(event)] if agent else []
    try:
        is_new = hook.journal.append(entry)
        if agent and is_new and shared:
            hook.journal.append(entry._replace(key=SessionKey(hook.key.session_id), events=shared, root=""))
    except JournalError:
        from sidecar.state.failures import log_failure

        log_failure(hook.project.home, "could not record")
        return True
    return is_new


def _for_parent(event: Edited | Reshaped, agent: str) -> Event:
    return event._replace(agent=agent) if isinstance(event, Edited) else event
