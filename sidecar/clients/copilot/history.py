"""Finds Copilot CLI's sessions, which have a folder each whatever their project."""

import os
from collections.abc import Iterator, Sequence
from glob import escape, glob

from sidecar.capture.transcripts.stored import StoredSession, starting_folder
from sidecar.clients.copilot import TRANSCRIPT_NAME, home
from sidecar.clients.copilot.transcript import READER


def stored_sessions(roots: Sequence[str]) -> Iterator[StoredSession]:
    for path in sorted(glob(os.path.join(escape(home()), "session-state", "*", TRANSCRIPT_NAME))):
        yield StoredSession(os.path.basename(os.path.dirname(path)), starting_folder(path, READER), path, READER)
