"""Imports a repository's recorded conversations into a scratch journal, as `sidecar import` would."""

import io
import os
from functools import partial
from pathlib import Path

from replays.conversations.checkpoints import Checkpoints, Conversation
from sidecar.capture.payloads import Payload
from sidecar.capture.transcripts.importing import import_session
from sidecar.capture.transcripts.records import records
from sidecar.capture.transcripts.stored import StoredSession
from sidecar.clients.table import CLIENTS, transcript_reader
from store.project import Project, path_key
from store.sessions.storage.journal import Journal

UNKNOWN_FOLDER = "/unknown"


def imported(repository: Path, scratch: Path, *, with_symbols: bool) -> Project:
    """Returns a project without files whose journal holds the conversations. What `scratch` already has is kept."""
    root = scratch.resolve() / path_key(str(repository.resolve()))
    root.mkdir(parents=True, exist_ok=True)
    project, finished = Project(str(root), str(root), str(scratch.resolve() / "state")), root / "imported"
    if not finished.exists():
        with Checkpoints(repository) as checkpoints, Journal(project) as journal:
            for conversation in checkpoints.conversations():
                if stored := _stored(conversation):
                    import_session(journal, conversation.client, stored, with_symbols=with_symbols)
        finished.touch()
    return project


def _stored(conversation: Conversation) -> StoredSession | None:
    """Describes a conversation as its client's package would, if there is one that reads transcripts."""
    reader = transcript_reader(conversation.client) if conversation.client in CLIENTS else None
    if reader is None:
        return None
    lines: list[Payload | None] = [record.fields for record in records(io.BytesIO(conversation.transcript))]
    folder = reader.root_of(list(filter(None, lines)), os.devnull) or UNKNOWN_FOLDER
    return StoredSession(conversation.session.id, folder, conversation.session.blob, reader, partial(iter, lines))
