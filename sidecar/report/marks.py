"""Decides which files a session marks on the graph: those that it edited, put back, read or may need."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from hints.ranking.ranker import suggest
from hints.summary.section import SectionContext
from sidecar.report.changes import ChangedFile
from sidecar.report.history import DatedEvent
from store.code.query.reader import LAST_LINE
from store.sessions.events import Read

RELATED = 5
Mark = Literal["edited", "reverted", "read", "related"]


class FileMark(NamedTuple):
    state: Mark
    note: str
    symbols: Sequence[str]
    """These are the keys of the symbols that have the file's state."""
    ranges: Sequence[Sequence[int]]
    """These are the lines that were read."""


def marks_of(
    context: SectionContext, history: Sequence[DatedEvent], changes: Sequence[ChangedFile]
) -> dict[str, FileMark]:
    """Marks files by path. Reads come from the journal, since a session forgets the oldest and lacks its subagents'."""
    ranges: dict[str, list[Sequence[int]]] = {}
    read_by_parent = set()
    for _, agent, event, *_ in history:
        if isinstance(event, Read):
            known = ranges.setdefault(event.path, [])
            known += [lines for lines in [event.lines or (1, LAST_LINE)] if lines not in known]
            read_by_parent |= set() if agent else {event.path}
    marks = {
        path: FileMark("read", "" if path in read_by_parent else "by a subagent", [], lines)
        for path, lines in ranges.items()
    }
    for file in changes:
        state: Mark = "reverted" if file.state == "reverted" else "edited"
        note = ", ".join([*[file.state] * (file.state != state), *file.remarks])
        marks[file.path] = FileMark(state, note, list(file.symbols), ranges.get(file.path, []))
    opened_by_others = len(marks.keys() - context.session.files.opened.keys())
    suggested = suggest(context.session, context.code, RELATED + opened_by_others)
    related = [each for each in suggested if each.path not in marks][:RELATED]
    return marks | {
        each.path: FileMark("related", each.reason, [each.symbol] * bool(each.symbol), []) for each in related
    }
