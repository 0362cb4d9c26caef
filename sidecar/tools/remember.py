"""Implements `remember`, which keeps or rates a note and tells its writer how it sits among the others."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hints.quoting import plain
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.results import Answer, Cut, Result, Step
from sidecar.tools.lookup.symbols import find_symbol
from store.memory import writing
from store.memory.model import Anchor, Note, WrittenKind
from store.memory.notebook import Notebook
from store.sessions.storage.journal import Journal

MOST_NEIGHBOURS = 3


class ShownNote(NamedTuple):
    id: int
    kind: str
    about: str
    text: str
    confidence: float
    imported: bool

    @staticmethod
    def of(note: Note) -> "ShownNote":
        about = note.location.name if note.location else ""
        return ShownNote(note.id, note.kind, about, note.text, round(note.confidence, 2), note.origin == "imported")

    def line(self) -> str:
        kind = f"imported {self.kind}" if self.imported else self.kind
        return f"note {self.id} ({kind}, on {plain(self.about) or 'the project'})"


@dataclass(frozen=True)
class Remembered(Result):
    id: int
    status: str
    note: ShownNote
    replaced: int | None
    conflicts: Sequence[ShownNote]
    related: Sequence[ShownNote]
    ambiguity: str

    def text(self) -> str:
        lines = [f"{'Merged into' if self.status == 'merged' else 'Kept as'} {self.note.line()}."]
        if self.status == "merged":
            lines.append(f"It reads: {plain(self.note.text)}")
        if self.replaced:
            lines.append(f"It replaces note {self.replaced}.")
        if self.ambiguity:
            lines.append(f"{self.ambiguity}. For another, repeat this with about=path::name and replaces={self.id}.")
        lines += [f"May conflict with {other.line()}: {plain(other.text)}" for other in self.conflicts]
        lines += [f"On the same code, {other.line()}: {plain(other.text)}" for other in self.related]
        if self.conflicts or self.related:
            lines.append("If one of those no longer holds, repeat this call with replaces=<its id>.")
        return "\n".join(lines)


@dataclass(frozen=True)
class Rated(Result):
    rated: Sequence[ShownNote]

    def text(self) -> str:
        return "\n".join(f"The confidence of {note.line()} is now {note.confidence:.2f}." for note in self.rated)


def remember(
    context: ToolContext, text: str, kind: WrittenKind | None, about: str, replaces: str, helpful: str, unhelpful: str
) -> Answer:
    with Journal(context.project, writing.WRITER_BUSY_TIMEOUT_SECONDS) as journal:
        notebook = Notebook(journal, context.code)
        anchor, ambiguity = find_anchor(context, about)
        ratings = [(notebook.note(given), up) for given, up in ((helpful, True), (unhelpful, False)) if given]
        kept = None
        if text or not ratings:
            draft = writing.NoteDraft(text, kind, anchor, "agent", time.time(), context.key.session_id, replaces)
            kept = writing.save(notebook, draft)
        rated = [ShownNote.of(writing.rate(notebook, note, helpful=up)) for note, up in ratings]
    if kept is None:
        return Answer([Step(lambda _: Rated(rated))])
    # The subject is journalled with the session, so it holds none of the note: `forget` must find it in one place.
    return Answer([_step(kept, ambiguity)], subject=f"note {kept.note.id}")


def find_anchor(context: ToolContext, about: str) -> tuple[Anchor | None, str]:
    """Returns the file, folder or symbol that `about` names, and what was chosen if it names several."""
    if not about:
        return None, ""
    if os.path.lexists(os.path.join(context.project.root, about.replace("\\", "/"))):
        path = context.path(about)
        return (writing.anchor_at(context.project, path) if path else None), ""
    if about.lower() in ("project", "the project"):
        return None, ""
    found = find_symbol(context, about)
    return writing.anchor_at(context.project, found.symbol.file_path, found.symbol.key), found.note


def _step(kept: writing.SavedNote, ambiguity: str) -> Step:
    conflicts = [ShownNote.of(note) for note in kept.conflicting]
    related = [ShownNote.of(note) for note in kept.neighbours[:MOST_NEIGHBOURS]]
    total = len(conflicts) + len(related)

    def build(count: int) -> Remembered:
        return Remembered(
            kept.note.id,
            "merged" if kept.merged else "kept",
            ShownNote.of(kept.note),
            kept.replaced.id if kept.replaced else None,
            conflicts[:count],
            related[: max(count - len(conflicts), 0)],
            ambiguity,
            cut=Cut(count, total, unit="other notes", paged=False) if count < total else None,
        )

    return Step(build, most=total)
