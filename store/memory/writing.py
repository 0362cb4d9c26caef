"""Writes notes. A repeat is merged, a conflict is reported, and a replaced note retires."""

from typing import NamedTuple

from store.errors import SidecarError
from store.memory import rows
from store.memory.anchors import AnchorFinder
from store.memory.model import PRIOR, Anchor, Note, Origin, WrittenKind
from store.memory.notebook import Notebook
from store.memory.similarity import WordWeights, conflicts, keywords, repeats
from store.project import Project
from store.redaction import redact

LONGEST_NOTE = 2000
WRITER_BUSY_TIMEOUT_SECONDS = 5
"""How long a note's writer waits for the lock. It has no spool to fall back on, and more time than a hook."""


class NoteDraft(NamedTuple):
    text: str
    kind: WrittenKind | None
    """The kind, or None for that of the note that it edits or replaces, and otherwise a lesson."""
    anchor: Anchor | None
    origin: Origin
    at: float
    session_id: str = ""
    replaces: str = ""


class SavedNote(NamedTuple):
    note: Note
    merged: bool
    replaced: Note | None
    conflicting: list[Note]
    neighbours: list[Note]
    """The other notes on the same code. Words alone do not reveal every conflict, so the writer sees these too."""


def save(notebook: Notebook, draft: NoteDraft) -> SavedNote:
    """Saves a new note, or merges it into one that says the same, and reports the notes that it may conflict with."""
    text = _checked(draft.text)
    replaced = notebook.note(draft.replaces) if draft.replaces else None
    anchor = draft.anchor or (_refreshed(notebook.journal.project, replaced) if replaced else None)
    new = Note(
        0,
        draft.kind or _kind_of(replaced),
        text,
        draft.origin,
        draft.session_id,
        draft.at,
        draft.at,
        anchor=anchor,
        location=anchor,
    )
    active = notebook.active([anchor.path] if anchor else [])
    others = [note for note in active if not note.is_retired and not (replaced and note.id == replaced.id)]
    weights = WordWeights(keywords(note.text) for note in others if note.kind == new.kind)
    same_thing = [note for note in others if _about(note) == _about(new)]
    twin = next((note for note in same_thing if note.kind == new.kind and repeats(text, note.text, weights)), None)
    if twin:
        new = _merged(twin, new)
        notebook.journal.run(rows.rewrite(new))
    else:
        new = new._replace(id=notebook.journal.run(rows.insert(new)))
    if replaced:
        notebook.journal.run(rows.replace(replaced.id, new.id))
    rivals = [
        note for note in others if note is not twin and overlap(note, new) and conflicts(text, note.text, weights)
    ]
    neighbours = [note for note in same_thing if anchor and note is not twin and note not in rivals]
    return SavedNote(new, twin is not None, replaced, rivals, neighbours)


def edit(notebook: Notebook, old: Note, draft: NoteDraft) -> Note:
    """Rewrites a note and anchors it anew, since whoever edits a note vouches for it against the code as it is now."""
    new = old._replace(text=_checked(draft.text), kind=draft.kind or _kind_of(old), origin=draft.origin)
    if old.origin == "imported" and new.text == old.text:  # The words are still another's.
        new = new._replace(origin=old.origin)
    new = new._replace(confirmed=draft.at, anchor=draft.anchor, location=draft.anchor)
    notebook.journal.run(rows.rewrite(new))
    return notebook.note(new.id)


def rate(notebook: Notebook, note: Note, *, helpful: bool) -> Note:
    notebook.journal.run(rows.rate(note.id, helpful))
    return notebook.note(note.id)


def anchor_at(project: Project, path: str, key: str = "") -> Anchor:
    """Returns an anchor for a file, folder or symbol.

    A symbol that cannot be found again by parsing its file, such as a route, is tied to that file.
    """
    finder = AnchorFinder(project)
    location = finder.at(path, key) or finder.at(path, "")
    if location is None:
        raise SidecarError(f"{path[:200]!r} does not exist. Name a file, folder or symbol, or nothing for the project.")
    return location


def fresh_anchor(project: Project, note: Note) -> Anchor | None:
    """Returns an anchor for the note's code as it is now. Code that is gone stays as it was last seen."""
    return note.location and (AnchorFinder(project).at(note.location.path, note.location.key) or note.anchor)


def _kind_of(note: Note | None) -> WrittenKind:
    """Returns the kind that a rewritten note takes. A learned note becomes a lesson of whoever rewrites it."""
    return note.kind if note and (note.kind == "decision" or note.kind == "constraint") else "lesson"


def _refreshed(project: Project, replaced: Note) -> Anchor | None:
    return None if replaced.state == "gone" else fresh_anchor(project, replaced)


def _checked(text: str) -> str:
    if not text.strip():
        raise SidecarError("A note needs `text`: what a later session should know, in a sentence or two.")
    if len(text) > LONGEST_NOTE:
        raise SidecarError(f"A note holds {LONGEST_NOTE:,} characters and this has {len(text):,}. Shorten or split it.")
    return redact(text.strip())


def _merged(old: Note, new: Note) -> Note:
    """Merges a repeat into a note, keeping the fuller wording, the more trusted origin, and the code as it is now.

    An imported wording gives way, or it would pass for that of the repeat's writer.
    """
    wordings = [new.text] if old.origin == "imported" else [old.text, new.text]
    return old._replace(
        text=max(wordings, key=lambda text: len(keywords(text))),
        origin=max(old.origin, new.origin, key=PRIOR.__getitem__),
        confirmed=new.confirmed,
        confirmations=old.confirmations + 1,
        anchor=new.anchor,
        location=new.location,
    )


def _about(note: Note) -> str:
    return note.location.name if note.location else ""


def overlap(one: Note, other: Note) -> bool:
    """Tells whether one note is about the same thing as the other or a part of it. The project holds everything."""
    outer, inner = sorted((_about(one), _about(other)), key=len)
    return not outer or inner == outer or inner.startswith((f"{outer}/", f"{outer}::", f"{outer}."))
