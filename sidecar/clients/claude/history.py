"""Finds Claude Code's transcripts: one folder for each starting directory, and in it one file for each session."""

import os
from collections.abc import Iterator, Sequence
from glob import escape, glob

from sidecar.capture.transcripts.stored import StoredSession, starting_folder
from sidecar.clients.claude.transcript import READER


def stored_sessions(roots: Sequence[str]) -> Iterator[StoredSession]:
    """Goes by what the records say, since two directories can have the same folder's name."""
    home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(os.path.expanduser("~"), ".claude")
    for folder in sorted(glob(os.path.join(escape(home), "projects", "*", ""))):
        names = [name for name in sorted(glob("*.jsonl", root_dir=folder)) if not name.startswith("agent-")]
        began = {name: starting_folder(folder + name, READER) for name in names}
        usual = next(filter(None, began.values()), "") or next((r for r in roots if _is_named_after(folder, r)), "")
        for name in names:
            yield StoredSession(name.removesuffix(".jsonl"), began[name] or usual, folder + name, READER)


def _is_named_after(folder: str, root: str) -> bool:
    spelled = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in root)
    return os.path.basename(os.path.dirname(folder)) == spelled
