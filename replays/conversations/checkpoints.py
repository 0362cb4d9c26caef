"""Reads the sessions that the Entire CLI recorded on a repository's checkpoint branch, with git alone.

A checkpoint is a folder with one numbered subfolder for each session, and a session is stored again, from its
beginning, at every checkpoint. Nothing here uses the product's transcript readers, which the replays measure.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, Self

from store.errors import SidecarError
from store.git import BlobReader, git_output

BRANCH = "entire/checkpoints/v1"
TRANSCRIPT, METADATA = "full.jsonl", "metadata.json"
SIGNS = {
    "claude": b'"parentUuid"',
    "codex": b'"session_meta"',
    "copilot": b'"copilotVersion"',
    "gemini": b'"projectHash"',
    "opencode": b'"projectID"',
}
"""What each client writes in its first records. The metadata's `agent` is often a placeholder, and at times wrong."""


class Session(NamedTuple):
    id: str
    agent: str
    """As the metadata names it."""
    blob: str
    """The git object that holds its largest copy."""
    size: int
    checkpoints: tuple[str, ...]
    """The ids that its commits carry in their `Entire-Checkpoint` trailer."""


class Conversation(NamedTuple):
    session: Session
    client: str
    transcript: bytes


class Checkpoints:
    """The checkpoint branch of one repository, bare or not. Close it, or use it in a `with` statement."""

    def __init__(self, repository: Path) -> None:
        self.repository = repository
        self._blobs = BlobReader(str(repository))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._blobs.close()

    def sessions(self) -> list[Session]:
        """Lists each session once, by id, at the largest of the copies that the repository holds."""
        files = self._files()
        copies = defaultdict(list)
        for path, (blob, size) in files.items():
            folder, _, name = path.rpartition("/")
            if name != TRANSCRIPT or not size or f"{folder}/{METADATA}" not in files:
                continue
            metadata = _object(self._blobs.read(files[f"{folder}/{METADATA}"][0]) or b"")
            if isinstance(session_id := metadata.get("session_id"), str) and session_id:
                checkpoint = "".join(path.split("/")[:2])
                copies[session_id].append(
                    Session(session_id, str(metadata.get("agent", "")), blob, size, (checkpoint,))
                )
        return [
            max(each, key=lambda copy: copy.size)._replace(
                checkpoints=tuple(sorted({copy.checkpoints[0] for copy in each}))
            )
            for _, each in sorted(copies.items())
        ]

    def transcript(self, session: Session) -> bytes:
        """Returns the client's transcript as it was stored."""
        data = self._blobs.read(session.blob)
        if data is None:
            raise SidecarError(f"{self.repository} lacks the transcript of session {session.id}. Fetch {BRANCH} again.")
        return data

    def conversations(self) -> Iterator[Conversation]:
        """Yields the sessions that a person held, with their transcripts, and leaves out those of subagents."""
        for session in self.sessions():
            if not is_subagent(data := self.transcript(session)):
                yield Conversation(session, client_of(data, session.agent), data)

    def _files(self) -> dict[str, tuple[str, int]]:
        """The object and size of each file on the branch. The size is 0 for an object that the repository lacks."""
        for revision in (BRANCH, f"origin/{BRANCH}"):
            if (
                listing := git_output(str(self.repository), "ls-tree", "-r", "-l", "-z", "--full-tree", revision)
            ) is not None:
                break
        else:
            raise SidecarError(f"{self.repository} is not a git repository with the branch {BRANCH}. Fetch that first.")
        files = {}
        for row in filter(None, listing.decode(errors="replace").split("\0")):
            details, _, path = row.partition("\t")
            *_, blob, size = details.split()
            files[path] = (blob, int(size) if size.isdecimal() else 0)
        return files


def client_of(transcript: bytes, agent: str) -> str:
    """Names the client that wrote a transcript: one of `SIGNS`, or else the agent in lower case."""
    found = {at: client for client, sign in SIGNS.items() if (at := transcript.find(sign)) >= 0}
    return found[min(found)] if found else agent.lower().replace(" ", "-")


def is_subagent(transcript: bytes) -> bool:
    """Tells a Codex subagent's rollout, which repeats its parent's history and whose "user" is the parent agent."""
    payload = _object(transcript.partition(b"\n")[0]).get("payload")
    return isinstance(payload, dict) and isinstance(source := payload.get("source"), dict) and "subagent" in source


def _object(data: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(data)
    except ValueError:
        return {}
    return fields if isinstance(fields, dict) else {}
