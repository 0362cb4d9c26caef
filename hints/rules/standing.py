"""Says the user's rules again: those of earlier sessions at a start, and one that names code when that is touched."""

from collections.abc import Iterator, Sequence

from hints.quoting import plain, quoted
from hints.situation import Hint, Situation
from hints.standing import LONGEST_QUOTATION, earlier_rules, latest_that_fit, rule_note_entry
from hints.wording import counted, from_session
from store.records import NamedTuple
from store.sessions.events import Edited, Read

REMINDER = "standing_rule"
"""This rule's keys have a line for each reminder that one hint gave."""
MOST_REMINDERS = 3
MOST_EDIT_REMINDERS = 3
"""A rule about a folder is said at the edits of this many of its files in one context window."""


class Reminder(NamedTuple):
    key: str
    names: Sequence[str]
    entry: str


def from_earlier_sessions(situation: Situation) -> Iterator[Hint]:
    notes = earlier_rules(situation.session, situation.sources.memory)
    if shown := latest_that_fit(notes):
        lines = ["The user gave these rules for this project, in order (a later one overrides):"]
        lines += [f"- {rule_note_entry(note)}" for note in shown]
        if rest := len(notes) - len(shown):
            lines.append(f"Left out: {counted(rest, 'earlier rule')}, which `sidecar memory` lists.")
        yield Hint(",".join(str(note.id) for note in shown), "\n".join(lines))


def names_touched_code(situation: Situation) -> Iterator[Hint]:
    """Quotes the rules that name what was just opened or edited. Only the agent can judge whether one is broken."""
    reminders = _reminders(situation)
    said = [line for key in situation.session.advice.keys_of(REMINDER) for line in key.split("\n")] if reminders else []
    touched = [event for event in situation.events if isinstance(event, Read | Edited)]
    for event in sorted(touched, key=lambda event: isinstance(event, Read)) if reminders else ():
        is_edit = isinstance(event, Edited)
        due = {}
        for reminder in reminders:
            earlier = [line for line in said if line.startswith(f"{reminder.key} ")]
            key = f"{reminder.key} {event.path if is_edit else ''}"
            is_new = key not in earlier and len(earlier) <= (MOST_EDIT_REMINDERS if is_edit else 0)
            if is_new and any(_is_touched(name, event, situation) for name in reminder.names):
                due[key] = reminder.entry
        if keys := list(due)[-MOST_REMINDERS:]:
            path = plain(event.path)
            heading = (
                f"You edited {path}. Check that against what the user said:"
                if is_edit
                else f"On {path}, the user said:"
            )
            lines = [heading, *(f"- {due[key]}" for key in keys)]
            if rest := len(due) - len(keys):
                lines.append(f"Left out: {counted(rest, 'earlier rule')} on it; call get_session_summary.")
            yield Hint("\n".join(keys), "\n".join(lines))


def _reminders(situation: Situation) -> list[Reminder]:
    """Lists the rules that name code. One that the user may have changed comes with the later sentence."""
    session, found = situation.session, []
    if notes := earlier_rules(session, situation.sources.memory):
        from store.sessions.prose.subjects import rule_names

        found = [Reminder(f"note{note.id}", rule_names(note.text), rule_note_entry(note)) for note in notes]
    for position, rule in enumerate(session.rules.kept):
        later = f", and later {quoted(rule['changed_by'], LONGEST_QUOTATION)}" if rule["changed_by"] else ""
        if rule["names"] and not rule["is_withdrawn"]:
            source = from_session(session.lineage.of_turn(rule["turn"]))
            entry = quoted(rule["text"], LONGEST_QUOTATION) + source + later
            found.append(Reminder(f"{rule['turn']}.{position}", rule["names"], entry))
    return found


def _is_touched(name: str, event: Read | Edited, situation: Situation) -> bool:
    from store.sessions.prose.subjects import names_path, names_symbol

    if names_path(name, event.path):
        return True
    if "/" in name:
        return False
    if isinstance(event, Edited) and event.symbols:
        return any(names_symbol(name, symbol.key) for symbol in event.symbols)
    first, last = event.lines or (1, None)
    is_here = any(symbol.file_path == event.path for symbol in situation.code.symbols_named(name.rpartition(".")[2]))
    return is_here and any(
        names_symbol(name, symbol.key) for symbol in situation.code.symbols_in(event.path, first, last)
    )
