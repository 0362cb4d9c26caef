"""Takes back a warning of broken code that the agent had already mended when it read it.

A model may make several edits in one reply, and reads what we said of each only after the last. So a warning about the
first, such as a missing import, reaches it when the second has added that import.
"""

import os
from collections.abc import Sequence

from hints.tokens import estimate
from sidecar import LABEL
from sidecar.clients.table import transcript_reader
from sidecar.hook.context import HookContext
from sidecar.hook.recording import record_derived
from store.sessions.events import Event, Hinted, Reshaped
from store.sessions.session import Session

WARNED = "warned of"
"""The mark that holds, for each change that is still broken, the id of the call after which we last said so."""


def withdrawal(hook: HookContext, session: Session, events: Sequence[Event]) -> str:
    """Notes the warnings that a call's events cause, and withdraws those that they end within the same reply."""
    changes = {f"{each.path}::{each.key}": each for each in events if isinstance(each, Reshaped)}
    if not (changes and hook.input.origin and hook.input.transcript):
        return ""
    before: dict[str, str] = hook.journal.mark(hook.key, WARNED) or {}
    warned = {name: call for name, call in before.items() if name in session.contracts.unmended}
    mended = {name: call for name, call in before.items() if name in changes and name not in warned}
    warned |= {name: hook.input.origin for name, change in changes.items() if change.is_news and change.misfits}
    if warned != before:
        hook.journal.set_mark(hook.key, WARNED, warned or None)
    together = _calls_of_this_reply(hook) if mended else set()
    overtaken = [changes[name] for name, call in mended.items() if call in together]
    # A file's errors are withdrawn by its name alone, so none may be left of any kind.
    faulty = {each.path for each in session.contracts.open() if each.check} if overtaken else set()
    if not (overtaken := [each for each in overtaken if not (each.check and each.path in faulty)]):
        return ""
    from hints.rules.breakage import withdrawn

    text = withdrawn(overtaken)
    record_derived(hook, session, [Hinted("mended", hook.input.origin, text, tokens=estimate(text))])
    return f"{LABEL} {text}"


def _calls_of_this_reply(hook: HookContext) -> set[str]:
    if not (reader := transcript_reader(hook.envelope.client)):
        return set()
    path = hook.input.transcript
    if hook.key.agent_id:
        path = reader.subagent_transcripts(path).get(hook.key.agent_id, "")
    try:
        return reader.calls_made_with(path, hook.input.origin) if os.path.isfile(path) else set()
    except OSError:
        return set()
