"""Finds the routes of Rails, by following the scopes of a routes file as Rails does."""

import re
from collections.abc import Mapping
from functools import partial

from tree_sitter import Node

from store.code.contract.language import Builder
from store.code.contract.scopes import Handler
from store.code.extraction.parsing import child, children, text
from store.code.extraction.readers import implied_call
from store.code.languages.frameworks.inflection import plural, singular
from store.code.languages.frameworks.reading import VERBS, arguments_in, is_string, literal, route, trimmed, verbs_in
from store.code.model.graph import UNKNOWN_PART
from store.records import NamedTuple

_ACTIONS = (
    ("index", "GET", "collection", ""),
    ("create", "POST", "collection", ""),
    ("new", "GET", "new", ""),
    ("edit", "GET", "member", "edit"),
    ("show", "GET", "member", ""),
    ("update", "PATCH", "member", ""),
    ("update", "PUT", "member", ""),
    ("destroy", "DELETE", "member", ""),
)
_WITHOUT_SEGMENT = ("index", "create", "new", "show", "update", "destroy")
_PLAIN_SCOPES = ("constraints", "defaults", "authenticate", "authenticated", "unauthenticated", "devise_scope")
_BRANCHES = ("if", "unless", "elsif", "else", "then", "if_modifier", "unless_modifier", "body_statement", "block_body")
_ACRONYMS = {word.lower(): word for word in "API OAuth SSO SAML HTML JSON CSV PDF SMS URL UI AI GraphQL".split()}
_MAX_DEPTH = 30


class _Resource(NamedTuple):
    segment: str
    parameter: str
    """The segment of one member. A singular resource has none."""
    nested_parameter: str


class _Scope(NamedTuple):
    drawer: Node | None = None
    """What `routes.draw` is called on. A file that another draws has none."""
    path: str = ""
    module: str = ""
    controller: str = ""
    defaults: Mapping[str, Node] = {}
    """The `to` and the `action` that a scope gives to its routes."""
    resource: _Resource | None = None
    """The resource whose block this is directly in."""
    is_shallow: bool = False
    shallow_path: str = ""
    is_nested: bool = False
    depth: int = 0


def routes(source: bytes, root: Node) -> list[Handler]:
    return RoutesFile(root).routes


class RoutesFile:
    """Holds a file's routes, and the paths at which it draws other files and mounts engines."""

    def __init__(self, root: Node) -> None:
        self.routes: list[Handler] = []
        self.mounts: list[tuple[str, str, Node]] = []
        """The name of each file or engine, its path, and the call."""
        self._concerns: dict[str, Node] = {}
        self._read(root, _Scope())

    def _read(self, holder: Node | None, scope: _Scope) -> None:
        if holder is None or scope.depth > _MAX_DEPTH:
            return
        scope = scope._replace(depth=scope.depth + 1)
        for node in children(holder):
            if node.type in _BRANCHES:
                self._read(node, scope)
            elif node.type == "call":
                self._call(node, scope)

    def _call(self, node: Node, scope: _Scope) -> None:
        name, receiver, block = text(child(node, "method") or node), child(node, "receiver"), child(node, "block")
        positional, options = arguments_in(child(node, "arguments"))
        words = [_word(each) for each in positional]
        if receiver:
            if name == "draw" and text(receiver).endswith("routes"):
                engine = re.fullmatch(r"(?:::)?(.*)::Engine\.routes", text(receiver))
                self._read(
                    block, scope._replace(drawer=receiver, module=engine[1].replace("::", "/") if engine else "")
                )
            elif scope.drawer:
                self._read(block, scope)
        elif name in ("resources", "resource"):
            for word in words:
                self._resource(node, word, name == "resource", options, _at("nested", scope))
        elif name.upper() in VERBS or name in ("match", "root"):
            self._match(node, name, positional, options, scope)
        elif name == "concern" and words and block:
            self._concerns[words[0]] = block
        elif name == "concerns":
            for word in (word for each in positional for word in _words(each)):
                self._read(self._concerns.get(word), scope)
        elif name == "draw" and words:
            self.mounts.append((words[0], scope.path, node))
        elif name == "mount" and (positional or options):
            target = text(positional[0]) if positional else next(iter(options))
            self.mounts.append((target, trimmed(scope.path, _word(options.get("at", options.get(target)))), node))
        elif inner := _entered(name, words, options, scope):
            self._read(block, inner)

    def _resource(self, node: Node, name: str, is_singular: bool, options: dict[str, Node], scope: _Scope) -> None:
        parameter = _word(options.get("param")) or "id"
        nested = f":{singular(_word(options.get('as')) or name)}_{parameter}"
        segment = _word(options["path"]) if "path" in options else name
        scope = _scoped(scope, options)._replace(
            controller=_word(options.get("controller")) or (plural(name) if is_singular else name),
            resource=_Resource(segment, "", "") if is_singular else _Resource(segment, f":{parameter}", nested),
        )
        wanted = _words(options["only"]) if "only" in options else [action for action, *_ in _ACTIONS]
        unwanted = [*_words(options.get("except")), "index" * is_singular]
        self._read(child(node, "block"), scope)
        for word in _words(options.get("concerns")):
            self._read(self._concerns.get(word), scope)
        for action, verb, level, ending in _ACTIONS:
            if action in wanted and action not in unwanted:
                self._add(node, verb, trimmed(_at(level, scope).path, ending), scope, action)

    def _match(self, node: Node, name: str, positional: list[Node], options: dict[str, Node], scope: _Scope) -> None:
        pairs = [each for each in children(child(node, "arguments") or node) if each.type == "pair"]
        arrow = next((each for each in pairs if is_string(child(each, "key") or each)), None)
        first, target = next(iter(positional), None), options.get("to")
        if name == "root":
            first, target = None, first or target
        elif arrow and not first:
            first, target = child(arrow, "key"), child(arrow, "value")
        is_plainly_a_route = scope.drawer or scope.controller or "#" in _word(target)
        if not (first or name == "root") or not is_plainly_a_route or child(node, "block"):
            return
        written, is_symbol = _word(first), first is not None and not is_string(first)
        level = _word(options.get("on")) or ("nested" if name != "root" else "collection")
        is_on_resource = scope.is_nested or scope.resource
        is_bare = is_symbol and is_on_resource and written in _WITHOUT_SEGMENT
        scope = _scoped(_at(level, scope), options)
        controller, action = _target(written, target or scope.defaults.get("to"), scope.defaults)
        path = trimmed(scope.path, _word(options["path"]) if "path" in options else "" if is_bare else written)
        verbs = verbs_in(options.get("via")) if name == "match" else ["GET" if name == "root" else name.upper()]
        for verb in verbs or [""]:
            self._add(node, verb, path, scope._replace(controller=controller or scope.controller), action)

    def _add(self, node: Node, verb: str, path: str, scope: _Scope, action: str) -> None:
        own = child(node, "arguments") or node
        controller = scope.controller if scope.controller[:1] == "/" else f"{scope.module}/{scope.controller}"
        found = route(verb, re.sub(r"(?<=.)/\(/?", "(/", path.removesuffix("(.:format)")), own, own)._replace(
            framework="rails", router=scope.drawer
        )
        is_known = scope.controller and action.isidentifier()
        self.routes.append(found._replace(callee=partial(_action, controller, action)) if is_known else found)


def _entered(name: str, words: list[str], options: dict[str, Node], scope: _Scope) -> _Scope | None:
    """Returns the scope of a call's block, unless nothing shows that the block holds routes."""
    if name == "namespace" and words:
        path, module = (_word(options[key]) if key in options else words[0] for key in ("path", "module"))
        return _scoped(_at("nested", scope), options, path, module)
    if name in ("scope", "with_options"):
        return _scoped(scope, options, _word(options.get("path")) or "/".join(words))
    if name in ("member", "collection", "new", "nested"):
        return _at(name, scope)
    if name == "controller" and words:
        return scope._replace(controller=words[0])
    if name == "shallow":
        return scope._replace(is_shallow=True)
    return scope if scope.drawer or name in _PLAIN_SCOPES else None


def _at(level: str, scope: _Scope) -> _Scope:
    """Enters the part of a resource that is for its collection, a member, a new member or what is nested in it."""
    resource = scope.resource
    if resource is None:
        return scope
    endings = {"member": resource.parameter, "nested": resource.nested_parameter, "new": "new"}
    is_shallow = scope.is_shallow and resource.parameter and level in ("member", "nested")
    path = trimmed(scope.shallow_path if is_shallow else scope.path, resource.segment, endings.get(level, ""))
    return scope._replace(path=path, resource=None, is_nested=True)


def _scoped(scope: _Scope, options: dict[str, Node], path: str = "", module: str = "") -> _Scope:
    shallow_path = _word(options.get("shallow_path")) or ("" if scope.is_nested else path)
    return scope._replace(
        path=trimmed(scope.path, path),
        module=f"{scope.module}/{module or _word(options.get('module'))}",
        controller=_word(options.get("controller")) or scope.controller,
        defaults={**scope.defaults, **{key: options[key] for key in ("to", "action") if key in options}},
        is_shallow=options["shallow"].type == "true" if "shallow" in options else scope.is_shallow,
        shallow_path=trimmed(scope.shallow_path, shallow_path),
    )


def _target(path: str, target: Node | None, options: Mapping[str, Node]) -> tuple[str, str]:
    """Returns the controller, if the route names one, and the action. A path alone may name both."""
    if target:
        controller, _, action = _word(target).rpartition("#")
        return controller, action
    if "action" in options:
        return "", _word(options["action"])
    controller, _, action = path.removesuffix("(.:format)").strip("/").replace("-", "_").rpartition("/")
    return (controller, action) if re.fullmatch(r"[\w/]*", controller) else ("", "")


def _action(controller: str, action: str, builder: Builder) -> int:
    """Reads an action. It is an implied call, since a template alone can serve a route."""
    modules = [part.split("_") for part in controller.split("/") if part]
    names = (
        ".".join("".join(acronyms.get(word, word[:1].upper() + word[1:]) for word in words) for words in modules)
        for acronyms in (dict[str, str](), _ACRONYMS)
    )
    owners = [builder.instance(builder.add("free", f"{name}Controller")) for name in names]
    return implied_call(builder, builder.union(owners), action)


def _word(node: Node | None) -> str:
    if node is None or node.type == "nil":
        return ""
    if "symbol" in node.type:
        return UNKNOWN_PART if "#{" in text(node) else text(node).strip(":\"'")
    return literal(node)


def _words(node: Node | None) -> list[str]:
    return [_word(each) for each in (children(node) if node.type.endswith("array") else [node])] if node else []
