"""Finds Meteor's methods and publications, and the strings that call them."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import child, children, text, unquoted
from store.code.languages.frameworks.reading import calls_matching, is_string

_METHODS, _PUBLISH = "Meteor.methods", "Meteor.publish"


def endpoints(source: bytes, root: Node) -> Iterator[Handler]:
    for node, _, _, arguments, _ in calls_matching(rb"Meteor\.publish\w*\(", source, root):
        if len(arguments) > 1 and is_string(arguments[0]):
            yield Handler("endpoint", unquoted(arguments[0]), _PUBLISH, node, arguments[0], arguments[1])
    for call in calls_matching(rb"Meteor\.methods\(", source, root):
        for entry in children(call.arguments[0]) if call.arguments and call.arguments[0].type == "object" else ():
            key = child(entry, "key") or child(entry, "name") or entry
            if key.type in ("string", "property_identifier", "shorthand_property_identifier"):
                yield Handler("endpoint", unquoted(key), _METHODS, entry, key, child(entry, "value") or entry)


def calls(source: bytes, root: Node) -> Iterator[tuple[Node, str, str]]:
    """Yields each string that names an endpoint, with that name and the endpoint's family."""
    pattern = rb"""\.(?:call|callAsync|apply|applyAsync|subscribe)\(\s*["'`]"""
    for node, _, name, arguments, _ in calls_matching(pattern, source, root):
        is_call = name == "subscribe" or text(node).startswith("Meteor.")  # Templates and caches subscribe as well.
        if is_call and arguments and is_string(arguments[0]):
            yield arguments[0], unquoted(arguments[0]), _PUBLISH if name == "subscribe" else _METHODS
