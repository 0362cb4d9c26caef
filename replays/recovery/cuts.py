"""Cuts a transcript at each compaction: our summary there, the client's, and what either should have said."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hints.summary.compose import summarize
from replays.recovery.inputs import Label, Source
from sidecar.capture.payloads import Payload, items, record, text
from sidecar.capture.transcripts.reader import TranscriptStep, joined_text
from sidecar.clients.detection import transcript_of
from store.code.model.view import CodeView
from store.sessions import timeline
from store.sessions.events import Compacted, Edited, Ran, Read
from store.sessions.storage.entries import all_redacted

CLAUDE_EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")


class Touch(NamedTuple):
    path: str
    edits: bool


class Cut(NamedTuple):
    id: str
    ours: str
    theirs: str
    edited: set[str]
    """By an edit tool, before the cut."""
    edited_by_commands: set[str]
    reopened: set[str]
    """Opened before the cut and again after it."""
    rules: dict[Label, str]
    """With their words."""


def cuts_of(source: Source, labels: Sequence[Label], code: CodeView) -> Iterator[Cut]:
    transcript = transcript_of(source.lines, source.name)
    steps, lines = transcript.steps, [line for line in source.lines if line]
    positions = {text(line, "uuid"): position for position, line in enumerate(lines)}
    for position, step in enumerate(steps):
        if not any(isinstance(event, Compacted) for event in step.events):
            continue
        earlier = steps[: position + 1]
        said = lines[: positions.get(step.origin, 0)]
        if transcript.client == "claude":
            before, after = _claude_touches(said), _claude_touches(lines[len(said) :])
        else:
            before, after = _touches(earlier), _touches(steps[position:])
        prompts = {text(line, "uuid"): joined_text(record(line, "message").get("content")) for line in said}
        yield Cut(
            id=step.origin or f"{source.name}@{position}",
            ours=_recovery_text(earlier, code),
            theirs=step.summary,
            edited={touch.path for touch in before if touch.edits},
            edited_by_commands=_edited_by_commands(earlier),
            reopened={touch.path for touch in before} & {touch.path for touch in after},
            rules={
                label: prompts[label.prompt][label.start : label.end] for label in labels if label.prompt in prompts
            },
        )


def cut_after(lines: Sequence[Payload], name: str, code: CodeView, with_symbols: bool) -> Cut:
    """Cuts a transcript at its end, as if the client had compacted it there."""
    transcript = transcript_of(lines, name, with_symbols=with_symbols)
    steps = transcript.steps
    if steps and not any(isinstance(event, Compacted) for event in steps[-1].events):
        steps = [*steps, TranscriptStep(steps[-1].at + 1, "", [Compacted()])]
    touches = _claude_touches(lines) if transcript.client == "claude" else _touches(steps)
    edited = {touch.path for touch in touches if touch.edits}
    return Cut(name, _recovery_text(steps, code), "", edited, _edited_by_commands(steps), reopened=set(), rules={})


def _recovery_text(steps: Sequence[TranscriptStep], code: CodeView) -> str:
    return summarize(timeline.fold((step.at, all_redacted(step.events)) for step in steps), code)


def _edited_by_commands(steps: Sequence[TranscriptStep]) -> set[str]:
    commands = [step.events for step in steps if any(isinstance(event, Ran) for event in step.events)]
    return {event.path for events in commands for event in events if isinstance(event, Edited)}


def _claude_touches(lines: Sequence[Payload]) -> list[Touch]:
    """Straight from the records, so that the truth owes nothing to the reader that is being measured."""
    messages = [record(record(line, "data"), "message") or line for line in lines]
    blocks = [(line, block) for line in messages for block in items(record(line, "message"), "content")]
    done = {text(block, "tool_use_id") for _, block in blocks if isinstance(block, dict) and not block.get("is_error")}
    done.discard("")
    own = {id(line) for line in lines}
    return [
        Touch(text(record(block, "input"), "file_path", "notebook_path").replace("\\", "/"), name in CLAUDE_EDIT_TOOLS)
        for line, block in blocks
        if text(block, "id") in done
        and ((name := text(block, "name")) in CLAUDE_EDIT_TOOLS or (name == "Read" and id(line) in own))
    ]


def _touches(steps: Sequence[TranscriptStep]) -> list[Touch]:
    events = [event for step in steps for event in step.events]
    return [Touch(event.path, isinstance(event, Edited)) for event in events if isinstance(event, Read | Edited)]
