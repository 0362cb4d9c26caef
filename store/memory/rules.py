"""Keeps as notes the rules that say they outlast their session, and retires those that the user takes back."""

from typing import NamedTuple

from store.memory import rows
from store.memory.model import RULE_SUBJECT, Note
from store.memory.similarity import WordWeights, conflicts, keywords
from store.memory.tombstones import was_note_forgotten
from store.project import path_key
from store.sessions.parts.rules import LastingWord, takes_back
from store.sessions.storage.entries import storable
from store.sessions.storage.journal import Journal


class RuleChange(NamedTuple):
    kept: Note | None = None
    retired: tuple[Note, ...] = ()


def take_word(journal: Journal, word: LastingWord, session_id: str, now: float, *, is_live: bool) -> RuleChange:
    """Applies one of the user's sentences to the notes.

    A sentence that is not `is_live` comes from a transcript and may be old, so it never brings back a note that was
    forgotten or retired, and never retires one that another session wrote.
    """
    known = journal.run(rows.of_rules(path_key(journal.project.root)))
    standing = [note for note in known if note.is_rule and not note.replaced_by]
    reachable = [note for note in standing if is_live or note.session_id == session_id]
    if not word["is_rule"]:
        retired = [note for note in reachable if note.text in word["withdrawn"] or takes_back(word["text"], note.text)]
        for note in retired:
            journal.run(rows.replace(note.id, note.id))
        return RuleChange(None, tuple(retired))
    subject = RULE_SUBJECT + path_key(storable(" ".join(word["text"].lower().rstrip(".!").split())))
    twins = [note for note in known if note.subject == subject]
    if any(not note.replaced_by for note in twins):
        return RuleChange()
    if not is_live and (twins or was_note_forgotten(journal.project, subject)):
        return RuleChange()
    note = Note(0, "constraint", word["text"], "user", session_id, now, now, subject)
    note = note._replace(id=journal.run(rows.insert(note)))
    weights = WordWeights(keywords(each.text) for each in standing)
    retired = [old for old in reachable if _reverses(note.text, old.text, weights)]
    for old in retired:
        journal.run(rows.replace(old.id, note.id))
    return RuleChange(note, tuple(retired))


def _reverses(new: str, old: str, weights: WordWeights) -> bool:
    """Tells whether a new rule has an old one's words and the opposite sense. Two that merely look alike both stay."""
    framing = {*keywords("from now on going forward in this project repo always never ever not don't do")}
    return {*keywords(new)} - framing == {*keywords(old)} - framing and conflicts(new, old, weights)
