"""Finds the routes of Laravel, with their groups and resources."""

from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from store.code.contract.language import Builder
from store.code.contract.scopes import Handler
from store.code.extraction.parsing import ancestors, child, children, text
from store.code.languages.frameworks.inflection import singular
from store.code.languages.frameworks.reading import (
    VERBS,
    arguments_in,
    is_string,
    literal,
    nodes_matching,
    route,
    trimmed,
    verbs_in,
)
from store.code.model.facts import ANY_COUNT, UNKNOWN
from store.records import NamedTuple

_CALLS = ("scoped_call_expression", "member_call_expression")
_WITHOUT_ACTION = {"view": "GET", "redirect": "", "permanentRedirect": "", "inertia": "GET"}
_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "GET", False, "create"),
    ("store", "POST", False, ""),
    ("show", "GET", True, ""),
    ("edit", "GET", True, "edit"),
    ("update", "PUT", True, ""),
    ("update", "PATCH", True, ""),
    ("destroy", "DELETE", True, ""),
)
"""Each action of a resource, with its HTTP method, whether it is about one member, and the end of its path."""
_RESOURCES = {
    "resource": "index create store show edit update destroy",
    "apiResource": "index store show update destroy",
    "singleton": "show edit update",
    "apiSingleton": "show update",
}
_CONTROLLERS = "App.Http.Controllers"

_Chain = dict[str, list[Node]]
"""The arguments of each call in a chain, by its name, from the first call to the last."""


class Group(NamedTuple):
    """Holds what the groups around a route give it."""

    prefix: str = ""
    namespace: str = ""
    controller: Node | None = None


def routes(source: bytes, root: Node) -> Iterator[Handler]:
    if b"TestCase" in source:  # What a test's handlers use must stay the test's.
        return
    for node in nodes_matching(rb"\bRoute::|\$router->", source, root, *_CALLS):
        while node.parent and node.parent.type in _CALLS:
            node = node.parent
        chain = _chain(node)
        for name, arguments in chain.items():
            if arguments and name.removesuffix("s") in _RESOURCES:
                group = _within(group_around(node), chain)
                for path, controller in _pairs(arguments[0]).items() if name[-1] == "s" else _one(arguments):
                    options = _options(chain, arguments[1 if name[-1] == "s" else 2 :])
                    yield from _resource(node, name.removesuffix("s"), path, controller, options, group)
            elif arguments and (name.upper() in VERBS or name in ("any", "match", *_WITHOUT_ACTION)):
                yield from _single(node, name, arguments, _within(group_around(node), chain))


def group_around(node: Node) -> Group:
    group = Group()
    inside = [node, *ancestors(node)]
    for arguments in reversed([each for each in inside if each.type == "arguments"]):
        chain = _chain(arguments.parent)
        if list(chain)[-1:] == ["group"]:
            group = _within(group, _options(chain, chain["group"][:-1]))
    return group


def _single(node: Node, name: str, arguments: list[Node], group: Group) -> Iterator[Handler]:
    verbs = [name.upper() if name.upper() in VERBS else _WITHOUT_ACTION.get(name, "")]
    if name == "match":
        verbs, arguments = verbs_in(arguments[0]), arguments[1:]
    if len(arguments) < 2:
        return
    action = _pairs(arguments[1]).get("uses", arguments[1])
    callee = None if name in _WITHOUT_ACTION else partial(_action, group, action)
    for verb in verbs:
        found = route(verb, trimmed(group.prefix, literal(arguments[0])), node, arguments[0])
        yield found._replace(runs=action, callee=callee, framework="laravel")


def _resource(node: Node, kind: str, name: str, controller: Node, options: _Chain, group: Group) -> Iterator[Handler]:
    folder, _, dotted = name.rpartition("/")
    renamed = {key: literal(value) for each in options.get("parameters", ()) for key, value in _pairs(each).items()}
    steps = [(each, f"{{{renamed.get(each, singular(each)).replace('-', '_')}}}") for each in dotted.split(".")]
    if "ingleton" in kind:
        steps[-1] = (steps[-1][0], "")
    member = [part for step in steps for part in step]
    wanted = _RESOURCES[kind].split()
    wanted += ["store", "destroy", "create" * (kind == "singleton")] if "creatable" in options else []
    wanted += ["destroy"] if "destroyable" in options else []
    only, unwanted = ([w for each in options.get(key, ()) for w in _strings(each)] for key in ("only", "except"))
    for action, verb, is_on_member, ending in _ACTIONS:
        if action in (only or wanted) and action not in unwanted:
            parts = member[:-1] if not is_on_member else member[-2:] if "shallow" in options else member
            found = route(verb, trimmed(group.prefix, folder, *parts, ending), node, controller)
            yield found._replace(callee=partial(_resource_action, group, controller, action), framework="laravel")


def _action(group: Group, action: Node, builder: Builder) -> int:
    """Reads the method that a route names, in any of Laravel's spellings."""
    items = [child(each, -1) or each for each in children(action)] if action.type.startswith("array") else []
    if len(items) == 2:
        return _method(group, items[0], literal(items[1]), builder)
    if not is_string(action):
        return _method(group, items[0] if items else action, "__invoke", builder)
    if "@" not in text(action) and group.controller:
        return _method(group, group.controller, literal(action), builder)
    return _method(group, action, literal(action).partition("@")[2] or "__invoke", builder)


def _resource_action(group: Group, controller: Node, name: str, builder: Builder) -> int:
    """Reads an action of a resource, which its controller need not have."""
    return builder.wrap("dispatched", "", _method(group, controller, name, builder))


def _method(group: Group, controller: Node, name: str, builder: Builder) -> int:
    if is_string(controller):
        dotted = _dotted(f"{group.namespace}.{literal(controller).partition('@')[0]}")
        is_whole = literal(controller).startswith("\\")
        names = [_dotted(literal(controller).partition("@")[0])] if is_whole else [f"{_CONTROLLERS}.{dotted}", dotted]
        owner = builder.union(builder.add("import", each) for each in names)
    else:
        owner = builder.value(controller) if controller.type == "class_constant_access_expression" else UNKNOWN
    return builder.wrap("callee", ANY_COUNT, builder.wrap("member", name, builder.instance(owner)))


def _chain(call: Node | None) -> _Chain:
    links = []
    while call and call.type in _CALLS:
        positional, named = arguments_in(child(call, "arguments"))
        links.append((text(child(call, "name") or call), [*positional, *named.values()]))
        call = child(call, "object")
    return dict(reversed(links))


def _options(chain: _Chain, arrays: list[Node]) -> _Chain:
    """Adds to a chain the options that are given as arrays."""
    return chain | {key: [value] for each in arrays for key, value in _pairs(each).items() if value.text != b"false"}


def _within(group: Group, options: _Chain) -> Group:
    prefix, namespace, controller = (next(iter(options.get(key, ())), None) for key in Group._fields)
    inner = literal(namespace) if namespace and is_string(namespace) else ""
    return Group(trimmed(group.prefix, literal(prefix)), f"{group.namespace}.{inner}", controller or group.controller)


def _one(arguments: list[Node]) -> list[tuple[str, Node]]:
    return [(literal(arguments[0]), arguments[1])] if len(arguments) > 1 else []


def _pairs(array: Node) -> dict[str, Node]:
    entries = map(children, children(array)) if array.type == "array_creation_expression" else ()
    return {literal(parts[0]): parts[1] for parts in entries if len(parts) == 2}


def _strings(node: Node) -> list[str]:
    return [literal(node)] if is_string(node) else [literal(child(each, -1)) for each in children(node)]


def _dotted(name: str) -> str:
    return ".".join(filter(None, name.replace("\\", ".").split(".")))
