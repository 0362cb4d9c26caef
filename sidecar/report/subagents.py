"""Sums up what each of a session's subagents was asked, did and reported."""

from collections.abc import Sequence
from typing import NamedTuple

from sidecar.capture.answers import report_origin
from sidecar.report.history import DatedEvent
from store.sessions.events import Edited, Prompted, Ran, Read, Replied, SubagentReplied


class Subagent(NamedTuple):
    agent: str
    """Its id. This is empty if the client passed on its report without saying whose that is."""
    subject: str
    task: str
    report: str
    read: list[str]
    edited: list[str]
    commands: int


def subagents_of(history: Sequence[DatedEvent]) -> list[Subagent]:
    """Lists the subagents in the order in which they began, and then the reports that name none of them."""
    reports = [(dated.origin, dated.event) for dated in history if isinstance(dated.event, SubagentReplied)]
    found = []
    for agent in dict.fromkeys(dated.agent for dated in history if dated.agent):
        events = [dated.event for dated in history if dated.agent == agent]
        own = [report for origin, report in reports if origin == report_origin(agent, report)]
        reports = [(origin, report) for origin, report in reports if origin != report_origin(agent, report)]
        answers = [each.text for each in own] or [each.text for each in events if isinstance(each, Replied)]
        found.append(
            Subagent(
                agent=agent,
                subject=own[-1].subject if own else "",
                task=next((each.text for each in events if isinstance(each, Prompted)), ""),
                report=answers[-1] if answers else "",
                read=list(dict.fromkeys(each.path for each in events if isinstance(each, Read))),
                edited=list(dict.fromkeys(each.path for each in events if isinstance(each, Edited))),
                commands=sum(isinstance(each, Ran) for each in events),
            )
        )
    return found + [Subagent("", report.subject, "", report.text, [], [], 0) for _, report in reports]
