"""Takes from the client's transcript what no hook was told."""

import os
from contextlib import suppress

from sidecar.clients.table import transcript_reader
from sidecar.hook.context import HookContext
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


def caught_up_session(hook: HookContext) -> Folded:
    """Reads the transcript, and then loads the session."""
    read_transcript(hook)
    return hook.journal.run(operations.load(hook.project, hook.key, checkpoints_later=True))
