"""Chooses the old tool results that a client may replace with one line each, and words those lines.

Sizes are in characters, which a client can count without sending us the text. docs/evaluation.md has the measurements
behind the constants.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from hints.quoting import code
from store.records import NamedTuple
from store.sessions.commands.invocation import identity
from store.sessions.commands.outcomes import scopes_in
from store.sessions.events import Event, Ran, Read, Reported
from store.sessions.session import Session

LATEST_ROUNDS = 5
"""The results of this many of the model's latest replies are spared."""
LATEST_ROUNDS_AT_COMPACTION = 3
"""Fewer are spared when the alternative is a summary, which keeps none."""
FILES_UNDER_EDIT = 4
"""How many of the files that were last edited, and not committed since, keep what was read of them."""
SMALLEST_RESULT = 500
"""A stub would save little of a shorter result."""
SMALLEST_BATCH = 20_000
BATCH_SHARE = 0.2
"""A batch must free this share of the conversation, since the provider reads all that follows its first stub anew."""
BREAK_EVEN_ROUNDS = 20
"""After this many replies, a batch that frees half is likely to pay for the cache that it breaks. A conversation is
taken to go on for a time in proportion to its past, so an earlier batch must free more and a later one less."""
COMPACTION_SHARE = 0.5
"""Masking stands in for a compaction if it frees this share of the conversation."""
LONGEST_SUBJECT = 100

Kind = Literal["file", "command", "search", "page", "answer"]
"""What a result holds. An answer is that of one of our tools."""

_WORDS: dict[Kind, str] = {
    "file": "what you read of {}. Read it again if you need it.",
    "command": "the output of {}. If you need it, run that again, provided it is safe to repeat.",
    "search": "the results of the search for {}. Search again if you need them.",
    "page": "the page {}. Fetch it again if you need it.",
    "answer": "the answer of {}. Call it again if you need it.",
}


class Result(NamedTuple):
    """One tool result in the conversation that a model is sent."""

    id: str
    origin: str
    """The id by which the journal knows its call."""
    round: int
    """Which of the model's replies asked for it, counting only those that called a tool."""
    size: int
    kind: Kind | None = None
    """None for one that must stay as it is: it cannot be had again, holds someone's words, or is a stub already."""
    subject: str = ""
    """The file, command, pattern, address or tool."""
    failed: bool = False


class Conversation(NamedTuple):
    results: Sequence[Result]
    """The oldest first."""
    other_size: int
    """The size of all else: the user's and the agent's messages, and the arguments of the calls."""
    is_compacting: bool = False


def stubs_for(conversation: Conversation, session: Session, events: Mapping[str, Sequence[Event]]) -> dict[str, str]:
    """Returns the next batch of stubs by their results' ids, or none while too little would be freed.

    `events` holds what the journal has of each call, by origin.
    """
    if not (old := _old(conversation)):
        return {}
    latest_first = [(result, events.get(result.origin, ())) for result in reversed(conversation.results)]
    spared = {*_standing_failures(latest_first, session), *_files_under_edit(latest_first, session)}
    stubs = {result.id: _stub(result, events.get(result.origin, ())) for result in old if result.id not in spared}
    freed = sum(result.size - len(stubs[result.id]) for result in old if result.id in stubs)
    return stubs if freed >= _least_freed(conversation) else {}


def may_mask(conversation: Conversation) -> bool:
    """Tells without the journal whether a batch may be due."""
    return bool(_old(conversation))


def _old(conversation: Conversation) -> list[Result]:
    """Returns the results that are old and large enough, unless all of them together are too few for a batch."""
    results = conversation.results
    latest = LATEST_ROUNDS_AT_COMPACTION if conversation.is_compacting else LATEST_ROUNDS
    last = _last_round(conversation) - latest
    old = [result for result in results if result.kind and result.round <= last and result.size >= SMALLEST_RESULT]
    return old if sum(result.size for result in old) >= _least_freed(conversation) else []


def _least_freed(conversation: Conversation) -> float:
    size = conversation.other_size + sum(result.size for result in conversation.results)
    if conversation.is_compacting:
        return COMPACTION_SHARE * size
    paying_share = BREAK_EVEN_ROUNDS / (BREAK_EVEN_ROUNDS + _last_round(conversation) + 1)
    return max(SMALLEST_BATCH, max(BATCH_SHARE, paying_share) * size)


def _last_round(conversation: Conversation) -> int:
    return max((result.round for result in conversation.results), default=0)


def _standing_failures(latest_first: Sequence[tuple[Result, Sequence[Event]]], session: Session) -> Iterator[str]:
    """Yields the latest result that shows each failure which still stands, and any failure that the journal lacks."""
    runs = {scopes_in(failure)[0] for failure in session.commands.failures.values()}
    errors = set(session.commands.errors)
    unplaced = len(runs)
    for result, events in latest_first:
        commands = [event for event in events if isinstance(event, Ran)]
        failing = {run.scopes[0] for ran in commands for run in ran.runs or () if run.failed and run.scopes}
        erring = {identity(ran.command) for ran in commands if ran.failed and errors}
        # A log does not name the run that wrote it.
        is_log = any(isinstance(event, Reported) and event.run and event.run.failed for event in events)
        if failing & runs or erring & errors or (is_log and unplaced) or (result.failed and not commands):
            yield result.id
        unplaced = max(0, unplaced - is_log)
        runs -= failing
        errors -= erring


def _files_under_edit(latest_first: Sequence[tuple[Result, Sequence[Event]]], session: Session) -> Iterator[str]:
    """Yields the reads of the files under edit that no later read covers. With the edits, they show those files."""
    uncommitted = [
        path
        for path, edit in session.edits.files.items()
        if edit["step"] > session.commands.committed_at and edit["change"] != "removed"
    ]
    shown: dict[str, list[tuple[float, float]]] = {path: [] for path in uncommitted[-FILES_UNDER_EDIT:]}
    for result, events in latest_first:
        for read in (event for event in events if isinstance(event, Read) and event.path in shown):
            first, last = read.lines or (1, float("inf"))
            if not any(start <= first and last <= end for start, end in shown[read.path]):
                yield result.id
            if result.kind == "file":  # A command may have shown less of a file than it read.
                shown[read.path].append((first, last))


def _stub(result: Result, events: Sequence[Event]) -> str:
    assert result.kind
    codes = [event.exit_code for event in events if isinstance(event, Ran) and event.exit_code]
    subject = code(result.subject, LONGEST_SUBJECT) + (f", which exited with {codes[-1]}" if codes else "")
    return f"[Masked to save room: {_WORDS[result.kind].format(subject)}]"
