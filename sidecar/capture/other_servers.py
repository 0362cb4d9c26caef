"""Finds the files that a tool of another MCP server may have edited.

Nothing is known of such a tool but its name and its arguments, and it may as well work on a remote repository. So every
edit is left for the disk to confirm.
"""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import ToolCall
from sidecar.capture.shell.patches import patched_files
from store.sessions.events import Edited

MAX_PATHS = 100
MAX_DEPTH = 4
LONGEST_PATH = 1000
PATH_WORDS = ("path", "file", "uri", "source", "destination", "target")
"""An argument whose name holds one of these may name a file."""
SPREADING_VERBS = ("rename", "refactor", "move")
"""A tool whose name holds one of these may also rewrite the users of what it names."""


def possible_edits(call: ToolCall, locator: Locator) -> Activity:
    """Lists the files that the arguments name. A server may start from the root, wherever the agent's shell is."""
    named = list(islice(_paths_in(call.arguments, "", MAX_DEPTH), MAX_PATHS))
    located = dict.fromkeys(locator.locate(path, folder) for path in named for folder in (locator.root, ""))
    edits = [Edited(path, "modified") for path in located if path and not locator.is_folder(path)]
    spreads = any(verb in call.name.lower().replace("remove", "") for verb in SPREADING_VERBS)
    return Activity(edits, certain=False, reach="likely" if spreads else "named")


def _paths_in(value: object, name: str, depth: int) -> Iterator[str]:
    if isinstance(value, str) and "\n" in value:
        yield from (path for path, _ in patched_files(value) if "patch" in name or "diff" in name)
    elif isinstance(value, str) and len(value) <= LONGEST_PATH and any(word in name for word in PATH_WORDS):
        path = unquote(value.removeprefix("file://")) if value.startswith("file://") else value
        yield path[1:] if path[2:3] == ":" and path.startswith("/") else path
    elif isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _paths_in(inner, key.lower(), depth - 1)
    elif isinstance(value, list) and depth:
        for inner in value:
            yield from _paths_in(inner, name, depth - 1)
