"""Gathers the user's standing rules, those of this session and those kept from earlier ones, and words them."""

from hints.quoting import quoted
from store.memory.model import Memory, Note, note_prefix
from store.sessions.parts.rules import StandingRule
from store.sessions.session import Session

LONGEST_QUOTATION = 2000
"""This is more than any sentence or note that is kept, so none is ever cut."""


def earlier_rules(session: Session, memory: Memory | None) -> list[Note]:
    """Returns the rules that are kept as notes and were not given in this session, the oldest first."""
    notes = [note for note in memory.written() if note.is_rule] if memory else []
    own = {rule["text"] for rule in session.rules.kept} if notes else set()
    return [note for note in reversed(notes) if note.text not in own]


def rule_entry(rule: StandingRule) -> str:
    return ("Later: " if rule["changes"] else "") + quoted(rule["text"], LONGEST_QUOTATION)


def rule_note_entry(note: Note) -> str:
    return f"{note_prefix(note.id)}from an earlier session): {quoted(note.text, LONGEST_QUOTATION)}"
