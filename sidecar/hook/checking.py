"""Looks for what the session's edits have broken."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sidecar.hook.context import HookContext
from sidecar.hook.recording import record_derived
from store.sessions.events import Event
from store.sessions.session import Session

if TYPE_CHECKING:
    from sidecar.capture.disk.versions import Revision


def check_breakage(hook: HookContext, session: Session, revisions: "Mapping[str, Revision]") -> Sequence[Event]:
    """Reviews what `revisions` changed, and the open changes whose files have moved on. Journals the result."""
    from sidecar.check.sure.watch import reviewed

    changes = reviewed(hook.locator, hook.code, session, revisions)
    record_derived(hook, session, changes)
    return changes
