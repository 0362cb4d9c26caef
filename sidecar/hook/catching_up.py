"""Takes from the client's transcript what no hook was told."""

import os
from contextlib import suppress

from sidecar.clients.table import stored_session, transcript_reader
from sidecar.hook.context import HookContext
from store.sessions.events import Compacted, Event, Started
from store.sessions.storage import operations
from store.sessions.storage.journal import JournalError
from store.sessions.storage.operations import Folded


def read_transcript(hook: HookContext) -> None:
    """Brings the journal up to the transcript, if the client keeps one that we can read."""
    path, client = hook.input.transcript, hook.envelope.client
    if os.path.isfile(path) and (reader := transcript_reader(client)):
        from sidecar.capture.transcripts.catchup import TranscriptFile, catch_up

        with suppress(JournalError):
            catch_up(hook.journal, hook.key, TranscriptFile(path, client, reader))
    elif not hook.key.agent_id and any(map(_has_a_past, hook.input.events)):
        with suppress(JournalError, OSError):
            if stored := stored_session(client, hook.key.session_id):
                from sidecar.capture.transcripts.importing import complete_session

                complete_session(hook.journal, client, stored)


def _has_a_past(event: Event) -> bool:
    """Tells the few moments that are worth reading a whole session for."""
    return isinstance(event, Compacted) or (isinstance(event, Started) and event.source in ("resume", "fork"))


def last_answer(hook: HookContext) -> str:
    """Returns the message that has just ended the turn, if the client's transcript holds it in time."""
    if hook.input.transcript and (reader := transcript_reader(hook.envelope.client)):
        with suppress(OSError):
            return reader.last_answer(hook.input.transcript)
    return ""


def caught_up_session(hook: HookContext) -> Folded:
    """Reads the transcript, and then loads the session."""
    read_transcript(hook)
    return hook.journal.run(operations.load(hook.project, hook.key, checkpoints_later=True))
