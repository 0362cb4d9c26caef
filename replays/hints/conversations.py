"""Turns a repository's checkpoints into recordings to replay, each with its base commit and the files that it saved."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from replays.conversations.bases import Bases, start_of
from replays.conversations.checkpoints import SIGNS, Checkpoints, Conversation
from replays.conversations.edits import Replacement, replacements_by_call, rewritten
from replays.hints.checkouts import in_a_row
from replays.hints.formats import recordings_of
from replays.hints.recording import Recording, Step
from sidecar.capture.transcripts.reader import TranscriptStep
from sidecar.capture.transcripts.records import records
from sidecar.clients.detection import transcript_of
from store.git import BlobReader
from store.sessions.events import Edited, Prompted

Saved = dict[str, bytes | None]


def read_conversations(name: str, git_dir: str, limit: int | None = None) -> tuple[list[Recording], Counter[str]]:
    """Returns the recordings in the order in which they began, and how many were left out for each reason."""
    skipped: Counter[str] = Counter()
    bases, usable = Bases(git_dir), []
    with Checkpoints(Path(git_dir)) as checkpoints, closing(BlobReader(git_dir)) as blobs:
        for conversation in checkpoints.conversations():
            if conversation.client not in SIGNS:
                skipped["their client's transcripts have no reader"] += 1
            elif base := bases.base_of(conversation):
                usable.append((start_of(conversation), base, conversation._replace(transcript=b"")))
            else:
                skipped["the repository lacks their commits"] += 1
        return [
            recording._replace(repo=name)
            for _, base, each in in_a_row(sorted(usable), limit, name)
            for recording in _recordings(each._replace(transcript=checkpoints.transcript(each.session)), base, blobs)
        ], skipped


def _recordings(conversation: Conversation, base: str, blobs: BlobReader) -> Iterator[Recording]:
    lines = [record.fields for record in records(io.BytesIO(conversation.transcript))]
    name = conversation.session.id
    client, root, entries, _ = transcript_of(lines, name, with_symbols=False)
    saves = _saves(entries, replacements_by_call([dict(fields) for fields in lines if fields]), base, blobs)
    for recording in recordings_of(name, root, client, entries):
        steps: list[Step] = [
            step._replace(saved=next(saves)) if any(isinstance(event, Prompted) for event in step.events) else step
            for step in recording.steps
        ]
        yield recording._replace(steps=steps, commit=base, remembers=True)


def _saves(
    entries: Sequence[TranscriptStep], replacements: dict[str, list[Replacement]], base: str, blobs: BlobReader
) -> Iterator[Saved]:
    """Yields, at each prompt, the files that have changed since the one before."""
    texts: dict[str, str | None] = {}
    changed: Saved = {}
    for entry in entries:
        if any(isinstance(event, Prompted) for event in entry.events):
            yield changed
            changed = {}
        for edit in (event for event in entry.events if isinstance(event, Edited) and "\n" not in event.path):
            if edit.path not in texts:
                data = blobs.read(f"{base}:{edit.path}")
                texts[edit.path] = None if data is None else data.decode(errors="replace")
            old = texts[edit.path]
            new = None if edit.change == "removed" else rewritten(old, edit.path, replacements.get(entry.origin, ()))
            if new != old:
                texts[edit.path], changed[edit.path] = new, None if new is None else new.encode(errors="replace")
