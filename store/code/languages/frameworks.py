"""Finds the handlers that frameworks reach by a string.

They are the routes of Django, Flask, FastAPI and Express, and Meteor's endpoints.

Candidates are found in the text and confirmed in the tree, so that the many files without any cost almost nothing.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import child, children, text, unquoted

_VERBS = b"get|post|put|patch|delete|head|options"
_FUNCTIONS = ("arrow_function", "function_expression")
_SERVER_NAME = r"(?i)(app|router|routes?|server|fastify)\)?$"
_METHODS, _PUBLISH = "Meteor.methods", "Meteor.publish"


def python_handlers(source: bytes, root: Node) -> Iterator[Handler]:
    if b"urlpatterns" in source or b"get_urls" in source:
        for _, call, arguments in _calls(rb"(?:path|url)\(", source, root):
            if len(arguments) > 1 and _callee(call) in ("path", "re_path", "url"):
                yield _route("", _literal(arguments[0]).removeprefix("^").removesuffix("$"), call, arguments[0])
    pattern = rb"""\.(route|api_route|websocket|add_url_rule|add_api_route|%s)\(\s*(?:["']/|["']{2})""" % _VERBS
    for word, call, arguments in _calls(pattern, source, root) if b"@" in source or b"add_" in source else ():
        decorator = call.parent if call.parent and call.parent.type == "decorator" else None
        if decorator or word.startswith("add_"):
            verbs = (each for each in arguments if text(each).startswith("methods"))
            verb = word.upper() if word.encode() in _VERBS.split(b"|") else _listed_verbs(next(verbs, None))
            route = _route(verb, _prefix(source, call) + _literal(arguments[0]), call, arguments[0])
            yield route._replace(runs=decorator and decorator.parent and child(decorator.parent, "definition"))


def node_handlers(source: bytes, root: Node) -> Iterator[Handler]:
    for word, call, arguments in _calls(rb"""\.(route|all|%s)\(\s*["'`]/""" % _VERBS, source, root):
        is_server = re.search(_SERVER_NAME, _callee(call).rpartition(".")[0][-40:])
        if word == "route" and is_server and len(arguments) == 1:
            yield _route("", _literal(arguments[0]), _whole_chain(call), arguments[0])
        elif len(arguments) > 1 and (
            arguments[-1].type in _FUNCTIONS or (is_server and arguments[-1].type != "object")
        ):
            yield _route("" if word in ("route", "all") else word.upper(), _literal(arguments[0]), call, arguments[0])
    if b"Meteor." in source:
        yield from _meteor_handlers(source, root)


def meteor_calls(source: bytes, root: Node) -> Iterator[tuple[Node, str, str]]:
    """Yields each string that names an endpoint, with that name and the endpoint's family."""
    pattern = rb"""\.(call|callAsync|apply|applyAsync|subscribe)\(\s*["'`]"""
    for word, call, arguments in _calls(pattern, source, root):
        if word == "subscribe" or _callee(call).startswith("Meteor."):  # Templates and caches subscribe as well.
            yield arguments[0], _literal(arguments[0]), _PUBLISH if word == "subscribe" else _METHODS


def _meteor_handlers(source: bytes, root: Node) -> Iterator[Handler]:
    for _, call, arguments in _calls(rb"Meteor\.publish\w*\(", source, root):
        if len(arguments) > 1:
            yield Handler("endpoint", _literal(arguments[0]), _PUBLISH, call, arguments[0], arguments[1])
    for _, _, arguments in _calls(rb"Meteor\.methods\(", source, root, opening="object"):
        for entry in children(arguments[0]):
            key = child(entry, "key") or child(entry, "name") or entry
            if key.type in ("string", "property_identifier", "shorthand_property_identifier"):
                yield Handler("endpoint", unquoted(key), _METHODS, entry, key, child(entry, "value") or entry)


def _calls(
    pattern: bytes, source: bytes, root: Node, opening: str = "string"
) -> Iterator[tuple[str, Node, list[Node]]]:
    """Finds the calls that a pattern matches and whose first argument is of this type, with the pattern's group."""
    for found in re.finditer(pattern, source):
        bracket = source.index(b"(", found.start())
        token = root.descendant_for_byte_range(bracket, bracket + 1)
        holder = token.parent if token and token.type == "(" else None
        call = holder.parent if holder and holder.type in ("arguments", "argument_list") else None
        arguments = children(holder) if holder and call else []
        if call and arguments and arguments[0].type.endswith(opening):
            yield found[found.lastindex or 0].decode(), call, arguments


def _route(verb: str, path: str, node: Node, name: Node) -> Handler:
    """Makes a route. Its name has the HTTP method too, when there is just one."""
    return Handler("route", f"{verb if verb.isalpha() else ''} /{path.lstrip('/')}".lstrip(), verb, node, name)


def _callee(call: Node) -> str:
    callee = child(call, "function")
    return text(callee) if callee else ""


def _literal(node: Node) -> str:
    return text(node).lstrip("rRfF").strip("\"'`")


def _listed_verbs(argument: Node | None) -> str:
    return " ".join(re.findall(r"""["'](\w+)["']""", text(argument))).upper() if argument else ""


def _prefix(source: bytes, call: Node) -> str:
    """Returns the URL prefix of a blueprint or router that this file makes."""
    receiver = re.escape(_callee(call).rpartition(".")[0].encode())
    found = (
        re.search(rb"""(?m)^%s = [\w.]+\([^)]*prefix=["']([^"']*)""" % receiver, source)
        if b"prefix=" in source
        else None
    )
    return found[1].decode(errors="replace").rstrip("/") if found else ""


def _whole_chain(node: Node) -> Node:
    """Returns the whole chain around a call, such as `router.route("/a").get(one).post(other)`."""
    while (parent := node.parent) and parent.type in ("member_expression", "call_expression"):
        node = parent
    return node
