"""Defines the working records of one file's extraction: scopes, the names bound in them, and what is declared there."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Generic, Literal, TypeVar

from tree_sitter import Node

from store.records import NamedTuple

T = TypeVar("T")
ScopeKind = Literal["module", "namespace", "class", "function", "block"]

HOISTED = -1
"""The start of a binding that is visible throughout its scope."""


Step = int | str | Callable[..., int]
"""One step into a value that is being unpacked: a position, a member's name, "" for the value itself, or a function
of the builder and the value."""


class Site:
    """Holds a node with a role. All the patterns that match it pool their parts, and the last one decides the role."""

    __slots__ = ("end", "node", "parts", "pattern", "role", "start")

    def __init__(self, role: str, node: Node, parts: dict[str, list[Node]], pattern: int = 0) -> None:
        self.role = role
        self.node = node
        self.parts = parts
        self.pattern = pattern
        self.start, self.end = node.byte_range

    def part(self, name: str) -> Node | None:
        nodes = self.parts.get(name)
        return nodes[0] if nodes else None


class Handler(NamedTuple):
    """Describes a definition that is reached by a string, or through a library."""

    kind: Literal["route", "endpoint", "method"]
    """A `method` is one in a callback that is listed all the same, because a library hands it out."""
    name: str
    family: str
    """A route's HTTP methods, or what registers an endpoint. It is listed as the definition's decorator."""
    node: Node
    name_node: Node
    runs: Node | None = None
    """The function that it runs, or the expression that names one."""
    callee: Callable[..., int] | None = None
    """Reads with a `Builder` what it runs, where the node alone cannot say."""
    framework: str = ""
    """It decides where the prefixes of a route's path are looked for."""
    router: Node | None = None
    """What the route is declared on: a router or a controller."""
    path: str = ""
    """The route's path below that."""


class Declaration:
    """Holds what becomes an entity, and a definition too when it is `listed`."""

    __slots__ = (
        "bases", "bindings", "decorators", "handler", "home", "kind", "listed", "members", "name", "name_node", "owner",
        "owner_name", "parameters", "parent", "position", "receiver", "returns", "scope", "site", "traits", "yields",
    )  # fmt: skip

    def __init__(self, kind: str, name: str, site: Site, home: "Scope | None", name_node: Node | None = None) -> None:
        self.kind = kind
        self.name = name
        self.name_node = name_node
        self.site = site
        self.home = home
        self.scope: Scope | None = None
        self.parent: Declaration | None = None
        self.owner: Declaration | None = None  # The type or object that it is a member of.
        self.owner_name = ""  # Dotted, if it is written outside that type.
        self.listed = name_node is not None
        self.position = -1  # Among the definitions.
        self.traits: set[str] = set()
        self.decorators: tuple[str, ...] = ()
        self.handler: Handler | None = None
        self.receiver: Site | None = None
        self.parameters: list[Site] = []
        self.bases: list[Node] = []
        self.returns: list[Node] = []
        self.yields: list[Node] = []
        self.bindings: list[Binding] = []  # A variable's assignments.
        self.members: dict[str, list[Binding]] = {}


class Binding:
    """Records one place where a name gets a value."""

    __slots__ = ("declaration", "expression", "site", "start", "steps")

    def __init__(
        self, site: Site, start: int, steps: tuple[Step, ...] = (), declaration: Declaration | None = None
    ) -> None:
        self.site = site
        self.start = start
        self.steps = steps
        self.declaration = declaration
        self.expression: int | None = None


class Scope:
    __slots__ = ("body", "declaration", "end", "generics", "kind", "names", "parent", "start")

    def __init__(self, kind: ScopeKind, site: Site, parent: "Scope | None", declaration: Declaration) -> None:
        self.kind = kind
        self.parent = parent
        self.declaration = declaration  # For a block, that of the scope around it.
        self.start, self.end = site.start, site.end
        body = site.part("body")
        self.body = body.start_byte if body else site.start
        self.names: dict[str, list[Binding]] = {}
        self.generics: dict[str, Declaration] = {}

    def bind(self, name: str, binding: Binding) -> None:
        self.names.setdefault(name, []).append(binding)

    def outwards(self) -> "Iterable[Scope]":
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class RangeIndex(Generic[T]):
    """Finds the innermost of nested byte ranges around a position."""

    def __init__(self, outermost: T, ranges: Iterable[tuple[int, int, T]]) -> None:
        self._starts, self._items = [-1], [outermost]  # Just before the first byte is outside every range.
        open_ranges: list[tuple[float, T]] = [(float("inf"), outermost)]
        for start, end, item in sorted(ranges, key=lambda each: (each[0], -each[1])):
            self._close(open_ranges, start)
            open_ranges.append((min(end, open_ranges[-1][0]), item))
            self._starts.append(start)
            self._items.append(item)
        self._close(open_ranges, 1 << 62)

    def at(self, position: int) -> T:
        return self._items[bisect_right(self._starts, position) - 1]

    def _close(self, open_ranges: list[tuple[float, T]], position: int) -> None:
        while open_ranges[-1][0] <= position:
            self._starts.append(int(open_ranges.pop()[0]))
            self._items.append(open_ranges[-1][1])
