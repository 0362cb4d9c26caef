"""Carries the user's standing rules further: into later sessions, and to subagents."""

from collections.abc import Sequence
from contextlib import suppress

from hints.quoting import quoted
from hints.standing import briefing
from sidecar import LABEL
from sidecar.capture.payloads import checksum
from sidecar.hook.context import OWED_BRIEFING, HookContext
from sidecar.hook.recording import record
from store.memory.notebook import Notebook
from store.sessions.events import Answered, Briefed, Event, InheritedRule, Prompted, SessionKey
from store.sessions.session import Session
from store.sessions.storage.journal import JournalError

MARK = "lasting words"
"""The sentences of this session that have been applied to the notes, as checksums."""
SHOWN_RULE = 120


def keep_lasting_rules(hook: HookContext, session: Session, events: Sequence[Event]) -> None:
    """Brings the notes up to what the user has said of later sessions, and tells the user of each change."""
    if hook.key.agent_id or hook.settings.hints == "off":
        return
    done = hook.journal.mark(hook.key, MARK) or []
    words = {checksum(f"{word['turn']} {word['text']}"): word for word in session.rules.lasting}
    if all(name in done for name in words):
        return
    from store.memory.rules import take_word

    said = " ".join(" ".join(event.text for event in events if isinstance(event, Prompted | Answered)).split())
    with suppress(JournalError):
        for name, word in words.items():
            is_live = word["turn"] == session.now.turn and word["text"].rpartition(": ")[2] in said
            if name in done:
                continue
            kept, retired = take_word(hook.journal, word, hook.key.session_id, hook.envelope.at, is_live=is_live)
            if kept:
                rule, undo = quoted(kept.text, SHOWN_RULE), f"sidecar forget --note {kept.id}"
                hook.notices.append(f"{LABEL} Kept for later sessions in this project: {rule} To undo: `{undo}`.")
            for note in retired:
                rule = quoted(note.text, SHOWN_RULE)
                hook.notices.append(f"{LABEL} No longer kept for later sessions: {rule} To undo, say it again.")
        hook.journal.set_mark(hook.key, MARK, list(words))


def brief_subagent(hook: HookContext) -> str:
    """Returns the user's rules for a subagent that is starting, and journals them as its own standing rules."""
    if hook.input.call and not hook.input.heard and hook.settings.hints != "off":
        hook.journal.set_mark(hook.key, OWED_BRIEFING, hook.input.call.name)
    if not hook.key.agent_id or hook.settings.hints == "off":
        return ""
    parent = hook.journal.session(SessionKey(hook.key.session_id))
    text, rules = briefing(parent, Notebook(hook.journal, hook.code))
    if not text or not record(hook, [Briefed(tuple(map(InheritedRule, rules)))]):
        return ""
    return f"{LABEL} {text}"


def brief_late(hook: HookContext, session: Session, starting_tool: str) -> str:
    """Returns the rules with a subagent's first tool result, in a client where it could not hear them at its start."""
    hook.journal.set_mark(hook.key, OWED_BRIEFING, None)
    if hook.input.call and hook.input.call.name == starting_tool:  # The subagent has ended without calling a tool.
        return ""
    text, _ = briefing(session, Notebook(hook.journal, hook.code))
    return text and f"{LABEL} {text}"
