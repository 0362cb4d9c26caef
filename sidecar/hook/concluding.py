"""The step that journals what an agent says when it is done. It runs at every turn's end, so it reads no transcript."""

from sidecar.capture.answers import replied
from sidecar.hook.context import HookContext
from sidecar.hook.recording import record


def record_answer(hook: HookContext) -> bool:
    """Journals the agent's last message of the turn. Returns False if another installation got there first."""
    return record(hook, replied(hook.input.answer))
