"""Walks over symbols breadth first. The caller says what a symbol's neighbours are."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from store.code.model.graph import Confidence, Edge, Symbol

MAX_VISITED = 50_000
"""Bounds the time of a walk in a very large project."""

NeighbourFunction = Callable[[Symbol], Iterable[Edge]]


class Reached(NamedTuple):
    edge: Edge
    """Its symbol is the one reached."""
    via: Symbol
    hop: int
    confidence: Confidence
    """`resolved` only if every edge on the way is."""


def reach(starts: Sequence[Symbol], neighbours: NeighbourFunction, hops: int) -> list[Reached]:
    """Lists each symbol once, at its least distance, by a resolved way if there is one of that length.

    It takes no further hop once it has seen `MAX_VISITED` symbols.
    """
    seen = {start.id for start in starts}
    frontier: list[tuple[Symbol, Confidence]] = [(start, "resolved") for start in starts]
    found: list[Reached] = []
    for hop in range(1, hops + 1):
        ring: dict[int, Reached] = {}
        for symbol, so_far in frontier:
            for edge in neighbours(symbol):
                step = Reached(edge, symbol, hop, edge.confidence if so_far == "resolved" else so_far)
                known = ring.get(edge.symbol.id)
                if edge.symbol.id not in seen and (not known or known.confidence != step.confidence == "resolved"):
                    ring[edge.symbol.id] = step
        found += ring.values()
        seen.update(ring)
        frontier = [(step.edge.symbol, step.confidence) for step in ring.values()]
        if not frontier or len(seen) > MAX_VISITED:
            break
    return found


def shortest_path(
    starts: Sequence[Symbol], goals: Sequence[Symbol], neighbours: NeighbourFunction
) -> list[Reached] | None:
    """Finds the steps from any start to any goal. There are none when there is no way, and None if it gave up."""
    wanted = {goal.id for goal in goals}
    came: dict[int, Reached | None] = dict.fromkeys(start.id for start in starts)
    queue = [(start, 0) for start in starts]
    for symbol, hop in queue:
        for edge in neighbours(symbol):
            step = Reached(edge, symbol, hop + 1, edge.confidence)
            if edge.symbol.id in wanted and edge.symbol.id != symbol.id:
                steps = [step]
                while earlier := came[steps[-1].via.id]:
                    steps.append(earlier)
                return steps[::-1]
            if edge.symbol.id not in came and len(came) < MAX_VISITED:
                came[edge.symbol.id] = step
                queue.append((edge.symbol, hop + 1))
    return [] if len(came) < MAX_VISITED else None
