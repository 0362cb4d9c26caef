"""One hook's work: find the project, journal what happened, and say what there is to say. Knows no client's format."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Self
from zlib import crc32

from sidecar.capture.actions import prompted
from sidecar.capture.activity import Activity
from sidecar.capture.disk.places import DiskPlace, has_witness, session_project
from sidecar.clients.moments import Moment, Summary, ToolCall, call_fingerprint
from sidecar.clients.table import adapter
from store.code.query.reader import open_index
from store.project import Project
from store.records import NamedTuple
from store.sessions.events import Compacted, Edited, Event, Prompted, Read, Reshaped, SessionKey, Started
from store.sessions.session import Session
from store.sessions.storage import operations, spool
from store.sessions.storage.entries import Entry, all_redacted, to_row
from store.sessions.storage.journal import Journal, JournalError
from store.sessions.storage.operations import AnnouncedCall, Folded
from store.settings import read_settings

if TYPE_CHECKING:
    from sidecar.capture.disk.versions import Revision

OWED = "owed start"
"""The mark of a start at which the model could not hear us, and whose text goes with the next prompt."""


class Arrival(NamedTuple):
    client: str
    installation: str
    payload: bytes
    at: float


class Visit:
    def __init__(self, arrival: Arrival, moment: Moment) -> None:
        self._arrival, self._moment, self._key = arrival, moment, moment.key
        self._adapter = adapter(arrival.client)
        cwd = moment.cwd or os.getcwd()
        self._place = DiskPlace(session_project(moment.key.session_id, cwd), cwd)
        self._activity = self._read_activity()
        self._project = self._place.project
        self._journal = Journal(self._project)
        self._code = open_index(self._project, brief=True)
        self._is_recorded = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._journal.close()
        self._code.close()

    def handle(self) -> str:
        """The text for the model."""
        moment = self._moment
        if moment.kind == "before" and moment.call:
            self._announce(moment.call)
        elif moment.summary:
            return self._with_summary(moment.summary)
        elif self._activity.events and moment.call:
            return self._after_call(moment.call)
        elif (events := all_redacted(self._place.with_digests(self._activity.events))) and self._record(events):
            return self._between_calls(events)
        return ""

    def salvage(self) -> None:
        """Spools the payload's own account, if the work failed before it was journalled. Safe from another thread."""
        certain = [event for event in self._activity.events if self._activity.certain or not isinstance(event, Edited)]
        if certain and not self._is_recorded:
            spool.put(self._project, to_row(self._entry(certain)))

    def _read_activity(self) -> Activity:
        moment = self._moment
        if moment.kind != "after" or moment.call is None:
            prompt = next((event for event in moment.events if isinstance(event, Prompted)), None)
            return prompted(prompt.text, self._place) if prompt else Activity(moment.events)
        activity = self._adapter.tool_activity(moment.call, self._place)
        if other := self._place.other_work_tree():
            self._place = DiskPlace(other, self._place.cwd)
            return self._adapter.tool_activity(moment.call, self._place)
        return activity

    def _announce(self, call: ToolCall) -> None:
        if self._adapter.our_tool(call.name) or call.name == self._adapter.SHELL_TOOL:
            self._journal.run(operations.announce(self._call(call)))
        if self._adapter.our_tool(call.name):  # A rewind shows only now, and the tool must not say "as sent before".
            self._read_transcript()

    def _after_call(self, call: ToolCall) -> str:
        folded = self._journal.run(operations.load(self._project, self._key))
        events, revisions = self._observed(call, folded.session)
        if not self._record(events):
            return ""
        step = folded.session.now.step
        if step == 0:  # Hooks that were installed in mid-session.
            folded = self._caught_up()
        else:
            folded.session.apply_all(events)
        held = 0 if step else len(events)
        self._learn(folded, step)
        events += self._reviewed(folded.session, revisions) if revisions else []
        return self._speak(folded, events, events[held:]) if self._moment.heard else ""

    def _observed(self, call: ToolCall, session: Session) -> tuple[list[Event], "dict[str, Revision]"]:
        """The call's events as the disk bears them out, and the parsed files that it changed."""
        events = self._activity.events
        revisions: dict[str, Revision] = {}
        if self._activity.reach != "named" or any(isinstance(event, Edited) for event in events):
            from sidecar.capture.disk.inquiry import Inquiry

            inquiry = Inquiry(self._journal, self._key, session, self._place, self._code)
            events, revisions = inquiry.after_call(self._activity, self._call(call), self._moment.seconds)
        events = self._place.with_digests(events)
        self._keep_outlines([event for event in events if isinstance(event, Read)])
        return all_redacted(events), revisions

    def _keep_outlines(self, reads: Sequence[Read]) -> None:
        """With neither git nor an index, a read is the last sight of a file before a command changes it."""
        if reads and not has_witness(self._code):
            from sidecar.capture.disk.versions import Version, Versions

            for read in reads:
                Versions(self._code).note(read.path, Version(read.digest, self._place.content(read.path)))

    def _reviewed(self, session: Session, revisions: "dict[str, Revision]") -> Sequence[Event]:
        from sidecar.check.watch import reviewed

        if changes := reviewed(self._place, self._code, session, revisions):
            self._append(self._own_entry(changes))
            session.apply_all(changes)
        return changes

    def _between_calls(self, events: Sequence[Event]) -> str:
        start = next((event for event in events if isinstance(event, Started)), None)
        if start:
            self._tidy_up()
        if start and not self._moment.heard:
            self._journal.set_mark(self._key, OWED, start.source)
            return ""
        if self._moment.kind == "prompt" and (source := self._journal.mark(self._key, OWED)):
            self._journal.set_mark(self._key, OWED, None)
            start = Started(source)
            events = [start, *events]
        folded = self._caught_up()
        self._learn(folded, folded.session.now.step - len(events))
        return "\n".join(filter(None, [self._pointer(start), self._speak(folded, events, ())]))

    def _with_summary(self, summary: Summary) -> str:
        from sidecar.hook.client_summary import SummaryWatch

        watch = SummaryWatch(self._journal, self._key, summary)
        text = watch.standing_text()
        if text is None and self._record([Compacted()]):
            text = self._between_calls([Compacted()])
            watch.remember(text)
        return text or ""

    def _speak(self, folded: Folded, events: Sequence[Event], applied: Sequence[Event]) -> str:
        """`applied` are those of the events that the session took in after it was loaded."""
        from sidecar.delivery.deliver import calls_for_recovery, deliver
        from sidecar.delivery.sources import sources_for

        if calls_for_recovery(events):
            self._take_stock(folded.session)
        settings, _ = read_settings(self._project)
        delivery = deliver(folded.session, events, self._code, settings, sources_for(self._journal, self._code))
        unsaid: Sequence[Event] = ()
        if delivery.events:
            with suppress(JournalError):  # A hint that cannot be recorded would be repeated after every call.
                entry = self._own_entry(delivery.events)
                unsaid = self._journal.run(operations.append_new_hints(self._project, entry, folded.entry))
        if operations.is_slow_to_fold([*events, *unsaid]):  # Checkpoint now: the next read has less time.
            self._journal.run(operations.checkpoint(self._project, self._key, folded, [*applied, *delivery.events]))
        return delivery._replace(events=unsaid).text

    def _take_stock(self, session: Session) -> None:
        """Before a summary, which is rare enough to pay for what other hooks have no time for."""
        from sidecar.capture.disk.inquiry import Inquiry

        if overlooked := Inquiry(self._journal, self._key, session, self._place, self._code).overlooked():
            self._append(self._own_entry(overlooked))
            session.apply_all(overlooked)
        self._reviewed(session, {})

    def _record(self, events: Sequence[Event]) -> bool:
        """False if another installation of ours got there first, and so does the talking."""
        is_new = self._append(self._entry(events))
        self._is_recorded = True
        return is_new

    def _append(self, entry: Entry) -> bool:
        """Also tells a subagent's parent what was edited and broken. A disk that takes nothing does not stop us."""
        agent = self._key.agent_id
        shared = [_for_parent(event, agent) for event in entry.events if isinstance(event, Edited | Reshaped)]
        try:
            is_new = self._journal.append(entry)
            if agent and is_new and shared:
                self._journal.append(entry._replace(key=SessionKey(self._key.session_id), events=shared, root=""))
        except JournalError:
            _log(self._project, "could not record")
            return True
        return is_new

    def _caught_up(self) -> Folded:
        self._read_transcript()
        return self._journal.run(operations.load(self._project, self._key, checkpoints_later=True))

    def _read_transcript(self) -> None:
        if os.path.isfile(self._moment.transcript):
            from sidecar.capture.transcripts.catchup import catch_up

            with suppress(JournalError):
                catch_up(self._journal, self._key, self._arrival.client, self._moment.transcript, self._project)

    def _learn(self, folded: Folded, since_step: int) -> None:
        if any(lesson["step"] > since_step for lesson in folded.session.lessons.latest.values()):
            from store.memory.learning import learn

            learn(self._journal, self._key, folded.session, since_step, self._arrival.at)

    def _pointer(self, start: Started | None) -> str:
        if start is None or start.source not in ("startup", "clear"):
            return ""
        from sidecar.delivery.deliver import LABEL
        from sidecar.hook.unfinished import pointer

        settings, _ = read_settings(self._project)
        text = "" if settings.hints == "off" else pointer(self._journal, self._key, self._project, self._arrival.at)
        return text and f"{LABEL} {text}"

    def _tidy_up(self) -> None:
        from store.memory.expiry import expire

        settings, problems = read_settings(self._project)
        if problems:  # A misspelt retention time must not erase what was meant to stay.
            _log(self._project, "ignored wrong settings", problems=problems)
        else:
            expire(self._journal, settings.retention_days, self._arrival.at)

    def _call(self, call: ToolCall) -> AnnouncedCall:
        fingerprint = call_fingerprint(self._adapter.our_tool(call.name) or call.name, call.arguments)
        client, _, _, at = self._arrival
        return AnnouncedCall(self._key, self._moment.origin, fingerprint, client, self._project.root, at)

    def _entry(self, events: Sequence[Event]) -> Entry:
        client, installation, payload, at = self._arrival
        fingerprint = f"{crc32(payload):08x}"
        return Entry(self._key, events, at, self._moment.origin, client, self._project.root, fingerprint, installation)

    def _own_entry(self, events: Sequence[Event]) -> Entry:
        return Entry(self._key, events, time.time())


def _for_parent(event: Edited | Reshaped, agent: str) -> Event:
    return event._replace(agent=agent) if isinstance(event, Edited) else event


def _log(project: Project, event: str, **details: object) -> None:
    from sidecar.state.logs import log_failure

    log_failure(project.home, event, stderr=False, **details)
