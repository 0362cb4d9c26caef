"""Notes as people and scripts read them: a listing, Markdown and JSON."""

from collections.abc import Sequence
from datetime import date

from hints.quoting import plain
from store.memory.model import LEAST_CONFIDENCE, Note
from store.memory.writing import LONGEST_NOTE

HEADINGS = {
    "constraint": "Constraints",
    "decision": "Decisions",
    "lesson": "Lessons",
    "test": "Test commands that passed",
    "fix": "Commands that failed, and what worked",
    "error": "Errors that were overcome",
    "task": "Where requests ended",
}


def as_text(notes: Sequence[Note]) -> str:
    return "\n".join(f"{note.id:>4}  {_body(note)}\n      {_details(note)}" for note in notes)


def as_markdown(notes: Sequence[Note], title: str) -> str:
    lines = [f"# Notes on {plain(title)}"]
    for kind, heading in HEADINGS.items():
        items = [f"- {_body(note)} (note {note.id}: {_details(note, '`')})" for note in notes if note.kind == kind]
        lines += ["", f"## {heading}", "", *items] if items else []
    return "\n".join(lines) + "\n"


def as_record(note: Note) -> dict[str, object]:
    return {
        "id": note.id,
        "kind": note.kind,
        "text": note.text,
        "about": note.location.name if note.location else "",
        "files": list(note.files),
        "state": "replaced" if note.replaced_by else note.state,
        "origin": note.origin,
        "session_id": note.session_id,
        "created": str(date.fromtimestamp(note.created)),
        "confirmed": str(date.fromtimestamp(note.confirmed)),
        "confidence": round(note.confidence, 2),
    }


def by_kind(notes: Sequence[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: list(HEADINGS).index(note.kind))


def _body(note: Note) -> str:
    return plain(note.text + (f" → {', '.join(note.files)}" if note.files else ""), LONGEST_NOTE)


def _details(note: Note, mark: str = "") -> str:
    about = f" on {mark}{plain(note.location.name)}{mark}" if note.location else ""
    details = [
        f"{note.kind}{about}",
        "imported" if note.origin == "imported" else f"from the {note.origin}",
        "not tried here" if note.origin == "imported" and note.kind in ("test", "fix") else "",
        str(date.fromtimestamp(note.confirmed)),
        f"confidence {note.confidence:.2f}" + (" (too low to be shown)" if note.confidence < LEAST_CONFIDENCE else ""),
        {"current": "", "changed": "its code has changed", "gone": "retired: its code is gone"}[note.state],
        "withdrawn" if note.replaced_by == note.id else "",
        f"replaced by note {note.replaced_by}" if note.replaced_by not in (0, note.id) else "",
    ]
    return ", ".join(filter(None, details))
