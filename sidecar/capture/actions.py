"""Builds the `Activity` for each thing that every client's tools do. Adapters only pick the fields."""

from collections.abc import Callable, Iterable
from typing import get_args

from sidecar import LABEL
from sidecar.capture.activity import MAX_QUERY, Activity, Ending, Locator
from sidecar.capture.payloads import Payload, text
from store.sessions.events import (
    Change,
    Edited,
    EditedElsewhere,
    Planned,
    PlanUse,
    Prompted,
    Read,
    Searched,
    Todo,
    TodoStatus,
    UsedPlan,
)

MAX_PLAN = 40_000
MAX_TODOS = 1000
MAX_TODO = 500
MAX_MENTIONS = 20


def prompted(prompt: str, locator: Locator, *, delegated: bool = False) -> Activity:
    """Records a prompt, with a read for each `@file`, which the clients load without a tool call."""
    from sidecar.capture.prompts import storable_prompt

    prompt = "" if _is_our_continuation(prompt.strip()) else storable_prompt(prompt)
    words = [word.lstrip("(").rstrip(".,;:!?)") for word in prompt.replace("\\ ", "\0").split()]
    mentions = [word[1:].replace("\0", " ").strip('"').partition("#") for word in words if word.startswith("@")]
    reads = [
        Read(path, _mentioned_lines(lines))
        for name, _, lines in mentions[:MAX_MENTIONS]
        if (path := locator.locate(name)) and locator.is_file(path)
    ]
    return Activity([Prompted(prompt, delegated), *reads] if prompt.strip() else [])


def answered(arguments: Payload, response: object, key: Callable[[int, Payload], str]) -> Activity:
    """Records the user's answers to a question tool. `key` gives a question's name among them, from its position."""
    from sidecar.capture.prompts import answers_in

    return Activity(answers_in(arguments, response, key))


def read(path: str, lines: tuple[int, int] | None, locator: Locator) -> Activity:
    located = locator.locate(path) if path else None
    if located is None and path.endswith(".md"):
        from store.sessions.prose.plans import is_plan_file

        return Activity([UsedPlan(path, "read")] if is_plan_file(path) else [])
    return Activity([Read(located, lines)] if located else [])


def edited(path: str, change: Change, original: object, locator: Locator) -> Activity:
    located = locator.locate(path) if path else None
    if not located:
        return Activity([EditedElsewhere(path[:MAX_QUERY])] if path and located is None else [])
    return Activity([Edited(located, change)], [(located, original)] if isinstance(original, str) else [])


def searched(query: str, scope: str, found: Iterable[object], locator: Locator) -> Activity:
    located = locator.locate(scope or ".")
    hits = locator.hits(path for path in found if isinstance(path, str))
    return Activity([] if located is None else [Searched(query[:MAX_QUERY], located, hits)])


def planned(todos: list[object], field: str) -> Activity:
    """Records a whole todo list, whose entries have their text in `field` and their state in `status`."""
    entries = [
        todo(str(at), text(entry, field), text(entry, "status")) for at, entry in enumerate(todos[:MAX_TODOS], 1)
    ]
    return Activity([Planned(tuple(entry for entry in entries if entry.text), whole=True)])


def used_plan(plan: str, path: str, use: PlanUse) -> Activity:
    """Records a plan by its file and its outline. Its body is not journalled."""
    from store.redaction import redact
    from store.sessions.prose.plans import MAX_PATH, outline

    steps = "\n".join(outline(redact(plan)[:MAX_PLAN]))
    return Activity([UsedPlan(path[:MAX_PATH], use, steps)] if steps or path else [])


def todo(identifier: str, content: str, status: str) -> Todo:
    known: tuple[TodoStatus, ...] = get_args(TodoStatus)
    spelled = "cancelled" if status == "deleted" else status
    return Todo(identifier, content[:MAX_TODO], next((name for name in known if name == spelled), "pending"))


def ran(command: str, output: str, exit_code: int | None, locator: Locator, *, hides_code: bool = False) -> Activity:
    """Records a command. Without an exit code it is still running or was stopped, unless the client `hides_code`."""
    return ran_until(command, output, exit_code, locator, Ending(has_ended=hides_code or exit_code is not None))


def ran_until(command: str, output: str, exit_code: int | None, locator: Locator, ending: Ending) -> Activity:
    """Records a command of whose end the client says more than an exit code."""
    from sidecar.capture.shell.reading import command_activity

    return command_activity(command, output, exit_code, locator, ending) if command.strip() else Activity()


def reported(job: str, output: str, exit_code: int | None) -> Activity:
    """Reads the end of a command that went on in the background. `output` is empty where it was not shown."""
    from sidecar.capture.shell.reports import report_of

    report = report_of(job, output, exit_code, shows_end=exit_code is not None)
    return Activity([report] if job and (report.run or exit_code is not None) else [])


def whole_number(digits: str) -> int | None:
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None


def _is_our_continuation(prompt: str) -> bool:
    """Recognises the text with which we continued a turn, which a client may pass on as the user's next prompt."""
    if not prompt.startswith(LABEL):
        return False
    from hints.finish import LAST_LINE

    return prompt.endswith(LAST_LINE)


def _mentioned_lines(suffix: str) -> tuple[int, int] | None:
    first, _, last = suffix.replace("L", "").partition("-")
    start = whole_number(first)
    return (start, max(start, whole_number(last) or start)) if start else None
