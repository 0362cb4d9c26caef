"""Follows Claude Code's queue of the prompts that were typed in mid-turn.

A prompt leaves the queue in one of three ways. `dequeue` makes it an ordinary message, and `popAll` gives it back to
the editor. `remove` hands it to the running turn, and earlier versions wrote no other record of that.
"""

from sidecar.capture.payloads import Payload, text

_PREFIX = "queued "
_TASK_NOTICE = '{"task_id":'
"""Some versions put the start of a background task in the same queue."""


def handed_over(line: Payload, pending: dict[str, tuple[str, Payload]]) -> str:
    """Takes in a queue operation, and returns the prompt that it gave the running turn, if no other record will.

    The queue is kept among the reader's open calls, which are read again and never stored.
    """
    operation, content = text(line, "operation"), text(line, "content")
    waiting = [key for key in pending if key.startswith(_PREFIX)]
    if operation == "enqueue":
        pending[f"{_PREFIX}{text(line, 'timestamp')} {len(waiting)}"] = ("", {"content": content})
    elif operation == "popAll":
        for key in waiting:
            del pending[key]
    elif waiting:
        named = [key for key in waiting if text(pending[key][1], "content") == content]
        _, left = pending.pop((named or waiting)[0])
        is_typed = not text(left, "content").startswith(_TASK_NOTICE)
        return text(left, "content") if operation == "remove" and not content and is_typed else ""
    return ""
