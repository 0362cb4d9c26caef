"""Journals the agent's answer, and asks the client's summariser to keep the rest of its conclusions."""

from sidecar.capture.answers import replied
from sidecar.hook.context import HookContext
from sidecar.hook.recording import record
from store.project import current_branch
from store.sessions.events import Branched

SUMMARY_REQUEST = (
    "Session Sidecar restores the user's requests, the edited files, failing tests, the branch and commits afterwards. "
    "Above all, keep what only you know:\n"
    "- what you found out, with the file, line or value that shows it, and what you ruled out;\n"
    "- what was decided and why, and any numbered list or options that the user may still refer to;\n"
    "- the step that you were in the middle of, and the steps that remain;\n"
    "- whatever had to be done specially to build or test."
)
"""The user sees this after a manual compaction, and it stays in the context, so it is short."""


def record_answer(hook: HookContext) -> bool:
    """Journals the turn's last message and the branch. Returns False if another installation got there first.

    It runs at every turn's end, so it starts no program, and opens a transcript only if the payload lacks the message.
    """
    if not hook.input.answer:
        from sidecar.hook.catching_up import last_answer

        hook.input = hook.input._replace(answer=last_answer(hook))
    branch = current_branch(hook.project.root)
    return record(hook, [*replied(hook.input.answer), *([] if branch is None else [Branched(branch)])])


def summary_request(hook: HookContext) -> str:
    """Returns the lines for the client's summariser, unless another installation gives them."""
    return SUMMARY_REQUEST if record(hook, []) else ""
