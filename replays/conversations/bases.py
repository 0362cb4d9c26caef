"""Finds the commit on which a recorded conversation began."""

import re
from collections import defaultdict
from datetime import datetime

from replays.conversations.checkpoints import Conversation
from store.git import git_output

TRAILER = re.compile(r"(?m)^\s*Entire-Checkpoint: (\w+)")
RECORDED_COMMIT = re.compile(rb'"(?:commit_hash|headCommit)": ?"([0-9a-f]{40})"')
TIME = re.compile(rb'"(?:timestamp|startTime)": ?"(\d{4}-\d\d-\d\dT[\d:.]+Z)"|"created": ?(\d{13})')


class Bases:
    """Knows every commit of a repository, and which checkpoints each carries."""

    def __init__(self, git_dir: str) -> None:
        log = git_output(git_dir, "log", "--exclude=refs/*/entire/*", "--all", "-z", "--format=%H %at %ct %P%n%B")
        self._commits: dict[str, tuple[int, str]] = {}
        """Holds when each commit was authored, and its first parent."""
        self._carriers: defaultdict[str, list[tuple[int, int, str]]] = defaultdict(list)
        for entry in filter(None, (log or b"").decode(errors="replace").split("\0")):
            head, _, message = entry.partition("\n")
            commit, authored, committed, *parents = head.split()
            self._commits[commit] = int(authored), next(iter(parents), "")
            for checkpoint in TRAILER.findall(message):
                self._carriers[checkpoint].append((int(authored), int(committed), commit))

    def base_of(self, conversation: Conversation) -> str:
        """Returns the commit that the client recorded, or else the parent of the session's first commit, or nothing.

        Commits that were authored after the session began are stepped over, as they may hold its own work.
        """
        recorded = RECORDED_COMMIT.search(conversation.transcript.partition(b"\n")[0])
        if recorded and recorded[1].decode() in self._commits:
            return recorded[1].decode()
        own = [found for checkpoint in conversation.session.checkpoints for found in self._carriers.get(checkpoint, ())]
        if not own:
            return ""
        base, began = self._commits[min(own)[2]][1], start_of(conversation)
        while base in self._commits and self._commits[base][0] > began > 0:
            base = self._commits[base][1]
        return base if base in self._commits else ""


def start_of(conversation: Conversation) -> float:
    """Returns the first time that a transcript records, or 0."""
    found = TIME.search(conversation.transcript)
    if found and found[2]:
        return int(found[2]) / 1000
    try:
        return datetime.fromisoformat(found[1].decode()).timestamp() if found else 0.0
    except ValueError:
        return 0.0
