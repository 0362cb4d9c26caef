"""Finds syntax nodes in one file. The search runs in a child process, because a query can take any time and memory."""

import json
import subprocess
from typing import NamedTuple

from store.code.index.subprocesses import start_child, stop_child
from store.errors import SidecarError

MAX_SECONDS = 10.0
MAX_NODES = 5_000


class NodeQuery(NamedTuple):
    """Describes the nodes to find.

    A node must meet all that is given. With nothing, the file's top-level nodes are listed.
    """

    language: str
    source: str
    node_type: str = ""
    line: int = 0
    column: int = 0
    """In characters, from 1; 0 for the start of the line's code."""
    pattern: str = ""


class EnclosingNode(NamedTuple):
    type: str
    name: str
    line: int


class SyntaxNode(NamedTuple):
    type: str
    capture: str
    line: int
    column: int
    end_line: int
    text: str
    """The start of its first line."""
    ancestors: list[EnclosingNode]
    """Nearest first."""


class Nodes(NamedTuple):
    nodes: list[SyntaxNode]
    note: str
    """Why the list is empty or incomplete, where that is known."""


def find_nodes(search: NodeQuery, seconds: float = MAX_SECONDS) -> Nodes:
    child = start_child("store.code.analysis.syntax_worker", str(seconds))
    try:
        reply = json.loads(child.communicate(json.dumps(search).encode(), seconds)[0])
    except (subprocess.TimeoutExpired, ValueError):
        raise SidecarError(
            f"The search was stopped: it needs more than {seconds:g} seconds or too much memory. Use a simpler pattern,"
            " with fewer wildcards and repeats."
        ) from None
    finally:
        stop_child(child)
    if "error" in reply:
        raise SidecarError(reply["error"])
    nodes = map(SyntaxNode._make, reply["nodes"])
    return Nodes(
        [node._replace(ancestors=list(map(EnclosingNode._make, node.ancestors))) for node in nodes], reply["note"]
    )
