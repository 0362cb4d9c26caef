"""Finds the routes of ASP.NET: the attributes of controllers, and the calls of minimal APIs."""

import re
from collections.abc import Iterator
from itertools import product

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import ancestors, child, child_of_type, children, text
from store.code.languages.frameworks.reading import (
    VERBS,
    arguments_in,
    calls_matching,
    is_string,
    last_name,
    literal,
    nodes_matching,
    route,
    trimmed,
    verbs_in,
)
from store.code.languages.frameworks.routers import Dialect, Routers
from store.code.model.graph import UNKNOWN_PART

CLASSES = ("class_declaration",)
DIALECT = Dialect(
    r"\.Build$|\bWebApplication\b|\bIApplicationBuilder\b",
    groups="MapGroup|UseEndpoints",
    passes=r"(?:With|Require|Add|Allow|Produces|Has|Disable|Exclude|Cache|MapTo)\w*|NewVersionedApi",
)

_VERB_ATTRIBUTES = {f"Http{verb.title()}": verb for verb in VERBS}
_TEST_MARKS = (b"[Fact]", b"[Theory]", b"[Test]", b"[TestMethod]")


def controller_routes(source: bytes, root: Node) -> Iterator[Handler]:
    attributes = nodes_matching(rb"\b(?:Http[A-Z][a-z]+|Route)[(\],]", source, root, "attribute")
    for method in dict.fromkeys(each.parent and each.parent.parent for each in attributes):
        owner = next((each for each in ancestors(method) if each.type in CLASSES), None) if method else None
        if not method or not owner or method.type != "method_declaration":
            continue
        prefixes = class_prefixes(owner, source)
        for attribute, verb, template in _templates(method, source):
            if template is None and not prefixes and not _may_inherit(owner):  # Conventional routing serves it.
                continue
            path = template or ""
            for prefix in [""] if is_absolute(path) else prefixes or [""]:
                whole = action_path(prefix, path, _name(method), "" if _is_abstract(owner) else _name(owner))
                yield route(verb, whole, attribute, attribute)._replace(
                    runs=method, framework="aspnet", router=owner, path=path
                )


def minimal_routes(source: bytes, root: Node) -> Iterator[Handler]:
    if any(mark in source for mark in _TEST_MARKS):  # What a test's handlers use must stay the test's.
        return
    routers = Routers(DIALECT, source, root)
    for call in calls_matching(rb"\.Map(?:Get|Post|Put|Patch|Delete|Methods|Hub<[\w.]+>)\(", source, root):
        arguments = call.arguments
        if not call.receiver or not arguments:
            continue
        if call.name != "MapHub" and (len(arguments) < 2 or is_string(arguments[-1])):  # A project's own overload.
            continue
        path, word = literal(arguments[0], source), call.name.removeprefix("Map").upper()
        for verb in [word] if word in VERBS else verbs_in(arguments[1] if arguments[2:] else None) or [""]:
            whole = trimmed(routers.trace(call.receiver).path, path)
            found = route(verb, whole, child(call.node, "arguments") or call.node, arguments[0])
            runs = arguments[-1] if arguments[1:] else None
            yield found._replace(runs=runs, framework="minimal API", router=call.receiver, path=path.rstrip("/"))


def class_prefixes(owner: Node, source: bytes) -> list[str]:
    """Lists the prefixes that a class itself declares."""
    named = _attributes(owner)
    area = next((_template(each, source) for name, each in named if name == "Area"), None)
    templates = (_template(each, source) for name, each in named if name in ("Route", "RoutePrefix"))
    return [_expanded(each or "", "area", area) if area else each or "" for each in templates]


def action_path(prefix: str, path: str, action: str, controller: str) -> str:
    """Joins the templates of a controller and its action, and fills in their tokens."""
    whole = trimmed(path.lstrip("~")) if is_absolute(path) else trimmed(prefix.lstrip("~"), path)
    whole = _expanded(whole, "controller", controller.removesuffix("Controller") or UNKNOWN_PART)
    return _expanded(_expanded(whole, "action", action.removesuffix("Async")), "area", UNKNOWN_PART)


def is_absolute(template: str) -> bool:
    return template.startswith(("/", "~/"))


def _expanded(template: str, token: str, value: str) -> str:
    return re.sub(rf"(?i)\[{token}\]", lambda _: value, template)


def _templates(method: Node, source: bytes) -> Iterator[tuple[Node, str, str | None]]:
    """Yields each attribute of an action that makes a route, with its HTTP method and its template."""
    named = _attributes(method)
    verbs = [
        (each, _VERB_ATTRIBUTES[name], _template(each, source)) for name, each in named if name in _VERB_ATTRIBUTES
    ]
    listed = [each for name, each in named if name == "Route"]
    yield from (each for each in verbs if each[2] is not None or not listed)
    bare = [verb for _, verb, template in verbs if template is None]
    yield from ((each, verb, _template(each, source)) for each, verb in product(listed, bare or [""]))


def _attributes(declaration: Node) -> list[tuple[str, Node]]:
    lists = (each for each in children(declaration) if each.type == "attribute_list")
    found = (each for holder in lists for each in children(holder))
    return [(last_name(name), each) for each in found if (name := child(each, "name"))]


def _template(attribute: Node, source: bytes) -> str | None:
    positional, named = arguments_in(child_of_type(attribute, "attribute_argument_list"))
    given = next(iter(positional), named.get("template"))
    return literal(given, source) if given else None


def _may_inherit(owner: Node) -> bool:
    """Tells whether a class may get a prefix from a base or a subclass."""
    bases = child_of_type(owner, "base_list")
    base = child(bases, 0) if bases else None
    return _is_abstract(owner) or (base is not None and last_name(base) not in ("Controller", "ControllerBase"))


def _is_abstract(owner: Node) -> bool:
    return any(each.text == b"abstract" for each in children(owner) if each.type == "modifier")


def _name(declaration: Node) -> str:
    return text(child(declaration, "name") or declaration)
