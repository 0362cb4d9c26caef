"""Brings up what earlier sessions left behind, when its code is touched or the prompt or a failure calls for it."""

from collections.abc import Iterator

from hints.notes import matching, touched_by, touched_paths, wording
from hints.situation import Hint, Situation
from store.memory.model import Memory, Note
from store.sessions.events import Edited, Prompted, Ran

RULE = "note"
"""This rule's keys are the ids of the notes in one hint, joined by commas."""
MOST_NOTES = 3
SHORT_TEXT = 140
"""This many characters are shown of a note that does not fit the budget whole."""


def remembered(situation: Situation) -> Iterator[Hint]:
    """Yields as many notes as fit. In quiet mode it gives only constraints and remedies."""
    memory = situation.sources.memory
    if memory is None:
        return
    said = {number for key in situation.session.advice.keys_of(RULE) for number in key.split(",")}
    quiet = situation.settings.hints == "quiet"
    found = {
        note.id: note for note in _relevant(situation, memory, said) if str(note.id) not in said and not note.is_rule
    }
    notes = [note for note in found.values() if not quiet or note.kind in ("constraint", "fix", "error")][:MOST_NOTES]
    for count in range(len(notes), 0, -1):
        shown = notes[:count]
        files = tuple(path for note in shown for path in note.files)
        yield Hint(",".join(str(note.id) for note in shown), "\n".join(map(wording, shown)), files)
    if notes:
        yield Hint(str(notes[0].id), wording(notes[0], SHORT_TEXT))


def _relevant(situation: Situation, memory: Memory, said: set[str]) -> Iterator[Note]:
    ran, prompt = situation.latest(Ran), situation.latest(Prompted)
    if ran:
        overcome, fixes = _overcome(ran, situation, memory), _remedies(ran, memory) if ran.failed else []
        # A note on the very error outranks one on the command, unless the two tell of one occasion.
        yield from [fix for fix in fixes if not overcome or fix.session_id == overcome[0].session_id] or overcome
    if paths := touched_paths(situation.events):
        yield from touched_by(situation.events, memory.written(paths))
    if prompt:
        yield from matching(prompt.text, memory.written())
    asks_for_tests = prompt is not None and " test" in f" {prompt.text.lower()}"
    has_edited = situation.latest(Edited) is not None
    if (asks_for_tests or has_edited) and not situation.session.commands.test_runs:
        yield from _safe([note for note in memory.learned("test")[:1] if str(note.id) not in said])


def _safe(notes: list[Note]) -> list[Note]:
    """Cuts each command in learned notes down to what may be offered again. Older versions kept whole lines."""
    if not notes:
        return []
    from store.sessions.commands.remedies import bare

    safe = []
    for note in notes:
        parts = note.text.split("`")
        parts[1::2] = map(bare, parts[1::2])
        if all(parts[1::2]):
            safe.append(note._replace(text="`".join(parts), subject=bare(note.subject)))
    return safe


def _remedies(ran: Ran, memory: Memory) -> list[Note]:
    fixes = _safe(memory.learned("fix"))
    if not fixes:
        return []
    from store.sessions.commands.remedies import bare, is_misuse

    command = bare(ran.command)
    exact = [note for note in fixes if note.subject == command]
    if exact or not is_misuse(ran.error, ran.exit_code):
        return exact
    return [note for note in fixes if note.subject.split()[:1] == command.split()[:1]][:1]


def _overcome(ran: Ran, situation: Situation, memory: Memory) -> list[Note]:
    """Finds how another session overcame the error that this command has just met."""
    lessons = situation.session.lessons
    met = [error for error in lessons.errors[-1:] if not error["commands"] and ran.command.startswith(error["command"])]
    keys = [key for error in met for key in reversed(error["keys"])]
    if not keys or any(key in lessons.overcome for key in keys):
        return []
    notes = {note.subject: note for note in memory.learned("error")}
    return [notes[key] for key in keys if key in notes][:1]
