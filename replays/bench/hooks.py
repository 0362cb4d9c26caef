"""Times the installed hook command on a scripted Claude Code session, each run beside one of the floor."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from replays.bench.processes import Program
from replays.bench.workload import Subject

FLOOR = ("-I", "-c", "import json, sqlite3")
SESSION_END: dict[str, object] = {"hook_event_name": "SessionEnd", "reason": "other"}
TURN_END: dict[str, object] = {"hook_event_name": "Stop", "last_assistant_message": "I fixed the bug."}
ROUNDS_PER_WINDOW = 5
"""A new context window starts after this many rounds.

A window's hint budget runs out, after which a read costs less. Starting a new one keeps the ranker at work.
"""


def time_hooks(ours: Program, subjects: Sequence[Subject], session_id: str = "") -> dict[str, list[float]]:
    """Returns the seconds by kind of event, and for `floor`. Without a `session_id`, each window is a whole session."""
    floor = ours._replace(words=[ours.words[0], *FLOOR])
    seconds: dict[str, list[float]] = defaultdict(list)
    for number, subject in enumerate(subjects):
        common = {"session_id": session_id or f"bench-{number // ROUNDS_PER_WINDOW}", "cwd": ours.folder}
        if number % ROUNDS_PER_WINDOW == 0:
            start = {"hook_event_name": "SessionStart", "source": "compact" if session_id else "startup"}
            ours.time("hook", "claude", feed=json.dumps(common | start).encode())
        for kind, payload in _round(Path(ours.folder, subject.path), subject):
            identified = {**common, **payload, "tool_use_id": f"{kind}-{number}", "prompt_id": f"prompt-{number}"}
            seconds[kind].append(ours.time("hook", "claude", feed=json.dumps(identified).encode())[0])
        seconds["floor"].append(floor.time()[0])
        if not session_id and ((number + 1) % ROUNDS_PER_WINDOW == 0 or number + 1 == len(subjects)):
            ours.time("hook", "claude", feed=json.dumps(common | SESSION_END).encode())
    return seconds


def with_body_edit(text: str, subject: Subject) -> str:
    """Adds a space to the last line of a function."""
    lines = text.split("\n")
    old = lines[subject.last_line - 1]
    lines[subject.last_line - 1] = old[:-1] + " " + old[-1:] if old.endswith((")", "}", ";")) else old + " "
    return "\n".join(lines)


def edit_payload(file: Path, before: str, after: str) -> dict[str, object]:
    """Saves an edit, and returns what Claude Code would tell the hook of it."""
    file.write_bytes(after.encode())
    return _used("Edit", {"file_path": str(file)}, {"filePath": str(file), "originalFile": before})


def _round(file: Path, subject: Subject) -> Iterator[tuple[str, dict[str, object]]]:
    """Yields a turn that reads, edits and runs the tests twice, and then the end of a turn without edits."""
    prompt = f"Fix a bug in the code that does this: {subject.question}"
    yield "prompt", {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
    before = file.read_bytes().decode(errors="replace")
    length = before.count("\n") + 1
    shown = {"filePath": str(file), "content": before, "startLine": 1, "numLines": length, "totalLines": length}
    yield "read", _used("Read", {"file_path": str(file)}, {"type": "text", "file": shown})
    yield "edit", edit_payload(file, before, with_body_edit(before, subject))
    tests = _used("Bash", {"command": f"pytest -q -k {subject.name} | tail -5"}, {"stdout": "3 passed", "stderr": ""})
    yield "first test run", tests
    yield "command", tests
    yield "end of a turn", TURN_END
    yield "idle end of a turn", TURN_END | {"last_assistant_message": f"I changed nothing in {subject.name}."}


def _used(tool: str, given: object, response: object) -> dict[str, object]:
    return {"hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": given, "tool_response": response}
