"""Reads the file for `sidecar memory import`, and words what became of its lines."""

from collections.abc import Iterator, Sequence
from itertools import islice

import click

from hints.quoting import plain
from hints.wording import counted
from store.errors import SidecarError
from store.memory.exchange import Line, read_lines
from store.memory.importing import Outcome
from store.memory.model import Note
from store.project import Project

MOST_BYTES = 16 << 20
MOST_LINES = 2000
MOST_EXPLAINED = 20
"""Further damaged lines are named by their numbers alone."""


def lines_of(project: Project, path: str, now: float) -> list[Line]:
    """Reads a file of notes, or standard input for `-`. Raises `SidecarError` if it is no such file at all."""
    name = "The input" if path == "-" else path
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise SidecarError(f"Cannot read {path}: {error.strerror}. Name a file of exported notes.") from error
    lines = [] if len(data) > MOST_BYTES else list(islice(read_lines(project, data, now), MOST_LINES + 1))
    if len(data) > MOST_BYTES or len(lines) > MOST_LINES:
        raise SidecarError(f"{name} has more than {MOST_LINES:,} lines or {MOST_BYTES >> 20} MB. Split it.")
    if lines and not any(line.note for line in lines):
        advice = f"{name} holds no note that can be taken. `sidecar memory export --format jsonl` writes such a file."
        raise SidecarError("\n".join([advice, *_damage(lines)]))
    return lines


def report(lines: Sequence[Line], outcomes: Sequence[Outcome]) -> str:
    if not lines:
        return "Imported 0 notes: the file holds none. `sidecar memory export --format jsonl` writes them."
    added = [outcome for outcome in outcomes if outcome.twin is None]
    damaged = sum(line.note is None for line in lines)
    counts = {
        "already here": len(outcomes) - len(added),
        "retired at the source": len(lines) - len(outcomes) - damaged,
        "damaged": damaged,
    }
    left_out = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    said = [f"Imported {counted(len(added), 'note')}." + (f" Left out: {left_out}." if left_out else "")]
    said += [*_damage(lines), *(sentence for outcome in outcomes for sentence in _remarks(outcome))]
    if any(outcome.conflicting for outcome in added):
        said.append("Notes that may conflict are both kept. Erase the wrong one with `sidecar forget --note ID`.")
    return "\n".join(said)


def _damage(lines: Sequence[Line]) -> Iterator[str]:
    damaged = [line for line in lines if line.note is None]
    yield from (f"Skipped line {line.number}: {line.problem}." for line in damaged[:MOST_EXPLAINED])
    if rest := damaged[MOST_EXPLAINED:]:
        spans: list[list[int]] = []
        for line in rest:
            if spans and line.number <= spans[-1][-1] + 1:
                spans[-1][1:] = [line.number]
            else:
                spans.append([line.number])
        yield f"Further lines skipped: {', '.join('-'.join(map(str, span)) for span in spans)}."


def _remarks(outcome: Outcome) -> Iterator[str]:
    note, twin = outcome.note, outcome.twin
    line = f"Line {outcome.number}" + ("" if twin else f", now note {note.id},")
    for other in outcome.conflicting:
        verb = "is left out, as it differs from" if twin else "may conflict with"
        yield f"{line} {verb} note {other.id}:\n{_both(note, other)}"
    if twin and outcome.is_reworded:
        yield f"{line} repeats note {twin.id}, whose wording stays:\n{_both(note, twin)}"
    if not twin and note.location and note.state == "gone":
        yield f"{line} is about {plain(note.location.name)}, which is not here. It is retired until that appears."


def _both(theirs: Note, ours: Note) -> str:
    label = "imported earlier" if ours.origin == "imported" else "here"
    return f"  in the file: {plain(theirs.text)}\n  {label}: {plain(ours.text)}"
