"""Works out the text for the agent, and journals that it was said."""

import time
from collections.abc import Sequence
from contextlib import suppress

from sidecar.delivery.deliver import deliver
from sidecar.delivery.sources import sources_for
from sidecar.hook.context import HookContext
from store.sessions.events import Event
from store.sessions.storage import operations
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import JournalError
from store.sessions.storage.operations import Folded


def speak(hook: HookContext, folded: Folded, events: Sequence[Event], applied: Sequence[Event] = ()) -> str:
    """Returns the hints or the recovery text for `events`. The session took `applied` in after it was loaded."""
    sources = sources_for(hook.journal, hook.code)._replace(peers=hook.peers)
    session = folded.session
    is_on_new_ground = not session.trail.surveyed or session.trail.news_step > session.now.step - len(events)
    if is_on_new_ground and hook.code.is_unfinished():
        from sidecar.hook.first_index import deliver_early

        delivery = deliver_early(hook, session, events, sources)
    else:
        delivery = deliver(session, events, hook.code, hook.settings, sources)
    unsaid: Sequence[Event] = ()
    if delivery.events:
        with suppress(JournalError):  # A hint that cannot be recorded would be repeated after every call.
            entry = Entry(hook.key, delivery.events, time.time())
            unsaid = hook.journal.run(operations.append_new_hints(hook.project, entry, folded.entry))
    if operations.is_slow_to_fold([*events, *unsaid]):  # Checkpoint now: the next read has less time.
        hook.journal.run(operations.checkpoint(hook.project, hook.key, folded, [*applied, *delivery.events]))
    return delivery._replace(events=unsaid).text
