"""Follows a change to its users, their users and so on, and stops where going on would name half the project."""

from collections.abc import Sequence
from posixpath import commonprefix

from hints.impact.users import parent, users
from store.code.model.graph import CALLABLE, Edge, Symbol
from store.code.model.view import CodeView
from store.records import NamedTuple

MAX_DEPTH = 4
HUB_USERS = 25
"""A symbol with more production users than this is listed but not followed: they say nothing about this change."""
HUB_EDGES = 120
"""This is the same limit for uses of any kind, tests included. No more than this are read to find it out."""
MAX_FOLLOWED = 60
"""At one depth, the users of this many symbols are read, the most central first."""
ENOUGH = 200
"""Once this many production symbols are reached, another depth would not be read by anyone."""
TEST_MARKS = ("test", "testcase", "test_case", "testmethod", "fact", "theory")
"""Annotations and attributes that declare a test end in these: `@ParameterizedTest`, `#[tokio::test]`, `[Fact]`."""


class Dependent(NamedTuple):
    edge: Edge
    """This is the use that leads here. It is `possible` if any on the way was."""
    depth: int
    via: str
    """This is the name of what it uses."""

    @property
    def symbol(self) -> Symbol:
        return self.edge.symbol


class Spread(NamedTuple):
    reached: list[Dependent]
    """Lists each symbol once, nearest first."""
    hubs: list[Symbol]
    unfollowed: int
    """Counts the production symbols short of the full depth whose users were not read, for lack of room."""

    @property
    def production(self) -> list[Dependent]:
        return [each for each in self.reached if not each.symbol.is_test]


def spread(code: CodeView, roots: Sequence[Symbol], lost: Sequence[Dependent] = ()) -> Spread:
    """Returns the symbols that a change to `roots` reaches. `lost` are the users of symbols that no longer exist."""
    seen = {root.id for root in roots}
    found = [*lost, *(Dependent(edge, 1, root.local_name) for root in roots for edge in users(code, root))]
    origin = roots[0].file_path if roots else ""
    level = _new(found, seen, origin)
    reached, hubs, unfollowed = list(level), [], 0
    for depth in range(2, MAX_DEPTH + 1):
        leads = sorted((each for each in level if _leads_on(code, each)), key=_promise)
        room = MAX_FOLLOWED if sum(not each.symbol.is_test for each in reached) < ENOUGH else 0
        unfollowed += sum(not lead.symbol.is_test for lead in leads[room:])
        found = []
        for lead in leads[:room]:
            edges = _onward(code, lead.symbol)
            if _is_hub(edges):
                hubs.append(lead.symbol)
            else:
                found += [Dependent(_through(lead.edge, edge), depth, lead.symbol.local_name) for edge in edges]
        level = _new(found, seen, origin)
        reached += level
    return Spread(reached, hubs, unfollowed)


def is_test_case(code: CodeView, symbol: Symbol) -> bool:
    """Tells whether a symbol is a test, as opposed to a helper or fixture that tests use."""
    if not symbol.is_test or symbol.kind not in CALLABLE:
        return False
    return symbol.name.lower().startswith("test") or any(
        mark.lower().endswith(TEST_MARKS) for mark in code.decorators(symbol)
    )


def _leads_on(code: CodeView, reached: Dependent) -> bool:
    """Tells whether a reached symbol's own users are worth following.

    Top-level code has only importers, nothing calls a test, and a class that names its own method runs nothing.
    """
    symbol = reached.symbol
    return symbol.kind != "module" and not is_test_case(code, symbol) and not _names_own_member(reached)


def _names_own_member(reached: Dependent) -> bool:
    return reached.symbol.kind == "class" and reached.via.startswith(f"{reached.symbol.local_name}.")


def _promise(lead: Dependent) -> tuple[bool, bool, float]:
    return lead.symbol.is_test, lead.edge.confidence != "resolved", -lead.symbol.rank


def _onward(code: CodeView, symbol: Symbol) -> list[Edge]:
    """Returns the uses by which a change spreads on from a symbol.

    A function that uses the changed code is itself unchanged in form, so its overrides are not affected.
    """
    edges = [edge for edge in users(code, symbol, HUB_EDGES + 1) if edge.kind != "overrides"]
    if not edges and "." in symbol.key and (owner := parent(code, symbol)) and owner.kind in CALLABLE:
        # A closure that is handed on unnamed belongs to the function that makes it.
        return [Edge(owner, "references", "resolved", symbol.line)]
    return edges


def _is_hub(edges: Sequence[Edge]) -> bool:
    return len(edges) > HUB_EDGES or len({edge.symbol.id for edge in edges if not edge.symbol.is_test}) > HUB_USERS


def _through(before: Edge, edge: Edge) -> Edge:
    return edge if before.confidence == "resolved" else edge._replace(confidence="possible")


def _new(found: list[Dependent], seen: set[int], origin: str) -> list[Dependent]:
    """Returns each unseen symbol once, by its surest and then its first use. Files closer to `origin` come first."""
    folders = origin.split("/")
    paths = {each.edge.symbol.file_path for each in found}
    places = {path: (-len(commonprefix([folders, path.split("/")])), path) for path in paths}
    found.sort(
        key=lambda each: (each.edge.confidence != "resolved", places[each.edge.symbol.file_path], each.edge.line)
    )
    fresh = []
    for each in found:
        if each.edge.symbol.id not in seen:
            seen.add(each.edge.symbol.id)
            fresh.append(each)
    return fresh
