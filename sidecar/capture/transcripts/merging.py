"""Sets a transcript's steps against a session's journal: which are missing, and where in time each belongs.

Steps are matched by id or content, never by time. A missing one goes between the entries of its neighbours.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from sidecar.capture.payloads import checksum
from sidecar.capture.transcripts.reader import MAX_REMEMBERED, TICK, TranscriptStep
from store.redaction import without_tags
from store.sessions.commands.invocation import identity
from store.sessions.events import (
    Answered,
    Branched,
    Compacted,
    Edited,
    EditedElsewhere,
    Event,
    Planned,
    Prompted,
    Ran,
    Read,
    Referenced,
    Replied,
    Reported,
    Rewound,
    Searched,
    Stated,
    SubagentReplied,
    UsedPlan,
)
from store.sessions.storage.entries import Entry, redacted

SIGNED_LENGTH = 200
MAX_UNMATCHED = 2000
ASIDES = (Stated, Branched, Referenced, UsedPlan)
"""The events whose exact place is not worth folding the session again."""
_ANSWER = "answer-"


class Recorded(NamedTuple):
    """A journal entry that a step may turn out to be."""

    at: float
    origin: str
    signature: str
    unsure: bool
    """It is a command whose exit code the hook was not told, as in Codex."""
    failed: bool | None
    """What the hook made of the command's output."""


class Alignment(TypedDict):
    at: float
    """The journal's time for the latest step."""
    unmatched: list[Recorded]
    """Entries that the transcript, which lags behind the hooks, has not shown yet."""
    prompts: list[tuple[float, float]]
    """Each prompt's time in the transcript and in the journal."""


class Merged(NamedTuple):
    missing: list[TranscriptStep]
    """With the journal's times."""
    late: bool
    """Whether any belongs before something that the journal already has."""


def recorded(entry: Entry) -> Recorded | None:
    """Describes an entry for matching. Returns None for one that no transcript shows."""
    ran, signed = _command(entry.events), _signature(entry.events)
    unsure = ran is not None and ran.exit_code is None and bool(identity(ran.command))
    return Recorded(entry.at, entry.origin, signed, unsure, ran.failed if ran else None) if signed else None


def merge(steps: Sequence[TranscriptStep], alignment: Alignment, now: float) -> Merged:
    """Advances `alignment` past the steps."""
    entries = alignment["unmatched"]
    matches = _matches(steps, entries)
    matched = set(matches)
    left = [entry for entry in entries if entry not in matched]
    latest = max((entry.at for entry in matches if entry), default=alignment["at"])
    ceilings = _ceilings(matches, min((entry.at for entry in left if entry.at > latest), default=now))
    missing = []
    for step, entry, ceiling in zip(steps, matches, ceilings, strict=True):
        alignment["at"] = entry.at if entry else min(max(step.at, alignment["at"] + TICK), ceiling)
        if step.events and isinstance(step.events[0], Prompted):
            alignment["prompts"] = [*alignment["prompts"], (step.at, alignment["at"])][-MAX_REMEMBERED:]
        if entry is None and step.events:
            missing.append(
                TranscriptStep(
                    alignment["at"], step.origin or f"at-{step.at}", _in_journal_time(step.events, alignment)
                )
            )
        elif entry and entry.unsure and (ran := _command(step.events)) and ran.failed not in (None, entry.failed):
            missing.append(TranscriptStep(entry.at + TICK, f"outcome-{step.origin}", [ran]))
    last_prompt = alignment["prompts"][-1][1] if alignment["prompts"] else 0.0
    alignment["unmatched"] = [entry for entry in left if entry.at > last_prompt][-MAX_UNMATCHED:]
    newest = max((entry.at for entry in entries), default=0.0)
    missing = _without_passing_remarks(missing, entries)
    return Merged(missing, any(step.at < newest and not isinstance(step.events[-1], ASIDES) for step in missing))


def _without_passing_remarks(steps: Sequence[TranscriptStep], entries: Sequence[Recorded]) -> list[TranscriptStep]:
    """Drops the findings and the status that an answer has summed up since. Journalled now, they would seem newer."""
    answers = [entry.at for entry in entries if entry.signature.startswith(_ANSWER)]
    answered = max(answers + [step.at for step in steps if isinstance(step.events[0], Replied)], default=0.0)

    def lasts(event: Event) -> bool:
        return not (isinstance(event, Stated) and event.kind in ("finding", "status"))

    kept = (step if step.at > answered else step._replace(events=list(filter(lasts, step.events))) for step in steps)
    return [step for step in kept if step.events]


def _matches(steps: Sequence[TranscriptStep], entries: Sequence[Recorded]) -> list[Recorded | None]:
    """Pairs each step with an entry, by id where there is one, and else by content."""
    by_origin = {entry.origin: entry for entry in entries if entry.origin}
    matches = [by_origin.get(step.origin) for step in steps]
    taken = set(matches)
    alike: dict[str, tuple[list[int], list[Recorded]]] = {}
    for entry in entries:
        if entry not in taken:
            alike.setdefault(entry.signature, ([], []))[1].append(entry)
    for position, step in enumerate(steps):
        if matches[position] is None and (group := alike.get(_signature(step.events))):
            group[0].append(position)
    for positions, candidates in alike.values():
        # Spare steps are the earliest, from before the hooks ran. Spare entries are the latest, not yet written out.
        for position, entry in zip(positions[-len(candidates) :], candidates, strict=False):
            matches[position] = entry
    return matches


def _ceilings(matches: Sequence[Recorded | None], ceiling: float) -> list[float]:
    """Returns the latest time that each step can have and still come before the next."""
    ceilings = []
    for entry in reversed(matches):
        ceiling = entry.at if entry else ceiling - TICK
        ceilings.append(ceiling)
    return ceilings[::-1]


def _signature(events: Sequence[Event]) -> str:
    """Identifies a prompt or call alike in a hook's and a transcript's account. Other events have no signature."""
    event = _command(events) or (events[0] if events else None)
    match None if event is None else redacted(event):
        case Ran(command=command, failed=failed):
            subject = f"{bool(failed)}{without_tags(command)}"
        case Prompted(text=subject) | Answered(text=subject) | Searched(query=subject):
            pass
        case Read(path=subject) | Edited(path=subject) | EditedElsewhere(path=subject):
            pass
        case Replied(text=words):
            # A hook may be given all that the agent said in the turn, so only the end is the same in both accounts.
            return _ANSWER + checksum("".join(words.rpartition("\n")[2].split())[-SIGNED_LENGTH:])
        case SubagentReplied(text=subject):
            pass
        case UsedPlan(path=path, text=steps):
            subject = steps or path
        case Reported(job=subject):
            pass
        case Planned(todos=todos):
            subject = json.dumps(todos[-1:])
        case _:
            return "Compacted" if isinstance(event, Compacted) else ""
    return checksum(type(event).__name__ + "".join(subject.split())[:SIGNED_LENGTH])


def _command(events: Sequence[Event]) -> Ran | None:
    return next((event for event in events if isinstance(event, Ran)), None)


def _in_journal_time(events: Sequence[Event], alignment: Alignment) -> list[Event]:
    times = dict(alignment["prompts"])
    return [Rewound(times.get(e.since, alignment["at"])) if isinstance(e, Rewound) else e for e in events]
