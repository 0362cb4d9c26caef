"""Words a session's history as the steps of the report's timeline, each with the code that it is about."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sidecar.report.failures import ShownFailure
from sidecar.report.history import DatedEvent
from store.sessions import events

LANDMARKS = ("prompt", "compaction", "hint", "edit", "failed", "commit")
"""A long timeline keeps these kinds when it drops the rest of its oldest part."""


class Step(NamedTuple):
    kind: str
    text: str
    path: str = ""
    lines: Sequence[int] = ()
    keys: Sequence[str] = ()
    files: Sequence[str] = ()
    """The files that a hint suggested."""
    error: str = ""
    """What a command said that failed and was no run of tests, a build or a linter."""
    failures: Sequence[ShownFailure] = ()
    at: float = 0
    agent: str = ""
    is_rewound: bool = False


def timeline_of(
    history: Sequence[DatedEvent], failures: Mapping[int, list[ShownFailure]], limit: int
) -> tuple[list[Step], int]:
    """Returns at most `limit` steps, and how many more there were. `failures` has the failed runs by position."""
    steps = [
        step._replace(at=dated.at, agent=dated.agent, is_rewound=dated.is_rewound)
        for position, dated in enumerate(history)
        if (step := _command(dated.event, failures.get(position, [])) or _step(dated.event))
    ]
    by_worth = sorted(range(len(steps)), key=lambda position: (steps[position].kind in LANDMARKS, position))
    return [steps[position] for position in sorted(by_worth[-limit:])], len(by_worth[:-limit])


def _command(event: events.Event, failures: list[ShownFailure]) -> Step | None:
    if failures:
        command = event.command if isinstance(event, events.Ran) else failures[0].command
        return Step("failed", command, failures=failures)
    if not isinstance(event, events.Ran):
        return None
    if event.failed:
        code = f"exit {event.exit_code}" if event.exit_code else "failed"
        return Step("command", event.command, error=": ".join(filter(None, [code, event.error.strip()])))
    has_passed = bool(event.runs) and all(run.failed is False for run in event.runs or ())
    return Step("passed" if has_passed else "command", event.command)


def _step(event: events.Event) -> Step | None:
    match event:
        case events.Prompted(text=text, delegated=is_task):
            return Step("task" if is_task else "prompt", text)
        case events.Answered(subject=question, text=text):
            return Step("prompt", f"{text} (in answer to: {question})")
        case events.Read(path=path, lines=lines):
            return Step("read", f"{path}:{lines[0]}-{lines[1]}" if lines else path, path, lines or ())
        case events.Edited():
            return _edit(event)
        case events.Searched(query=query):
            return Step("search", query)
        case events.Queried(tool=tool, subject=subject, target=target):
            path, key = target or ("", "")
            return Step("query", f"{tool} {subject}", path, keys=[key] * bool(key))
        case events.Committed(hash=hash_, subject=subject):
            return Step("commit", f"{hash_[:7]} {subject}".strip())
        case events.Hinted(text=text, files=files):
            return Step("hint", text, files=files)
        case events.Replied(text=text) | events.SubagentReplied(text=text):
            return Step("answer" if isinstance(event, events.Replied) else "report", text)
        case events.Compacted():
            return Step("compaction", "Context compacted")
        case events.Recovered(tokens=tokens):
            return Step("summary", f"Place restored in {tokens} tokens")
        case events.Rewound():
            return Step("rewind", "Conversation taken back to an earlier prompt")
    return None


def _edit(event: events.Edited) -> Step:
    keys = [symbol.key for symbol in event.symbols if symbol.key]
    what = {"added": "new", "removed": "deleted"}.get(event.change) or ", ".join(keys)
    text = f"{event.path} ({what})" if what else event.path
    return Step("edit", text, event.path, () if keys else event.lines or (), keys)
