"""Finds the actions of Zustand's stores. Unlike other methods in a callback, they are called from anywhere."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import child, child_of_type, children, unquoted
from store.code.languages.frameworks.reading import nodes_matching


def actions(source: bytes, root: Node) -> Iterator[Handler]:
    for creator in nodes_matching(rb"(?<=[( ])_?set\b(?=[,):]| =>)", source, root, "arrow_function"):
        is_argument = creator.parent is not None and creator.parent.type == "arguments"
        body = child(creator, "body") if is_argument else None
        state = child_of_type(child_of_type(body, "return_statement") or body, "object")
        for entry in children(state) if state else ():
            if key := child(entry, "key") or child(entry, "name"):
                yield Handler("method", unquoted(key), "", entry, key, child(entry, "value") or entry)
