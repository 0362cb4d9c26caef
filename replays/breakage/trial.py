"""Makes each change through the real hook, one at a time, and sets the warnings beside the checker's complaints."""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node, Tree

from replays.breakage.checkers import Complaint
from replays.breakage.mutations import FUNCTIONS, Mutation, applied
from sidecar.hook.process import Run
from store.code.languages.registry import parse
from store.code.model.languages import language_of

_CALLS = ("call", "call_expression", "new_expression")


class Site(NamedTuple):
    path: str
    line: int


class Judge(NamedTuple):
    check: Callable[[], set[Complaint]]
    before: set[Complaint]
    """These are the checker's complaints about the unchanged project."""
    blind_spots: set[tuple[str, int, str]]
    """Holds the path, line and name of each call that it cannot follow."""


class Outcome(NamedTuple):
    changes: int
    broken: dict[Site, str]
    """Each is a `call` or an `override`."""
    missed: list[Site]
    warned: list[Site]
    unjudged: list[Site]
    false: list[Site]


def try_changes(root: Path, mutations: Sequence[Mutation], judge: Judge) -> Outcome:
    """Applies the changes, and compares our warnings with the checker's complaints.

    The checker sees all the changes at once, which saves a run for each. The files end as they began.
    """
    warned = {site: mutation.name for mutation in mutations for site in _warnings(root, mutation)}
    originals = {mutation.path: (root / mutation.path).read_bytes() for mutation in mutations}
    for path, source in originals.items():
        (root / path).write_bytes(applied(source, [each for each in mutations if each.path == path]))
    known = {(each.path, each.line, each.code) for each in judge.before}
    tree_of = cache(lambda path: parse(language_of(path), (root / path).read_bytes()))
    fresh = [each for each in judge.check() if (each.path, each.line, each.code) not in known]
    spans = {each: _lines_meant(each, tree_of(each.path)) for each in sorted(fresh)}
    for path, source in originals.items():
        (root / path).write_bytes(source)
    confirmed = {Site(each.path, line) for each, lines in spans.items() for line in lines}
    broken = {Site(each.path, each.line): each for each in spans if each.kind != "type"}
    missed = [site for site, each in broken.items() if not any(Site(site.path, line) in warned for line in spans[each])]
    kinds = {site: each.kind for site, each in broken.items()}
    unconfirmed = sorted(warned.keys() - confirmed)
    unjudged = [site for site in unconfirmed if (*site, warned[site]) in judge.blind_spots]
    false = [site for site in unconfirmed if site not in unjudged]
    return Outcome(len(mutations), kinds, missed, sorted(warned), unjudged, false)


def _warnings(root: Path, mutation: Mutation) -> Iterator[Site]:
    """Makes one change in a session of its own, and yields the sites in the text that the agent is given."""
    file = root / mutation.path
    source = file.read_bytes()
    file.write_bytes(applied(source, [mutation]))
    payload = {
        "session_id": f"trial-{time.time_ns()}",
        "cwd": str(root),
        "hook_event_name": "PostToolUse",
        "tool_name": "Edit",
        "tool_input": {"file_path": str(file)},
        "tool_response": {"originalFile": source.decode(errors="replace")},
    }
    output = Run(time.time()).respond("claude", json.dumps(payload).encode)
    file.write_bytes(source)
    context = json.loads(output)["hookSpecificOutput"]["additionalContext"] if output else ""
    for listed in re.findall(r"(?m)^- (.+?\d): ", context):
        path = ""
        for item in listed.split(", "):
            named, _, line = item.rpartition(":")
            yield Site(path := named or path, int(line))


def _lines_meant(complaint: Complaint, tree: Tree) -> range:
    """Returns the lines that a complaint may stand for.

    Tools differ in the line that they give for a long call or signature, so any of its lines will do.
    """
    point = (complaint.line - 1, complaint.column - 1)
    node = tree.root_node.descendant_for_point_range(point, point)
    holders = list(_around(node))
    if complaint.kind == "override":
        function = next((each for each in holders if each.type in (*FUNCTIONS, "decorated_definition")), None)
        function = function and (function.child_by_field_name("definition") or function)
        first = function.start_point.row + 1 if function else complaint.line
        return range(min(first, complaint.line), max(first, complaint.line) + 1)
    calls = [each for each in holders if each.type in _CALLS]
    # The complaint points at the start of the call or of one of its arguments, either of which may be a call too.
    starting = [each for each in calls if each.start_point == point]
    is_argument = not starting or (starting[-1].parent and starting[-1].parent.type == "arguments")
    meant = calls[len(starting) : len(starting) + 1] if is_argument or complaint.code == "arg-type" else []
    whole = next(iter(meant or starting[-1:]), None)
    if whole is None:
        return range(complaint.line, complaint.line + 1)
    arguments = whole.child_by_field_name("arguments") or whole
    return range(whole.start_point.row + 1, arguments.start_point.row + 2)


def _around(node: Node | None) -> Iterator[Node]:
    while node:
        yield node
        node = node.parent
