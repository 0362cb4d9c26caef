"""Takes in notes from elsewhere. It only ever adds: a note that is already here is not changed in any way."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from store.memory import rows
from store.memory.anchors import AnchorFinder
from store.memory.exchange import Line, Scrubber
from store.memory.model import LEARNED_KINDS, Anchor, Note
from store.memory.notebook import Notebook
from store.memory.similarity import EXACT, SAME, SAME_TOPIC, WordWeights, conflicts, keywords, repeats
from store.memory.writing import overlap
from store.project import path_key
from store.sessions.storage.operations import Operation

SUBJECT = "imported "
"""Starts the subject of an imported written note. A hash of its line follows, which outlasts an edit or a move."""
MOST_CONFLICTS = 3
MOST_COMPARED = 10
"""How many notes with much the same words a new one is closely compared with. Only generated ones have more."""
_EVEN = WordWeights(())
"""Weights that depend on the notes at hand would change with an import, and the next one would judge differently."""


class Outcome(NamedTuple):
    """Says what became of one line's note."""

    number: int
    note: Note
    """The note as the line has it. It has an id if it was added."""
    twin: Note | None
    """The note that was already here, if this one was not added."""
    conflicting: list[Note]
    is_reworded: bool = False
    """Whether the twin says it in other words."""


class _Known(NamedTuple):
    """Holds a note with what comparing it needs, so that most pairs are ruled out by their words alone."""

    note: Note
    identity: str
    """The command or the request of a learned note, and the line that an imported one came from."""
    text: str
    words: frozenset[str]
    figures: list[str]
    places: frozenset[str]


def take_in(notebook: Notebook, lines: Sequence[Line]) -> list[Outcome]:
    """Adds the lines' notes that are new, all or none, and reports on each."""
    project = notebook.journal.project
    finder = AnchorFinder(project)
    incoming = [(line.number, _located(_named(line.note), finder)) for line in lines if line.note]
    notebook.everything()  # This brings the places of our own notes up to date.
    return notebook.journal.run(_merge(path_key(project.root), incoming, Scrubber(project)))


def _merge(tree: str, incoming: Sequence[tuple[int, Note]], scrub: Scrubber) -> Operation[list[Outcome]]:
    yield "BEGIN IMMEDIATE", {}  # Two imports at once must not both find a note to be new.
    ours = [_known(note, scrub) for note in (yield from rows.everything(tree))]
    ours.sort(key=lambda known: (bool(known.note.replaced_by), known.note.id))
    known, outcomes = list(ours), []
    for number, note in incoming:
        new = _known(note, scrub)
        if twin := _twin(known, new):
            is_other_remedy = note.kind == "fix" and twin.text != new.text
            is_reworded = twin.identity != new.identity and twin.text != new.text
            outcomes.append(Outcome(number, note, twin.note, [twin.note] if is_other_remedy else [], is_reworded))
            continue
        added = note._replace(id=(yield from rows.insert(note)))
        if added.location:
            yield from rows.set_location(tree, added.id, added.location)
        known.append(new._replace(note=added))
        outcomes.append(Outcome(number, added, None, _rivals(ours, new)))
    yield "COMMIT", {}
    return outcomes


def _named(note: Note) -> Note:
    if note.kind in LEARNED_KINDS:
        return note
    place = note.anchor[:2] if note.anchor else ()
    return note._replace(subject=SUBJECT + path_key(ascii((note.kind, note.text, place))))


def _located(note: Note, finder: AnchorFinder) -> Note:
    """Seeks a note's code here. A note that does not say what its code was is taken to be about today's."""
    if note.anchor is None:
        return note
    anchor: Anchor = note.anchor if note.anchor.size else finder.at(note.anchor.path, note.anchor.key) or note.anchor
    return note._replace(anchor=anchor, location=finder.follow(anchor, anchor, ()))


def _known(note: Note, scrub: Scrubber) -> _Known:
    text = scrub(note.text)
    places = frozenset(f"{code.path}::{code.key}" if code else "" for code in (note.anchor, note.location))
    if note.kind in LEARNED_KINDS:
        identity = f"{note.kind} {text if note.kind == 'task' else scrub(note.subject)}"
    else:
        identity = note.subject
    return _Known(note, identity, text, frozenset(keywords(text)), re.findall(EXACT[0], text), places)


def _twin(known: Sequence[_Known], new: _Known) -> _Known | None:
    same = next(
        (old for old in known if old.identity == new.identity or (old.text == new.text and _is_on_same(old, new))), None
    )
    if same or new.note.kind in LEARNED_KINDS:
        return same
    # A repeat may have more words than the other note, or fewer, but never other ones.
    alike = (
        old
        for old in known
        if (old.figures == new.figures or not (old.figures and new.figures))
        and (old.words <= new.words or new.words <= old.words)
        and old.note.kind == new.note.kind
        and _is_on_same(old, new)
        and _share(old, new, SAME)
    )
    return next((old for old in islice(alike, MOST_COMPARED) if repeats(old.text, new.text, _EVEN)), None)


def _is_on_same(old: _Known, new: _Known) -> bool:
    kinds = {old.note.kind, new.note.kind}
    return not old.places.isdisjoint(new.places) and (len(kinds) == 1 or kinds.isdisjoint(LEARNED_KINDS))


def _rivals(ours: Sequence[_Known], new: _Known) -> list[Note]:
    if new.note.kind in LEARNED_KINDS:
        return []
    written = (old for old in ours if old.note.kind not in LEARNED_KINDS and not old.note.is_retired)
    alike = (old for old in written if _share(old, new, SAME_TOPIC) and overlap(old.note, new.note))
    rivals = (old.note for old in islice(alike, MOST_COMPARED) if conflicts(new.text, old.text, _EVEN))
    return list(islice(rivals, MOST_CONFLICTS))


def _share(one: _Known, other: _Known, least: float) -> bool:
    return len(one.words & other.words) >= least * len(one.words | other.words)
