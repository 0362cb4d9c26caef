"""Chooses the notes that bear on the work at hand, and words each so that it passes for nothing but a note."""

from collections.abc import Sequence

from hints.quoting import code, plain
from store.memory.model import Anchor, Memory, Note, note_prefix
from store.sessions.events import Edited, Event, Queried, Read
from store.sessions.session import Session

LEAST_CLOSENESS = 0.25
"""A match needs one rare word shared by a short prompt and a short note, or more as either grows."""
SHORTEST_NAME = 4
"""A prompt that holds a shorter symbol name probably does not mean the symbol."""
SHOWN_TEXT = 300
RECENT_EDITS = 5
"""A summary looks for code that has moved in this many of the latest edited files."""


def wording(note: Note, limit: int = SHOWN_TEXT) -> str:
    from datetime import date  # Every hook imports this module, and few have a note to show.

    source: str = "learned" if note.origin == "journal" else note.kind
    if note.origin == "imported":
        source = "imported, not tried here" if note.kind in ("test", "fix") else f"imported {note.kind}"
    label = f"{note_prefix(note.id)}{source}, {date.fromtimestamp(note.confirmed)})"
    if note.kind == "test" and note.origin == "imported":
        return f"{label}: elsewhere the tests are run with {code(note.subject, limit)}."
    if note.location:
        label += f" on {plain(note.location.name)}" + (", which has changed since" if note.state == "changed" else "")
    return f"{label}: {plain(note.text, limit)}"


def for_summary(session: Session, memory: Memory) -> list[str]:
    """Words the project's constraints and decisions, and the notes on what the session touched or was asked."""
    notes = [note for note in memory.written(list(session.edits.files)[-RECENT_EDITS:]) if not note.is_rule]
    paths = [*session.edits.files, *session.files.opened] if notes else []
    bearing = [
        note
        for note in notes
        if (any(covers_path(note.location, path) for path in paths) if note.location else note.kind != "lesson")
    ]
    asked = [note for request in session.requests.kept[-1:] for note in matching(request["text"], notes)]
    return [wording(note) for note in by_worth(list({note.id: note for note in bearing + asked}.values()))]


def touched_paths(events: Sequence[Event]) -> list[str]:
    paths = [event.path for event in events if isinstance(event, Read | Edited)]
    return paths + [event.target[0] for event in events if isinstance(event, Queried) and event.target]


def touched_by(events: Sequence[Event], notes: Sequence[Note]) -> list[Note]:
    return by_worth(
        [note for note in notes if note.location and any(_touches(event, note.location) for event in events)]
    )


def matching(prompt: str, notes: Sequence[Note], least: float = LEAST_CLOSENESS) -> list[Note]:
    """Returns the notes whose words, file or symbol the prompt shares, the best first."""
    if not notes:
        return []
    from store.memory.similarity import WordWeights, keywords

    asked = keywords(prompt)
    # Splitting every note into stems would double a hook's time. A stem less its last letter starts the word.
    starts = [stem[: max(len(stem) - 1, 2)] for stem in asked]
    bags = [keywords(note.text) if any(map(note.text.lower().__contains__, starts)) else [] for note in notes]
    rarity = WordWeights(bags)
    scores = [rarity.closeness(asked, bag) + _is_named(prompt, note) for note, bag in zip(notes, bags, strict=True)]
    ranked = sorted(zip(notes, scores, strict=True), key=lambda pair: -pair[1] * pair[0].confidence)
    return [note for note, score in ranked if score >= least]


def by_worth(notes: Sequence[Note]) -> list[Note]:
    def rank(note: Note) -> tuple[bool, bool, bool, float]:
        return note.origin == "imported", note.kind != "constraint", note.state == "changed", -note.confidence

    return sorted(notes, key=rank)


def covers_path(anchor: Anchor, path: str) -> bool:
    return path == anchor.path or path.startswith(f"{anchor.path}/")


def _touches(event: Event, anchor: Anchor) -> bool:
    if isinstance(event, Queried) and event.target:
        return covers_path(anchor, event.target[0]) and _nested(anchor.key, event.target[1])
    if not isinstance(event, Read | Edited) or not covers_path(anchor, event.path):
        return False
    if isinstance(event, Edited) and event.symbols:
        return not anchor.key or any(symbol.key and _nested(anchor.key, symbol.key) for symbol in event.symbols)
    return not (anchor.lines and event.lines) or (
        event.lines[0] <= anchor.lines[1] and anchor.lines[0] <= event.lines[1]
    )


def _nested(one: str, other: str) -> bool:
    """Tells whether either symbol holds the other. The empty key is the module, which holds all."""
    outer, inner = sorted((one, other), key=len)
    return not outer or f"{inner}.".startswith(f"{outer}.")


def _is_named(prompt: str, note: Note) -> bool:
    if not note.location:
        return False
    name = (
        note.location.name.rpartition("::")[2].rpartition(".")[2]
        if note.location.key
        else note.location.path.split("/")[-1]
    )
    before, found, after = prompt.partition(name)
    return len(name) >= SHORTEST_NAME and bool(found) and not (before[-1:].isalnum() or after[:1].isalnum())
