"""Gathers the user's standing rules, those of this session and those kept from earlier ones, and words them."""

from hints.quoting import quoted
from hints.tokens import estimate
from hints.wording import counted, from_session
from store.memory.model import Memory, Note, note_prefix
from store.sessions.parts.rules import StandingRule
from store.sessions.session import Session

LONGEST_QUOTATION = 2000
"""This is more than any sentence or note that is kept, so none is ever cut."""
BRIEFING_TOKENS = 700
EARLIER_RULES_TOKENS = 600


def earlier_rules(session: Session, memory: Memory | None) -> list[Note]:
    """Returns the rules that are kept as notes and were not given in this session, the oldest first."""
    notes = [note for note in memory.written() if note.is_rule] if memory else []
    own = {rule["text"] for rule in session.rules.kept} if notes else set()
    return [note for note in reversed(notes) if note.text not in own]


def rule_entry(rule: StandingRule, session: Session) -> str:
    source = from_session(session.lineage.of_turn(rule["turn"]))
    return ("Later: " if rule["changes"] else "") + quoted(rule["text"], LONGEST_QUOTATION) + source


def rule_note_entry(note: Note) -> str:
    return f"{note_prefix(note.id)}from an earlier session): {quoted(note.text, LONGEST_QUOTATION)}"


def briefing(parent: Session, memory: Memory) -> tuple[str, list[str]]:
    """Returns the text that gives a subagent the user's rules, and those of them that its parent's session holds."""
    chosen, room = set(), BRIEFING_TOKENS
    for rule in parent.rules.by_worth():
        if (room := room - estimate(rule_entry(rule, parent))) >= 0:
            chosen.add(rule["text"])
    shown = [rule for rule in parent.rules.kept if rule["text"] in chosen and rule["changed_by"] in ("", *chosen)]
    notes = earlier_rules(parent, memory)
    entries = [*map(rule_note_entry, latest_that_fit(notes)), *(rule_entry(rule, parent) for rule in shown)]
    rest = len(notes) + len(parent.rules.kept) + parent.rules.forgotten - len(entries)
    heading = "The user gave these standing rules, in order (a later one overrides). They hold for your work too:"
    lines = [heading, *(f"- {entry}" for entry in entries), *([f"Left out: {counted(rest, 'rule')}."] if rest else [])]
    return "\n".join(lines) if entries else "", [rule["text"] for rule in shown]


def latest_that_fit(notes: list[Note]) -> list[Note]:
    """Returns the last of these rules, as many as their budget holds."""
    room = EARLIER_RULES_TOKENS
    return [note for note in reversed(notes) if (room := room - estimate(rule_note_entry(note))) >= 0][::-1]
