"""Captures a call's edits, asking the journal when it began, what other agents wrote and what is left to check."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sidecar.capture.activity import Activity
from sidecar.capture.disk.locator import DiskLocator
from sidecar.capture.disk.observer import Observer
from sidecar.capture.disk.sweep import TICK_SECONDS, Interval
from sidecar.capture.disk.versions import Revision
from store.code.query.reader import IndexReader
from store.sessions.events import Edited, Event, SessionKey
from store.sessions.session import Session
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import AnnouncedCall

if TYPE_CHECKING:
    from store.sessions.storage.peers import DatedEdit

# From the end of a command to the start of our process, on a machine under load.
START_UP_SECONDS = 2.0
UNSWEPT = "unswept runs"
MAX_UNSWEPT = 200


class EditCapture:
    def __init__(
        self,
        journal: Journal,
        key: SessionKey,
        session: Session,
        locator: DiskLocator,
        code: IndexReader,
        foreign: "Sequence[DatedEdit]" = (),
    ) -> None:
        """Takes as `foreign` what other live sessions have edited in this work tree, the earliest first."""
        self._foreign = foreign
        self._journal, self._key, self._session, self._locator, self._code = journal, key, session, locator, code

    def after_call(
        self, activity: Activity, call: AnnouncedCall, seconds: float | None
    ) -> tuple[Sequence[Event], dict[str, Revision]]:
        """Returns the call's events with its edits as the disk shows them. `call.at` is when its hook started."""
        interval = Interval(self._start_of(call, seconds) - TICK_SECONDS, time.time() + TICK_SECONDS)
        others = self._written_by_others(interval) if activity.reach != "named" else []
        # What another's command found on the disk while this call ran may well be this call's doing.
        known = [each.edit for each in self._foreign if each.at < interval.start or each.edit.evidence == "named"]
        observer = Observer(self._locator, self._code, self._session, others, known)
        events = observer.observe(activity, interval)
        if observer.unswept:
            earlier = self._journal.mark(self._key, UNSWEPT) or []
            self._journal.set_mark(self._key, UNSWEPT, [*earlier, observer.unswept][-MAX_UNSWEPT:])
        return events, observer.revisions

    def overlooked(self) -> Sequence[Event]:
        """Finds earlier commands' edits in the parts of a large project that their hooks had no time for."""
        intervals = [Interval(*interval) for interval in self._journal.mark(self._key, UNSWEPT) or ()]
        if not intervals:
            return []
        self._journal.set_mark(self._key, UNSWEPT, None)
        return Observer(self._locator, self._code, self._session, self._written_by_others(intervals[0])).overlooked(
            intervals
        )

    def _start_of(self, call: AnnouncedCall, seconds: float | None) -> float:
        """Dates a call's start by the hook before it or its duration, or else by the session's last activity."""
        announced = self._journal.run(operations.claim("", call.fingerprint, self._key))
        previous = [info.updated for info in self._journal.run(operations.sessions(self._key))]
        floor = [announced.at] if announced and announced.key == self._key else []
        if seconds is not None:
            latest = call.at - seconds
            return max(latest - START_UP_SECONDS, *floor, min([latest, *previous]) if previous else 0)
        return (floor or previous or [call.at - START_UP_SECONDS])[0]

    def _written_by_others(self, interval: Interval) -> list[Edited]:
        entries = self._journal.run(operations.entries_since(interval.start))
        edits = (event for entry in entries if entry.key != self._key for event in entry.events)
        return [edit for edit in edits if isinstance(edit, Edited) and (edit.digest or edit.change == "removed")]
