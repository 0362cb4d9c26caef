"""Plays a recording through the masking policy, request by request, and counts what is saved and what is missed."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from math import inf
from typing import Self

from hints.masking import Conversation, Result, stubs_for
from replays.masking.requests import Recording, Request, Returned, Said, tokens_in
from store.sessions.events import Event, Read
from store.sessions.session import Session

CACHE_READ, CACHE_WRITE = 0.1, 1.25
"""The prices of a cached and of a new input token, in plain input tokens. They are Anthropic's."""
CHARACTERS_A_TOKEN = 4


@dataclass
class Score:
    sessions: int = 0
    calls: int = 0
    requests: int = 0
    tokens: int = 0
    """The input tokens of all requests as they were sent."""
    masked_tokens: int = 0
    """The same with masking."""
    cost: float = 0
    """The input at the prices of a prompt cache."""
    masked_cost: float = 0
    batches: int = 0
    masked: int = 0
    fetched_again: int = 0
    compactions: int = 0
    maskable_compactions: int = 0
    """Those that masking could have stood in for, had nothing been masked before."""
    maskable_tokens: int = 0
    """The input tokens that were results of a kind that may be masked, however new. No policy could save more."""

    @classmethod
    def total(cls, scores: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*(asdict(score).values() for score in scores), strict=True)))


def score(recording: Recording) -> Score:
    """Masks before each request, as OpenCode's plugin does, whichever client made the recording."""
    total, session, steps = Score(sessions=1), Session(), deque(recording.steps)
    events: defaultdict[str, list[Event]] = defaultdict(list)
    origins = {step.origin for step in steps} - {""}
    window = _Window(total, session, events)
    for item in recording.items:
        if isinstance(item, Said):
            window.other_size += item.size
        elif isinstance(item, Returned):
            while item.result.origin in origins and item.result.origin not in events:
                step = steps.popleft()
                session.apply_all(step.events)
                events[step.origin] += step.events
            window.add(item)
        elif isinstance(item, Request):
            window.send(item)
        else:
            window.compact()
            window = _Window(total, session, events)
    return total


class _Window:
    """One context window, with and without masking."""

    def __init__(self, total: Score, session: Session, events: dict[str, list[Event]]) -> None:
        self.other_size = 0
        self._total, self._session, self._events = total, session, events
        self._whole: list[Result] = []
        self._sent: list[Result] = []
        """The same results, with stubs for the masked ones."""
        self._tokens: list[int] = []
        self._starts: list[int] = []
        """For each result, the unmasked tokens of the request before it, which a stub in its place leaves cached."""
        self._saved: dict[int, int] = {}
        """The tokens that each stub saves, by its result's position."""
        self._unmissed: list[Result] = []
        """The masked results that have not been fetched again."""
        self._preamble = 0
        """The tokens of the system prompt and the tools, as far as the window's first request shows them."""
        self._last = self._last_masked = self._round = self._maskable = 0
        self._has_results = False

    def add(self, returned: Returned) -> None:
        result = returned.result._replace(id=str(len(self._whole)), round=self._round)
        self._whole.append(result)
        self._sent.append(result)
        self._tokens.append(returned.tokens)
        self._starts.append(self._last)
        self._maskable += returned.tokens if result.kind else 0
        self._has_results = True
        unmissed = [masked for masked in self._unmissed if not self._fetches(result, masked)]
        self._total.calls += 1
        self._total.fetched_again += len(self._unmissed) - len(unmissed)
        self._unmissed = unmissed

    def send(self, request: Request) -> None:
        counted = sum(self._tokens) + self.other_size // CHARACTERS_A_TOKEN
        if not self._last:
            self._preamble = max(0, request.tokens - counted)
        # A client that dropped results by itself has recorded too few tokens for the text that we count as saved.
        tokens = max(request.tokens, self._preamble + counted)
        cached = min(self._last_masked, self._mask()) if self._has_results else self._last_masked
        masked = tokens - sum(self._saved.values())
        self._total.requests += 1
        self._total.tokens += tokens
        self._total.masked_tokens += masked
        self._total.maskable_tokens += self._maskable
        self._total.cost += _cost(tokens, self._last)
        self._total.masked_cost += _cost(masked, cached)
        self._round += self._has_results
        self._last, self._last_masked, self._has_results = tokens, masked, False

    def compact(self) -> None:
        conversation = Conversation(self._whole, self.other_size, is_compacting=True)
        self._total.compactions += 1
        self._total.maskable_compactions += bool(stubs_for(conversation, self._session, self._events))

    def _mask(self) -> float:
        """Masks the next batch, if one is due, and returns how many tokens come before the first change."""
        stubs = stubs_for(Conversation(self._sent, self.other_size), self._session, self._events)
        if not stubs:
            return inf
        first = min(map(int, stubs))
        start = self._starts[first]
        earlier = sum(saved for at, saved in self._saved.items() if self._starts[at] < start)
        for name, stub in stubs.items():
            at = int(name)
            self._sent[at] = self._sent[at]._replace(size=len(stub), kind=None)
            self._saved[at] = self._tokens[at] - tokens_in(stub)
            self._unmissed.append(self._whole[at])
        self._total.batches += 1
        self._total.masked += len(stubs)
        return max(0, start - earlier)

    def _fetches(self, later: Result, masked: Result) -> bool:
        """Tells whether a call reads lines that a masked result held, or else repeats its command or search."""
        held = self._reads(masked)
        if any(_overlap(read, other) for read in held for other in self._reads(later)):
            return True
        return not held and (later.kind, later.subject) == (masked.kind, masked.subject)

    def _reads(self, result: Result) -> Sequence[Read]:
        return [event for event in self._events.get(result.origin, ()) if isinstance(event, Read)]


def _overlap(one: Read, other: Read) -> bool:
    (first, last), (start, end) = one.lines or (1, inf), other.lines or (1, inf)
    return one.path == other.path and first <= end and start <= last


def _cost(tokens: int, cached: float) -> float:
    cached = min(cached, tokens)
    return CACHE_READ * cached + CACHE_WRITE * (tokens - cached)
