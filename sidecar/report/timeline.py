"""Describes a session for the report: the files that it marks on the graph, and its timeline."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from hints.ranking.ranker import Suggestion, suggest
from store.code.model.view import CodeView
from store.code.query.reader import LAST_LINE
from store.sessions import events
from store.sessions.session import Session
from store.sessions.storage.entries import Entry
from store.sessions.storage.operations import SessionInfo

RELATED = 5
MAX_TIMELINE = 2000
MAX_TEXT = 600
LANDMARKS = ("prompt", "compaction", "hint", "edit")
"""A long timeline keeps these kinds when it drops the rest of its oldest part."""


class TimelineEntry(NamedTuple):
    time: str
    kind: str
    text: str
    path: str = ""


class FileMark(NamedTuple):
    state: str
    """This is `edited`, `read` or `related`."""
    note: str
    symbols: Sequence[str]
    """These are the keys of the symbols that were edited or are suggested."""
    ranges: Sequence[Sequence[int]]
    """These are the lines that were read."""


class SessionView(NamedTuple):
    session_id: str
    client: str
    started: str
    marks: dict[str, FileMark]
    timeline: list[TimelineEntry]
    timeline_left_out: int
    counts: dict[str, int]
    """Counts the timeline's entries by kind, and the files by state."""


def session_view(info: SessionInfo, session: Session, entries: Sequence[Entry], code: CodeView) -> SessionView:
    ordered = sorted(entries, key=lambda entry: entry.at)
    every = [
        TimelineEntry(
            _time(entry.at, "%H:%M"), kind, text[:MAX_TEXT] + "…" * (len(text) > MAX_TEXT), getattr(event, "path", "")
        )
        for entry in ordered
        for event in entry.events
        for kind, text in filter(None, [_timeline_text(event)])
    ]
    by_worth = sorted(range(len(every)), key=lambda position: (every[position].kind in LANDMARKS, position))
    timeline = [every[position] for position in sorted(by_worth[-MAX_TIMELINE:])]
    marks = _marks(session, ordered, suggest(session, code, RELATED))
    counts = Counter(moment.kind for moment in every if moment.kind != "read") + Counter(
        m.state for m in marks.values()
    )
    started = _time(info.started, "%Y-%m-%d %H:%M")
    return SessionView(info.key.session_id, info.client, started, marks, timeline, len(every) - len(timeline), counts)


def _marks(session: Session, entries: Sequence[Entry], related: Sequence[Suggestion]) -> dict[str, FileMark]:
    """Returns the mark of each file that the session read, edited or may need.

    Reads come from the journal, since a session forgets the oldest.
    """
    ranges: dict[str, list[Sequence[int]]] = {}
    for event in (event for entry in entries for event in entry.events if isinstance(event, events.Read)):
        known = ranges.setdefault(event.path, [])
        known += [lines for lines in [event.lines or (1, LAST_LINE)] if lines not in known]
    marks = {
        path: FileMark(
            "edited", ", ".join(edit["symbols"]) or edit["change"], list(edit["symbols"]), ranges.get(path, [])
        )
        for path, edit in session.edits.files.items()
    }
    marks |= {path: FileMark("read", "", [], lines) for path, lines in ranges.items() if path not in marks}
    suggested = (each for each in related if each.path not in marks)
    return marks | {each.path: FileMark("related", each.reason, [each.symbol], []) for each in suggested}


def _timeline_text(event: events.Event) -> tuple[str, str] | None:
    """Returns the kind and the words of what belongs on a timeline."""
    match event:
        case events.Prompted(text=text):
            return "prompt", text
        case events.Answered(subject=question, text=text):
            return "prompt", f"{text} (in answer to: {question})"
        case events.Read(path=path, lines=lines):
            return "read", f"{path}:{lines[0]}-{lines[1]}" if lines else path
        case events.Edited(path=path, change=change, symbols=symbols):
            return "edit", f"{path} ({', '.join(symbol.key for symbol in symbols if symbol.key) or change})"
        case events.Searched(query=query):
            return "search", query
        case events.Queried(tool=tool, subject=subject):
            return "query", f"{tool} {subject}"
        case events.Ran(command=command, failed=failed):
            return "failed" if failed else "command", command
        case events.Hinted(text=text):
            return "hint", text
        case events.Compacted():
            return "compaction", "Context compacted"
        case events.Recovered(tokens=tokens):
            return "summary", f"Place restored in {tokens} tokens"
        case events.Rewound():
            return "rewind", "Conversation taken back to an earlier prompt"
    return None


def _time(seconds: float, layout: str) -> str:
    return datetime.fromtimestamp(seconds).strftime(layout)
