"""Runs a language's query and gathers the matches by node. This is where the capture vocabulary is defined."""

from collections import defaultdict

from tree_sitter import Node

from store.code.contract.language import Language
from store.code.contract.scopes import Site
from store.code.extraction.queries import run_query
from store.records import NamedTuple

ROLES = frozenset(
    {
        "function",
        "block",
        "variable",
        "local",
        "assignment",
        "field",
        "parameter",
        "generic",
        "import",
        "export",
        "narrow",
        "detail",
    }
)
"""With `definition.KIND`, the captures that say what a node is. A pattern's other captures are its parts."""

MARKS = frozenset(
    {"call", "reference", "ignore", "return", "yield", "base", "comment", "exporting", "package", "mixin", "silent"}
    | {"section", "exit", "implied", "quoted"}
)
"""Captures that stand alone."""


class Matches(NamedTuple):
    sites: list[Site]
    """In the order of the source, a node before those inside it."""
    marks: dict[str, list[Node]]


def find_matches(language: Language, root: Node, with_uses: bool) -> Matches:
    sites: dict[int, Site] = {}
    marks: dict[str, list[Node]] = defaultdict(list)
    roles: dict[int, str] = defaultdict(str)
    for pattern, parts in run_query(language, root, with_uses):
        role = roles[pattern]
        if role not in parts:  # The alternatives of one pattern may differ in role.
            role = roles[pattern] = _role(parts)
        if role in MARKS:
            marks[role] += parts[role]
            continue
        node = parts.pop(role)[0]
        site = sites.get(node.id)
        if site is None:
            sites[node.id] = Site(role, node, parts, pattern)
        else:
            _merge(site, role, parts, pattern)
    return Matches(sorted(sites.values(), key=lambda site: (site.start, -site.end)), marks)


def _role(parts: dict[str, list[Node]]) -> str:
    return next(name for name in parts if name in ROLES or name in MARKS or name.startswith("definition."))


def _merge(site: Site, role: str, parts: dict[str, list[Node]], pattern: int) -> None:
    later = site.role == "detail" or (pattern > site.pattern and role != "detail")
    if later:
        site.role, site.pattern = role, pattern
    for name, nodes in parts.items():
        known = site.parts.get(name, [])
        site.parts[name] = list(dict.fromkeys(nodes + known if later else known + nodes))
