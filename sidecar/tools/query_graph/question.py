"""Defines one call of `query_graph`, and the paging that all of its answers share."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.listing import page
from sidecar.tools.framework.results import Cut, Result, Step
from store.errors import SidecarError

Item = TypeVar("Item")

ALTERNATIVES = 3


class Question(NamedTuple):
    context: ToolContext
    query: str
    symbol: str
    target: str
    hops: int
    path: str
    node_type: str
    position: str
    pattern: str
    offset: int

    def needed(self, name: str) -> str:
        """Returns an argument that this query cannot do without."""
        value: str = getattr(self, name)
        if not value:
            raise SidecarError(f"The {self.query} query needs `{name}`.")
        return value

    def paged(self, items: Sequence[Item], unit: str, build: Callable[[Sequence[Item], Cut | None], Result]) -> Step:
        most = max(0, len(items) - self.offset)
        return Step(lambda count: build(*page(items, self.offset, count, unit)), most, min(1, most))
