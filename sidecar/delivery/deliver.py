"""Turns events into the text that the agent is given. Hooks and the replay both call it, and it does no I/O."""

from collections.abc import Sequence

from hints.advice import advise
from hints.situation import NO_SOURCES, Sources
from hints.tokens import estimate
from sidecar import LABEL
from store.code.model.view import CodeView
from store.records import NamedTuple
from store.sessions.events import Compacted, Event, Hinted, Recovered, Started
from store.sessions.session import Session
from store.settings import Settings


class Delivery(NamedTuple):
    recovery: str = ""
    events: Sequence[Event] = ()
    """To be journalled: the hints, and what was worked out on the way to them."""

    @property
    def hints(self) -> list[Hinted]:
        return [event for event in self.events if isinstance(event, Hinted)]

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.recovery, *(f"{LABEL} {hint.text}" for hint in self.hints)]))


def deliver(
    session: Session, events: Sequence[Event], code: CodeView, settings: Settings, sources: Sources = NO_SOURCES
) -> Delivery:
    """Decides what to say after a call or prompt. The session has taken `events` in, and takes in the result here."""
    derived: list[Event] = []
    if not session.trail.surveyed:
        from hints.ranking.survey import survey

        with sources.containing("survey"):
            derived += survey(session, code, sources.memory)
        session.apply_all(derived)
    if calls_for_recovery(events):
        from hints.summary.compose import summarize

        summary = summarize(session, code, sources, settings.summary_tokens)
        given = [Recovered(estimate(summary))] if summary else []
        session.apply_all(given)
        return Delivery(summary, [*derived, *given])
    hints = advise(session, events, code, settings, sources)
    session.apply_all(hints)
    return Delivery("", [*derived, *hints])


def calls_for_recovery(events: Sequence[Event]) -> bool:
    starts = [event.source for event in events if isinstance(event, Started)]
    return "resume" in starts or any(isinstance(event, Compacted) for event in events)
