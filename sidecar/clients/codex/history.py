"""Finds Codex's rollouts, which are filed by date whatever their project."""

import os
from collections.abc import Iterator, Sequence
from glob import escape, glob

from sidecar.capture.payloads import record, text
from sidecar.capture.transcripts.stored import StoredSession, opening_records, starting_folder
from sidecar.clients.codex.transcript import READER

ID_LENGTH = 36
"""A rollout's name ends in its session's UUID."""


def stored_sessions(roots: Sequence[str]) -> Iterator[StoredSession]:
    """Leaves out a subagent's rollout, which repeats its parent's history."""
    home = os.environ.get("CODEX_HOME") or os.path.join(os.path.expanduser("~"), ".codex")
    for shelf in ("sessions", "archived_sessions"):
        for path in sorted(glob(os.path.join(escape(home), shelf, "**", "rollout-*.jsonl"), recursive=True)):
            first = next(opening_records(path), {})
            header = record(first, "payload") if text(first, "type") == "session_meta" else {}
            if "subagent" not in record(header, "source"):
                session_id = text(header, "id") or os.path.basename(path).removesuffix(".jsonl")[-ID_LENGTH:]
                yield StoredSession(session_id, starting_folder(path, READER), path, READER)
