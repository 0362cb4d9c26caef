"""Finds gemini-cli's chats, in one folder for each project."""

import os
from collections.abc import Iterator, Sequence
from glob import escape, glob
from hashlib import sha256

from sidecar.capture.payloads import text
from sidecar.capture.transcripts.stored import StoredSession, opening_records
from sidecar.clients.gemini.transcript import READER


def stored_sessions(roots: Sequence[str]) -> Iterator[StoredSession]:
    """Also knows the folders of earlier versions, which are named by a hash of the project's path and nothing else."""
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    hashed = {sha256(os.fsencode(root)).hexdigest(): root for root in roots}
    for path in sorted(glob(os.path.join(escape(home), ".gemini", "tmp", "*", "chats", "session-*.json*"))):
        project = os.path.basename(os.path.dirname(os.path.dirname(path)))
        if path.endswith((".json", ".jsonl")) and (folder := READER.root_of([], path) or hashed.get(project)):
            session_id = text(next(opening_records(path), {}), "sessionId")
            yield StoredSession(session_id or os.path.splitext(os.path.basename(path))[0], folder, path, READER)
