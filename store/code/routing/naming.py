"""Says which symbols an expression names. An edge has a line and no column, so names decide among a line's edges."""

import re

from tree_sitter import Node

from store.code.extraction.parsing import child, last_row, text
from store.code.languages.frameworks.reading import call_of, last_name, nodes_matching, owner_of
from store.code.model.graph import Symbol
from store.code.routing.sources import Sources, line_of


def named_by(sources: Sources, path: str, node: Node) -> set[Symbol]:
    """Returns the symbols that a name or a member stands for, or that a call calls or requires."""
    while call_of(node) and (callee := child(node, "function")):
        node = callee
    on_line = _used_on(sources, path, use_line(node))
    if text(node) in ("require", "import"):
        return {each for each in on_line if each.kind == "module"}
    namesakes = {each for each in on_line if each.name == last_name(node)}
    if owner := owner_of(node):
        homes = {each.file_path for each in named_by(sources, path, owner)} if len(namesakes) > 1 else None
        return {each for each in namesakes if homes is None or each.file_path in homes}
    return (_imported_as(sources, path, text(node)) & on_line) or _own_first(path, namesakes)


def use_line(node: Node) -> int:
    """Returns the line of the edge from a call or a name, which is that of its last part."""
    return last_row(child(node, "function") or node) + 1


def _imported_as(sources: Sources, path: str, name: str) -> set[Symbol]:
    file = sources.parsed(path)
    spelled = nodes_matching(rb"\b%b\b" % re.escape(name).encode(), file.source, file.root, "identifier")
    for node in spelled:
        holder = node.parent.parent if node.parent and node.parent.type == "dotted_name" else node.parent
        if holder and "import" in holder.type and child(holder, "module_name") != node.parent:
            original = child(holder, "name") if child(holder, "alias") else node
            imported = _used_on(sources, path, line_of(original or node))
            is_default = holder.type in ("import_clause", "namespace_import")
            return {each for each in imported if is_default or each.name == last_name(original or node)}
    return set()


def _own_first(path: str, namesakes: set[Symbol]) -> set[Symbol]:
    return {each for each in namesakes if each.file_path == path} or namesakes


def _used_on(sources: Sources, path: str, line: int) -> set[Symbol]:
    return {edge.symbol for edge in sources.code.uses_in(path, line, line)}
