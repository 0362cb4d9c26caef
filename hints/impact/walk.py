"""Walks from changed symbols back to the tests that may run them, along the likeliest uses first.

Unlike `spread`, which reports users, it also guesses: by name where a receiver is unknown, and through the class or
function that holds a symbol which nothing is seen to call.
"""

import heapq
import re
from collections.abc import Iterator, Sequence
from itertools import count

from hints.impact.spread import is_test_case
from hints.impact.users import parent, users
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.languages import language_of, row_of
from store.code.model.view import CodeView
from store.records import NamedTuple

RESOLVED, POSSIBLE, GUESSED = range(3)
"""A way is as certain as its least certain step."""

STEP = 0.8
"""Each step keeps this share of the weight, which the users of a symbol then divide by the root of their number."""
POSSIBLE_STEP = 0.6
OWNER_STEP = 0.5
LEAST_WEIGHT = 0.01
MAX_EDGES = 60
FULL_READS = 3
"""The walk ends once it has met this many times the uses that it may read of one symbol."""
MAX_BEARERS = 12
"""A name that more symbols bear says nothing about which of them is called."""


class WeightedSymbol(NamedTuple):
    symbol: Symbol
    weight: float
    """It is 1 for a changed symbol, and falls with each step and each fork."""
    certainty: int
    depth: int
    line: int


class Walk(NamedTuple):
    production: list[WeightedSymbol]
    """These are the symbols whose users were read, the heaviest first."""
    tests: list[WeightedSymbol]


def walk(code: CodeView, roots: Sequence[Symbol], steps: int, edges: int = MAX_EDGES, *, guess: bool = True) -> Walk:
    """Reads at most `edges` uses of at most `steps` symbols."""
    order = count()
    queue = [(-1.0, next(order), WeightedSymbol(root, 1.0, RESOLVED, 0, root.line)) for root in roots]
    found = Walk([], [lead for _, _, lead in queue if lead.symbol.is_test])
    followed: set[int] = set()
    room = FULL_READS * edges
    while queue and len(followed) < steps and room > 0:
        lead = heapq.heappop(queue)[2]
        if lead.symbol.id in followed or (lead.depth and is_test_case(code, lead.symbol)):
            continue
        followed.add(lead.symbol.id)
        if not lead.symbol.is_test:
            found.production.append(lead)
        for user in _users(code, lead, edges, guess):
            room -= 1
            if user.symbol.is_test and user.symbol.id != lead.symbol.parent_id:
                found.tests.append(user)
            is_end = user.symbol.kind == "module" or (user.symbol.is_test and user.symbol.name[:4].lower() == "test")
            if user.weight >= LEAST_WEIGHT and not is_end:
                heapq.heappush(queue, (-user.weight, next(order), user))
    return found


def _users(code: CodeView, lead: WeightedSymbol, limit: int, guess: bool) -> Iterator[WeightedSymbol]:
    symbol = lead.symbol
    steps = [
        (edge.symbol, edge.line, *((1.0, RESOLVED) if edge.confidence == "resolved" else (POSSIBLE_STEP, POSSIBLE)))
        for edge in users(code, symbol, limit)
        if edge.kind != "overrides" and edge.symbol.id != symbol.id
    ]
    is_implicit = re.fullmatch(row_of(language_of(symbol.file_path)).conventions.implicit_names, symbol.name)
    is_seen = any(certainty == RESOLVED for *_, certainty in steps)
    if guess and not is_implicit and not symbol.is_test:
        bearers = code.associations.count_named(symbol.name, MAX_BEARERS + 1)
        if bearers <= MAX_BEARERS:
            loose = code.loose_uses(symbol.name, limit)
            steps += [(edge.symbol, edge.line, POSSIBLE_STEP / max(1, bearers), GUESSED) for edge in loose]
    if "." in symbol.key and (is_implicit or not is_seen) and (owner := parent(code, symbol)) and owner.key:
        if owner.kind in CALLABLE:
            steps.append((owner, owner.line, 1.0, POSSIBLE))
        elif guess:
            steps.append((owner, owner.line, OWNER_STEP, GUESSED))
    forks = len({user.id for user, *_ in steps if not user.is_test}) or 1
    files = len({user.file_path for user, *_ in steps if user.is_test}) or 1
    for user, line, share, certainty in steps:
        weight = lead.weight * share * STEP / (files if user.is_test else forks) ** 0.5
        yield WeightedSymbol(user, weight, max(lead.certainty, certainty), lead.depth + 1, line)
