"""Tells a client's plugin which old tool results to replace, and with what."""

from collections import defaultdict

from hints.masking import Conversation, may_mask, stubs_for
from sidecar.hook.catching_up import caught_up_session
from sidecar.hook.context import HookContext
from store.sessions.events import Event


def next_stubs(hook: HookContext, conversation: Conversation) -> dict[str, str]:
    """Returns the next batch of stubs, by their results' ids."""
    if not may_mask(conversation):
        return {}
    session = caught_up_session(hook).session
    events: defaultdict[str, list[Event]] = defaultdict(list)
    for entry in hook.journal.entries(hook.key):
        if entry.origin:
            events[entry.origin] += entry.events
    return stubs_for(conversation, session, events)
