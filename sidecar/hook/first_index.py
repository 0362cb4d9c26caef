"""Gives hints while the first index is still being made, and steers the indexer to where the session is at work."""

from collections.abc import Sequence
from contextlib import closing

from hints.situation import Sources
from sidecar.delivery.deliver import Delivery, deliver
from sidecar.hook.context import HookContext
from store.code.index.focus import set_focus
from store.sessions.events import Event, Prompted
from store.sessions.session import Session


def deliver_early(hook: HookContext, session: Session, events: Sequence[Event], sources: Sources) -> Delivery:
    if session.trail.surveyed:
        delivery = deliver(session, events, hook.code, hook.settings, sources)
    else:
        from store.code.early.outlining import OutliningReader  # With the parser.

        with closing(OutliningReader(hook.project)) as code:
            if any(isinstance(event, Prompted) for event in events):
                code.wait_for_words()
            delivery = deliver(session, events, code, hook.settings, sources)
    suggested = (path for hint in delivery.hints for path in hint.files)
    set_focus(hook.project, [*reversed(session.files.opened), *suggested, *session.trail.leads])
    return delivery
